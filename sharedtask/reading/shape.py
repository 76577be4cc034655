"""Where the table is in a grid of cells, and whether a file has one of the declared forms."""

from collections.abc import Sequence
from typing import NamedTuple

from sharedtask.reading.cells import column_numbers, flag, is_comment, trimmed
from sharedtask.reading.forms import Form, Row
from sharedtask.reading.hints import Hints
from sharedtask.reading.names import title_of


class Shape(NamedTuple):
    """`start` is the position of the first record. `spill` is the column that may hold the delimiter unquoted."""

    header: tuple[str, ...] | None
    start: int
    width: int
    spill: int | None = None


def titles(header: Row) -> Row:
    """What the columns under a header are called, less the blank names at its end."""
    return [title_of(name, column) for column, name in enumerate(trimmed(header))]


def spill_column(roles: Sequence[str], hints: Hints) -> int | None:
    """The text, or else a list of labels at the end of the row."""
    if "text" in roles:
        return roles.index("text")
    ends_in_label = len(roles) > 0 and roles[-1] == "label"
    if hints.lists and ends_in_label:
        return len(roles) - 1
    return None


def declared_shape(rows: list[Row], form: Form, hints: Hints) -> Shape | None:
    """The shape that `form` declares, if a file's first rows have it."""
    if not form.columns:
        return None
    if form.header:
        return _under_header(rows, form, hints)
    return _without_header(rows, form, hints)


def _under_header(rows: list[Row], form: Form, hints: Hints) -> Shape | None:
    """The shape below the first row that names the form's columns, unless a record comes before it."""
    for position, row in enumerate(rows):
        if len(row) == 1 and "\t" in row[0]:
            return None  # Its tabs are separators, which trimming the names would hide.
        named = form.named_by(titles(row))
        if named is None:
            if hints.is_record(row):
                return None
            continue
        start = position + 1
        if start < len(rows) and _lacks_flags(rows[start], named):
            return None  # It may be a record that lists every label.
        return Shape(tuple(row), start, len(row), spill_column(named.roles, hints))
    return None


def _lacks_flags(row: Row, form: Form) -> bool:
    """Whether the form has columns of flags, and the row has a flag in none of them."""
    if "flag" not in form.roles:
        return False
    return all(flag(cell) is None for cell in _cells_in_roles(row, form, "flag"))


def _cells_in_roles(row: Row, form: Form, *roles: str) -> Row:
    return [cell for cell, role in zip(row, form.roles, strict=False) if role in roles]


def _without_header(rows: list[Row], form: Form, hints: Hints) -> Shape | None:
    """The shape from the first row on, if every row is a record of the form."""
    if hints.vocabulary is None:
        if form.roles != ("text",):
            return None  # With no answers to look for, nothing shows that the form fits.
        return Shape(None, 0, 1, spill=0)
    width = form.width
    first = rows[0]
    if len(first) != width:
        return None
    if is_comment(first[0]) or not hints.is_record(first):
        return None
    if first == column_numbers(width):
        return None  # It may be the header that pandas writes.
    filled = [row for row in rows if trimmed(row)]
    if not all(_has_form(row, form, hints) for row in filled):
        return None
    return Shape(None, 0, width, spill_column(form.roles[:width], hints))


def _has_form(row: Row, form: Form, hints: Hints) -> bool:
    """Whether the row has the form's width, and an answer or a blank wherever the form has an answer."""
    if len(row) != form.width:
        return False
    answers = _cells_in_roles(row, form, "label", "flag")
    return all(hints.is_answer(cell) or not cell.strip() for cell in answers)
