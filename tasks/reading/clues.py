"""What the reader knows beforehand, which lets it tell a header from a title and a record from a comment."""

from collections.abc import Collection
from dataclasses import dataclass

from sharedtask.tasks.labels import FLAGS, MISSING, Labels, flag, fold
from sharedtask.tasks.reading.names import plain, role_of, same_name
from sharedtask.tasks.task import Format


@dataclass(frozen=True)
class Clues:
    """`labels` is None for a file without labels. `rows` is how many records a run should have, or 0 if that is not
    known; it is None for the organisers' files."""

    layout: Format
    labels: Labels | None = None
    multilabel: bool = False
    names: Collection[str] = ()
    rows: int | None = None
    files: tuple[str, ...] = ()

    def is_label(self, cell: str) -> bool:
        return self.labels is not None and self.labels.code(cell) != MISSING

    def names_labels(self, cell: str) -> bool:
        """Whether a cell is a label or, in a multi-label task, a list of them."""
        if self.labels is None or not self.multilabel:
            return self.is_label(cell)
        return bool(cell.strip()) and len(cell) <= 20_000 and MISSING not in self.labels.codes(cell)

    def is_value(self, cell: str) -> bool:
        """Whether a cell could be a prediction."""
        return (self.multilabel and flag(cell) is not None) or self.names_labels(cell)

    def is_name(self, cell: str) -> bool:
        if any(same_name(cell, name) for name in self.layout.columns) or plain(cell) in self.names:
            return True
        role = role_of(cell, self.layout)
        return bool(role and plain(cell)) and (role == "id" or " " not in cell.strip() or len(cell) < 20)

    def header_strength(self, row: list[str]) -> int:
        """How many cells read as column names; 0 for a record."""
        values = [cell for cell in row if self.is_value(cell)]
        names = [cell for cell in row if cell not in values and self.is_name(cell)]
        if not values:
            return len(names)
        labels = {fold(cell) for cell in values if self.is_label(cell)}
        roles = {role_of(cell, self.layout) for cell in names} & {"id", "label"}
        if roles and (len(roles) == 2 or len(labels) == len(values) > 1 or all(map(self.is_name, values))):
            return len(names) + len(values)  # Columns named after labels, or a label that is called "id".
        if self.multilabel and self.labels and len(labels) == len(values) == len(self.labels.names):
            return len(values) if labels - FLAGS.keys() else 0
        return 0

    def is_record(self, row: list[str]) -> bool:
        return any(map(self.is_value, row)) and not self.header_strength(row)
