"""Raw and adjusted p-values for many pairs."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.progress import track
from sharedtask.evaluator.stats.pairs import Observed
from sharedtask.evaluator.stats.stepping import Peaks
from sharedtask.tasks.kinds.statistics import Metric, Statistics, quotient

TIE = 1e-12
"""Differences that agree to this share of their scores' size are equal, but for rounding."""
BATCH_CELLS = 400_000
BATCHES_PER_CORE = 4
MOST_CORES = 8

ForPair = Callable[[int], Array]
"""Gives a value for each resample of the pair at this position."""


def resampled_p(null: ForPair, observed: Observed, resamples: int, *, step_down: bool) -> tuple[Array, Array]:
    """Two-sided p-values that count ties, and the same after the guarded max-T step-down, if that is asked for.

    `null` gives a pair's resampled differences. An observed difference is divided by its guard, where that
    exceeds the spread of the resampled ones.
    """
    gaps = np.abs(observed.differences)
    ties = TIE * observed.scales
    raw = np.empty(len(gaps))
    spread = np.empty(len(gaps))

    def studentised(pair: int) -> Array:
        """The pair's resampled differences over their spread. It also fills in `raw` and `spread`."""
        drawn = np.abs(null(pair))
        raw[pair] = (1 + np.count_nonzero(drawn >= gaps[pair] - ties[pair])) / (resamples + 1)
        spread[pair] = np.sqrt((gaps[pair] ** 2 + np.square(drawn).sum()) / (resamples + 1))
        if spread[pair] <= ties[pair]:
            return np.zeros(resamples, dtype=np.float32)
        statistics: Array = drawn / spread[pair]
        return statistics.astype(np.float32)

    def t_of(pairs: Array | int) -> Array:
        varies = spread[pairs] > ties[pairs]
        return quotient(gaps[pairs], np.where(varies, np.maximum(spread[pairs], observed.guards[pairs]), 0))

    # A pair's t is known only once it has been resampled. Taking the pairs nearly in its order leaves few peaks.
    order = np.argsort(quotient(gaps, observed.guards), kind="stable")
    peaks = Peaks(resamples)
    for pair, statistics in zip(order.tolist(), _each(studentised, order, resamples, "Testing pairs"), strict=True):
        if step_down:
            peaks.add(pair, float(t_of(pair)), statistics)
    if not step_down:
        return raw, raw
    return raw, peaks.stepped_down(t_of(np.arange(len(gaps))), raw)


def _each(work: ForPair, pairs: Array, resamples: int, label: str) -> Iterator[Array]:
    """`work` on each pair in order, a few batches at a time on all cores; NumPy releases the interpreter's lock."""
    cores = min(os.cpu_count() or 1, MOST_CORES)
    batches_at_once = BATCHES_PER_CORE * cores
    pairs_at_once = batches_at_once * max(1, BATCH_CELLS // resamples)

    def work_on(batch: Array) -> list[Array]:
        return [work(pair) for pair in batch.tolist()]

    with ThreadPoolExecutor(cores) as pool:
        for start in track(range(0, len(pairs), pairs_at_once), label):
            batches = np.array_split(pairs[start : start + pairs_at_once], batches_at_once)
            for results in pool.map(work_on, batches):
                yield from results


def holm(raw: Array) -> Array:
    """Holm's step-down: the smallest p is multiplied by their number, the next by one less, and so on."""
    order = np.argsort(raw, kind="stable")
    multiplied = raw[order] * np.arange(len(raw), 0, -1)
    adjusted = np.empty(len(raw))
    adjusted[order] = np.minimum(np.maximum.accumulate(multiplied), 1)
    return adjusted


def mcnemar(metric: Metric, runs: Sequence[Statistics], first: Array, second: Array) -> Array:
    """The exact two-sided test on the items that one run of a pair gets right and the other wrong."""
    from scipy.special import bdtr

    right = np.vstack([run.tally([metric.hits])[metric.hits].astype(np.float32) for run in runs])
    only_row_is_right = (right @ (1 - right).T).astype(np.int64)
    wins = only_row_is_right[first, second]
    losses = only_row_is_right[second, first]
    p = 2 * bdtr(np.minimum(wins, losses), np.maximum(wins + losses, 1), 0.5)
    clipped: Array = np.clip(p, np.finfo(float).tiny, 1)
    return clipped
