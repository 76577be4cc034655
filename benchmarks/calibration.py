"""Coverage of the intervals and family-wise error of the tests, through the product's own code.

python -m benchmarks.calibration [REPLICATIONS]
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from tabulate import tabulate

from sharedtask.core.arrays import Array
from sharedtask.evaluator.settings import Settings
from sharedtask.evaluator.stats.inference import infer
from sharedtask.evaluator.stats.intervals import score_interval
from sharedtask.tasks.kinds.classification.counts import Outcomes
from sharedtask.tasks.kinds.classification.metrics import outcomes_of, scorer_for
from sharedtask.tasks.task import Task

SEED = 2027
POPULATION = 400_000
HOMOMEX = tuple(count / 862 for count in (72, 714, 10, 79, 64))
ZIPF = tuple(1 / rank / sum(1 / each for each in range(1, 57)) for rank in range(1, 57))
Generator = np.random.Generator


@dataclass(frozen=True)
class World:
    """How gold and runs come about. A run knows an item with a chance of its skill, and otherwise guesses.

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
        if self.multilabel or len(labels) > 2:
            return Task("study", "multilabel" if self.multilabel else "multiclass", labels, self.metric)
        return Task("study", "binary", labels, self.metric, positive="1")

    def labels(self, generator: Generator, items: int) -> Array:
        if self.multilabel:
            return generator.random((items, len(self.prior))) < self.prior
        return generator.choice(len(self.prior), items, p=self.prior)

    def draw(self, generator: Generator, skills: list[float], scale: int = 1) -> tuple[list[Outcomes], Array | None]:
        groups, items, threads = None, self.items * scale, self.threads * scale
        if threads:
            groups = np.repeat(
                np.arange(threads), np.ceil(generator.gamma(2, items / threads / 2, threads)).astype(int)
            )
            items = len(groups)
        gold = self.labels(generator, items)
        if groups is not None:
            gold = (generator.random(items) < generator.beta(3, 3, threads)[groups]).astype(int)
        difficulty, runs = generator.random(items), []
        for skill in skills:
            chance = skill if groups is None else generator.beta(8 * skill, 8 * (1 - skill), threads)[groups]
            knows = np.where(generator.random(items) < 0.5, difficulty, generator.random(items)) < chance
            run = np.where(knows[:, None] if self.multilabel else knows, gold, self.labels(generator, items))
            run = run if self.predicted_labels is None else run % self.predicted_labels
            scores = (run + generator.normal(size=items) / 2)[:, None] if self.metric == "roc_auc" else None
            runs.append(outcomes_of(self.task, gold, run, scores))
        return runs, groups


EVEN = (0.5, 0.5)
WEIGHTED = World((250 / 2846, 2593 / 2846, 3 / 2846), 2846, "weighted_f1")
THREADS = World(EVEN, 1348, threads=16)
COVERAGE = {
    "Binary macro F1, 345 items": (World(EVEN, 345), 0.6),
    "Binary macro F1, 1,348 items": (World(EVEN, 1348), 0.4),
    "Weighted F1 with a class of 3 in 2,846": (WEIGHTED, 0.5),
    "Five HOMO-MEX-like labels, 209 items": (World(HOMOMEX, 209, multilabel=True), 0.6),
    "Five HOMO-MEX-like labels, 477 items": (World(HOMOMEX, 477, multilabel=True), 0.6),
    "56 labels, 45 never predicted": (World(ZIPF, 2000, predicted_labels=11), 0.6),
    "Near-perfect run, 345 items": (World(EVEN, 345), 0.994),
    "16 threads of unequal size": (THREADS, 0.4),
    "ROC-AUC, 700 items, 18% positive": (World((0.82, 0.18), 700, "roc_auc"), 0.6),
    "ROC-AUC, 16 threads": (World(EVEN, 1348, "roc_auc", threads=16), 0.5),
}
STRAINED = {
    "Five labels, one expecting 1 item in 90": (World(HOMOMEX, 90, multilabel=True), 0.6),
    "Five labels, one expecting 0.5 items in 45": (World(HOMOMEX, 45, multilabel=True), 0.6),
    "16 threads, scores near 0.95": (THREADS, 0.9),
}
ERROR = {
    "Binary macro F1, 8 equal runs": (World(EVEN, 345), [0.6] * 8),
    "Weighted F1 with a class of 3, 8 equal runs": (WEIGHTED, [0.5] * 8),
    "Five HOMO-MEX-like labels, 8 equal runs": (World(HOMOMEX, 209, multilabel=True), [0.6] * 8),
    "Partly null: 10 runs at two levels": (World(EVEN, 500), [0.7] * 5 + [0.4] * 5),
    "Duplicates: 5 equal runs, each twice": (World(EVEN, 345), [0.6] * 5),
    "Near-perfect, 8 equal runs": (World(EVEN, 1348), [0.98] * 8),
    "16 threads, 8 equal runs": (THREADS, [0.4] * 8),
    "ROC-AUC, 8 equal runs": (World((0.82, 0.18), 700, "roc_auc"), [0.6] * 8),
    "ROC-AUC, 16 threads, 8 equal runs": (World(EVEN, 1348, "roc_auc", threads=16), [0.5] * 8),
}


