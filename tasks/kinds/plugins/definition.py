"""A user's own metric: a function of one item's gold and answer, or of statistics that are summed over the items."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import SharedTaskError, refuse
from sharedtask.tasks.kinds.statistics import UNBOUNDED, ItemValues, Metric, Totals, mean_of

SLACK = 1e-6
"""Rounding may take a value this far past its bounds."""
OfAnItem = Callable[[Any, Any], Any]


@dataclass(frozen=True)
class Plugin:
    """The score is the mean of what `of_an_item` gives, or else `of_the_sums` of that. No `kinds` means any."""

    of_an_item: OfAnItem
    of_the_sums: Callable[[Any], Any] | None = None
    title: str = ""
    bounds: tuple[float, float] = UNBOUNDED
    lower_is_better: bool = False
    kinds: Sequence[str] = ()
    version: str = "1"
    vectorised: bool = False

    def __call__(self, gold: Any, answer: Any) -> Any:
        return self.of_an_item(gold, answer)

    def metric(self, name: str) -> Metric:
        """The plug-in as a metric like any other."""
        field = _field(name)
        formula = partial(self._scores, name) if self.of_the_sums else mean_of(field)
        return Metric(self.title or name, formula, (field, "items"), self.bounds, self.lower_is_better)

    def statistics(self, name: str, gold: Sequence[Any], answers: Sequence[Any]) -> ItemValues:
        """What it gives for each item."""
        try:
            numbers = np.array(list(map(self.of_an_item, gold, answers)), dtype=float).reshape(len(gold), -1).T
        except SharedTaskError:
            raise
        except Exception as error:
            raise _failure(name, f"raised {type(error).__name__} on an item") from error
        if not np.isfinite(numbers).all():
            raise _failure(name, "gave an item no finite number")
        if self.of_the_sums:
            return ItemValues({_field(name): numbers})
        if len(numbers) != 1:
            raise _failure(name, "must give one number for an item")
        self._check_bounds(name, numbers)
        ends = [bound for bound in self.bounds if math.isfinite(bound)]
        return ItemValues({_field(name): numbers}, {_field(name): np.array(ends)} if ends else None)

    def _scores(self, name: str, totals: Totals) -> Array:
        assert self.of_the_sums is not None
        sums = totals[_field(name)]
        try:
            if self.vectorised:
                scores = np.asarray(self.of_the_sums(sums), dtype=float)
            else:
                scores = np.array(list(map(self.of_the_sums, _as_lists(sums))), dtype=float)
            scores = scores.reshape(sums.shape[1:])
        except Exception as error:
            raise _failure(name, f"raised {type(error).__name__} on the sums of some of the items") from error
        if not np.isfinite(scores).all():
            raise _failure(name, "gave no finite number for the sums of some of the items")
        self._check_bounds(name, scores)
        return scores

    def _check_bounds(self, name: str, values: Array) -> None:
        """Scores are clipped to the bounds, so wrong ones would change them."""
        lowest, highest = self.bounds
        if values.min() < lowest - SLACK or values.max() > highest + SLACK:
            raise _failure(name, f"gave a value outside its bounds, {lowest:g} to {highest:g}")


def _field(name: str) -> str:
    return f"plug-in {name}"


def _as_lists(sums: Array) -> list[list[float]]:
    """A list for each resample. Counts are given as whole numbers."""
    rows = sums.reshape(len(sums), -1).T
    if np.array_equal(rows, rows.round()):
        rows = rows.astype(np.int64)
    lists: list[list[float]] = rows.tolist()
    return lists


def _failure(name: str, what: str) -> SharedTaskError:
    """It never quotes the error, which may hold a gold answer and be shown to a team."""
    return refuse(f"the plug-in metric {name} {what}", "Correct the plug-in", code="plugin-failed")


def item_metric(
    *,
    title: str = "",
    bounds: tuple[float, float] = UNBOUNDED,
    lower_is_better: bool = False,
    kinds: Sequence[str] = (),
    version: str = "1",
) -> Callable[[OfAnItem], Plugin]:
    """Decorate a function of one item's gold and answer. The score is the mean of what it returns."""
    return partial(Plugin, title=title, bounds=bounds, lower_is_better=lower_is_better, kinds=kinds, version=version)


def summed_metric(
    statistics: OfAnItem,
    score: Callable[[Any], Any],
    *,
    title: str = "",
    bounds: tuple[float, float] = UNBOUNDED,
    lower_is_better: bool = False,
    kinds: Sequence[str] = (),
    version: str = "1",
    vectorised: bool = False,
) -> Plugin:
    """`statistics` gives a list of numbers for one item's gold and answer, and `score` takes the list of their sums.

    A `vectorised` one takes an array for each sum instead, with all the resamples at once.
    """
    return Plugin(statistics, score, title, bounds, lower_is_better, kinds, version, vectorised)
