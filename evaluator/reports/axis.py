"""The scale on which a page draws all the intervals. It fits scores of any size and sign."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from sharedtask.tasks.kinds.statistics import Metric

MOST_STEPS = 5
FEW_LABELS = 4
LONGEST_LABEL = 5
SLACK = 1e-9
"""A score this close to a tick, in steps, is on it."""


@dataclass(frozen=True)
class Axis:
    """It runs from `first` times `step` to `last` times it."""

    first: int
    last: int
    step: float

    def at(self, value: float) -> float:
        """How far along a value is, in percent."""
        return round(100 * (value / self.step - self.first) / (self.last - self.first), 1)

    @property
    def ticks(self) -> list[float]:
        return [number * self.step for number in range(self.first, self.last + 1)]

    @property
    def labels(self) -> list[tuple[float, str]]:
        """Where ticks are labelled, and how. Long labels stand at every second tick, so that they do not touch."""
        labels = [(self.at(tick), _short(tick)) for tick in self.ticks]
        is_crowded = len(labels) > FEW_LABELS and any(len(text) > LONGEST_LABEL for _, text in labels)
        return labels[::2] if is_crowded else labels


def _short(tick: float) -> str:
    """Such as 0.25, 300 or 1.2e10."""
    digits, _, exponent = f"{tick:g}".partition("e")
    if exponent:
        return f"{digits}e{int(exponent)}"
    return digits


def axis_of(metric: Metric, values: Sequence[float]) -> Axis:
    """The axis with round ticks that holds the values. Its step is never finer than their intervals are printed."""
    low = min(values)
    high = max(values)
    step = _step(high - low, finest_power=1 - metric.decimals(max(abs(low), abs(high))))
    first = math.floor(low / step + SLACK)
    last = math.ceil(high / step - SLACK)
    return Axis(min(first, last - 1), last, step)


def _step(width: float, finest_power: int) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that covers the width in a few steps."""
    steps = (float(f"{digit}e{power}") for power in count(finest_power) for digit in (1, 2, 5))
    return next(step for step in steps if width / step <= MOST_STEPS)
