"""Every run's counts under every resample, as one matrix product of per-unit counts and weights."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from sharedtask.core import limits
from sharedtask.core.arrays import Array
from sharedtask.core.progress import track
from sharedtask.evaluator.stats.blocks import unit_blocks, unit_count
from sharedtask.tasks.kinds.classification.counts import FRACTIONAL, SHARED, Outcomes, Totals
from sharedtask.tasks.kinds.classification.labels import same_labels
from sharedtask.tasks.kinds.classification.metrics import Scorer

SPARSE_SHARE = 0.015
BLOCK_CELLS = 20_000_000
Weights = Callable[[int], Array]
"""Gives the next so many units' weights, shape (units, resamples)."""


def _enumerable(units: int, resamples: int) -> bool:
    return units < 31 and 2**units - 1 <= resamples


def swap_masks(units: int, resamples: int, seed: int) -> tuple[Weights, int]:
    """Whether each unit is swapped, and the number of resamples: every possible swap, if there are no more."""
    if _enumerable(units, resamples):
        rows = iter(range(units))
        patterns = np.arange(1, 2**units)  # The identity is the "+ 1" in each p-value.
        return lambda count: np.array([patterns >> next(rows) & 1 for _ in range(count)]), len(patterns)
    # Raw PCG64 bits, a whole number of words for each unit, so neither the block size nor NumPy's version matters.
    stream, words = np.random.PCG64(seed), -(-resamples // 64)

    def draw(count: int) -> Array:
        bits = stream.random_raw(count * words).astype("<u8").view(np.uint8).reshape(count, -1)
        return np.unpackbits(bits, axis=1, count=resamples)

    return draw, resamples


def bootstrap_weights(units: int, resamples: int, seed: int) -> Weights:
    """How often each unit is drawn: a multinomial, dealt out unit by unit so that blocks do not matter."""
    generator, left, undrawn = np.random.default_rng(seed), iter(range(units, 0, -1)), np.full(resamples, units)

    def draw(count: int) -> Array:
        weights = np.empty((count, resamples), dtype=np.float32)
        for row in weights:
            row[:] = drawn = generator.binomial(undrawn, 1 / next(left))
            np.subtract(undrawn, drawn, out=undrawn)
        return weights

    return draw


def weighted_totals(
    scorer: Scorer,
    runs: Sequence[Outcomes],
    groups: Array | None,
    fields: Sequence[str],
    weights: Weights,
    resamples: int,
) -> Totals:
    """The weighted sums of these fields, shape (labels, runs, resamples). Float32 counts exactly below 2 ** 24."""
    heights = {field: len(sums) for field, sums in scorer.totals(runs[0].take(slice(1))).items() if field in fields}
    rows = sum(heights.values()) * len(runs)
    limits.enforce(rows * resamples, limits.RESAMPLED_COUNTS, "resampled counts", remedy="Give fewer --resamples")
    dtype = np.float64 if set(fields) & set(FRACTIONAL) else np.float32
    result = np.zeros((rows, resamples), dtype=dtype)
    size = max(1, min(2048, BLOCK_CELLS // max(rows, resamples)))
    for items, units in track(unit_blocks(len(runs[0]), groups, size), "Resampling"):
        counts: Array = np.empty((sum(heights.values()), len(runs), int(units[-1]) + 1), dtype=dtype)
        for position, run in enumerate(runs):
            np.concatenate(list(scorer.tally(run.take(items), units, heights).values()), out=counts[:, position])
        counts = counts.reshape(rows, -1)
        live = np.flatnonzero(counts.any(axis=1))  # Items are sorted by class, so most true-positive rows are zero.
        result[live] += _product(counts[live], weights(counts.shape[1]).astype(dtype, copy=False))
    parts = np.split(result.reshape(-1, len(runs), resamples), np.cumsum(list(heights.values()))[:-1])
    return dict(zip(heights, parts, strict=True))


def _product(counts: Array, weights: Array) -> Array:
    """With many labels nearly all counts are zero, and a sparse product repays the import of SciPy."""
    if counts.size > 1_000_000 and np.count_nonzero(counts) < SPARSE_SHARE * counts.size:
        from scipy.sparse import csr_array

        return np.asarray(csr_array(counts) @ weights)
    return np.asarray(counts @ weights)


@dataclass(frozen=True)
class Swaps:
    """Swapping units between runs a and b moves `moved[b] - moved[a]` of each count from b to a."""

    scorer: Scorer
    totals: Totals
    moved: Totals
    resamples: int

    def null(self, a: int, b: int) -> Array:
        """The difference of the two scores under each swap."""
        first = {field: sums[:, a, None] for field, sums in self.totals.items()}
        second = {field: sums[:, b, None] for field, sums in self.totals.items()}
        for field, moved in self.moved.items():
            shift = (moved[:, b] - moved[:, a]).astype(np.float64, copy=False)
            first[field] = first[field] + shift
            second[field] = np.subtract(second[field], shift, out=shift)
        difference: Array = self.scorer.metric.formula(first) - self.scorer.metric.formula(second)
        return difference


def swaps(scorer: Scorer, runs: Sequence[Outcomes], groups: Array | None, resamples: int, seed: int) -> Swaps:
    each = [scorer.totals(run) for run in runs]
    totals = {field: np.hstack([sums[field] for sums in each]) for field in each[0]}
    runs, groups = _contested(runs, groups, resamples) if "auc" not in totals else (runs, groups)
    masks, resamples = swap_masks(unit_count(len(runs[0]), groups), resamples, seed)
    fields = [field for field in totals if field not in SHARED]
    return Swaps(scorer, totals, weighted_totals(scorer, runs, groups, fields, masks, resamples), resamples)


def _contested(
    runs: Sequence[Outcomes], groups: Array | None, resamples: int
) -> tuple[Sequence[Outcomes], Array | None]:
    """Only the units on which the runs differ, if that leaves few enough to try every swap."""
    differs = np.zeros(len(runs[0]), dtype=bool)
    for run in runs[1:]:
        differs |= ~same_labels(run.predicted, runs[0].predicted)
    units = (np.arange(len(differs)) if groups is None else groups)[differs]
    contested, renumbered = np.unique(units, return_inverse=True)
    if not (len(contested) and _enumerable(len(contested), resamples)):
        return runs, groups
    return [run.take(differs) for run in runs], renumbered


def bootstrap_scores(
    scorer: Scorer, runs: Sequence[Outcomes], groups: Array | None, resamples: int, seed: int
) -> Array:
    """Each run's score on the same resamples of the units, shape (runs, resamples)."""
    weights = bootstrap_weights(unit_count(len(runs[0]), groups), resamples, seed)
    totals = weighted_totals(scorer, runs, groups, scorer.metric.fields, weights, resamples)
    each = ({field: sums[:, run].astype(np.float64) for field, sums in totals.items()} for run in range(len(runs)))
    return np.array([scorer.metric.formula(sums) for sums in each])
