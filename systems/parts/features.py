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

# No token or pair has two spaces, so none can be mistaken for these features.
UNSEEN_WORDS = "unseen single words"
UNSEEN_PAIRS = "unseen word pairs"


def word_counts(**options: Any) -> CountVectorizer:
    """scikit-learn's counts, with a tokeniser that keeps the words of any script whole."""
    return CountVectorizer(tokenizer=words, token_pattern=None, **options)


def word_tfidf(tokenizer: Callable[[str], list[str]] = words, **options: Any) -> TfidfVectorizer:
    """scikit-learn's TF-IDF, by default with a tokeniser that keeps the words of any script whole."""
    return TfidfVectorizer(tokenizer=tokenizer, token_pattern=None, **options)


def dense(features: Any) -> Any:
    """The features as an array, for a classifier that takes no sparse matrix."""
    if sparse.issparse(features):
        return features.toarray()
    return features


class FrequentNgrams(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Counts of frequent words and word pairs, and one feature each for the rest, as UrduThreat's organisers had it."""

    def __init__(self, least_word: int = 3, least_pair: int = 4) -> None:
        self.least_word = least_word
        self.least_pair = least_pair

    def fit(self, texts: Sequence[str], labels: Any = None) -> Self:
        """Learn which words and pairs are frequent enough for a feature of their own."""
        counts: Counter[str] = Counter()
        for text in texts:
            counts.update(ngrams(text))
        frequent = [gram for gram, times in counts.items() if self._is_frequent(gram, times)]
        names = [*frequent, UNSEEN_WORDS, UNSEEN_PAIRS]
        self.vectoriser_ = DictVectorizer().fit([dict.fromkeys(names, 1)])
        return self

    def transform(self, texts: Sequence[str]) -> Any:
        """A sparse row of counts for each text."""
        return self.vectoriser_.transform([self._features(text) for text in texts])

    def _is_frequent(self, gram: str, times: int) -> bool:
        if _is_pair(gram):
            return times >= self.least_pair
        return times >= self.least_word

    def _features(self, text: str) -> Counter[str]:
        features: Counter[str] = Counter()
        for gram, times in Counter(ngrams(text)).items():
            if gram in self.vectoriser_.vocabulary_:
                features[gram] = times
            else:
                unseen = UNSEEN_PAIRS if _is_pair(gram) else UNSEEN_WORDS
                features[unseen] += times * times  # The organisers' code adds the count once for each occurrence.
        return features


def ngrams(text: str) -> list[str]:
    """A text's tokens, then each two neighbours with a space between them."""
    tokens = treebank_words(text)
    pairs = [" ".join(pair) for pair in pairwise(tokens)]
    return tokens + pairs


def _is_pair(gram: str) -> bool:
    return " " in gram
