"""Which of a file's items have a label that counts: under `only_where`, by the gold of another task."""

from collections.abc import Collection
from dataclasses import replace
from itertools import compress

import numpy as np

from sharedtask.core.arrays import Array, spread
from sharedtask.core.errors import Problem, SharedTaskError, count, refuse
from sharedtask.reading.columns import distinct_cells
from sharedtask.tasks.data.records import Records
from sharedtask.tasks.data.store import STALE
from sharedtask.tasks.data.withdrawn import withdrawn_ids
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

UNKNOWN = -1


def unanswered(records: Records, items: Split, withdrawn: Collection[str]) -> Array:
    """For each item, whether it is withdrawn and has no label, which it then does not need."""
    if not withdrawn or not records.layout.answers or not (records.problems or records.misses):
        return np.zeros(len(items), dtype=bool)
    is_excused: Array = np.array([value in withdrawn for value in items.ids]) & ~_has_an_answer(records)
    return is_excused


def applied(
    task: Task, records: Records, items: Split, other: Split | None, excused: Array, *, training: bool
) -> tuple[Records, Split]:
    """The records that meet the condition and are not `excused`, and the split with their labels.

    `items` has all of the file's rows. `other` is the same split of the task that `only_where` names. A file may list
    only the items that meet the condition, and the split then gets the others from there, since a run must cover all.
    """
    if other is None or other.labels is None:
        if task.only_where and not training:
            raise _no_condition(task, items.name)
        return _where(records, items, ~excused) if excused.any() else (records, items)
    meets = _meeting_the_condition(task, other)
    rows_there = _rows_in(task, records, items, other, training=training)
    is_unknown = rows_there == UNKNOWN
    if is_unknown.any() and not training:
        raise _unknown_items(task, records, items, is_unknown)
    meets[rows_there[excused & ~is_unknown]] = False
    applies = meets[rows_there]
    if is_unknown.any():  # Training rows that the other task lacks, or has left out under a condition of its own.
        applies = np.where(is_unknown, _has_an_answer(records), applies)
    if not applies.any():
        raise refuse(f"has no item with {_condition(task)}", "Check only_where", records.table.name, code="no-rows")
    if training or len(items) == len(other):
        return _where(records, items, applies)
    _refuse_missing_items(task, records, other, meets, rows_there)
    records = records.without(np.flatnonzero(~applies).tolist())
    if records.labels is None:
        return records, items
    return records, _among_all(items, other, records.labels, rows_there[applies], meets, applies)


def _where(records: Records, items: Split, applies: Array) -> tuple[Records, Split]:
    records = records.without(np.flatnonzero(~applies).tolist())
    if records.labels is None:
        return records, items
    labels = spread(records.labels, np.flatnonzero(applies), len(items))
    return records, replace(items, labels=labels, applies=applies)


def refuse_outdated(task: Task, stored: Split, other: Split) -> None:
    """An imported split knows which items met the condition then. The other task's gold may have changed since."""
    if other.labels is None or stored.applies is None:
        return
    now = set(compress(other.ids, _meeting_the_condition(task, other)))
    then = set(compress(stored.ids, stored.applies))
    if (now ^ then) - other.withdrawn - withdrawn_ids(task, stored.name):
        cause = f"other items have {_condition(task)} than when the {stored.name} split of {task.name} was imported"
        raise refuse(cause, "Import its files again", code=STALE)


def explained(task: Task, problems: list[Problem]) -> list[Problem]:
    """Under a condition, a cell that is no label is most likely a placeholder on an item that meets it."""
    if task.only_where is None:
        return problems
    remedy = f"Every item with {_condition(task)} needs a label of {task.name}"
    return [replace(each, remedy=remedy) if each.code == "unknown-label" else each for each in problems]


def _condition(task: Task) -> str:
    assert task.only_where is not None
    return f"the label {task.only_where.label} in {task.only_where.task}"


def _no_condition(task: Task, split_name: str) -> SharedTaskError:
    assert task.only_where is not None
    cause = (
        f"{task.name} scores only the items with {_condition(task)}, and that task's gold for {split_name} is not here"
    )
    remedy = f"Give that gold to {task.only_where.task}"
    if task.condition is None:
        remedy = "Give the competition file that lists both tasks"
    return refuse(cause, remedy, code="no-condition")


def _meeting_the_condition(task: Task, other: Split) -> Array:
    assert task.only_where is not None and task.condition is not None and other.labels is not None
    code = task.condition.labels.index(task.only_where.label)
    meets = np.array(kind_of(task.condition).has_label(other.labels, code))
    if other.applies is not None:
        meets = meets & other.applies
    return meets


def _has_an_answer(records: Records) -> Array:
    vocabulary = records.expectation.labels
    assert vocabulary is not None
    cells, cell_of_row = distinct_cells(records.table.columns[records.layout.answers[0]])
    is_answer: Array = np.array([bool(cell.strip()) and vocabulary.is_answer(cell) for cell in cells])[cell_of_row]
    return is_answer


def _rows_in(task: Task, records: Records, items: Split, other: Split, *, training: bool) -> Array:
    """For each item its row in the other split, or UNKNOWN."""
    is_by_position = items.numbered or other.numbered
    if is_by_position and len(items) != len(other):
        if training:
            return np.full(len(items), UNKNOWN)
        cause = f"has {count(len(items), 'row')}, to be paired by position with the {len(other):,} that say which have "
        raise refuse(
            cause + _condition(task), "Give it a row for every item", records.table.name, code="wrong-row-count"
        )
    if is_by_position or list(items.ids) == list(other.ids):
        return np.arange(len(items))
    row_of = {value: row for row, value in enumerate(other.ids)}
    return np.array([row_of.get(value, UNKNOWN) for value in items.ids])


def _unknown_items(task: Task, records: Records, items: Split, is_unknown: Array) -> SharedTaskError:
    ids = [items.ids[row] for row in np.flatnonzero(is_unknown).tolist()]
    cause = f"has {count(len(ids), 'item')} of which nothing says whether they have {_condition(task)}"
    problem = Problem(cause, "Give both tasks the same ids", records.table.name, examples=ids, code="different-ids")
    return SharedTaskError(problem)


def _refuse_missing_items(task: Task, records: Records, other: Split, meets: Array, rows_there: Array) -> None:
    is_missing = meets.copy()
    is_missing[rows_there] = False
    if ids := [other.ids[row] for row in np.flatnonzero(is_missing).tolist()]:
        cause = f"lacks {count(len(ids), 'item')} with {_condition(task)}"
        raise SharedTaskError(Problem(cause, "Add them", records.table.name, examples=ids, code="missing-ids"))


def _among_all(items: Split, other: Split, labels: Array, rows: Array, meets: Array, applies: Array) -> Split:
    """The other task's items with these labels. A column that only some items have would show participants which."""
    own = items.only(applies)

    def filled(cells: list[str] | None, theirs: list[str] | None) -> list[str] | None:
        """Cells that only the scored items need."""
        if not cells:
            return theirs
        column = [cells[0]] * len(other)
        for row, cell in zip(rows.tolist(), cells, strict=True):
            column[row] = cell
        return column

    return replace(
        other,
        name=items.name,
        labels=spread(labels, rows, len(other)),
        parts=filled(own.parts, other.parts),
        strata=filled(own.strata, None),
        applies=meets,
        withdrawn=frozenset(),
        given=items.given,
        notes=items.notes,
        columns=items.columns,
        unused={},
        unordered_flags=items.unordered_flags,
        caveat="",
    )
