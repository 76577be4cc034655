"""A definition made ready to take runs: its stages, and the reader of uploads."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import datetime
from functools import cache
from typing import NamedTuple

from sharedtask.core import limits
from sharedtask.reading.archives import unwrap
from sharedtask.reading.source import Blob
from sharedtask.server.rules.definition import Definition, SplitKey
from sharedtask.server.rules.stages import Stage
from sharedtask.submissions.intake.claims import Sorter
from sharedtask.submissions.intake.sending import checked_runs, files_of
from sharedtask.submissions.members import tables_in
from sharedtask.submissions.run import Run
from sharedtask.submissions.split_finder import SplitFinder
from sharedtask.tasks.competition import Overall
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.layouts.expectation import Reading
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

SPARE_BYTES = 2**20
BYTES_FOR_AN_ITEM = 400
BYTES_FOR_A_LABEL = 40
BYTES_FOR_A_CHARACTER = 8
"""Room for a run that carries the texts along, as JSON escapes or in a workbook's XML."""
BYTES_FOR_A_CELL = 4
MOST_MEMBERS = 400


class Sent(NamedTuple):
    """A valid run, with the table that holds it. That is what is stored, and read again."""

    stage: Stage
    table: Blob
    run: Run


class Edition:
    """Making one refuses a definition on which runs could not be scored."""

    def __init__(self, definition: Definition) -> None:
        self.definition = definition
        self.loaded = definition.loaded
        self.tasks = {task.name: task for task in definition.tasks}
        self.stages = {task.name: _stages_of(task, definition) for task in definition.tasks}
        self.overall: dict[str, Overall] = {}
        if definition.competition:
            self.overall = {board.name: board for board in definition.competition.overall}
        self.size_limit = self._size_limit()
        self.kit = cache(definition.kit)
        self._sorter = cache(self._sorter_on)

    @property
    def key(self) -> str:
        return self.definition.key

    @property
    def score_key(self) -> str:
        return self.definition.score_key

    @property
    def title(self) -> str:
        return self.loaded.title or self.loaded.name

    @property
    def terms(self) -> str:
        """The competition's, and any that a task has of its own."""
        texts = [self.loaded.terms, *(task.terms for task in self.tasks.values())]
        return "\n\n".join(filter(None, dict.fromkeys(texts)))

    @property
    def every_stage(self) -> list[Stage]:
        return [stage for stages in self.stages.values() for stage in stages]

    @property
    def phase_names(self) -> list[str]:
        return list(dict.fromkeys(stage.name for stage in self.every_stage))

    def stage_of(self, task: str, phase: str) -> Stage | None:
        """The stage of a stored run."""
        return next((stage for stage in self.stages.get(task, ()) if stage.holds(phase)), None)

    def alongside(self, stage: Stage, task: str) -> Stage | None:
        """Another task's stage that goes with this one: both decide the ranks, or they have one name."""
        if stage.decides:
            return next(other for other in self.stages[task] if other.decides)
        return self.stage_of(task, stage.name)

    def latest_stage(self, task: str, now: datetime) -> Stage:
        """The last that has begun, or else the first."""
        begun = [stage for stage in self.stages[task] if stage.has_begun(now)]
        return begun[-1] if begun else self.stages[task][0]

    def disqualifies(self, team: str) -> bool:
        """Whether the files do, from any task."""
        return any(stage.rules.exceptions(team).disqualified for stage in self.every_stage)

    def _size_limit(self) -> int:
        """One upload may answer every task, and carry the texts."""
        needs = [max(_bytes_for(stage.task, stage.split) for stage in stages) for stages in self.stages.values()]
        return min(SPARE_BYTES + sum(needs), limits.FILE_BYTES)

    def _within_limits(self) -> AbstractContextManager[None]:
        cells = self.size_limit // BYTES_FOR_A_CELL
        sizes = dict.fromkeys(["bytes", "unpacked bytes"], self.size_limit)
        counts = dict.fromkeys(["cells", "workbook cells", "JSON values", "rows"], cells)
        return limits.tightened(sizes | counts | {"archive members": MOST_MEMBERS, "archives inside one another": 2})

    def _sorter_on(self, keys: tuple[SplitKey, ...]) -> Sorter:
        """Runs are checked against the items alone, so that no message can depend on a label or on a file."""
        finders = {}
        for name, split_name in keys:
            items = replace(self.definition.splits[name, split_name].unlabelled(), parts=None)
            detached = replace(self.tasks[name], path=None)
            finders[name] = SplitFinder(detached, Reading(), items, split_name, labelled=False)
        return Sorter(finders)

    def _sorter_for(self, stages: Sequence[Stage]) -> Sorter:
        """The other tasks are needed too, to tell their columns and rows."""
        split_of = {}
        for name, task in self.tasks.items():
            alongside = self.alongside(stages[0], name)
            split_of[name] = alongside.split.name if alongside else task.split
        split_of |= {stage.task.name: stage.split.name for stage in stages}
        return self._sorter(tuple(split_of.items()))

    def read(self, stage: Stage, upload: Blob) -> Sent:
        """An upload as a run for one task."""
        with self._within_limits():
            table = unwrap(upload, stage.task.format.file_name, stage.task.name)
            table = Blob(table.name, table.data)
            return Sent(stage, table, self.run_in(stage, table))

    def run_in(self, stage: Stage, table: Blob) -> Run:
        """The run in a table, which in a competition may answer other tasks too."""
        sorter = self._sorter_for([stage])
        if self.definition.competition is None:
            _, run = sorter.finders[stage.task.name].read(table)
            return run
        [claim] = sorter.claims(table, [], [stage.task.name])
        if claim.error:
            raise claim.error
        assert claim.run is not None
        return claim.run

    def read_all(self, stages: Sequence[Stage], upload: Blob) -> list[Sent]:
        """Every run in an upload, for whichever tasks it answers. `stages` has one for each task."""
        if self.definition.competition is None:
            return [self.read(stages[0], upload)]
        stage_of = {stage.task.name: stage for stage in stages}
        with self._within_limits():
            _refuse_a_swelling_archive(upload)
            files = [file._replace(path=file.path or (upload.name,)) for file in files_of(upload)]
            tables = {file.source.name: file.source for file in files if isinstance(file.source, Blob)}
            checked = checked_runs(self._sorter_for(stages), files)
        runs = []
        for each in checked:  # Read again as it will be once it is stored, when its name no longer says what it is for.
            sent = self.read(stage_of[each.task.name], _table_of(each.run, tables))
            runs.append(sent._replace(run=replace(sent.run, notes=each.run.notes)))
        return runs


