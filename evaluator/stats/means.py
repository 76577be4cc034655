"""A score that is a mean of scores: over the values of a column, or over the tasks of an overall board.

Terms that share units form a family, and are resampled together. Families are independent of each other.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sharedtask.core import limits
from sharedtask.core.arrays import Array, connected
from sharedtask.evaluator.stats.designs import Design, Null
from sharedtask.evaluator.stats.jackknife import Jackknife, jackknife
from sharedtask.evaluator.stats.student import t_quantile
from sharedtask.tasks.kinds.statistics import FRACTION, ItemValues, Metric, Statistics, mean_of

DEVIATION = Metric("", mean_of("deviation"), ("deviation", "items"), FRACTION)
"""Only its fields are used, to sum a run's deviations over the units that are swapped."""


class Term(NamedTuple):
    """One score in the mean. A run that is None gets 0 for it.

    `units` has a number for each item. Items with one number are one unit, in whichever terms they are.
    """

    metric: Metric
    runs: Sequence[Statistics | None]
    units: Array
    weight: float


@dataclass(frozen=True)
class _Placed:
    """A term with its items in the order of their units. `units` lists those, each once, by their place among all."""

    metric: Metric
    runs: dict[int, Statistics]
    groups: Array | None
    units: Array
    weight: float

    @cached_property
    def knives(self) -> dict[int, Jackknife]:
        return {position: jackknife(self.metric, run, self.groups) for position, run in self.runs.items()}

    @property
    def shares(self) -> Array:
        """How much of the mean rests on each of its units."""
        sizes = np.ones(len(self.units)) if self.groups is None else np.bincount(self.groups)
        shares: Array = self.weight * sizes / sizes.sum()
        return shares


class _Family(NamedTuple):
    terms: list[_Placed]
    units: Array


def _placed(term: Term, places: Array) -> _Placed:
    order = np.argsort(places, kind="stable")
    units, groups = np.unique(places[order], return_inverse=True)
    runs = {position: run.take(order) for position, run in enumerate(term.runs) if run is not None}
    has_groups = len(units) < len(order)
    return _Placed(term.metric, runs, groups if has_groups else None, units, term.weight)


def _families(terms: list[_Placed], units: int) -> list[_Family]:
    first_units = np.concatenate([np.full(len(term.units), term.units[0]) for term in terms])
    family_of_unit = connected(units, first_units, np.concatenate([term.units for term in terms]))
    members: dict[int, list[_Placed]] = {}
    for term in terms:
        members.setdefault(int(family_of_unit[term.units[0]]), []).append(term)
    return [_Family(own, np.unique(np.concatenate([term.units for term in own]))) for own in members.values()]


