"""What a test set can show before any run exists: the majority baseline, and the smallest detectable difference."""

import numpy as np

from sharedtask.evaluator.counts import Outcomes
from sharedtask.evaluator.metrics import outcomes_of, scorer_for
from sharedtask.evaluator.population import Population
from sharedtask.evaluator.stats.jackknife import critical_value, jackknife
from sharedtask.tasks.split import Array

INFORMED = 0.6
SHARED_ANSWERS = 0.5
SIMULATED_PAIRS = 5
POWER_QUANTILE = 0.8416  # The normal quantile of 80%.


def majority_score(population: Population, known: Array) -> tuple[Array, float]:
    """The commonest answer among the `known` labels, and the score of always giving it."""
    task, gold = population.task, population.gold
    answer = known.mean(axis=0) > 0.5 if task.multilabel else np.bincount(known).argmax()
    scores = (
        np.zeros((len(gold), 1 if task.kind == "binary" else len(task.labels))) if task.metric == "roc_auc" else None
    )
    outcomes = outcomes_of(task, gold, np.broadcast_to(answer, gold.shape), scores)
    return np.asarray(answer)[None], scorer_for(task, task.metric).score(outcomes)


def detectable_difference(population: Population) -> tuple[float, float]:
    """The difference that a single test at 5% finds four times in five, and the share of items on which the two
    simulated runs differ. Each run knows 60% of the items and guesses the rest, and they share half their answers."""
    task, gold, generator = population.task, population.gold, np.random.default_rng(0)
    scorer, variances, disagreements = scorer_for(task, task.metric), [], []

    def answers() -> Array:
        """For each item, the row whose gold label the run gives it."""
        return np.where(generator.random(len(gold)) < INFORMED, np.arange(len(gold)), generator.permutation(len(gold)))

    def outcomes(rows: Array) -> Outcomes:
        columns = [task.labels.index(task.positive)] if task.positive else list(range(len(task.labels)))
        scores = (gold[rows] if task.multilabel else gold[rows, None] == columns) if task.metric == "roc_auc" else None
        return outcomes_of(task, gold, gold[rows], scores)

    for _ in range(SIMULATED_PAIRS):
        first = answers()
        pair = outcomes(first), outcomes(np.where(generator.random(len(gold)) < SHARED_ANSWERS, first, answers()))
        a, b = (jackknife(scorer, run, population.groups).deviations for run in pair)
        variances.append(np.square(a - b).sum())
        disagreements.append((pair[0].predicted != pair[1].predicted).reshape(len(gold), -1).any(axis=1).mean())
    margin = (critical_value(len(gold), population.groups) + POWER_QUANTILE) * np.sqrt(np.mean(variances))
    return min(float(margin), 1.0), float(np.mean(disagreements))
