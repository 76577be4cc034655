"""Ways in which an unlabelled test file can still give its labels away."""

import re

import numpy as np

from sharedtask.tasks.labels import label_names
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task


def label_at_end(task: Task) -> re.Pattern[str]:
    """Matches a label, in any of its spellings, that ends a text, with the delimiters around it."""
    spellings = sorted([*task.labels, *task.aliases], key=len, reverse=True)
    return re.compile(rf"([,;\t]{{0,9}})({'|'.join(map(re.escape, spellings))})[,;\s]{{0,40}}$")


def leaked_rows(task: Task, split: Split) -> tuple[list[int], list[int]]:
    """The rows whose text ends in a label: those where that cannot be language, and those where it might be.

    The second kind is reported only if the word is the item's own label every time.
    """
    if split.texts is None or split.labels is None:
        return [], []
    pattern, gold = label_at_end(task), label_names(task, split.labels)
    certain, words = [], {}
    for row, text in enumerate(split.texts):
        if match := pattern.search(text, max(0, len(text) - 250)):
            label, before = task.aliases.get(match[2], match[2]), text[: match.start()][-1:]
            own = label in gold[row] if task.multilabel else label == gold[row]
            if "_" in match[2] or re.match(r"\w+-[A-Z]", match[2]) or (own and match[1] and not before.isdigit()):
                certain.append(row)
            elif len(match[2]) > 2 and not before.isalpha():
                words[row] = own
    return certain, list(words) if all(words.values()) else []


def sorted_by_label(split: Split) -> bool:
    """Whether the label changes from row to row far less often than in a shuffled file."""
    if split.labels is None:
        return False
    _, kinds, counts = np.unique(split.labels, axis=0, return_inverse=True, return_counts=True)
    expected = (len(split) - 1) * (1 - ((counts / len(split)) ** 2).sum())
    return bool(
        expected >= 10
        and np.count_nonzero(np.diff(kinds.ravel())) <= max(len(counts) - 1, expected / 10) < expected / 2
    )
