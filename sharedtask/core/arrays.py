"""NumPy arrays, as the rooms pass them to each other."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def distinct_keys(keys: NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """A row for each distinct key, and which of them each row has. Few keys make this far quicker than np.unique."""
    ordered = np.sort(keys)
    kinds = np.searchsorted(levels := ordered[np.r_[True, ordered[1:] != ordered[:-1]]], keys)
    examples = np.empty(len(levels), dtype=np.intp)
    examples[kinds] = np.arange(len(keys))
    return examples, kinds
