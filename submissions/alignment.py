"""Pairing a run's rows with the gold's: by id wherever there are ids, and by position only where that is safe."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from sharedtask.tasks.errors import Problem, count
from sharedtask.tasks.ids import IdIndex
from sharedtask.tasks.labels import NUMBER, fold
from sharedtask.tasks.reading.names import role_of
from sharedtask.tasks.reading.records import Records
from sharedtask.tasks.split import Array, Split
from sharedtask.tasks.task import Task
from sharedtask.tasks.texts import displaced_rows, unrelated_rows

BY_POSITION = "If its rows are in the gold's order, give --align position"


@dataclass(frozen=True)
class Alignment:
    """`rows` holds, for each gold item, its row in the run. It is None if there are problems."""

    rows: Array | None = None
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def align(task: Task, split: Split, records: Records, asked: str | None) -> Alignment:
    """`asked` is the user's `--align`."""
    positional = (asked or task.format.align) == "position"
    if split.numbered:
        confirmed = bool(split.texts and records.texts and records.texts_named)
        if not (positional or confirmed):
            return _refused(records, "the gold file has no ids to join the run's rows on", BY_POSITION)
        numbers_rows = asked is None or any(role_of(name, task.format) == "id" for name in task.format.columns)
        if records.ids and numbers_rows:
            return _by_number(split, records, asked)
        return _by_position(split, records, noted=not positional or bool(records.ids))
    if records.ids is None:
        if not positional:
            return _refused(records, "has no ids, and this task joins on ids", f"Add an id column. {BY_POSITION}")
        return _by_position(split, records, noted=task.format.align == "id")
    counter = records.id_column is not None and records.columns.counts_rows(records.id_column)
    if counter and asked == "position":
        return _by_position(split, records, noted=True)
    joined = _by_id(task, split, records, records.ids)
    if joined.problems and asked == "position" and _never_contradict(records.ids, split.ids):
        return _by_position(split, records, noted=True)
    # Ids that only count the rows match by accident after a shuffle, so the texts must agree too.
    return _checked(split, records, joined, strictly=positional) if positional or counter else joined


def _refused(records: Records, cause: str, mend: str, rows: list[int] | None = None) -> Alignment:
    return Alignment(None, [Problem(cause, mend, records.table.name, records.table.lines[(rows or [])[:50]].tolist())])


def _by_id(task: Task, split: Split, records: Records, ids: Sequence[str]) -> Alignment:
    if (rows := split.index.rows_in(IdIndex(ids))) is not None:
        return Alignment(rows)
    # Rounding cannot turn a set of numbers into itself, so numbers that match in full were written exactly.
    ids = list(ids)
    ours, theirs = list(map(_whole_number, ids)), list(map(_whole_number, split.ids))
    row_of = {value: row for row, value in enumerate(ours)} if len(ids) == len(split) else {}
    if len(row_of) == len(ids) == len(split) and row_of.keys() == set(theirs):
        return Alignment(
            np.array([row_of[value] for value in theirs]), notes=["read ids such as 12.0 as 12"] * (ours != ids)
        )
    from sharedtask.submissions.mismatch import id_problems

    known = set(split.ids) if ours != ids else set()
    mended = [whole if whole in known and value not in known else value for value, whole in zip(ids, ours, strict=True)]
    return Alignment(None, id_problems(task, split, records, mended))


def _whole_number(value: str) -> str:
    """12 for 12.0 or 1.2e1, if a float holds it exactly. Any other id is left as it is."""
    return fold(value) if "." in value and NUMBER.fullmatch(value.lower()) else value


def _never_contradict(ids: Sequence[str], gold: Sequence[str]) -> bool:
    """Whether every id that the gold knows is on the gold's own row."""
    known = set(gold)
    return all(ours == theirs or ours not in known for ours, theirs in zip(ids, gold, strict=False))


