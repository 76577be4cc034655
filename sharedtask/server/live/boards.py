"""The live boards. Stored scores give the ranks at once, and the tests follow from a worker."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from sharedtask.evaluator.board import BoardData
from sharedtask.evaluator.overall import overall_board
from sharedtask.evaluator.reports.page import render_summary
from sharedtask.evaluator.settings import Settings
from sharedtask.server.live.counting import Counter
from sharedtask.server.records.runs import tables_of
from sharedtask.server.rules.edition import Edition
from sharedtask.server.rules.jobs import Lineup, Rendered, board_address, rendered, tested_board, with_fields
from sharedtask.server.rules.stages import Stage
from sharedtask.server.rules.standing import empty_stage_board, untested_board
from sharedtask.server.rules.worker import in_a_worker

WAITING = "These scores are current. The tests of which differences are real are being computed: reload in a moment."
BLIND = "Scores are hidden until the results are published."
NO_MEAN = "A mean is shown only while all its tasks show their scores."


class Subject(NamedTuple):
    """A task's or an overall board in one phase, with the stage of each task that it rests on."""

    name: str
    phase: str
    stages: tuple[Stage, ...]

    @property
    def decides(self) -> bool:
        return all(stage.decides for stage in self.stages)


class Shown(NamedTuple):
    """A board as it is served. A blind one has the number of runs that each team has `sent`."""

    board: Rendered
    sent: dict[str, int] | None = None


class _Kept(NamedTuple):
    """What a board was made from. It has nothing that the board does not show, so no private label outdates it."""

    inputs: object
    board: Rendered


class LiveBoards:
    """For one edition. Boards that an `earlier` one has tested stay, where nothing that they show has changed."""

    def __init__(self, edition: Edition, earlier: LiveBoards | None = None) -> None:
        self.edition = edition
        self.counter = Counter(edition)
        self._tested: dict[tuple[str, str], _Kept] = dict(earlier._tested) if earlier else {}
        self._untested: dict[tuple[str, str], _Kept] = {}
        self._given_up: dict[tuple[str, str], object] = {}
        self._rendering = threading.Lock()

    def subjects(self, name: str, now: datetime) -> list[Subject]:
        """The board in each phase that has begun, or else in the first. An unknown name has none."""
        edition = self.edition
        tasks = edition.overall[name].tasks if name in edition.overall else (name,)
        stages = edition.stages.get(tasks[0], [])
        subjects = []
        for stage in [stage for stage in stages if stage.has_begun(now)] or stages[:1]:
            alongside = tuple(each for task in tasks if (each := edition.alongside(stage, task)))
            if len(alongside) == len(tasks):
                subjects.append(Subject(name, stage.name, alongside))
        return subjects

    def subject(self, name: str, phase: str | None, now: datetime, *, published: bool) -> Subject | None:
        """The board of a phase. By default that is the final one if it is published, and otherwise the latest."""
        subjects = self.subjects(name, now)
        if phase is not None:
            subjects = [subject for subject in subjects if subject.phase.casefold() == phase.casefold()]
        elif published:
            subjects = [subject for subject in subjects if subject.decides] or subjects
        return subjects[-1] if subjects else None

    def _lineups(self, subject: Subject, *, published: bool) -> list[Lineup] | None:
        """None if any of its tasks hides its scores."""
        shown = [stage.shown(published=published) for stage in subject.stages]
        if not all(each.scores for each in shown):
            return None
        return [
            self.counter.lineup(stage, final=each.details) for stage, each in zip(subject.stages, shown, strict=True)
        ]

    def _inputs(self, subject: Subject, lineups: Sequence[Lineup]) -> object:
        inputs: list[object] = [self.edition.overall.get(subject.name)]
        for stage, lineup in zip(subject.stages, lineups, strict=True):
            population = stage.population(final=lineup.final)
            gold = population and (population.digest, population.withdrawn)
            whole = self.edition.key if lineup.final else None
            inputs += [stage.task, gold, whole, [(run.number, run.team) for run in lineup.runs]]
        return inputs

    def _untested_board(self, subject: Subject, lineups: Sequence[Lineup]) -> BoardData:
        pairs = zip(subject.stages, lineups, strict=True)
        boards = [untested_board(stage, lineup.runs, final=lineup.final) for stage, lineup in pairs]
        if overall := self.edition.overall.get(subject.name):
            return overall_board(overall, boards, [], Settings())
        return boards[0]

    def shown(self, subject: Subject, *, published: bool) -> Shown:
        """The board as it stands at this moment."""
        self.counter.refresh()
        lineups = self._lineups(subject, published=published)
        if lineups is None:
            return self._blind(subject)
        inputs = self._inputs(subject, lineups)
        key = subject.name, subject.phase
        if (tested := self._tested.get(key)) and tested.inputs == inputs:
            return Shown(tested.board)
        with self._rendering:  # Many who ask at once wait for one rendering.
            if key not in self._untested or self._untested[key].inputs != inputs:
                self._untested[key] = _Kept(inputs, rendered(self._untested_board(subject, lineups), WAITING))
            return Shown(self._untested[key].board)

    def _blind(self, subject: Subject) -> Shown:
        stage = subject.stages[0]
        if subject.name in self.edition.overall:
            mean = replace(empty_stage_board(stage, NO_MEAN), task=replace(stage.task, name=subject.name))
            return Shown(rendered(mean))
        board = rendered(empty_stage_board(stage, BLIND))
        sent = self.counter.runs_sent(stage)
        counts = [{"team": team, "runs": runs} for team, runs in sent.items()]
        return Shown(board._replace(json=with_fields(board.json, runs_sent=counts)), sent)

    def summary(self, subjects: Sequence[Subject], *, published: bool) -> str:
        """The table of teams by tasks, for those of the boards that show scores."""
        self.counter.refresh()
        boards = []
        links = []
        for subject in subjects:
            if lineups := self._lineups(subject, published=published):
                boards.append(self._untested_board(subject, lineups))
                links.append(board_address(subject.name, subject.phase))
        return render_summary(boards, links)

    def _every_subject(self, now: datetime) -> Iterator[Subject]:
        for name in [*self.edition.tasks, *self.edition.overall]:
            yield from reversed(self.subjects(name, now))

    def test_outdated(self, now: datetime, *, published: bool) -> None:
        """Compute the tests of each board that has changed. One that fails is not tried again until it changes."""
        for subject in self._every_subject(now):
            if published and subject.decides:
                continue
            self.counter.refresh()
            lineups = self._lineups(subject, published=published)
            if not lineups or not any(lineup.runs for lineup in lineups):
                continue
            key = subject.name, subject.phase
            inputs = self._inputs(subject, lineups)
            if self._given_up.get(key) == inputs or (key in self._tested and self._tested[key].inputs == inputs):
                continue
            tables = {table.file: table for table in tables_of([run.number for each in lineups for run in each.runs])}
            self._given_up[key] = inputs
            board = in_a_worker(tested_board, self.edition.definition.without_kits(), subject.name, lineups, tables)
            self._tested[key] = _Kept(inputs, board)
            del self._given_up[key]
