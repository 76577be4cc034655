"""The rows of a table that are not records: empty rows, comments, repeated headers, and the rows of other splits."""

from collections.abc import Mapping, Sequence

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import count, refuse
from sharedtask.core.wording import Note
from sharedtask.reading.cells import fold, is_comment
from sharedtask.reading.columns import cells_at, compact, distinct_cells, rows_with, unusual_rows
from sharedtask.reading.names import key_of
from sharedtask.reading.table import Table
from sharedtask.tasks.layouts.expectation import Expectation
from sharedtask.tasks.layouts.layout import Layout


def only_records(table: Table, layout: Layout, expectation: Expectation) -> tuple[Table, list[Note]]:
    """The table without those rows, and a note on each sort that a clean file would not have."""
    if layout.id is None:
        skipped = {"empty row": _blank_rows_without_ids(table, layout, expectation)}
    else:
        skipped = _rows_without_items(table, layout, layout.id, expectation)
    notes = []
    dropped: set[int] = set()
    for noun, rows in skipped.items():
        if rows:
            notes.append(Note(f"skipped {count(len(rows), noun)}", code="skipped-rows"))
            dropped.update(rows)
    table = table.without(sorted(dropped))
    others = rows_elsewhere(table, layout, expectation.where)
    if len(others) == len(table):
        _refuse_another_tasks_rows(table, layout, expectation)
        return table, notes  # It is all of another split, which its ids will show.
    if others and expectation.is_run:
        notes.append(Note(f"skipped {count(len(others), 'row')} of other splits", code="other-splits"))
    return table.without(others), notes


def _refuse_another_tasks_rows(table: Table, layout: Layout, expectation: Expectation) -> None:
    """Rows that no split of the task would take, such as another language's, may yet have its ids or its length."""
    task = expectation.task
    for name in expectation.where:
        taken = task.values_taken(name)
        if len(rows_elsewhere(table, layout, {name: taken})) == len(table):
            cause = f"has no row whose {name} is {' or '.join(taken)}"
            raise refuse(cause, f"It may be for another task than {task.name}", table.name, code="no-rows")


def rows_elsewhere(table: Table, layout: Layout, where: Mapping[str, Sequence[str]]) -> list[int]:
    """The rows that `where` leaves out. A column that the table lacks leaves out none."""
    outside = np.zeros(len(table), dtype=bool)
    names = list(map(key_of, layout.names))
    for name, values in where.items():
        if key_of(name) in names:
            wanted = set(map(fold, values))
            column = names.index(key_of(name))
            cells, cell_of_row = distinct_cells(table.columns[column])
            is_unwanted = np.array([fold(cell) not in wanted for cell in cells])
            outside |= is_unwanted[cell_of_row]
    return list(np.flatnonzero(outside).tolist())


def _blank_rows_without_ids(table: Table, layout: Layout, expectation: Expectation) -> list[int]:
    """A blank line keeps its place, unless it is past the end, or every other row has a text to be placed by."""
    expected = expectation.hints.rows or 0
    is_bare_lists = expectation.hints.several and len(table.columns) == 1
    if is_bare_lists and not expected:
        return []  # Even the last may be an item with no label.
    has_texts = layout.text is not None and len(table.columns) > 1
    if has_texts and len(table) != expected:
        return _all_blank_rows(table, layout)
    end = len(table)
    while end > expected and table.is_blank(end - 1):
        end -= 1
    return list(range(end, len(table)))


def _all_blank_rows(table: Table, layout: Layout) -> list[int]:
    """Only rows without an answer are looked at whole, since a column of answers has few distinct cells to test."""
    column = layout.answers[0] if layout.answers else 0
    cells, cell_of_row = distinct_cells(table.columns[column])
    is_blank_cell = np.array([not cell.strip() for cell in cells])
    candidates = np.flatnonzero(is_blank_cell[cell_of_row]).tolist()
    return [row for row in candidates if table.is_blank(row)]


def _rows_without_items(table: Table, layout: Layout, id_column: int, expectation: Expectation) -> dict[str, list[int]]:
    """The rows to skip in a table with ids, by what a note calls them."""
    ids = compact(table.columns[id_column])
    unusual = unusual_rows(ids)  # A row with a plain id is neither blank nor a comment.
    without_id = [row for row, cell in zip(unusual.tolist(), cells_at(ids, unusual), strict=True) if not cell.strip()]
    empty = [row for row in without_id if table.is_blank(row)]
    comments = []
    if layout.text != 0:  # A text may start with a comment mark.
        comments = _comments(table, unusual, expectation)
    headers = []
    if table.header:
        headers = [row for row in rows_with(ids, table.header[id_column]) if tuple(table.row(row)) == table.header]
    return {"empty row": empty, "comment": comments, "repeated header": headers}


def _comments(table: Table, candidates: Array, expectation: Expectation) -> list[int]:
    """The rows that start with a comment mark, unless that is an id such as #7 on a row with an answer."""
    first_cells = map(str.strip, cells_at(table.columns[0], candidates))
    marked = {row: cell for row, cell in zip(candidates.tolist(), first_cells, strict=True) if is_comment(cell)}
    like_ids = [row for row, cell in marked.items() if len(cell) > 1 and " " not in cell]
    if not like_ids:
        return list(marked)
    if expectation.items is not None:
        known = set(expectation.items.ids)
        records = {row for row in like_ids if marked[row] in known}
    elif expectation.labels is None:
        records = set(like_ids)
    else:
        records = {row for row in like_ids if expectation.hints.is_record(table.row(row))}
    return [row for row in marked if row not in records]