def coverage(name: str, generator: Generator, replications: int) -> Array:
    """How often the interval of a score, and of a difference, holds the value on a very large sample."""
    world, skill = (COVERAGE | STRAINED)[name]
    scorer, skills = scorer_for(world.task, world.metric), [skill, skill * 0.9]
    large = [world.draw(generator, skills, POPULATION // world.items)[0] for _ in range(10)]
    first, second = np.mean([[scorer.score(run) for run in runs] for runs in large], axis=0)
    hits = []
    for _ in range(replications):
        runs, groups = world.draw(generator, skills)
        low, high = score_interval(scorer, runs[0], groups, Settings())
        least, most = infer(scorer, runs, groups, Settings(resamples=1)).difference_intervals[0]
        hits.append([low <= first <= high, least <= first - second <= most])
    return np.array(hits)


def false_alarms(name: str, generator: Generator, replications: int) -> Array:
    """How often any pair of equal runs is called different, with the default settings."""
    world, skills = ERROR[name]
    copies, scorer, alarms = 1 + name.startswith("Duplicates"), scorer_for(world.task, world.metric), []
    levels = np.array(skills * copies)
    for seed in range(replications):
        runs, groups = world.draw(generator, skills)
        result = infer(scorer, runs * copies, groups, Settings(seed=seed))
        alarms.append([(result.p_adjusted[levels[result.first] == levels[result.second]] <= 0.05).any()])
    return np.array(alarms)


def unlike_errors(name: str, generator: Generator, replications: int) -> Array:
    """Runs of equal F1, half with precision 0.9 and recall 0.5 and half the reverse: raw and family-wise error."""
    world, rates = World((0.8, 0.2), 700, "f1"), [(0.5, 0.5 / 9 / 4), (0.9, 0.9 / 4)] * 4
    scorer, alarms = scorer_for(world.task, world.metric), []
    for seed in range(replications):
        gold = world.labels(generator, world.items)
        answers = [(generator.random(world.items) < np.where(gold, *rate)).astype(int) for rate in rates]
        result = infer(scorer, [outcomes_of(world.task, gold, run, None) for run in answers], None, Settings(seed=seed))
        alarms.append([result.p[0] <= 0.05, (result.p_adjusted <= 0.05).any()])
    return np.array(alarms)


def study(
    names: list[str], measure: Callable[[str, Generator, int], Array], replications: int, header: list[str]
) -> None:
    rows = [
        [name, *100 * measure(name, np.random.default_rng([SEED, n]), replications).mean(axis=0)]
        for n, name in enumerate(names)
    ]
    print(tabulate(rows, header, "github", floatfmt=".1f"), end="\n\n", flush=True)


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 2000
    study(list(COVERAGE), coverage, count, ["Coverage, %", "Score", "Difference"])
    study(list(ERROR), false_alarms, count, ["Family-wise error, %", "Default test"])
    study(list(STRAINED), coverage, count, ["Coverage under strain, %", "Score", "Difference"])
    study(
        ["8 runs of equal F1"],
        unlike_errors,
        count,
        ["Error with unlike precision and recall, %", "One pair, raw", "Family-wise"],
    )
