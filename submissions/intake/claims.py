"""Which tasks of a competition a file is a run for. A name may declare that, and otherwise the content shows it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import numpy as np

from sharedtask.core.errors import Problem, SharedTaskError, listing, refuse
from sharedtask.core.wording import Note
from sharedtask.reading.ids import IdIndex
from sharedtask.reading.reader import Source
from sharedtask.submissions.intake.names import is_run_name, with_last_as_stem
from sharedtask.submissions.intake.portions import Cutter, Portion
from sharedtask.submissions.intake.task_names import TaskNames
from sharedtask.submissions.run import Run
from sharedtask.submissions.split_finder import SplitFinder
from sharedtask.tasks.data.records import Records
from sharedtask.tasks.split import Split

PACKED_NUMBER = re.compile(r"_run\d+")
FinderOf = Callable[[str], SplitFinder]


@dataclass(frozen=True, eq=False)
class Claim:
    """A file, or a portion of it, as a run for one task. It has a `run` if it is valid, and otherwise an `error`.

    `unread` are the tasks that the file has answers for, and that its name leaves out.
    """

    task: str
    portion: Portion | None = None
    records: Records | None = None
    split: Split | None = None
    run: Run | None = None
    error: SharedTaskError | None = None
    unread: tuple[str, ...] = ()

    @property
    def columns(self) -> frozenset[int]:
        """The file's columns that it takes its answers from. It is empty if that is not known."""
        if self.portion and self.portion.own:
            return self.portion.own
        if self.records is None or self.records.table.roles or self.records.table.origin.written:
            return frozenset()
        answers = self.records.layout.answers or self.records.layout.scores
        if self.portion:
            return frozenset(self.portion.columns[column] for column in answers)
        return frozenset(answers)

    def contests(self, other: "Claim") -> bool:
        """Whether both take their answers from the same cells, so that the file is for only one of them."""
        if self.columns and other.columns and self.columns.isdisjoint(other.columns):
            return False
        tables = [claim.records or claim.portion for claim in (self, other)]
        if tables[0] is None or tables[1] is None:
            return True
        return bool(np.isin(tables[0].table.lines, tables[1].table.lines).any())

    @property
    def soundness(self) -> tuple[bool, bool, int]:
        """How near it comes to a valid run. The greater of two is the nearer."""
        if self.error is None:
            return True, True, 0
        has_our_items = False
        if self.records and self.records.ids and self.split:
            has_our_items = self.split.index.shares_any(IdIndex(self.records.ids))
        faults = sum(1 + len(problem.lines) for problem in self.error.problems)
        return self.records is not None, has_our_items, -faults


