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

SHARES = [regex.compile(rf"\p{{{kind}}}") for kind in ("Latin", "Lu", "P", "So", "N")]
MARKS = "@#?!"


@dataclass(frozen=True)
class Views:
    """TF-IDF of words and of characters, the two joined, and which of the joined features are present."""

    words: TfidfVectorizer
    characters: TfidfVectorizer

    @classmethod
    def fitted(cls, texts: list[str]) -> tuple["Views", dict[str, Any]]:
        views = cls(
            word_tfidf(words_and_symbols, ngram_range=(1, 2), sublinear_tf=True),
            TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 5), min_df=2, sublinear_tf=True),
        )
        return views, _named(views.words.fit_transform(texts), views.characters.fit_transform(texts))

    def of(self, texts: list[str]) -> dict[str, Any]:
        return _named(self.words.transform(texts), self.characters.transform(texts))


def _named(words: Any, characters: Any) -> dict[str, Any]:
    both = sparse.hstack([words, characters], format="csr") / np.sqrt(2)
    return {"words": words, "characters": characters, "both": both, "presence": both.sign()}


def shapes(texts: list[str]) -> Array:
    """What unit-length TF-IDF loses: a text's length, and its shares of Latin letters, capitals, symbols and digits."""
    counts = [[len(text), len(text.split()), *map(text.count, MARKS)] for text in texts]
    shares = [[len(kind.findall(text)) / (len(text) + 1) for kind in SHARES] for text in texts]
    return np.hstack([np.log1p(counts), shares])
