"""The items that are scored, and the units into which they fall."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from sharedtask.core import limits
from sharedtask.core.arrays import Array, spread
from sharedtask.core.errors import Problem, SharedTaskError, choose, count, plural, refuse
from sharedtask.core.wording import Note, option
from sharedtask.evaluator.settings import PART_CHOICES
from sharedtask.evaluator.stats.blocks import unit_count, units_of
from sharedtask.evaluator.stats.designs import Design, Pooled
from sharedtask.evaluator.stats.means import Mean, Term
from sharedtask.reading.columns import distinct_cells
from sharedtask.submissions.run import Run
from sharedtask.tasks.kinds.kind import Kind
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.kinds.statistics import Metric, Statistics
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Part, Task

EVERY_ITEM = option("part", "all") + " to score every item"
DIGEST_LENGTH = 12
Tallies = tuple[Statistics, ...]
"""What a run did on each stratum. A task without `mean_over` has one, of all the items."""


@dataclass(frozen=True)
class Population:
    """A split, or one part of it, in an order that does not depend on the order of any file's rows.

    `rows` are the items' rows in the split. `groups` numbers their groups in sorted order, and is None where the
    item is the unit. `why_untested` says why there can be no intervals or tests, if there cannot. Under `mean_over`,
    `strata` has the positions among `rows` of each value of that column.
    """

    task: Task
    split: Split
    part: str | None
    rows: Array
    gold: Array
    groups: Array | None
    why_untested: Problem | None
    remarks: tuple[Note, ...]
    strata: dict[str, Array] = field(default_factory=dict)

    @cached_property
    def kind(self) -> Kind:
        return kind_of(self.task)

    @property
    def unit(self) -> str:
        """What is independent: "item", or the task's word for a group."""
        return "item" if self.groups is None else self.task.group

    @property
    def units(self) -> int:
        return unit_count(len(self.rows), self.groups)

    @property
    def withdrawn(self) -> int:
        """How many of the split's items are withdrawn, in either part."""
        return len(self.split) - int(self.split.is_kept.sum())

    @property
    def official(self) -> bool:
        """Whether scores here can be set beside the published board."""
        is_official_split = self.split.name == self.task.split and not self.split.given
        return is_official_split and self.part == deciding_part(self.task, self.split)

    def notes(self, *, public: bool = False) -> list[Note]:
        """What to know about scores on these items. The `public` gets no advice that only the organiser can take."""
        if self.why_untested is None:
            return list(self.remarks)
        reason = self.why_untested.cause if public else self.why_untested.message
        return [*self.remarks, Note("no intervals or tests: " + reason, code=self.why_untested.code)]

    def check_gold(self) -> None:
        """Refuse items on which no run could have the official metric."""
        metric = self.kind.metric
        if fault := self._gold_fault(metric):
            raise refuse(f"{metric.title} is undefined: {self.split.name} {fault}", code="undefined-on-gold")

    @cached_property
    def _places(self) -> dict[str, Array | slice]:
        """The positions of each stratum, by the words that add it to a message."""
        if not self.strata:
            return {"": slice(None)}
        return {f" where {self.task.mean_over} is {value}": places for value, places in self.strata.items()}

    def _gold_fault(self, metric: Metric) -> str:
        for where, places in self._places.items():
            if fault := self.kind.gold_fault(metric, self.gold[places]):
                return fault + where
        return ""

    def run_fault(self, run: Run) -> Problem | None:
        """Why a valid run cannot have the official metric on these items, which may be only some of its own."""
        problem = self._run_fault(self.kind.metric, run)
        if problem and self.task.only_where:
            return replace(problem, cause=f"on the items that are scored, {problem.cause}")
        if problem and self.part:
            return replace(problem, cause=f"on the {self.part} part, {problem.cause}")
        return problem

    def _run_fault(self, metric: Metric, run: Run) -> Problem | None:
        if run.labels is None:
            return None
        for places in self._places.values():
            if problem := self.kind.run_fault(metric, run.labels[self.rows[places]]):
                if self.strata:
                    return replace(problem, cause=f"for one {self.task.mean_over}, {problem.cause}")
                return problem
        return None

    def statistics(self, run: Run, places: Array | slice = slice(None)) -> Statistics:
        """What the run did on each of these items, or on those at some `places` as if they were all."""
        rows = self.rows[places]
        gold = self.gold[places]
        labels = np.zeros_like(gold)
        if run.labels is not None:
            labels = run.labels.take(rows, axis=0)
        scores = None
        if run.scores is not None and self._takes_scores_of(run):
            scores = run.scores.take(rows, axis=0)
        return self.kind.measured(gold, labels, scores)

    def run_with(self, answers: Array) -> Run:
        """A run that gives these items these answers, in the order of `rows`."""
        return Run("", spread(answers, self.rows, len(self.split)))

    def tallies(self, run: Run) -> Tallies:
        """The statistics that the run's scores are made from."""
        return tuple(self.statistics(run, places) for places in self._places.values())

    @property
    def units_of_items(self) -> Array:
        """A number for each item's unit."""
        return units_of(len(self.rows), self.groups)

    def terms(self, runs: Sequence[Tallies | None], units: Array, weight: float = 1.0) -> list[Term]:
        """The official score as terms of a mean, in which it has this `weight`, and each item this unit."""
        terms = []
        for stratum, places in enumerate(self._places.values()):
            own = [run[stratum] if run else None for run in runs]
            terms.append(Term(self.kind.metric, own, units[places], weight / len(self._places)))
        return terms

    def design(self, runs: Sequence[Tallies]) -> Design:
        """What the runs' intervals and tests are made from."""
        if not self.strata:
            return Pooled(self.kind.metric, [statistics for (statistics,) in runs], self.groups)
        return Mean(self.kind.metric, self.terms(runs, self.units_of_items))

    def _takes_scores_of(self, run: Run) -> bool:
        """Whether the run has scores beyond doubt, and some metric of the task reads them."""
        if run.scores is None or run.scores_in_doubt:
            return False
        return any(self.kind.plain_metric(name).needs == "scores" for name in self.kind.metric_names)

    def is_defined(self, metric: Metric, run: Run) -> bool:
        """Whether the run's `statistics` give the metric."""
        if self._gold_fault(metric):
            return False
        if metric.needs == "scores":
            return self._takes_scores_of(run)
        if run.labels is None:
            return False
        return not (metric.condition and self._run_fault(metric, run))

    @cached_property
    def digest(self) -> str:
        """A hash of the ids, labels, groups and strata of these items alone."""
        digest = hashlib.sha256("\0".join(self.task.labels).encode())
        digest.update(self.split.index.hashes[self.rows].astype("<u8", copy=False).tobytes())
        digest.update(self.kind.fingerprint(self.gold))
        if self.groups is not None:
            digest.update(self.groups.astype("<i4").tobytes())
        for places in self.strata.values():
            digest.update(places.astype("<i4").tobytes())
        return digest.hexdigest()[:DIGEST_LENGTH]


