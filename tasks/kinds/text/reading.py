"""Reading strings. Anything can be one, so a file is a table only by its header or by declaration."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sharedtask.core.errors import Problem, SharedTaskError, count, refuse
from sharedtask.reading.forms import Dialect, Row
from sharedtask.reading.grid import Grid, cut, cut_verbatim
from sharedtask.reading.json_text import json_table
from sharedtask.reading.names import bare_name, key_of
from sharedtask.reading.reader import OwnForms, is_json, is_named_json
from sharedtask.reading.shape import Shape
from sharedtask.reading.structured import JsonCell, cell
from sharedtask.reading.table import Origin, Table, Written, table_of
from sharedtask.tasks.kinds.cells import LINES_KEPT
from sharedtask.tasks.kinds.files import File
from sharedtask.tasks.kinds.nested import is_nested, one_column

LISTED = "\x1e"
"""In front of a cell, it marks JSON that was a list or an object, and no string that looks like one."""
DELIMITERS = "\t,;"
LONGEST_HEADER = 2_000
NUMBERED = re.compile(r"(.*?)_?(?:\d+|(?<=_)[a-z])")


class TextForms(OwnForms):
    """Reads one file."""

    def __init__(self, file: File) -> None:
        self._file = file

    def of_text(self, name: str, text: str) -> Table | None:
        form = self._file.format
        is_a_list = form.type == "lines" or (form.align == "position" and len(form.columns) == 1)
        if is_named_json(name) or (is_json(text, name) and self._is_json_of_records(text, is_a_list)):
            return json_table(name, text, self._file.hints, self.reshaped)
        first_line = text[: text.index("\n")][:LONGEST_HEADER]
        for delimiter in DELIMITERS:
            header = [title.strip().strip('"') for title in first_line.split(delimiter)]
            if self._is_header(header):
                return self._table(name, text, delimiter, header)
        if is_a_list or (not form.columns and form.header):
            return one_column(name, text, "lines", "label" if self._file.has_answers else "text")
        delimiter = form.delimiter if form.delimiter in first_line or "\t" not in first_line else "\t"
        return self._table(name, text, delimiter, None)

    def _is_json_of_records(self, text: str, is_a_list: bool) -> bool:
        """Where answers come one to a line, each may be JSON itself. Records have a field that is named for them."""
        if not is_a_list:
            return True
        keys = re.findall(r'"([^"\\]+)"\s*:', text[:LONGEST_HEADER])
        roles = set(map(self._file.hints.role_of, keys))
        return "id" in roles and bool(roles & {"label", "text"})

    def reshaped(self, value: Any) -> Any:
        """A list of lists has each item's references, and a dict of lists or of strings has them by id."""
        if isinstance(value, list) and all(self._is_one_answer(each) for each in value):
            return [{"label": each} for each in value]
        if not isinstance(value, dict) or any(self._is_a_column(str(key)) for key in value):
            return value
        if all(isinstance(each, list | tuple | str) for each in value.values()):
            return [{"id": key, "label": each} for key, each in value.items()]
        if len(value) == 1 and self._is_a_record(*value.values()):
            return [{"id": key} | record for key, record in value.items()]
        return value

    def _is_one_answer(self, value: Any) -> bool:
        return isinstance(value, list) and (not self._file.is_run or len(value) == 1)

    def _is_a_record(self, value: Any) -> bool:
        return isinstance(value, dict) and "label" in map(self._file.hints.role_of, map(str, value))

    def _is_a_column(self, key: str) -> bool:
        return key == "data" or (self._file.hints.is_name(key) and not any(map(str.isdigit, key)))

    def _is_header(self, titles: Row) -> bool:
        """One name alone may be an answer, unless the form declares it or a header of several is usual."""
        form = self._file.format
        roles = [self._role(title) for title in titles if len(title.split()) <= 2]
        if len(roles) < len(titles):
            return False
        wanted = "label" if self._file.has_answers else "text"
        if len(titles) == 1:
            return form.type == "delimited" and form.header and len(form.columns) == 1 and roles == [wanted]
        known = [role for role in roles if role and role != "index"]
        return (wanted in roles or "gold" in roles or "id" in roles) and (len(known) > 1 or roles[0] in ("id", "index"))

    def _role(self, title: str) -> str:
        match = NUMBERED.fullmatch(bare_name(title))
        if match and match[1] and self._file.hints.role_of(match[1]) in ("label", "gold"):
            return "label"
        return self._file.hints.role_of(title)

    def _table(self, name: str, text: str, delimiter: str, header: Row | None) -> Table:
        form = self._file.format
        dialect = Dialect(delimiter, form.quoting)
        grid = cut_verbatim(text, dialect)
        if grid is None:
            grid = cut(text, dialect._replace(quoting=delimiter != "\t" and form.quoting), name, _never)
        elif len(grid.lines) < text.count("\n"):
            grid = _unless_quotes_join_rows(name, text, delimiter, grid)
        width = len(header or form.columns) or int(grid.widths[0])
        shape = Shape(tuple(header) if header else None, 1 if header else 0, width)
        table = table_of(name, grid, shape, self._file.hints, delimiter)
        _refuse_short_rows(table, grid, shape)
        return replace(table, origin=Origin("delimited", dialect))


