"""What a test set can show before any run exists: the trivial baseline, and the smallest detectable difference."""

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.evaluator.population import Population
from sharedtask.evaluator.stats.jackknife import critical_value, jackknife
from sharedtask.submissions.run import Run
from sharedtask.tasks.kinds.kind import Kind
from sharedtask.tasks.kinds.statistics import Statistics

INFORMED = 0.6
"""The share of the items that a simulated run knows."""
SHARED_ANSWERS = 0.5
"""The share of the items on which the second run of a pair copies the first."""
SIMULATED_PAIRS = 5
POWER_QUANTILE = 0.8416  # The normal quantile of 80%.


def trivial_score(population: Population, answer: Array) -> float | None:
    """The score of giving every item the one `answer`. None if the metric is not defined for such a run."""
    kind = population.kind
    labels = answer.repeat(len(population.split), axis=0)
    scores = np.zeros((len(labels), len(kind.score_columns)))
    run = Run("trivial baseline", labels, scores)
    population.check_gold()
    if population.run_fault(run):
        return None
    return kind.metric.score(population.statistics(run))


def detectable_difference(population: Population) -> tuple[float, float]:
    """The difference that one test at 5% finds four times in five, and the share of items that its runs differ on.

    Each simulated run knows 60% of the items and guesses the rest, and the two share half their answers.
    """
    kind = population.kind
    gold = population.gold
    generator = np.random.default_rng(0)
    variances = []
    disagreements = []
    for _ in range(SIMULATED_PAIRS):
        first = _answered_rows(len(gold), generator)
        is_shared = generator.random(len(gold)) < SHARED_ANSWERS
        second: Array = np.where(is_shared, first, _answered_rows(len(gold), generator))
        one = jackknife(kind.metric, _statistics(kind, gold, gold[first]), population.groups)
        other = jackknife(kind.metric, _statistics(kind, gold, gold[second]), population.groups)
        variances.append(np.square(one.deviations - other.deviations).sum())
        disagreements.append(np.mean(~kind.same(gold[first], gold[second])))
    standard_error = np.sqrt(np.mean(variances))
    margin = (critical_value(len(gold), population.groups) + POWER_QUANTILE) * standard_error
    difference = min(float(margin), kind.metric.span)
    return difference, float(np.mean(disagreements))


def _answered_rows(items: int, generator: np.random.Generator) -> Array:
    """For each item, the row whose gold answer a simulated run gives it."""
    knows = generator.random(items) < INFORMED
    return np.where(knows, np.arange(items), generator.permutation(items))


def _statistics(kind: Kind, gold: Array, labels: Array) -> Statistics:
    """Of a simulated run. Where the metric needs scores, they are as sure as its labels."""
    scores = None
    if kind.needs_scores:
        scores = np.column_stack([kind.has_label(labels, code) for code in kind.score_columns])
    return kind.statistics(gold, labels, scores)
