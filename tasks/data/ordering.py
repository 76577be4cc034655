"""Whether the order of a split's rows tells their labels, and so whether a kit keeps that order."""

import math

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

WORTH_HIDING = 0.4
REVEALING = 0.8
"""Values of `regularity`."""
LONGEST_CYCLE = 64
STANDARD_ERRORS = 6


def rows_by_part(split: Split) -> list[Array]:
    """Each part is judged apart, since participants do not know which items are in it."""
    if not split.parts:
        return [np.arange(len(split))]
    is_public = np.array(split.parts) == "public"
    return [rows for rows in (np.flatnonzero(is_public), np.flatnonzero(~is_public)) if len(rows)]


def chance_of_agreeing(classes: Array) -> float:
    """How often two items that are drawn at random are of one class."""
    return float(((np.bincount(classes) / len(classes)) ** 2).sum())


def _chance_of_change(classes: Array) -> float:
    return 1 - chance_of_agreeing(classes)


def sorted_by_label(classes: Array) -> bool:
    """Whether the label changes from row to row far less often than in a shuffled file."""
    expected = (len(classes) - 1) * _chance_of_change(classes)
    changes = np.count_nonzero(np.diff(classes))
    return bool(expected >= 10 and changes <= max(classes.max(), expected / 10) < expected / 2)


def regularity(classes: Array) -> float:
    """How well a label follows from the one a fixed number of rows above: 0 by chance, and 1 in blocks or a cycle."""
    chance = _chance_of_change(classes)
    strongest = 0.0
    for lag in range(1, min(LONGEST_CYCLE, len(classes) // 3) + 1):
        pairs = len(classes) - lag
        missing_changes = pairs * chance - np.count_nonzero(classes[lag:] != classes[:-lag])
        if abs(missing_changes) > STANDARD_ERRORS * math.sqrt(pairs * chance * (1 - chance)):
            strongest = max(strongest, abs(missing_changes) / (pairs * chance))
    return strongest


def order_tells(task: Task, split: Split, order: Array, least: float) -> bool:
    """Whether the rows, taken in this order, are sorted by label or have at least this `regularity`."""
    if split.labels is None:
        return False
    classes = kind_of(task).classes(split.labels)
    if sorted_by_label(classes[order]):
        return True
    for rows in rows_by_part(split):
        inside = order[np.isin(order, rows)]
        if split.groups:  # A thread's items may share a label, and participants are told the threads.
            groups = np.array(split.groups)[inside]
            inside = inside[np.append(True, groups[1:] != groups[:-1])]
        if regularity(classes[inside]) >= least:
            return True
    return False


def is_reordered_in_kit(task: Task, split: Split) -> bool:
    """Whether a kit lists the items in another order than their file, since that order would give the labels away."""
    if split.numbered or split.given or task.format.align == "position" or task.is_training(split.name):
        return False
    return order_tells(task, split, np.arange(len(split)), WORTH_HIDING)
