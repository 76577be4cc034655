"""Whether a table starts with a header, where it has no two known names to show that it does."""

import re
from collections import Counter
from itertools import pairwise

from sharedtask.core.wording import option
from sharedtask.organising.guessing.columns import SAMPLE_SIZE, is_true_of_most
from sharedtask.organising.guessing.questions import InitOptions, Question
from sharedtask.organising.guessing.shapes import TITLE_ROWS, are_numbered_alike
from sharedtask.reading.cells import is_number, is_sentence
from sharedtask.reading.forms import Row
from sharedtask.reading.header import is_pandas_header
from sharedtask.reading.hints import Hints
from sharedtask.reading.names import usual_role

# The answers to the question of what the first row is.
A_HEADER = 0
AN_ITEM = 1
LONGEST_NAME = 25

TopAndRest = tuple[str, list[str]]
"""A column's first cell, and the cells below it that are not blank."""


def header_and_texts(rows: list[Row]) -> tuple[Row | None, list[Row]]:
    """The header, if there is one, and the records of a file with one text a line."""
    first_cell = rows[0][0]
    if usual_role(first_cell) == "text" and " " not in first_cell:
        return rows[0], rows[1:]
    return None, rows


def header_and_records(file: str, rows: list[Row], options: InitOptions, hints: Hints) -> tuple[Row | None, list[Row]]:
    """The header, if there is one, and the records. The organiser is asked if the rows do not show which it is."""
    start = _title_count(rows, hints)
    has_header = options.header
    if has_header is None:
        has_header = _starts_with_header(rows[start:], hints)
        if has_header is False and start > 0:
            start -= 1  # What passed for a title may be a header that names only its first column.
            has_header = _starts_with_header(rows[start:], hints)
    if has_header is None:
        has_header = options.pick(_header_question(file)) == A_HEADER
    if has_header:
        return rows[start], rows[start + 1 :]
    return None, rows


def _header_question(file: str) -> Question:
    advice = "Give " + option("header", True) + " or " + option("header", False)
    return Question(file, "its first row could be either", ["a header", "an item"], advice, code="ambiguous-header")


def _title_count(rows: list[Row], hints: Hints) -> int:
    """How many rows at the top would be titles, if a header follows them."""
    if len(rows[0]) == 1:
        return _title_count_in_one_column([row[0] for row in rows], hints)
    for position, row in enumerate(rows):
        if any(row[1:]):
            return position
    return 0


def _title_count_in_one_column(cells: list[str], hints: Hints) -> int:
    """Neither a title nor a header recurs, as a label does."""
    times = Counter(cells)
    titles = 0
    for cell, following in pairwise(cells[:TITLE_ROWS]):
        recurs = times[cell] > 1 or times[following] > 1
        looks_like_title = is_sentence(cell) or hints.is_name(following)
        if recurs or not looks_like_title:
            break
        titles += 1
    return titles


def _starts_with_header(rows: list[Row], hints: Hints) -> bool | None:
    """None if nothing shows."""
    first, *below = rows
    if not below:
        return False
    if len(first) > 1:
        if below.count(first) > len(below) / 10:
            return False  # No header is repeated so often.
        below = [row for row in below if row != first]
    return _is_header(first, _tops_and_rests(first, below), hints)


def _tops_and_rests(first: Row, below: list[Row]) -> list[TopAndRest]:
    """The columns that have anything below the first row."""
    cells_by_column = zip(*below, strict=True)
    columns = []
    for top, cells in zip(first, cells_by_column, strict=True):
        rest = [cell for cell in cells if cell]
        if rest:
            columns.append((top, rest))
    return columns


def _is_header(first: Row, columns: list[TopAndRest], hints: Hints) -> bool | None:
    """Weigh the evidence, the strongest first. None if there is none."""
    if any(hints.roles.get(cell.casefold()) for cell in first if not is_number(cell)):
        return True  # The organiser has named one of its columns.
    if is_pandas_header(first) or _is_pandas_numbering(first, columns):
        return True
    if any(_breaks_the_pattern(top, rest) for top, rest in columns if top):
        return True
    if any(_follows_the_pattern(top, rest) for top, rest in columns):
        return False
    if any(hints.is_name(cell) for cell in first):
        return True
    above_sentences = [top for top, rest in columns if is_true_of_most(is_sentence, rest[:SAMPLE_SIZE])]
    if above_sentences:
        return _are_names(above_sentences)
    return None


def _are_names(cells: list[str]) -> bool | None:
    """One word above sentences is a name, and three make a text. Two could be either."""
    if not any(map(is_sentence, cells)):
        return True
    if any(len(cell.split()) > 2 or len(cell) > LONGEST_NAME for cell in cells):
        return False
    return None


def _is_pandas_numbering(first: Row, columns: list[TopAndRest]) -> bool:
    """0, 1, 2... is a record only if each column could hold its number, and no id is then repeated."""
    positions = [str(position) for position in range(len(first))]
    if len(first) < 2 or first != positions:
        return False
    for top, rest in columns:
        has_numbers = any(map(is_number, rest[:SAMPLE_SIZE]))
        would_repeat_an_id = _are_distinct(rest) and top in rest
        if not has_numbers or would_repeat_an_id:
            return True
    return False


def _breaks_the_pattern(top: str, rest: list[str]) -> bool:
    """A word above a column of numbers, or of ids that all have digits."""
    if all(map(is_number, rest)):
        return not is_number(top)
    if len(rest) <= 2 or re.search(r"\d", top):
        return False
    have_digits = all(re.fullmatch(r"\S*\d\S*", cell) for cell in rest[:SAMPLE_SIZE])
    return have_digits and _are_distinct(rest)


def _follows_the_pattern(top: str, rest: list[str]) -> bool:
    """A value that recurs below, or an id like most of those below."""
    if top in rest:
        return True
    return is_true_of_most(lambda cell: are_numbered_alike(top, cell), rest[:SAMPLE_SIZE])


def _are_distinct(cells: list[str]) -> bool:
    return len(set(cells)) == len(cells)
