"""Which split a run is checked and scored against."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

from sharedtask.submissions.run import Run
from sharedtask.submissions.validation import read_run
from sharedtask.tasks.data.access import load_split, local_split, no_gold, split_names
from sharedtask.tasks.data.gold import read_split
from sharedtask.tasks.data.sample import SAMPLE_SIZES, sample_ids
from sharedtask.tasks.errors import SharedTaskError, refuse
from sharedtask.tasks.reading.names import ROLES
from sharedtask.tasks.reading.reader import Source, opened, read_table
from sharedtask.tasks.reading.records import Reading, clues_for, read_records
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Format, SplitSpec, Task


def given_gold(task: Task, gold: Source, name: str | None = None) -> Split:
    """A gold file. Groups and parts that it lacks are taken, by id, from a stored split that has its items."""
    spec = task.splits.get(name or task.split, SplitSpec()) if task.path else SplitSpec()
    own = spec.layout(gold=True) or Format()  # A corrected gold keeps its names.
    names = {role: getattr(own, role) for role in ROLES if getattr(own, role)}
    split = replace(read_split(replace(task, format=replace(task.format, **names)), gold), given=True)
    wanted = [column for column, declared in [("groups", task.group), ("parts", task.deciding_part)] if declared]
    if split.numbered or not (lacking := [column for column in wanted if getattr(split, column) is None]):
        return split
    for candidate in [name] if name else dict.fromkeys([task.split, *split_names(task)]):
        known = local_split(task, candidate)
        row_of = {value: row for row, value in enumerate(known.ids)} if known and not known.numbered else {}
        if known and all(value in row_of for value in split.ids):
            known = known.take([row_of[value] for value in split.ids])
            return replace(split, **{column: getattr(known, column) for column in lacking})
    return split


def _given_items(task: Task, items: Source) -> Split:
    """A file that lists the test items, whether or not it has their labels."""
    items = opened(items)
    try:
        return given_gold(task, items)
    except SharedTaskError:
        return replace(read_split(task, items, labelled=False), given=True)


class Chooser:
    """Finds each run's split: the one named, else the official one, unless the run's ids are exactly another's."""

    def __init__(self, task: Task, reading: Reading, gold: Source, name: str | None, *, labelled: bool) -> None:
        self.task, self.reading, self.labelled = task, reading, labelled
        self._at_hand = cache(partial(local_split, task))
        self.fixed = self._load(name) if name and gold is None else None
        if gold is not None:
            self.fixed = given_gold(task, gold, name) if labelled else _given_items(task, gold)

    def read(self, source: Source, *, strict: bool = False) -> tuple[Split, Run]:
        """A run and its split. The official split is tried first, so that the usual run is read only once."""
        official = None if self.fixed else self._at_hand(self.task.split)
        refusal = None
        if official and not official.numbered and (official.labels is not None or not self.labelled):
            try:
                return official, read_run(self.task, official, source, self.reading, strict=strict)
            except SharedTaskError as error:
                refusal = error.with_traceback(None)
        split = self.fixed or self._load(self._name_for(self._ids(source)))
        if refusal and split is official:
            raise refusal
        return split, read_run(self.task, split, source, self.reading, strict=strict)

    def split_for(self, sources: Iterable[Callable[[], Source]]) -> Split:
        """One split for many runs: the official one, unless no run is for it and some run is exactly another's."""
        if self.fixed:
            return self.fixed
        names = set()
        for source in sources:
            with suppress(SharedTaskError):
                if ids := self._ids(source()):
                    names.add(self._name_for(ids))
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
        return split

    def _ids(self, source: Source) -> set[str]:
        clues = clues_for(self.task, self.task.format, self.reading, rows=0)
        return set(read_records(read_table(source, clues, "run"), self.task, clues, self.reading, []).ids or ())

    def _name_for(self, ids: set[str]) -> str:
        task, default = self.task, self._at_hand(self.task.split)
        if not ids or (default and not default.numbered and not ids.isdisjoint(default.ids)):
            return task.split
        for name in sorted(SAMPLE_SIZES.keys() - task.splits.keys()):
            if ids == set(sample_ids(name)):
                return name
            if ids.intersection(sample_ids(name)):
                raise refuse(f"the run has some but not exactly the ids of the {name} split", f"Give --split {name}")
        for name, spec in task.splits.items():
            other = self._at_hand(name) if name != task.split else None
            if other and not other.numbered and ids == set(other.ids):
                return name
            if spec.id_pattern and not spec.labelled and all(re.fullmatch(spec.id_pattern, value) for value in ids):
                return name
        return task.split
