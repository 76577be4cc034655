"""Turning columns of strings into ids, coded labels and scores, with a problem for the cells that will not turn."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from sharedtask.core import limits
from sharedtask.core.arrays import Array
from sharedtask.core.errors import Problem, count, listing
from sharedtask.reading.cells import flag, is_number
from sharedtask.reading.columns import compact, distinct_cells, unusual_rows
from sharedtask.reading.table import Table
from sharedtask.tasks.kinds.classification.faults import (
    RANKINGS,
    Complaint,
    about_blanks,
    about_flags,
    about_lists,
    about_unknown_labels,
)
from sharedtask.tasks.kinds.classification.labels import MISSING, Labels
from sharedtask.tasks.kinds.classification.lists import Fault
from sharedtask.tasks.layouts.expectation import Expectation
from sharedtask.tasks.layouts.layout import Layout

T = TypeVar("T")


@dataclass(eq=False, repr=False)
class Values:
    """Reads a table's columns, and gathers what is wrong with them. Of an organisers' file, no cell is quoted."""

    table: Table
    expectation: Expectation
    problems: list[Problem] = field(default_factory=list)
    misses: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unordered_flags: bool = False

    def ids(self, column: int) -> Sequence[str]:
        cells = self.table.columns[column]
        packed = compact(cells)
        if not len(unusual_rows(packed)):
            return packed
        ids = list(map(str.strip, cells))
        if not "".join(ids).isascii():
            ids = [unicodedata.normalize("NFC", value).strip("\ufeff\u200b ") for value in ids]
        if ids != cells:
            self.notes.append("trimmed the ids")
        lengths = np.fromiter(map(len, ids), dtype=np.intp, count=len(ids))
        self._report(lengths == 0, Complaint("row", "without an id", "Give every row its id"))
        too_long = Complaint("id", f"over the limit of {limits.ID_CHARACTERS} characters", "Is this the id column?")
        if self._report(lengths > limits.ID_CHARACTERS, too_long):
            ids = [value[: limits.ID_CHARACTERS] for value in ids]
        return ids

    def scores(self, columns: Sequence[int]) -> Array:
        scores = np.array([numbers_of(self.table.columns[column]) for column in columns], dtype=float).T
        unreadable = ~np.isfinite(scores).all(axis=1)
        self._report(unreadable, Complaint("score", "that cannot be read as a number"), columns[0])
        return scores

    def labels(self, layout: Layout) -> Array | None:
        labels = self.expectation.labels
        if layout.flags:
            return self._flags(layout.flags)
        if labels is None or layout.label is None:
            return None
        if labels.several:
            return self._label_sets(layout.label, labels)
        return self._single_labels(layout.label, labels)

    def _single_labels(self, column: int, labels: Labels) -> Array:
        codes, rows = self._each(column, labels.code)
        result = np.array(list(codes.values()), dtype=np.int16)[rows]
        self._note_spellings(codes, labels)
        if MISSING in codes.values():
            blank = np.array([not cell.strip() for cell in codes])[rows]
            self._report(blank, about_blanks(self.expectation))
            unknown = [cell for cell, code in codes.items() if code == MISSING and cell.strip()]
            known = [cell for cell, code in codes.items() if code != MISSING]
            self._report((result == MISSING) & ~blank, about_unknown_labels(unknown, known, self.expectation), column)
        return result

    def _note_spellings(self, codes: dict[str, int], labels: Labels) -> None:
        task = self.expectation.task
        official = {*labels.names, *(spelling for each in task.run_formats for spelling in each.spellings.values())}
        respelled = [
            f"{cell!r} as {labels.names[code]}"
            for cell, code in sorted(codes.items())
            if code != MISSING and (cell not in official or task.aliases.get(cell, cell) != labels.names[code])
        ]
        if respelled and self.expectation.is_run:
            self.notes.append(f"read {listing(respelled)}")

    def _label_sets(self, column: int, labels: Labels) -> Array:
        lists, rows = self._each(column, labels.listed)
        sets = np.zeros((len(lists), len(labels.names)), dtype=bool)
        for position, listed in enumerate(lists.values()):
            codes = list(listed.codes)
            if listed.vector and labels.flag_order:
                codes = [labels.flag_order[place] for place in codes]
            sets[position, codes] = True
        has_vectors = any(listed.vector for listed in lists.values())
        self.unordered_flags = has_vectors and not labels.flag_order and len(labels.names) > 1
        if sets.all() and not has_vectors and len({listed.codes for listed in lists.values()}) > 1:
            self._report(np.ones(len(rows), dtype=bool), RANKINGS)
        for fault in Fault:
            if cells := [cell for cell, listed in lists.items() if listed.fault is fault]:
                faulty = np.array([listed.fault is fault for listed in lists.values()])[rows]
                self._report(faulty, about_lists(fault, cells, self.expectation), column)
        return sets[rows]

    def _flags(self, columns: Sequence[int]) -> Array:
        result = np.zeros((len(self.table), len(columns)), dtype=bool)
        bad_rows = np.zeros(len(self.table), dtype=bool)
        bad_columns, spellings = [], dict[str, bool | None]()
        for position, column in enumerate(columns):
            flags, rows = self._each(column, flag)
            result[:, position] = np.array([value is True for value in flags.values()], dtype=bool)[rows]
            spellings |= flags
            if None in flags.values():
                bad_rows |= np.array([value is None for value in flags.values()])[rows]
                bad_columns.append(column)
        if bad_columns:
            unknown = [cell for cell, value in spellings.items() if value is None]
            self._report(bad_rows, about_flags(unknown), bad_columns[0])
        elif spellings.keys() - {"0", "1"}:
            self.notes.append("read other spellings of the flags as 0 and 1")
        return result

    def _each(self, column: int, read: Callable[[str], T]) -> tuple[dict[str, T], Array]:
        """`read` of each distinct cell, and which of them each row has."""
        cells, rows = distinct_cells(self.table.columns[column])
        return {cell: read(cell) for cell in cells}, rows

    def _report(self, bad: Array, complaint: Complaint, column: int | None = None) -> bool:
        """Record one problem for all the rows marked in `bad`, and say whether there were any."""
        rows = np.flatnonzero(bad)
        if not len(rows):
            return False
        examples = []
        if self.expectation.is_run and column is not None:
            cells = self.table.columns[column]
            examples = list(dict.fromkeys(cells[row].strip() for row in rows[:1000].tolist()))
        cause = f"{count(len(rows), complaint.noun)} {complaint.rest}".strip()
        problem = Problem(cause, complaint.remedy, self.table.name, self.table.lines[rows[:50]].tolist(), examples)
        if complaint.is_miss:
            self.misses.append(problem)
        else:
            self.problems.append(problem)
        return True


def numbers_of(cells: Sequence[str]) -> list[float]:
    """NaN for a cell that is no number. A decimal comma is read as a point."""
    try:
        return list(map(float, cells))
    except ValueError:
        return [float(cell.replace(",", ".")) if is_number(cell) else np.nan for cell in cells]
