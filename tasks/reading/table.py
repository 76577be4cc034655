"""A rectangle of strings, made from a grid whose rows may be ragged."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, takewhile

import numpy as np

from sharedtask.tasks import limits
from sharedtask.tasks.errors import count
from sharedtask.tasks.reading.clues import Clues
from sharedtask.tasks.reading.grid import Grid, Row
from sharedtask.tasks.reading.header import find_header, is_comment, trimmed
from sharedtask.tasks.reading.names import role_of
from sharedtask.tasks.spans import Spans
from sharedtask.tasks.split import Array

HEAD_ROWS = 60


@dataclass(frozen=True)
class Table:
    """`lines` holds each row's line in the file. `overlong` lists the lines that had more cells than the table.

    `notes` says what was read loosely; `form` describes the file where it is anything but plain UTF-8 text.
    """

    name: str
    header: Row | None
    columns: list[Sequence[str]]
    lines: Array
    overlong: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()
    form: tuple[str, ...] = ()
    delimiter: str = ""
    wrapping: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.lines)

    def sample(self, column: int) -> list[str]:
        """Up to 200 cells from all over a column, blank ones aside."""
        spread = list(filter(None, map(str.strip, self.columns[column][:: len(self) // 200 + 1])))
        return spread or list(islice(filter(None, map(str.strip, self.columns[column])), 200))

    def title(self, column: int) -> str:
        return self.header[column].strip() if self.header and self.header[column].strip() else f"column {column + 1}"

    def row(self, position: int) -> Row:
        return [column[position] for column in self.columns]

    def without(self, rows: list[int]) -> "Table":
        if not rows:
            return self
        kept = np.delete(np.arange(len(self)), rows)
        gone = set(self.lines[rows].tolist())
        return replace(
            self,
            columns=[Spans.of(column)[kept] for column in self.columns],
            lines=self.lines[kept],
            overlong=tuple(line for line in self.overlong if line not in gone),
        )


def table_of(name: str, grid: Grid, clues: Clues, delimiter: str = "") -> Table:
    head = grid.head(HEAD_ROWS)
    blank_tail = sum(1 for _ in takewhile(lambda cell: not cell.strip(), reversed(grid.cells[-100:])))
    total = len(grid.widths) - (0 if clues.rows == len(grid.widths) or grid.widths[-1] > 1 else blank_tail)
    header, start = find_header(head, total, clues, spaced=delimiter == " ")
    if header is not None:
        header = [""] * _has_row_names(header, head[start:], clues) + header
        width = max(len(header), len(head[start - 1]) - (delimiter == " "))
        header = header + [""] * (width - len(header))
    else:
        width = _width(head[start:], clues, delimiter)
    limits.enforce(width, limits.COLUMNS, "columns", name)
    limits.enforce(width * len(grid.widths), limits.CELLS, "cells", name)
    sink = _sink(header, width, clues, delimiter) if delimiter else None
    cells, overlong, rejoined = _rectangle(grid, start, width, sink, clues, delimiter)
    notes = []
    if skipped := sum(bool(trimmed(row)) for row in head[: start - (header is not None)]):
        notes.append(f"skipped {count(skipped, 'line')} above the table")
    if rejoined and delimiter != " ":
        notes.append(f"put together {count(rejoined, 'field')} holding the delimiter without quotes")
    columns = [cells[column::width] for column in range(width)]
    return Table(name, header, columns, grid.lines[start:], tuple(overlong), tuple(notes), delimiter=delimiter)


def _has_row_names(header: Row, rows: list[Row], clues: Clues) -> bool:
    """R's write.table starts each row with its number, and gives that column no name."""
    labels = [n for n, name in enumerate(header) if role_of(name, clues.layout) == "label"]
    return (
        len(labels) == 1
        and all(
            len(row) == len(header) + 1 and row[0] == str(n) and clues.is_value(row[labels[0] + 1])
            for n, row in enumerate(rows or [[]], 1)
        )
        and len({row[1] for row in rows}) == len(rows) > 2
    )


def _width(rows: list[Row], clues: Clues, delimiter: str) -> int:
    """The width of a table without a header. A delimiter inside a field makes some rows wider, never narrower."""
    rows = [row for row in rows if trimmed(row) and not is_comment(row[0])] or rows
    records = [row for row in rows if clues.is_record(row)]
    if not records and delimiter == " ":
        return len(clues.layout.columns) or 1
    widths = Counter(map(len, records or rows)) or Counter([1])
    return min(widths) if _sink(None, min(widths), clues, delimiter) is not None else widths.most_common(1)[0][0]


def _sink(header: Row | None, width: int, clues: Clues, delimiter: str) -> int | None:
    """The column that may hold the delimiter without quotes: the text, a list of labels, or a label with spaces."""
    names = header or (clues.layout.columns if len(clues.layout.columns) == width else [])
    roles = [role_of(name, clues.layout) for name in names]
    if "text" in roles:
        return roles.index("text")
    listed = clues.multilabel and (roles[-1:] == ["label"] or (header is None and width <= 2))
    return width - 1 if listed or delimiter == " " else None


def _rectangle(
    grid: Grid, start: int, width: int, sink: int | None, clues: Clues, delimiter: str
) -> tuple[Sequence[str], list[int], int]:
    """The cells from row `start` on, `width` to a row; the lines that were too long; and how many were rejoined."""
    spans, widths = Spans.of(grid.cells)[int(grid.widths[:start].sum()) :], grid.widths[start:]
    if not (odd := widths != width).any():
        return spans, [], 0
    in_odd_row = np.repeat(odd, widths)
    source, mended, overlong, rejoined = iter(spans[in_odd_row]), list[str](), [], 0
    for size, line in zip(widths[odd].tolist(), grid.lines[start:][odd].tolist(), strict=True):
        row = list(islice(source, size))
        if (surplus := len(row) - width) > 0 and not trimmed(row[width:]):
            row = row[:width]
        elif surplus > 0 and sink is not None:
            row[sink : sink + surplus + 1] = [delimiter.join(row[sink : sink + surplus + 1])]
            rejoined += 1
            if sink < width - 1 and _ends_in_two_labels(row, sink, clues, delimiter):
                overlong.append(line)
        elif surplus > 0:
            overlong.append(line)
        mended += row[:width] + [""] * (width - len(row))
    places = np.empty((len(widths), width), dtype=np.intp)
    places[~odd] = np.flatnonzero(~in_odd_row).reshape(-1, width)
    places[odd] = len(spans) + np.arange(len(mended)).reshape(-1, width)
    return spans.followed_by(mended)[places.ravel()], overlong, rejoined


def _ends_in_two_labels(row: Row, sink: int, clues: Clues, delimiter: str) -> bool:
    """Whether the row also reads as one with a surplus cell at its end, which would give it another label."""
    pieces = row[sink].split(delimiter)
    return delimiter != " " and clues.is_value(pieces[1]) and pieces[1].strip() != row[sink + 1].strip()
