"""What every way of pairing rows shares: its outcome, the pairing by position, and the check against the texts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import Problem, count
from sharedtask.core.wording import Note, option, unless_uploaded
from sharedtask.reading.table import Table
from sharedtask.tasks.data.records import Records
from sharedtask.tasks.data.texts import displaced_rows, unrelated_rows
from sharedtask.tasks.split import Split

ASK_FOR_POSITION = unless_uploaded(
    "If its rows are in the gold's order, give " + option("align", "position"), "Give each row its id from the kit"
)
PAIRED_BY_POSITION = Note("paired the rows by position", code="paired-by-position")
MOST_LISTED = 50
"""A problem keeps this many of its lines and examples."""
FEWEST_DISPLACED = 2
"""A shift or a shuffle moves at least this many rows."""


class Alignment(NamedTuple):
    """`rows` holds, for each gold item, its row in the run. It is None if there are problems."""

    rows: Array | None = None
    problems: Sequence[Problem] = ()
    notes: Sequence[Note] = ()


def problem_at(records: Records, cause: str, remedy: str, rows: Sequence[int] = (), *, code: str) -> Problem:
    """A problem with a run, which names the lines of these rows."""
    lines = records.table.lines[list(rows[:MOST_LISTED])].tolist()
    return Problem(cause, remedy, records.table.name, lines, code=code)


def refused(records: Records, cause: str, remedy: str, rows: Sequence[int] = (), *, code: str) -> Alignment:
    """The outcome for a run whose rows cannot be paired, for one reason."""
    return Alignment(problems=[problem_at(records, cause, remedy, rows, code=code)])


def by_position(split: Split, records: Records, *, noted: bool) -> Alignment:
    """Pair the first row with the first item, and so on. It is `noted` where the user may not expect that."""
    if len(records.table) != len(split):
        return _wrong_length(split, records)
    notes = [PAIRED_BY_POSITION] if noted else []
    return checked_by_texts(split, records, Alignment(np.arange(len(split)), notes=notes))


def _wrong_length(split: Split, records: Records) -> Alignment:
    """Only texts can show which row is at fault, so without them no advice names one."""
    table = records.table
    cause = f"has {count(len(table), 'row')}, and the {split.name} split has {len(split):,}"
    remedy = "Rows are paired by position, so write it again with exactly one for each item"
    at_fault: Sequence[int] = ()
    if blank := _blank_rows(table):
        cause += "; a blank line counts as a row"
        at_fault = blank
    elif len(table) == len(split) + 1 and _may_start_with_pandas_header(table):
        cause += "; either a row is one too many, or the first 0 is the header that pandas writes"
        remedy += " (in pandas, with header=False)"
    elif len(table) == len(split) + 1 and table.roles and records.expectation.hints.is_name(table.row(0)[0]):
        cause += "; its first line may be a header, and this form has none"
    elif records.texts and split.texts:
        at_fault = displaced_rows(records.texts, split.texts)[:1]
        if at_fault:
            cause += "; the texts are out of step from this line"
    return refused(records, cause, remedy, at_fault, code="wrong-row-count")


def _blank_rows(table: Table) -> list[int]:
    rows = zip(*table.columns, strict=True)
    return [row for row, cells in enumerate(rows) if not "".join(cells).strip()]


def _may_start_with_pandas_header(table: Table) -> bool:
    """pandas calls a column that has no name 0, which looks like a label."""
    return table.header is None and table.row(0) == ["0"]


def checked_by_texts(split: Split, records: Records, alignment: Alignment, *, strictly: bool = True) -> Alignment:
    """The alignment, unless the run's own texts show that it is wrong. `strictly`, they must also be the gold's."""
    if alignment.rows is None:
        return alignment
    if not records.texts or not split.texts:
        return alignment
    rows = alignment.rows.tolist()
    texts = cells_at(records.texts, rows)
    displaced = displaced_rows(texts, split.texts)
    if len(displaced) < FEWEST_DISPLACED:
        displaced = _displaced_contexts(split, records, rows)
    if len(displaced) >= FEWEST_DISPLACED:
        cause = f"{count(len(displaced), 'row')} with another row's text: the run is shifted or shuffled"
        remedy = "Put the rows in the order of the test file"
        return refused(records, cause, remedy, [rows[item] for item in displaced], code="displaced-rows")
    if not strictly or not records.texts_named:
        return alignment
    if unrelated := unrelated_rows(texts, split.texts):
        return _with_unrelated_texts(split, records, [rows[item] for item in unrelated])
    return alignment


def _displaced_contexts(split: Split, records: Records, rows: list[int]) -> list[int]:
    """In a task of pairs, one text has many rows, so a shuffle may show only in their contexts."""
    if not records.contexts or not split.contexts:
        return []
    return displaced_rows(cells_at(records.contexts, rows), split.contexts)


def _with_unrelated_texts(split: Split, records: Records, rows: list[int]) -> Alignment:
    cause = f"many of its texts are not those of the same rows of the {split.name} split"
    if records.table.origin.encoding_guessed:
        remedy = "It is not UTF-8, so its encoding may be why. Save it as UTF-8"
    else:
        remedy = "Check the split and the order. If both are right, remove the text column"
    return refused(records, cause, remedy, rows, code="unrelated-texts")


def cells_at(column: Sequence[str], rows: list[int]) -> list[str]:
    """A column's cells in the order of these rows."""
    cells = list(column)  # A table's column is far quicker to decode whole than cell by cell.
    return [cells[row] for row in rows]
