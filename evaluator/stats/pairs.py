"""Each pair's observed difference, and what the jackknife says of its noise."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.evaluator.stats.jackknife import Jackknife
from sharedtask.tasks.kinds.statistics import Metric, quotient

SKEW_ALLOWANCE = 3
"""Edgeworth's correction would have about 1 here, at a t of 3. But a sample that misleads also understates its skew."""


class Observed(NamedTuple):
    """Arrays over the pairs of runs. `errors` are the jackknife's standard errors of the `differences`.

    A test divides a difference by no less than its `guard`. `scales` is the size of the pair's scores.
    """

    first: Array
    second: Array
    differences: Array
    errors: Array
    guards: Array
    scales: Array


def observed_pairs(metric: Metric, knives: Sequence[Jackknife], *, long_tails: bool) -> Observed:
    """With `long_tails`, a guard grows where the pair's rare large differences run against its usual one."""
    first, second = np.triu_indices(len(knives), 1)
    scores = np.array([knife.score for knife in knives])
    differences = scores[first] - scores[second]
    deviations = np.array([knife.deviations for knife in knives])
    deviations -= deviations[0]  # What the runs have in common would otherwise cancel, and cost digits.
    errors = _standard_errors(deviations, first, second)
    guards = errors
    if long_tails:
        # Leaving out a unit that ran against the difference makes it larger, so such a tail has the same sign.
        against = np.sign(differences) * _skews(deviations, errors, first, second)
        guards = errors * (1 + SKEW_ALLOWANCE * np.clip(against, 0, 1))
    sizes = np.maximum(np.abs(scores), metric.own_scale)
    return Observed(first, second, differences, errors, guards, np.maximum(sizes[first], sizes[second]))


def _standard_errors(deviations: Array, first: Array, second: Array) -> Array:
    squares = deviations @ deviations.T
    variances = squares[first, first] + squares[second, second] - 2 * squares[first, second]
    errors: Array = np.sqrt(np.maximum(variances, 0))
    return errors


def _skews(deviations: Array, errors: Array, first: Array, second: Array) -> Array:
    """The skewness of each difference, from -1 to 1: the sum of (a - b) ** 3 over the units, multiplied out."""
    cubes = np.square(deviations) @ deviations.T
    own = cubes[first, first] - cubes[second, second]
    crossed = cubes[second, first] - cubes[first, second]
    return quotient(own + 3 * crossed, errors**3)
