"""An overall board: each team's mean over several tasks, with intervals and tests of that mean."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sharedtask.core.errors import listing
from sharedtask.core.version import VERSION
from sharedtask.core.wording import Note
from sharedtask.evaluator.board import Averaging, BoardData, BoardRow, Excluded, Pair
from sharedtask.evaluator.linking import shared_units
from sharedtask.evaluator.measures import method_fields
from sharedtask.evaluator.population import DIGEST_LENGTH, Population, Tallies
from sharedtask.evaluator.ranking import merit
from sharedtask.evaluator.settings import Settings
from sharedtask.evaluator.standings import Standings
from sharedtask.evaluator.stats.inference import infer_from
from sharedtask.evaluator.stats.means import Mean
from sharedtask.evaluator.tabulating import NO_VALID_RUN, resampling_notes, tested, with_ranks
from sharedtask.submissions.intake.names import team_key
from sharedtask.tasks.competition import Overall
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.task import RankingRules, Task


class _Entrant(NamedTuple):
    """A team or a baseline, with the run that counts on each task that it entered."""

    row: BoardRow
    runs: dict[str, BoardRow]


def averaging_of(overall: Overall, tasks: Sequence[Task]) -> Averaging:
    """The metric of the mean. It has the name of the tasks' own, if they share one."""
    metrics = [kind_of(task).metric for task in tasks]
    lowest = sum(metric.bounds[0] for metric in metrics) / len(metrics)
    highest = sum(metric.bounds[1] for metric in metrics) / len(metrics)
    is_shared = len({metric.title for metric in metrics}) == 1
    title = f"mean {metrics[0].title}" if is_shared else "mean score"
    name = tasks[0].metric if is_shared else "mean"
    return Averaging(overall, name, replace(metrics[0], title=title, bounds=(lowest, highest), hits=""))


def mean_design(
    averaging: Averaging, populations: Sequence[Population], runs: Sequence[Sequence[Tallies | None]]
) -> Mean:
    """`runs` has, for each population, every entrant's tallies there, or None where it gets a zero."""
    terms = []
    for population, units, own in zip(populations, shared_units(populations), runs, strict=True):
        terms += population.terms(own, units, 1 / len(averaging.overall.tasks))
    return Mean(averaging.metric, terms)


def overall_signature(
    averaging: Averaging, populations: Sequence[Population], settings: Settings, resamples: int | None = None
) -> dict[str, str]:
    """All that an overall figure depends on, beyond what its tasks' own signatures say."""
    overall = averaging.overall
    golds = "".join(population.digest for population in populations)
    fields = {"overall": overall.name, "tasks": ",".join(overall.tasks), "missing": overall.missing}
    if part := _part(populations):
        fields["part"] = part
    fields |= {"gold": hashlib.sha256(golds.encode()).hexdigest()[:DIGEST_LENGTH], "metric": averaging.metric_name}
    if not any(population.why_untested for population in populations):
        fields |= {"interval": settings.interval} | method_fields(settings, resamples)
    return fields | {"sharedtask": VERSION}


def _part(populations: Sequence[Population | BoardData]) -> str | None:
    """The part that is scored, in those of the tasks that have parts, if that is one and the same."""
    parts = {population.part for population in populations if population.part}
    return parts.pop() if len(parts) == 1 else None


def overall_board(
    overall: Overall, boards: Sequence[BoardData], standings: Sequence[Standings | None], settings: Settings
) -> BoardData:
    """`boards` and `standings` are those of its tasks. One on which nothing is ranked has no standings.

    With no standings at all, the board has scores and ranks, and no intervals or tests.
    """
    tasks = [board.task for board in boards]
    averaging = averaging_of(overall, tasks)
    splits = ", ".join(dict.fromkeys(board.split for board in boards))
    final = all(board.final for board in boards if board.rows)
    board = BoardData(_as_a_task(overall, tasks), splits, settings, averaging=averaging, final=final)
    board = replace(board, phase=next((each.phase for each in boards if each.phase), None))
    if empty := [each.task.name for each in boards if not each.rows and not _counts_as_zero(overall, each)]:
        return replace(board, why_empty=f"No mean can be taken, since nothing is ranked on {listing(empty)}.")
    ended = [each.task.name for each in boards if each.final and each.part == "private"]
    if ended and not final:
        return replace(board, why_empty=f"No mean is taken until all its tasks have ended, as {listing(ended)} did.")
    entrants, incomplete = _entrants(averaging, boards)
    board = replace(board, excluded=tuple(incomplete))
    if not entrants:
        return replace(board, why_empty="No team has a run on every task.")
    rows = with_ranks(board.task, [entrant.row for entrant in entrants])
    board = replace(board, rows=tuple(rows), part=_part(boards))
    if at_hand := [each for each in standings if each is not None]:
        return _tested(board, averaging, entrants, at_hand)
    return board


