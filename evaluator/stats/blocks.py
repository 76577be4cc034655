"""Working through the units a block at a time, so that memory does not grow with their number."""

import numpy as np

from sharedtask.core.arrays import Array


def unit_count(items: int, groups: Array | None) -> int:
    """`groups` holds each item's group, numbered from 0 and in order, or is None where the item is the unit."""
    return items if groups is None else int(groups[-1]) + 1


def unit_blocks(items: int, groups: Array | None, size: int) -> list[tuple[slice, Array]]:
    """For each block of `size` units: its items, and their units numbered from 0."""
    units = np.arange(items) if groups is None else groups
    starts = np.searchsorted(units, np.arange(0, units[-1] + 1, size)).tolist()
    return [
        (slice(start, end), units[start:end] - units[start])
        for start, end in zip(starts, [*starts[1:], items], strict=True)
    ]
