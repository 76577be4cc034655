"""Intervals for a set of runs and tests for all their pairs, by the chosen methods."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sharedtask.core import limits
from sharedtask.core.arrays import Array
from sharedtask.core.errors import refuse
from sharedtask.core.wording import option
from sharedtask.evaluator.settings import Settings
from sharedtask.evaluator.stats.designs import Design, Pooled
from sharedtask.evaluator.stats.intervals import (
    jackknife_difference_intervals,
    jackknife_intervals,
    percentile_difference_intervals,
    percentile_intervals,
)
from sharedtask.evaluator.stats.pairs import Observed, observed_pairs
from sharedtask.evaluator.stats.pvalues import holm, mcnemar, resampled_p
from sharedtask.evaluator.stats.resampling import FEWER_RESAMPLES
from sharedtask.tasks.kinds.statistics import Metric, Statistics

MOST_UNITS_TO_MATTER = 64
"""With more units, the least possible p is far below what any number of resamples can show."""


@dataclass(frozen=True)
class Inference:
    """Arrays over the pairs (first, second), first < second. `resamples` is the number actually taken."""

    intervals: Array
    first: Array
    second: Array
    differences: Array
    difference_intervals: Array
    p: Array
    p_adjusted: Array
    resamples: int


class _Tests(NamedTuple):
    """`stepped_down` is `p` itself unless the max-T step-down was asked for."""

    p: Array
    stepped_down: Array
    resamples: int


def infer(metric: Metric, runs: Sequence[Statistics], groups: Array | None, settings: Settings) -> Inference:
    """All the statistics of a board whose score is pooled over its items."""
    return infer_from(Pooled(metric, runs, groups), settings)


def infer_from(design: Design, settings: Settings) -> Inference:
    """All the statistics of a board."""
    metric = design.metric
    limits.enforce(len(design), limits.RUNS_COMPARED, "runs to compare", remedy="Count one run for each team")
    first, second = np.triu_indices(len(design), 1)
    resamples = _resamples_needed(design, settings, len(first))
    knives = design.jackknives()
    observed = observed_pairs(metric, knives, long_tails=design.long_tails)
    drawn = np.empty(0)
    if settings.test == "bootstrap" or settings.interval == "percentile":
        drawn = design.bootstrap(resamples, settings.seed)

    if settings.interval == "percentile":
        intervals = percentile_intervals(metric, drawn)
        ranges = percentile_difference_intervals(drawn)
    else:
        critical = design.critical
        intervals = jackknife_intervals(metric, knives, critical)
        ranges = jackknife_difference_intervals(metric, knives, observed.differences, critical * observed.errors)

    if len(design) == 1:
        tests = _Tests(np.empty(0), np.empty(0), resamples)
    elif settings.test == "mcnemar":
        assert isinstance(design, Pooled)
        p = mcnemar(metric, design.runs, first, second)
        tests = _Tests(p, p, resamples)
    elif settings.test == "bootstrap":
        tests = _bootstrap_tests(drawn, observed, design.units, settings)
    else:
        tests = _randomisation_tests(design, observed, resamples, settings)
    adjusted = holm(tests.p) if settings.correction == "holm" else tests.stepped_down
    return Inference(intervals, first, second, observed.differences, ranges, tests.p, adjusted, tests.resamples)


def _resamples_needed(design: Design, settings: Settings, pairs: int) -> int:
    if settings.test == "mcnemar":
        _check_mcnemar(design)
        return settings.resamples
    resamples = settings.resamples
    remedy: str = FEWER_RESAMPLES
    # Holm multiplies the smallest p, 1 / (resamples + 1), by the number of pairs. Twice enough leaves room to reject.
    enough_for_holm = math.ceil(2 * pairs / settings.alpha)
    if settings.correction == "holm" and enough_for_holm > resamples:
        resamples = enough_for_holm
        remedy = "Use the default max-T correction"
    limits.enforce(pairs * resamples, limits.RESAMPLED_DIFFERENCES, "resampled differences", remedy=remedy)
    return resamples


def _check_mcnemar(design: Design) -> None:
    if not isinstance(design, Pooled):
        cause = "McNemar's test cannot compare a mean of scores"
        raise refuse(cause, "Use the default test", code="mcnemar-unfit", usage=True)
    if design.metric.hits and design.groups is None:
        return
    cause = "McNemar's test compares accuracy or exact match on independent items"
    remedy = "Use the default test, or, for labels, " + option("metric", "accuracy") + " with " + option("unit", "item")
    raise refuse(cause, remedy, code="mcnemar-unfit", usage=True)


def _randomisation_tests(design: Design, observed: Observed, resamples: int, settings: Settings) -> _Tests:
    swapped = design.swapped(resamples, settings.seed)

    def null(pair: int) -> Array:
        return swapped.difference(int(observed.first[pair]), int(observed.second[pair]))

    p, stepped_down = resampled_p(null, observed, swapped.resamples, step_down=settings.steps_down)
    return _Tests(p, stepped_down, swapped.resamples)


def _bootstrap_tests(drawn: Array, observed: Observed, units: int, settings: Settings) -> _Tests:
    def null(pair: int) -> Array:
        """The bootstrap's differences, centred on the observed one."""
        differences: Array = drawn[observed.first[pair]] - drawn[observed.second[pair]] - observed.differences[pair]
        return differences

    resamples = drawn.shape[1]
    p, stepped_down = resampled_p(null, observed, resamples, step_down=settings.steps_down)
    # No paired test of so many units can give less, though their bootstrap may.
    least = 2.0 ** (1 - min(units, MOST_UNITS_TO_MATTER))
    return _Tests(np.maximum(p, least), np.maximum(stepped_down, least), resamples)