def _by_number(split: Split, records: Records, asked: str | None) -> Alignment:
    """Against a gold without ids, an id such as 7 or eng_sent_7 is the row's position."""
    matches = [re.fullmatch(r"(.*?)(\d{1,9})(?:\.0)?", value, re.ASCII) for value in records.ids or ()]
    numbers = np.array([int(match[2]) if match else -1 for match in matches])
    order = np.argsort(numbers, kind="stable")
    first = 0 if numbers.min() == 0 and numbers.max() == len(split) - 1 else 1
    in_order = bool((np.diff(numbers) > 0).all())
    unnamed = records.id_column is not None and records.columns.role(records.id_column) == "index"
    if np.array_equal(numbers[order], np.arange(first, len(split) + first)) and (in_order or not unnamed):
        notes = ["put the rows in the order of their ids"] * (not in_order) + ["read ids that start at 0"] * (not first)
        return _checked(split, records, Alignment(order, notes=notes))
    if asked == "position":
        return _by_position(split, records, noted=True)
    if unnamed and not in_order:
        return _refused(records, "has an index that is out of order", f"Sort by it, or name it id. {BY_POSITION}")
    inside = (numbers >= 1) & (numbers <= len(split))
    seen = np.bincount(numbers[inside], minlength=len(split) + 1)
    repeated = np.flatnonzero(inside & (seen[np.where(inside, numbers, 0)] > 1)).tolist()
    outside, gaps = np.flatnonzero(~inside).tolist(), (np.flatnonzero(seen[1:] == 0) + 1).tolist()
    mend = f"The ids must number the rows from 1 to {len(split):,}"
    problems = []
    for rows, cause in [(outside, "outside that range or not a number"), (repeated, "repeated")]:
        problems += _refused(records, f"{count(len(rows), 'id')} {cause}", mend, rows).problems * bool(rows)
    if gaps:
        cause = f"{count(len(gaps), 'id')} of the {len(split):,} missing"
        problems.append(Problem(cause, mend, records.table.name, (), list(map(str, gaps[:50]))))
    return Alignment(None, problems)


def _by_position(split: Split, records: Records, *, noted: bool) -> Alignment:
    if len(records.table) != len(split):
        cause = f"has {count(len(records.table), 'row')}, and the {split.name} split has {len(split):,}"
        mend = "Rows are paired by position, so give one for each item"
        blank = [
            row for row, cells in enumerate(zip(*records.table.columns, strict=True)) if not "".join(cells).strip()
        ]
        if blank:
            return _refused(records, f"{cause}; a blank line counts as a row", mend, blank)
        if len(records.table) == len(split) + 1 and records.table.row(0) == ["0"] and records.table.header is None:
            return _refused(records, f"{cause}; the first may be the header 0 that pandas writes", "Name it label", [0])
        moved = displaced_rows(records.texts, split.texts) if records.texts and split.texts else []
        return _refused(records, cause + "; the texts are out of step from this line" * bool(moved), mend, moved[:1])
    return _checked(split, records, Alignment(np.arange(len(split)), notes=["paired the rows by position"] * noted))


def _checked(split: Split, records: Records, alignment: Alignment, *, strictly: bool = True) -> Alignment:
    """The alignment, unless the run's own texts show that it is wrong. `strictly`, they must also be the gold's."""
    if not (records.texts and split.texts) or alignment.rows is None:
        return alignment
    rows = alignment.rows.tolist()
    texts = list(map(list(records.texts).__getitem__, rows))
    if len(moved := displaced_rows(texts, split.texts)) > 1:
        cause = f"{count(len(moved), 'row')} with another row's text: the run is shifted or shuffled"
        return _refused(records, cause, "Put the rows in the order of the test file", [rows[n] for n in moved])
    if strictly and records.texts_named and (strangers := unrelated_rows(texts, split.texts)):
        cause = f"many of its texts are not those of the same rows of the {split.name} split"
        mend = "Check the split and the order. If both are right, remove the text column"
        return _refused(records, cause, mend, [rows[n] for n in strangers])
    return alignment
