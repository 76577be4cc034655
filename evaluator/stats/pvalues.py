"""Raw and adjusted p-values for many pairs."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.progress import track
from sharedtask.evaluator.stats.pairs import Observed
from sharedtask.tasks.kinds.statistics import Metric, Statistics

TIE = 1e-12
"""Differences that agree to this share of their scores' size are equal, but for rounding."""
STATISTIC_TIE = 1e-9
KEPT_STATISTICS = 120_000_000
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

    # The step-down needs the pairs in an order known only after a first pass. What does not fit is computed again.
    room = KEPT_STATISTICS // resamples if step_down else 0
    kept = np.empty((min(len(gaps), room), resamples), dtype=np.float32)
    for pair, statistics in enumerate(_each(studentised, np.arange(len(gaps)), resamples, "Testing pairs")):
        if pair < len(kept):
            kept[pair] = statistics
    if not step_down:
        return raw, raw

    def recalled(pair: int) -> Array:
        return kept[pair] if pair < len(kept) else studentised(pair)

    varies = spread > ties
    t = np.zeros(len(gaps))
    t[varies] = gaps[varies] / np.maximum(spread, observed.guards)[varies]
    return raw, _stepped_down(recalled, t, raw, resamples)


def _stepped_down(statistics_of: ForPair, t: Array, raw: Array, resamples: int) -> Array:
    """Each pair's `t` is set against the largest resampled statistic among the pairs whose `t` is no greater."""
    ascending = np.argsort(t, kind="stable")
    thresholds = (t - STATISTIC_TIE).astype(np.float32)  # Rounding keeps ties tied.
    highest = np.zeros(resamples, dtype=np.float32)
    adjusted = np.empty(len(t))
    in_order = _each(statistics_of, ascending, resamples, "Adjusting")
    for pair, statistics in zip(ascending.tolist(), in_order, strict=True):
        np.maximum(highest, statistics, out=highest)
        adjusted[pair] = (1 + np.count_nonzero(highest >= thresholds[pair])) / (resamples + 1)
    adjusted = np.maximum(adjusted, raw)
    descending = ascending[::-1]
    adjusted[descending] = np.maximum.accumulate(adjusted[descending])
    return adjusted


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
