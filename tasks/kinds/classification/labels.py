"""Reading a label as people spell it, and writing it as the task does."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import refuse, suggest
from sharedtask.reading.cells import flag, fold
from sharedtask.tasks.kinds.classification.lists import Fault, Listed, most_pieces, quoted_items, read_list_cell
from sharedtask.tasks.task import Task

MISSING = -1
"""The code of a prediction that is blank or unknown."""
NO_LABEL = ("", "[]")
LONGEST_LIST = 20_000


class Labels:
    """A task's labels, coded by their position in its list.

    `mapping` is the user's `--map`, and comes first. `flag_order` names the label of each place in a vector of flags.
    """

    def __init__(self, task: Task, mapping: Mapping[str, str] | None = None, flag_order: Sequence[str] = ()) -> None:
        mapping = mapping or {}
        self.names = task.labels
        self.several = task.multilabel
        self._exact = {label: code for code, label in enumerate(task.labels)}
        self._exact |= {alias: self._exact[label] for alias, label in task.aliases.items()}
        self._folded: dict[str, int] = {}
        for spelling, code in self._exact.items():
            if self._folded.setdefault(fold(spelling), code) != code:
                self._folded[fold(spelling)] = MISSING  # Labels that differ in case alone must be spelled exactly.
        if task.kind == "binary":
            _add_booleans(self._folded)
        self._nothing = {fold(str(theirs)) for theirs, ours in mapping.items() if self.several and ours in NO_LABEL}
        self._mapped = {
            fold(str(theirs)): self._named(str(ours), "--map")
            for theirs, ours in mapping.items()
            if fold(str(theirs)) not in self._nothing
        }
        _add_booleans(self._mapped)
        spellings = [*self._exact, *map(str, mapping)]
        self.most_pieces = most_pieces(spellings)
        self._longest = 40 + max(map(len, spellings))
        self._codes: dict[str, int] = {}
        self._lists: dict[str, Listed] = {}
        self.flag_order = [self._named(name, "--flag-order") for name in flag_order]
        if flag_order and sorted(self.flag_order) != list(range(len(self.names))):
            raise refuse("--flag-order must name every label once", usage=True)

    def _spelled(self, text: str) -> int:
        return self._exact.get(text, self._folded.get(fold(text), MISSING))

    def _named(self, label: str, option: str) -> int:
        code = self._spelled(label.strip())
        if code == MISSING:
            raise refuse(f"{option} names {label!r}, which is not a label", suggest(label, self.names), usage=True)
        return code

    def code(self, text: str) -> int:
        text = text.strip()
        if len(text) > self._longest:
            return MISSING
        if text not in self._codes:
            self._codes[text] = self._mapped.get(fold(text), self._spelled(text))
        return self._codes[text]

    def listed(self, cell: str) -> Listed:
        """The labels in one cell of a multi-label file."""
        if cell not in self._lists:
            self._lists[cell] = Listed() if self._is_nothing(cell) else read_list_cell(cell, self)
        return self._lists[cell]

    def _is_nothing(self, cell: str) -> bool:
        """Whether it is a word such as "none", which the user has mapped to no label."""
        if not self._nothing:
            return False
        items = quoted_items(cell.strip()) or [cell]
        return len(items) == 1 and fold(items[0]) in self._nothing

    def is_label(self, cell: str) -> bool:
        return self.code(cell) != MISSING

    def names_labels(self, cell: str) -> bool:
        """Whether a cell is a label or, in a multi-label task, a list of them."""
        if not self.several:
            return self.is_label(cell)
        if not cell.strip() or len(cell) > LONGEST_LIST:
            return False
        return self.listed(cell).fault is not Fault.UNKNOWN

    def is_answer(self, cell: str) -> bool:
        """Whether a cell could be a prediction, or one of its flags."""
        if self.several and flag(cell) is not None:
            return True
        return self.names_labels(cell)


def read_mapping(values: Sequence[str]) -> dict[str, str] | None:
    """Typed pairs such as 1=HOF,0=NOT; None unless each is a pair and no value comes twice.

    A comma ends a pair only where another follows, so a name may hold one if its pair stands alone.
    """
    pairs = []
    for value in values:
        pieces = value.split(",") if value.count("=") > 1 else [value]
        pairs += [piece.partition("=") for piece in pieces]
    mapping = {theirs.strip(): ours.strip() for theirs, _, ours in pairs}
    if not all(equals for _, equals, _ in pairs) or len(mapping) < len(pairs):
        return None
    return mapping


def _add_booleans(codes: dict[str, int]) -> None:
    if {"0", "1"} <= codes.keys():
        codes.setdefault("false", codes["0"])
        codes.setdefault("true", codes["1"])


def label_names(task: Task, labels: Any) -> list[Any]:
    """Coded labels as names: one for each item, or a list for each item of a multi-label task."""
    if task.multilabel:
        return [[name for name, present in zip(task.labels, row, strict=True) if present] for row in labels.tolist()]
    return [task.labels[code] if code != MISSING else "" for code in labels.tolist()]


def same_labels(one: Array, other: Array) -> Array:
    """For each item, whether both give it the same label, or the same whole set of labels."""
    same: Array = (one == other).reshape(len(one), -1).all(axis=1)
    return same


def support(labels: Array, size: int) -> Array:
    """How many items have each of `size` labels."""
    return labels.sum(axis=0) if labels.ndim == 2 else np.bincount(labels, minlength=size)
