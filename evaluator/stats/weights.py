"""The random weights of the units in each resample. They come a block at a time, and no block size changes them."""

import math
from collections.abc import Callable

import numpy as np

from sharedtask.core.arrays import Array

MOST_ENUMERATED = 30
WORD_BITS = 64
DRAWN_AT_ONCE = 512

Seed = int | list[int]
Weights = Callable[[int], Array]
"""Gives the next so many units' weights, shape (units, resamples)."""


def can_try_every_swap(units: int, resamples: int) -> bool:
    """The swap that changes nothing is not tried. It is the "+ 1" in each p-value."""
    return units <= MOST_ENUMERATED and 2**units - 1 <= resamples


def swap_masks(units: int, resamples: int, seed: int) -> tuple[Weights, int]:
    """Whether each unit is swapped, and the number of resamples: every possible swap, if there are no more."""
    if can_try_every_swap(units, resamples):
        return _every_swap(units), 2**units - 1
    return random_swaps(resamples, seed), resamples


def _every_swap(units: int) -> Weights:
    """Resample n swaps the units whose bits are set in n."""
    patterns = np.arange(1, 2**units)
    bits = iter(range(units))

    def draw(count: int) -> Array:
        return np.array([(patterns >> next(bits)) & 1 for _ in range(count)])

    return draw


def random_swaps(resamples: int, seed: Seed) -> Weights:
    """Raw PCG64 bits, a whole number of words for each unit, so that NumPy's version does not matter."""
    stream = np.random.PCG64(seed)
    words = math.ceil(resamples / WORD_BITS)

    def draw(count: int) -> Array:
        raw = stream.random_raw(count * words).astype("<u8")
        return np.unpackbits(raw.view(np.uint8).reshape(count, -1), axis=1, count=resamples)

    return draw


def bootstrap_weights(units: int, resamples: int, seed: Seed) -> Weights:
    """How often each unit is drawn: a multinomial, dealt out unit by unit."""
    generator = np.random.default_rng(seed)
    units_left = iter(range(units, 0, -1))
    undrawn = np.full(resamples, units)

    def draw(count: int) -> Array:
        weights = np.empty((count, resamples), dtype=np.float32)
        for unit in range(count):
            drawn = generator.binomial(undrawn, 1 / next(units_left))
            weights[unit] = drawn
            np.subtract(undrawn, drawn, out=undrawn)
        return weights

    return draw


def of_some_units(weights: Weights, units: Array) -> Weights:
    """The weights of these units alone, which are in rising order. Those of the others are drawn and dropped."""
    drawn = 0
    given = 0

    def draw(count: int) -> Array:
        nonlocal drawn, given
        wanted = units[given : given + count]
        given += count
        pieces = []
        while drawn <= wanted[-1]:
            size = min(DRAWN_AT_ONCE, int(wanted[-1]) + 1 - drawn)
            inside = wanted[(wanted >= drawn) & (wanted < drawn + size)]
            pieces.append(weights(size)[inside - drawn])
            drawn += size
        return np.concatenate(pieces)

    return draw
