"""Which split a run is checked and scored against. A run is read once, and its ids then choose the split."""

import re
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace
from functools import cache, cached_property, partial

from sharedtask.core.errors import SharedTaskError, refuse
from sharedtask.reading.ids import IdIndex
from sharedtask.reading.reader import Source, opened
from sharedtask.submissions.run import Run
from sharedtask.submissions.validation import checked_run
from sharedtask.tasks.data.access import load_split, local_split, no_gold, split_names
from sharedtask.tasks.data.gold import read_split, repeated_ids
from sharedtask.tasks.data.records import Records, read_records
from sharedtask.tasks.data.sample import SAMPLE_SIZES, sample_ids
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.layouts.expectation import Expectation, Reading, expect_run
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import SplitSpec, Task


def given_gold(task: Task, gold: Source, name: str | None = None) -> Split:
    """A gold file. Groups and parts that it lacks are taken, by id, from a stored split that has its items."""
    spec = task.splits.get(name or task.split, SplitSpec()) if task.path else SplitSpec()
    split = read_split(task, gold, layout=spec.layout(gold=True), given=True)  # A corrected gold keeps its form.
    if split.numbered:
        return split
    lacking = []
    if split.groups is None and task.group:
        lacking.append("groups")
    if split.parts is None and (task.deciding_part or has_undeclared_parts(task, name or task.split)):
        lacking.append("parts")
    if not lacking:
        return split
    for candidate in [name] if name else dict.fromkeys([task.split, *split_names(task)]):
        known = local_split(task, candidate)
        if known is None or known.numbered:
            continue
        row_of = {value: row for row, value in enumerate(known.ids)}
        if all(value in row_of for value in split.ids):
            known = known.take([row_of[value] for value in split.ids])
            return replace(split, **{column: getattr(known, column) for column in lacking})
    return split


def has_undeclared_parts(task: Task, name: str) -> bool:
    """The task's own file may be broken, which is one reason to give another."""
    try:
        own = local_split(task, name) if task.path else None
    except SharedTaskError:
        return False
    return bool(own and own.parts)


def _given_items(task: Task, items: Source) -> Split:
    """A file that lists the test items, whether or not it has their labels."""
    items = opened(items)
    try:
        return given_gold(task, items)
    except SharedTaskError:
        return read_split(task, items, labelled=False, given=True)


class SplitFinder:
    """Finds each run's split: the one named, else the official one, unless the run's ids are exactly another's."""

    def __init__(self, task: Task, reading: Reading, gold: Source, name: str | None, *, labelled: bool) -> None:
        self.task, self.reading, self.labelled = task, reading, labelled
        self._name = name or task.split
        self._at_hand = cache(partial(local_split, task))
        self.fixed: Split | None = None
        if gold is not None:
            if reading.flag_order and kind_of(task).flag_columns and not task.format.flag_order:
                task = replace(task, format=replace(task.format, flag_order=tuple(reading.flag_order)))
            self.fixed = given_gold(task, gold, name) if labelled else _given_items(task, gold)
        elif name:
            self.fixed = self._load(name)

    @cached_property
    def _expectation(self) -> Expectation:
        return expect_run(self.task, self.reading, self._name, self.fixed or self._at_hand(self._name))

    def reading_by(self, reading: Reading) -> "SplitFinder":
        """The same splits, for a run that has answers of its own."""
        other = copy(self)
        other.reading = reading
        vars(other).pop("_expectation", None)
        return other

    def records(self, source: Source) -> Records:
        return read_records(source, self._expectation, "run")

    def checked(self, split: Split, records: Records, *, strict: bool = False) -> Run:
        return checked_run(self.task, split, records, self.reading, strict=strict)

    def split_of(self, records: Records) -> Split:
        return self.fixed or self._load(self._name_for(records.ids))

    def read(self, source: Source, *, strict: bool = False) -> tuple[Split, Run]:
        records = self.records(source)
        split = self.split_of(records)
        return split, self.checked(split, records, strict=strict)

    def split_for(self, runs: Iterable[Records]) -> Split:
        """One split for many runs: the official one, unless no run is for it and some run is exactly another's."""
        if self.fixed:
            return self.fixed
        names = set()
        for records in runs:
            if not records.ids:
                continue
            try:
                names.add(self._name_for(records.ids))
            except SharedTaskError:
                continue  # Checking it will say what is wrong.
            if self.task.split in names:
                break
        return self._load(names.pop() if len(names) == 1 else self.task.split)

    def _load(self, name: str) -> Split:
        split = self._at_hand(name)
        if self.labelled and split is None and name in self.task.splits and not self.task.splits[name].labelled:
            raise no_gold(self.task, name)
        split = split or load_split(self.task, name)
        if self.labelled and split.labels is None:
            raise no_gold(self.task, name)
        if self.task.is_training(name) and repeated_ids(split):
            raise refuse(f"the {name} split repeats an id, so no run can be joined to it", "`check` lists the ids")
        return split

    def _name_for(self, run_ids: Sequence[str] | None) -> str:
        task, official = self.task, self._at_hand(self.task.split)
        if not run_ids:
            return task.split
        has_ids = official is not None and not official.numbered
        if official and has_ids and official.index.shares_any(IdIndex(run_ids)):
            return task.split
        ids = set(run_ids)
        for name in sorted(SAMPLE_SIZES.keys() - task.splits.keys()):
            if ids == set(sample_ids(name)):
                return name
            if ids.intersection(sample_ids(name)):
                raise refuse(f"the run has some but not exactly the ids of the {name} split", f"Give --split {name}")
        for name, spec in task.splits.items():
            other = self._at_hand(name) if name != task.split else None
            if other and not other.numbered and ids == set(other.ids):
                return name
            if spec.id_pattern and not spec.labelled and _mostly_match(spec.id_pattern, ids):
                return name
        return task.split


def _mostly_match(pattern: str, ids: set[str]) -> bool:
    """One broken id must not send a run to a split that it has nothing to do with."""
    return 2 * sum(bool(re.fullmatch(pattern, value)) for value in ids) > len(ids)
