"""Pairing a run's rows with the gold's: by id wherever there are ids, and by position only where that is safe."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import Problem, count
from sharedtask.reading.cells import fold, is_number
from sharedtask.reading.ids import IdIndex
from sharedtask.reading.names import key_of
from sharedtask.tasks.data.ordering import is_reordered_in_kit
from sharedtask.tasks.data.records import Records
from sharedtask.tasks.data.texts import displaced_rows, unrelated_rows
from sharedtask.tasks.layouts.roles import column_roles
from sharedtask.tasks.layouts.survey import counts_rows
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

BY_POSITION = "If its rows are in the gold's order, give --align position"


class Alignment(NamedTuple):
    """`rows` holds, for each gold item, its row in the run. It is None if there are problems."""

    rows: Array | None = None
    problems: Sequence[Problem] = ()
    notes: Sequence[str] = ()


def align(task: Task, split: Split, records: Records, asked: str | None) -> Alignment:
    """`asked` is the user's `--align`."""
    positional = (asked or task.format.align) == "position"
    if split.numbered:
        return _with_numbered_gold(task, split, records, asked, positional=positional)
    if records.ids is None:
        if positional:
            return _in_the_golds_order(task, split, records, noted=task.format.align == "id")
        remedy = "Add an id column" if is_reordered_in_kit(task, split) else f"Add an id column. {BY_POSITION}"
        return _refused(records, "has no ids, and this task joins on ids", remedy)
    if asked == "position" and counts_rows(records.ids):
        return _in_the_golds_order(task, split, records, noted=True)
    joined = _by_id(task, split, records, records.ids)
    if joined.problems and asked == "position" and _never_contradict(records.ids, split.ids):
        return _in_the_golds_order(task, split, records, noted=True)
    if not (records.texts and split.texts):
        return joined
    # Ids that only count the rows match by accident, after a shuffle or in another split.
    if positional or counts_rows(records.ids) or counts_rows(split.ids):
        is_legible = not records.table.origin.encoding_guessed
        return _checked_by_texts(split, records, joined, strictly=positional or is_legible)
    return joined


def _with_numbered_gold(
    task: Task, split: Split, records: Records, asked: str | None, *, positional: bool
) -> Alignment:
    texts_confirm = _texts_can_confirm(split, records)
    if not positional and not texts_confirm:
        return _refused(records, "the gold file has no ids to join the run's rows on", BY_POSITION)
    ids_are_positions = asked is None or "id" in column_roles(task, task.format)
    if records.ids and (own := _golds_own_column(split, records)):
        if list(records.ids) == own:
            return _by_position(split, records, noted=False)
        if not counts_rows(records.ids) and not counts_rows(own) and not texts_confirm:
            cause = (
                "its ids could be the numbers that the kit gives the rows, or the gold file's own column of that name"
            )
            return _refused(records, cause, "Put the rows in the order of the test file, and remove the ids")
    if records.ids and ids_are_positions:
        return _by_number(split, records, asked)
    return _by_position(split, records, noted=not positional or bool(records.ids))


def _texts_can_confirm(split: Split, records: Records) -> bool:
    return bool(split.texts and records.texts and records.texts_named)


def _golds_own_column(split: Split, records: Records) -> list[str]:
    """The cells of the gold's column that is called like the run's ids, and that the task does not use."""
    if records.layout.id is None:
        return []
    return list(map(str.strip, split.unused.get(key_of(records.layout.names[records.layout.id]), ())))


def _problem(records: Records, cause: str, remedy: str, rows: Sequence[int] = ()) -> Problem:
    return Problem(cause, remedy, records.table.name, records.table.lines[list(rows[:50])].tolist())


def _refused(records: Records, cause: str, remedy: str, rows: Sequence[int] = ()) -> Alignment:
    return Alignment(None, [_problem(records, cause, remedy, rows)])


def _by_id(task: Task, split: Split, records: Records, ids: Sequence[str]) -> Alignment:
    rows = split.index.rows_in(IdIndex(ids))
    if rows is not None:
        return Alignment(rows)
    # Rounding cannot turn a set of numbers into itself, so numbers that match in full were written exactly.
    ids = list(ids)
    ours = list(map(_whole_number, ids))
    theirs = list(map(_whole_number, split.ids))
    row_of = {value: row for row, value in enumerate(ours)}
    if len(row_of) == len(ids) == len(split) and row_of.keys() == set(theirs):
        notes = ["read ids such as 12.0 as 12"] if ours != ids else []
        return Alignment(np.array([row_of[value] for value in theirs]), notes=notes)
    from sharedtask.submissions.mismatch import id_problems

    known = set(split.ids) if ours != ids else set()
    mended = [whole if whole in known and value not in known else value for value, whole in zip(ids, ours, strict=True)]
    return Alignment(None, id_problems(task, split, records, mended))


