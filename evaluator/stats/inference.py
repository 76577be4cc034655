"""Intervals for a set of runs and tests for all their pairs, by the chosen methods."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sharedtask.core import limits
from sharedtask.core.arrays import Array
from sharedtask.core.errors import refuse
from sharedtask.core.progress import track
from sharedtask.evaluator.settings import Settings
from sharedtask.evaluator.stats.blocks import unit_count
from sharedtask.evaluator.stats.intervals import jackknife_intervals, percentiles
from sharedtask.evaluator.stats.jackknife import Jackknife, critical_value, jackknife, widened
from sharedtask.evaluator.stats.pvalues import holm, mcnemar, resampled_p
from sharedtask.evaluator.stats.resampling import bootstrap_scores, swaps
from sharedtask.tasks.kinds.classification.counts import Outcomes
from sharedtask.tasks.kinds.classification.metrics import Scorer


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


def infer(scorer: Scorer, runs: Sequence[Outcomes], groups: Array | None, settings: Settings) -> Inference:
    limits.enforce(len(runs), limits.RUNS_COMPARED, "runs to compare", remedy="Count one run for each team")
    first, second = np.triu_indices(len(runs), 1)
    resamples = _resamples(scorer, groups, settings, len(first))
    knives = [jackknife(scorer, run, groups) for run in track(runs, "Intervals")]
    scores = np.array([knife.score for knife in knives])
    differences, errors = scores[first] - scores[second], _pair_errors(knives, first, second)
    drawn = np.empty(0)
    if settings.test == "bootstrap" or settings.interval == "percentile":
        drawn = bootstrap_scores(scorer, runs, groups, resamples, settings.seed)
    if settings.interval == "percentile":
        intervals = np.clip(percentiles(drawn), scorer.metric.lowest, 1)
        ranges = np.vstack([percentiles(drawn[run] - drawn[run + 1 :]) for run in range(len(runs))])
    else:
        critical = critical_value(len(runs[0]), groups)
        intervals = jackknife_intervals(scorer, knives, critical)
        ranges = _difference_intervals(scorer, knives, first, second, differences, critical * errors)
    p = adjusted = np.empty(0)
    if len(first):
        p, adjusted, resamples = _tests(scorer, runs, groups, settings, resamples, differences, errors, drawn)
    return Inference(intervals, first, second, differences, ranges, p, adjusted, resamples)


def _resamples(scorer: Scorer, groups: Array | None, settings: Settings, pairs: int) -> int:
    if settings.test == "mcnemar":
        if scorer.metric.fields != ("exact", "items") or groups is not None:
            cause = "McNemar's test compares accuracy or exact match on independent items"
            raise refuse(cause, "Use the default test, or --metric accuracy with --unit item", usage=True)
        return settings.resamples
    # Holm multiplies the smallest p, 1 / (resamples + 1), by the number of pairs. Twice enough leaves room to reject.
    needed = math.ceil(2 * pairs / settings.alpha) if settings.correction == "holm" else 0
    resamples = max(settings.resamples, needed)
    remedy = "Use the default max-T correction" if needed > settings.resamples else "Give fewer --resamples"
    limits.enforce(pairs * resamples, limits.RESAMPLED_DIFFERENCES, "resampled differences", remedy=remedy)
    return resamples


def _tests(
    scorer: Scorer,
    runs: Sequence[Outcomes],
    groups: Array | None,
    settings: Settings,
    resamples: int,
    differences: Array,
    errors: Array,
    drawn: Array,
) -> tuple[Array, Array, int]:
    first, second = np.triu_indices(len(runs), 1)
    if settings.test == "mcnemar":
        p, adjusted = mcnemar(runs, first, second), None
    else:
        swapped = swaps(scorer, runs, groups, resamples, settings.seed) if settings.test == "randomisation" else None
        resamples = swapped.resamples if swapped else resamples

        def null(pair: int) -> Array:
            a, b = first[pair], second[pair]
            return swapped.null(a, b) if swapped else drawn[a] - drawn[b] - differences[pair]

        p, adjusted = resampled_p(null, differences, errors, resamples, step_down=settings.correction == "max-t")
    if settings.test == "bootstrap":  # No paired test of so many units can give less, though their bootstrap may.
        least = 2.0 ** (1 - min(unit_count(len(runs[0]), groups), 64))
        p, adjusted = np.maximum(p, least), None if adjusted is None else np.maximum(adjusted, least)
    return p, holm(p) if settings.correction == "holm" else p if adjusted is None else adjusted, resamples


def _pair_errors(knives: Sequence[Jackknife], first: Array, second: Array) -> Array:
    """The jackknife standard error of each difference, from the covariances of the runs' leave-out scores."""
    deviations = np.array([knife.deviations for knife in knives])
    deviations -= deviations[0]  # What the runs have in common would otherwise cancel, and cost digits.
    covariance = deviations @ deviations.T
    variances = covariance[first, first] + covariance[second, second] - 2 * covariance[first, second]
    errors: Array = np.sqrt(np.maximum(variances, 0))
    return errors


def _difference_intervals(
    scorer: Scorer, knives: Sequence[Jackknife], first: Array, second: Array, differences: Array, margins: Array
) -> Array:
    """An added item on which the runs disagree may hurt one of them, or help the other."""
    falls, rises = np.array([(knife.fall, knife.rise) for knife in knives]).T
    down, up = np.maximum(falls[first], rises[second]), np.maximum(rises[first], falls[second])
    span = 1 - scorer.metric.lowest
    return widened(differences, margins, down, up, -span, span)
