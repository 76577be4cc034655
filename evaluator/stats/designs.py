"""How the runs' scores come from units of data. Intervals and tests need to know no more than this."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sharedtask.core.arrays import Array
from sharedtask.core.progress import track
from sharedtask.evaluator.stats.blocks import unit_count
from sharedtask.evaluator.stats.jackknife import Jackknife, critical_value, jackknife
from sharedtask.tasks.kinds.statistics import Metric, Statistics


class Null(NamedTuple):
    """`difference` gives that of two runs' scores, by their positions, under each of the `resamples` swaps."""

    difference: Callable[[int, int], Array]
    resamples: int


class Design(ABC):
    """Some runs, scored on the same units. `metric` has the bounds and the direction of their scores."""

    metric: Metric

    @abstractmethod
    def __len__(self) -> int:
        """The number of runs."""

    @property
    @abstractmethod
    def units(self) -> int:
        """How many units are resampled."""

    @property
    @abstractmethod
    def long_tails(self) -> bool:
        """Whether a few items can outweigh all the others."""

    @property
    @abstractmethod
    def critical(self) -> float:
        """The t quantile of a 95% interval."""

    @abstractmethod
    def jackknives(self) -> list[Jackknife]:
        """How much each run's score depends on each unit."""

    @abstractmethod
    def bootstrap(self, resamples: int, seed: int) -> Array:
        """Each run's score on the same resamples of the units, shape (runs, resamples)."""

    @abstractmethod
    def swapped(self, resamples: int, seed: int) -> Null:
        """One set of swaps, which serves every pair of the runs."""


@dataclass(frozen=True)
class Pooled(Design):
    """One score over all the items. `groups` numbers their groups in order, and is None where the item is the unit."""

    metric: Metric
    runs: Sequence[Statistics]
    groups: Array | None

    def __len__(self) -> int:
        return len(self.runs)

    @property
    def units(self) -> int:
        return unit_count(len(self.runs[0]), self.groups)

    @property
    def long_tails(self) -> bool:
        return self.runs[0].long_tails

    @property
    def critical(self) -> float:
        return critical_value(len(self.runs[0]), self.groups)

    def jackknives(self) -> list[Jackknife]:
        return [jackknife(self.metric, run, self.groups) for run in track(self.runs, "Intervals")]

    def bootstrap(self, resamples: int, seed: int) -> Array:
        from sharedtask.evaluator.stats.resampling import bootstrap_scores

        return bootstrap_scores(self.metric, self.runs, self.groups, resamples, seed)

    def swapped(self, resamples: int, seed: int) -> Null:
        from sharedtask.evaluator.stats.resampling import swaps

        swapped = swaps(self.metric, self.runs, self.groups, resamples, seed)
        return Null(swapped.difference, swapped.resamples)
