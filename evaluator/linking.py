"""Which items of several tasks are the same, so that a test of their mean swaps them together.

To link items that are in truth independent costs a test next to nothing. To miss a link makes it too bold.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations

import numpy as np

from sharedtask.core.arrays import Array, connected
from sharedtask.evaluator.population import Population

FEWEST_IN_A_TRANSLATION = 20
Links = tuple[Array, Array]
"""Positions in one population, and those of the same items in the other."""


class _Items:
    """A population, with what its items can be told by."""

    def __init__(self, population: Population) -> None:
        self.population = population
        self.split = population.split

    def _positions(self, cells: Sequence[str] | None) -> dict[str, int]:
        """The position of an item that has each cell."""
        if not cells:
            return {}
        cells = list(cells)
        return {cells[row]: position for position, row in enumerate(self.population.rows.tolist()) if cells[row]}

    @cached_property
    def by_id(self) -> dict[str, int]:
        return self._positions(self.split.ids)

    @cached_property
    def by_text(self) -> dict[str, int]:
        return self._positions(self.split.texts)

    @cached_property
    def by_group(self) -> dict[str, int]:
        if self.population.groups is None:
            return {}
        return self._positions(self.split.groups)

    @cached_property
    def by_row(self) -> dict[int, int]:
        return {row: position for position, row in enumerate(self.population.rows.tolist())}


def shared_units(populations: Sequence[Population]) -> list[Array]:
    """For each population, a number for each item's unit. An item or a group that several have gets one number."""
    starts = np.cumsum([0, *(population.units for population in populations)])
    units = [population.units_of_items + start for population, start in zip(populations, starts, strict=False)]
    items = list(map(_Items, populations))
    ones = [np.empty(0, dtype=np.intp)]
    others = [np.empty(0, dtype=np.intp)]
    for first, second in combinations(range(len(populations)), 2):
        here, there = _links(items[first], items[second])
        ones.append(units[first][here])
        others.append(units[second][there])
    number_of = connected(int(starts[-1]), np.concatenate(ones), np.concatenate(others))
    return [number_of[own] for own in units]


def _links(one: _Items, other: _Items) -> Links:
    """By ids, else by groups of one name, else by texts, else by rows if the gold shows a translation."""
    by_id = _matched(one.by_id, other.by_id)
    if len(by_id[0]) and not _only_numbered_alike(one, other, by_id):
        return by_id
    if one.population.task.group == other.population.task.group:
        by_group = _matched(one.by_group, other.by_group)
        if len(by_group[0]):
            return by_group
    by_text = _matched(one.by_text, other.by_text)
    is_mostly_the_same = len(by_text[0]) > min(len(one.by_text), len(other.by_text)) / 2
    if not is_mostly_the_same and _has_the_same_gold(one, other):
        return _matched(one.by_row, other.by_row)
    return by_text


def _matched[Key](ours: dict[Key, int], theirs: dict[Key, int]) -> Links:
    shared = [key for key in ours if key in theirs]
    return np.array([ours[key] for key in shared], dtype=np.intp), np.array(
        [theirs[key] for key in shared], dtype=np.intp
    )


def _only_numbered_alike(one: _Items, other: _Items, links: Links) -> bool:
    """Whether equal ids fall into quite other groups, and have other texts. Linking them would make one unit of all."""
    ours = one.population.groups
    theirs = other.population.groups
    if ours is None or theirs is None or not one.by_text.keys().isdisjoint(other.by_text):
        return False
    pairs = np.unique(np.column_stack([ours[links[0]], theirs[links[1]]]), axis=0)
    return len(pairs) > max(len(np.unique(column)) for column in pairs.T)


def _has_the_same_gold(one: _Items, other: _Items) -> bool:
    if len(one.split) != len(other.split) or len(one.split) < FEWEST_IN_A_TRANSLATION:
        return False
    assert one.split.labels is not None and other.split.labels is not None
    ours = one.population.kind.values(one.split.labels)
    return ours == other.population.kind.values(other.split.labels)