def _counts_as_zero(overall: Overall, board: BoardData) -> bool:
    """A task that nobody entered gives everyone 0. One that could not be scored gives nobody anything."""
    return overall.missing == "zero" and board.why_empty == NO_VALID_RUN


def _as_a_task(overall: Overall, tasks: Sequence[Task]) -> Task:
    """What ranks and pages need of a task. A mean has no time of submission, so its ties are never ordinal."""
    first = tasks[0]
    ranking = RankingRules()
    if all(task.ranking.ties == "dense" for task in tasks):
        ranking = replace(ranking, ties="dense")
    if all(task.ranking.decimals == first.ranking.decimals for task in tasks):
        ranking = replace(ranking, decimals=first.ranking.decimals)
    return Task(overall.name, first.kind, metric=first.metric, title=overall.title, secondary=(), ranking=ranking)


def _entrants(averaging: Averaging, boards: Sequence[BoardData]) -> tuple[list[_Entrant], list[Excluded]]:
    """Those that are ranked, best first, and those that skipped a task. Of several ranked runs the best counts."""
    joined: dict[tuple[str, str], dict[str, BoardRow]] = {}
    for board in boards:
        for run in board.rows:
            runs = joined.setdefault((team_key(run.team), run.status), {})
            runs.setdefault(board.task.name, run)
    overall = averaging.overall
    entrants = []
    incomplete = []
    for runs in joined.values():
        row = _row(averaging, runs)
        if overall.admits(runs):
            entrants.append(_Entrant(row, runs))
        else:
            incomplete.append(Excluded(row.file, f"no ranked run for {listing(overall.skipped(runs))}", row.team))
    entrants.sort(key=lambda entrant: (-merit(averaging.metric, entrant.row.score), entrant.row.file))
    return entrants, sorted(incomplete, key=lambda each: each.file)


def _row(averaging: Averaging, runs: dict[str, BoardRow]) -> BoardRow:
    first = next(iter(runs.values()))
    scores = {name: run.score for name, run in runs.items()}
    score = averaging.overall.mean(scores)
    file = f"baselines/{first.team}" if first.status else first.team
    metrics = {averaging.metric_name: score}
    return BoardRow(score, metrics, {}, {}, (), team=first.team, file=file, status=first.status, tasks=scores)


def _tested(
    board: BoardData, averaging: Averaging, entrants: Sequence[_Entrant], standings: Sequence[Standings]
) -> BoardData:
    rows = list(board.rows)
    populations = [each.population for each in standings]
    runs = []
    for each in standings:
        tallies = {run.row.file: run.tallies for run in each.counted}
        own = [entrant.runs.get(each.population.task.name) for entrant in entrants]
        runs.append([tallies[run.file] if run else None for run in own])
    design = mean_design(averaging, populations, runs)

    settings = used = board.settings
    pairs: list[Pair] = []
    untested = [population.task.name for population in populations if population.why_untested]
    if design.units <= design.families:
        untested = list(averaging.overall.tasks)
    if untested:
        notes = [Note(f"no intervals or tests, since {listing(untested)} can have none", code="untested-task")]
    else:
        inference = infer_from(design, settings)
        rows, pairs = tested(averaging.metric, rows, inference, settings.alpha)
        used = replace(settings, resamples=inference.resamples)
        notes = resampling_notes(settings, used)
    return replace(
        board,
        settings=used,
        averaging=replace(averaging, item_sets=design.families),
        items=sum(len(population.rows) for population in populations),
        units=design.units,
        conditions=overall_signature(averaging, populations, settings, used.resamples),
        rows=tuple(rows),
        pairs=tuple(pairs),
        notes=tuple(notes),
        public_notes=tuple(notes),
    )
