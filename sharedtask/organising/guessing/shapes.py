"""The delimiter and the header of a file whose labels are not known yet, and so cannot serve as evidence."""

import re
from collections import Counter
from collections.abc import Sequence

from sharedtask.reading.cells import digit_pattern, is_comment, is_number, is_sentence, trimmed
from sharedtask.reading.forms import Dialect, Row
from sharedtask.reading.grid import HEAD_ROWS, cut
from sharedtask.reading.header import Start, is_pandas_header
from sharedtask.reading.hints import Hints
from sharedtask.reading.sniffer import Sniffer

REGULAR = 0.8
TITLE_ROWS = 10
WELL_QUOTED = re.compile(r'[^"]*|"([^"]|"")*"')


def _dialect(sample: str, name: str, hints: Hints) -> Dialect:
    """The delimiter that reveals a known header, or else one that cuts the rows alike. Tabs stand for none at all."""
    tabs = Dialect("\t", _quotes_are_syntax(sample))
    dialects = [tabs, *(Dialect(mark, True) for mark in ",;| ")]
    rows = {dialect: _rows(sample, dialect, name) for dialect in dialects}
    regular = [dialect for dialect in dialects if _is_regular(rows[dialect], dialect)]
    for dialect in regular + dialects[:-1]:
        if _named_header(rows[dialect], hints) is not None:
            return dialect
    if len(regular) > 1 and regular[0].delimiter == "," and not re.search(r",(?! )", sample):
        return regular[1]  # Its commas are those of prose.
    return regular[0] if regular else tabs


def _rows(sample: str, dialect: Dialect, name: str) -> list[Row]:
    rows = cut(sample, dialect, name, lambda cell: False).head(HEAD_ROWS)
    return [row for row in rows if trimmed(row)]


def _quotes_are_syntax(sample: str) -> bool:
    """Tab-separated corpora are often written with no quoting, so that a quote mark in them is just a character."""
    rows = [line.split("\t") for line in sample.split("\n") if line]
    if len(set(map(len, rows))) != 1 or len(rows[0]) == 1:
        return True
    return all(WELL_QUOTED.fullmatch(cell[:5000]) for row in rows for cell in row if len(cell) <= 5000)


def _is_regular(rows: list[Row], dialect: Dialect) -> bool:
    rows = [row for row in rows if not is_comment(row[0])] or rows
    if not rows:
        return False
    width, times = Counter(map(len, rows)).most_common(1)[0]
    if width == 1:
        return False
    if dialect.delimiter != " ":
        return times >= REGULAR * len(rows)
    has_ids = len({row[0] for row in rows}) == len(rows)  # Otherwise they are labels of several words.
    return times == len(rows) and has_ids


def _named_header(rows: list[Row], hints: Hints) -> int | None:
    """The first row with two known column names that are not also values further down."""
    for position, row in enumerate(rows[:TITLE_ROWS]):
        below = [other for other in rows[position + 1 :] if other != row]
        names = [
            cell
            for column, cell in enumerate(row)
            if hints.is_name(cell) and not any(other[column : column + 1] == [cell] for other in below)
        ]
        is_as_wide = not below or any(len(trimmed(other)) <= len(row) + 1 for other in below if trimmed(other))
        if len(names) > 1 and is_as_wide and not any(_are_alike(row[0], other[0]) for other in below[:1]):
            return position
    return None


def _are_alike(cell: str, other: str) -> bool:
    return "0" in digit_pattern(cell) and digit_pattern(cell) == digit_pattern(other)


def _start(rows: list[Row], total: int, hints: Hints, spaced: bool) -> Start:
    """A header that is beyond doubt, or else the first row that is as wide as the table. It may yet be a header."""
    named = _named_header(rows, hints)
    if named is not None:
        return trimmed(rows[named]), named + 1
    return _first_wide_row(rows, total, hints, spaced)


def _first_wide_row(rows: list[Row], total: int, hints: Hints, spaced: bool) -> Start:
    widths = Counter(len(row) for row in rows if trimmed(row))
    usual = widths.most_common(1)[0][0] if widths else 0
    return None, next((position for position, row in enumerate(rows) if len(row) >= usual), 0)


def _lines(sample: str, name: str, hints: Hints) -> Dialect:
    return Dialect("\t", quoting=name.casefold().endswith(".csv"))


WITHOUT_LABELS = Sniffer(_dialect, _start)
WITHOUT_HEADER = Sniffer(_dialect, _first_wide_row)
ONE_TEXT_A_LINE = Sniffer(_lines, lambda rows, total, hints, spaced: (None, 0))


def is_header(first: Row, columns: Sequence[Sequence[str]], hints: Hints) -> bool | None:
    """Whether a table's first row is its header, given the cells below it. None if nothing shows."""
    below = [[cell for cell in cells if cell] for cells in columns]
    pairs = [(cell, cells) for cell, cells in zip(first, below, strict=True) if cells]
    if any(hints.roles.get(cell.casefold()) for cell in first if not is_number(cell)):
        return True  # The organiser has named one of its columns.
    if is_pandas_header(first) or _is_pandas_numbers(first, pairs):
        return True
    if any(_breaks_the_pattern(cell, cells) for cell, cells in pairs if cell):
        return True
    if any(cell in cells or _follows_the_pattern(cell, cells) for cell, cells in pairs):
        return False
    if any(hints.is_name(cell) for cell in first):
        return True
    over_sentences = [cell for cell, cells in pairs if _are_sentences(cells)]
    if over_sentences:
        return _are_names(over_sentences)
    return None


def _are_names(cells: list[str]) -> bool | None:
    """One word above sentences is a name, and three make a text. Two could be either."""
    if not any(map(is_sentence, cells)):
        return True
    if any(len(cell.split()) > 2 or len(cell) > 25 for cell in cells):
        return False
    return None


def _is_pandas_numbers(first: Row, pairs: list[tuple[str, list[str]]]) -> bool:
    """0, 1, 2... is a record only if each column could hold its number, and no id is then repeated."""
    if len(first) < 2 or first != list(map(str, range(len(first)))):
        return False
    for cell, cells in pairs:
        is_unique = len(set(cells)) == len(cells)
        if not any(map(is_number, cells[:200])) or (is_unique and cell in cells):
            return True
    return False


def _breaks_the_pattern(cell: str, cells: list[str]) -> bool:
    """A word above a column of numbers, or of ids that all have digits."""
    if all(map(is_number, cells)):
        return not is_number(cell)
    has_digits = all(re.fullmatch(r"\S*\d\S*", other) for other in cells[:200])
    return has_digits and len(set(cells)) == len(cells) > 2 and not re.search(r"\d", cell)


def _follows_the_pattern(cell: str, cells: list[str]) -> bool:
    return 2 * sum(_are_alike(cell, other) for other in cells[:200]) > len(cells[:200])


def _are_sentences(cells: list[str]) -> bool:
    return 2 * sum(map(is_sentence, cells[:200])) > len(cells[:200])
