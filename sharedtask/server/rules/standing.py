"""Which stored runs count, and the board that their stored scores make without reading any of them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from sharedtask.evaluator.board import BoardData, BoardRow
from sharedtask.evaluator.measures import signature
from sharedtask.evaluator.ranking import standing_of
from sharedtask.evaluator.settings import Settings
from sharedtask.evaluator.tabulating import empty_board, with_ranks
from sharedtask.server.rules.stages import Figures, Stage
from sharedtask.submissions.intake.entries import Entry, Intake
from sharedtask.submissions.intake.quotas import counted, over_limit
from sharedtask.submissions.intake.times import Sent

NO_RUN_YET = "No run has been scored yet. The first will show here at once."
FROM_THE_SERVER = Intake([], "caller")


class StoredRun(NamedTuple):
    """A run as the database has it. `file` is its name on boards and in an export, which no team chooses."""

    number: int
    file: str
    team: str
    is_baseline: bool
    task: str
    phase: str
    sent: datetime
    chosen: bool
    figures: Figures

    def entry(self) -> Entry:
        status = "baseline" if self.is_baseline else ""
        return Entry(self.file, self.team, status=status, sent=Sent(self.sent), chosen=self.chosen, accepted=True)


def best_first(stage: Stage, runs: Iterable[StoredRun], *, final: bool) -> list[StoredRun]:
    """Those of the runs that have a score."""
    keyed = []
    for run in runs:
        score = run.figures.score(final=final)
        if score is not None:
            keyed.append((standing_of(stage.task, stage.metric, score), run.sent, run.file, run))
    return [run for *_, run in sorted(keyed)]


def counting(stage: Stage, runs: Sequence[StoredRun], *, final: bool) -> list[StoredRun]:
    """Those of one team's runs that take a rank, by the rules that `leaderboard` applies."""
    if not runs or stage.rules.exceptions(runs[0].team).disqualified:
        return []
    entries = {run.number: run.entry() for run in runs}
    surplus = over_limit(list(entries.values()), FROM_THE_SERVER, stage.rules)
    ordered = [run for run in best_first(stage, runs, final=final) if entries[run.number] not in surplus]
    picked, _ = counted([entries[run.number] for run in ordered], stage.task.ranking.run, FROM_THE_SERVER)
    return [run for run in ordered if entries[run.number] in picked]


def untested_board(stage: Stage, ordered: Sequence[StoredRun], *, final: bool) -> BoardData:
    """The scores and ranks of runs that count, and are `best_first`."""
    population = stage.population(final=final)
    if population is None or not ordered:
        return empty_stage_board(stage, NO_RUN_YET)
    rows = []
    for run in ordered:
        score = run.figures.score(final=final)
        assert score is not None
        status = "baseline" if run.is_baseline else ""
        interval = run.figures.interval(final=final)
        rows.append(BoardRow(score, {stage.task.metric: score}, {}, {}, (), run.team, run.file, status, interval))
    return BoardData(
        stage.task,
        stage.split.name,
        Settings(),
        part=population.part,
        items=len(population.rows),
        unit=population.unit,
        units=population.units,
        conditions=signature(population, Settings()),
        rows=tuple(with_ranks(stage.task, rows)),
        phase=stage.name or None,
        final=final,
    )


def empty_stage_board(stage: Stage, why: str) -> BoardData:
    """A board with no rows."""
    board = empty_board(stage.task, stage.split, Settings(), (), why)
    return replace(board, phase=stage.name or None)
