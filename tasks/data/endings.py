"""Labels that were left at the ends of texts, as when a file was cut at the wrong delimiter."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

LONGEST_ANSWER = 30
LONGEST_PADDING = 50
"""Room for the delimiters and spaces on both sides of a label."""
SHORTEST_WORD = 3
CODE_SPELLING = re.compile(r"\w_\w|\w-[A-Z]")


class _Ending(NamedTuple):
    """A label's spelling at the end of a text. `start` is where it begins, with any `delimiters` before it."""

    row: int
    start: int
    delimiters: str
    spelling: str
    character_before: str

    @property
    def is_foreign(self) -> bool:
        """Whether it cannot be ordinary language: it is spelled like a code, or joined on as in a file's row."""
        if CODE_SPELLING.search(self.spelling):
            return True
        is_between_digits = self.character_before.isdigit() and self.spelling.isdigit()
        if is_between_digits and self.delimiters == ",":  # It is part of a number.
            return False
        return bool(self.delimiters)

    @property
    def is_whole_word(self) -> bool:
        return len(self.spelling) >= SHORTEST_WORD and not self.character_before.isalpha()


def _endings(task: Task, texts: Sequence[str]) -> Iterator[_Ending]:
    pattern = re.compile(rf"([,;\t]{{0,9}})({kind_of(task).answer_pattern})[,;\s]{{0,40}}$")
    longest_label = max(map(len, [*task.labels, *task.aliases]), default=LONGEST_ANSWER)
    reach = longest_label + LONGEST_PADDING
    for row, text in enumerate(texts):
        if match := pattern.search(text, max(0, len(text) - reach)):
            before = text[: match.start()]
            yield _Ending(row, match.start(), match[1], match[2], before[-1:])


def without_leaks(task: Task, texts: Sequence[str]) -> list[str]:
    """The texts without the labels at their ends. The gold plays no part, so the result cannot reveal it."""
    kind = kind_of(task)
    cleaned = list(texts)
    for ending in _endings(task, texts):
        if ending.is_foreign and kind.is_answer(ending.spelling):
            cleaned[ending.row] = cleaned[ending.row][: ending.start]
    return cleaned


def leaked_rows(task: Task, split: Split) -> tuple[list[int], list[int]]:
    """The rows whose text ends in their own label: where that cannot be language, and where it might be.

    The latter are reported only if such a word is the item's own label every time.
    """
    kind = kind_of(task)
    if split.texts is None or split.labels is None or kind.follows_from_texts:
        return [], []
    gold = kind.values(split.labels)
    certain = []
    word_is_own_label = {}
    for ending in _endings(task, split.texts):
        is_own_label = kind.spells(ending.spelling, gold[ending.row])
        if ending.is_foreign:
            if is_own_label:
                certain.append(ending.row)
        elif ending.is_whole_word:
            word_is_own_label[ending.row] = is_own_label
    if all(word_is_own_label.values()):
        return certain, list(word_is_own_label)
    return certain, []
