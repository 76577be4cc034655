"""What a test set can show before any run exists: the majority baseline, and the smallest detectable difference."""

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.evaluator.population import Population
from sharedtask.evaluator.stats.jackknife import critical_value, jackknife
from sharedtask.submissions.run import Run
from sharedtask.tasks.kinds.classification.counts import Outcomes
from sharedtask.tasks.kinds.classification.labels import same_labels
from sharedtask.tasks.kinds.classification.metrics import outcomes_of, scorer_for

INFORMED = 0.6
SHARED_ANSWERS = 0.5
SIMULATED_PAIRS = 5
POWER_QUANTILE = 0.8416  # The normal quantile of 80%.


def majority_score(population: Population, known: Array) -> tuple[Array, float]:
    """The commonest answer among the `known` labels, and the score of always giving it."""
    task = population.task
    answer = known.mean(axis=0) > 0.5 if task.multilabel else np.bincount(known).argmax()
    labels = np.broadcast_to(answer, (len(population.split), *answer.shape))
    run = Run("majority", labels, np.zeros((len(labels), len(task.score_columns))))
    return np.asarray(answer)[None], scorer_for(task, task.metric).score(population.outcomes(run))


def detectable_difference(population: Population) -> tuple[float, float]:
    """The difference that a single test at 5% finds four times in five, and the share of items on which the two
    simulated runs differ. Each run knows 60% of the items and guesses the rest, and they share half their answers."""
    task, gold, generator = population.task, population.gold, np.random.default_rng(0)
    scorer, variances, disagreements = scorer_for(task, task.metric), [], []

    def answers() -> Array:
        """For each item, the row whose gold label the run gives it."""
        return np.where(generator.random(len(gold)) < INFORMED, np.arange(len(gold)), generator.permutation(len(gold)))

    def outcomes(rows: Array) -> Outcomes:
        if task.metric != "roc_auc":
            return outcomes_of(task, gold, gold[rows], None)
        scores = gold[rows] if task.multilabel else gold[rows, None] == task.score_columns
        return outcomes_of(task, gold, gold[rows], scores)

    for _ in range(SIMULATED_PAIRS):
        first = answers()
        pair = outcomes(first), outcomes(np.where(generator.random(len(gold)) < SHARED_ANSWERS, first, answers()))
        a, b = (jackknife(scorer, run, population.groups).deviations for run in pair)
        variances.append(np.square(a - b).sum())
        disagreements.append(np.mean(~same_labels(pair[0].predicted, pair[1].predicted)))
    margin = (critical_value(len(gold), population.groups) + POWER_QUANTILE) * np.sqrt(np.mean(variances))
    return min(float(margin), 1.0), float(np.mean(disagreements))
