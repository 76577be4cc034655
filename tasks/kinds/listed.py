"""What every kind has whose task lists its `labels`."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

from sharedtask.core import limits
from sharedtask.core.errors import Problem, suggest
from sharedtask.tasks.kinds.hierarchy import Hierarchy
from sharedtask.tasks.kinds.kind import Kind


class WithLabels(Kind):
    """Its labels are coded by their positions in the task's list."""

    has_labels = True
    fewest_labels: ClassVar[int]

    def problems(self) -> Iterator[Problem]:
        labels = self.task.labels
        yield from self._size_problems()
        if len(set(labels)) < len(labels):
            yield Problem("labels holds a label twice", code="repeated-label")
        if any(not label or label != label.strip() for label in labels):
            yield Problem("labels holds a label that is empty or has spaces around it", code="blank-label")
        for label in self.task.scored_labels:
            if label not in labels:
                yield self._not_a_label("scored_labels holds", label)
        for alias, label in self.task.aliases.items():
            if label not in labels:
                yield self._not_a_label(f"aliases.{alias} is", label)
            elif alias in labels and alias != label:
                yield Problem(f"aliases.{alias} is itself a label", "Remove the alias", code="alias-is-a-label")
        if self.task.hierarchy:
            yield from Hierarchy(self.task).problems()

    def _size_problems(self) -> Iterator[Problem]:
        if not self.fewest_labels <= len(self.task.labels) <= limits.LABELS:
            cause = f"labels must hold from {self.fewest_labels} to {limits.LABELS:,} labels"
            yield Problem(cause, code="number-of-labels")

    def _not_a_label(self, opening: str, name: str) -> Problem:
        cause = f"{opening} {name!r}, which is not a label"
        return Problem(cause, suggest(name, self.task.labels), code="not-a-label")

    @cached_property
    def _code_of(self) -> dict[str, int]:
        return {label: code for code, label in enumerate(self.task.labels)}

    @property
    def answer_pattern(self) -> str:
        longest_first = sorted([*self.task.labels, *self.task.aliases], key=len, reverse=True)
        return "|".join(map(re.escape, longest_first))
