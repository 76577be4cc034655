"""Intervals for a set of runs and tests for all their pairs, by the chosen methods."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sharedtask.core import limits
from sharedtask.core.arrays import Array
from sharedtask.core.errors import refuse
from sharedtask.core.progress import track
from sharedtask.core.wording import option
from sharedtask.evaluator.settings import Settings
from sharedtask.evaluator.stats.blocks import unit_count
from sharedtask.evaluator.stats.intervals import (
    jackknife_difference_intervals,
    jackknife_intervals,
    percentile_difference_intervals,
    percentile_intervals,
)
from sharedtask.evaluator.stats.jackknife import critical_value, jackknife
from sharedtask.evaluator.stats.pairs import Observed, observed_pairs
from sharedtask.evaluator.stats.pvalues import holm, mcnemar, resampled_p
from sharedtask.evaluator.stats.resampling import FEWER_RESAMPLES, bootstrap_scores, swaps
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
    """All the statistics of a board."""
    limits.enforce(len(runs), limits.RUNS_COMPARED, "runs to compare", remedy="Count one run for each team")
    first, second = np.triu_indices(len(runs), 1)
    resamples = _resamples_needed(metric, groups, settings, len(first))
    knives = [jackknife(metric, run, groups) for run in track(runs, "Intervals")]
    observed = observed_pairs(metric, knives, long_tails=runs[0].long_tails)
    drawn = np.empty(0)
    if settings.test == "bootstrap" or settings.interval == "percentile":
        drawn = bootstrap_scores(metric, runs, groups, resamples, settings.seed)

    if settings.interval == "percentile":
        intervals = percentile_intervals(metric, drawn)
        ranges = percentile_difference_intervals(drawn)
    else:
        critical = critical_value(len(runs[0]), groups)
        intervals = jackknife_intervals(metric, knives, critical)
        ranges = jackknife_difference_intervals(metric, knives, observed.differences, critical * observed.errors)

    if len(runs) == 1:
        tests = _Tests(np.empty(0), np.empty(0), resamples)
    elif settings.test == "mcnemar":
        p = mcnemar(metric, runs, first, second)
        tests = _Tests(p, p, resamples)
    elif settings.test == "bootstrap":
        tests = _bootstrap_tests(drawn, observed, unit_count(len(runs[0]), groups), settings)
    else:
        swapped = swaps(metric, runs, groups, resamples, settings.seed)
        p, stepped_down = resampled_p(swapped.null, observed, swapped.resamples, step_down=settings.steps_down)
        tests = _Tests(p, stepped_down, swapped.resamples)
    adjusted = holm(tests.p) if settings.correction == "holm" else tests.stepped_down
    return Inference(intervals, first, second, observed.differences, ranges, tests.p, adjusted, tests.resamples)


def _resamples_needed(metric: Metric, groups: Array | None, settings: Settings, pairs: int) -> int:
    if settings.test == "mcnemar":
        _check_mcnemar(metric, groups)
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


def _check_mcnemar(metric: Metric, groups: Array | None) -> None:
    if metric.hits and groups is None:
        return
    cause = "McNemar's test compares accuracy or exact match on independent items"
    remedy = "Use the default test, or, for labels, " + option("metric", "accuracy") + " with " + option("unit", "item")
    raise refuse(cause, remedy, code="mcnemar-unfit", usage=True)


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
