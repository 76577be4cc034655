"""The cells that a kind turns into answers, and its way to say what is wrong with them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import Problem, count
from sharedtask.core.wording import Note
from sharedtask.reading.table import Table
from sharedtask.tasks.kinds.vocabulary import Vocabulary

LINES_KEPT = 50
ROWS_QUOTED = 1_000


class Complaint(NamedTuple):
    """What is wrong with some rows. The problem's cause is a count of `noun`, and then `rest`.

    A miss is a bad answer, as against another way to answer, and a task may forgive it.
    """

    code: str
    noun: str
    rest: str = ""
    remedy: str = ""
    is_miss: bool = False


class Misfit(NamedTuple):
    """Answers that can be read, and do not fit their items. `bad` marks those, and `examples` come from the run."""

    bad: Array
    complaint: Complaint
    examples: Sequence[str] = ()


@dataclass(eq=False, repr=False)
class Remarks:
    """Gathers what there is to say about a table's cells. Of an organisers' file, no cell is ever quoted."""

    table: Table
    is_run: bool
    problems: list[Problem] = field(default_factory=list)
    misses: list[Problem] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    unordered_flags: bool = False
    """Whether the labels were vectors of flags in no declared order."""

    def about(self, table: Table) -> "Remarks":
        """The same remarks, for the rows of another table."""
        return replace(self, table=table)

    def complain(
        self, bad: Array, complaint: Complaint, column: int | None = None, examples: Sequence[str] = ()
    ) -> None:
        """Record one problem for all the rows marked in `bad`, if any, with their cells in `column` as examples."""
        rows = np.flatnonzero(bad)
        if not len(rows):
            return
        if not self.is_run:
            examples = ()
        elif column is not None:
            cells = self.table.columns[column]
            examples = list(dict.fromkeys(cells[row].strip() for row in rows[:ROWS_QUOTED].tolist()))
        cause = f"{count(len(rows), complaint.noun)} {complaint.rest}".strip()
        lines = self.table.lines[rows[:LINES_KEPT]].tolist()
        problem = Problem(cause, complaint.remedy, self.table.name, lines, examples, code=complaint.code)
        if complaint.is_miss:
            self.misses.append(problem)
        else:
            self.problems.append(problem)


class AnswerCells(NamedTuple):
    """A table whose answers are in the column `label`, or else in a column of `flags` for each label."""

    table: Table
    vocabulary: Vocabulary
    label: int | None
    flags: tuple[int, ...] = ()

    @property
    def column(self) -> int:
        """The one column of answers. Only a kind that has `flag_columns` can be without it."""
        assert self.label is not None
        return self.label
