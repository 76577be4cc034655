"""The statistics of entities. An entity is right if its start, its end and its label are all the gold's."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.tasks.kinds.classification.metrics import PER_LABEL
from sharedtask.tasks.kinds.statistics import FRACTION, Metric, Statistics, Totals, fall_and_rise, ratio

Entity = tuple[int, int, int]
"""Its start, its end, which is outside it, and its label's position."""
Entities = tuple[Entity, ...]
"""Those of one item, sorted."""
LARGEST_ITEMS = 50
"""An added item may be like one of this many of the run's own, those with the most errors."""


def _overlap_f1(totals: Totals) -> Array:
    return ratio(2 * totals["overlapping"][0], totals["entities"][0])


OVERLAP_F1 = Metric("overlap F1", _overlap_f1, ("overlapping", "entities"), FRACTION)


class ItemLabels(NamedTuple):
    """Some labels for each item: those of item n are `labels[starts[n] : ends[n]]`."""

    labels: Array
    starts: Array
    ends: Array

    @classmethod
    def of(cls, by_item: Sequence[Iterable[Entity]]) -> Self:
        lists = [[label for _, _, label in entities] for entities in by_item]
        sizes = np.fromiter(map(len, lists), dtype=np.intp, count=len(lists))
        ends = np.cumsum(sizes)
        return cls(np.fromiter(chain.from_iterable(lists), dtype=np.intp), ends - sizes, ends)

    @property
    def sizes(self) -> Array:
        sizes: Array = self.ends - self.starts
        return sizes

    def take(self, rows: Array | slice) -> Self:
        return type(self)(self.labels, self.starts[rows], self.ends[rows])

    def sums(self, size: int, units: Array, count: int) -> Array:
        """How often each of `size` labels occurs in each of `count` units."""
        sizes = self.sizes
        packed_starts = np.cumsum(sizes) - sizes
        places = np.repeat(self.starts - packed_starts, sizes) + np.arange(sizes.sum())
        cells = self.labels[places] * count + np.repeat(units, sizes)
        return np.bincount(cells, minlength=size * count).reshape(size, count)


@dataclass(frozen=True)
class EntityCounts(Statistics):
    """The labels of each item's entities, for each of PER_LABEL, and its credit for those that overlap the gold's."""

    by_field: Mapping[str, ItemLabels]
    overlapping: Array
    size: int

    shared = ("gold", "items")
    counts = (*PER_LABEL, "entities", "overlapping", "items")  # Halves are exact in float32 too.
    long_tails = True

    @classmethod
    def of(cls, gold: Sequence[Entities], run: Sequence[Entities], size: int, *, partial: bool = False) -> Self:
        """`partial` is the other way to credit an overlap."""
        right = [set(ours).intersection(theirs) if ours else () for ours, theirs in zip(run, gold, strict=True)]
        by_field = {"tp": ItemLabels.of(right), "predicted": ItemLabels.of(run), "gold": ItemLabels.of(gold)}
        credits = [_credit(theirs, ours, partial=partial) for ours, theirs in zip(run, gold, strict=True)]
        return cls(by_field, np.array(credits, dtype=float), size)

    def __len__(self) -> int:
        return len(self.overlapping)

    def take(self, rows: Array | slice) -> Self:
        by_field = {field: labels.take(rows) for field, labels in self.by_field.items()}
        return replace(self, by_field=by_field, overlapping=self.overlapping[rows])

    def tally(self, fields: Iterable[str], units: Array | None = None) -> Totals:
        if units is None:
            units = np.arange(len(self))
        count = int(units[-1]) + 1
        totals = {}
        for field in fields:
            if field in PER_LABEL:
                totals[field] = self.by_field[field].sums(self.size, units, count).astype(float)
            else:
                totals[field] = np.bincount(units, self._per_item(field), count)[None].astype(float)
        return totals

    def _per_item(self, field: str) -> Array:
        if field == "items":
            return np.ones(len(self))
        if field == "overlapping":
            return self.overlapping
        entities: Array = self.by_field["gold"].sizes + self.by_field["predicted"].sizes
        return entities

    def differs(self, other: Self, metric: Metric) -> Array:
        differing: Array = self.overlapping != other.overlapping
        for field in ("tp", "predicted"):
            differing |= self._keys(field) != other._keys(field)
        return differing

    def _keys(self, field: str) -> Array:
        """For each item, a number that only the same labels are likely to share."""
        labels = self.by_field[field]
        weights = np.random.PCG64(0).random_raw(self.size)
        running = np.cumsum(np.append(np.uint64(0), weights[labels.labels]))
        keys: Array = running[labels.ends] - running[labels.starts]
        return keys

    def widening(self, metric: Metric) -> tuple[float, float]:
        """An added item has one entity that is right, false or missed, or is like the run's own worst."""
        one: list[Entities] = [((0, 1, label),) for label in range(self.size)]
        none: list[Entities] = [()] * self.size
        added = [type(self).of(gold, run, self.size) for gold, run in [(one, one), (none, one), (one, none)]]
        errors = self._per_item("entities") - 2 * self.by_field["tp"].sizes
        added.append(self.take(np.argsort(errors, kind="stable")[-LARGEST_ITEMS:]))
        return fall_and_rise(np.concatenate([self.moves(metric, items) for items in added]))


def _credit(gold: Entities, run: Entities, *, partial: bool) -> float:
    """The run's entities take the gold's in turn, each one that it overlaps, as in nervaluate."""
    if not gold or not run:
        return 0.0
    if gold == run:
        return float(len(gold))
    credit = 0.0
    free: list[Entity] = []
    waiting = list(reversed(gold))
    for entity in run:
        start, end, _ = entity
        while waiting and waiting[-1][0] < end:
            free.append(waiting.pop())
        free = [other for other in free if other[1] > start]
        if touched := [other for other in free if other[0] < end]:
            taken, worth = _by_bounds(entity, touched) if partial else _by_type(entity, touched)
            free.remove(taken)
            credit += worth
    return credit


def _by_type(entity: Entity, touched: list[Entity]) -> tuple[Entity, float]:
    """The nearest with its label is a hit. Failing that, it uses up the first."""
    start, end, label = entity
    alike = [other for other in touched if other[2] == label]
    if not alike:
        return touched[0], 0.0
    return min(alike, key=lambda other: abs(other[0] - start) + abs(other[1] - end)), 1.0


def _by_bounds(entity: Entity, touched: list[Entity]) -> tuple[Entity, float]:
    """Whatever the labels, the same bounds are a hit, and any others half of one."""
    for other in touched:
        if other[:2] == entity[:2]:
            return other, 1.0
    return touched[0], 0.5
