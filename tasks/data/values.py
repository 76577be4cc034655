"""Turning columns of strings into ids and scores, with a problem for the cells that will not turn."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from sharedtask.core import limits
from sharedtask.core.arrays import Array
from sharedtask.core.wording import Note
from sharedtask.reading.cells import is_number
from sharedtask.reading.columns import compact, unusual_rows
from sharedtask.reading.table import Table
from sharedtask.tasks.kinds.cells import Complaint, Remarks

INVISIBLE = "\ufeff\u200b "
"""A byte order mark, a zero-width space, and the spaces that they may hide."""
NO_ID = Complaint("blank-id", "row", "without an id", "Give every row its id")
LONG_ID = Complaint("long-id", "id", f"over the limit of {limits.ID_CHARACTERS} characters", "Is this the id column?")
NO_NUMBER = Complaint("unreadable-score", "score", "that cannot be read as a number")


def read_ids(table: Table, column: int, remarks: Remarks) -> Sequence[str]:
    """The ids, without the spaces and invisible marks around them."""
    cells = table.columns[column]
    compacted = compact(cells)
    if len(unusual_rows(compacted)) == 0:
        return compacted
    ids = list(map(str.strip, cells))
    if not "".join(ids).isascii():
        ids = [unicodedata.normalize("NFC", value).strip(INVISIBLE) for value in ids]
    if ids != cells:
        remarks.notes.append(Note("trimmed the ids", code="trimmed-ids"))
    lengths = np.fromiter(map(len, ids), dtype=np.intp, count=len(ids))
    remarks.complain(lengths == 0, NO_ID)
    is_too_long = lengths > limits.ID_CHARACTERS
    if is_too_long.any():
        remarks.complain(is_too_long, LONG_ID)
        ids = [value[: limits.ID_CHARACTERS] for value in ids]
    return ids


def read_scores(table: Table, columns: Sequence[int], remarks: Remarks) -> Array:
    """A row of scores for each item."""
    scores = np.array([numbers_of(table.columns[column]) for column in columns], dtype=float).T
    is_readable = np.isfinite(scores).all(axis=1)
    remarks.complain(~is_readable, NO_NUMBER, columns[0])
    return scores


def numbers_of(cells: Sequence[str]) -> list[float]:
    """NaN for a cell that is no number. A decimal comma is read as a point."""
    try:
        return list(map(float, cells))
    except ValueError:
        return list(map(_number_or_nan, cells))


def _number_or_nan(cell: str) -> float:
    if is_number(cell):
        return float(cell.replace(",", "."))
    return np.nan
