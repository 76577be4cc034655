"""The 95% intervals of scores and of their differences."""

from collections.abc import Sequence

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.evaluator.settings import Settings
from sharedtask.evaluator.stats.designs import Design
from sharedtask.evaluator.stats.jackknife import Jackknife, widened
from sharedtask.tasks.kinds.statistics import Metric


def score_interval(design: Design, settings: Settings) -> tuple[float, float]:
    """The interval of the design's one run, by the chosen method."""
    if settings.interval == "percentile":
        intervals = percentile_intervals(design.metric, design.bootstrap(settings.resamples, settings.seed))
    else:
        intervals = jackknife_intervals(design.metric, design.jackknives(), design.critical)
    [[low, high]] = intervals.tolist()
    return low, high


def _percentiles(drawn: Array) -> Array:
    if not drawn.size:
        return np.empty((0, 2))
    return np.percentile(drawn, [2.5, 97.5], axis=-1).T


def percentile_intervals(metric: Metric, drawn: Array) -> Array:
    """`drawn` has a row of bootstrap scores for each run."""
    clipped: Array = np.clip(_percentiles(drawn), *metric.bounds)
    return clipped


def percentile_difference_intervals(drawn: Array) -> Array:
    """For each pair of runs, in the order of a board's pairs."""
    return np.vstack([_percentiles(drawn[run] - drawn[run + 1 :]) for run in range(len(drawn))])


def jackknife_intervals(metric: Metric, knives: Sequence[Jackknife], critical: float) -> Array:
    """A row of (low, high) for each run."""
    scores = np.array([knife.score for knife in knives])
    errors = np.array([knife.standard_error for knife in knives])
    falls, rises = _falls_and_rises(knives)
    return widened(scores, critical * errors, falls, rises, metric.bounds)


def jackknife_difference_intervals(
    metric: Metric, knives: Sequence[Jackknife], differences: Array, margins: Array
) -> Array:
    """An added item on which two runs disagree may hurt one of them, or help the other."""
    first, second = np.triu_indices(len(knives), 1)
    falls, rises = _falls_and_rises(knives)
    down = np.maximum(falls[first], rises[second])
    up = np.maximum(rises[first], falls[second])
    return widened(differences, margins, down, up, (-metric.span, metric.span))


def _falls_and_rises(knives: Sequence[Jackknife]) -> tuple[Array, Array]:
    return np.array([knife.fall for knife in knives]), np.array([knife.rise for knife in knives])