def score_of(metric: Metric, tallies: Tallies) -> float:
    """A run's score: the mean over the strata."""
    return sum(map(metric.score, tallies)) / len(tallies)


def deciding_part(task: Task, split: Split) -> Part | None:
    """A gold file may have parts under a usual name, which the task need not declare."""
    if task.deciding_part is None and split.parts:
        return "private"
    return task.deciding_part


def population_of(task: Task, split: Split, part: str | None = None, unit: str = "group") -> Population:
    """`part` is public, private or all; by default, the part that decides the ranks."""
    if split.labels is None:
        raise refuse(f"the {split.name} split has no gold labels", code="no-gold")
    remarks = []
    if split.caveat:
        remarks.append(Note(split.caveat, code="caveat"))
    if part is None and task.deciding_part and split.parts is None:
        text = (
            f"{split.name} has no parts, so all its items are scored; the task ranks by the {task.deciding_part} part"
        )
        remarks.append(Note(text, code="no-parts"))
    part = _part_to_score(task, split, part)
    rows = _rows_of(split, part)

    groups = None
    why_untested = None
    if task.group and unit != "group":
        text = f"items are treated as independent, which ignores the {plural(task.group)} and understates the noise"
        remarks.append(Note(text, code="groups-ignored"))
    elif task.group and split.groups:
        rows, groups = _by_group(split.groups, rows)
        text = f"the unit of intervals and tests is the {task.group}: there are {unit_count(len(rows), groups):,}"
        remarks.append(Note(text, code="unit-is-group"))
    elif task.group:
        why_untested = _unknown_groups(task, split)
    if groups is None:
        rows = rows[kind_of(task).convenient_order(split.labels[rows])]
    if why_untested is None and unit_count(len(rows), groups) < 2:
        name = "item" if groups is None else task.group
        why_untested = Problem(f"there is only {count(1, name)}", code="one-unit")
    strata = _strata(task, split, rows)
    if why_untested is None and strata:
        why_untested = _thin_stratum(task, strata, units_of(len(rows), groups))
    gold = split.labels.take(rows, axis=0)
    return Population(task, split, part, rows, gold, groups, why_untested, tuple(remarks), strata)


