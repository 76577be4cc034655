"""Choosing the delimiter: the one under which the first rows are regular and hold the task's labels."""

from collections import Counter

from sharedtask.tasks.reading.clues import Clues
from sharedtask.tasks.reading.grid import Dialect, Grid, cut

DELIMITERS = {",": "commas", "\t": "tabs", ";": "semicolons", "|": "pipes", " ": "spaces"}
SAMPLE_LINES = 60
SAMPLE_CHARACTERS = 100_000


def cut_text(text: str, name: str, clues: Clues) -> tuple[Grid, Dialect]:
    official = Dialect(clues.layout.delimiter, clues.layout.quoting)
    others = [Dialect(mark, True) for mark in DELIMITERS if mark != " " or clues.labels]
    sample = _sample(text)
    best, best_fit = (official, -1.0) if clues.labels or clues.names else (Dialect("\n", False), 0.9)
    # With no labels to go by, tabs come first: one on every row is less likely an accident than a comma is.
    first = [] if clues.labels or official.delimiter == "\t" else [Dialect("\t", True)]
    for dialect in dict.fromkeys([*first, official, *others]):
        if (fit := _fit(cut(sample, dialect, name, clues.is_value), clues)) > best_fit:
            best, best_fit = dialect, fit
        if best_fit >= 2:
            break
    return cut(text, best, name, clues.is_value), best


def _sample(text: str) -> str:
    end = 0
    for line in range(SAMPLE_LINES):
        if end == len(text) or (line > 2 and end > SAMPLE_CHARACTERS):
            break
        end = text.index("\n", end) + 1
    return text[:end]


def _fit(grid: Grid, clues: Clues) -> float:
    """From 0 to 2: the share of rows that hold a label or column names, plus the share that have the usual width."""
    rows = [row if len(row) < 3000 else row[:50] + row[-50:] for row in grid.head(SAMPLE_LINES) if "".join(row).strip()]
    if not rows:
        return 0.0
    usual = Counter(map(len, rows)).most_common(1)[0][0]
    known = [any(map(clues.is_value, row)) or sum(map(clues.is_name, row)) >= min(2, len(row)) for row in rows]
    regular = [len(row) == usual and (usual > 1 or holds) for row, holds in zip(rows, known, strict=True)]
    named = any(clues.header_strength(row) > 1 for row in rows[:10]) if not clues.labels else False
    return (sum(known) + sum(regular)) / len(rows) + named
