"""The floors that any system must beat."""

from typing import Any

from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from sharedtask.systems.beyond_labels.features import tfidf
from sharedtask.systems.parts.classifiers import PerLabel
from sharedtask.systems.parts.guessing import RandomGuess
from sharedtask.systems.posts import Texts, as_posts
from sharedtask.systems.system import Setup


def majority(setup: Setup) -> Any:
    """Always the commonest training label."""
    return PerLabel(DummyClassifier(strategy="prior"))


def random(setup: Setup) -> Any:
    """Labels drawn as often as they occur in training."""
    return RandomGuess(setup.seed)


def trivial(setup: Setup) -> Any:
    """For any kind of task: the commonest or the mean answer, nothing marked, or equal scores."""
    return majority(setup)


def linear(setup: Setup) -> Any:
    """For any kind of task: one linear model, or for text the nearest training item's answer."""
    model = LogisticRegression(C=10, max_iter=1000)
    return make_pipeline(FunctionTransformer(_threads), tfidf(), PerLabel(model))


def _threads(texts: Texts) -> list[str]:
    return [post.thread for post in as_posts(texts)]
