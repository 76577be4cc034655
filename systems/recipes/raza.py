"""Raza, Khan and Soomro at UrduThreat 2021. Their text says TF-IDF; their code, and our default, uses counts."""

from typing import Any, Literal

from sklearn.ensemble import BaggingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from sharedtask.systems.parts import cleaning
from sharedtask.systems.parts.classifiers import PerLabel
from sharedtask.systems.parts.features import word_counts, word_tfidf
from sharedtask.systems.parts.language import DropStopWords
from sharedtask.systems.schedule import Schedule
from sharedtask.systems.system import Setup

Features = Literal["counts", "tfidf"]


def logistic(setup: Setup, *, features: Features = "counts", words: int = 3000) -> Any:
    """The commonest words; logistic regression."""
    return on_words(setup, features, words, LogisticRegression())


def bagging(setup: Setup, *, features: Features = "counts", words: int = 3000) -> Any:
    """The commonest words; ten bagged logistic regressions."""
    model = BaggingClassifier(LogisticRegression(), n_estimators=10, random_state=setup.seed)
    return on_words(setup, features, words, model)


def tree(setup: Setup, *, features: Features = "counts", words: int = 3000) -> Any:
    """The commonest words; a decision tree."""
    return on_words(setup, features, words, DecisionTreeClassifier(random_state=setup.seed))


def network(setup: Setup, *, epochs: int = 10, width: int = 128) -> Any:
    """Trained word embeddings, averaged; a sigmoid."""
    from sharedtask.systems.neural.networks import AveragingNetwork

    return make_pipeline(content_words(setup), AveragingNetwork(Schedule(epochs), width, setup.seed))


def on_words(setup: Setup, features: Features, words: int, model: Any) -> Any:
    """The pipeline that the three classical systems share, ending in `model`."""
    if features == "counts":
        vectoriser = word_counts(max_features=words)
    else:
        vectoriser = word_tfidf(max_features=words)
    return make_pipeline(content_words(setup), vectoriser, PerLabel(model))


def content_words(setup: Setup) -> cleaning.Clean:
    """The paper's cleaning: lower case, and no numbers, punctuation or stop words."""
    return cleaning.Clean([cleaning.lower, cleaning.drop_numbers, cleaning.keep_words, DropStopWords(setup.languages)])
