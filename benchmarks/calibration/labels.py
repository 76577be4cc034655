"""Simulated classification campaigns."""

from dataclasses import dataclass

import numpy as np

from benchmarks.calibration.simulation import Generator, PooledWorld, unequal_groups
from sharedtask.core.arrays import Array
from sharedtask.evaluator.settings import Settings
from sharedtask.evaluator.stats.inference import infer
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.kinds.statistics import Statistics
from sharedtask.tasks.task import Task

HOMOMEX = tuple(count / 862 for count in (72, 714, 10, 79, 64))
HARMONIC = sum(1 / rank for rank in range(1, 57))
ZIPF = tuple(1 / rank / HARMONIC for rank in range(1, 57))


@dataclass(frozen=True)
class LabelWorld(PooledWorld):
    """A run knows an item with a chance of its skill, and otherwise guesses.

    Items differ in difficulty, so runs err together. In a thread, the labels and each run's luck are shared.
    """

    prior: tuple[float, ...]
    items: int
    metric: str = "macro_f1"
    multilabel: bool = False
    threads: int = 0
    predicted_labels: int | None = None

    @property
    def task(self) -> Task:
        labels = tuple(map(str, range(len(self.prior))))
        if self.multilabel:
            return Task("study", "multilabel", labels, self.metric)
        if len(labels) > 2:
            return Task("study", "multiclass", labels, self.metric)
        return Task("study", "binary", labels, self.metric, positive="1")

    def labels(self, generator: Generator, items: int) -> Array:
        """Labels by the prior."""
        if self.multilabel:
            return generator.random((items, len(self.prior))) < self.prior
        return generator.choice(len(self.prior), items, p=self.prior)

    def draw(self, generator: Generator, skills: list[float], scale: int = 1) -> tuple[list[Statistics], Array | None]:
        items = self.items * scale
        threads = self.threads * scale
        groups = None
        if threads:
            groups = unequal_groups(generator, items, threads)
            items = len(groups)
        gold = self.labels(generator, items)
        if groups is not None:
            gold = (generator.random(items) < generator.beta(3, 3, threads)[groups]).astype(int)
        difficulty = generator.random(items)
        runs = []
        for skill in skills:
            chance: Array | float = skill
            if groups is not None:
                chance = generator.beta(8 * skill, 8 * (1 - skill), threads)[groups]
            knows = np.where(generator.random(items) < 0.5, difficulty, generator.random(items)) < chance
            runs.append(self._run(generator, gold, knows))
        return runs, groups

    def _run(self, generator: Generator, gold: Array, knows: Array) -> Statistics:
        run = self.labels(generator, len(gold))
        run[knows] = gold[knows]
        if self.predicted_labels is not None:
            run %= self.predicted_labels
        scores = None
        if self.metric == "roc_auc":
            scores = (run + generator.normal(size=len(gold)) / 2)[:, None]
        return kind_of(self.task).statistics(gold, run, scores)


def unlike_errors(generator: Generator, replications: int) -> Array:
    """Runs of equal F1, half with precision 0.9 and recall 0.5 and half the reverse: raw and family-wise error."""
    world = LabelWorld((0.8, 0.2), 700, "f1")
    kind = kind_of(world.task)
    recalls_and_false_alarms = [(0.5, 0.5 / 9 / 4), (0.9, 0.9 / 4)] * 4
    alarms = []
    for seed in range(replications):
        gold = world.labels(generator, world.items)
        runs = []
        for recall, false_alarms in recalls_and_false_alarms:
            answers = generator.random(world.items) < np.where(gold, recall, false_alarms)
            runs.append(kind.statistics(gold, answers.astype(int), None))
        inference = infer(kind.metric, runs, None, Settings(seed=seed))
        alarms.append([inference.p[0] <= 0.05, (inference.p_adjusted <= 0.05).any()])
    return 100 * np.mean(alarms, axis=0)


EVEN = (0.5, 0.5)
WEIGHTED = LabelWorld((250 / 2846, 2593 / 2846, 3 / 2846), 2846, "weighted_f1")
THREADS = LabelWorld(EVEN, 1348, threads=16)
COVERAGE = {
    "Binary macro F1, 345 items": (LabelWorld(EVEN, 345), 0.6),
    "Binary macro F1, 1,348 items": (LabelWorld(EVEN, 1348), 0.4),
    "Weighted F1 with a class of 3 in 2,846": (WEIGHTED, 0.5),
    "Five HOMO-MEX-like labels, 209 items": (LabelWorld(HOMOMEX, 209, multilabel=True), 0.6),
    "Five HOMO-MEX-like labels, 477 items": (LabelWorld(HOMOMEX, 477, multilabel=True), 0.6),
    "56 labels, 45 never predicted": (LabelWorld(ZIPF, 2000, predicted_labels=11), 0.6),
    "Near-perfect run, 345 items": (LabelWorld(EVEN, 345), 0.994),
    "16 threads of unequal size": (THREADS, 0.4),
    "ROC-AUC, 700 items, 18% positive": (LabelWorld((0.82, 0.18), 700, "roc_auc"), 0.6),
    "ROC-AUC, 16 threads": (LabelWorld(EVEN, 1348, "roc_auc", threads=16), 0.5),
}
STRAINED = {
    "Five labels, one expecting 1 item in 90": (LabelWorld(HOMOMEX, 90, multilabel=True), 0.6),
    "Five labels, one expecting 0.5 items in 45": (LabelWorld(HOMOMEX, 45, multilabel=True), 0.6),
    "16 threads, scores near 0.95": (THREADS, 0.9),
}
ERROR = {
    "Binary macro F1, 8 equal runs": (LabelWorld(EVEN, 345), [0.6] * 8, 1),
    "Weighted F1 with a class of 3, 8 equal runs": (WEIGHTED, [0.5] * 8, 1),
    "Five HOMO-MEX-like labels, 8 equal runs": (LabelWorld(HOMOMEX, 209, multilabel=True), [0.6] * 8, 1),
    "Partly null: 10 runs at two levels": (LabelWorld(EVEN, 500), [0.7] * 5 + [0.4] * 5, 1),
    "Duplicates: 5 equal runs, each twice": (LabelWorld(EVEN, 345), [0.6] * 5, 2),
    "Near-perfect, 8 equal runs": (LabelWorld(EVEN, 1348), [0.98] * 8, 1),
    "16 threads, 8 equal runs": (THREADS, [0.4] * 8, 1),
    "ROC-AUC, 8 equal runs": (LabelWorld((0.82, 0.18), 700, "roc_auc"), [0.6] * 8, 1),
    "ROC-AUC, 16 threads, 8 equal runs": (LabelWorld(EVEN, 1348, "roc_auc", threads=16), [0.5] * 8, 1),
}
