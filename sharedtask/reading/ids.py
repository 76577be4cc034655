"""Joining two lists of ids quickly and exactly."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sharedtask.reading.packed import PackedCells


class IdIndex:
    """Ids in an order that depends on the ids alone, whatever the order of the file's rows.

    Sorting their hashes in NumPy is many times faster than a dict of a million strings. Equality is always decided
    on the ids' bytes.
    """

    def __init__(self, ids: Sequence[str]) -> None:
        self._cells = PackedCells.of(ids)
        self.order = self._cells.order

    @property
    def hashes(self) -> NDArray[np.uint64]:
        """A hash of each id. Gold hashes are made from these, so they may never change."""
        return self._cells.hashes

    @property
    def may_repeat(self) -> bool:
        """False proves that no id comes twice. True may be two ids with one hash."""
        hashes = self._cells.hashes[self.order]
        return bool((hashes[1:] == hashes[:-1]).any())

    def shares_any(self, other: "IdIndex") -> bool:
        """Whether any id is in both."""
        if self._cells[self.order[0]] == other._cells[other.order[0]]:  # As for any valid run.
            return True
        return not set(self._cells).isdisjoint(other._cells)

    def likely_rows(self, ids: Sequence[str]) -> NDArray[np.intp]:
        """For each of the `ids`, the row here that has its hash, or -1. This only sorts rows; it is no join."""
        hashes = PackedCells.of(ids).hashes
        places = np.searchsorted(self.hashes, hashes, sorter=self.order)
        rows = self.order.take(places, mode="clip")
        return np.where(self.hashes[rows] == hashes, rows, -1)

    def rows_in(self, other: "IdIndex") -> NDArray[np.intp] | None:
        """For each of these ids, its row in `other`; None unless the two hold the very same ids."""
        if len(self.order) != len(other.order):
            return None
        rows = np.empty_like(self.order)
        rows[self.order] = other.order  # The same ids sort alike, so the nth of these is the nth of those.
        paired_words = other._cells.words.take(rows, axis=0)
        if not np.array_equal(self._cells.words, paired_words):
            return None
        if not np.array_equal(self._cells.lengths, other._cells.lengths[rows]):  # A word's padding is NULs too.
            return None
        return rows
