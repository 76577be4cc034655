"""A run whose labels are a copy of the gold, with the real prediction in another column."""

import math
from collections.abc import Sequence

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import Problem
from sharedtask.reading.cells import is_number
from sharedtask.reading.names import key_of
from sharedtask.submissions.pairing import cells_at
from sharedtask.tasks.data.records import Records
from sharedtask.tasks.data.texts import comparable, same_texts
from sharedtask.tasks.data.values import numbers_of
from sharedtask.tasks.kinds.kind import Kind
from sharedtask.tasks.layouts.rivals import two_predictions
from sharedtask.tasks.split import Split

COPY = 0.99
"""Labels that equal the gold this often may be a copy of it, made before a correction."""
SAME_NUMBER = 1e-6
"""The relative difference that writing a number again may make."""


def copies_the_gold(kind: Kind, records: Records, split: Split, rows: Array) -> bool:
    """`rows` holds each item's row in the run. The private part is not looked at, so no message can tell of it."""
    if records.labels is None or split.labels is None:
        return False
    same = kind.same(records.labels[rows], split.labels)
    if split.parts and "public" in split.parts:
        same = same[np.array(split.parts) == "public"]
    return bool(same.mean() >= COPY)


def may_hold_predictions(records: Records, split: Split) -> list[int]:
    """The columns that would be in doubt beside a copy of the gold: the unexplained, and the gold's own unused ones."""
    layout = records.layout
    from_the_gold = [column for column, name in enumerate(layout.names) if key_of(name) in split.unused]
    used = (*layout.answers, layout.id)
    return [column for column in (*layout.unexplained, *from_the_gold) if column not in used]


def rival_predictions(kind: Kind, records: Records, split: Split, rows: Array, columns: list[int]) -> Problem | None:
    """Where the labels are the gold's own, any of these columns may be the real prediction, whatever it holds."""
    layout = records.layout
    rivals = [column for column in dict.fromkeys(columns) if not _is_harmless(kind, records, split, rows, column)]
    if not rivals:
        return None
    titles = [records.table.title(column) for column in (layout.answers[0], *rivals)]
    if layout.flags:
        why = ", and its flags are the gold's"
    else:
        why = ", since the first is the same as the gold"
    return two_predictions(records.table.name, titles, flags=bool(layout.flags), why=why)


def _is_harmless(kind: Kind, records: Records, split: Split, rows: Array, column: int) -> bool:
    """Whether a column holds the gold's own cells, its texts, or scores that say the same as the labels."""
    cells = cells_at(records.table.columns[column], rows.tolist())
    original = split.unused.get(key_of(records.layout.names[column]))
    if original is not None and _is_a_copy(cells, original):
        return True
    if split.texts and same_texts(cells, split.texts):
        return True
    if records.labels is None:
        return False
    return _decides(kind, cells, records.labels[rows])


def _is_a_copy(cells: list[str], original: Sequence[str]) -> bool:
    altered = sum(1 for cell, before in zip(cells, original, strict=False) if _is_altered(cell, before))
    return altered <= (1 - COPY) * len(cells)


def _is_altered(cell: str, original: str) -> bool:
    """A cell that pandas has blanked, or written as 1.0 for 1, has not been."""
    if cell == original or not cell.strip():
        return False
    if is_number(cell) and is_number(original):
        return not math.isclose(*numbers_of([cell, original]), rel_tol=SAME_NUMBER)
    return comparable(cell) != comparable(original)


def scores_decide_the_labels(kind: Kind, records: Records) -> bool:
    """Whether the labels follow from one of the run's columns of scores, and so are its own prediction."""
    if records.labels is None:
        return False
    columns = (list(records.table.columns[column]) for column in records.layout.scores)
    return any(_decides(kind, cells, records.labels) for cells in columns)


def _decides(kind: Kind, cells: list[str], labels: Array) -> bool:
    """Whether they are scores that give one of the labels by a threshold, and so say the same."""
    numbers = np.array(numbers_of(cells))
    if not np.isfinite(numbers).all():
        return False
    for code in range(len(kind.task.labels)):
        has_label = kind.has_label(labels, code)
        if has_label.all() or not has_label.any():
            continue
        if numbers[has_label].min() > numbers[~has_label].max():
            return True
    return False
