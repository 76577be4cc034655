"""Sniffing the delimiter: the one under which the first rows are regular, and hold answers or column names."""

import re
from collections import Counter

from sharedtask.reading.forms import ONE_CELL_A_LINE, Dialect, Row
from sharedtask.reading.grid import HEAD_ROWS, Grid, cut
from sharedtask.reading.hints import Hints

DELIMITERS = {",": "commas", "\t": "tabs", ";": "semicolons", "|": "pipes", " ": "spaces"}
UNCUT_FLAGS = re.compile(r"[01]([,;|\t ][01])+")
PERFECT_FIT = 2
FIT_OF_PLAIN_LINES = 0.9
"""With no answers or names to go by, a delimiter must cut nearly every line alike, or the lines are texts."""


def sniff_dialect(sample: str, name: str, hints: Hints) -> Dialect:
    candidates = _candidates(hints)
    best, best_fit = ONE_CELL_A_LINE, FIT_OF_PLAIN_LINES
    if hints.vocabulary or hints.names:
        best, best_fit = candidates[0], -1.0
    for dialect in candidates:
        fit = _fit(cut(sample, dialect, name, hints.is_answer), hints)
        if fit > best_fit:
            best, best_fit = dialect, fit
        if best_fit >= PERFECT_FIT:
            break
    return best


def _candidates(hints: Hints) -> list[Dialect]:
    """The likeliest first, since the earlier wins a tie."""
    declared = [form.dialect for form in hints.forms]
    usual = [Dialect(mark, True) for mark in DELIMITERS]
    if hints.vocabulary:
        return list(dict.fromkeys(declared + usual))
    # A tab on every row is less likely an accident than a comma is, and a space says nothing at all.
    tabs = [dialect for dialect in declared + usual if dialect.delimiter == "\t"]
    others = [dialect for dialect in usual if dialect.delimiter != " "]
    return list(dict.fromkeys(tabs + declared + others))


def _fit(grid: Grid, hints: Hints) -> float:
    """The share of rows that hold an answer or column names, plus the share that have the usual width."""
    rows = [_ends(row) for row in grid.head(HEAD_ROWS) if "".join(row).strip()]
    if not rows:
        return 0.0
    usual_width = Counter(map(len, rows)).most_common(1)[0][0]
    points = 0
    for row in rows:
        is_known = any(map(hints.is_answer, row)) or sum(map(hints.is_name, row)) >= min(2, len(row))
        if len(row) == 1 and UNCUT_FLAGS.fullmatch(row[0]):
            is_known = False
        is_regular = len(row) == usual_width and (usual_width > 1 or is_known)
        points += is_known + is_regular
    fit = points / len(rows)
    if hints.vocabulary is None and any(hints.header_strength(row) > 1 for row in rows[:10]):
        fit += 1  # A header is all the evidence that a file without answers has.
    return fit


def _ends(row: Row) -> Row:
    """Enough of a row to judge it by. A long text that is cut at its spaces makes thousands of cells."""
    if len(row) < 3000:
        return row
    return row[:50] + row[-50:]
