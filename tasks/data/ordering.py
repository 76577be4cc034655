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
FEWEST_CYCLES = 3
STANDARD_ERRORS = 6
FEWEST_EXPECTED_CHANGES = 10
"""Where a shuffled file would change label less often than this, a sorted one cannot be told from it."""
NEARLY_SORTED = 10
"""A file that changes label this many times less often than a shuffled one counts as sorted."""


def rows_by_part(split: Split) -> list[Array]:
    """Each part is judged apart, since participants do not know which items are in it."""
    if not split.parts:
        return [np.arange(len(split))]
    is_public = np.array(split.parts) == "public"
    return [rows for rows in (np.flatnonzero(is_public), np.flatnonzero(~is_public)) if len(rows)]


def chance_of_agreeing(classes: Array) -> float:
    """How often two items that are drawn at random are of one class."""
    shares = np.bincount(classes) / len(classes)
    return float((shares**2).sum())


def _chance_of_change(classes: Array) -> float:
    return 1 - chance_of_agreeing(classes)


def sorted_by_label(classes: Array) -> bool:
    """Whether the label changes from row to row far less often than in a shuffled file."""
    expected = (len(classes) - 1) * _chance_of_change(classes)
    if expected < FEWEST_EXPECTED_CHANGES:
        return False
    changes_if_sorted = classes.max()
    allowed = max(changes_if_sorted, expected / NEARLY_SORTED)
    is_far_from_chance = allowed < expected / 2
    changes = np.count_nonzero(np.diff(classes))
    return bool(is_far_from_chance and changes <= allowed)


def regularity(classes: Array) -> float:
    """How well a label follows from the one a fixed number of rows above: 0 by chance, and 1 in blocks or a cycle."""
    chance = _chance_of_change(classes)
    longest_lag = min(LONGEST_CYCLE, len(classes) // FEWEST_CYCLES)
    strongest = 0.0
    for lag in range(1, longest_lag + 1):
        expected = (len(classes) - lag) * chance
        changes = np.count_nonzero(classes[lag:] != classes[:-lag])
        departure = abs(expected - changes)
        standard_error = math.sqrt(expected * (1 - chance))
        if departure > STANDARD_ERRORS * standard_error:
            strongest = max(strongest, departure / expected)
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
            starts_a_group = np.append(True, groups[1:] != groups[:-1])
            inside = inside[starts_a_group]
        if regularity(classes[inside]) >= least:
            return True
    return False


def is_by_position(task: Task, split: Split) -> bool:
    """Whether runs are paired with the split by their order, so that a kit must keep it."""
    return split.numbered or task.format.align == "position"


def is_reordered_in_kit(task: Task, split: Split) -> bool:
    """Whether a kit lists the items in another order than their file, since that order would give the labels away."""
    if is_by_position(task, split):
        return False
    if split.given or task.is_training(split.name):
        return False
    if task.competition and task.competition.path and split.labels is not None:
        return True  # The order might tell the labels of another task on the same items.
    return order_tells(task, split, np.arange(len(split)), WORTH_HIDING)
