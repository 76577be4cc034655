"""Metrics for which some wrong labels are worse than others: those in order, and those in a hierarchy."""

from functools import cached_property

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.tasks.kinds.hierarchy import Hierarchy, contrast
from sharedtask.tasks.kinds.scale import places
from sharedtask.tasks.kinds.statistics import (
    CORRELATION,
    DISTANCE,
    FRACTION,
    UNBOUNDED,
    Metric,
    Totals,
    mean_of,
    quotient,
    ratio,
)
from sharedtask.tasks.kinds.vocabulary import MISSING
from sharedtask.tasks.task import Task

NOISE = 1e-9
ON_THE_SCALE = ("gap", "squared_gap", "gold_place", "run_place", "squared_places")
OF_THE_NODES = ("shared_nodes", "nodes")


def _macro_mae(totals: Totals) -> Array:
    """Over the labels that the gold has."""
    errors = ratio(totals["gap_by_label"], totals["gold"])
    return ratio(errors.sum(axis=0), (totals["gold"] > 0).sum(axis=0))


def _qwk(totals: Totals) -> Array:
    squares = totals["squared_places"][0]
    by_chance = squares - 2 * ratio(totals["gold_place"][0] * totals["run_place"][0], totals["items"][0])
    by_chance = np.where(by_chance > NOISE * squares, by_chance, 0)
    return quotient(by_chance - totals["squared_gap"][0], by_chance)


def _hierarchical_f1(totals: Totals) -> Array:
    return ratio(2 * totals["shared_nodes"][0], totals["nodes"][0])


IN_ORDER = {
    "mae": Metric("MAE", mean_of("gap"), ("gap", "items"), DISTANCE, lower_is_better=True),
    "macro_mae": Metric("macro MAE", _macro_mae, ("gap_by_label", "gold"), DISTANCE, lower_is_better=True),
    "qwk": Metric("quadratic weighted kappa", _qwk, (*ON_THE_SCALE[1:], "items"), CORRELATION),
}
IN_A_HIERARCHY = {
    "hierarchical_f1": Metric("hierarchical F1", _hierarchical_f1, OF_THE_NODES, FRACTION),
    "icm": Metric("ICM", mean_of("icm"), ("icm", "items"), UNBOUNDED),
}
FIELDS = (*ON_THE_SCALE, *OF_THE_NODES, "icm")


class Distances:
    """Gives the FIELDS for any pairs of answers. What a label tells is fixed by the `gold` of all the items."""

    def __init__(self, task: Task, gold: Array) -> None:
        self._task = task
        self._gold = gold

    def fields(self, wanted: str, gold: Array, predicted: Array) -> dict[str, Array]:
        """The field that is wanted, and those that come with it."""
        if wanted in ON_THE_SCALE:
            return self._on_the_scale(gold, predicted)
        if wanted in OF_THE_NODES:
            ours = _reached(predicted, self._hierarchy.above)
            theirs = _reached(gold, self._hierarchy.above)
            return {"shared_nodes": (ours & theirs).sum(axis=1), "nodes": ours.sum(axis=1) + theirs.sum(axis=1)}
        ours = _reached(predicted, self._hierarchy.path)
        theirs = _reached(gold, self._hierarchy.path)
        return {"icm": contrast(self._bits(ours), self._bits(theirs), self._bits(ours | theirs))}

    def _on_the_scale(self, gold: Array, predicted: Array) -> dict[str, Array]:
        scale = places(self._task)
        scale = scale - scale.min()
        theirs = scale[gold]
        farthest = np.where(theirs > scale.max() / 2, 0, scale.max())
        ours = np.where(predicted == MISSING, farthest, scale[predicted])
        gap = np.abs(ours - theirs)
        return dict(zip(ON_THE_SCALE, (gap, gap**2, theirs, ours, theirs**2 + ours**2), strict=True))

    @cached_property
    def _hierarchy(self) -> Hierarchy:
        return Hierarchy(self._task)

    @cached_property
    def _added_bits(self) -> Array:
        """What each node tells beyond its parent. One that no item has counts as if one had it."""
        items_with = _reached(self._gold, self._hierarchy.above).sum(axis=0)
        bits = -np.log2(np.maximum(items_with, 1) / len(self._gold))
        of_the_parent = np.append(bits, 0)[self._hierarchy.parents]  # TOP is the last of these.
        added: Array = bits - of_the_parent
        return added

    def _bits(self, nodes: Array) -> Array:
        items, columns = np.nonzero(nodes)
        return np.bincount(items, self._added_bits[columns], len(nodes))


def _reached(answers: Array, nodes_of_a_label: Array) -> Array:
    """For each item, a flag for each node that one of its labels has."""
    if answers.ndim == 1:
        reached: Array = nodes_of_a_label[answers] & (answers != MISSING)[:, None]
    else:
        reached = answers.astype(np.float32) @ nodes_of_a_label.astype(np.float32) > 0
    return reached
