"""What organisers want to know about the runs. It quotes gold labels and texts, so it never goes into the site."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.document import Document, Report, Sheet
from sharedtask.evaluator.population import Population, score_of
from sharedtask.evaluator.ranking import merit
from sharedtask.evaluator.standings import ScoredRun, Standings

NEARLY_ALL = 0.9
NEARLY_IDENTICAL = 0.98
SHOWN_ROWS = 50
LONG_SHEETS = ("hard_items", "similar_runs")


@dataclass(frozen=True, repr=False)
class Analysis(Report):
    """Tables by name. A kind whose answers are seldom exactly right has no hard items and no combinations."""

    sheets: dict[str, Sheet]

    def to_dict(self) -> dict[str, Any]:
        return {name: sheet.records() for name, sheet in self.sheets.items()}

    def document(self) -> Document:
        parts: list[str | Sheet] = ["For the organisers only: this holds gold labels and texts."]
        for name, sheet in self.sheets.items():
            if not sheet.rows:
                parts.append(f"{sheet.title}: none.")
            elif name in LONG_SHEETS and len(sheet.rows) > SHOWN_ROWS:
                title = f"{sheet.title} (the first {SHOWN_ROWS} of {len(sheet.rows):,})"
                parts.append(Sheet(sheet.header, sheet.rows[:SHOWN_ROWS], title))
            else:
                parts.append(sheet)
        return parts


def analyse(standings: Standings) -> Analysis:
    """Baselines are left out of the vote, the oracle and the hard items, unless there is nothing else."""
    population = standings.population
    counted = _labelled(standings.counted)
    voters = [each for each in counted if each.row.status != "baseline"] or counted
    ballots = [_answers(population, each) for each in voters]
    similar = _similar(population, _labelled(standings.counted + standings.superseded))
    other_ranks = _other_ranks(population, standings.counted)
    hard_items: list[list[object]] = []
    combinations: list[list[object]] = []
    if ballots:
        vote = population.kind.vote(ballots)
        if vote is None:
            return Analysis({"similar_runs": similar, "other_ranks": other_ranks})
        right = np.sum([population.kind.same(ballot, population.gold) for ballot in ballots], axis=0)
        hard_items = _hard_items(population, vote, len(ballots) - right, len(ballots))
        if not population.kind.needs_scores:
            combinations = _combinations(standings, vote, is_solved=right > 0)
    header = ["id", "gold", "majority", "missed by", "of", "text"]
    return Analysis(
        {
            "hard_items": Sheet(header, hard_items, "Items that nearly every run misses"),
            "similar_runs": similar,
            "combinations": Sheet(["system", population.kind.metric.title], combinations, "Combining the runs"),
            "other_ranks": other_ranks,
        }
    )


def _labelled(runs: Sequence[ScoredRun]) -> list[ScoredRun]:
    return [each for each in runs if each.run.labels is not None]


def _answers(population: Population, scored: ScoredRun) -> Array:
    assert scored.run.labels is not None
    answers: Array = scored.run.labels[population.rows]
    return answers


def _combinations(standings: Standings, vote: Array, is_solved: Array) -> list[list[object]]:
    population = standings.population
    gold = population.gold
    oracle = vote.copy()
    oracle[is_solved] = gold[is_solved]
    return [
        ["best run", standings.counted[0].row.score],
        ["majority vote", _score_of_answers(population, vote)],
        ["oracle (right if any run is)", _score_of_answers(population, oracle)],
    ]


def _score_of_answers(population: Population, answers: Array) -> float:
    return score_of(population.kind.metric, population.tallies(population.run_with(answers)))


def _hard_items(population: Population, vote: Array, missed: Array, runs: int) -> list[list[object]]:
    hard = np.flatnonzero(missed >= NEARLY_ALL * runs)
    hard = hard[np.argsort(-missed[hard], kind="stable")]
    items = population.split.take(population.rows[hard])
    gold = map(_as_cell, population.kind.values(population.gold[hard]))
    majority = map(_as_cell, population.kind.values(vote[hard]))
    texts: Sequence[str] = [""] * len(items)
    if items.texts and not items.all_doubts:
        texts = items.texts
    rows = zip(items.ids, gold, majority, missed[hard].tolist(), texts, strict=True)
    return [[item, answer, voted, misses, runs, text] for item, answer, voted, misses, text in rows]


def _as_cell(value: Any) -> object:
    if isinstance(value, list):
        return ",".join(map(str, value))
    return value


def _similar(population: Population, runs: Sequence[ScoredRun]) -> Sheet:
    answers = np.array([_answers(population, each).reshape(len(population.rows), -1) for each in runs])
    found: list[list[Any]] = []
    for position, one in enumerate(runs):
        agreement = (answers[position + 1 :] == answers[position]).all(axis=2).mean(axis=1)
        for share, other in zip(agreement.tolist(), runs[position + 1 :], strict=True):
            if share >= NEARLY_IDENTICAL:
                found.append([one.row.file, other.row.file, share, one.row.team == other.row.team])
    found.sort(key=lambda row: -row[2])
    return Sheet(["run", "other run", "agreement", "same team"], found, "Identical and near-identical runs")


def _other_ranks(population: Population, runs: Sequence[ScoredRun]) -> Sheet:
    kind = population.kind
    header = ["team", "file"]
    rows: list[list[object]] = [[each.row.team, each.row.file] for each in runs]
    for name in kind.usable([population.task.metric, *kind.alternatives]):
        metric = kind.metric_named(name)
        merits = {}
        for position, each in enumerate(runs):
            if population.is_defined(metric, each.run):
                merits[position] = merit(metric, score_of(metric, each.tallies))
        if not merits:
            continue
        header.append(metric.title)
        for position, row in enumerate(rows):
            row.append(_rank_among(merits, position))
    return Sheet(header, rows, "Ranks under other metrics, unrounded")


def _rank_among(merits: dict[int, float], position: int) -> int | None:
    """None for a run that does not have the metric."""
    if position not in merits:
        return None
    better = [other for other in merits.values() if other > merits[position]]
    return 1 + len(better)
