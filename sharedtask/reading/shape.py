"""Where the table is in a grid of cells, and whether a file has one of the declared forms."""

from collections.abc import Sequence
from typing import NamedTuple

from sharedtask.reading.cells import flag, is_comment, trimmed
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
    return [title_of(name, column) for column, name in enumerate(trimmed(header))]


def spill_column(roles: Sequence[str], hints: Hints) -> int | None:
    """The text, or else a list of labels at the end of the row."""
    if "text" in roles:
        return roles.index("text")
    if hints.several and roles and roles[-1] == "label":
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
    for position, row in enumerate(rows):
        if any("\t" in cell for cell in row) and len(row) == 1:
            return None  # Its tabs are separators, which trimming the names would hide.
        named = form.named_by(titles(row))
        if named is None and hints.is_record(row):
            return None
        if named is None:
            continue
        below = rows[position + 1 : position + 2]
        if "flag" in named.roles and not all(_has_flags(other, named) for other in below):
            return None  # It may be a record that lists every label.
        return Shape(tuple(row), position + 1, len(row), spill_column(named.roles, hints))
    return None


def _has_flags(row: Row, form: Form) -> bool:
    return any(flag(cell) is not None for cell, role in zip(row, form.roles, strict=False) if role == "flag")


def _without_header(rows: list[Row], form: Form, hints: Hints) -> Shape | None:
    if hints.vocabulary is None:
        if form.roles != ("text",):
            return None  # With no answers to look for, nothing shows that the form fits.
        return Shape(None, 0, 1, spill=0)
    width = form.width
    if len(rows[0]) != width or is_comment(rows[0][0]) or not hints.is_record(rows[0]):
        return None
    if rows[0] == list(map(str, range(width))):
        return None  # It may be the header that pandas writes.
    filled = [row for row in rows if trimmed(row)]
    if not all(_has_form(row, form, hints) for row in filled):
        return None
    return Shape(None, 0, width, spill_column(form.roles[:width], hints))


def _has_form(row: Row, form: Form, hints: Hints) -> bool:
    if len(row) != form.width:
        return False
    answers = [cell for cell, role in zip(row, form.roles, strict=False) if role in ("label", "flag")]
    return all(hints.is_answer(cell) or not cell.strip() for cell in answers)
