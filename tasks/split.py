"""A split: the items of one set, in the order of their file."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Any, Self

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import Problem, SharedTaskError
from sharedtask.core.wording import Note
from sharedtask.reading.ids import IdIndex


@dataclass(frozen=True, eq=False)
class Split:
    """Items with whatever is known of them.

    `labels` holds the gold answers, a row for each item: a position in the task's labels, a flag for each of them,
    or a number. It is None where the gold is not at hand. `contexts` is the text of an item's ancestors in
    its thread. `numbered` means that the file had no ids, so they are its row numbers, from 1.
    `given` marks a gold file that the user named, which is not known to be one of the task's splits.

    `columns` gives the role of each named column of its files, which a run in their form has too, and `unused`
    the cells of those that have none, while the rows are those of one file. `unordered_flags` means
    that its labels were vectors whose order nobody declared. `doubts` holds what does not affect a score, but
    must be settled before the items are released or learnt from. So must a `text_doubt`, about which column the texts
    are. A `part_doubt` is about a column that may mark a private part, and stops boards too. `notes` say how its
    files were read, and the `caveat` goes beside every score on it.

    `strata` is the column that the task takes a mean over. Under `only_where`, `applies` marks the items that meet the
    condition, and the labels of the others mean nothing. `withdrawn` are ids that are not scored. Where a run must
    rank a list that everyone is given, `candidates` has each item's: their texts, by their ids.
    """

    name: str
    ids: Sequence[str]
    labels: Array | None = None
    texts: Sequence[str] | None = None
    contexts: list[str] | None = None
    groups: list[str] | None = None
    parts: list[str] | None = None
    other_ids: dict[str, list[str]] = field(default_factory=dict)
    numbered: bool = False
    given: bool = False
    notes: tuple[Note, ...] = ()
    columns: dict[str, str] = field(default_factory=dict)
    unused: dict[str, Sequence[str]] = field(default_factory=dict)
    unordered_flags: bool = False
    doubts: tuple[Problem, ...] = ()
    text_doubt: Problem | None = None
    part_doubt: Problem | None = None
    caveat: str = ""
    strata: list[str] | None = None
    applies: Array | None = None
    withdrawn: frozenset[str] = frozenset()
    candidates: list[dict[str, str]] | None = None

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def index(self) -> IdIndex:
        """The ids, hashed for joining."""
        return IdIndex(self.ids)

    @cached_property
    def is_kept(self) -> Array:
        """For each item, whether it has not been withdrawn."""
        if not self.withdrawn:
            return np.ones(len(self), dtype=bool)
        return np.array([value not in self.withdrawn for value in self.ids], dtype=bool)

    @property
    def is_scored(self) -> Array:
        """For each item, whether it counts in a score."""
        if self.applies is None:
            return self.is_kept
        both: Array = self.is_kept & self.applies
        return both

    def scores_part(self, part: str) -> bool:
        """Whether any item of this part counts in a score."""
        return part in compress(self.parts or (), self.is_scored)

    @cached_property
    def kept(self) -> Self:
        """The items that have not been withdrawn."""
        return replace(self.only(self.is_kept), withdrawn=frozenset())

    def only(self, wanted: Array | None) -> Self:
        """The items that are marked, or all of them for None."""
        if wanted is None or wanted.all():
            return self
        return self.take(np.flatnonzero(wanted))

    def take(self, rows: Sequence[int] | Array) -> Self:
        """The items at these positions."""
        chosen: list[int] = np.asarray(rows, dtype=np.intp).tolist()

        def pick(values: Sequence[Any] | None) -> Any:
            if values is None:
                return None
            return list(map(list(values).__getitem__, chosen))  # A hot path: a split may have millions of rows.

        labels = None if self.labels is None else self.labels[chosen]
        return replace(
            self,
            ids=pick(self.ids),
            labels=labels,
            texts=pick(self.texts),
            contexts=pick(self.contexts),
            groups=pick(self.groups),
            parts=pick(self.parts),
            strata=pick(self.strata),
            candidates=pick(self.candidates),
            applies=None if self.applies is None else self.applies[chosen],
            other_ids={name: pick(values) for name, values in self.other_ids.items()},
            unused={},
        )

    @property
    def all_doubts(self) -> list[Problem]:
        """Everything in the split that rests on a guess."""
        return [doubt for doubt in (*self.doubts, self.text_doubt, self.part_doubt) if doubt]

    def confirmed(self) -> Self:
        """The split, if nothing in it rests on a guess."""
        if self.all_doubts:
            raise SharedTaskError(*self.all_doubts)
        return self

    def unlabelled(self) -> Self:
        """The same items without their gold."""
        return replace(self, labels=None, applies=None)
