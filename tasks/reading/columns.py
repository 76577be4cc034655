"""Deciding which column holds what: by the header where it says, else by the declared order, else by content."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sharedtask.tasks.errors import Problem, SharedTaskError, refuse, suggest
from sharedtask.tasks.labels import flag
from sharedtask.tasks.reading.clues import Clues
from sharedtask.tasks.reading.header import is_comment
from sharedtask.tasks.reading.names import best_text, role_of, same_name
from sharedtask.tasks.reading.table import Table


def is_sentence(cell: str) -> bool:
    """It has spaces, or is in a script that is written without them."""
    return " " in cell or sum(character > "\u0e00" for character in cell[:20]) > 2


@dataclass
class Columns:
    """A table's columns with a name for each, and the state of the search through them.

    `gold` is true for a file of the organisers, whose cells no message may quote.
    """

    table: Table
    clues: Clues
    gold: bool
    names: list[str] = field(init=False)
    free: list[int] = field(init=False)
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        filled = [n for n, column in enumerate(self.table.columns) if any(map(str.strip, column))]
        self.names = self.table.header or self._declared(filled)
        self.free = [n for n, name in enumerate(self.names) if n in filled or self.role(n) == "label"]

    def role(self, column: int) -> str:
        name = self.names[column]
        if self.clues.multilabel and self.clues.is_label(name) and not same_name(name, self.clues.layout.id or "id"):
            return "flag"
        return role_of(name, self.clues.layout) if name or self.table.header else ""

    def with_role(self, role: str) -> list[int]:
        return [column for column in self.free if self.role(column) == role]

    def named(self, name: str) -> list[int]:
        return [column for column in self.free if same_name(self.names[column], name)]

    def take(self, column: int) -> int:
        self.free.remove(column)
        return column

    def holds_labels(self, column: int) -> bool:
        """Whether most of a column's cells are labels, or lists of them."""
        sample = [cell for cell in self.table.sample(column) if not is_comment(cell) or self.clues.is_value(cell)]
        return 2 * sum(map(self.clues.names_labels, sample)) > len(sample)

    def holds_flags(self, column: int) -> bool:
        sample = self.table.sample(column)
        return 2 * sum(flag(cell) is not None for cell in sample) > len(sample)

    def is_wordy(self, column: int) -> bool:
        sample = self.table.sample(column)
        return 2 * sum(map(is_sentence, sample)) > len(sample) and not self.holds_labels(column)

    def counts_rows(self, column: int) -> bool:
        """Whether a column is just 0, 1, 2... or 1, 2, 3..., as pandas writes beside a table."""
        cells = (cell for cell in map(str.strip, self.table.columns[column]) if cell and not is_comment(cell))
        first = next(cells, "")
        return first in ("0", "1") and all(cell == str(number) for number, cell in enumerate(cells, int(first) + 1))

    def one_of(self, candidates: Sequence[int], what: str) -> int:
        """The single candidate. Copies of one column count as one."""
        first = self.table.columns[candidates[0]]
        if any(self.table.columns[column] != first for column in candidates[1:]):
            titles = [self.table.title(column) for column in candidates]
            option = "format.{} in the task file" if self.gold else "--{}-column"
            mend = "Keep one" + f", or name it with {option.format(what)}" * bool(self.table.header and what != "score")
            cause = f"{len(candidates)} columns could each be the {what}"
            raise SharedTaskError(Problem(cause, mend, self.table.name, examples=titles))
        return self.take(candidates[0])

    def chosen(self, name: str) -> int:
        """The column that the user named."""
        if not (columns := self.named(name)):
            raise refuse(f"has no column {name!r}", suggest(name, filter(None, self.names)), self.table.name)
        return self.take(columns[0])

    def _declared(self, filled: list[int]) -> list[str]:
        """The task's own column names, for a table without a header whose content fits them."""
        layout, width = self.clues.layout, len(self.table.columns)
        orders = [layout.columns, layout.columns + layout.extra]
        if self.clues.multilabel and self.clues.labels:
            flags = self.clues.labels.names
            orders += [("id", *flags), flags, ("id", "text", *flags), ("id", "label"), ("label",)]
        for columns in (list(range(width)), filled, filled[1:]):
            for order in orders:
                names = dict(zip(columns, order, strict=True)) if len(order) == len(columns) else {}
                if names and self._fits(names) and (len(columns) >= len(filled) or self._indexed(filled[0], names)):
                    return [names.get(column, "" if column not in filled else "index") for column in range(width)]
        if len(layout.columns) == width and not any(map(self.holds_labels, filled)):
            return list(layout.columns)
        return [""] * width

    def _fits(self, names: dict[int, str]) -> bool:
        return all(self._column_fits(column, name) for column, name in names.items())

    def _column_fits(self, column: int, name: str) -> bool:
        sample = self.table.sample(column)
        if self.clues.multilabel and self.clues.is_label(name):
            return self.holds_flags(column)
        if role_of(name, self.clues.layout) == "text" and not self.is_wordy(column):
            return not any(map(self.is_wordy, range(len(self.table.columns))))
        is_labels = self.clues.labels is not None and role_of(name, self.clues.layout) == "label"
        return not (is_labels and sample) or self.holds_labels(column)

    def _indexed(self, first: int, names: dict[int, str]) -> bool:
        ids = [self.table.sample(column) for column, name in names.items() if role_of(name, self.clues.layout) == "id"]
        return self.counts_rows(first) and all(
            len(set(cells)) == len(cells) and not any(map(is_sentence, cells)) for cells in ids
        )


def text_column(columns: Columns) -> int | None:
    """The column named as the text, else the longest one that holds sentences."""
    named = columns.named(columns.clues.layout.text) or [
        n for name in best_text(columns.names[n] for n in columns.with_role("text")) for n in columns.named(name)
    ]
    wordy = filter(columns.is_wordy, columns.with_role(""))
    candidates = named or sorted(wordy, key=lambda n: -sum(map(len, columns.table.sample(n))))
    return columns.take(candidates[0]) if candidates else None
