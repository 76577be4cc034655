"""What organisers want to know about the runs. It quotes gold labels and texts, so it never goes into the site."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.document import Document, Report, Sheet
from sharedtask.evaluator.ranking import merit
from sharedtask.evaluator.standings import ScoredRun, Standings
from sharedtask.tasks.kinds.classification.counts import Outcomes
from sharedtask.tasks.kinds.classification.labels import MISSING, label_names
from sharedtask.tasks.kinds.classification.metrics import METRICS, scorer_for, unfit
from sharedtask.tasks.task import Task

NEARLY_ALL = 0.9
NEARLY_IDENTICAL = 0.98
SHOWN_ROWS = 50
OTHER_METRICS = ("accuracy", "macro_f1", "weighted_f1", "micro_f1", "harmonic_macro_f1", "mcc", "f1", "roc_auc")


@dataclass(frozen=True, repr=False)
class Analysis(Report):
    hard_items: Sheet
    similar_runs: Sheet
    combinations: Sheet
    other_ranks: Sheet

    def to_dict(self) -> dict[str, Any]:
        return {key: sheet.records() for key, sheet in vars(self).items()}

    def document(self) -> Document:
        parts: list[str | Sheet] = ["For the organisers only: this holds gold labels and texts."]
        for sheet in vars(self).values():
            most = SHOWN_ROWS if sheet in (self.hard_items, self.similar_runs) else len(sheet.rows)
            cut = f" (the first {most} of {len(sheet.rows):,})" * (len(sheet.rows) > most)
            parts.append(
                Sheet(sheet.header, sheet.rows[:most], sheet.title + cut) if sheet.rows else f"{sheet.title}: none."
            )
        return parts


def analyse(standings: Standings) -> Analysis:
    """Baselines are left out of the vote, the oracle and the hard items, unless there is nothing else."""
    task = standings.population.task
    labelled = [each for each in standings.counted + standings.superseded if each.run.labels is not None]
    counted = [each for each in standings.counted if each.run.labels is not None]
    voters = [each.outcomes for each in counted if each.row.status != "baseline"] or [each.outcomes for each in counted]
    hard = Sheet(["id", "gold", "majority", "missed by", "of", "text"], [], "Items that nearly every run misses")
    combined = Sheet(["system", METRICS[task.metric].title], [], "Combining the runs")
    if voters:
        vote, right = _vote(task, voters), sum(run.tally(["exact"])["exact"][0] for run in voters)
        hard = replace(hard, rows=list(_hard_items(standings, vote, len(voters) - np.asarray(right), len(voters))))
        if task.metric != "roc_auc":
            solved = np.asarray(right > 0).reshape(-1, *[1] * (vote.ndim - 1))
            systems = {"majority vote": vote, "oracle (right if any run is)": np.where(solved, voters[0].gold, vote)}
            scorer = scorer_for(task, task.metric)
            scores = [[name, scorer.score(replace(voters[0], predicted=labels))] for name, labels in systems.items()]
            combined = replace(combined, rows=[["best run", standings.counted[0].row.score], *scores])
    similar = Sheet(
        ["run", "other run", "agreement", "same team"], _similar(labelled), "Identical and near-identical runs"
    )
    return Analysis(hard, similar, combined, _other_ranks(task, standings.counted))


def _vote(task: Task, voters: list[Outcomes]) -> Array:
    """A tie goes to the better-ranked run, whose vote is worth a little more."""
    weights = 1 + np.linspace(0.5, 0, len(voters)) / len(voters) ** 2
    if task.multilabel:
        flags: Array = (
            sum(weight * run.predicted for weight, run in zip(weights, voters, strict=True)) > weights.sum() / 2
        )
        return flags
    votes = np.zeros((len(voters[0]), len(task.labels) + 1), dtype=float)
    for weight, run in zip(weights, voters, strict=True):
        votes[np.arange(len(run)), run.predicted] += weight
    return np.where(votes[:, :-1].any(axis=1), votes[:, :-1].argmax(axis=1), MISSING)


def _hard_items(standings: Standings, vote: Array, missed: Array, runs: int) -> Iterator[list[object]]:
    population = standings.population
    hard = np.flatnonzero(missed >= NEARLY_ALL * runs)
    hard = hard[np.argsort(-missed[hard], kind="stable")]
    items = population.split.take(population.rows[hard])
    gold, majority = (label_names(population.task, labels[hard]) for labels in (population.gold, vote))
    for n, item in enumerate(items.ids):
        names = [",".join(each) if isinstance(each, list) else each for each in (gold[n], majority[n])]
        yield [item, *names, int(missed[hard[n]]), runs, items.texts[n] if items.texts and not items.all_doubts else ""]


def _similar(runs: list[ScoredRun]) -> list[list[object]]:
    predicted = np.array([each.outcomes.predicted.reshape(len(each.outcomes), -1) for each in runs])
    found = []
    for n, one in enumerate(runs):
        agreement = (predicted[n + 1 :] == predicted[n]).all(axis=2).mean(axis=1)
        found += [
            (float(share), one.row, runs[n + 1 + m].row)
            for m, share in enumerate(agreement)
            if share >= NEARLY_IDENTICAL
        ]
    found.sort(key=lambda each: -each[0])
    return [[a.file, b.file, share, a.team == b.team] for share, a, b in found]


def _other_ranks(task: Task, runs: list[ScoredRun]) -> Sheet:
    names = [
        name
        for name in dict.fromkeys([task.metric, *OTHER_METRICS])
        if not unfit(task, name)
        and all((each.outcomes.auc if name == "roc_auc" else each.run.labels) is not None for each in runs)
    ]
    columns = []
    for name in names:
        merits = np.array(
            [merit(replace(task, metric=name), scorer_for(task, name).score(each.outcomes)) for each in runs]
        )
        columns.append((1 + (merits[None] > merits[:, None]).sum(axis=1)).tolist())
    rows = [[each.row.team, each.row.file, *ranks] for each, *ranks in zip(runs, *columns, strict=True)]
    return Sheet(
        ["team", "file", *(METRICS[name].title for name in names)], rows, "Ranks under other metrics, unrounded"
    )
