"""Cutting delimited text into cells."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sharedtask.core import limits
from sharedtask.core.arrays import Array
from sharedtask.reading.forms import Dialect, Row
from sharedtask.reading.packed import PADDING, PackedCells
from sharedtask.reading.quotes import quoted_rows, strict_rows

HEAD_ROWS = 60
HEAD_CHARACTERS = 100_000
FEWEST_HEAD_ROWS = 3
"""The head of a text has this many lines, however long they are."""
SCANNED_AT_ONCE = 2**18
NEWLINE = ord("\n")
QUOTE = ord('"')


class Grid(NamedTuple):
    """Rows of any width, kept as one flat list because a million small lists are slow to make."""

    cells: Sequence[str]
    widths: Array
    lines: Array

    def head(self, rows: int) -> list[Row]:
        """The first rows, each as a list."""
        ends = np.cumsum(self.widths[:rows]).tolist()
        return [list(self.cells[start:end]) for start, end in pairwise([0, *ends])]


def grid_of(rows: Iterable[tuple[int, Row]]) -> Grid:
    """A grid from (line number, cells) pairs."""
    cells: list[str] = []
    widths = []
    lines = []
    for line, row in rows:
        cells += row
        widths.append(len(row))
        lines.append(line)
    return Grid(cells, np.array(widths, dtype=np.intp), np.array(lines, dtype=np.intp))


def unix_lines(text: str) -> str:
    """The text with every line ended by a newline. Where newlines dominate, a lone CR is part of a text."""
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n")
        if text.count("\r") > text.count("\n"):
            text = text.replace("\r", "\n")
    if not text.endswith("\n"):
        text += "\n"
    return text


def first_lines(text: str) -> str:
    """Enough of a text, in whole lines, to tell its form by."""
    end = 0
    for line in range(HEAD_ROWS):
        is_enough = line >= FEWEST_HEAD_ROWS and end > HEAD_CHARACTERS
        if is_enough or end == len(text):
            break
        end = text.index("\n", end) + 1
    return text[:end]


def cut(text: str, dialect: Dialect, name: str, is_answer: Callable[[str], bool]) -> Grid:
    """The cells of a text that ends in a newline. It is read line by line only if its quote marks demand that."""
    delimiter = dialect.delimiter
    if delimiter == " ":
        text = _single_spaced(text)
    quoted = dialect.quoting and '"' in text
    grid = _scanned(text, delimiter, name, quoted=quoted)
    if grid is not None:
        return grid
    lines = text[:-1].split("\n")
    return grid_of(quoted_rows(lines, delimiter, name, is_answer))


def cut_verbatim(text: str, dialect: Dialect) -> Grid | None:
    """The cells as a CSV library gives them, with nothing repaired. None if no cell is quoted, or one wrongly."""
    if not dialect.quoting or dialect.delimiter in " \n" or '"' not in text:
        return None
    rows = strict_rows(text, dialect.delimiter)
    return None if rows is None else grid_of(rows)


def _single_spaced(text: str) -> str:
    """The text with one space for each run of spaces and tabs, and none at either end of a line."""
    text = text.replace("\t", " ")
    if "  " in text:
        text = re.sub("  +", " ", text)
    text = text.replace(" \n", "\n")
    text = text.replace("\n ", "\n")
    return text.removeprefix(" ")


def _scanned(text: str, delimiter: str, name: str, *, quoted: bool) -> Grid | None:
    """The cells as positions in the text's bytes. None if a quote mark is out of place or a field holds a line break.

    In UTF-8 an ASCII byte is never part of another character, so the marks can be found without decoding.
    """
    data = text.encode(errors="surrogatepass") + PADDING
    raw = np.frombuffer(data, dtype=np.uint8)[: -len(PADDING)]

    # A cell ends at each newline or delimiter that is outside quotes.
    ends = _positions(raw, NEWLINE, ord(delimiter), name)
    if quoted:
        quotes = _positions(raw, QUOTE, QUOTE, name, per_cell=2)
        in_quotes = np.searchsorted(quotes, ends) % 2 == 1  # An odd number of quote marks comes before it.
        has_quoted_newline = (raw[ends[in_quotes]] == NEWLINE).any()
        if has_quoted_newline or not _quotes_wrap_cells(raw, quotes, delimiter):
            return None
        ends = ends[~in_quotes]

    # The first cell starts at 0, and each other one just after the end of the cell before it.
    starts = np.zeros_like(ends)
    np.add(ends[:-1], 1, out=starts[1:])

    # A row's width is the number of cells from the last cell of the row above to its own last cell.
    last_cells = np.flatnonzero(raw.take(ends) == NEWLINE)
    widths = np.diff(last_cells, prepend=-1)
    lines = np.arange(1, len(last_cells) + 1)

    if quoted:  # The marks around a cell are no part of it.
        is_wrapped = raw[starts] == QUOTE
        margins = is_wrapped.astype(np.int8)  # One byte at each end, or none. Adding is quicker than masking.
        starts += margins
        ends -= margins
    return Grid(PackedCells(data, starts, ends, escaped=quoted), widths, lines)


def _quotes_wrap_cells(raw: Array, quotes: Array, delimiter: str) -> bool:
    """Whether every pair of quote marks opens at the start of a cell and closes at the end of one.

    The marks open and close by turns. A doubled one closes and opens again at once, so a mark may also touch another.
    """
    before_opening = raw[quotes[::2] - 1]  # Before the very first byte, this reads the newline that ends the text.
    after_closing = raw[quotes[1::2] + 1]
    neighbours = np.concatenate([before_opening, after_closing])
    return bool(np.isin(neighbours, [NEWLINE, QUOTE, ord(delimiter)]).all())


def _positions(raw: Array, one: int, other: int, name: str, per_cell: int = 1) -> Array:
    """Where either byte occurs. Scanning a piece at a time stays in the cache, and stops early at the limit."""
    found = []
    total = 0
    for start in range(0, len(raw), SCANNED_AT_ONCE):
        piece = raw[start : start + SCANNED_AT_ONCE]
        positions = np.flatnonzero((piece == one) | (piece == other)) + start
        found.append(positions)
        total += len(positions)
        limits.enforce(total // per_cell, limits.CELLS, "cells", name)
    return np.concatenate(found)
