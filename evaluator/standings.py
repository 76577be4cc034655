"""From a campaign's files to a board: read, apply the rules, rank and test."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import numpy as np

from sharedtask.evaluator.board import Board, Excluded, Pair, Row
from sharedtask.evaluator.counts import Outcomes
from sharedtask.evaluator.metrics import scorer_for
from sharedtask.evaluator.population import Population, population_of
from sharedtask.evaluator.ranking import merit, published_place, ranks
from sharedtask.evaluator.scoring import measure, signature, thin_label_notes
from sharedtask.evaluator.settings import Settings
from sharedtask.evaluator.stats.inference import Inference, infer
from sharedtask.evaluator.stats.intervals import score_interval
from sharedtask.submissions.campaign.entries import Campaign, Entry, public_reason
from sharedtask.submissions.campaign.rules import counted, over_limit
from sharedtask.submissions.run import Run
from sharedtask.tasks.errors import Problem, SharedTaskError, count
from sharedtask.tasks.progress import track
from sharedtask.tasks.task import PARTS


@dataclass(frozen=True)
class Scored:
    entry: Entry
    run: Run
    outcomes: Outcomes
    row: Row


@dataclass(frozen=True)
class Standings:
    """The valid runs of a campaign, best first, and what became of the other files."""

    population: Population
    counted: list[Scored]
    superseded: list[Scored]
    excluded: list[Excluded]
    notes: list[str]


def read_runs(campaign: Campaign, read: Callable[[Entry], Run]) -> tuple[dict[Entry, Run], list[Excluded]]:
    """An invalid run is excluded with its reason, and stops nothing unless no run is valid."""
    runs, excluded, problems = {}, [], list[Problem]()
    for entry in track(campaign.entries, "Reading runs"):
        reason = entry.reason
        try:
            if not reason:
                runs[entry] = read(entry)
        except SharedTaskError as error:
            reason = public_reason(error)
            problems += error.problems
        if reason:
            excluded.append(Excluded(entry.file, reason, entry.team))
    if not runs:
        reasons = problems or [Problem(each.reason, file=each.file) for each in excluded]
        raise SharedTaskError(Problem(f"no valid run among {count(len(excluded), 'file')}"), *reasons[:20])
    return runs, excluded


def standings_of(
    population: Population, runs: Mapping[Entry, Run], excluded: Sequence[Excluded], limit: int | None
) -> Standings:
    task = population.task
    scored = [_scored(population, entry, run) for entry, run in runs.items()]
    reasons = {each.entry: "a copy of the gold file" for each in scored if _is_gold(population, each)}
    late = over_limit([entry for entry in runs if entry not in reasons], limit)
    reasons |= dict.fromkeys(late, f"over the limit of {count(limit or 0, 'run')} for each team")
    scored = sorted(
        (each for each in scored if each.entry not in reasons),
        key=lambda each: (-merit(task, each.row.score), each.entry.order or math.inf, each.entry.file),
    )
    if not scored:
        raise SharedTaskError(Problem("no valid run: the only one is a copy of the gold file"))
    picked, notes = counted([each.entry for each in scored], task.ranking.run)
    if loose := sum(len(each.run.notes) > len(each.run.misses) for each in scored):
        notes.append(f"{count(loose, 'run')} not in the official form; `validate` says how each was read")
    notes += [f"{each.entry.file}: {miss}" for each in scored for miss in each.run.misses]
    excluded = [*excluded, *(Excluded(entry.file, reason, entry.team) for entry, reason in reasons.items())]
    return Standings(
        population,
        [each for each in scored if each.entry in picked],
        [each for each in scored if each.entry not in picked],
        sorted(excluded, key=lambda each: each.file),
        notes,
    )


def _scored(population: Population, entry: Entry, run: Run) -> Scored:
    outcomes = population.outcomes(run)
    measures = measure(population.task, run, outcomes)
    place = published_place(population.task, measures.score) if population.official else None
    row = Row(**vars(measures), team=entry.team, file=entry.file, status=entry.status, place=place, notes=run.misses)
    return Scored(entry, run, outcomes, row)


def _is_gold(population: Population, scored: Scored) -> bool:
    """Whether a file has the name of the split's gold file and its very labels."""
    split, spec = population.split, population.task.splits.get(population.split.name)
    name = split.name if split.given or spec is None else PurePosixPath(spec.gold or spec.file).name
    if name != PurePosixPath(scored.entry.file).name or split.labels is None or scored.run.labels is None:
        return False
    return np.array_equal(split.labels, scored.run.labels)


def board_of(standings: Standings, settings: Settings, notes: Sequence[str] = ()) -> Board:
    population, task = standings.population, standings.population.task
    scorer, scored = scorer_for(task, task.metric), standings.counted
    official = ranks(task, [each.row.score for each in scored])
    rows = [
        replace(each.row, rank=rank, position=position, parts=parts)
        for position, (each, rank, parts) in enumerate(zip(scored, official, _parts(standings), strict=True), 1)
    ]
    superseded, pairs, used, tested = [each.row for each in standings.superseded], list[Pair](), settings, []
    if not population.obstacle:
        inference = infer(scorer, [each.outcomes for each in scored], population.groups, settings)
        rows, pairs = _with_statistics(rows, inference, settings.alpha)
        superseded = [
            replace(each.row, interval=score_interval(scorer, each.outcomes, population.groups, settings))
            for each in standings.superseded
        ]
        used = replace(settings, resamples=inference.resamples)
        if inference.resamples > settings.resamples:
            tested = [f"took {inference.resamples:,} resamples, so that Holm's correction is able to reject"]
        elif inference.resamples < settings.resamples:
            tested = ["the runs differ on so few units that every possible swap was tried: the p-values are exact"]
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
        tuple(standings.excluded),
        notes=(*population.notes, *notes, *standings.notes, *thin_label_notes(population), *tested),
    )


def _parts(standings: Standings) -> list[dict[str, dict[str, float]]]:
    """Each counted run's score and rank on both parts, unless that would reveal a private part early."""
    population, task = standings.population, standings.population.task
    results: list[dict[str, dict[str, float]]] = [{} for _ in standings.counted]
    if set(population.split.parts or ()) != set(PARTS) or not (task.ended or population.part == "private"):
        return results
    for name in PARTS:
        part = population_of(task, population.split, name, "item")
        scores = [scorer_for(task, task.metric).score(part.outcomes(each.run)) for each in standings.counted]
        order = sorted(range(len(scores)), key=lambda n: -merit(task, scores[n]))
        for n, rank in zip(order, ranks(task, [scores[n] for n in order]), strict=True):
            results[n][name] = {"score": scores[n], "rank": rank}
    return results


def _with_statistics(rows: Sequence[Row], inference: Inference, alpha: float) -> tuple[list[Row], list[Pair]]:
    """Rows are best first, so in a significant pair the first is the better."""
    real = inference.p_adjusted <= alpha
    ahead_of, behind = (
        np.bincount(side[real], minlength=len(rows)).tolist() for side in (inference.first, inference.second)
    )
    beaten_by_leader = set(inference.second[real & (inference.first == 0)].tolist())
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
