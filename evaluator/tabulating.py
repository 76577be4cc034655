"""From standings to a board: ranks, intervals, tests, and the ranks on each part."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sharedtask.evaluator.board import Board, BoardRow, Excluded, Pair
from sharedtask.evaluator.population import population_of
from sharedtask.evaluator.ranking import merit, ranks
from sharedtask.evaluator.scoring import signature, thin_label_notes
from sharedtask.evaluator.settings import Settings
from sharedtask.evaluator.standings import ScoredRun, Standings, ranked
from sharedtask.evaluator.stats.inference import Inference, infer
from sharedtask.evaluator.stats.intervals import score_interval
from sharedtask.submissions.intake.inbox import Arrival
from sharedtask.tasks.kinds.classification.metrics import scorer_for
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import PARTS, Task


def board_of(standings: Standings, settings: Settings, *, final: bool = False) -> Board:
    """Only a `final` board has each run's place on both parts."""
    population, task = standings.population, standings.population.task
    scorer, scored = scorer_for(task, task.metric), standings.counted
    official = ranks(task, [each.row.score for each in scored])
    rows = [replace(each.row, rank=official[n], position=n + 1) for n, each in enumerate(scored)]
    if final and set(population.split.parts or ()) == set(PARTS):
        rows = _with_parts(rows, standings)
    superseded = [each.row for each in standings.superseded]
    pairs: list[Pair] = []
    used = settings
    if not population.why_untested:
        inference = infer(scorer, [each.outcomes for each in scored], population.groups, settings)
        rows, pairs = _with_statistics(task, rows, inference, settings.alpha)
        superseded = [
            replace(each.row, interval=score_interval(scorer, each.outcomes, population.groups, settings))
            for each in standings.superseded
        ]
        used = replace(settings, resamples=inference.resamples)
    public_notes = [*population.notes, *standings.public_notes, *_resampling_notes(settings, used)]
    thin_labels = thin_label_notes(population)
    if final:
        public_notes += thin_labels
    own_notes = [note for note in (*population.split.notes, *thin_labels) if note not in public_notes]
    return Board(
        task,
        population.split.name,
        population.part,
        len(population.rows),
        population.unit,
        population.units,
        used,
        signature(population, settings, used.resamples),
        tuple(rows),
        tuple(pairs),
        tuple(superseded),
        standings.excluded,
        phase=standings.rules.phase.name if standings.rules.phase else None,
        final=final,
        notes=(*standings.notes, *own_notes, *public_notes),
        public_notes=tuple(public_notes),
    )


def empty_board(task: Task, split: Split, settings: Settings, excluded: Sequence[Excluded], why: str) -> Board:
    """The board of a subtask on which nothing can be ranked."""
    return Board(task, split.name, None, 0, "item", 0, settings, "", (), (), excluded=tuple(excluded), why_empty=why)


def _resampling_notes(asked: Settings, used: Settings) -> list[str]:
    if used.resamples > asked.resamples:
        return [f"took {used.resamples:,} resamples, so that Holm's correction is able to reject"]
    if used.resamples < asked.resamples:
        return ["the runs differ on so few units that every possible swap was tried: the p-values are exact"]
    return []


def _with_parts(rows: Sequence[BoardRow], standings: Standings) -> list[BoardRow]:
    """Each team's score and rank on the board of each part. Its best run there may be another than here."""
    population, task = standings.population, standings.population.task
    runs = {each.entry: Arrival(each.run, {}) for each in standings.counted + standings.superseded}
    rules = replace(standings.rules, allow_untimed=True)  # A tie on another board is no reason to stop this one.

    def contestant(each: ScoredRun) -> tuple[str, str]:
        stands_alone = task.ranking.run == "all" or each.entry.status == "baseline"
        return each.entry.team, each.entry.file if stands_alone else ""

    places = {}
    for name in PARTS:
        there = standings.counted
        if name != population.part:
            there = ranked(population_of(task, population.split, name, "item"), runs, standings.intake, rules).counted
        for each, rank in zip(there, ranks(task, [each.row.score for each in there]), strict=True):
            places[name, contestant(each)] = {"score": each.row.score, "rank": rank}
    return [
        replace(row, parts={name: places[name, contestant(each)] for name in PARTS})
        for row, each in zip(rows, standings.counted, strict=True)
    ]


def _with_statistics(
    task: Task, rows: Sequence[BoardRow], inference: Inference, alpha: float
) -> tuple[list[BoardRow], list[Pair]]:
    """Where time breaks a tie of rounded scores, the better run of a pair may be the lower on the board."""
    real = inference.p_adjusted <= alpha
    merits = np.array([merit(task, row.score) for row in rows])
    is_in_order = merits[inference.first] >= merits[inference.second]
    better = np.where(is_in_order, inference.first, inference.second)[real]
    worse = np.where(is_in_order, inference.second, inference.first)[real]
    ahead_of, behind = (np.bincount(side, minlength=len(rows)).tolist() for side in (better, worse))
    beaten_by_leader = set(worse[better == 0].tolist())
    tested = [
        replace(
            row,
            interval=(low, high),
            rank_interval=(1 + behind[n], len(rows) - ahead_of[n]),
            level_with_leader=n not in beaten_by_leader,
        )
        for n, (row, (low, high)) in enumerate(zip(rows, inference.intervals.tolist(), strict=True))
    ]
    columns = (inference.first, inference.second, inference.differences, inference.difference_intervals)
    figures = zip(*(column.tolist() for column in (*columns, inference.p, inference.p_adjusted, real)), strict=True)
    pairs = [Pair(rows[a].file, rows[b].file, d, (low, high), *tests) for a, b, d, (low, high), *tests in figures]
    return tested, pairs
