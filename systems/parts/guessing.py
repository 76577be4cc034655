"""Guessing at random."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from sharedtask.core.arrays import Array
from sharedtask.systems.parts.decisions import classes_of


class RandomGuess(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Gives each item the labels of a training item drawn at random, so that labels that go together still do."""

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def fit(self, items: Any, labels: Any) -> Self:
        self.labels_ = np.asarray(labels)
        self.classes_ = classes_of(self.labels_)
        return self

    def predict(self, items: Any) -> Array:
        return np.asarray(np.random.default_rng(self.seed).choice(self.labels_, len(items)))

    def predict_proba(self, items: Any) -> Array:
        drawn = self.predict(items)
        return np.asarray(drawn if drawn.ndim == 2 else drawn[:, None] == self.classes_, dtype=float)