def _strata(task: Task, split: Split, rows: Array) -> dict[str, Array]:
    if not task.mean_over:
        return {}
    if split.strata is None:
        cause = f"the score is a mean over {task.mean_over}, and {split.name} has no such column"
        raise refuse(cause, "Add it to the gold, or correct mean_over in the task file", code="missing-column")
    values, numbers = distinct_cells(split.strata)
    numbers = numbers[rows]
    present = sorted(np.unique(numbers).tolist(), key=values.__getitem__)
    _refuse_two_spellings(task, split, [values[number] for number in present])
    limits.enforce(len(present), limits.STRATA, f"values of {task.mean_over}", split.name)
    return {values[number]: np.flatnonzero(numbers == number) for number in present}


def _refuse_two_spellings(task: Task, split: Split, values: list[str]) -> None:
    """A slip of the shift key would make a stratum of its own, with as much weight as any."""
    times = Counter(value.casefold() for value in values)
    if alike := sorted(value for value in values if times[value.casefold()] > 1):
        cause = f"values of {task.mean_over} differ only in letter case"
        raise SharedTaskError(Problem(cause, "Spell them alike", split.name, examples=alike, code="ambiguous-stratum"))


def _thin_stratum(task: Task, strata: dict[str, Array], units: Array) -> Problem | None:
    """One unit shows nothing of its stratum's noise."""
    if any(len(np.unique(units[places])) < 2 for places in strata.values()):
        return Problem(f"a value of {task.mean_over} has only one item or group", code="one-unit")
    return None


def _part_to_score(task: Task, split: Split, asked: str | None) -> str | None:
    """None stands for all the items."""
    if asked is None:
        return deciding_part(task, split) if split.parts else None
    choose(PART_CHOICES, asked, "part")
    if asked == "all":
        return None
    if split.parts is None:
        remedy = "Add a column part that says public or private, or give " + EVERY_ITEM
        raise refuse(f"{split.name} does not say which items are {asked}", remedy, code="no-parts")
    return asked


def _rows_of(split: Split, part: str | None) -> Array:
    order = split.index.order
    inside = split.is_scored
    if not inside.any():
        raise refuse(f"every item of {split.name} is withdrawn or not scored", code="no-rows")
    if part is not None:
        inside = inside & np.array([each == part for each in split.parts or ()])
    if inside.all():
        return order
    if not inside.any():
        raise refuse(f"{split.name} has no item in the {part} part", "Give " + EVERY_ITEM, code="empty-part")
    rows: Array = order[inside[order]]
    return rows


def _by_group(groups: list[str], rows: Array) -> tuple[Array, Array]:
    """The rows with each group's together, and the number of each one's group."""
    names = [groups[row] for row in rows.tolist()]
    number_of = {name: number for number, name in enumerate(sorted(set(names)))}
    numbers = np.array([number_of[name] for name in names], dtype=np.intp)
    order = np.argsort(numbers, kind="stable")
    return rows[order], numbers[order]


def _unknown_groups(task: Task, split: Split) -> Problem:
    cause = f"the items of a {task.group} are not independent, and {split.name} does not say which they are"
    remedy = f"Import the test set, add a {task.group} column, or give " + option("unit", "item")
    return Problem(cause, remedy, code="unknown-groups")
