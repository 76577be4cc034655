"""A run, once it has been read and checked."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from sharedtask.core.arrays import Array
from sharedtask.core.errors import Problem
from sharedtask.core.wording import Note
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task


@dataclass(frozen=True, eq=False)
class Run:
    """Predictions in the order of their split's rows.

    `labels` is coded as in `Split`, with MISSING for a forgiven prediction, and is None for a run of scores alone.
    `scores` has one column in a binary task, for the positive class, and otherwise one for each label.
    `misses` are the problems that were forgiven.
    `extras` holds the cells of the format's `extra` columns, which are never scored. Nor are `scores_in_doubt`, but
    `pack` keeps both. Where the task lets a run leave items out, `answered` marks those that it has.
    """

    name: str
    labels: Array | None
    scores: Array | None = None
    notes: tuple[Note, ...] = ()
    misses: tuple[Problem, ...] = ()
    extras: dict[str, list[str]] = field(default_factory=dict)
    scores_in_doubt: bool = False
    answered: Array | None = None

    def take(self, rows: Array) -> Self:
        """The predictions at these positions."""
        extras = {}
        for name, cells in self.extras.items():
            extras[name] = [cells[row] for row in rows.tolist()]
        labels, scores, answered = (_taken(values, rows) for values in (self.labels, self.scores, self.answered))
        return replace(self, labels=labels, scores=scores, extras=extras, answered=answered)


def _taken(values: Array | None, rows: Array) -> Array | None:
    if values is None:
        return None
    return values.take(rows, axis=0)


class Checked(NamedTuple):
    """A valid run, with the task and the split that it is for."""

    task: Task
    split: Split
    run: Run
