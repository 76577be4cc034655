"""Answers that are lists or objects, as JSON, Python or NumPy writes them into a cell."""

import json
import re
import warnings
from typing import Any

import numpy as np

from sharedtask.reading.forms import Dialect
from sharedtask.reading.grid import first_lines
from sharedtask.reading.reader import OwnForms
from sharedtask.reading.table import Origin, Table, Written

OPENINGS = ("[", "(", "{")
ID_AND_LIST = re.compile(r"[^\s,\[{\"]+, ?\[[^\t]*\] *")
NUMPY_SCALAR = re.compile(r"np\.\w+\(([^()]*)\)")
MISSING_COMMA = re.compile(r"(?<=[\w.\]'])\s+(?=[\w.\['-])")


def nested(cell: str) -> Any:
    """The list or dict in a cell. It raises ValueError for any other cell. Numbers in it may be strings."""
    cell = cell.strip()
    if not cell.startswith(OPENINGS):
        raise ValueError(cell)
    try:
        return json.loads(cell)
    except (ValueError, RecursionError):
        return _as_python_writes_it(cell)


def _as_python_writes_it(cell: str) -> Any:
    from ast import literal_eval

    cell = NUMPY_SCALAR.sub(r"\1", cell)
    if "," not in cell:
        cell = MISSING_COMMA.sub(",", cell)
    try:
        with warnings.catch_warnings(action="ignore"):
            value = literal_eval(cell)
    except (SyntaxError, TypeError, MemoryError, RecursionError) as error:
        raise ValueError(cell) from error
    if not isinstance(value, list | tuple | set | dict):
        raise ValueError(cell)
    return value if isinstance(value, dict) else list(value)


def is_nested(cell: str) -> bool:
    """Whether `nested` takes the cell."""
    try:
        nested(cell)
    except ValueError:
        return False
    return True


def one_column(name: str, text: str, file_type: str, role: str = "label") -> Table:
    """A table with a row for each line of a text, blank ones too."""
    cells = text[:-1].split("\n")
    return Table(name, (role,), [cells], np.arange(1, len(cells) + 1), origin=Origin(file_type), roles=(role,))


class ListsOnLines(OwnForms):
    """A list on each line, alone or after an id, which its commas must not cut."""

    def of_text(self, name: str, text: str) -> Table | None:
        head = first_lines(text).split("\n")
        lines = [line for line in head if line.strip()]
        if len(lines) < 2:
            return None
        if all(line.startswith("[") and line.rstrip().endswith("]") for line in lines[:2]):
            return one_column(name, text, "jsonl")
        if all(ID_AND_LIST.fullmatch(line) for line in lines):
            return _ids_and_lists(name, text)
        return None


def _ids_and_lists(name: str, text: str) -> Table:
    ids, _, lists = zip(*(line.partition(",") for line in text[:-1].split("\n")), strict=True)
    origin = Origin("delimited", Dialect(",", quoting=False), written=Written(False, ("id", "label")))
    names = ("id", "label")
    return Table(name, names, [ids, lists], np.arange(1, len(ids) + 1), origin=origin, roles=names)
