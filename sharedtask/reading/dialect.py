"""Sniffing the delimiter: the one under which the first rows are regular, and hold answers or column names."""

import re
from collections import Counter

from sharedtask.reading.cells import count_where
from sharedtask.reading.forms import ONE_CELL_A_LINE, Dialect, Row
from sharedtask.reading.grid import HEAD_ROWS, Grid, cut
from sharedtask.reading.hints import Hints

DELIMITERS = {",": "commas", "\t": "tabs", ";": "semicolons", "|": "pipes", " ": "spaces"}
UNCUT_FLAGS = re.compile(r"[01]([,;|\t ][01])+")
PERFECT_FIT = 2
FIT_OF_PLAIN_LINES = 0.9
"""With no answers or names to go by, a delimiter must cut nearly every line alike, or the lines are texts."""
WORSE_THAN_ANY_FIT = -1.0
HEADER_WITHIN_ROWS = 10
TOO_MANY_CELLS = 3000
CELLS_AT_EACH_END = 50


def sniff_dialect(sample: str, name: str, hints: Hints) -> Dialect:
    """The dialect that fits the first lines of a file best."""
    candidates = _candidates(hints)
    if hints.is_open:
        candidates = _others_before_commas(candidates, sample)
    if hints.vocabulary or hints.names:
        best = candidates[0]
        best_fit = WORSE_THAN_ANY_FIT
    else:
        best = ONE_CELL_A_LINE
        best_fit = FIT_OF_PLAIN_LINES
    for dialect in candidates:
        grid = cut(sample, dialect, name, hints.is_answer)
        fit = _fit(grid, hints)
        if fit > best_fit:
            best = dialect
            best_fit = fit
        if best_fit >= PERFECT_FIT:
            break
    return best


def _candidates(hints: Hints) -> list[Dialect]:
    """The likeliest first, since the earlier wins a tie."""
    declared = [form.dialect for form in hints.forms]
    usual = [Dialect(mark, quoting=True) for mark in DELIMITERS]
    if hints.vocabulary:
        return list(dict.fromkeys(declared + usual))
    # A tab on every row is less likely an accident than a comma is, and a space says nothing at all.
    tabs = [dialect for dialect in declared + usual if dialect.delimiter == "\t"]
    others = [dialect for dialect in usual if dialect.delimiter != " "]
    return list(dict.fromkeys(tabs + declared + others))


def _others_before_commas(candidates: list[Dialect], sample: str) -> list[Dialect]:
    """A comma may be a number's own. A tab, semicolon or pipe on most lines is likelier to be the delimiter."""
    lines = sample.count("\n") + 1

    def is_likelier(dialect: Dialect) -> bool:
        return dialect.delimiter in "\t;|" and 2 * sample.count(dialect.delimiter) > lines

    return sorted(candidates, key=is_likelier, reverse=True)


def _fit(grid: Grid, hints: Hints) -> float:
    """The share of rows that hold an answer or column names, plus the share that have the usual width."""
    rows = [_ends(row) for row in grid.head(HEAD_ROWS) if "".join(row).strip()]
    if not rows:
        return 0.0
    width = usual_width(rows)
    points = 0
    for row in rows:
        is_known = _is_known(row, hints)
        if is_known:
            points += 1
        width_is_evidence = width > 1 or is_known  # Any delimiter that is not in the file gives one cell a line.
        if width_is_evidence and len(row) == width:
            points += 1
    fit = points / len(rows)
    if hints.vocabulary is None and _has_header(rows, hints):
        fit += 1  # A header is all the evidence that a file without answers has.
    return fit


def usual_width(rows: list[Row]) -> int:
    """The commonest number of cells. Of equals, the one that comes first."""
    width, _ = Counter(map(len, rows)).most_common(1)[0]
    return width


def _is_known(row: Row, hints: Hints) -> bool:
    """Whether it holds an answer or column names: two of them, unless it is a single cell."""
    if len(row) == 1 and UNCUT_FLAGS.fullmatch(row[0]):
        return False
    if any(map(hints.is_answer, row)):
        return True
    return count_where(hints.is_name, row) >= min(2, len(row))


def _has_header(rows: list[Row], hints: Hints) -> bool:
    return any(hints.header_strength(row) > 1 for row in rows[:HEADER_WITHIN_ROWS])


def _ends(row: Row) -> Row:
    """Enough of a row to judge it by. A long text that is cut at its spaces makes thousands of cells."""
    if len(row) < TOO_MANY_CELLS:
        return row
    return row[:CELLS_AT_EACH_END] + row[-CELLS_AT_EACH_END:]
