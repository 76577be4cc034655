"""What the reader is told beforehand: the declared forms, and enough to tell a header from a title or a record."""

from collections.abc import Collection, Mapping
from types import MappingProxyType
from typing import NamedTuple, Protocol

from sharedtask.reading.cells import FLAGS, fold
from sharedtask.reading.forms import Form, Row
from sharedtask.reading.names import bare_name, key_of, usual_role

SHORTEST_PHRASE = 20
"""A cell this long that has spaces in it is a text, even if one of its words is a usual name."""


class Vocabulary(Protocol):
    """The answers that a file may hold. With `several`, an item may have any number of the `names`.

    With `lists`, one answer is a list, of labels or of anything else.
    """

    names: tuple[str, ...]
    several: bool
    lists: bool

    def is_label(self, cell: str) -> bool:
        """Whether the cell is one label."""

    def is_answer(self, cell: str) -> bool:
        """Whether the cell could be a prediction, or one of its flags."""


class Hints(NamedTuple):
    """`forms` are tried in order before anything is sniffed.

    `roles` gives the role of each declared name, by its `key_of`, and `names` the `bare_name` of others that a header
    may have. `vocabulary` is None for a file without answers. `rows` is how many records a run should have, or 0 if
    that is not known; it is None for the organisers' files. `member` and `topic` pick a file in an archive: its
    official name, and the task's. With `verbatim`, every character of a quoted cell counts, a line break's too.
    """

    forms: tuple[Form, ...] = ()
    roles: Mapping[str, str] = MappingProxyType({})
    names: Collection[str] = ()
    vocabulary: Vocabulary | None = None
    rows: int | None = None
    member: str = ""
    topic: str = ""
    encoding: str = ""
    verbatim: bool = False
    may_lack_rows: bool = False

    @property
    def lists(self) -> bool:
        """Whether one answer is a list."""
        return self.vocabulary is not None and self.vocabulary.lists

    @property
    def several(self) -> bool:
        """Whether an item may have any number of labels."""
        return self.vocabulary is not None and self.vocabulary.several

    @property
    def is_open(self) -> bool:
        """Whether the answers come from no list, as numbers do. Many cells that are no answers then look like them."""
        return self.vocabulary is not None and not self.vocabulary.names

    @property
    def order(self) -> tuple[str, ...]:
        """The roles of the columns in the first declared form."""
        if not self.forms:
            return ()
        return self.forms[0].roles[: self.forms[0].width]

    def role_of(self, name: str) -> str:
        """What a column of this name holds: as declared, or else as is usual. Empty if the name does not say."""
        declared = self.roles.get(key_of(name))
        return declared or usual_role(name)

    def is_label(self, cell: str) -> bool:
        """As the vocabulary says. A file without answers has no labels."""
        return self.vocabulary is not None and self.vocabulary.is_label(cell)

    def is_answer(self, cell: str) -> bool:
        """As the vocabulary says, and false if there is none."""
        return self.vocabulary is not None and self.vocabulary.is_answer(cell)

    def is_name(self, cell: str) -> bool:
        """Whether the cell reads as a column's name, declared or usual."""
        if key_of(cell) in self.roles or bare_name(cell) in self.names:
            return True
        role = usual_role(cell)
        if not role or not bare_name(cell):
            return False
        is_phrase = " " in cell.strip() and len(cell) >= SHORTEST_PHRASE
        return role == "id" or not is_phrase

    def header_strength(self, row: Row) -> int:
        """How many cells read as column names; 0 for a record."""
        answers = [cell for cell in row if self.is_answer(cell)]
        if self.is_open:  # Nearly anything may be such an answer, so a name comes first.
            answers = [cell for cell in answers if not self.is_name(cell)]
        names = [cell for cell in row if cell not in answers and self.is_name(cell)]
        if not answers:
            return len(names)
        if self._answers_are_names(answers, names):
            return len(names) + len(answers)
        if self._names_every_label(answers):
            return len(answers)
        return 0

    def _answers_are_names(self, answers: Row, names: Row) -> bool:
        """Whether the names in a row show that the cells beside them which read as answers are names too."""
        roles = {self.role_of(name) for name in names}
        has_id = "id" in roles
        has_label = "label" in roles
        if has_id and has_label:
            return True
        if not has_id and not has_label:
            return False
        if self.is_open and answers == ["0"]:  # What pandas calls a column that has no name.
            return True
        if len(answers) > 1 and self._are_distinct_labels(answers):  # Columns that are named after labels.
            return True
        return all(map(self.is_name, answers))  # A label that is called "id" or "text".

    def _names_every_label(self, answers: Row) -> bool:
        """Whether they are the header of a column of flags for each label."""
        if not self.vocabulary or not self.several:
            return False
        if len(answers) != len(self.vocabulary.names) or not self._are_distinct_labels(answers):
            return False
        return any(fold(cell) not in FLAGS for cell in answers)  # Labels 0 and 1 alone may be a record's flags.

    def _are_distinct_labels(self, answers: Row) -> bool:
        """Whether each is one label, and no label comes twice."""
        labels = {fold(cell) for cell in answers if self.is_label(cell)}
        return len(labels) == len(answers)

    def is_record(self, row: Row) -> bool:
        """Whether the row holds an answer and is no header."""
        return any(map(self.is_answer, row)) and not self.header_strength(row)
