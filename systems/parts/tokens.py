"""Cutting a text into words."""

import regex

# scikit-learn's pattern uses `re`, whose \w leaves out vowel signs and so cuts Indic words apart. The two
# zero-width joiners are part of the spelling in Sinhala, Malayalam and Urdu, but also glue emoji together.
WORD = r"[\p{L}\p{N}_][\p{L}\p{M}\p{N}_\u200c\u200d]*"
WORDS = regex.compile(WORD)
TAGGED_WORDS = regex.compile(rf"[#@]?{WORD}")
WORDS_AND_SYMBOLS = regex.compile(rf"{WORD}|[\p{{P}}\p{{S}}]")


def words(text: str) -> list[str]:
    """Runs of letters and digits, with their vowel signs, in any script."""
    return WORDS.findall(text)


def tagged_words(text: str) -> list[str]:
    """Words, where a hashtag or a mention keeps its sign."""
    return TAGGED_WORDS.findall(text)


def words_and_symbols(text: str) -> list[str]:
    """Words, and each punctuation mark or emoji as a token of its own."""
    return WORDS_AND_SYMBOLS.findall(text)


def treebank_words(text: str) -> list[str]:
    """NLTK's tokens. `preserve_line` skips its sentence splitter, which would need a download."""
    from nltk import word_tokenize

    return list(word_tokenize(text, preserve_line=True))
