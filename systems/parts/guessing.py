"""Guessing at random."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from sharedtask.core.arrays import Array
from sharedtask.systems.parts.decisions import classes_of, indicators


class RandomGuess(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Gives each item the labels of a training item drawn at random, so that labels that go together still do."""

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def fit(self, items: Any, labels: Any) -> Self:
        """Keep the training labels to draw from."""
        self.labels_ = np.asarray(labels)
        self.classes_ = classes_of(self.labels_)
        return self

    def predict(self, items: Any) -> Array:
        """Every call starts from the seed, so that the labels and the probabilities are of the same draw."""
        generator = np.random.default_rng(self.seed)
        return np.asarray(generator.choice(self.labels_, len(items)))

    def predict_proba(self, items: Any) -> Array:
        """1 for each label drawn, and 0 for the others."""
        drawn = self.predict(items)
        return indicators(drawn, self.classes_).astype(float)
