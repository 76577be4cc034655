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
SMOOTHING = 2.5
TINY = 1e-7


@dataclass(frozen=True, eq=False)
class Decision:
    """Each label's offset on the log scale. With no offsets it takes the likeliest class, or every label over 0.5."""

    classes: Array
    multilabel: bool
    offsets: Array | float = 0.0

    @classmethod
    def untuned(cls, labels: Array) -> Self:
        return cls(classes_of(labels), labels.ndim == 2)

    def __call__(self, probabilities: Array) -> Array:
        clipped = np.clip(probabilities, TINY, 1 - TINY)
        if self.multilabel:
            return np.asarray(logit(clipped) + self.offsets > 0)
        return np.asarray(self.classes[(np.log(clipped) + self.offsets).argmax(axis=1)])

    def tuned(self, probabilities: Array, gold: Array, objective: Objective | None) -> Self:
        """Move one label's offset at a time to where the score is best, on predictions for items not trained on."""
        if objective is None:
            return self
        width = len(self.classes)
        offsets = np.zeros(width)
        for label in [1] if width == 2 and not self.multilabel else [*range(width)] * 2:
            moved = (np.where(np.arange(width) == label, offset, offsets) for offset in OFFSETS)
            scores = [objective(gold, replace(self, offsets=trial)(probabilities)) for trial in moved]
            offsets[label] = smooth_peak(np.array(scores))
        return replace(self, offsets=offsets)


def classes_of(labels: Array) -> Array:
    """What the columns of a classifier's probabilities stand for."""
    return np.arange(labels.shape[1]) if labels.ndim == 2 else np.unique(labels)


def smooth_peak(scores: Array) -> float:
    """The best offset on a smoothed curve, since a narrow spike is luck. Of equals, the one nearest to zero."""
    smooth = gaussian_filter1d(np.nan_to_num(scores), SMOOTHING, mode="nearest")
    best = OFFSETS[smooth >= smooth.max() - 1e-9]
    return float(best[np.abs(best).argmin()])
