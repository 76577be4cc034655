"""Facts about a table's columns, and which of them have no use yet."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sharedtask.core.errors import Problem, SharedTaskError, refuse, suggest
from sharedtask.reading.cells import are_fractions, flag, is_comment, is_number, is_sentence
from sharedtask.reading.names import is_circumstance, key_of
from sharedtask.reading.table import Table
from sharedtask.tasks.layouts.expectation import Expectation


def counts_rows(cells: Sequence[str]) -> bool:
    """Whether a column is just 0, 1, 2... or 1, 2, 3..., as pandas writes beside a table."""
    filled = (cell for cell in map(str.strip, cells) if cell and not is_comment(cell))
    first = next(filled, "")
    if first not in ("0", "1"):
        return False
    return all(cell == str(number) for number, cell in enumerate(filled, int(first) + 1))


def holds_ids(table: Table, column: int, expectation: Expectation) -> bool:
    """Whether a run's column has one row for each id of its split."""
    items = expectation.items
    if items is None or items.numbered:
        return False
    sample = table.sample(column)
    return len(set(sample)) == len(sample) > 0 and set(items.ids).issuperset(sample)


class Survey(NamedTuple):
    """`names` and `roles` cover every column. `free` lists those that are filled and have not been given a use."""

    table: Table
    expectation: Expectation
    names: tuple[str, ...]
    roles: tuple[str, ...]
    free: tuple[int, ...]

    def without(self, *columns: int | None) -> "Survey":
        return self._replace(free=tuple(column for column in self.free if column not in columns))

    def with_role(self, *roles: str) -> list[int]:
        return [column for role in roles for column in self.free if self.roles[column] == role]

    def named(self, name: str) -> list[int]:
        """The columns of this name. One that has no name answers to its title, such as column3."""
        if not name:
            return []
        by_name = [column for column in self.free if key_of(self.names[column]) == key_of(name)]
        return by_name or [column for column in self.free if key_of(self.table.title(column)) == key_of(name)]

    def titles(self, columns: Iterable[int]) -> list[str]:
        return [self.table.title(column) for column in columns]

    def holds_labels(self, column: int) -> bool:
        """Whether most of a column's cells are labels, or lists of them."""
        labels = self.expectation.labels
        if labels is None:
            return False
        if self.expectation.hints.is_open and self._has_a_plainer_use(column):
            return False
        sample = [cell for cell in self.table.sample(column) if not is_comment(cell) or labels.is_answer(cell)]
        return 2 * sum(map(labels.is_whole_answer, sample)) > len(sample)

    def _has_a_plainer_use(self, column: int) -> bool:
        """Ids, row numbers and timings can all be read as answers that come from no list."""
        if self.roles[column] == "label":
            return False
        if self.roles[column] == "id" or is_circumstance(self.names[column]):
            return True
        return self.counts_rows(column) or holds_ids(self.table, column, self.expectation)

    def holds_flags(self, column: int) -> bool:
        sample = self.table.sample(column)
        return 2 * sum(flag(cell) is not None for cell in sample) > len(sample)

    def holds_numbers(self, column: int) -> bool:
        return all(map(is_number, self.table.sample(column)))

    def holds_fractions(self, column: int) -> bool:
        return are_fractions(self.table.sample(column))

    def is_wordy(self, column: int) -> bool:
        sample = self.table.sample(column)
        return 2 * sum(map(is_sentence, sample)) > len(sample) and not self.holds_labels(column)

    def is_constant(self, column: int) -> bool:
        return len(set(self.table.sample(column))) < 2

    def counts_rows(self, column: int) -> bool:
        return counts_rows(self.table.columns[column])

    def one_of(self, candidates: Sequence[int], what: str) -> int:
        """The single candidate. Copies of one column count as one."""
        first = self.table.columns[candidates[0]]
        if any(self.table.columns[column] != first for column in candidates[1:]):
            raise self.two_readings(candidates, what)
        return candidates[0]

    def two_readings(self, candidates: Sequence[int], what: str) -> SharedTaskError:
        titles = self.titles(candidates)
        cause = f"{len(titles)} columns could each be the {what}"
        option = f"--{what}-column" if self.expectation.is_run else f"format.{what} in the task file"
        remedy = f"Keep only the right one, or name it with {option}"
        if what == "score" or len(set(map(key_of, titles))) < len(titles):
            remedy = "Keep only the right one"
        return SharedTaskError(Problem(cause, remedy, self.table.name, examples=titles))

    def chosen(self, name: str, what: str) -> int:
        """The column that the user or the task file named."""
        columns = self.named(name)
        if not columns and key_of(name) in map(key_of, self.names):
            raise refuse(
                f"the column {name!r} is empty or has another use, so it cannot be the {what}", file=self.table.name
            )
        if not columns:
            raise refuse(f"has no column {name!r}", suggest(name, self.titles(self.free)), self.table.name)
        return self.one_of(columns, what)
