"""Simulated overall boards and scoring rules. Their items are picked and linked by the product's own code."""

from dataclasses import dataclass, replace

import numpy as np

from benchmarks.calibration.simulation import Generator, unequal_groups
from sharedtask.core.arrays import Array
from sharedtask.evaluator.overall import averaging_of, mean_design
from sharedtask.evaluator.population import population_of
from sharedtask.evaluator.stats.designs import Design
from sharedtask.submissions.run import Run
from sharedtask.tasks.competition import Overall
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Format, Task

SAME_LUCK = 0.9
"""How often a run's luck on an item is the same in two tasks that share it."""


@dataclass(frozen=True)
class Question:
    """One task on a corpus. With no `prior`, its answers are numbers.

    With `within`, it is scored only where the corpus's first task has its first label. A `translation` has that
    task's gold under other ids. `withdrawn` is a share of the items.
    """

    prior: tuple[float, ...] = (0.6, 0.4)
    metric: str = "macro_f1"
    scored_labels: tuple[str, ...] = ()
    within: bool = False
    translation: bool = False
    withdrawn: float = 0.0

    def task(self, name: str, corpus: Corpus) -> Task:
        labels = tuple(map(str, range(len(self.prior))))
        task = Task(name, "multiclass" if labels else "regression", labels, self.metric)
        task = replace(task, scored_labels=self.scored_labels, mean_over="topic" if corpus.strata else "")
        return replace(task, format=Format(group="thread" if corpus.threads else ""))

    def guesses(self, generator: Generator, items: int) -> Array:
        if not self.prior:
            return generator.normal(size=items)
        return generator.choice(len(self.prior), items, p=self.prior)


@dataclass(frozen=True)
class Corpus:
    """Items that its questions share. `strata` of equal size are what a score is averaged over."""

    items: int
    questions: tuple[Question, ...] = (Question(),)
    threads: int = 0
    strata: int = 0


@dataclass(frozen=True)
class CompetitionWorld:
    """A run knows an item with a chance of its skill, and otherwise guesses.

    With `skipping`, every second team gets 0 for the last task, and knows so much more that its mean is the same.
    That takes accuracy on two even labels.
    """

    corpora: tuple[Corpus, ...]
    skipping: bool = False

    @property
    def items(self) -> int:
        return sum(corpus.items for corpus in self.corpora)

    def design(self, generator: Generator, skills: list[float], scale: int = 1, copies: int = 1) -> Design:
        size = sum(len(corpus.questions) for corpus in self.corpora)
        if self.skipping:
            skills = [(1 + skill) * size / (size - 1) - 1 if run % 2 else skill for run, skill in enumerate(skills)]
        populations = []
        tallies = []
        for number, corpus in enumerate(self.corpora):
            for task, split, runs in _drawn(corpus, f"c{number}", generator, skills, scale):
                population = population_of(task, split)
                populations.append(population)
                tallies.append([population.tallies(run) for run in runs] * copies)
        if size == 1:
            return populations[0].design(tallies[0])
        if self.skipping:
            tallies[-1] = [None if run % 2 else own for run, own in enumerate(tallies[-1])]
        tasks = [population.task for population in populations]
        overall = Overall("all", tuple(task.name for task in tasks))
        return mean_design(averaging_of(overall, tasks), populations, tallies)


def _drawn(
    corpus: Corpus, name: str, generator: Generator, skills: list[float], scale: int
) -> list[tuple[Task, Split, list[Run]]]:
    """Each task of a corpus, with its gold and a run for each skill."""
    items = corpus.items * scale
    chances: list[Array | float] = list(skills)
    groups = strata = None
    if corpus.threads:
        threads = corpus.threads * scale
        thread = unequal_groups(generator, items, threads)
        items = len(thread)
        groups = [f"{name}t{number}" for number in thread.tolist()]
        chances = [generator.beta(8 * skill, 8 * (1 - skill), threads)[thread] for skill in skills]
    if corpus.strata:
        strata = [str(row % corpus.strata) for row in range(items)]
    difficulty = generator.random(items)
    lucks = [np.where(generator.random(items) < 0.5, difficulty, generator.random(items)) for _ in skills]
    drawn: list[tuple[Task, Split, list[Run]]] = []
    for number, question in enumerate(corpus.questions):
        ids = [f"{name}{number if question.translation else ''}_{row}" for row in range(items)]
        gold = drawn[0][1].labels if question.translation else question.guesses(generator, items)
        split = Split("test", ids, gold, groups=groups, strata=strata)
        if question.within:
            split = replace(split, applies=drawn[0][1].labels == 0)
        split = replace(split, withdrawn=frozenset(ids[: round(question.withdrawn * items)]))
        runs = []
        for luck, chance in zip(lucks, chances, strict=True):
            knows = np.where(generator.random(items) < SAME_LUCK, luck, generator.random(items)) < chance
            runs.append(Run("", np.where(knows, gold, question.guesses(generator, items))))
        drawn.append((question.task(f"{name}q{number}", corpus), split, runs))
    return drawn


BINARY = Question()
FOUR = Question((0.4, 0.3, 0.2, 0.1))
RARE = Question((0.85, 0.12, 0.03))
EVEN = Question((0.5, 0.5), "accuracy")
STANCE = Question((0.57, 0.24, 0.19), scored_labels=("0", "1"))
LEVELS = Corpus(300, (BINARY, replace(BINARY, within=True), replace(FOUR, within=True)))
WORLDS = {
    "Overall, independent items: 200, 345 and 600": CompetitionWorld(
        (Corpus(200), Corpus(345, (FOUR,)), Corpus(600, (RARE,)))
    ),
    "Overall, shared items: 3 subtasks on 345": CompetitionWorld((Corpus(345, (BINARY, FOUR, BINARY)),)),
    "Overall, 3 translations of 345 under other ids": CompetitionWorld(
        (Corpus(345, (BINARY, *[Question(translation=True)] * 2)),)
    ),
    "Overall, 3 languages x 3 nested subtasks, 300 each": CompetitionWorld((LEVELS,) * 3),
    "Overall, 2 subtasks on 20 threads": CompetitionWorld((Corpus(800, (BINARY, FOUR), threads=20),)),
    "Overall, 4 tasks, half of the teams with a zero": CompetitionWorld(
        (Corpus(300, (EVEN, EVEN)),) * 2, skipping=True
    ),
    "`scored_labels`, 2 of 3, 345 items": CompetitionWorld((Corpus(345, (STANCE,)),)),
    "`mean_over` 5 targets of 250, with `scored_labels`": CompetitionWorld((Corpus(1250, (STANCE,), strata=5),)),
    "`mean_over` 12 values of 50 items": CompetitionWorld((Corpus(600, (FOUR,), strata=12),)),
    "`mean_over` 3 values across 20 threads": CompetitionWorld((Corpus(900, threads=20, strata=3),)),
    "`mean_over` 6 language pairs of 200, Spearman": CompetitionWorld(
        (Corpus(1200, (Question((), "spearman"),), strata=6),)
    ),
    "`only_where` and `exclude`, 2 subtasks on 400": CompetitionWorld(
        (Corpus(400, (Question(withdrawn=0.1), replace(FOUR, within=True, withdrawn=0.1))),)
    ),
}
SKILL = 0.45
