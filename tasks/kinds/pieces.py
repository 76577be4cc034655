"""Items that take several rows of a file, as a sentence's tokens and a query's candidates do."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import Problem, SharedTaskError
from sharedtask.reading.names import key_of
from sharedtask.reading.table import Table
from sharedtask.tasks.kinds.cells import LINES_KEPT
from sharedtask.tasks.kinds.files import File
from sharedtask.tasks.task import Task

PART_NAMES = ("part", "usage", "split")


def gathered(pieces: Table, starts: Sequence[int], columns: Mapping[str, Sequence[str]]) -> Table:
    """A row for each item, whose `pieces` stand together from these starts.

    A column that is called id or text has that role. In place of an answer, a row says which pieces are its own.
    """
    ranges = [f"{start}:{end}" for start, end in pairwise([*starts, len(pieces)])]
    names = ("label", *columns)
    roles = tuple(map(_role_of, names))
    lines = pieces.lines[np.minimum(np.array(starts, dtype=np.intp), len(pieces) - 1)]
    cells = [ranges, *columns.values()]
    return replace(pieces, header=names, columns=cells, lines=lines, roles=roles, pieces=pieces)


def _role_of(name: str) -> str:
    if name in ("id", "label", "text"):
        return name
    return "part" if key_of(name) in PART_NAMES else "other"


def _bounds(table: Table) -> Array:
    return np.array(":".join(table.columns[0]).split(":"), dtype=np.intp).reshape(-1, 2).T


def ranges_in(table: Table) -> list[slice]:
    """Each row's pieces, in a table that was `gathered`."""
    return list(map(slice, *_bounds(table).tolist()))


def in_use(table: Table) -> Array:
    """For each piece, whether its item is still in the table."""
    assert table.pieces is not None
    starts, ends = _bounds(table)
    size = len(table.pieces) + 1
    open_items = np.cumsum(np.bincount(starts, minlength=size) - np.bincount(ends, minlength=size))
    is_used: Array = open_items[:-1] > 0
    return is_used


def facts_wanted(task: Task, file: File) -> list[str]:
    """The names of the columns that say something of a whole item."""
    names = [task.group, task.part_column, task.mean_over, *file.format.where, *task.format.where]
    if not file.is_run:
        names += PART_NAMES
    return list(dict.fromkeys(key_of(name) for name in names if name))


def for_each_item(pieces: Table, title: str, cells: Sequence[str], starts: Sequence[int]) -> list[str]:
    """An item's value of a column, which is on its first row. Its other rows may repeat it or leave it blank."""
    cells = [cell.strip() for cell in cells]
    values = []
    at_odds = []
    for start, end in pairwise([*starts, len(cells)]):
        values.append(cells[start])
        at_odds += [row for row in range(start, end) if cells[row] not in ("", cells[start])]
    if at_odds:
        lines = pieces.lines[at_odds[:LINES_KEPT]].tolist()
        cause = f"the rows of one item differ in the column {title!r}"
        raise SharedTaskError(Problem(cause, "Make them agree", pieces.name, lines, code="uneven-item"))
    return values
