"""What the reader may know of a task's answers, to tell a record from a header and one column from another."""

from collections.abc import Callable, Sequence

MISSING = -1
"""The code of a label that is blank or unknown."""


class Vocabulary:
    """Answers that come from no list, such as numbers. `Labels` is the vocabulary of those that do."""

    names: tuple[str, ...] = ()
    """The labels. With none, a column's content cannot prove that it is the answers, so names count for more."""
    several = False
    """Whether a cell lists any number of the labels."""
    lists = False
    """Whether one answer is a list, of labels or of anything else."""
    flag_order: Sequence[int] = ()
    """The label of each place in a vector of flags, where that is declared."""

    def __init__(self, is_answer: Callable[[str], bool]) -> None:
        self._is_answer = is_answer

    def code(self, text: str) -> int:
        """A label's position among the `names`."""
        return MISSING

    def is_label(self, cell: str) -> bool:
        """Whether a cell spells one of the `names`."""
        return self.code(cell) != MISSING

    def is_whole_answer(self, cell: str) -> bool:
        """Whether a cell could be an item's whole answer."""
        return self._is_answer(cell)

    def is_answer(self, cell: str) -> bool:
        """Whether a cell could be an answer, or a piece of one such as a flag."""
        return self.is_whole_answer(cell)
