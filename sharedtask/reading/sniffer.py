"""Working out a table's shape, where no declared form fits."""

from collections.abc import Callable
from typing import NamedTuple

from sharedtask.reading.cells import is_comment, padded, trimmed
from sharedtask.reading.dialect import sniff_dialect, usual_width
from sharedtask.reading.forms import Dialect, Row
from sharedtask.reading.grid import HEAD_ROWS, Grid
from sharedtask.reading.header import Start, sniff_header
from sharedtask.reading.hints import Hints
from sharedtask.reading.shape import Shape, spill_column

MOST_BLANK_LINES = 100
"""How far back from the end of a file blank lines are looked for."""
FEWEST_NUMBERED_ROWS = 3
"""Fewer rows than this may start with 1, 2 by chance."""


class Sniffer(NamedTuple):
    """The two judgements that need evidence. By default the evidence is the hints' answers and column names."""

    dialect: Callable[[str, str, Hints], Dialect] = sniff_dialect
    header: Callable[[list[Row], int, Hints, bool], Start] = sniff_header

    def shape(self, grid: Grid, hints: Hints, delimiter: str = "") -> Shape:
        """Where the table is in a grid. `delimiter` is empty for one that was never text, such as a workbook's."""
        head = grid.head(HEAD_ROWS)
        spaced = delimiter == " "
        header, start = self.header(head, _row_count(grid, hints), hints, spaced)
        records = head[start:]
        if header is None:
            width = _width(records, hints, delimiter)
            return Shape(None, start, width, _spill(None, width, hints, delimiter))
        if _has_row_names(header, records, hints):
            header = ["", *header]
        written_width = len(head[start - 1])
        if not spaced:  # Blank names at its end were trimmed, but they are columns all the same.
            header = padded(header, written_width)
        width = len(header)
        return Shape(tuple(header), start, width, _spill(header, width, hints, delimiter))


def _row_count(grid: Grid, hints: Hints) -> int:
    """The rows, less the blank lines at the end unless the run needs them all."""
    total = len(grid.widths)
    if total == hints.rows or grid.widths[-1] > 1:
        return total
    last_cells = list(grid.cells[-MOST_BLANK_LINES:])
    blank_lines = len(last_cells) - len(trimmed(last_cells))
    return total - blank_lines


def _has_row_names(header: Row, rows: list[Row], hints: Hints) -> bool:
    """R's write.table starts each row with its number, and gives that column no name."""
    label_columns = [column for column, name in enumerate(header) if hints.role_of(name) == "label"]
    if len(label_columns) != 1 or len(rows) < FEWEST_NUMBERED_ROWS:
        return False
    shifted_label = label_columns[0] + 1
    for number, row in enumerate(rows, 1):
        if len(row) != len(header) + 1 or row[0] != str(number):
            return False
        if hints.vocabulary and not hints.is_answer(row[shifted_label]):
            return False
    ids = {row[1] for row in rows}
    return len(ids) == len(rows)


def _width(rows: list[Row], hints: Hints, delimiter: str) -> int:
    """The width of a table without a header. A delimiter inside a field makes some rows wider, never narrower."""
    filled = [row for row in rows if trimmed(row) and not is_comment(row[0])]
    if filled:
        rows = filled
    records = [row for row in rows if hints.is_record(row)]
    if records:
        rows = records
    elif delimiter == " " and hints.order:
        return len(hints.order)
    if not rows:
        return 1
    narrowest = min(map(len, rows))
    if narrowest > len(hints.order) and _has_a_cell_for_each_label(rows, hints):
        return len(hints.order)
    if _spill(None, narrowest, hints, delimiter) is not None:
        return narrowest
    return usual_width(rows)


def _has_a_cell_for_each_label(rows: list[Row], hints: Hints) -> bool:
    """Whether rows of unequal widths end in nothing but labels, from where the declared form has its list."""
    if not hints.several or hints.order[-1:] != ("label",) or len(set(map(len, rows))) == 1:
        return False
    return all(hints.is_label(cell) for row in rows for cell in trimmed(row[len(hints.order) - 1 :]))


def _spill(header: Row | None, width: int, hints: Hints, delimiter: str) -> int | None:
    """The column that may hold the delimiter without quotes, if any may."""
    if not delimiter:
        return None
    column = spill_column(_roles(header, width, hints), hints)
    if column is not None:
        return column
    last = width - 1
    if delimiter == " ":
        return last
    is_bare_answer = header is None and width <= 2  # At most an id stands before it.
    if hints.lists and is_bare_answer:
        return last
    return None


def _roles(header: Row | None, width: int, hints: Hints) -> list[str]:
    """What each column holds, by its name or else by the declared order. Empty if neither says."""
    if header is not None:
        return [hints.role_of(name) for name in header]
    if len(hints.order) == width:
        return list(hints.order)
    return []
