"""Working through the units a block at a time, so that memory does not grow with their number."""

import numpy as np

from sharedtask.core.arrays import Array


def unit_count(items: int, groups: Array | None) -> int:
    """`groups` holds each item's group, numbered from 0 and in order, or is None where the item is the unit."""
    if groups is None:
        return items
    return int(groups[-1]) + 1


def units_of(items: int, groups: Array | None) -> Array:
    """Each item's unit."""
    if groups is None:
        return np.arange(items)
    return groups


def unit_blocks(items: int, groups: Array | None, size: int) -> list[tuple[slice, Array]]:
    """For each block of `size` units: its items, and their units numbered from 0."""
    units = units_of(items, groups)
    first_units = np.arange(0, units[-1] + 1, size)
    starts = np.searchsorted(units, first_units).tolist()
    ends = [*starts[1:], items]
    return [(slice(start, end), units[start:end] - units[start]) for start, end in zip(starts, ends, strict=True)]
