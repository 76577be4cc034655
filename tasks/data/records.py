"""A file read once, as a task's records: ids, labels, scores and texts, before any join."""

from collections.abc import Sequence
from typing import NamedTuple

from sharedtask.core.arrays import Array
from sharedtask.core.errors import Problem, count, refuse
from sharedtask.core.wording import Note
from sharedtask.reading.names import bare_name
from sharedtask.reading.reader import Source, read_table
from sharedtask.reading.table import Table
from sharedtask.tasks.data.skipping import only_records
from sharedtask.tasks.data.values import read_ids, read_scores
from sharedtask.tasks.kinds.cells import AnswerCells, Remarks
from sharedtask.tasks.layouts.commas import refuse_cut_numbers
from sharedtask.tasks.layouts.declared import declared_layout
from sharedtask.tasks.layouts.expectation import Expectation
from sharedtask.tasks.layouts.layout import Layout
from sharedtask.tasks.layouts.orders import order_of_flags


class Records(NamedTuple):
    """`misses` are the problems that a task with `invalid = "miss"` forgives.

    With `unordered_flags`, the labels were vectors in no declared order, and are coded by their places.
    `skipped` says what was left out of the table or mended, and `notes` what else was read loosely.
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
    notes: tuple[str, ...]

    @property
    def texts(self) -> Sequence[str] | None:
        if self.layout.text is None:
            return None
        return self.table.columns[self.layout.text]

    @property
    def contexts(self) -> Sequence[str] | None:
        if "context" not in self.layout.roles:
            return None
        return self.table.columns[self.layout.roles.index("context")]

    @property
    def texts_named(self) -> bool:
        """Whether the texts were told by their column's name, and not by their looks alone."""
        return self.layout.role_of(self.layout.text) == "text"

    def column(self, name: str) -> list[str] | None:
        for column, title in enumerate(self.layout.names):
            if name and bare_name(title) == bare_name(name):
                return list(map(str.strip, self.table.columns[column]))
        return None


def read_records(source: Source, expectation: Expectation, name: str) -> Records:
    """`name` is what messages call a source that is not a file."""
    table = read_table(source, expectation.hints, name)
    refuse_cut_numbers(table, expectation)
    layout = declared_layout(table, expectation)
    if layout is None:
        from sharedtask.tasks.layouts.sniffing import sniff_layout

        layout = sniff_layout(table, expectation)
    table, skipped = only_records(table, layout, expectation)
    if not len(table):
        raise refuse("has no rows", file=table.name)
    _refuse_a_last_blank_line(table, layout, expectation)
    remarks = Remarks(table, expectation.is_run)
    remarks.problems += _overlong_rows(table)
    ids = labels = scores = None
    if layout.id is not None:
        ids = read_ids(table, layout.id, remarks)
    if layout.scores:
        scores = read_scores(table, layout.scores, remarks)
    if layout.answers and expectation.labels is not None:
        cells = AnswerCells(table, expectation.labels, layout.label, layout.flags)
        labels = expectation.kind.parse(cells, remarks)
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
        notes=(*layout.notes, *_order_of_flags(table, layout, expectation), *remarks.notes),
    )


def _overlong_rows(table: Table) -> list[Problem]:
    if not table.overlong:
        return []
    cause = f"{count(len(table.overlong), 'row')} with more than {count(len(table.columns), 'field')}"
    return [Problem(cause, "Name every column, and quote fields", table.name, table.overlong, code="overlong-rows")]


def _refuse_a_last_blank_line(table: Table, layout: Layout, expectation: Expectation) -> None:
    is_list_by_position = expectation.hints.several and layout.id is None and layout.label is not None
    if is_list_by_position and not expectation.is_run and table.is_blank(-1):
        remedy = "Remove it, or write [] for such an item"
        raise refuse("ends in a blank line, which may be an item with no label", remedy, table.name)


def _are_flags_unordered(table: Table, layout: Layout, expectation: Expectation) -> bool:
    return table.header is None and len(layout.flags) > 1 and not order_of_flags(expectation)


def _order_of_flags(table: Table, layout: Layout, expectation: Expectation) -> list[str]:
    if table.header is not None or not layout.flags or (layout.declared and not expectation.format.header):
        return []
    order = ", ".join(layout.names[column] for column in sorted(layout.flags))
    return [f"no header, so took the flags to be in the order {order}"]
