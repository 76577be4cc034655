"""Working out a table's shape, where no declared form fits."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from sharedtask.reading.cells import is_comment, trimmed
from sharedtask.reading.dialect import sniff_dialect
from sharedtask.reading.forms import Dialect, Row
from sharedtask.reading.grid import HEAD_ROWS, Grid
from sharedtask.reading.header import Start, sniff_header
from sharedtask.reading.hints import Hints
from sharedtask.reading.shape import Shape, spill_column


class Sniffer(NamedTuple):
    """The two judgements that need evidence. By default the evidence is the hints' answers and column names."""

    dialect: Callable[[str, str, Hints], Dialect] = sniff_dialect
    header: Callable[[list[Row], int, Hints, bool], Start] = sniff_header

    def shape(self, grid: Grid, hints: Hints, delimiter: str = "") -> Shape:
        """`delimiter` is empty for a grid that was never text, such as a workbook's."""
        head = grid.head(HEAD_ROWS)
        header, start = self.header(head, _row_count(grid, hints), hints, delimiter == " ")
        if header is None:
            width = _width(head[start:], hints, delimiter)
            return Shape(None, start, width, _spill(None, width, hints, delimiter))
        if _has_row_names(header, head[start:], hints):
            header = ["", *header]
        written = len(head[start - 1])
        if delimiter != " " and written > len(header):
            header = header + [""] * (written - len(header))
        return Shape(tuple(header), start, len(header), _spill(header, len(header), hints, delimiter))


def _row_count(grid: Grid, hints: Hints) -> int:
    """The rows, less the blank lines at the end unless the run needs them all."""
    total = len(grid.widths)
    if total == hints.rows or grid.widths[-1] > 1:
        return total
    last = list(grid.cells[-100:])
    return total - (len(last) - len(trimmed(last)))


def _has_row_names(header: Row, rows: list[Row], hints: Hints) -> bool:
    """R's write.table starts each row with its number, and gives that column no name."""
    labels = [column for column, name in enumerate(header) if hints.role_of(name) == "label"]
    if len(labels) != 1 or len(rows) < 3:
        return False
    for number, row in enumerate(rows, 1):
        if len(row) != len(header) + 1 or row[0] != str(number):
            return False
        if hints.vocabulary and not hints.is_answer(row[labels[0] + 1]):
            return False
    return len({row[1] for row in rows}) == len(rows)


def _width(rows: list[Row], hints: Hints, delimiter: str) -> int:
    """The width of a table without a header. A delimiter inside a field makes some rows wider, never narrower."""
    rows = [row for row in rows if trimmed(row) and not is_comment(row[0])] or rows
    records = [row for row in rows if hints.is_record(row)]
    if not records and delimiter == " " and hints.order:
        return len(hints.order)
    widths = Counter(map(len, records or rows))
    if not widths:
        return 1
    if _spill(None, min(widths), hints, delimiter) is not None:
        return min(widths)
    return widths.most_common(1)[0][0]


def _spill(header: Row | None, width: int, hints: Hints, delimiter: str) -> int | None:
    if not delimiter:
        return None
    roles: list[str] = []
    if header is not None:
        roles = list(map(hints.role_of, header))
    elif len(hints.order) == width:
        roles = list(hints.order)
    column = spill_column(roles, hints)
    if column is not None:
        return column
    ends_in_list = hints.several and header is None and width <= 2
    if ends_in_list or delimiter == " ":
        return width - 1
    return None
