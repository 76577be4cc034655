"""Reading text line by line, where a field holds a line break or a quote mark is out of place."""

import csv
import io
import re
from collections.abc import Callable, Iterator

from sharedtask.core import limits
from sharedtask.core.errors import refuse
from sharedtask.reading.forms import Row

MOST_PASSES = 10
SPARE_LINES = 10_000
"""Each stray mark may cost a pass over the rest of the file. Reading stops after MOST_PASSES and this many lines."""


def quoted_rows(
    lines: list[str], delimiter: str, name: str, is_answer: Callable[[str], bool]
) -> Iterator[tuple[int, Row]]:
    """CSV rows with their line numbers, but a stray quote mark never swallows the lines after it.

    A quote mark is stray if it never closes properly, or if the lines that it would join are records of their own.
    """
    _allow_long_fields()
    most_scanned = MOST_PASSES * len(lines) + SPARE_LINES
    scanned = 0
    done = 0
    while done < len(lines):
        start = done
        rest = (lines[position] + "\n" for position in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, strict=True, skipinitialspace=True)
        try:
            for row in reader:
                end = start + reader.line_num
                joins_lines = end > done + 1
                if joins_lines and _has_swallowed(row, lines[done], lines[end - 1], delimiter, is_answer):
                    break
                if not row:  # A blank line is one empty cell.
                    row = [""]
                yield done + 1, row
                done = end
            else:
                return
        except csv.Error:
            pass

        # The next line has a stray mark. It is taken literally, and a new reader starts below it.
        scanned += reader.line_num
        if scanned > most_scanned:
            cause = "has quote marks that open and never close"
            raise refuse(cause, "Write it with a CSV library", name, code="unclosed-quotes")
        yield done + 1, _literal_cells(lines[done], delimiter)
        done += 1


def strict_rows(text: str, delimiter: str) -> list[tuple[int, Row]] | None:
    """CSV rows with their line numbers, and with every space and line ending kept. None if it is not valid CSV."""
    _allow_long_fields()
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    rows = []
    line = 1
    try:
        for row in reader:
            rows.append((line, row or [""]))
            line = reader.line_num + 1
    except csv.Error:
        return None
    return rows


def _allow_long_fields() -> None:
    csv.field_size_limit(max(csv.field_size_limit(), limits.FILE_BYTES))


def _literal_cells(line: str, delimiter: str) -> Row:
    """The line cut at every delimiter. Quote marks are dropped only where two of them wrap a whole cell."""
    return [re.sub(r'^\s*"([^"]*)"\s*$', r"\1", cell) for cell in line.split(delimiter)]


def _has_swallowed(row: Row, first_line: str, last_line: str, delimiter: str, is_answer: Callable[[str], bool]) -> bool:
    """Whether the first and last lines of a multi-line row each have its width and a label where it has one."""
    first = _literal_cells(first_line, delimiter)
    last = _literal_cells(last_line, delimiter)
    if min(len(first), len(last)) < len(row):
        return False
    broken = _column_with_line_break(row)
    answers_after = [column for column in range(broken + 1, len(row)) if is_answer(row[column])]
    if answers_after:  # They came from the last line. Count from the end, since the first may have surplus cells.
        return all(is_answer(first[column - len(row)]) for column in answers_after)
    return any(is_answer(row[column]) and is_answer(last[column]) for column in range(broken))


def _column_with_line_break(row: Row) -> int:
    for column, cell in enumerate(row):
        if "\n" in cell:
            return column
    return 0
