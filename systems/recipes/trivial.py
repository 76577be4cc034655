"""The floor that any system must beat."""

from typing import Any

from sklearn.dummy import DummyClassifier

from sharedtask.systems.parts.classifiers import PerLabel
from sharedtask.systems.parts.guessing import RandomGuess
from sharedtask.systems.system import Setup


def majority(setup: Setup) -> Any:
    """Always the commonest training label."""
    return PerLabel(DummyClassifier(strategy="prior"))


def random(setup: Setup) -> Any:
    """Labels drawn as often as they occur in training."""
    return RandomGuess(setup.seed)
