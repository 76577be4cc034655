"""A score is a function of summed per-item statistics. Intervals, tests and boards know no more of a kind than this."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Literal, Self

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.figures import USUAL_DECIMALS, decimals_for, figure

Totals = dict[str, Array]
"""Sums by field. Axis 0 runs over the labels, or has length 1. Any further axes are units, runs or resamples."""
Formula = Callable[[Totals], Array]

FRACTION = (0.0, 1.0)
CORRELATION = (-1.0, 1.0)
DISTANCE = (0.0, math.inf)
UNBOUNDED = (-math.inf, math.inf)
"""The usual `bounds` of a metric."""

LARGER_SAMPLE = 3
ADDED_ITEMS = 3
"""An interval is widened by what this many more items could do to the score."""


@dataclass(frozen=True)
class Metric:
    """A `formula` of the summed `fields`. Its value lies within `bounds`, either of which may be infinite.

    The formula drops axis 0 and keeps the others. It must give a finite number for any resample of the items.
    `needs` is what a run must hold. `condition` says what else the metric takes, if it is not always defined.
    `rows` picks the labels that the formula is given, and is None for them all. If the metric is the share of items
    that are right, `hits` is the field that marks them, and McNemar's test applies.
    """

    title: str
    formula: Formula
    fields: tuple[str, ...]
    bounds: tuple[float, float]
    lower_is_better: bool = False
    needs: Literal["labels", "scores"] = "labels"
    condition: str = ""
    rows: tuple[int, ...] | None = None
    hits: str = ""

    def tally(self, run: "Statistics", units: Array | None = None, fields: Iterable[str] = ()) -> Totals:
        """What the formula reads, or only these `fields` of it, for each item or unit."""
        return self._picked(run.tally(fields or sorted(self.fields), units))

    def totals(self, run: "Statistics") -> Totals:
        """What the formula reads, summed over all the items."""
        return self._picked(run.totals(sorted(self.fields)))

    def _picked(self, totals: Totals) -> Totals:
        if self.rows is None:
            return totals
        return {field: sums[list(self.rows)] for field, sums in totals.items()}

    def score(self, run: "Statistics") -> float:
        """The run's score. Only rounding can take a formula past its bounds."""
        [value] = self.formula(self.totals(run))
        return float(np.clip(value, *self.bounds))

    @property
    def span(self) -> float:
        """The most by which two scores can differ."""
        lowest, highest = self.bounds
        return highest - lowest

    @cached_property
    def own_scale(self) -> float:
        """The size of its largest finite bound. It is 0 for a metric in the gold's units, which may be of any size."""
        return max((abs(bound) for bound in self.bounds if math.isfinite(bound)), default=0.0)

    def decimals(self, score: float) -> int:
        """How many decimals show this score. An error of 0.00002 must not pass for none."""
        if self.own_scale:
            return USUAL_DECIMALS
        return decimals_for(score)

    def text(self, score: float) -> str:
        """A score as people read it."""
        return figure(score, self.decimals(score))


def mean_of(field: str) -> Formula:
    """The formula of a mean over items. It reads `field` and "items"."""
    return partial(_mean, field)


def _mean(field: str, totals: Totals) -> Array:
    return ratio(totals[field][0], totals["items"][0])


def ratio(top: Array, count: Array) -> Array:
    """`top` over a whole number, with 0/0 = 0. For any other divisor, use `quotient`."""
    result: Array = top / np.maximum(count, 1)
    return result


def quotient(top: Array, bottom: Array) -> Array:
    """`top` over `bottom`, or 0 where that is not positive."""
    is_positive = bottom > 0
    divisor = np.where(is_positive, bottom, 1)
    result: Array = np.where(is_positive, top / divisor, 0.0)
    return result


class Statistics(ABC):
    """One run's additive statistics for each item. The field "items" is always 1."""

    shared: Collection[str] = ("items",)
    """The fields that are the same for every run, so that swapping answers need not move them."""
    counts: Collection[str] = ("items",)
    """The fields that hold small whole numbers. They are resampled in float32, and all others in float64."""
    long_tails = False
    """Whether a few items can outweigh all the others, which the tests must then allow for."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def take(self, rows: Array | slice) -> Self:
        """The statistics of these items, each as it was among them all."""

    @abstractmethod
    def tally(self, fields: Iterable[str], units: Array | None = None) -> Totals:
        """Each field for each item, or summed over the items of each unit. `units` counts up from 0, in order."""

    @abstractmethod
    def differs(self, other: Self, metric: Metric) -> Array:
        """For each item, whether swapping it between the two runs could change the metric."""

    @abstractmethod
    def widening(self, metric: Metric) -> tuple[float, float]:
        """The largest fall and rise of the score that ADDED_ITEMS more items could bring.

        A sample says little of the items that are too rare to be in it, and this allows for them.
        """

    @property
    def main(self) -> "Statistics":
        """The statistics that the kind's breakdown by label is made from."""
        return self

    def distinct(self, metric: Metric) -> tuple[Self, Array | slice]:
        """Items that stand for all those with the same statistics, and which of them each item is. It saves time."""
        return self, slice(None)

    def totals(self, fields: Collection[str]) -> Totals:
        """Each field summed over all the items."""
        wanted = [field for field in fields if field not in self._totals]
        if wanted:
            one_unit = np.zeros(len(self), dtype=np.intp)
            self._totals.update(self.tally(wanted, one_unit))
        return {field: self._totals[field] for field in fields}

    @cached_property
    def _totals(self) -> Totals:
        return {}

    def moves(self, metric: Metric, added: "Statistics") -> Array:
        """For each of the `added` items, how the score changes when ADDED_ITEMS copies of it join."""
        totals = metric.totals(self)
        more = metric.tally(added)
        grown = {field: totals[field] + ADDED_ITEMS * more[field] for field in totals}
        changes: Array = metric.formula(grown) - metric.score(self)
        return changes


