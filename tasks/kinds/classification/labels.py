"""Reading a label as people spell it."""

from collections.abc import Mapping, Sequence

from sharedtask.core.errors import refuse, suggest
from sharedtask.core.wording import option
from sharedtask.reading.cells import flag, fold
from sharedtask.tasks.kinds.classification.lists import Fault, Listed, most_pieces, quoted_items, read_list_cell
from sharedtask.tasks.kinds.vocabulary import MISSING, Vocabulary
from sharedtask.tasks.task import Task

NO_LABEL = ("", "[]")
LONGEST_LIST = 20_000
LONGEST_PADDING = 40
"""Folding shortens a cell by no more than this, so a longer one is not worth folding."""


class Labels(Vocabulary):
    """A task's labels, coded by their position in its list.

    `mapping` is the user's own, and comes first. `flag_order` names the label of each place in a vector of flags.
    With `booleans`, true and false spell the labels 1 and 0.
    """

    def __init__(
        self,
        task: Task,
        mapping: Mapping[str, str] | None = None,
        flag_order: Sequence[str] = (),
        *,
        booleans: bool = False,
    ) -> None:
        mapping = mapping or {}
        self.names = task.labels
        self._exact = {label: code for code, label in enumerate(task.labels)}
        self._exact |= {alias: self._exact[label] for alias, label in task.aliases.items()}
        self._folded = _folded(self._exact)
        if booleans:
            _add_booleans(self._folded)
        self._mapped = {fold(str(theirs)): self._named(str(ours), "mapping") for theirs, ours in mapping.items()}
        _add_booleans(self._mapped)
        self._spellings = [*self._exact, *map(str, mapping)]
        self._longest = LONGEST_PADDING + max(map(len, self._spellings), default=0)
        self._codes: dict[str, int] = {}
        self.flag_order = [self._named(name, "flag_order") for name in flag_order]
        if flag_order and sorted(self.flag_order) != list(range(len(self.names))):
            raise refuse(option("flag_order") + " must name every label once", code="bad-flag-order", usage=True)

    def _spelled(self, text: str) -> int:
        if text in self._exact:
            return self._exact[text]
        return self._folded.get(fold(text), MISSING)

    def _named(self, label: str, option_name: str) -> int:
        """The code of a label that the user typed."""
        code = self._spelled(label.strip())
        if code == MISSING:
            cause = option(option_name) + f" names {label!r}, which is not a label"
            raise refuse(cause, suggest(label, self.names), code="not-a-label", usage=True)
        return code

    def code(self, text: str) -> int:
        text = text.strip()
        if len(text) > self._longest:
            return MISSING
        if text not in self._codes:
            self._codes[text] = self._mapped.get(fold(text), self._spelled(text))
        return self._codes[text]

    def is_whole_answer(self, cell: str) -> bool:
        return self.is_label(cell)


class LabelLists(Labels):
    """The labels of a multi-label task. The user may map a word such as "none" to no label."""

    several = True
    lists = True

    def __init__(self, task: Task, mapping: Mapping[str, str] | None = None, flag_order: Sequence[str] = ()) -> None:
        mapping = mapping or {}
        to_nothing = [str(theirs) for theirs, ours in mapping.items() if ours in NO_LABEL]
        self._nothing = set(map(fold, to_nothing))
        to_labels = {theirs: ours for theirs, ours in mapping.items() if fold(str(theirs)) not in self._nothing}
        super().__init__(task, to_labels, flag_order)
        self.most_pieces = most_pieces([*self._spellings, *to_nothing])
        self._lists: dict[str, Listed] = {}

    def listed(self, cell: str) -> Listed:
        """The labels in one cell."""
        if cell not in self._lists:
            self._lists[cell] = Listed() if self._is_nothing(cell) else read_list_cell(cell, self)
        return self._lists[cell]

    def _is_nothing(self, cell: str) -> bool:
        if not self._nothing:
            return False
        items = quoted_items(cell.strip()) or [cell]
        return len(items) == 1 and fold(items[0]) in self._nothing

    def is_whole_answer(self, cell: str) -> bool:
        if not cell.strip() or len(cell) > LONGEST_LIST:
            return False
        return self.listed(cell).fault is not Fault.UNKNOWN

    def is_answer(self, cell: str) -> bool:
        return flag(cell) is not None or self.is_whole_answer(cell)


def _folded(exact: Mapping[str, int]) -> dict[str, int]:
    folded: dict[str, int] = {}
    for spelling, code in exact.items():
        key = fold(spelling)
        if folded.setdefault(key, code) != code:
            folded[key] = MISSING  # Labels that differ in case alone must be spelled exactly.
    return folded


def _add_booleans(codes: dict[str, int]) -> None:
    if {"0", "1"} <= codes.keys():
        codes.setdefault("false", codes["0"])
        codes.setdefault("true", codes["1"])


def read_mapping(values: Sequence[str]) -> dict[str, str] | None:
    """Typed pairs such as 1=HOF,0=NOT; None unless each is a pair and no value comes twice.

    A comma ends a pair only where another follows, so a name may hold one if its pair stands alone.
    """
    pairs = []
    for value in values:
        if value.count("=") > 1:
            pairs += value.split(",")
        else:
            pairs.append(value)
    mapping = {}
    for pair in pairs:
        theirs, equals, ours = pair.partition("=")
        if not equals or theirs.strip() in mapping:
            return None
        mapping[theirs.strip()] = ours.strip()
    return mapping
