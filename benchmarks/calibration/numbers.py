"""Simulated regression campaigns."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.calibration.simulation import Generator, PooledWorld, unequal_groups
from sharedtask.core.arrays import Array
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.kinds.statistics import Statistics
from sharedtask.tasks.task import Task

Draw = Callable[[Generator, int], Array]
CORRELATIONS = ("pearson", "spearman")


def normal(generator: Generator, items: int) -> Array:
    return generator.normal(size=items)


def exponential(generator: Generator, items: int) -> Array:
    """Skewness 2."""
    return generator.exponential(size=items) - 1


def lognormal(generator: Generator, items: int) -> Array:
    """Skewness 6. The squares have a skewness of 400."""
    return (generator.lognormal(size=items) - np.exp(0.5)) / 2


def five_grades(generator: Generator, items: int) -> Array:
    return generator.choice([1.0, 2.0, 3.0, 4.0, 5.0], items, p=[0.05, 0.05, 0.1, 0.3, 0.5])


def mostly_zero(generator: Generator, items: int) -> Array:
    return np.where(generator.random(items) < 0.7, 0.0, generator.exponential(2, items))


@dataclass(frozen=True)
class NumberWorld(PooledWorld):
    """A run is the gold plus an error that shrinks with its skill. Runs share half of their errors.

    With `grades`, runs round to the gold's scale. With `own_scales`, each run of a correlation has a scale of its
    own. In a group, the gold and each run's errors lean one way. Every second run has `other_errors`, if given.
    """

    items: int
    gold: Draw = normal
    errors: Draw = normal
    noise: float = 1.0
    grades: bool = False
    own_scales: bool = False
    groups: int = 0
    other_errors: Draw | None = None
    metric: str = "pearson"

    @property
    def task(self) -> Task:
        return Task("study", "regression", metric=self.metric)

    def by(self, metric: str) -> NumberWorld:
        """The same world, ranked by another metric."""
        return replace(self, metric=metric)

    def draw(self, generator: Generator, skills: list[float], scale: int = 1) -> tuple[list[Statistics], Array | None]:
        items = self.items * scale
        groups = None
        if self.groups:
            groups = unequal_groups(generator, items, self.groups * scale)
            items = len(groups)
        gold = self.gold(generator, items) + _leaning(generator, groups)
        shared = self.errors(generator, items)
        runs = []
        for position, skill in enumerate(skills):
            errors = np.where(generator.random(items) < 0.5, shared, self.errors(generator, items))
            if self.other_errors and position % 2:
                errors = self.other_errors(generator, items)
            run = gold + self.noise / skill * (errors + _leaning(generator, groups))
            if self.grades:
                run = run.round().clip(1, 5)
            if self.own_scales and self.metric in CORRELATIONS:
                run = run * 10.0**position + position
            runs.append(kind_of(self.task).statistics(gold, run, None))
        return runs, groups


def _leaning(generator: Generator, groups: Array | None) -> Array | float:
    if groups is None:
        return 0.0
    return generator.normal(scale=0.5, size=groups[-1] + 1)[groups]


WORLDS = {
    "Normal errors, 100 items": NumberWorld(100),
    "Normal errors, own scales, 1,000 items": NumberWorld(1000, own_scales=True),
    "Five grades, runs tied too, 300 items": NumberWorld(300, five_grades, grades=True),
    "Five grades, 99% exact, 300 items": NumberWorld(300, five_grades, grades=True, noise=0.21),
    "70% of the gold at 0, skewed errors, 500 items": NumberWorld(500, mostly_zero, exponential),
    "Skewed errors, 100 items": NumberWorld(100, errors=exponential),
    "Lognormal errors, 200 items": NumberWorld(200, errors=lognormal),
    "Lognormal errors, 1,000 items": NumberWorld(1000, errors=lognormal),
    "Lognormal gold, 500 items": NumberWorld(500, lognormal, noise=0.5),
    "30 groups of unequal size, 900 items": NumberWorld(900, groups=30),
}
UNLIKE = {
    "Normal against skewed errors, 100 items": NumberWorld(100, other_errors=exponential),
    "Normal against skewed errors, 300 items": NumberWorld(300, other_errors=exponential),
    "Normal against skewed errors, 1,000 items": NumberWorld(1000, other_errors=exponential),
}
"""The errors have one variance, so these metrics are equal, though the runs are not exchangeable."""
EQUAL_IN_UNLIKE = ("pearson", "mse")
