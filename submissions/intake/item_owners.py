"""Which tasks of a competition have each item, and so which rows of a file are for each."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.reading.hints import Hints
from sharedtask.reading.ids import IdIndex
from sharedtask.reading.table import Table
from sharedtask.submissions.split_finder import SplitFinder

UNKNOWN = -1


class _Owners:
    """The tasks that have each id on one split. Ids fall into a few `sets` of tasks."""

    def __init__(self, tasks_of: Mapping[str, frozenset[str]]) -> None:
        self.sets = list(set(tasks_of.values()))
        number_of = {tasks: number for number, tasks in enumerate(self.sets)}
        self.set_of = {value: number_of[tasks] for value, tasks in tasks_of.items()}
        self._index = IdIndex(list(self.set_of))
        self._numbers = np.array(list(self.set_of.values()), dtype=np.intp)

    def sets_of(self, ids: Sequence[str]) -> Array:
        """The number of each id's set, or UNKNOWN."""
        rows = self._index.likely_rows(ids)
        numbers: Array = self._numbers[rows]
        for row in np.flatnonzero(rows < 0).tolist():
            numbers[row] = self.set_of.get(ids[row].strip(), UNKNOWN)
        return numbers


class ItemOwners:
    """`finders` has each task's, by name. `hints` know what the tasks call their ids."""

    def __init__(self, finders: Mapping[str, SplitFinder], hints: Hints) -> None:
        self._finders = finders
        self._hints = hints
        self._owners = cache(self._owners_on)

    def rows_of_each(self, table: Table) -> dict[str, Array]:
        """For each task with ids, the rows that are not just another task's; none, if it has no item in the file."""
        for split_name in self._split_names():
            owners = self._owners(split_name)
            column = self._id_column(table, owners)
            if column is None:
                continue
            sets = owners.sets_of(table.columns[column])
            is_unknown = sets == UNKNOWN
            rows = {}
            for name in set().union(*owners.sets):
                is_own = np.array([name in tasks for tasks in owners.sets])[sets] & ~is_unknown
                rows[name] = is_own | is_unknown if is_own.any() else is_own
            return rows
        return {}

    def _split_names(self) -> list[str | None]:
        """None stands for the split that each task is to be scored on."""
        others = [name for finder in self._finders.values() for name in finder.task.splits if name != "train"]
        return [None, *dict.fromkeys(others)]

    def _id_column(self, table: Table, owners: _Owners) -> int | None:
        """A column of ids most of which the tasks know."""
        columns = [0]
        if table.header:
            columns = [column for column, title in enumerate(table.header) if self._hints.role_of(title) == "id"]
        for column in columns:
            sample = table.sample(column)
            known = {cell for cell in sample if cell in owners.set_of}
            if len(known) > len(set(sample)) / 2 and len(known) > len(sample) / (2 * len(self._finders)):
                return column
        return None

    def _owners_on(self, split_name: str | None) -> _Owners:
        tasks_of: dict[str, frozenset[str]] = {}
        for name, finder in self._finders.items():
            split = finder.at_hand(split_name)
            if split is None or split.numbered:
                continue
            with_it = cache(frozenset([name]).union)
            for value in split.ids:
                tasks_of[value] = with_it(tasks_of.get(value, frozenset()))
            for value in split.withdrawn:  # One that no gold has any more is known, and is no task's.
                tasks_of.setdefault(value, frozenset())
        return _Owners(tasks_of)
