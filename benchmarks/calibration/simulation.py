"""How often intervals hold and tests raise a false alarm, on simulated campaigns scored by the product's own code."""

from abc import ABC, abstractmethod
from typing import Protocol

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.evaluator.settings import Settings
from sharedtask.evaluator.stats.designs import Design, Pooled
from sharedtask.evaluator.stats.inference import infer_from
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.kinds.statistics import Statistics
from sharedtask.tasks.task import Task

POPULATION = 400_000
POPULATIONS = 10
"""The true score is the mean over this many samples of that many items."""
Generator = np.random.Generator


class World(Protocol):
    """How gold and runs come about."""

    @property
    def items(self) -> int: ...

    def design(self, generator: Generator, skills: list[float], scale: int = 1, copies: int = 1) -> Design:
        """`copies` of a run for each skill, on `scale` times the usual number of items."""


class PooledWorld(ABC):
    """A world with one task, and one score over all its items."""

    @property
    @abstractmethod
    def task(self) -> Task: ...

    @abstractmethod
    def draw(self, generator: Generator, skills: list[float], scale: int = 1) -> tuple[list[Statistics], Array | None]:
        """A run for each skill, and the items' groups."""

    def design(self, generator: Generator, skills: list[float], scale: int = 1, copies: int = 1) -> Design:
        runs, groups = self.draw(generator, skills, scale)
        return Pooled(kind_of(self.task).metric, runs * copies, groups)


def unequal_groups(generator: Generator, items: int, groups: int) -> Array:
    """Each item's group. Their sizes vary widely, and come to about so many items."""
    sizes = np.ceil(generator.gamma(2, items / groups / 2, groups)).astype(int)
    return np.repeat(np.arange(groups), sizes)


def coverage(
    world: World, skill: float, generator: Generator, replications: int, population: int = POPULATION
) -> Array:
    """How often the interval of a score, and that of a difference, holds the true value, in percent."""
    skills = [skill, skill * 0.9]
    scores = []
    for _ in range(POPULATIONS):
        design = world.design(generator, skills, population // world.items)
        scores.append([knife.score for knife in design.jackknives()])
    first, second = np.mean(scores, axis=0)
    hits = []
    for _ in range(replications):
        inference = infer_from(world.design(generator, skills), Settings(resamples=1))
        low, high = inference.intervals[0]
        least, most = inference.difference_intervals[0]
        hits.append([low <= first <= high, least <= first - second <= most])
    return 100 * np.mean(hits, axis=0)


def false_alarms(
    world: World, skills: list[float], generator: Generator, replications: int, copies: int = 1, resamples: int = 10_000
) -> float:
    """How often the default test calls any pair of equally skilled runs different, in percent."""
    levels = np.array(skills * copies)
    alarms = []
    for seed in range(replications):
        design = world.design(generator, skills, copies=copies)
        inference = infer_from(design, Settings(seed=seed, resamples=resamples))
        are_equal = levels[inference.first] == levels[inference.second]
        alarms.append((inference.p_adjusted[are_equal] <= 0.05).any())
    return 100 * float(np.mean(alarms))
