"""NumPy arrays, as the rooms pass them to each other."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def distinct_keys(keys: NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """A row for each distinct key, and which of them each row has. Few keys make this far quicker than np.unique."""
    ordered = np.sort(keys)
    is_new = np.r_[True, ordered[1:] != ordered[:-1]]
    distinct = ordered[is_new]
    groups = np.searchsorted(distinct, keys)
    examples = np.empty(len(distinct), dtype=np.intp)
    examples[groups] = np.arange(len(keys))  # Each row writes itself in as its group's example, and one stays.
    return examples, groups


def spread(values: Array, rows: Array, size: int) -> Array:
    """An array of `size` rows, with the values at these `rows` and zeros elsewhere, or else the first object."""
    whole = np.zeros((size, *values.shape[1:]), dtype=values.dtype)
    if values.dtype == object:
        whole[:] = values[:1]
    whole[rows] = values
    return whole


def connected(size: int, ones: Array, others: Array) -> Array:
    """For each of `size` nodes, the lowest one that it is linked to, by the links from `ones` to `others`.

    SciPy has this too, but `score` has no time to import it.
    """
    lowest = np.arange(size)
    while (lowest[ones] != lowest[others]).any():
        ends = np.stack([lowest[ones], lowest[others]])
        np.minimum.at(lowest, ends.max(axis=0), ends.min(axis=0))
        while (lowest[lowest] != lowest).any():
            lowest = lowest[lowest]
    return lowest


def objects(values: Collection[Any]) -> Array:
    """An array with a row for each value, even if they are all tuples of one length."""
    return np.fromiter(values, dtype=object, count=len(values))
