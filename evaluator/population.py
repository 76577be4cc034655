"""The items that are scored, and the units into which they fall."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import choose, count, refuse
from sharedtask.evaluator.settings import PART_CHOICES
from sharedtask.evaluator.stats.blocks import unit_count
from sharedtask.submissions.run import Run
from sharedtask.tasks.kinds.classification.counts import Outcomes
from sharedtask.tasks.kinds.classification.metrics import metric_names, outcomes_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Part, Task

NO_PARTS = "Add a column part that says public or private, or give --part all to score every item"


@dataclass(frozen=True)
class Population:
    """A split, or one part of it, in an order that does not depend on the order of any file's rows.

    `rows` are the items' rows in the split. `groups` numbers their groups in sorted order, and is None where the
    item is the unit. `why_untested` says why there can be no intervals or tests, if there cannot.
    """

    task: Task
    split: Split
    part: str | None
    rows: Array
    gold: Array
    groups: Array | None
    why_untested: str
    notes: tuple[str, ...]

    @property
    def unit(self) -> str:
        return "item" if self.groups is None else self.task.group

    @property
    def units(self) -> int:
        return unit_count(len(self.rows), self.groups)

    @property
    def official(self) -> bool:
        """Whether scores here can be set beside the published board."""
        is_official_split = self.split.name == self.task.split and not self.split.given
        return is_official_split and self.part == deciding_part(self.task, self.split)

    def outcomes(self, run: Run) -> Outcomes:
        run = run.take(self.rows)
        uses_scores = "roc_auc" in metric_names(self.task) and not run.scores_in_doubt
        outcomes = outcomes_of(self.task, self.gold, run.labels, run.scores if uses_scores else None)
        if self.task.metric == "roc_auc" and outcomes.auc is None:
            raise refuse(f"ROC-AUC is undefined: {self.split.name} lacks items both with and without each label")
        return outcomes

    @cached_property
    def digest(self) -> str:
        """A hash of the ids, labels and groups of these items alone."""
        hashes = self.split.index.hashes.astype("<u8", copy=False)
        digest = hashlib.sha256("\0".join(self.task.labels).encode())
        for column in (
            hashes[self.rows],
            self.gold.astype("<i2"),
            *([] if self.groups is None else [self.groups.astype("<i4")]),
        ):
            digest.update(column.tobytes())
        return digest.hexdigest()[:12]


def deciding_part(task: Task, split: Split) -> Part | None:
    """A gold file may have parts under a usual name, which the task need not declare."""
    if task.deciding_part is None and split.parts:
        return "private"
    return task.deciding_part


def population_of(task: Task, split: Split, part: str | None = None, unit: str = "group") -> Population:
    """`part` is public, private or all; by default, the part that decides the ranks."""
    if split.labels is None:
        raise refuse(f"the {split.name} split has no gold labels")
    rows, part, notes = _rows(task, split, part)
    if split.caveat:
        notes.insert(0, split.caveat)
    groups, why_untested = None, ""
    if task.group and unit == "group" and split.groups:
        names = list(map(split.groups.__getitem__, rows.tolist()))
        number = {name: n for n, name in enumerate(sorted(set(names)))}
        groups = np.fromiter(map(number.__getitem__, names), dtype=np.intp, count=len(names))
        rows, groups = rows[order := np.argsort(groups, kind="stable")], groups[order]
        notes.append(f"the unit of intervals and tests is the {task.group}: there are {len(number):,}")
    elif task.group and unit == "group":
        why_untested = (
            f"the items of a {task.group} are not independent, and {split.name} does not say which they are. "
            f"Import the test set, add a {task.group} column, or give --unit item"
        )
    elif task.group:
        notes.append(f"items are treated as independent, which ignores the {task.group}s and understates the noise")
    if groups is None and not task.multilabel:  # Items of one class together make the resampled counts sparse.
        rows = rows[np.argsort(split.labels[rows], kind="stable")]
    if unit_count(len(rows), groups) < 2:
        why_untested = why_untested or f"there is only {count(1, 'item' if groups is None else task.group)}"
    notes += [f"no intervals or tests: {why_untested}"] * bool(why_untested)
    return Population(task, split, part, rows, split.labels.take(rows, axis=0), groups, why_untested, tuple(notes))


def _rows(task: Task, split: Split, part: str | None) -> tuple[Array, str | None, list[str]]:
    index = split.index
    if part is not None:
        choose(PART_CHOICES, part, "part")
    if part == "all" or (part is None and not deciding_part(task, split)):
        return index.order, None, []
    if split.parts is None:
        if part is not None:
            raise refuse(f"{split.name} does not say which items are {part}", NO_PARTS)
        note = (
            f"{split.name} has no parts, so all its items are scored; the task ranks by the {task.deciding_part} part"
        )
        return index.order, None, [note]
    part = part or deciding_part(task, split)
    inside = np.array([each == part for each in split.parts])
    if not inside.any():
        raise refuse(f"{split.name} has no item in the {part} part", "Give --part all to score every item")
    return index.order[inside[index.order]], part, []