def _stages_of(task: Task, definition: Definition) -> list[Stage]:
    phases = task.phases or [None]
    stages = [Stage(task, phase, definition.splits[task.name, task.split_in(phase)]) for phase in phases]
    for stage in stages:  # Whatever is wrong with the gold or the rules must show now, and not at an upload.
        stage.population(final=stage.decides)
        for team in task.teams:
            stage.rules.closing_for(team)
    return stages


def _bytes_for(task: Task, split: Split) -> int:
    characters = sum(map(len, split.texts or ())) + sum(map(len, split.contexts or ()))
    rows = len(split) * (BYTES_FOR_AN_ITEM + BYTES_FOR_A_LABEL * len(task.labels))
    return rows + BYTES_FOR_A_CHARACTER * characters + kind_of(task).bytes_for_answers(split)


def _refuse_a_swelling_archive(upload: Blob) -> None:
    """Archives inside an archive are each within the limits, and must be so together."""
    tables = tables_in(upload)
    limits.enforce(len(tables), MOST_MEMBERS, "archive members", upload.name)
    size = 0
    for read in tables.values():
        size += len(read().data)
        limits.enforce(size, limits.FILE_BYTES, "unpacked bytes", upload.name)


def _table_of(run: Run, tables: dict[str, Blob]) -> Blob:
    """A run has the name of its file, or of something that was unpacked from it."""
    return tables[max((name for name in tables if run.name.startswith(name)), key=len)]