def fall_and_rise(moves: Array) -> tuple[float, float]:
    """The largest change downwards and the largest upwards, neither less than 0."""
    return max(0.0, -float(moves.min())), max(0.0, float(moves.max()))


def beyond(values: Array) -> float:
    """How far from 0 the farthest value would be in a sample LARGER_SAMPLE times the size.

    The heavier the tail, the further that is past the farthest here. Its weight is Hill's estimate.
    """
    sizes = np.sort(np.abs(values[values != 0]))
    if len(sizes) < 2:
        return float(sizes.sum())
    tail = sizes[-1 - math.isqrt(len(sizes)) :]
    weight = np.mean(np.log(tail[1:]) - np.log(tail[0]))
    return float(sizes[-1] * LARGER_SAMPLE ** min(weight, 1))


class ItemValues(Statistics):
    """Statistics that are one number for each item and field, which is all that most kinds need.

    A field may also be several rows of such numbers.

    `extremes` has the same fields for imagined items, such as one that is wholly wrong. With them a run that made
    no mistake still has an interval.
    """

    long_tails = True

    def __init__(
        self, values: Mapping[str, Array], extremes: Mapping[str, Array] | None = None, shared: Collection[str] = ()
    ) -> None:
        self._values = {field: np.atleast_2d(np.asarray(numbers, dtype=float)) for field, numbers in values.items()}
        self._values["items"] = np.ones_like(next(iter(self._values.values()))[:1])
        self._extremes = extremes
        self.shared = {"items", *shared}

    def __len__(self) -> int:
        return self._values["items"].size

    def has(self, field: str) -> bool:
        """Whether it is one of the fields, other than "items"."""
        return field != "items" and field in self._values

    def take(self, rows: Array | slice) -> Self:
        taken = {field: numbers[:, rows] for field, numbers in self._values.items()}
        return type(self)(taken, self._extremes, self.shared)

    def tally(self, fields: Iterable[str], units: Array | None = None) -> Totals:
        if units is None:
            return {field: self._values[field] for field in fields}
        starts = np.flatnonzero(np.diff(units, prepend=-1))
        return {field: np.add.reduceat(self._values[field], starts, axis=1) for field in fields}

    def differs(self, other: Self, metric: Metric) -> Array:
        by_field = [self._values[field] != other._values[field] for field in metric.fields]
        differing: Array = np.vstack(by_field).any(axis=0)
        return differing

    def widening(self, metric: Metric) -> tuple[float, float]:
        """The added items are like any that the run has, or like one of the extremes."""
        moves = self.moves(metric, self)
        if self._extremes:
            moves = np.append(moves, self.moves(metric, ItemValues(self._extremes)))
        return fall_and_rise(moves)


class Combined(Statistics):
    """Some statistics, and `extra` fields for other metrics. If the `extra_decides`, the official one is such."""

    def __init__(self, first: Statistics, extra: ItemValues, *, extra_decides: bool) -> None:
        self._first = first
        self._extra = extra
        self._extra_decides = extra_decides
        self.shared = {*first.shared, *extra.shared}
        self.counts = first.counts
        self.long_tails = extra_decides or first.long_tails

    @property
    def main(self) -> Statistics:
        return self._first.main

    def __len__(self) -> int:
        return len(self._first)

    def take(self, rows: Array | slice) -> Self:
        return type(self)(self._first.take(rows), self._extra.take(rows), extra_decides=self._extra_decides)

    def _holder(self, *fields: str) -> Any:
        return self._extra if any(map(self._extra.has, fields)) else self._first

    def tally(self, fields: Iterable[str], units: Array | None = None) -> Totals:
        return {field: self._holder(field).tally([field], units)[field] for field in fields}

    def differs(self, other: Self, metric: Metric) -> Array:
        differing: Array = self._holder(*metric.fields).differs(other._holder(*metric.fields), metric)
        return differing

    def widening(self, metric: Metric) -> tuple[float, float]:
        holder: Statistics = self._holder(*metric.fields)
        return holder.widening(metric)