class Sorter:
    """Sorts the files of one competition. `finders` has each task's, by name."""

    def __init__(self, finders: Mapping[str, SplitFinder]) -> None:
        self.finders = finders
        self.names = TaskNames.of([finder.task for finder in finders.values()])
        self._cutter = Cutter(finders, self.names)

    def declared_by(self, path: Sequence[str], among: Sequence[str] | None = None) -> list[str]:
        """The tasks that the parts of a path leave open. The innermost counts first; outer ones narrow it."""
        tasks = list(among or self.finders)
        for named in [self._official_for(path), *map(self._declared_by, reversed(with_last_as_stem(path)))]:
            tasks = [task for task in tasks if task in named] or tasks
        return tasks

    def _official_for(self, path: Sequence[str]) -> list[str]:
        file = PurePosixPath(*path).name.casefold()
        return [name for name, finder in self.finders.items() if file and finder.task.format.file.casefold() == file]

    def _declared_by(self, name: str) -> list[str]:
        """The tasks of a name that says nothing else, or only that it is a run. Any other name is just a hint."""
        for mention in self.names.all_in(name):
            is_as_packed = not mention.before and PACKED_NUMBER.fullmatch(mention.after)
            says_only_run = is_run_name(mention.rest) and not mention.is_slight
            if not mention.rest or is_as_packed or says_only_run:
                return self.names.tasks_of(mention.task)
        return []

    def _hints(self, path: Sequence[str]) -> dict[str, int]:
        """How many mentions in a path fit each task."""
        hints = dict.fromkeys(self.finders, 0)
        for name in with_last_as_stem(path):
            for mention in self.names.all_in(name):
                if mention.spelled.isdecimal() and mention.rest:  # As in run_1.
                    continue
                for task in self.names.tasks_of(mention.task):
                    hints[task] += 1
        return hints

    def claims(
        self, source: Source, path: Sequence[str], tasks: Sequence[str], finder_of: FinderOf | None = None
    ) -> list[Claim]:
        """At least one, for those of the `tasks` that the file is meant for. `source` must have been opened."""
        finder_of = finder_of or self.finders.__getitem__
        if len(tasks) == 1:
            whole = _claim(finder_of(tasks[0]), source, None)
            if whole.records and whole.run and not self._cutter.names_others(whole.records.table, tasks[0]):
                return [whole]
        answered = self._cutter.portions(source)
        portions: Mapping[str, Portion | None] = {task: answered[task] for task in tasks if task in answered}
        claims = [_claim(finder_of(task), source, each) for task, each in (portions or dict.fromkeys(tasks)).items()]
        standing = _settled(list(map(self._unless_named_for_another, claims)), self._hints(path))
        standing.sort(key=lambda claim: tasks.index(claim.task))
        others = {task: portion for task, portion in answered.items() if portion and task not in tasks}
        unread = [task for task, portion in others.items() if _is_apart(portion, standing)]
        return [replace(claim, unread=tuple(unread)) for claim in standing]

    def _unless_named_for_another(self, claim: Claim) -> Claim:
        """A file's name cannot make one task's column another's."""
        if claim.portion or claim.records is None or claim.error:
            return claim
        table = claim.records.table
        for column in claim.columns:
            if others := self._cutter.others_named_by(table, column, claim.task):
                cause = f"is taken for a run for {claim.task}, and its column is named for {listing(others)}"
                error = refuse(cause, "Rename the file or the column", table.name, code="ambiguous-column")
                return replace(claim, run=None, error=error)
        return claim


def _is_apart(portion: Portion, claims: Sequence[Claim]) -> bool:
    """Whether a portion has answers that none of the claims has taken."""
    unread = Claim("", portion)
    return not any(unread.contests(claim) for claim in claims)


def unread_note(task: str, unread: Sequence[str]) -> Note:
    """What to say of a file that has answers for more tasks than it is named for."""
    text = f"by its name it is for {task}, so its answers for {listing(unread)} are not read"
    return Note(text, code="unread-answers")


def _claim(finder: SplitFinder, source: Source, portion: Portion | None) -> Claim:
    if portion and not portion.is_whole:
        source = portion.table
    claim = Claim(finder.task.name, portion)
    try:
        records = finder.records(source)
        claim = replace(claim, records=records)
        split = finder.split_of(records)
        claim = replace(claim, split=split)
        return replace(claim, run=finder.checked(split, records))
    except SharedTaskError as error:
        return replace(claim, error=SharedTaskError(*error.problems, usage=error.usage))


def _settled(claims: Sequence[Claim], hints: Mapping[str, int]) -> list[Claim]:
    """Of claims to the same cells, the name decides, and then which is valid. Two that are level both lose."""

    def strength(claim: Claim) -> tuple[int, tuple[bool, bool, int]]:
        return hints[claim.task], claim.soundness

    standing: list[Claim] = []
    for claim in sorted(claims, key=strength, reverse=True):
        rivals = [other for other in standing if claim.contests(other)]
        is_level = claim.run is not None and all(strength(rival) == strength(claim) for rival in rivals)
        if not rivals or is_level:
            standing.append(claim)
    return [_unless_contested(claim, standing) for claim in standing]


def _unless_contested(claim: Claim, standing: Sequence[Claim]) -> Claim:
    tasks = [other.task for other in standing if other is claim or claim.contests(other)]
    if len(tasks) == 1 or claim.records is None:
        return claim
    cause = f"could be a run for {' or '.join(tasks)}; its name should say which"
    problem = Problem(
        cause, f"Call it {tasks[0]}.csv, for instance", claim.records.table.name, code="ambiguous-subtask"
    )
    return replace(claim, run=None, error=SharedTaskError(problem))
