"""Raw and adjusted p-values for many pairs."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.progress import track
from sharedtask.tasks.kinds.classification.counts import Outcomes

T = TypeVar("T")
TIE = 1e-12
KEPT_STATISTICS = 120_000_000
BATCH_CELLS = 400_000


def resampled_p(
    null: Callable[[int], Array], differences: Array, errors: Array, resamples: int, *, step_down: bool
) -> tuple[Array, Array | None]:
    """Two-sided p-values that count ties, and their guarded max-T step-down adjustment.

    `null(pair)` gives a pair's resampled differences. The guard divides an observed difference by its jackknife
    standard error where that exceeds the spread of the resampled ones.
    """
    observed, pairs = np.abs(differences), np.arange(len(differences))
    raw, spread = np.empty(len(pairs)), np.empty(len(pairs))
    # The step-down needs the pairs in an order known only after a first pass. What does not fit is computed again.
    kept = np.empty((min(len(pairs), KEPT_STATISTICS // resamples) * step_down, resamples), dtype=np.float32)

    def studentised(pair: int) -> Array:
        drawn = np.abs(null(pair))
        raw[pair] = (1 + np.count_nonzero(drawn >= observed[pair] - TIE)) / (resamples + 1)
        spread[pair] = np.sqrt((observed[pair] ** 2 + np.square(drawn).sum()) / (resamples + 1))
        statistics: Array = drawn / spread[pair] if spread[pair] > TIE else np.zeros(resamples)
        return statistics.astype(np.float32)

    for pair, statistics in enumerate(_each(studentised, pairs, resamples, "Testing pairs")):
        if pair < len(kept):
            kept[pair] = statistics
    if not step_down:
        return raw, None
    t = np.where(spread > TIE, observed / np.maximum(np.maximum(spread, errors), TIE), 0)
    ascending, thresholds = np.argsort(t, kind="stable"), (t - 1e-9).astype(np.float32)  # Rounding keeps ties tied.
    highest, adjusted = np.zeros(resamples, dtype=np.float32), np.empty(len(pairs))
    again = _each(lambda pair: kept[pair] if pair < len(kept) else studentised(pair), ascending, resamples, "Adjusting")
    for pair, statistics in zip(ascending.tolist(), again, strict=True):
        np.maximum(highest, statistics, out=highest)
        adjusted[pair] = (1 + np.count_nonzero(highest >= thresholds[pair])) / (resamples + 1)
    adjusted[ascending[::-1]] = np.maximum.accumulate(np.maximum(adjusted, raw)[ascending[::-1]])
    return raw, adjusted


def _each(work: Callable[[int], T], pairs: Array, resamples: int, label: str) -> Iterator[T]:
    """`work` on each pair in order, a few batches at a time on all cores; NumPy releases the interpreter's lock."""
    cores, size = min(os.cpu_count() or 1, 8), max(1, BATCH_CELLS // resamples)
    with ThreadPoolExecutor(cores) as pool:
        for start in track(range(0, len(pairs), 4 * cores * size), label):
            batches = np.array_split(pairs[start : start + 4 * cores * size], 4 * cores)
            for results in pool.map(lambda batch: [work(pair) for pair in batch.tolist()], batches):
                yield from results


def holm(raw: Array) -> Array:
    order, adjusted = np.argsort(raw, kind="stable"), np.empty(len(raw))
    adjusted[order] = np.minimum(np.maximum.accumulate(raw[order] * np.arange(len(raw), 0, -1)), 1)
    return adjusted


def mcnemar(runs: Sequence[Outcomes], first: Array, second: Array) -> Array:
    """The exact two-sided test on the items that one run of a pair gets right and the other wrong."""
    from scipy.special import bdtr

    right = np.vstack([run.tally(["exact"])["exact"].astype(np.float32) for run in runs])
    only = (right @ (1 - right).T).astype(np.int64)
    wins, losses = only[first, second], only[second, first]
    p = 2 * bdtr(np.minimum(wins, losses), np.maximum(wins + losses, 1), 0.5)
    clipped: Array = np.clip(p, np.finfo(float).tiny, 1)
    return clipped
