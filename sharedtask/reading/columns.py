"""Quick answers about a whole column of cells. Other rooms ask here, and never see how the cells are stored."""

from collections.abc import Sequence

from sharedtask.core.arrays import Array
from sharedtask.reading.packed import PackedCells


def distinct_cells(column: Sequence[str]) -> tuple[list[str], Array]:
    """The distinct cells, and for each row the position of its cell among them."""
    return PackedCells.of(column).distinct()


def compact(column: Sequence[str]) -> Sequence[str]:
    """The same cells, in the form that the questions here are quickest on. It remembers their answers."""
    return PackedCells.of(column)


def unusual_rows(column: Sequence[str]) -> Array:
    """The rows whose cell is anything but a short run of visible ASCII with no quote or comment mark in it."""
    return PackedCells.of(column).unusual


def cells_at(column: Sequence[str], rows: Array) -> Sequence[str]:
    """The cells of these rows."""
    return PackedCells.of(column)[rows]


def rows_with(column: Sequence[str], cell: str) -> list[int]:
    """The rows that hold exactly this cell."""
    return PackedCells.of(column).rows_with(cell)
