"""A file that was sent in, and what is known about it before it is read."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from sharedtask.tasks.errors import Problem, SharedTaskError
from sharedtask.tasks.reading.reader import Source


@dataclass(frozen=True, eq=False)
class Entry:
    """`file` is relative to the campaign's folder. An entry with a `reason` is excluded.

    `number` is Codabench's submission id. With `day_only`, `submitted` is the start of a UTC day.
    """

    file: str
    team: str
    read: Callable[[], Source] = lambda: None
    status: str = ""
    submitted: datetime | None = None
    day_only: bool = False
    number: int | None = None
    phase: str = ""
    chosen: bool = False
    task: str = ""
    reason: str = ""

    @property
    def order(self) -> float | None:
        """A key that sorts entries by when they were sent, if that is known."""
        return self.submitted.timestamp() if self.number is None and self.submitted else self.number


@dataclass(frozen=True)
class Campaign:
    entries: list[Entry]
    notes: list[str] = field(default_factory=list)


def public_reason(error: SharedTaskError) -> str:
    """Why a run is invalid, in words fit for a public page: no path, and nothing quoted from the file."""
    return "; ".join(str(Problem(problem.cause, lines=problem.lines)) for problem in error.problems)
