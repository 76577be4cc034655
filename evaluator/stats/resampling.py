"""Every run's sums under every resample, as one matrix product of per-unit statistics and weights."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sharedtask.core import limits
from sharedtask.core.arrays import Array
from sharedtask.core.progress import track
from sharedtask.core.wording import option
from sharedtask.evaluator.stats.blocks import unit_blocks, unit_count, units_of
from sharedtask.evaluator.stats.weights import Weights, bootstrap_weights, can_try_every_swap, swap_masks
from sharedtask.tasks.kinds.statistics import Metric, Statistics, Totals

SPARSE_SHARE = 0.015
SPARSE_FROM_CELLS = 500_000
BLOCK_CELLS = 10_000_000
PRODUCT_CELLS = 4_000_000
LARGEST_BLOCK = 2_048
FEWER_RESAMPLES = "Give fewer " + option("resamples")


def weighted_totals(
    metric: Metric,
    runs: Sequence[Statistics],
    groups: Array | None,
    fields: Sequence[str],
    weights: Weights,
    resamples: int,
) -> Totals:
    """The weighted sums of these fields, shape (labels, runs, resamples). Float32 counts exactly below 2 ** 24."""
    of_one_item = metric.tally(runs[0].take(slice(1)), fields=sorted(fields))
    heights = {field: len(sums) for field, sums in of_one_item.items()}
    height = sum(heights.values())
    rows = height * len(runs)
    limits.enforce(rows * resamples, limits.RESAMPLED_COUNTS, "resampled counts", remedy=FEWER_RESAMPLES)
    are_counts = all(field in runs[0].counts for field in fields)
    dtype = np.float32 if are_counts else np.float64
    result = np.zeros((rows, resamples), dtype=dtype)
    block_size = max(1, min(LARGEST_BLOCK, BLOCK_CELLS // max(rows, resamples)))
    for items, units in track(unit_blocks(len(runs[0]), groups, block_size), "Resampling"):
        width = int(units[-1]) + 1
        block: Array = np.empty((height, len(runs), width), dtype=dtype)
        for position, run in enumerate(runs):
            by_field = metric.tally(run.take(items), units, heights)
            np.concatenate(list(by_field.values()), out=block[:, position])
        block = block.reshape(rows, width)
        live = np.flatnonzero(block.any(axis=1))  # Like items stand together, so many rows of a block are zero.
        _add_product(result, live, block[live], weights(width).astype(dtype, copy=False))
    boundaries = np.cumsum(list(heights.values()))[:-1]
    parts = np.split(result.reshape(height, len(runs), resamples), boundaries)
    return dict(zip(heights, parts, strict=True))


def _add_product(result: Array, rows: Array, block: Array, weights: Array) -> None:
    """Add to these rows of the result, a few at a time.

    With many labels nearly all counts are zero, and a sparse product repays the import of SciPy.
    """
    if block.size > SPARSE_FROM_CELLS and np.count_nonzero(block) < SPARSE_SHARE * block.size:
        from scipy.sparse import csr_array

        block = csr_array(block)
    step = max(1, PRODUCT_CELLS // weights.shape[1])
    for start in range(0, len(rows), step):
        some = slice(start, start + step)
        result[rows[some]] += block[some] @ weights


@dataclass(frozen=True)
class Swaps:
    """Swapping units between runs a and b moves `moved[b] - moved[a]` of each sum from b to a."""

    metric: Metric
    totals: Totals
    moved: Totals
    resamples: int

    def difference(self, a: int, b: int) -> Array:
        """The difference of two runs' scores under each swap."""
        first = {field: sums[:, a, None] for field, sums in self.totals.items()}
        second = {field: sums[:, b, None] for field, sums in self.totals.items()}
        for field, moved in self.moved.items():
            shift = (moved[:, b] - moved[:, a]).astype(np.float64, copy=False)
            first[field] = first[field] + shift
            second[field] = np.subtract(second[field], shift, out=shift)
        difference: Array = self.metric.formula(first) - self.metric.formula(second)
        return difference


def swaps(metric: Metric, runs: Sequence[Statistics], groups: Array | None, resamples: int, seed: int) -> Swaps:
    """One set of swaps, which serves every pair of the runs."""
    contested, groups = _contested(metric, runs, groups, resamples)
    masks, resamples = swap_masks(unit_count(len(contested[0]), groups), resamples, seed)
    return Swaps(metric, totals_by_run(metric, runs), moved_by(metric, contested, groups, masks, resamples), resamples)


def totals_by_run(metric: Metric, runs: Sequence[Statistics]) -> Totals:
    """The sums over all the items, with a column for each run."""
    by_run = [metric.totals(run) for run in runs]
    return {field: np.hstack([sums[field] for sums in by_run]) for field in metric.fields}


def moved_by(
    metric: Metric, runs: Sequence[Statistics], groups: Array | None, masks: Weights, resamples: int
) -> Totals:
    """Each run's sums over the units that each mask swaps."""
    fields = [field for field in metric.fields if field not in runs[0].shared]
    return weighted_totals(metric, runs, groups, fields, masks, resamples)


def _contested(
    metric: Metric, runs: Sequence[Statistics], groups: Array | None, resamples: int
) -> tuple[Sequence[Statistics], Array | None]:
    """Only the units on which the runs differ, if that leaves few enough to try every swap."""
    differs = np.zeros(len(runs[0]), dtype=bool)
    for run in runs[1:]:
        differs |= run.differs(runs[0], metric)
    contested, renumbered = np.unique(units_of(len(differs), groups)[differs], return_inverse=True)
    if len(contested) and can_try_every_swap(len(contested), resamples):
        return [run.take(differs) for run in runs], renumbered
    return runs, groups


def bootstrap_scores(
    metric: Metric, runs: Sequence[Statistics], groups: Array | None, resamples: int, seed: int
) -> Array:
    """Each run's score on the same resamples of the units, shape (runs, resamples)."""
    weights = bootstrap_weights(unit_count(len(runs[0]), groups), resamples, seed)
    return weighted_scores(metric, runs, groups, weights, resamples)


def weighted_scores(
    metric: Metric, runs: Sequence[Statistics], groups: Array | None, weights: Weights, resamples: int
) -> Array:
    """Each run's score with the units counted so many times, shape (runs, resamples)."""
    totals = weighted_totals(metric, runs, groups, metric.fields, weights, resamples)
    scores = []
    for run in range(len(runs)):
        own = {field: sums[:, run].astype(np.float64) for field, sums in totals.items()}
        scores.append(metric.formula(own))
    return np.array(scores)
