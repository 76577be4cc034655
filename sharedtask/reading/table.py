"""A rectangle of strings, cut from a grid by a known shape."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from sharedtask.core import limits
from sharedtask.core.arrays import Array
from sharedtask.core.errors import count
from sharedtask.core.wording import Note
from sharedtask.reading.cells import padded, trimmed
from sharedtask.reading.forms import Dialect, Row
from sharedtask.reading.grid import Grid
from sharedtask.reading.hints import Hints
from sharedtask.reading.names import title_of
from sharedtask.reading.packed import PackedCells
from sharedtask.reading.shape import Shape

SAMPLED_CELLS = 200


class Written(NamedTuple):
    """The columns that a file had before they were rearranged. Without a header, `names` are the declared ones."""

    has_header: bool
    names: tuple[str, ...]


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
    written: Written | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """`lines` holds each row's line in the file. `overlong` lists the lines that had more cells than the table.

    `notes` says what was read loosely. `roles` has the role of each column, if the file's form leaves no doubt.
    Where each row was gathered from several, as a sentence is from its tokens, `pieces` has those.
    """

    name: str
    header: tuple[str, ...] | None
    columns: list[Sequence[str]]
    lines: Array
    overlong: tuple[int, ...] = ()
    notes: tuple[Note, ...] = ()
    origin: Origin = field(default=Origin())
    roles: tuple[str, ...] = ()
    pieces: "Table | None" = None

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def _samples(self) -> dict[int, list[str]]:
        return {}

    def sample(self, column: int) -> list[str]:
        """Up to 200 cells from all over a column, blank ones aside."""
        if column not in self._samples:
            cells = self.columns[column]
            step = len(self) // SAMPLED_CELLS + 1
            sample = _first_filled(cells[::step])
            if not sample:  # The steps may miss every filled cell of a sparse column.
                sample = _first_filled(cells)
            self._samples[column] = sample
        return self._samples[column]

    def is_filled(self, column: int) -> bool:
        """Whether any cell of a column holds more than spaces."""
        return any(map(str.strip, self.columns[column]))

    def title(self, column: int) -> str:
        """What messages and options call a column."""
        name = self.header[column] if self.header else ""
        return title_of(name, column)

    def row(self, position: int) -> Row:
        """The cells at one position, which counts from 0 and is not the line in the file."""
        return [column[position] for column in self.columns]

    def is_blank(self, position: int) -> bool:
        """Whether a row holds nothing but spaces."""
        return not "".join(self.row(position)).strip()

    def without(self, rows: list[int]) -> "Table":
        """The table less the rows at these positions. The others keep their line numbers."""
        if not rows:
            return self
        is_kept = np.ones(len(self), dtype=bool)
        is_kept[rows] = False
        return self.only(is_kept)

    def only(self, wanted: Array) -> "Table":
        """The rows that are marked, with their line numbers."""
        if wanted.all():
            return self
        kept = np.flatnonzero(wanted)
        gone = set(self.lines[~wanted].tolist()) if self.overlong else set()
        return replace(
            self,
            columns=[PackedCells.of(column)[kept] for column in self.columns],
            lines=self.lines[kept],
            overlong=tuple(line for line in self.overlong if line not in gone),
        )


def _first_filled(cells: Sequence[str]) -> list[str]:
    """The first cells that are not blank, stripped. It is lazy, so that a long column is not decoded whole."""
    stripped = map(str.strip, cells)
    filled = filter(None, stripped)
    return list(islice(filled, SAMPLED_CELLS))


def table_of(name: str, grid: Grid, shape: Shape, hints: Hints, delimiter: str = "") -> Table:
    """The table that has this shape in a grid, with a note of whatever was skipped or put together."""
    limits.enforce(shape.width, limits.COLUMNS, "columns", name)
    limits.enforce(shape.width * len(grid.widths), limits.CELLS, "cells", name)
    fitter = RowFitter(shape, hints, delimiter)
    cells = _rectangle(grid, shape, fitter)
    notes = []
    if skipped := _count_skipped(grid, shape):
        notes.append(Note(f"skipped {count(skipped, 'line')} above the table", code="lines-above-table"))
    if fitter.rejoined and delimiter != " ":
        text = f"put together {count(fitter.rejoined, 'field')} holding the delimiter without quotes"
        notes.append(Note(text, code="unquoted-delimiter"))
    columns = [cells[column :: shape.width] for column in range(shape.width)]
    return Table(name, shape.header, columns, grid.lines[shape.start :], tuple(fitter.overlong), tuple(notes))


def _count_skipped(grid: Grid, shape: Shape) -> int:
    """How many rows above the records are neither blank nor the header."""
    above = grid.head(shape.start)
    if shape.header is not None:
        above.pop()
    return len([row for row in above if trimmed(row)])


@dataclass(eq=False, repr=False)
class RowFitter:
    """Gives ragged rows the table's width, and keeps count of what that took."""

    shape: Shape
    hints: Hints
    delimiter: str
    overlong: list[int] = field(default_factory=list)
    rejoined: int = 0

    def fitted(self, row: Row, line: int) -> Row:
        """The row padded, cut short, or with its surplus cells joined in the column that may hold the delimiter."""
        width = self.shape.width
        spill = self.shape.spill
        if not trimmed(row[width:]):
            return padded(row[:width], width)
        if spill is None:
            self.overlong.append(line)
            return row[:width]
        surplus = len(row) - width
        end = spill + 1 + surplus
        self.rejoined += 1
        could_end_early = end < len(row) and self._could_end_early(row[spill + 1], row[end])
        if could_end_early or self._cuts_an_answer(row, spill, end):
            self.overlong.append(line)
        spilled = self.delimiter.join(row[spill:end])
        return [*row[:spill], spilled, *row[end:]]

    def _cuts_an_answer(self, row: Row, start: int, end: int) -> bool:
        """Whether a comma outside the spilled cells may lie within an answer, as that of 1,5 does."""
        if not self.hints.is_open or self.delimiter != ",":
            return False
        cuts = [*range(1, start + 1), *range(end, len(row))]
        return any(self.hints.is_answer(f"{row[cut - 1]},{row[cut]}") for cut in cuts)

    def _could_end_early(self, early: str, late: str) -> bool:
        """Whether the row also reads as one with surplus cells at its end, which would give it another label."""
        if self.delimiter == " ":
            return False
        return self.hints.is_answer(early) and early.strip() != late.strip()


