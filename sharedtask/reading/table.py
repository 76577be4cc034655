"""A rectangle of strings, cut from a grid by a known shape."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from sharedtask.core import limits
from sharedtask.core.arrays import Array
from sharedtask.core.errors import count
from sharedtask.reading.cells import trimmed
from sharedtask.reading.forms import Dialect, Row
from sharedtask.reading.grid import Grid
from sharedtask.reading.names import title_of
from sharedtask.reading.packed import PackedCells
from sharedtask.reading.shape import Shape

SAMPLED_CELLS = 200


class Origin(NamedTuple):
    """The file that a table came from. `type` is empty for a table that was given in memory.

    `encoding` is empty for plain UTF-8. `encoding_guessed` marks a code page that nobody declared.
    `wrapping` lists what was unpacked to reach the file, and `beside` the other tables in its archive.
    """

    type: str = ""
    dialect: Dialect | None = None
    encoding: str = ""
    encoding_guessed: bool = False
    wrapping: tuple[str, ...] = ()
    beside: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """`lines` holds each row's line in the file. `overlong` lists the lines that had more cells than the table.

    `notes` says what was read loosely.
    """

    name: str
    header: tuple[str, ...] | None
    columns: list[Sequence[str]]
    lines: Array
    overlong: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()
    origin: Origin = field(default=Origin())

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def _samples(self) -> dict[int, list[str]]:
        return {}

    def sample(self, column: int) -> list[str]:
        """Up to 200 cells from all over a column, blank ones aside."""
        if column not in self._samples:
            cells = self.columns[column]
            spread = cells[:: len(self) // SAMPLED_CELLS + 1]
            self._samples[column] = _first_filled(spread) or _first_filled(cells)
        return self._samples[column]

    def is_filled(self, column: int) -> bool:
        return any(map(str.strip, self.columns[column]))

    def title(self, column: int) -> str:
        return title_of(self.header[column] if self.header else "", column)

    def row(self, position: int) -> Row:
        return [column[position] for column in self.columns]

    def is_blank(self, position: int) -> bool:
        return not "".join(self.row(position)).strip()

    def without(self, rows: list[int]) -> "Table":
        if not rows:
            return self
        kept = np.delete(np.arange(len(self)), rows)
        gone = set(self.lines[rows].tolist())
        return replace(
            self,
            columns=[PackedCells.of(column)[kept] for column in self.columns],
            lines=self.lines[kept],
            overlong=tuple(line for line in self.overlong if line not in gone),
        )


def _first_filled(cells: Sequence[str]) -> list[str]:
    return list(islice(filter(None, map(str.strip, cells)), SAMPLED_CELLS))


def table_of(name: str, grid: Grid, shape: Shape, is_answer: Callable[[str], bool], delimiter: str = "") -> Table:
    limits.enforce(shape.width, limits.COLUMNS, "columns", name)
    limits.enforce(shape.width * len(grid.widths), limits.CELLS, "cells", name)
    fitter = RowFitter(shape, is_answer, delimiter)
    cells = _rectangle(grid, shape, fitter)
    above = grid.head(shape.start)
    if shape.header is not None:
        above.pop()
    notes = []
    if skipped := sum(bool(trimmed(row)) for row in above):
        notes.append(f"skipped {count(skipped, 'line')} above the table")
    if fitter.rejoined and delimiter != " ":
        notes.append(f"put together {count(fitter.rejoined, 'field')} holding the delimiter without quotes")
    columns = [cells[column :: shape.width] for column in range(shape.width)]
    return Table(name, shape.header, columns, grid.lines[shape.start :], tuple(fitter.overlong), tuple(notes))


@dataclass(eq=False, repr=False)
class RowFitter:
    """Gives ragged rows the table's width, and keeps count of what that took."""

    shape: Shape
    is_answer: Callable[[str], bool]
    delimiter: str
    overlong: list[int] = field(default_factory=list)
    rejoined: int = 0

    def fitted(self, row: Row, line: int) -> Row:
        width, spill = self.shape.width, self.shape.spill
        if not trimmed(row[width:]):
            return row[:width] + [""] * (width - len(row))
        if spill is None:
            self.overlong.append(line)
            return row[:width]
        end = spill + len(row) - width + 1
        self.rejoined += 1
        if end < len(row) and self._could_end_early(row[spill + 1], row[end]):
            self.overlong.append(line)
        return [*row[:spill], self.delimiter.join(row[spill:end]), *row[end:]]

    def _could_end_early(self, early: str, late: str) -> bool:
        """Whether the row also reads as one with surplus cells at its end, which would give it another label."""
        return self.delimiter != " " and self.is_answer(early) and early.strip() != late.strip()


def _rectangle(grid: Grid, shape: Shape, fitter: RowFitter) -> Sequence[str]:
    """The cells of the records, `shape.width` to a row. Rows that have that width already are never decoded."""
    cells_above = int(grid.widths[: shape.start].sum())
    spans = PackedCells.of(grid.cells)[cells_above:]
    widths = grid.widths[shape.start :]
    ragged = widths != shape.width
    if not ragged.any():
        return spans
    in_ragged_row = np.repeat(ragged, widths)
    source = iter(spans[in_ragged_row])
    fitted: list[str] = []
    for size, line in zip(widths[ragged].tolist(), grid.lines[shape.start :][ragged].tolist(), strict=True):
        fitted += fitter.fitted(list(islice(source, size)), line)
    places = np.empty((len(widths), shape.width), dtype=np.intp)
    places[~ragged] = np.flatnonzero(~in_ragged_row).reshape(-1, shape.width)
    places[ragged] = len(spans) + np.arange(len(fitted)).reshape(-1, shape.width)
    return spans.followed_by(fitted)[places.ravel()]
