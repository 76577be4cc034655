"""What the reader is told beforehand: the declared forms, and enough to tell a header from a title or a record."""

from collections.abc import Collection, Mapping
from types import MappingProxyType
from typing import NamedTuple, Protocol

from sharedtask.reading.cells import FLAGS, fold
from sharedtask.reading.forms import Form, Row
from sharedtask.reading.names import bare_name, key_of, usual_role


class Vocabulary(Protocol):
    """The answers that a file may hold. With `several`, an item may have any number of the `names`."""

    names: tuple[str, ...]
    several: bool

    def is_label(self, cell: str) -> bool: ...

    def is_answer(self, cell: str) -> bool: ...


class Hints(NamedTuple):
    """`forms` are tried in order before anything is sniffed.

    `roles` gives the role of each declared name, by its `key_of`, and `names` the `bare_name` of others that a header
    may have. `vocabulary` is None for a file without answers. `rows` is how many records a run should have, or 0 if
    that is not known; it is None for the organisers' files. `member` and `topic` pick a file in an archive: its
    official name, and the task's.
    """

    forms: tuple[Form, ...] = ()
    roles: Mapping[str, str] = MappingProxyType({})
    names: Collection[str] = ()
    vocabulary: Vocabulary | None = None
    rows: int | None = None
    member: str = ""
    topic: str = ""
    encoding: str = ""

    @property
    def several(self) -> bool:
        return self.vocabulary is not None and self.vocabulary.several

    @property
    def order(self) -> tuple[str, ...]:
        """The roles of the columns in the first declared form."""
        if not self.forms:
            return ()
        return self.forms[0].roles[: self.forms[0].width]

    def role_of(self, name: str) -> str:
        return self.roles.get(key_of(name)) or usual_role(name)

    def is_label(self, cell: str) -> bool:
        return self.vocabulary is not None and self.vocabulary.is_label(cell)

    def is_answer(self, cell: str) -> bool:
        return self.vocabulary is not None and self.vocabulary.is_answer(cell)

    def is_name(self, cell: str) -> bool:
        if key_of(cell) in self.roles or bare_name(cell) in self.names:
            return True
        role = usual_role(cell)
        if not role or not bare_name(cell):
            return False
        return role == "id" or " " not in cell.strip() or len(cell) < 20

    def header_strength(self, row: Row) -> int:
        """How many cells read as column names; 0 for a record."""
        answers = [cell for cell in row if self.is_answer(cell)]
        names = [cell for cell in row if cell not in answers and self.is_name(cell)]
        if not answers:
            return len(names)
        labels = {fold(cell) for cell in answers if self.is_label(cell)}
        all_differ = len(labels) == len(answers)
        roles = set(map(self.role_of, names)) & {"id", "label"}
        if len(roles) == 2:
            return len(names) + len(answers)
        if roles and all_differ and len(labels) > 1:  # Columns that are named after labels.
            return len(names) + len(answers)
        if roles and all(map(self.is_name, answers)):  # A label that is called "id" or "text".
            return len(names) + len(answers)
        if self.vocabulary and self.several and all_differ and len(labels) == len(self.vocabulary.names):
            return len(answers) if labels - FLAGS.keys() else 0
        return 0

    def is_record(self, row: Row) -> bool:
        return any(map(self.is_answer, row)) and not self.header_strength(row)
