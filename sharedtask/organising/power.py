"""What a test set can show before any run exists: the trivial baseline, and the smallest detectable difference."""

from dataclasses import replace

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.evaluator.population import Population, Tallies, score_of
from sharedtask.submissions.run import Run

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
    return score_of(kind.metric, population.tallies(run))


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
        design = population.design([_tallies(population, gold[first]), _tallies(population, gold[second])])
        one, other = design.jackknives()
        variances.append(np.square(one.deviations - other.deviations).sum())
        disagreements.append(np.mean(~kind.same(gold[first], gold[second])))
    standard_error = np.sqrt(np.mean(variances))
    margin = (design.critical + POWER_QUANTILE) * standard_error
    difference = min(float(margin), kind.metric.span)
    return difference, float(np.mean(disagreements))


def _answered_rows(items: int, generator: np.random.Generator) -> Array:
    """For each item, the row whose gold answer a simulated run gives it."""
    knows = generator.random(items) < INFORMED
    return np.where(knows, np.arange(items), generator.permutation(items))


def _tallies(population: Population, answers: Array) -> Tallies:
    """Of a simulated run. Where the metric needs scores, they are as sure as its labels."""
    kind = population.kind
    run = population.run_with(answers)
    if kind.needs_scores:
        assert run.labels is not None
        run = replace(run, scores=np.column_stack([kind.has_label(run.labels, code) for code in kind.score_columns]))
    return population.tallies(run)