def _unless_quotes_join_rows(name: str, text: str, delimiter: str, quoted: Grid) -> Grid:
    """If every line is a whole row by itself, the quote marks that span several are the answers' own."""
    plain = cut(text, Dialect(delimiter, quoting=False), name, _never)
    if quoted.widths[0] == 1 or (plain.widths != quoted.widths[0]).any():
        return quoted
    if delimiter == "\t":
        return plain
    line = int(quoted.lines[np.argmax(np.diff(quoted.lines, append=len(plain.lines) + 1) > 1)])
    cause = "a quote mark could open an answer of several lines, or belong to an answer of one"
    raise SharedTaskError(Problem(cause, "Write it as JSON Lines", name, [line], code="unclosed-quotes"))


def _never(cell: str) -> bool:
    return False


def _refuse_short_rows(table: Table, grid: Grid, shape: Shape) -> None:
    """An answer may be empty, so a row that lacks its cell would pass for one."""
    short = [
        row for row in np.flatnonzero(grid.widths[shape.start :] < shape.width).tolist() if not table.is_blank(row)
    ]
    if short:
        cause = f"{count(len(short), 'row')} with fewer than {count(shape.width, 'field')}"
        lines = table.lines[short[:LINES_KEPT]].tolist()
        remedy = "Give each row all its columns, and quote an answer that has a line break"
        raise SharedTaskError(Problem(cause, remedy, table.name, lines, code="short-rows"))


def with_lists_marked(table: Table, file: File) -> Table:
    """The table with LISTED in front of its lists, and with a gold's numbered columns of references as one of lists."""
    if table.roles or not file.has_answers:
        return table
    names = list(table.header or ())
    numbered = [] if file.is_run else _numbered_references(names, file)
    columns = [cells for column, cells in enumerate(table.columns) if column not in numbered]
    if table.origin.type not in ("delimited", "xlsx"):
        columns = [
            _marked(cells) if file.hints.role_of(name) != "text" else cells
            for name, cells in zip(_titles(table, numbered), columns, strict=True)
        ]
    if not numbered:
        return replace(table, columns=columns)
    rows = zip(*(table.columns[column] for column in numbered), strict=True)
    references = [LISTED + cell([text for text in row if text.strip()] or [""]) for row in rows]
    header = (*_titles(table, numbered), file.format.label or "label")
    origin = table.origin._replace(written=Written(True, tuple(names)))
    return replace(table, header=header, columns=[*columns, references], origin=origin)


def _titles(table: Table, without: list[int]) -> list[str]:
    return [
        table.title(column) if not table.header else table.header[column]
        for column in range(len(table.columns))
        if column not in without
    ]


def _marked(cells: Sequence[str]) -> list[str]:
    return [LISTED + each if isinstance(each, JsonCell) else each for each in cells]


def _numbered_references(names: list[str], file: File) -> list[int]:
    """Columns such as ref1 and ref2, unless the task names one of them or ignores some."""
    if key_of(file.format.label or "label") in map(key_of, names):
        return []
    columns = []
    stems = set()
    for column, name in enumerate(names):
        match = NUMBERED.fullmatch(bare_name(name))
        if match and match[1] and file.hints.role_of(match[1]) in ("label", "gold") and name not in file.format.ignore:
            columns.append(column)
            stems.add(match[1])
    return [column for column, name in enumerate(names) if column in columns or bare_name(name) in stems]


def refuse_lists_as_text(table: Table, cells: Sequence[str]) -> None:
    """A table of text cannot say whether ['a', 'b'] is two references or one."""
    if table.origin.type in ("delimited", "xlsx") and all(
        each.startswith(("['", '["')) and is_nested(each) for each in cells
    ):
        cause = "each answer could be a list, or one text that looks like a list"
        raise refuse(
            cause,
            "Save it as JSON Lines, or write plain texts, with a column for each reference",
            table.name,
            code="ambiguous-list",
        )
