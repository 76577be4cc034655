"""Texts to sparse features."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, Self

from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from sharedtask.systems.parts.tokens import treebank_words, words

UNSEEN_WORDS, UNSEEN_PAIRS = "unseen single words", "unseen word pairs"  # No token or pair has two spaces.


def word_counts(**options: Any) -> CountVectorizer:
    return CountVectorizer(tokenizer=words, token_pattern=None, **options)


def word_tfidf(tokenizer: Callable[[str], list[str]] = words, **options: Any) -> TfidfVectorizer:
    return TfidfVectorizer(tokenizer=tokenizer, token_pattern=None, **options)


def dense(features: Any) -> Any:
    return features.toarray() if sparse.issparse(features) else features


class FrequentNgrams(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Counts of frequent words and word pairs, and one feature each for the rest, as UrduThreat's organisers had it."""

    def __init__(self, least_word: int = 3, least_pair: int = 4) -> None:
        self.least_word = least_word
        self.least_pair = least_pair

    def fit(self, texts: Sequence[str], labels: Any = None) -> Self:
        counts = Counter(gram for text in texts for gram in ngrams(text))
        kept = [
            gram for gram, times in counts.items() if times >= (self.least_pair if " " in gram else self.least_word)
        ]
        self.vectoriser_ = DictVectorizer().fit([dict.fromkeys([*kept, UNSEEN_WORDS, UNSEEN_PAIRS], 1)])
        return self

    def transform(self, texts: Sequence[str]) -> Any:
        return self.vectoriser_.transform([self._features(text) for text in texts])

    def _features(self, text: str) -> Counter[str]:
        features: Counter[str] = Counter()
        for gram, times in Counter(ngrams(text)).items():
            if gram in self.vectoriser_.vocabulary_:
                features[gram] = times
            else:  # The organisers' code adds the count once for each occurrence.
                features[UNSEEN_PAIRS if " " in gram else UNSEEN_WORDS] += times * times
        return features


def ngrams(text: str) -> list[str]:
    tokens = treebank_words(text)
    return [*tokens, *map(" ".join, pairwise(tokens))]
