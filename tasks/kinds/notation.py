"""The part of a kind that reads and writes answers."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import refuse
from sharedtask.core.wording import option
from sharedtask.reading.columns import distinct_cells
from sharedtask.tasks.kinds.cells import AnswerCells, Complaint, Remarks
from sharedtask.tasks.kinds.vocabulary import Vocabulary
from sharedtask.tasks.task import Format, Task


class Notation(ABC):
    """An item has three forms of its answer: a cell of a file, a plain Python value, and a row of an array."""

    task: Task
    answer: ClassVar[str]
    """What one answer is, for messages: "a number"."""

    @abstractmethod
    def read(self, cell: str) -> Any:
        """One cell as a plain value that JSON can hold. It raises ValueError for a cell that is no answer."""

    def from_values(self, values: Sequence[Any]) -> Array:
        """Plain values as an array with a row for each item."""
        if any(isinstance(value, str) for value in values):  # NumPy would pad them all to the longest.
            return np.array(values, dtype=object)
        return np.array(values)

    def values(self, answers: Array) -> list[Any]:
        """The inverse of `from_values`. Stored splits hold these."""
        return list(answers.tolist())

    def parse(self, cells: AnswerCells, remarks: Remarks) -> Array | None:
        """A table's answers. What is wrong goes into `remarks`, and the answers are then never scored."""
        distinct, rows = distinct_cells(cells.table.columns[cells.column])
        is_bad = np.array([not self.is_answer(cell) for cell in distinct])
        if is_bad.any():
            remarks.complain(is_bad[rows], self.unreadable(), cells.column)
            return None
        answers: Array = self.from_values([self.read(cell.strip()) for cell in distinct])[rows]
        return answers

    def unreadable(self) -> Complaint:
        """What to say of cells that `read` refuses."""
        remedy = f"Give every item {self.answer}"
        return Complaint("unreadable-answer", "row", f"without {self.answer}", remedy, is_miss=True)

    def write(self, answers: Array, form: Format) -> list[Any]:
        """The inverse of `parse`: the column of answers in a file of this form."""
        return self.values(answers)

    def is_answer(self, cell: str) -> bool:
        """Whether `read` takes the cell."""
        try:
            self.read(cell.strip())
        except ValueError:
            return False
        return True

    def vocabulary(self, mapping: Mapping[str, str] | None = None, flag_order: Sequence[str] = ()) -> Vocabulary:
        """What the reader is told of the answers, given the user's options."""
        for name, value in [("mapping", mapping), ("flag_order", flag_order)]:
            if value:
                cause = option(name) + f" is for labels, and an answer to this task is {self.answer}"
                raise refuse(cause, "Leave it out", code="option-needs-labels", usage=True)
        return Vocabulary(self.is_answer)

    def official_columns(self, form: Format) -> tuple[str, ...]:
        """The columns of a run in this form. In a declared list, `label` stands for the column of answers."""
        label = form.label or "label"
        if label in form.columns:
            return form.columns
        if form.columns:
            return tuple(label if name == "label" else name for name in form.columns)
        return (*form.id_columns, label)

    @property
    def flag_columns(self) -> tuple[str, ...]:
        """The names of the columns of 0 and 1 that may stand in place of one column of answers."""
        return ()

    def is_spread_over(self, columns: Collection[str]) -> bool:
        """Whether columns of these names hold an answer between them, with one for each label."""
        return bool(self.flag_columns) and set(self.flag_columns) <= set(columns)

    @property
    def score_columns(self) -> list[int]:
        """The labels, by position, for which a run may have scores beside its answers."""
        return []

    def score_names(self, form: Format) -> list[str]:
        """What the official form calls those columns."""
        return [f"score_{self.task.labels[code]}" for code in self.score_columns]

    def forgives(self, answers: Array) -> bool:
        """Whether a run with these answers is scored in spite of its misses."""
        return False

    @classmethod
    def labels_in(cls, cells: Collection[str]) -> tuple[str, ...]:
        """For `init`: the labels that these answers mention, where an answer is not itself one."""
        return ()

    @classmethod
    def written_like(cls, cells: Collection[str], form: Format) -> Format:
        """For `init`: the form, with any key that makes `write` spell answers as these cells do."""
        return form

    @classmethod
    def recognises(cls, cells: Collection[str]) -> bool:
        """Whether `init` should take a column with these distinct cells for this kind, unasked."""
        return False
