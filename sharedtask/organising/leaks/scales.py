"""Answers on a scale can be given away by anything that rises with them: rescaled, rounded or put in bands."""

import re
from collections.abc import Sequence

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.reading.columns import distinct_cells
from sharedtask.tasks.kinds.kind import NUMBER

FEWEST_PAIRS = 15
CLOSE = 0.9
"""A correlation of ranks that chance hardly gives so many pairs, and that no input has by nature."""
ITEMS_PER_VALUE = 5


def rise_together(one: Array, other: Array) -> bool:
    """Whether either set of numbers nearly gives the order of the other, or its reverse."""
    if len(one) < FEWEST_PAIRS or np.ptp(one) == 0 or np.ptp(other) == 0:
        return False
    return bool(abs(np.corrcoef(_ranks(one), _ranks(other))[0, 1]) >= CLOSE)


def _ranks(values: Array) -> Array:
    _, level, sizes = np.unique(values, return_inverse=True, return_counts=True)
    middles: Array = (np.cumsum(sizes) - sizes / 2)[level]
    return middles


def follows_the_scale(values: Sequence[str], magnitudes: Array) -> bool:
    """Whether a column is nothing but numbers that rise with the answers, or has a few values that grade them."""
    numbers = _bare_numbers(values)
    if numbers is not None and rise_together(numbers, magnitudes):
        return True
    distinct, codes = distinct_cells(values)
    if ITEMS_PER_VALUE * len(distinct) > len(values):
        return False
    means = np.bincount(codes, _ranks(magnitudes)) / np.bincount(codes)
    return rise_together(means[codes], magnitudes)


def _bare_numbers(values: Sequence[str]) -> Array | None:
    """The mean of each cell's numbers, such as raters' scores. None if any cell has words, or no number."""
    means = []
    for value in values:
        found = re.findall(r"-?\d{1,30}(?:\.\d+)?", value)
        if not found or re.search(r"[^\W\d]", re.sub(NUMBER, "", value)):
            return None
        means.append(sum(map(float, found)) / len(found))
    return np.array(means)
