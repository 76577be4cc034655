"""The several ways in which the stack sees a text."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import regex
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from sharedtask.core.arrays import Array
from sharedtask.systems.parts.features import word_tfidf
from sharedtask.systems.parts.tokens import words_and_symbols

CHARACTER_CLASSES = [
    regex.compile(r"\p{Latin}"),
    regex.compile(r"\p{Uppercase_Letter}"),
    regex.compile(r"\p{Punctuation}"),
    regex.compile(r"\p{Other_Symbol}"),  # Most emoji are of this class.
    regex.compile(r"\p{Number}"),
]
COUNTED_MARKS = "@#?!"


@dataclass(frozen=True)
class Views:
    """TF-IDF of words and of characters, the two joined, and which of the joined features are present."""

    words: TfidfVectorizer
    characters: TfidfVectorizer

    @classmethod
    def fitted(cls, texts: list[str]) -> tuple[Views, dict[str, Any]]:
        """Views fitted on these texts, and what `of` would give for them, from one pass."""
        words = word_tfidf(words_and_symbols, ngram_range=(1, 2), sublinear_tf=True)
        characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 5), min_df=2, sublinear_tf=True)
        features = _by_view(words.fit_transform(texts), characters.fit_transform(texts))
        return cls(words, characters), features

    def of(self, texts: list[str]) -> dict[str, Any]:
        """The texts' features, by the name of each view."""
        return _by_view(self.words.transform(texts), self.characters.transform(texts))


def _by_view(words: Any, characters: Any) -> dict[str, Any]:
    side_by_side = sparse.hstack([words, characters], format="csr")
    both = side_by_side / np.sqrt(2)  # Each half has unit length, and so now has the whole.
    return {"words": words, "characters": characters, "both": both, "presence": both.sign()}


def shapes(texts: list[str]) -> Array:
    """What unit-length TF-IDF loses: a text's length, and its shares of Latin letters, capitals, symbols and digits."""
    counts = [_counts(text) for text in texts]
    shares = [_shares(text) for text in texts]
    return np.hstack([np.log1p(counts), shares])


def _counts(text: str) -> list[int]:
    marks = [text.count(mark) for mark in COUNTED_MARKS]
    return [len(text), len(text.split()), *marks]


def _shares(text: str) -> list[float]:
    length = len(text) + 1  # A text may be empty.
    return [len(pattern.findall(text)) / length for pattern in CHARACTER_CLASSES]