def _whole_number(value: str) -> str:
    """12 for 12.0 or 1.2e1, if a float holds it exactly. Any other id is left as it is."""
    if "." in value and is_number(value):
        return fold(value)
    return value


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
    is_loose_index = records.layout.role_of(records.layout.id) == "index" and not in_order
    if np.array_equal(numbers[order], np.arange(first, len(split) + first)) and not is_loose_index:
        notes = []
        if not in_order:
            notes.append("put the rows in the order of their ids")
        if first == 0:
            notes.append("read ids that start at 0")
        return _checked_by_texts(split, records, Alignment(order, notes=notes))
    if asked == "position":
        return _by_position(split, records, noted=True)
    if is_loose_index:
        remedy = f"If it numbers the gold's rows, name it id. {BY_POSITION}"
        return _refused(records, "has an index that is out of order", remedy)
    return Alignment(None, _numbering_problems(split, records, numbers))


def _numbering_problems(split: Split, records: Records, numbers: Array) -> list[Problem]:
    first = 0 if numbers.min() == 0 else 1
    inside = (numbers >= first) & (numbers < len(split) + first)
    places = np.where(inside, numbers - first, 0)
    times = np.bincount(places[inside], minlength=len(split))
    remedy = f"Give one row for each item, numbered by its place in the test file from 1 to {len(split):,}"
    faults = {"outside that range or not a number": ~inside, "repeated": inside & (times[places] > 1)}
    problems = []
    for fault, marked in faults.items():
        if rows := np.flatnonzero(marked).tolist():
            problems.append(_problem(records, f"{count(len(rows), 'id')} {fault}", remedy, rows))
    if gaps := (np.flatnonzero(times == 0) + first).tolist():
        cause = f"{count(len(gaps), 'id')} of the {len(split):,} missing"
        problems.append(Problem(cause, remedy, records.table.name, (), list(map(str, gaps[:50]))))
    return problems


def _in_the_golds_order(task: Task, split: Split, records: Records, *, noted: bool) -> Alignment:
    """By position, for a gold that has ids. Its kit may list the items in another order."""
    if not _texts_can_confirm(split, records) and is_reordered_in_kit(task, split):
        cause = "its rows could be in the order of the gold file or of the kit, and the two differ"
        return _refused(records, cause, "Give each row the id of its item")
    return _by_position(split, records, noted=noted)


def _by_position(split: Split, records: Records, *, noted: bool) -> Alignment:
    if len(records.table) != len(split):
        return _wrong_length(split, records)
    notes = ["paired the rows by position"] if noted else []
    return _checked_by_texts(split, records, Alignment(np.arange(len(split)), notes=notes))


def _wrong_length(split: Split, records: Records) -> Alignment:
    """Only texts can show which row is at fault, so without them no advice names one."""
    table = records.table
    cause = f"has {count(len(table), 'row')}, and the {split.name} split has {len(split):,}"
    remedy = "Rows are paired by position, so write it again with exactly one for each item"
    if blank := [row for row, cells in enumerate(zip(*table.columns, strict=True)) if not "".join(cells).strip()]:
        return _refused(records, f"{cause}; a blank line counts as a row", remedy, blank)
    if len(table) == len(split) + 1 and table.header is None and table.row(0) == ["0"]:
        cause += "; either a row is one too many, or the first 0 is the header that pandas writes"
        return _refused(records, cause, f"{remedy} (in pandas, with header=False)")
    if records.texts and split.texts and (moved := displaced_rows(records.texts, split.texts)):
        return _refused(records, f"{cause}; the texts are out of step from this line", remedy, moved[:1])
    return _refused(records, cause, remedy)


def _checked_by_texts(split: Split, records: Records, alignment: Alignment, *, strictly: bool = True) -> Alignment:
    """The alignment, unless the run's own texts show that it is wrong. `strictly`, they must also be the gold's."""
    if alignment.rows is None or not (records.texts and split.texts):
        return alignment
    rows = alignment.rows.tolist()
    texts = list(map(list(records.texts).__getitem__, rows))
    moved = displaced_rows(texts, split.texts)
    if len(moved) < 2 and records.contexts and split.contexts:  # In a task of pairs, one text has many rows.
        moved = displaced_rows(list(map(list(records.contexts).__getitem__, rows)), split.contexts)
    if len(moved) > 1:
        cause = f"{count(len(moved), 'row')} with another row's text: the run is shifted or shuffled"
        return _refused(records, cause, "Put the rows in the order of the test file", [rows[n] for n in moved])
    if strictly and records.texts_named and (strangers := unrelated_rows(texts, split.texts)):
        cause = f"many of its texts are not those of the same rows of the {split.name} split"
        remedy = "Check the split and the order. If both are right, remove the text column"
        if records.table.origin.encoding_guessed:
            remedy = "It is not UTF-8, so its encoding may be why. Save it as UTF-8"
        return _refused(records, cause, remedy, [rows[n] for n in strangers])
    return alignment
