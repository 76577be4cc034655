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


def trivial_score(population: Population, known: Array) -> float | None:
    """The score of the trivial baseline that has seen the `known` answers. None if the metric is undefined for it."""
    kind = population.kind
    labels = kind.trivial_answers(known, population.split)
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
        first = _simulated(population, generator)
        is_shared = generator.random(len(gold)) < SHARED_ANSWERS
        second = _simulated(population, generator)
        second[is_shared] = first[is_shared]
        design = population.design([_tallies(population, first), _tallies(population, second)])
        one, other = design.jackknives()
        variances.append(np.square(one.deviations - other.deviations).sum())
        disagreements.append(np.mean(~kind.same(first, second)))
    standard_error = np.sqrt(np.mean(variances))
    margin = (design.critical + POWER_QUANTILE) * standard_error
    difference = min(float(margin), kind.metric.span)
    return difference, float(np.mean(disagreements))


def _simulated(population: Population, generator: np.random.Generator) -> Array:
    """The answers of a run that knows some of the items."""
    gold = population.gold
    knows = generator.random(len(gold)) < INFORMED
    answers = population.kind.guesses(gold, generator)
    answers[knows] = gold[knows]
    return answers


def _tallies(population: Population, answers: Array) -> Tallies:
    """Of a simulated run. Where the metric needs scores, they are as sure as its labels."""
    kind = population.kind
    run = population.run_with(answers)
    if kind.needs_scores:
        assert run.labels is not None
        run = replace(run, scores=np.column_stack([kind.has_label(run.labels, code) for code in kind.score_columns]))
    return population.tallies(run)
