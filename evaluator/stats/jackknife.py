"""Intervals without random numbers: the jackknife over units, widened for items too rare to show their variance."""

from dataclasses import dataclass

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.evaluator.stats.blocks import unit_blocks
from sharedtask.evaluator.stats.student import t_quantile
from sharedtask.tasks.kinds.statistics import Metric, Statistics

BLOCK_CELLS = 1_000_000


@dataclass(frozen=True)
class Jackknife:
    """`deviations` holds each unit's leave-out score, centred and scaled so that their squares sum to the variance.

    `fall` and `rise` are the most that a few more items could move the score.
    """

    score: float
    deviations: Array
    fall: float
    rise: float

    @property
    def standard_error(self) -> float:
        return float(np.sqrt(np.square(self.deviations).sum()))


def jackknife(metric: Metric, run: Statistics, groups: Array | None) -> Jackknife:
    """How much a run's score depends on each unit."""
    if groups is None:
        distinct, position_of_item = run.distinct(metric)
        left_out = _leave_out_scores(metric, run, distinct, None)[position_of_item]
    else:
        left_out = _leave_out_scores(metric, run, run, groups)
    deviations = (left_out - left_out.mean()) * np.sqrt(1 - 1 / len(left_out))
    fall, rise = run.widening(metric)
    return Jackknife(metric.score(run), deviations, fall, rise)


def _leave_out_scores(metric: Metric, run: Statistics, leaving: Statistics, groups: Array | None) -> Array:
    """The run's score without each unit of `leaving` in turn."""
    totals = metric.totals(run)
    cells_of_a_unit = sum(map(len, totals.values()))
    block_size = max(1, BLOCK_CELLS // cells_of_a_unit)
    scores = []
    for items, units in unit_blocks(len(leaving), groups, block_size):
        own = metric.tally(leaving.take(items), units)
        others = {field: totals[field] - own[field] for field in totals}
        scores.append(metric.formula(others))
    return np.concatenate(scores)


def critical_value(items: int, groups: Array | None) -> float:
    """The t quantile of a 95% interval. Units of unequal size count for fewer degrees of freedom."""
    squared_sizes = float(items)
    if groups is not None:
        squared_sizes = float(np.square(np.bincount(groups), dtype=float).sum())
    return t_quantile(0.975, items**2 / squared_sizes - 1)


def widened(centre: Array, margin: Array, fall: Array, rise: Array, bounds: tuple[float, float]) -> Array:
    """Intervals as rows of (low, high)."""
    low = centre - np.hypot(margin, fall)
    high = centre + np.hypot(margin, rise)
    clipped: Array = np.clip(np.stack([low, high], axis=-1), *bounds)
    return clipped
