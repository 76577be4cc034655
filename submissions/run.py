"""A run, once it has been read and checked."""

from dataclasses import dataclass, field, replace
from typing import Self

from sharedtask.core.arrays import Array
from sharedtask.core.errors import Problem
from sharedtask.core.wording import Note


@dataclass(frozen=True, eq=False)
class Run:
    """Predictions in the order of their split's rows.

    `labels` is coded as in `Split`, with MISSING for a forgiven prediction, and is None for a run of scores alone.
    `scores` has one column in a binary task, for the positive class, and otherwise one for each label.
    `misses` are the problems that were forgiven.
    `extras` holds the cells of the format's `extra` columns, which are never scored. Nor are `scores_in_doubt`, but
    `pack` keeps both.
    """

    name: str
    labels: Array | None
    scores: Array | None = None
    notes: tuple[Note, ...] = ()
    misses: tuple[Problem, ...] = ()
    extras: dict[str, list[str]] = field(default_factory=dict)
    scores_in_doubt: bool = False

    def take(self, rows: Array) -> Self:
        labels, scores = (
            None if values is None else values.take(rows, axis=0) for values in (self.labels, self.scores)
        )
        extras = {name: [cells[row] for row in rows.tolist()] for name, cells in self.extras.items()}
        return replace(self, labels=labels, scores=scores, extras=extras)
