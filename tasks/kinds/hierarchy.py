"""Labels that have parents. A node is one of the task's labels, or a parent that is never an answer."""

import hashlib
import json
from collections.abc import Iterator
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

import numpy as np

from sharedtask.core import limits
from sharedtask.core.arrays import Array
from sharedtask.core.errors import Problem, listing
from sharedtask.tasks.task import Task

TOP = -1
"""The parent of a node that has none."""
MOST_NODES = 2 * limits.LABELS
HASH_LENGTH = 8
SAME_NAME = 0.8
"""Two names that are this alike are one, mistyped."""


class Hierarchy:
    """The task's labels are its first nodes, in their order. Without the key `hierarchy`, none has a parent."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self._children = task.hierarchy
        self._below = [child for children in task.hierarchy.values() for child in children]
        self.names = list(dict.fromkeys([*task.labels, *task.hierarchy, *self._below]))
        self._number = {name: number for number, name in enumerate(self.names)}

    def problems(self) -> Iterator[Problem]:
        """What is wrong with the key."""
        if len(self.names) > MOST_NODES:
            yield Problem(f"hierarchy is over the limit of {MOST_NODES:,} names", code="over-limit")
            return
        try:
            TopologicalSorter(self._children).prepare()
        except CycleError as error:
            yield Problem(f"hierarchy has a cycle: {listing(error.args[1])}", code="bad-hierarchy")
        named = {*self._children, *self._below}
        unplaced = [label for label in self._task.labels if label not in named]
        if named and len(unplaced) == len(self._task.labels):
            yield Problem("hierarchy names none of the labels", code="bad-hierarchy")
        elif named and unplaced:
            yield from self._misspellings(unplaced)

    def _misspellings(self, unplaced: list[str]) -> Iterator[Problem]:
        """A label that the hierarchy misspells would have no parent, and nothing would show it."""
        from difflib import get_close_matches

        by_folded = {label.casefold(): label for label in unplaced}
        for name in self.names[len(self._task.labels) :]:
            close = get_close_matches(name.casefold(), by_folded, n=1, cutoff=SAME_NAME)
            if close:
                label = by_folded[close[0]]
                remedy = f"Did you mean {label!r}? If not, list that in the hierarchy too, with no children"
                yield Problem(f"hierarchy holds {name!r}, which is not a label", remedy, code="not-a-label")

    @cached_property
    def _children_first(self) -> list[str]:
        return list(TopologicalSorter(self._children).static_order())

    @cached_property
    def above(self) -> Array:
        """For each label, a flag for itself and for each of its ancestors, through every parent."""
        flags = np.eye(len(self.names), dtype=bool)
        for parent in reversed(self._children_first):
            for child in self._children.get(parent, ()):
                flags[self._number[child]] |= flags[self._number[parent]]
        return flags[: len(self._task.labels)]

    @cached_property
    def parents(self) -> Array:
        """One parent for each node, or TOP. Of two, it is the one that a walk down the hierarchy comes to first."""
        parents = np.full(len(self.names), TOP)
        seen = set()
        below = set(self._below)
        waiting = [(name, TOP) for name in reversed(self._children) if name not in below]
        while waiting:
            name, parent = waiting.pop()
            if name not in seen:
                seen.add(name)
                parents[self._number[name]] = parent
                waiting += [(child, self._number[name]) for child in reversed(self._children.get(name, ()))]
        return parents

    @cached_property
    def path(self) -> Array:
        """Like `above`, through the `parents` alone."""
        flags = np.zeros_like(self.above)
        labels = nodes = np.arange(len(flags))
        while len(nodes):
            flags[labels, nodes] = True
            has_a_parent = self.parents[nodes] != TOP
            labels = labels[has_a_parent]
            nodes = self.parents[nodes][has_a_parent]
        return flags

    @property
    def signature(self) -> dict[str, str]:
        """A hash of the links, if there are any."""
        if not self._children:
            return {}
        links = sorted((parent, child) for parent, children in self._children.items() for child in set(children))
        followed = sorted(
            (self.names[node], self.names[parent]) for node, parent in enumerate(self.parents) if parent != TOP
        )
        return {"hierarchy": hashlib.sha256(json.dumps([links, followed]).encode()).hexdigest()[:HASH_LENGTH]}


def contrast(of_the_run: Array, of_the_gold: Array, of_their_union: Array) -> Array:
    """ICM from three amounts of information, with the weights of Amigó and Delgado (2022)."""
    icm: Array = 2 * of_the_run + 2 * of_the_gold - 3 * of_their_union
    return icm
