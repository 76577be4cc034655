"""A file read once, as a task's records: ids, labels, scores and texts, before any join."""

from collections.abc import Sequence
from typing import NamedTuple

from sharedtask.core.arrays import Array, spread
from sharedtask.core.errors import Problem, count, refuse
from sharedtask.core.wording import Note
from sharedtask.reading.names import bare_name
from sharedtask.reading.reader import Source
from sharedtask.reading.table import Table
from sharedtask.tasks.data.skipping import only_records
from sharedtask.tasks.data.values import read_ids, read_scores
from sharedtask.tasks.kinds.cells import AnswerCells, Remarks
from sharedtask.tasks.layouts.commas import refuse_cut_numbers
from sharedtask.tasks.layouts.declared import declared_layout
from sharedtask.tasks.layouts.expectation import Expectation
from sharedtask.tasks.layouts.layout import Layout
from sharedtask.tasks.layouts.orders import order_of_flags
from sharedtask.tasks.split import Split


class Records(NamedTuple):
    """`misses` are the problems that a task with `invalid = "miss"` forgives.

    With `unordered_flags`, the labels were vectors in no declared order, and are coded by their places.
    `skipped` says what was left out of the table or repaired, and `notes` what else was read loosely.
    """

    table: Table
    layout: Layout
    ids: Sequence[str] | None
    labels: Array | None
    scores: Array | None
    unordered_flags: bool
    problems: tuple[Problem, ...]
    misses: tuple[Problem, ...]
    skipped: tuple[Note, ...]
    notes: tuple[Note, ...]
    expectation: Expectation

    def without(self, rows: list[int]) -> "Records":
        """The records as they would be if the file had never had these rows, with none of their problems."""
        if not rows:
            return self
        fewer = _parse_cells(self.table.without(rows), self.layout, self.expectation, [])
        return fewer._replace(skipped=self.skipped)

    def cut_for(self, items: Split) -> "Records":
        """A run's records, cut again if only the items say where one ends."""
        table = self.expectation.kind.cut_for(self.table, items)
        if table is self.table:
            return self
        layout = _settle_layout(table, self.expectation)
        if table.columns[0] == self.table.columns[0]:  # The breaks were right, so the answers stand.
            return self._replace(table=table, layout=layout, skipped=table.notes)
        return _parse_cells(table, layout, self.expectation, [])

    def misfits(self, items: Split, rows: Array) -> Remarks:
        """What is wrong with the answers, now that `rows` says which is each item's."""
        remarks = Remarks(self.table, self.expectation.is_run)
        if self.labels is not None:
            for bad, complaint, examples in self.expectation.kind.misfits(
                self.labels[rows], items, is_run=remarks.is_run
            ):
                remarks.complain(spread(bad, rows, len(self.table)), complaint, examples=examples)
        return remarks

    @property
    def texts(self) -> Sequence[str] | None:
        """The column of texts, if there is one."""
        if self.layout.text is None:
            return None
        return self.table.columns[self.layout.text]

    @property
    def contexts(self) -> Sequence[str] | None:
        """The column of contexts, if there is one."""
        if "context" not in self.layout.roles:
            return None
        return self.table.columns[self.layout.roles.index("context")]

    @property
    def texts_named(self) -> bool:
        """Whether the texts were told by their column's name, and not by their looks alone."""
        return self.layout.role_of(self.layout.text) == "text"

    def name_of(self, column: int) -> str:
        """The column's name, or a title such as column3 if it has none."""
        return self.layout.names[column] or self.table.title(column)

    def column(self, name: str) -> list[str] | None:
        """The trimmed cells of the first column of this name."""
        if not name:
            return None
        for column, title in enumerate(self.layout.names):
            if bare_name(title) == bare_name(name):
                return list(map(str.strip, self.table.columns[column]))
        return None


