"""From standings to a board: ranks, intervals, tests, and the ranks on each part."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sharedtask.core.wording import Note
from sharedtask.evaluator.board import BoardData, BoardRow, Excluded, Pair
from sharedtask.evaluator.measures import signature, thin_label_notes
from sharedtask.evaluator.population import Population, population_of
from sharedtask.evaluator.ranking import merit, ranks
from sharedtask.evaluator.settings import Settings
from sharedtask.evaluator.standings import ScoredRun, Standings, ranked
from sharedtask.evaluator.stats.inference import Inference, infer_from
from sharedtask.evaluator.stats.intervals import score_interval
from sharedtask.submissions.intake.inbox import Arrival
from sharedtask.tasks.kinds.statistics import Metric
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import PARTS, Task

NO_VALID_RUN = "No valid run was received."
Contestant = tuple[str, str]
"""A team, and the run's file too if each of its runs stands alone."""


def board_of(standings: Standings, settings: Settings, *, final: bool = False) -> BoardData:
    """Only a `final` board has each run's place on both parts."""
    population = standings.population
    metric = population.kind.metric
    rows = with_ranks(population.task, [each.row for each in standings.counted])
    if final and all(map(population.split.scores_part, PARTS)):
        rows = _with_parts(rows, standings)
    superseded = [each.row for each in standings.superseded]
    unranked = [each.row for each in standings.unranked]
    pairs: list[Pair] = []
    used = settings
    if not population.why_untested:
        inference = infer_from(population.design([each.tallies for each in standings.counted]), settings)
        rows, pairs = tested(metric, rows, inference, settings.alpha)
        superseded = [_with_interval(population, each, settings) for each in standings.superseded]
        unranked = [_with_interval(population, each, settings) for each in standings.unranked]
        used = replace(settings, resamples=inference.resamples)
    notes, public_notes = _notes(standings, settings, used, final=final)
    phase = standings.rules.phase
    return BoardData(
        population.task,
        population.split.name,
        used,
        part=population.part,
        items=len(population.rows),
        unit=population.unit,
        units=population.units,
        conditions=signature(population, settings, used.resamples),
        rows=tuple(rows),
        pairs=tuple(pairs),
        superseded=tuple(superseded),
        unranked=tuple(unranked),
        excluded=standings.excluded,
        phase=phase.name if phase else None,
        final=final,
        notes=tuple(notes),
        public_notes=tuple(public_notes),
    )


def _with_interval(population: Population, run: ScoredRun, settings: Settings) -> BoardRow:
    return replace(run.row, interval=score_interval(population.design([run.tallies]), settings))


def tested(
    metric: Metric, rows: Sequence[BoardRow], inference: Inference, alpha: float
) -> tuple[list[BoardRow], list[Pair]]:
    """The rows with their intervals and what the tests say of them, and every pair."""
    return _with_statistics(metric, rows, inference, alpha), _pairs(rows, inference, alpha)


def empty_board(task: Task, split: Split, settings: Settings, excluded: Sequence[Excluded], why: str) -> BoardData:
    """The board of a subtask on which nothing can be ranked."""
    return BoardData(task, split.name, settings, excluded=tuple(excluded), why_empty=why)


def with_ranks(task: Task, rows: Sequence[BoardRow]) -> list[BoardRow]:
    """Rows that are in order, each with its rank and its position."""
    official = ranks(task, [row.score for row in rows])
    return [replace(row, rank=official[place], position=place + 1) for place, row in enumerate(rows)]


def _notes(standings: Standings, asked: Settings, used: Settings, *, final: bool) -> tuple[list[Note], list[Note]]:
    """The organiser's notes and the public's. The sizes of thin labels are secret until the board is final."""
    population = standings.population
    private = [*standings.notes, *population.split.notes]
    shared = [*standings.public_notes, *resampling_notes(asked, used)]
    if final:
        shared += thin_label_notes(population)
    else:
        private += thin_label_notes(population)
    return [*private, *population.notes(), *shared], [*population.notes(public=True), *shared]


def resampling_notes(asked: Settings, used: Settings) -> list[Note]:
    if used.resamples > asked.resamples:
        text = f"took {used.resamples:,} resamples, so that Holm's correction is able to reject"
        return [Note(text, code="more-resamples")]
    if used.resamples < asked.resamples:
        text = "the runs differ on so few units that every possible swap was tried: the p-values are exact"
        return [Note(text, code="exact-p-values")]
    return []


def _with_parts(rows: Sequence[BoardRow], standings: Standings) -> list[BoardRow]:
    """Each team's score and rank on the board of each part. Its best run there may be another than here."""
    task = standings.population.task
    places = {name: _places(task, _counted_on(name, standings)) for name in PARTS}
    placed = []
    for row, each in zip(rows, standings.counted, strict=True):
        contestant = _contestant(task, each)
        parts = {str(name): places[name][contestant] for name in PARTS if contestant in places[name]}
        placed.append(replace(row, parts=parts))
    return placed


def _counted_on(part: str, standings: Standings) -> list[ScoredRun]:
    """The runs on the board of one part, best first."""
    population = standings.population
    if part == population.part:
        return standings.counted
    population = population_of(population.task, population.split, part, "item")
    runs = {}
    for each in standings.counted + standings.superseded:
        if population.is_defined(population.kind.metric, each.run):
            runs[each.entry] = Arrival(each.run, {})
    rules = replace(standings.rules, allow_untimed=True)  # A tie on another board is no reason to stop this one.
    return ranked(population, runs, standings.intake, rules).counted


def _places(task: Task, runs: Sequence[ScoredRun]) -> dict[Contestant, dict[str, float]]:
    official = ranks(task, [each.row.score for each in runs])
    return {
        _contestant(task, each): {"score": each.row.score, "rank": rank}
        for each, rank in zip(runs, official, strict=True)
    }


def _contestant(task: Task, run: ScoredRun) -> Contestant:
    if task.ranking.run == "all" or run.entry.status == "baseline":
        return run.entry.team, run.entry.file
    return run.entry.team, ""


def _with_statistics(metric: Metric, rows: Sequence[BoardRow], inference: Inference, alpha: float) -> list[BoardRow]:
    """Where time breaks a tie of rounded scores, the better run of a pair may be the lower on the board."""
    is_real = inference.p_adjusted <= alpha
    merits = np.array([merit(metric, row.score) for row in rows])
    is_in_order = merits[inference.first] >= merits[inference.second]
    better = np.where(is_in_order, inference.first, inference.second)[is_real]
    worse = np.where(is_in_order, inference.second, inference.first)[is_real]
    wins = np.bincount(better, minlength=len(rows)).tolist()
    losses = np.bincount(worse, minlength=len(rows)).tolist()
    beaten_by_leader = set(worse[better == 0].tolist())
    marked = []
    for place, (low, high) in enumerate(inference.intervals.tolist()):
        rank_interval = (1 + losses[place], len(rows) - wins[place])
        is_level = place not in beaten_by_leader
        marked.append(
            replace(rows[place], interval=(low, high), rank_interval=rank_interval, level_with_leader=is_level)
        )
    return marked


def _pairs(rows: Sequence[BoardRow], inference: Inference, alpha: float) -> list[Pair]:
    figures = zip(
        inference.first.tolist(),
        inference.second.tolist(),
        inference.differences.tolist(),
        inference.difference_intervals.tolist(),
        inference.p.tolist(),
        inference.p_adjusted.tolist(),
        strict=True,
    )
    return [
        Pair(rows[a].file, rows[b].file, difference, (low, high), p, adjusted, significant=adjusted <= alpha)
        for a, b, difference, (low, high), p, adjusted in figures
    ]
