"""Cleaning steps that depend on the language. Each skips a language for which its library has nothing."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache

import regex
import simplemma
import snowballstemmer
import stopwordsiso

# The name of each language's stemmer.
SNOWBALL = {
    "ar": "arabic",
    "ca": "catalan",
    "da": "danish",
    "de": "german",
    "el": "greek",
    "en": "english",
    "es": "spanish",
    "eu": "basque",
    "fi": "finnish",
    "fr": "french",
    "ga": "irish",
    "hi": "hindi",
    "hu": "hungarian",
    "hy": "armenian",
    "id": "indonesian",
    "it": "italian",
    "lt": "lithuanian",
    "ne": "nepali",
    "nl": "dutch",
    "no": "norwegian",
    "pt": "portuguese",
    "ro": "romanian",
    "ru": "russian",
    "sr": "serbian",
    "sv": "swedish",
    "ta": "tamil",
    "tr": "turkish",
    "yi": "yiddish",
}
ABBREVIATIONS = {
    "can't": "can not",
    "won't": "will not",
    "ain't": "is not",
    "let's": "let us",
    "it's": "it is",
    "that's": "that is",
    "u": "you",
    "ur": "your",
    "r": "are",
    "pls": "please",
    "plz": "please",
    "ppl": "people",
    "thx": "thanks",
    "bc": "because",
    "cuz": "because",
    "idk": "i do not know",
    "imo": "in my opinion",
    "tbh": "to be honest",
    "btw": "by the way",
    "omg": "oh my god",
    "lol": "laughing out loud",
    "gonna": "going to",
    "wanna": "want to",
    "im": "i am",
    "dont": "do not",
}
ENDINGS = {"n't": " not", "'re": " are", "'ve": " have", "'ll": " will", "'m": " am", "'d": " would"}
ABBREVIATION = regex.compile(r"(?<![\w'])\L<short>(?![\w'])", short=list(ABBREVIATIONS))
ENDING = regex.compile(r"(?<=\w)\L<endings>\b", endings=list(ENDINGS))
CACHED_STEMS = 100_000


@dataclass(frozen=True)
class DropStopWords:
    """Remove the stop words of all the languages. The lists are in lower case."""

    languages: tuple[str, ...]

    def __call__(self, text: str) -> str:
        stop = stop_words(self.languages)
        return " ".join(word for word in text.split() if word not in stop)


@dataclass(frozen=True)
class Stem:
    """Each language's Snowball stemmer in turn; a stemmer leaves words in another script alone."""

    languages: tuple[str, ...]

    def __call__(self, text: str) -> str:
        tokens = text.split()
        for language in self.languages:
            if language in SNOWBALL:
                tokens = list(map(stemmer(language), tokens))
        return " ".join(tokens)


@dataclass(frozen=True)
class Lemmatise:
    """Each word's dictionary form, in lower case."""

    languages: tuple[str, ...]

    def __call__(self, text: str) -> str:
        known = tuple(filter(has_lemmas, self.languages))
        if not known:
            return text
        lemmas = [simplemma.lemmatize(word, known).lower() for word in text.split()]
        return " ".join(lemmas)


@dataclass(frozen=True)
class ExpandAbbreviations:
    """English contractions and chat abbreviations, in lower-case text."""

    languages: tuple[str, ...]

    def __call__(self, text: str) -> str:
        if "en" not in self.languages:
            return text
        text = text.replace("’", "'")
        text = ABBREVIATION.sub(lambda short: ABBREVIATIONS[short[0]], text)
        return ENDING.sub(lambda ending: ENDINGS[ending[0]], text)


@cache
def stop_words(languages: tuple[str, ...]) -> frozenset[str]:
    """The stop words of all these languages together."""
    return frozenset(stopwordsiso.stopwords(languages))


@cache
def stemmer(language: str) -> Callable[[str], str]:
    """A function from a word to its stem. It remembers them, since stemming is slow and words recur."""
    snowball = snowballstemmer.stemmer(SNOWBALL[language])
    return lru_cache(maxsize=CACHED_STEMS)(snowball.stemWord)


@cache
def has_lemmas(language: str) -> bool:
    """Whether simplemma knows the language, found by trying a word."""
    try:
        simplemma.lemmatize("a", language)
    except ValueError:
        return False
    return True
