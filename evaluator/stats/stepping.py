"""The max-T step-down, in one pass over the pairs and without keeping their resampled statistics.

A pair's `t` is set against the largest resampled statistic among the pairs whose `t` is no greater. So a statistic
matters only if it reaches its own pair's `t`, and no pair of a lesser `t` has a higher one in that resample.
"""

import numpy as np

from sharedtask.core.arrays import Array

STATISTIC_TIE = 1e-9


def _threshold(t: float) -> np.float32:
    """Rounding keeps ties tied."""
    return np.float32(t - STATISTIC_TIE)


class Peaks:
    """The statistics that may matter. Pairs may come in any order. The nearer it is to that of `t`, the fewer stay."""

    def __init__(self, resamples: int) -> None:
        self._highest = np.zeros(resamples, dtype=np.float32)
        self._t_of_highest = np.zeros(resamples)
        self._by_pair: dict[int, tuple[Array, Array]] = {}

    def add(self, pair: int, t: float, statistics: Array) -> None:
        is_unmatched = (statistics > self._highest) | (self._t_of_highest > t)
        resamples = np.flatnonzero(is_unmatched & (statistics >= _threshold(t)))
        if not len(resamples):
            return
        self._by_pair[pair] = resamples.astype(np.int32), statistics[resamples]
        higher = resamples[statistics[resamples] > self._highest[resamples]]
        self._highest[higher] = statistics[higher]
        self._t_of_highest[higher] = t

    def stepped_down(self, t: Array, raw: Array) -> Array:
        """The adjusted p-values, once every pair has been added."""
        ascending = np.argsort(t, kind="stable")
        highest = np.zeros_like(self._highest)
        reached = np.empty(len(t))
        for pair in ascending.tolist():
            if pair in self._by_pair:
                resamples, statistics = self._by_pair[pair]
                highest[resamples] = np.maximum(highest[resamples], statistics)
            reached[pair] = np.count_nonzero(highest >= _threshold(t[pair]))
        adjusted = np.maximum((1 + reached) / (len(highest) + 1), raw)
        descending = ascending[::-1]
        adjusted[descending] = np.maximum.accumulate(adjusted[descending])
        return adjusted
