"""A column of one of the organiser's files, with the facts about it that `init` goes by."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from sharedtask.reading.cells import are_fractions, flag, is_number, is_sentence, is_whole
from sharedtask.reading.names import bare_name, title_of, usual_role
from sharedtask.tasks.kinds.classification.lists import SEPARATOR, quoted_items, unbracketed

SAMPLE_SIZE = 200
"""How many cells are enough to tell what a column holds."""
SHOWN_CHARACTERS = 20
WORDS_IN_A_TEXT = 6
"""Cells that recur are texts, not labels, if they have this many words on average."""
MOST_FLAG_SPELLINGS = 9
FEW_LABELS = 20
"""So many labels are believable however small the file is."""
LETTER = re.compile(r"[^\W\d_]")


def is_true_of_most(test: Callable[[str], bool], cells: Sequence[str]) -> bool:
    """Whether more than half of the cells pass the test."""
    passing = [cell for cell in cells if test(cell)]
    return len(passing) > len(cells) / 2


@dataclass(frozen=True, eq=False)
class Column:
    """A column's cells, from the top. `name` is empty where the file gives none."""

    position: int
    name: str
    cells: list[str]

    @property
    def title(self) -> str:
        """Its name, or else one like column3."""
        return title_of(self.name, self.position)

    @property
    def as_choice(self) -> str:
        """How a question offers it. A column without a name is known by what it holds."""
        if self.name or not self.values:
            return self.title
        excerpt = self.sample[0][:SHOWN_CHARACTERS]
        return f"{self.title} ({excerpt})"

    @property
    def role(self) -> str:
        """What a column of its name usually holds. Empty if the name does not say."""
        return usual_role(self.name) if self.name else ""

    @property
    def is_called_label(self) -> bool:
        """Whether it has the one name that leaves no doubt of its role."""
        return bare_name(self.name) in ("label", "labels")

    @cached_property
    def values(self) -> Counter[str]:
        """The cells that are not blank, with how often each occurs."""
        return Counter(filter(None, self.cells))

    @cached_property
    def sample(self) -> list[str]:
        """Its first distinct values."""
        return list(self.values)[:SAMPLE_SIZE]

    @property
    def filled_share(self) -> float:
        """The share of its cells that are not blank."""
        return self.values.total() / len(self.cells)

    @property
    def is_unique(self) -> bool:
        """Whether no cell is blank or repeated."""
        return len(self.values) == len(self.cells)

    @property
    def holds_flags(self) -> bool:
        """Whether it holds yes and no, but for a few slips, which reading the file will point out. A 2 is no slip."""
        if not 0 < len(self.values) <= MOST_FLAG_SPELLINGS:
            return False
        others = [cell for cell in self.sample if flag(cell) is None]
        if any(map(is_whole, others)):
            return False
        slips = sum(self.values[cell] for cell in others)
        return slips < len(self.cells) / 10

    @property
    def holds_fractions(self) -> bool:
        """Whether its values look like measurements or scores."""
        return are_fractions(self.sample)

    @property
    def holds_lists(self) -> bool:
        """Whether its values are all in square brackets."""
        if not self.sample:
            return False
        return all(cell.startswith("[") and cell.endswith("]") for cell in self.sample)

    @cached_property
    def holds_texts(self) -> bool:
        """Sentences that are mostly different, or else too long to be labels, as where a premise has several rows."""
        sentences = [cell for cell in self.sample if is_sentence(cell) and LETTER.search(cell)]
        if not sentences or self.holds_lists:
            return False
        if self.filled_share < 0.5:
            return False
        are_mostly_different = len(self.values) > max(2, len(self.cells) / 2)
        if are_mostly_different:
            return len(sentences) >= len(self.sample) / 10
        words = sum(len(cell.split()) for cell in sentences)
        return words >= WORDS_IN_A_TEXT * len(self.sample)

    @cached_property
    def is_categorical(self) -> bool:
        """Whether a few values, or a few items of lists, recur."""
        if self.holds_texts or len(self.values) < 2:
            return False
        is_nearly_blank = self.filled_share < 0.05
        if is_nearly_blank:
            return False
        most_categories = max(2, len(self.cells) / 2)
        if len(self.values) <= most_categories:
            return True
        items = self._listed_items()
        if len(items) <= most_categories:
            return True
        return self.holds_lists and len(items) <= FEW_LABELS

    def _listed_items(self) -> set[str]:
        """The distinct items, if each cell is read as a list."""
        items: set[str] = set()
        for cell in self.values:
            listed = quoted_items(cell) or SEPARATOR.split(unbracketed(cell))
            items.update(listed)
        return items

    @property
    def repeats_words(self) -> bool:
        """Whether any word recurs. In a small file, labels may be too many to look like categories."""
        has_repeats = 1 < len(self.values) < self.values.total()
        if not has_repeats or self.filled_share <= 0.5:
            return False
        return not self.holds_texts and not all(map(is_number, self.sample))