def _rectangle(grid: Grid, shape: Shape, fitter: RowFitter) -> Sequence[str]:
    """The cells of the records, `shape.width` to a row. Rows that have that width already are never decoded."""
    cells_above = int(grid.widths[: shape.start].sum())
    cells = PackedCells.of(grid.cells)[cells_above:]
    widths = grid.widths[shape.start :]
    lines = grid.lines[shape.start :]
    ragged = widths != shape.width
    if not ragged.any():
        return cells
    in_ragged_row = np.repeat(ragged, widths)
    fitted = _fitted_cells(cells[in_ragged_row], widths[ragged], lines[ragged], fitter)

    # The fitted cells go after all of the others, and each row of the rectangle picks its own by position.
    positions = np.empty((len(widths), shape.width), dtype=np.intp)
    positions[~ragged] = np.flatnonzero(~in_ragged_row).reshape(-1, shape.width)
    positions[ragged] = len(cells) + np.arange(len(fitted)).reshape(-1, shape.width)
    return cells.followed_by(fitted)[positions.ravel()]


def _fitted_cells(cells: Sequence[str], widths: Array, lines: Array, fitter: RowFitter) -> list[str]:
    """The cells of ragged rows, one row after another, once each row has the table's width."""
    remaining = iter(cells)
    fitted: list[str] = []
    for width, line in zip(widths.tolist(), lines.tolist(), strict=True):
        row = list(islice(remaining, width))
        fitted += fitter.fitted(row, line)
    return fitted