def read_records(source: Source, expectation: Expectation, name: str) -> Records:
    """Read a table, settle its layout, and parse its cells. `name` is what messages call a source that is no file."""
    table = expectation.kind.table(source, expectation.file, name)
    refuse_cut_numbers(table, expectation)
    layout = _settle_layout(table, expectation)
    table, skipped = only_records(table, layout, expectation)
    if len(table) == 0:
        raise refuse("has no rows", file=table.name, code="no-rows")
    _refuse_a_last_blank_line(table, layout, expectation)
    return _parse_cells(table, layout, expectation, skipped)


def _settle_layout(table: Table, expectation: Expectation) -> Layout:
    """A declared form if one fits. The code that guesses is not even imported otherwise."""
    if table.roles:
        return _as_the_reader_knows(table, expectation)
    layout = declared_layout(table, expectation)
    if layout is not None:
        return layout
    from sharedtask.tasks.layouts.sniffing import sniff_layout

    return sniff_layout(table, expectation)


def _as_the_reader_knows(table: Table, expectation: Expectation) -> Layout:
    column_of = {role: column for column, role in enumerate(table.roles)}
    label = column_of.get("label") if expectation.labels else None
    return Layout(
        table.header or (), table.roles, column_of.get("id"), label, text=column_of.get("text"), declared=True
    )


def _parse_cells(table: Table, layout: Layout, expectation: Expectation, skipped: list[Note]) -> Records:
    """Bad cells stop nothing here: they are gathered, so that a user hears of them all at once."""
    remarks = Remarks(table, expectation.is_run)
    remarks.problems += _overlong_rows(table)
    ids = _ids(table, layout, remarks)
    scores = _scores(table, layout, remarks)
    labels = _labels(table, layout, expectation, remarks)
    return Records(
        table,
        layout,
        ids,
        labels,
        scores,
        unordered_flags=remarks.unordered_flags or _are_flags_unordered(table, layout, expectation),
        problems=tuple(remarks.problems),
        misses=tuple(remarks.misses),
        skipped=(*table.notes, *skipped),
        notes=(*layout.notes, *_flag_order_notes(table, layout, expectation), *remarks.notes),
        expectation=expectation,
    )


def _ids(table: Table, layout: Layout, remarks: Remarks) -> Sequence[str] | None:
    if layout.id is None:
        return None
    return read_ids(table, layout.id, remarks)


def _scores(table: Table, layout: Layout, remarks: Remarks) -> Array | None:
    if not layout.scores:
        return None
    return read_scores(table, layout.scores, remarks)


def _labels(table: Table, layout: Layout, expectation: Expectation, remarks: Remarks) -> Array | None:
    if not layout.answers or expectation.labels is None:
        return None
    cells = AnswerCells(table, expectation.labels, layout.label, layout.flags)
    return expectation.kind.parse(cells, remarks)


def _overlong_rows(table: Table) -> list[Problem]:
    if not table.overlong:
        return []
    cause = f"{count(len(table.overlong), 'row')} with more than {count(len(table.columns), 'field')}"
    return [Problem(cause, "Name every column, and quote fields", table.name, table.overlong, code="overlong-rows")]


def _refuse_a_last_blank_line(table: Table, layout: Layout, expectation: Expectation) -> None:
    """In the organisers' lists of labels without ids, nothing says whether such a line is an item."""
    if expectation.is_run or not expectation.hints.several:
        return
    is_list_by_position = layout.id is None and layout.label is not None
    if is_list_by_position and table.is_blank(-1):
        cause = "ends in a blank line, which may be an item with no label"
        raise refuse(cause, "Remove it, or write [] for such an item", table.name, code="ambiguous-blank-line")


def _are_flags_unordered(table: Table, layout: Layout, expectation: Expectation) -> bool:
    has_unnamed_flags = table.header is None and len(layout.flags) > 1
    return has_unnamed_flags and not order_of_flags(expectation)


def _flag_order_notes(table: Table, layout: Layout, expectation: Expectation) -> list[Note]:
    """Say in which order flags without a header were read, unless the task declares that very form."""
    if table.header is not None or not layout.flags:
        return []
    if layout.declared and not expectation.format.header:
        return []
    order = ", ".join(layout.names[column] for column in sorted(layout.flags))
    return [Note(f"no header, so took the flags to be in the order {order}", code="assumed-flag-order")]