class Mean(Design):
    """The weighted sum of the terms. Weights that add up to less than 1 leave room for terms that are 0."""

    def __init__(self, metric: Metric, terms: Sequence[Term]) -> None:
        self.metric = metric
        self._size = len(terms[0].runs)
        numbers = np.unique(np.concatenate([term.units for term in terms]))
        self._units = len(numbers)
        self._terms = [_placed(term, np.searchsorted(numbers, term.units)) for term in terms]
        self._families = _families(self._terms, self._units)

    def __len__(self) -> int:
        return self._size

    @property
    def units(self) -> int:
        return self._units

    @property
    def families(self) -> int:
        """How many independent sets of units there are."""
        return len(self._families)

    @property
    def long_tails(self) -> bool:
        return any(run.long_tails for term in self._terms for run in term.runs.values())

    @property
    def critical(self) -> float:
        """Units count for fewer degrees of freedom the more their shares differ, and each family costs one."""
        shares = np.zeros(self._units)
        for term in self._terms:
            shares[term.units] += term.shares
        freedom = shares.sum() ** 2 / np.square(shares).sum() - len(self._families)
        return t_quantile(0.975, max(float(freedom), 1))

    def jackknives(self) -> list[Jackknife]:
        return [self._jackknife(run) for run in range(self._size)]

    def _jackknife(self, run: int) -> Jackknife:
        """An added item joins every term of its family. Families get theirs independently."""
        score = 0.0
        deviations = np.zeros(self._units)
        widenings = np.zeros((len(self._families), 2))
        for number, family in enumerate(self._families):
            for term in family.terms:
                if knife := term.knives.get(run):
                    score += term.weight * knife.score
                    deviations[term.units] += term.weight * knife.deviations
                    widenings[number] += term.weight * np.array([knife.fall, knife.rise])
        fall, rise = np.linalg.norm(widenings, axis=0).tolist()
        return Jackknife(score, deviations, fall, rise)

    def bootstrap(self, resamples: int, seed: int) -> Array:
        from sharedtask.evaluator.stats.resampling import weighted_scores
        from sharedtask.evaluator.stats.weights import bootstrap_weights, of_some_units

        scores = np.zeros((self._size, resamples))
        for number, family in enumerate(self._families):
            for term in filter(_has_runs, family.terms):
                every = bootstrap_weights(len(family.units), resamples, [seed, number])
                weights = of_some_units(every, np.searchsorted(family.units, term.units))
                own = weighted_scores(term.metric, list(term.runs.values()), term.groups, weights, resamples)
                scores[list(term.runs)] += term.weight * own
        return scores

    def swapped(self, resamples: int, seed: int) -> Null:
        from sharedtask.evaluator.stats.resampling import FEWER_RESAMPLES

        counts = sum(map(_sums_in, filter(_has_runs, self._terms))) * resamples
        limits.enforce(counts, limits.RESAMPLED_COUNTS, "resampled counts", remedy=FEWER_RESAMPLES)
        differences = []
        for number, family in enumerate(self._families):
            for term in filter(_has_runs, family.terms):
                places = np.searchsorted(family.units, term.units)
                differences.append(_swapped(term, places, self._size, resamples, [seed, number]))

        def difference(a: int, b: int) -> Array:
            total = np.zeros(resamples)
            for of_a_term in differences:
                total += of_a_term(a, b)
            return total

        return Null(difference, resamples)


def _has_runs(term: _Placed) -> bool:
    return bool(term.runs)


def _sums_in(term: _Placed) -> int:
    """How many sums a swap moves, over all the term's runs."""
    run = next(iter(term.runs.values()))
    moved = [sums for field, sums in term.metric.totals(run).items() if field not in run.shared]
    return len(term.runs) * sum(map(len, moved))


def _swapped(term: _Placed, places: Array, size: int, resamples: int, seed: list[int]) -> Callable[[int, int], Array]:
    """The term's share of two runs' difference, under its family's swaps. `places` are its units' in the family.

    A run that skipped the term has nothing to swap. The other's score is still noisy, so the swaps then flip the
    signs of its deviations.
    """
    from sharedtask.evaluator.stats.resampling import Swaps, moved_by, totals_by_run
    from sharedtask.evaluator.stats.weights import of_some_units, random_swaps

    runs = list(term.runs.values())
    column_of = {position: column for column, position in enumerate(term.runs)}
    masks = of_some_units(random_swaps(resamples, seed), places)
    moved = moved_by(term.metric, runs, term.groups, masks, resamples)
    swaps = Swaps(term.metric, totals_by_run(term.metric, runs), moved, resamples)
    noise = {}
    if len(runs) < size:
        deviations = [ItemValues({"deviation": knife.deviations}) for knife in term.knives.values()]
        masks = of_some_units(random_swaps(resamples, seed), places)
        [flipped] = moved_by(DEVIATION, deviations, None, masks, resamples)["deviation"]
        noise = dict(zip(term.runs, 2 * flipped, strict=True))
    nothing = np.zeros(resamples)

    def difference(a: int, b: int) -> Array:
        if a in column_of and b in column_of:
            return term.weight * swaps.difference(column_of[a], column_of[b])
        alone: Array = term.weight * (noise.get(a, nothing) - noise.get(b, nothing))
        return alone

    return difference
