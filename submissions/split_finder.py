"""Which split a run is checked and scored against. A run is read once, and its ids then choose the split."""

import re
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace
from functools import cache, cached_property, partial

from sharedtask.core.errors import SharedTaskError, refuse
from sharedtask.core.wording import Worded, option
from sharedtask.reading.ids import IdIndex
from sharedtask.reading.reader import Source
from sharedtask.submissions.given import Golds, given_gold, given_items
from sharedtask.submissions.run import Run
from sharedtask.submissions.validation import checked_run
from sharedtask.tasks.data.access import load_split, no_gold
from sharedtask.tasks.data.gold import repeated_ids
from sharedtask.tasks.data.local import local_split
from sharedtask.tasks.data.records import Records, read_records
from sharedtask.tasks.data.sample import SAMPLE_SIZES, sample_ids, sample_split
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.layouts.expectation import Expectation, Reading, expect_run
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import SplitSpec, Task

CHECK_LISTS_THEM = Worded("`check_task` lists the ids", "`check` lists the ids")


def _with_flag_order(task: Task, reading: Reading) -> Task:
    """The task with the user's order of flags if it declares none, so that a given gold is read as the runs are."""
    if not reading.flag_order or task.format.flag_order:
        return task
    if not kind_of(task).flag_columns:
        return task
    return replace(task, format=replace(task.format, flag_order=tuple(reading.flag_order)))


class SplitFinder:
    """Finds each run's split: the one named, else the official one, unless the run's ids are exactly another's.

    `labelled` says that the split must have its gold labels. `fixed` is the split that the user gave or named.
    """

    def __init__(
        self,
        task: Task,
        reading: Reading,
        gold: Source,
        name: str | None,
        *,
        labelled: bool,
        golds: Golds | None = None,
    ) -> None:
        self.task = task
        self.reading = reading
        self.labelled = labelled
        self._name = name or task.split
        self._at_hand = cache(partial(local_split, task))
        self.fixed: Split | None = None
        if gold is not None:
            self.fixed = self._given(gold, name, golds)
        elif name:
            self.fixed = self._load(name)

    def _given(self, gold: Source, name: str | None, golds: Golds | None) -> Split:
        if isinstance(gold, Split):
            return gold
        task = _with_flag_order(self.task, self.reading)
        if self.labelled:
            return given_gold(task, gold, name, golds)
        return given_items(task, gold)

    @cached_property
    def _expectation(self) -> Expectation:
        return expect_run(self.task, self.reading, self._name, self.at_hand(None))

    def at_hand(self, name: str | None) -> Split | None:
        """The split of this name if it is on this machine. None names the one that runs are most likely for."""
        if name is None or (self.fixed and self.fixed.name == name):
            return self.fixed or self._at_hand(self._name)
        if name not in self.task.splits:
            return None
        return self._at_hand(name)

    def reading_by(self, reading: Reading) -> "SplitFinder":
        """The same splits, for a run that has reading options of its own."""
        other = copy(self)
        other.reading = reading
        vars(other).pop("_expectation", None)  # The cached one was made for the old options.
        return other

    def records(self, source: Source) -> Records:
        """Read a run, without joining it to any split."""
        return read_records(source, self._expectation, "run")

    def checked(self, split: Split, records: Records, *, strict: bool = False) -> Run:
        """The run in the split's order, if it is valid."""
        return checked_run(self.task, split, records, self.reading, strict=strict)

    def split_of(self, records: Records) -> Split:
        """The split that one run is for."""
        if self.fixed:
            return self.fixed
        return self._load(_synthetic_split_of(self.task, records) or self._name_for(records.ids))

    def read(self, source: Source, *, strict: bool = False) -> tuple[Split, Run]:
        """Read a run, find its split, and check it against that."""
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
        if len(names) == 1:
            return self._load(names.pop())
        return self._load(self.task.split)

    def _load(self, name: str) -> Split:
        """The split of this name, if runs can be joined to it. Nothing is fetched that would lack the labels needed."""
        split = self._at_hand(name)
        spec = self.task.splits.get(name)
        has_no_public_gold = spec is not None and not spec.labelled
        if split is None and self.labelled and has_no_public_gold:
            raise no_gold(self.task, name)
        if not split:
            split = load_split(self.task, name)
        if self.labelled and split.labels is None:
            raise no_gold(self.task, name)
        if self.task.is_training(name) and repeated_ids(split):
            cause = f"the {name} split repeats an id, so no run can be joined to it"
            raise refuse(cause, CHECK_LISTS_THEM, code="repeated-ids")
        return split

    def _name_for(self, run_ids: Sequence[str] | None) -> str:
        """The split that these ids point to. A single id of the official one is enough to choose that."""
        official = self._at_hand_with_ids(self.task.split)
        if not run_ids:
            return self.task.split
        if official and official.index.shares_any(IdIndex(run_ids)):
            return self.task.split
        ids = set(run_ids)
        if sample := _synthetic_split_with(self.task, ids):
            return sample
        for name, spec in self.task.splits.items():
            if name != self.task.split and self._has_exactly(name, ids):
                return name
            if _fits_an_unlabelled_split(spec, ids):
                return name
        return self.task.split

    def _at_hand_with_ids(self, name: str) -> Split | None:
        split = self._at_hand(name)
        if not split or split.numbered:
            return None
        return split

    def _has_exactly(self, name: str, ids: set[str]) -> bool:
        split = self._at_hand_with_ids(name)
        return split is not None and ids == set(split.ids)


def _synthetic_split_with(task: Task, ids: set[str]) -> str | None:
    """The name of the synthetic split that has exactly these ids. A run with only some of them is refused."""
    for name in sorted(SAMPLE_SIZES.keys() - task.splits.keys()):
        synthetic = set(sample_ids(name))
        if ids == synthetic:
            return name
        if ids & synthetic:
            cause = f"the run has some but not exactly the ids of the {name} split"
            raise refuse(cause, "Give " + option("split", name), code="ambiguous-split")
    return None


def _synthetic_split_of(task: Task, records: Records) -> str | None:
    """The synthetic split whose very tokens a CoNLL run has."""
    if records.ids or records.table.pieces is None or not records.texts:
        return None
    for name, size in SAMPLE_SIZES.items():
        if name not in task.splits and size == len(records.texts) and records.texts == sample_split(task, name).texts:
            return name
    return None


def _fits_an_unlabelled_split(spec: SplitSpec, ids: set[str]) -> bool:
    """Most ids must match its pattern: one broken id must not send a run to a split that it has nothing to do with."""
    if spec.labelled or not spec.id_pattern:
        return False
    matching = [value for value in ids if re.fullmatch(spec.id_pattern, value)]
    return len(matching) > len(ids) / 2
