"""A file that was sent in, and what is known about it before it is read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from sharedtask.core.errors import Problem, SharedTaskError
from sharedtask.core.wording import Note
from sharedtask.reading.archives import is_archive, is_paperwork, is_workbook, members_of
from sharedtask.reading.reader import Source
from sharedtask.reading.source import Blob
from sharedtask.submissions.intake.times import Sent


@dataclass(frozen=True, eq=False)
class Entry:
    """One file that was received. `file` is relative to the folder of runs.

    `named_by` says what gave the team: a list or the caller, the task's pattern, the file's folder, or its stem.
    `task` is the subtask that a list or a folder declares, and `clues` are the names that may tell it otherwise.
    `reading` holds this run's own answers, as fields of `Reading`. `number` is Codabench's submission id. The download
    lacks a `missing` submission, and Codabench's list lacks an `unlisted` one.

    An entry with a `reason` is excluded. If it is `private` too, only the organiser is told of it. One that is
    `elsewhere` belongs to another phase, and is not listed at all. A `late` one is shown, and takes no rank.
    One that was `accepted` has been held to the phase's dates and limits already.
    `run` is the number in its name. `archive` is the zip that it came in with other runs, and `place` its turn there.
    """

    file: str
    team: str
    read: Callable[[], Source] = lambda: None
    named_by: Literal["list", "pattern", "folder", "stem"] = "list"
    status: str = ""
    sent: Sent | None = None
    number: int | None = None
    phase: str = ""
    chosen: bool = False
    task: str = ""
    clues: tuple[str, ...] = ()
    reading: Mapping[str, Any] = field(default_factory=dict)
    missing: bool = False
    unlisted: bool = False
    reason: str = ""
    private: bool = False
    elsewhere: bool = False
    late: bool = False
    accepted: bool = False
    run: int | None = None
    archive: str = ""
    place: int = 0

    def members(self) -> list[str]:
        """The paths in it that could be runs, if it is an archive."""
        try:
            blob = self.read()
            if not isinstance(blob, Blob) or not is_archive(blob):
                return []
            members = members_of(blob)
        except SharedTaskError:
            return []
        if is_workbook(members):
            return []
        return [path for path in members if not is_paperwork(path)]

    def excluded(self, reason: str, *, private: bool = False) -> Self:
        """This entry with a reason to leave it out. An earlier reason stands."""
        return replace(self, reason=self.reason or reason, private=self.private or private)

    def of_another_phase(self) -> Self:
        """This entry, which has nothing to do with the board."""
        return replace(self.excluded("sent in another phase", private=True), elsewhere=True)


def stray(file: str, reason: str) -> Entry:
    """A file that is no team's run."""
    return Entry(file, "", reason=reason, private=True)


@dataclass(frozen=True)
class Intake:
    """All that was received for a board.

    `source` is what described the runs. `notes` are for the organiser, and `unused` are a list's other columns.
    """

    entries: list[Entry]
    source: Literal["caller", "folder", "manifest", "codabench"]
    notes: list[Note] = field(default_factory=list)
    unused: tuple[str, ...] = ()


def public_reason(error: SharedTaskError) -> str:
    """Why a run is invalid, in words fit for a public page: no path, and nothing quoted from the file."""
    public = [Problem(problem.cause, lines=problem.lines, code=problem.code) for problem in error.problems]
    return "; ".join(map(str, public))
