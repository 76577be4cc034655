"""The rows of a table that are not records: empty rows, comments, repeated headers, and the rows of other splits."""

from collections.abc import Mapping, Sequence

import numpy as np

from sharedtask.core.errors import count
from sharedtask.core.wording import Note
from sharedtask.reading.cells import fold, is_comment
from sharedtask.reading.columns import cells_at, compact, distinct_cells, rows_with, unusual_rows
from sharedtask.reading.names import key_of
from sharedtask.reading.table import Table
from sharedtask.tasks.layouts.expectation import Expectation
from sharedtask.tasks.layouts.layout import Layout


def only_records(table: Table, layout: Layout, expectation: Expectation) -> tuple[Table, list[Note]]:
    """The table without those rows, and a note on each kind that a clean file would not have."""
    if layout.id is None:
        skipped = {"empty row": _blank_rows_without_ids(table, layout, expectation)}
    else:
        skipped = _rows_without_items(table, layout, layout.id, expectation)
    notes = [Note(f"skipped {count(len(rows), kind)}", code="skipped-rows") for kind, rows in skipped.items() if rows]
    table = table.without(sorted({row for rows in skipped.values() for row in rows}))
    others = rows_elsewhere(table, layout, expectation.where)
    if len(others) == len(table):
        return table, notes  # It is all of another split, which its ids will show.
    if others and expectation.is_run:
        notes.append(Note(f"skipped {count(len(others), 'row')} of other splits", code="other-splits"))
    return table.without(others), notes


def rows_elsewhere(table: Table, layout: Layout, where: Mapping[str, Sequence[str]]) -> list[int]:
    """The rows that `where` leaves out. A column that the table lacks leaves out none."""
    outside = np.zeros(len(table), dtype=bool)
    names = list(map(key_of, layout.names))
    for name, values in where.items():
        if key_of(name) in names:
            wanted = set(map(fold, values))
            cells, rows = distinct_cells(table.columns[names.index(key_of(name))])
            outside |= np.array([fold(cell) not in wanted for cell in cells])[rows]
    return list(np.flatnonzero(outside).tolist())


def _blank_rows_without_ids(table: Table, layout: Layout, expectation: Expectation) -> list[int]:
    """A blank line keeps its place, unless it is past the end, or every other row has a text to be placed by."""
    expected = expectation.hints.rows or 0
    if not expected and expectation.hints.several and len(table.columns) == 1:
        return []  # Even the last may be an item with no label.
    has_texts = layout.text is not None and len(table.columns) > 1
    if has_texts and len(table) != expected:
        cells, rows = distinct_cells(table.columns[layout.answers[0] if layout.answers else 0])
        has_a_blank = np.array([not cell.strip() for cell in cells])[rows]
        return [row for row in np.flatnonzero(has_a_blank).tolist() if table.is_blank(row)]
    end = len(table)
    while end > expected and table.is_blank(end - 1):
        end -= 1
    return list(range(end, len(table)))


def _rows_without_items(table: Table, layout: Layout, item: int, expectation: Expectation) -> dict[str, list[int]]:
    ids = compact(table.columns[item])
    odd = unusual_rows(ids).tolist()  # A row with a plain id is neither blank nor a comment.
    blank = [row for row, value in zip(odd, cells_at(ids, unusual_rows(ids)), strict=True) if not value.strip()]
    repeated = []
    if table.header:
        repeated = [row for row in rows_with(ids, table.header[item]) if tuple(table.row(row)) == table.header]
    return {
        "empty row": [row for row in blank if table.is_blank(row)],
        "comment": [] if layout.text == 0 else _comments(table, ids, expectation),
        "repeated header": repeated,
    }


def _comments(table: Table, ids: Sequence[str], expectation: Expectation) -> list[int]:
    """The rows that start with a comment mark, unless that is an id such as #7 on a row with an answer."""
    comments = []
    first_cells = cells_at(table.columns[0], unusual_rows(ids))
    known: set[str] | None = None
    for row, cell in zip(unusual_rows(ids).tolist(), map(str.strip, first_cells), strict=True):
        if not is_comment(cell):
            continue
        could_be_id = len(cell) > 1 and " " not in cell
        if could_be_id and expectation.items is not None:
            known = known or set(expectation.items.ids)
            could_be_id = cell in known
        elif could_be_id:
            could_be_id = expectation.labels is None or expectation.hints.is_record(table.row(row))
        if not could_be_id:
            comments.append(row)
    return comments
