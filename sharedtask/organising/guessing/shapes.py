"""The delimiter and the start of a table whose labels are not known yet, and so cannot serve as evidence."""

import re
from collections import Counter

from sharedtask.reading.cells import digit_pattern, is_comment, is_number, trimmed
from sharedtask.reading.forms import Dialect, Row
from sharedtask.reading.grid import HEAD_ROWS, cut
from sharedtask.reading.header import Start
from sharedtask.reading.hints import Hints
from sharedtask.reading.sniffer import Sniffer

REGULAR_SHARE = 0.8
"""The share of rows that a delimiter must cut to one width."""
TITLE_ROWS = 10
"""How far down a header is looked for."""
WELL_QUOTED = re.compile(r'[^"]*|"([^"]|"")*"')
LONGEST_CHECKED_CELL = 5000
"""The quotes of a longer cell are not looked at, which bounds the work of matching."""


def _is_one_column_of_decimals(sample: str) -> bool:
    """A name without a comma, above numbers with decimal commas. Their whole parts repeat, so they are no ids."""
    name, *lines = sample.strip().split("\n")
    if "," in name or not all(map(is_number, lines)):
        return False
    wholes = [line.partition(",")[0] for line in lines if "," in line]
    return len(set(wholes)) < len(wholes) / 2


def _sniff_dialect(sample: str, name: str, hints: Hints) -> Dialect:
    """The delimiter that reveals a known header, or else one that cuts the rows alike. Tabs stand for none at all."""
    if _is_one_column_of_decimals(sample):
        return Dialect("\t", quoting=True)
    tabs = Dialect("\t", quoting=_quotes_are_syntax(sample))
    punctuation = [Dialect(mark, quoting=True) for mark in ",;|"]
    spaces = Dialect(" ", quoting=True)
    dialects = [tabs, *punctuation, spaces]
    rows = {dialect: _first_rows(sample, dialect, name) for dialect in dialects}
    regular = [dialect for dialect in dialects if _is_regular(rows[dialect], dialect)]
    for dialect in [*regular, tabs, *punctuation]:
        if _named_header(rows[dialect], hints) is not None:
            return dialect
    if not regular:
        return tabs
    commas_are_prose = regular[0].delimiter == "," and not re.search(r",(?! )", sample)
    if commas_are_prose and len(regular) > 1:
        return regular[1]
    return regular[0]


def _first_rows(sample: str, dialect: Dialect, name: str) -> list[Row]:
    rows = cut(sample, dialect, name, lambda cell: False).head(HEAD_ROWS)
    return [row for row in rows if trimmed(row)]


def _quotes_are_syntax(sample: str) -> bool:
    """Tab-separated corpora are often written with no quoting, so that a quote mark in them is just a character."""
    rows = [line.split("\t") for line in sample.split("\n") if line]
    widths = set(map(len, rows))
    if len(widths) != 1 or widths == {1}:
        return True
    for row in rows:
        for cell in row:
            if len(cell) <= LONGEST_CHECKED_CELL and not WELL_QUOTED.fullmatch(cell):
                return False
    return True


def _is_regular(rows: list[Row], dialect: Dialect) -> bool:
    """Whether the dialect has cut enough of the rows into the same number of cells."""
    uncommented = [row for row in rows if not is_comment(row[0])]
    if uncommented:
        rows = uncommented
    if not rows:
        return False
    width, times = Counter(map(len, rows)).most_common(1)[0]
    if width == 1:
        return False
    if dialect.delimiter != " ":
        return times >= REGULAR_SHARE * len(rows)
    has_ids = len({row[0] for row in rows}) == len(rows)  # Otherwise they are labels of several words.
    return times == len(rows) and has_ids


def _named_header(rows: list[Row], hints: Hints) -> int | None:
    """The position of the first row with two known column names that are not also values further down."""
    for position, row in enumerate(rows[:TITLE_ROWS]):
        below = [other for other in rows[position + 1 :] if other != row]
        if len(_known_names(row, below, hints)) > 1 and _could_head(row, below):
            return position
    return None


def _known_names(row: Row, below: list[Row], hints: Hints) -> list[str]:
    """The cells of a row that are usual names of columns, and do not recur in their own column."""
    names = []
    for position, cell in enumerate(row):
        if not hints.is_name(cell):
            continue
        cells_below = [other[position] for other in below if position < len(other)]
        if cell not in cells_below:
            names.append(cell)
    return names


def _could_head(row: Row, below: list[Row]) -> bool:
    """Whether a row is about as wide as one below it, and does not start with an id like the next row's."""
    if not below:
        return True
    if are_numbered_alike(row[0], below[0][0]):
        return False
    widths = [len(trimmed(other)) for other in below]
    return any(0 < width <= len(row) + 1 for width in widths)


def are_numbered_alike(cell: str, other: str) -> bool:
    """Whether two cells have digits and differ in nothing else, as the ids t1 and t2 do."""
    pattern = digit_pattern(cell)
    return "0" in pattern and pattern == digit_pattern(other)


def _sniff_start(rows: list[Row], total: int, hints: Hints, spaced: bool) -> Start:
    """A header that is beyond doubt, or else the first row that is as wide as the table. It may yet be a header."""
    position = _named_header(rows, hints)
    if position is not None:
        return trimmed(rows[position]), position + 1
    return _first_wide_row(rows, total, hints, spaced)


def _first_wide_row(rows: list[Row], total: int, hints: Hints, spaced: bool) -> Start:
    widths = Counter(len(row) for row in rows if trimmed(row))
    if not widths:
        return None, 0
    usual_width, _ = widths.most_common(1)[0]
    start = next(position for position, row in enumerate(rows) if len(row) >= usual_width)
    return None, start


def _dialect_of_lines(sample: str, name: str, hints: Hints) -> Dialect:
    return Dialect("\t", quoting=name.casefold().endswith(".csv"))


def _very_first_row(rows: list[Row], total: int, hints: Hints, spaced: bool) -> Start:
    return None, 0


WITHOUT_LABELS = Sniffer(_sniff_dialect, _sniff_start)
WITHOUT_HEADER = Sniffer(_sniff_dialect, _first_wide_row)
ONE_TEXT_A_LINE = Sniffer(_dialect_of_lines, _very_first_row)
