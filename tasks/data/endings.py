"""Labels that were left at the ends of texts, as when a file was cut at the wrong delimiter."""

import re
from collections.abc import Iterator, Sequence

from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

LONGEST_ANSWER = 30


def _endings(task: Task, texts: Sequence[str]) -> Iterator[tuple[int, re.Match[str], bool]]:
    """Each text that ends in a label's spelling, and whether that cannot be ordinary language: the label is spelled
    like a code, or is joined on by a delimiter as in a file's row."""
    pattern = re.compile(rf"([,;\t]{{0,9}})({kind_of(task).answer_pattern})[,;\s]{{0,40}}$")
    longest = 50 + max(map(len, [*task.labels, *task.aliases]), default=LONGEST_ANSWER)
    for row, text in enumerate(texts):
        if match := pattern.search(text, max(0, len(text) - longest)):
            in_a_number = text[: match.start()][-1:].isdigit() and match[1] == "," and match[2].isdigit()
            yield row, match, bool(re.search(r"\w_\w|\w-[A-Z]", match[2]) or (match[1] and not in_a_number))


def without_leaks(task: Task, texts: Sequence[str]) -> list[str]:
    """The texts without the labels at their ends. The gold plays no part, so the result cannot reveal it."""
    ends = {row: match.start() for row, match, foreign in _endings(task, texts) if foreign}
    return [text[: ends.get(row)] for row, text in enumerate(texts)]


def leaked_rows(task: Task, split: Split) -> tuple[list[int], list[int]]:
    """The rows whose text ends in their own label: where that cannot be language, and where it might be.

    The second kind is reported only if such a word is the item's own label every time.
    """
    if split.texts is None or split.labels is None:
        return [], []
    kind = kind_of(task)
    gold, certain, words = kind.values(split.labels), [], {}
    for row, match, foreign in _endings(task, split.texts):
        own = kind.spells(match[2], gold[row])
        if foreign and own:
            certain.append(row)
        elif not foreign and len(match[2]) > 2 and not match.string[: match.start()][-1:].isalpha():
            words[row] = own
    return certain, list(words) if all(words.values()) else []
