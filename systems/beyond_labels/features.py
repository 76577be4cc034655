"""What the linear systems see of a text."""

from typing import Any

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_union

from sharedtask.systems.posts import posts_of
from sharedtask.tasks.split import Split

WORD = r"[^\s!-/:-@\[-`{-~]+"
"""Only spaces and ASCII punctuation end a word, so that a vowel sign does not."""
MOST_FEATURES = 200_000


def tfidf() -> Any:
    """Words, pairs of words, and runs of 2 to 4 characters."""
    words = TfidfVectorizer(token_pattern=WORD, ngram_range=(1, 2), sublinear_tf=True, max_features=MOST_FEATURES)
    characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), sublinear_tf=True, max_features=MOST_FEATURES)
    return make_union(words, characters)


def texts_of(split: Split) -> list[str]:
    """Each item's text, after its context."""
    return [post.thread for post in posts_of(split)]
