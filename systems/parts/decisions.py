"""From probabilities to labels, with thresholds tuned for a metric."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.special import logit

from sharedtask.core.arrays import Array

Objective = Callable[[Array, Array], float]
"""Gold and predicted labels to a score, where higher is better."""

OFFSETS = np.linspace(-4, 4, 81)
"""The offsets that tuning tries."""
SMOOTHING = 2.5
"""The width of the Gaussian that smooths their scores, in steps between offsets."""
TIE = 1e-9
"""Smoothed scores this close are equal."""
TUNING_PASSES = 2
"""A label's best offset depends on those of the others, so each is visited again."""
TINY = 1e-7
"""Keeps a probability off 0 and 1, where its logarithm or logit is infinite."""


@dataclass(frozen=True, eq=False)
class Decision:
    """Each label's offset on the log scale. With no offsets it takes the likeliest class, or every label over 0.5."""

    classes: Array
    multilabel: bool
    offsets: Array | float = 0.0

    @classmethod
    def untuned(cls, labels: Array) -> Self:
        """The decision without offsets, for training labels like these."""
        return cls(classes_of(labels), multilabel=labels.ndim == 2)

    def __call__(self, probabilities: Array) -> Array:
        clipped = np.clip(probabilities, TINY, 1 - TINY)
        if self.multilabel:
            return np.asarray(logit(clipped) + self.offsets > 0)
        shifted = np.log(clipped) + self.offsets
        return np.asarray(self.classes[shifted.argmax(axis=1)])

    def tuned(self, probabilities: Array, gold: Array, objective: Objective | None) -> Self:
        """Move one label's offset at a time to where the score is best, on predictions for items not trained on."""
        if objective is None:
            return self
        offsets = np.zeros(len(self.classes))
        for label in self._tuning_order():
            scores = []
            for offset in OFFSETS:
                moved = offsets.copy()
                moved[label] = offset
                decide = replace(self, offsets=moved)
                scores.append(objective(gold, decide(probabilities)))
            offsets[label] = smooth_peak(np.array(scores))
        return replace(self, offsets=offsets)

    def _tuning_order(self) -> list[int]:
        """The labels whose offsets are moved, in turn. Between two classes only the difference counts, so one moves."""
        if len(self.classes) == 2 and not self.multilabel:
            return [1]
        return list(range(len(self.classes))) * TUNING_PASSES


def classes_of(labels: Array) -> Array:
    """What the columns of a classifier's probabilities stand for."""
    if labels.ndim == 2:
        return np.arange(labels.shape[1])
    return np.unique(labels)


def indicators(labels: Array, classes: Array) -> Array:
    """A column for each class, set for the items that have it. Multi-label labels have that form already."""
    if labels.ndim == 2:
        return labels
    return np.asarray(labels[:, None] == classes)


def smooth_peak(scores: Array) -> float:
    """The best offset on a smoothed curve, since a narrow spike is luck. Of equals, the one nearest to zero."""
    smooth = gaussian_filter1d(np.nan_to_num(scores), SMOOTHING, mode="nearest")
    best = OFFSETS[smooth >= smooth.max() - TIE]
    return float(best[np.abs(best).argmin()])
