"""Intervals without random numbers: the jackknife over units, widened for classes too thin to show their variance."""

from dataclasses import dataclass

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.evaluator.stats.blocks import unit_blocks
from sharedtask.evaluator.stats.student import t_quantile
from sharedtask.tasks.kinds.classification.counts import Outcomes, Totals
from sharedtask.tasks.kinds.classification.labels import MISSING, support
from sharedtask.tasks.kinds.classification.metrics import Scorer

ADDED_ITEMS = 3
EVERY_CELL_UP_TO = 64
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


def jackknife(scorer: Scorer, outcomes: Outcomes, groups: Array | None) -> Jackknife:
    totals, formula = scorer.totals(outcomes), scorer.metric.formula
    shares = groups is None and "auc" not in totals  # Items with the same counts share one leave-out score.
    units, kind = outcomes.kinds if shares else (outcomes, slice(None))
    size = max(1, BLOCK_CELLS // sum(map(len, totals.values())))
    left_out = np.concatenate(
        [
            formula({field: totals[field] - sums for field, sums in scorer.tally(units.take(rows), local).items()})
            for rows, local in unit_blocks(len(units), groups, size)
        ]
    )[kind]
    score = scorer.score(outcomes)
    deviations = (left_out - left_out.mean()) * np.sqrt(1 - 1 / len(left_out))
    moves = _auc_moves(outcomes, score) if "auc" in totals else _moves(scorer, outcomes, totals, score)
    return Jackknife(score, deviations, max(0.0, -float(moves.min())), max(0.0, float(moves.max())))


def critical_value(items: int, groups: Array | None) -> float:
    """The t quantile of a 95% interval. Units of unequal size count for fewer degrees of freedom."""
    squares = items if groups is None else float((np.bincount(groups).astype(float) ** 2).sum())
    return t_quantile(0.975, items**2 / squares - 1)


def widened(centre: Array, margin: Array, fall: Array, rise: Array, lowest: float, highest: float) -> Array:
    """Intervals as rows of (low, high)."""
    ends = [centre - np.hypot(margin, fall), centre + np.hypot(margin, rise)]
    clipped: Array = np.clip(np.stack(ends, axis=-1), lowest, highest)
    return clipped


def _moves(scorer: Scorer, outcomes: Outcomes, totals: Totals, score: float) -> Array:
    """How the score changes when a few identical items are added, for each kind of item."""

    def move(gold: Array, predicted: Array) -> Array:
        added = scorer.tally(Outcomes(gold, predicted, outcomes.size))
        return scorer.metric.formula({field: totals[field] + ADDED_ITEMS * added[field] for field in totals}) - score

    if outcomes.gold.ndim == 2:
        one, none = np.eye(outcomes.size, dtype=bool), np.zeros((outcomes.size, outcomes.size), dtype=bool)
        return np.concatenate([move(one, one), move(none, one), move(one, none)])
    labels = golds = predictions = np.arange(outcomes.size)
    if outcomes.size > EVERY_CELL_UP_TO:  # Cross only the labels that move the score most, to stay quadratic.
        missed = move(labels, np.full_like(labels, MISSING))
        golds = np.argsort(missed)[np.r_[:8, -8:0]]
        predictions = np.argsort(move(np.full_like(labels, golds[8]), labels))[np.r_[:8, -8:0]]
    cells = np.repeat(golds, len(predictions)), np.tile(predictions, len(golds))
    return np.concatenate([move(labels, labels), move(*cells)])


def _auc_moves(outcomes: Outcomes, score: float) -> Array:
    """The added items join the rarest class, ranked first or last of all."""
    gold = outcomes.gold
    sizes = support(gold, outcomes.size)
    columns = 1 if gold.ndim == 1 and outcomes.size == 2 else outcomes.size
    weight = ADDED_ITEMS / (np.minimum(sizes, len(gold) - sizes).min() + ADDED_ITEMS) / columns
    return np.array([-score * weight, (1 - score) * weight])
