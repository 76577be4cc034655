"""Scores of any size, as people read them."""

import math

USUAL_DECIMALS = 4
FEWEST_DIGITS = 3
MOST_DIGITS = 7
MOST_DECIMALS = 10
LARGEST_IN_FULL = 1e12
"""Past these two, a figure is written with an exponent."""


def decimals_for(value: float) -> int:
    """The usual four decimals: more to give a small value three digits, and fewer to keep a large one to seven."""
    if not value:
        return USUAL_DECIMALS
    leading_place = math.floor(math.log10(abs(value)))
    fewest = max(0, FEWEST_DIGITS - 1 - leading_place)
    most = MOST_DIGITS - 1 - leading_place
    return max(fewest, min(USUAL_DECIMALS, most))


def figure(value: float, decimals: int = USUAL_DECIMALS, *, signed: bool = False) -> str:
    """The value with this many decimals, or with an exponent where that would be too long to read."""
    sign = "+" if signed else "-"
    if decimals > MOST_DECIMALS or abs(value) >= LARGEST_IN_FULL:
        return f"{value:{sign}.{FEWEST_DIGITS}e}"
    return f"{value:{sign}.{max(decimals, 0)}f}"
