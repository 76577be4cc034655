"""The English names of languages, by which a file may be called where its task goes by a code."""

NAME_OF_CODE = {
    **{"af": "afrikaans", "am": "amharic", "ar": "arabic", "as": "assamese", "bg": "bulgarian", "bn": "bengali"},
    **{"ca": "catalan", "cs": "czech", "da": "danish", "de": "german", "el": "greek", "en": "english"},
    **{"es": "spanish", "et": "estonian", "eu": "basque", "fa": "persian", "fi": "finnish", "fr": "french"},
    **{"gl": "galician", "gu": "gujarati", "ha": "hausa", "he": "hebrew", "hi": "hindi", "hr": "croatian"},
    **{"hu": "hungarian", "id": "indonesian", "ig": "igbo", "it": "italian", "ja": "japanese", "kn": "kannada"},
    **{"ko": "korean", "ml": "malayalam", "mr": "marathi", "ne": "nepali", "nl": "dutch", "no": "norwegian"},
    **{"pa": "punjabi", "pl": "polish", "pt": "portuguese", "ro": "romanian", "ru": "russian", "si": "sinhala"},
    **{"sl": "slovenian", "sv": "swedish", "sw": "swahili", "ta": "tamil", "te": "telugu", "th": "thai"},
    **{"tr": "turkish", "uk": "ukrainian", "ur": "urdu", "vi": "vietnamese", "yo": "yoruba", "zh": "chinese"},
}
CODE_OF_NAME = {name: code for code, name in NAME_OF_CODE.items()}
LANGUAGE_NAMES = ("lang", "language")
"""What a column of languages is called."""
