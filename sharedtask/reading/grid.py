"""Cutting delimited text into cells."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sharedtask.core import limits
from sharedtask.core.arrays import Array
from sharedtask.core.errors import refuse
from sharedtask.reading.forms import Dialect, Row
from sharedtask.reading.packed import PADDING, PackedCells

HEAD_ROWS = 60
HEAD_CHARACTERS = 100_000
SCANNED_AT_ONCE = 2**18
NEWLINE, QUOTE = ord("\n"), ord('"')


class Grid(NamedTuple):
    """Rows of any width, kept as one flat list because a million small lists are slow to make."""

    cells: Sequence[str]
    widths: Array
    lines: Array

    def head(self, rows: int) -> list[Row]:
        ends = np.cumsum(self.widths[:rows]).tolist()
        return [list(self.cells[start:end]) for start, end in zip([0, *ends], ends, strict=False)]


def grid_of(rows: Iterable[tuple[int, Row]]) -> Grid:
    """A grid from (line number, cells) pairs."""
    cells: list[str] = []
    widths, lines = [], []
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
    return text if text.endswith("\n") else text + "\n"


def first_lines(text: str) -> str:
    """Enough of a text, in whole lines, to tell its form by."""
    end = 0
    for line in range(HEAD_ROWS):
        if end == len(text) or (line > 2 and end > HEAD_CHARACTERS):
            break
        end = text.index("\n", end) + 1
    return text[:end]


def cut(text: str, dialect: Dialect, name: str, is_answer: Callable[[str], bool]) -> Grid:
    delimiter = dialect.delimiter
    if delimiter == " ":
        text = re.sub(r"[ \t]{2,}|\t", " ", text).replace(" \n", "\n").replace("\n ", "\n").removeprefix(" ")
    grid = _spanned(text, delimiter, name, quoted=dialect.quoting and '"' in text)
    return grid or grid_of(_quoted_rows(text[:-1].split("\n"), delimiter, name, is_answer))


def _spanned(text: str, delimiter: str, name: str, *, quoted: bool) -> Grid | None:
    """The cells as spans of bytes. None if a quote mark is out of place or a field holds a line break."""
    data = text.encode(errors="surrogatepass") + PADDING
    raw = np.frombuffer(data, dtype=np.uint8)[: -len(PADDING)]
    ends = _positions(raw, NEWLINE, ord(delimiter), name)
    if quoted:
        quotes = _positions(raw, QUOTE, QUOTE, name, per_cell=2)
        inside = np.searchsorted(quotes, ends) % 2 == 1
        outer = np.r_[raw[quotes[::2] - 1], raw[quotes[1::2] + 1]]
        if (raw[ends[inside]] == NEWLINE).any() or not np.isin(outer, [NEWLINE, QUOTE, ord(delimiter)]).all():
            return None
        ends = ends[~inside]
    starts, row_ends = np.zeros_like(ends), np.flatnonzero(raw.take(ends) == NEWLINE)
    np.add(ends[:-1], 1, out=starts[1:])
    if quoted:
        wrapped = raw[starts] == QUOTE
        starts, ends = starts + wrapped, ends - wrapped
    return Grid(PackedCells(data, starts, ends, quoted), np.diff(row_ends, prepend=-1), np.arange(1, len(row_ends) + 1))


def _positions(raw: Array, one: int, other: int, name: str, per_cell: int = 1) -> Array:
    """Where either byte occurs. Scanning a piece at a time stays in the cache, and stops early at the limit."""
    found, total = [], 0
    for start in range(0, len(raw), SCANNED_AT_ONCE):
        piece = raw[start : start + SCANNED_AT_ONCE]
        found.append(np.flatnonzero((piece == one) | (piece == other)) + start)
        limits.enforce((total := total + len(found[-1])) // per_cell, limits.CELLS, "cells", name)
    return np.concatenate(found)


def _quoted_rows(
    lines: list[str], delimiter: str, name: str, is_answer: Callable[[str], bool]
) -> Iterator[tuple[int, Row]]:
    """CSV rows, but a stray quote mark never swallows the lines after it.

    A quote mark is stray if it never closes properly, or if the lines that it would join are records of their own.
    """

    def literal(line: str) -> Row:
        return [re.sub(r'^\s*"([^"]*)"\s*$', r"\1", cell) for cell in line.split(delimiter)]

    csv.field_size_limit(max(csv.field_size_limit(), limits.FILE_BYTES))
    done = scanned = 0
    while done < len(lines):
        start, rest = done, (lines[n] + "\n" for n in range(done, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, strict=True, skipinitialspace=True)
        try:
            for row in reader:
                end = start + reader.line_num
                if end > done + 1 and _swallowed(row, literal(lines[done]), literal(lines[end - 1]), is_answer):
                    break
                yield done + 1, row or [""]
                done = end
            else:
                return
        except csv.Error:
            pass
        if (scanned := scanned + reader.line_num) > 10 * len(lines) + 10_000:
            raise refuse("has quote marks that open and never close", "Write it with a CSV library", name)
        yield done + 1, literal(lines[done])
        done += 1


def _swallowed(row: Row, first: Row, last: Row, is_answer: Callable[[str], bool]) -> bool:
    """Whether the first and last lines of a multi-line row each have its width and a label where it has one."""
    if min(len(first), len(last)) < len(row):
        return False
    field = next((n for n, cell in enumerate(row) if "\n" in cell), 0)
    if after := [n - len(row) for n in range(field + 1, len(row)) if is_answer(row[n])]:
        return all(is_answer(first[n]) for n in after)
    return any(is_answer(row[n]) and is_answer(last[n]) for n in range(field))
