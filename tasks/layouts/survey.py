"""Facts about a table's columns, and which of them have no use yet."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from sharedtask.core.errors import Problem, SharedTaskError, refuse, suggest
from sharedtask.core.wording import option, unless_uploaded
from sharedtask.reading.cells import are_fractions, flag, is_comment, is_number, is_sentence
from sharedtask.reading.names import is_circumstance, key_of
from sharedtask.reading.table import Table
from sharedtask.tasks.layouts.expectation import Expectation


def mostly(test: Callable[[str], object], cells: Sequence[str]) -> bool:
    """Whether more than half of the cells pass the test."""
    passing = list(filter(test, cells))
    return 2 * len(passing) > len(cells)


def has_repeats(cells: Sequence[str]) -> bool:
    """Whether any cell is there twice."""
    return len(set(cells)) < len(cells)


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
    if not sample or has_repeats(sample):
        return False
    return set(items.ids).issuperset(sample)


class Survey(NamedTuple):
    """`names` and `roles` cover every column. `free` lists those that are filled and have not been given a use."""

    table: Table
    expectation: Expectation
    names: tuple[str, ...]
    roles: tuple[str, ...]
    free: tuple[int, ...]

    def without(self, *columns: int | None) -> "Survey":
        """The survey once these columns have been given a use."""
        return self._replace(free=tuple(column for column in self.free if column not in columns))

    def with_role(self, *roles: str) -> list[int]:
        """The free columns of the first role, then those of the next. The empty role is that of an unknown name."""
        columns = []
        for role in roles:
            columns += [column for column in self.free if self.roles[column] == role]
        return columns

    def first_with_role(self, role: str) -> int | None:
        """The leftmost free column of this role, if any."""
        return next(iter(self.with_role(role)), None)

    def named(self, name: str) -> list[int]:
        """The columns of this name. One that has no name answers to its title, such as column3."""
        if not name:
            return []
        key = key_of(name)
        if by_name := [column for column in self.free if key_of(self.names[column]) == key]:
            return by_name
        return [column for column in self.free if key_of(self.table.title(column)) == key]

    def titles(self, columns: Iterable[int]) -> list[str]:
        """What messages call these columns."""
        return [self.table.title(column) for column in columns]

    def holds_labels(self, column: int) -> bool:
        """Whether most of a column's cells are labels, or lists of them."""
        labels = self.expectation.labels
        if labels is None:
            return False
        if self.expectation.hints.is_open and self._has_a_plainer_use(column):
            return False
        sample = [cell for cell in self.table.sample(column) if not is_comment(cell) or labels.is_answer(cell)]
        return mostly(labels.is_whole_answer, sample)

    def _has_a_plainer_use(self, column: int) -> bool:
        """Ids, row numbers and timings can all be read as answers that come from no list."""
        if self.roles[column] == "label":  # Without a header, only its place gave it that role.
            return self.table.header is None and holds_ids(self.table, column, self.expectation)
        if self.roles[column] == "id" or is_circumstance(self.names[column]):
            return True
        return self.counts_rows(column) or holds_ids(self.table, column, self.expectation)

    def holds_flags(self, column: int) -> bool:
        """Whether most of a column's cells say yes or no."""
        return mostly(lambda cell: flag(cell) is not None, self.table.sample(column))

    def holds_numbers(self, column: int) -> bool:
        """Whether every sampled cell is a number."""
        return all(map(is_number, self.table.sample(column)))

    def holds_fractions(self, column: int) -> bool:
        """Whether a column holds numbers that are not all whole, as scores do."""
        return are_fractions(self.table.sample(column))

    def is_wordy(self, column: int) -> bool:
        """Whether a column is mostly sentences that are not labels."""
        return mostly(is_sentence, self.table.sample(column)) and not self.holds_labels(column)

    def is_constant(self, column: int) -> bool:
        """Whether the sampled cells are all the same."""
        return len(set(self.table.sample(column))) < 2

    def counts_rows(self, column: int) -> bool:
        """Whether a column only numbers the rows."""
        return counts_rows(self.table.columns[column])

    def one_of(self, candidates: Sequence[int], what: str) -> int:
        """The single candidate. Copies of one column count as one."""
        first = self.table.columns[candidates[0]]
        if any(self.table.columns[column] != first for column in candidates[1:]):
            raise self.two_readings(candidates, what)
        return candidates[0]

    def two_readings(self, candidates: Sequence[int], what: str) -> SharedTaskError:
        """The error for several columns that could each be the id, the label or the score."""
        titles = self.titles(candidates)
        cause = f"{len(titles)} columns could each be the {what}"
        remedy = self._how_to_choose(titles, what)
        return SharedTaskError(Problem(cause, remedy, self.table.name, examples=titles, code="ambiguous-column"))

    def _how_to_choose(self, titles: list[str], what: str) -> str:
        """No option names a column of scores, and no name tells apart two columns that share it."""
        keep = "Keep only the right one"
        if what == "score" or has_repeats([key_of(title) for title in titles]):
            return keep
        if self.expectation.is_run:
            return keep + unless_uploaded(", or name it with " + option(f"{what}_column"))
        return f"{keep}, or name it with format.{what} in the task file"

    def chosen(self, name: str, what: str) -> int:
        """The column that the user or the task file named."""
        if columns := self.named(name):
            return self.one_of(columns, what)
        if key_of(name) in map(key_of, self.names):
            cause = f"the column {name!r} is empty or has another use, so it cannot be the {what}"
            raise refuse(cause, file=self.table.name, code="unusable-column")
        remedy = suggest(name, self.titles(self.free))
        raise refuse(f"has no column {name!r}", remedy, self.table.name, code="missing-column")
