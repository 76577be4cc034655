"""Ways in which an unlabelled test file can still give its labels away."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from sharedtask.tasks.labels import label_names
from sharedtask.tasks.split import Array, Split
from sharedtask.tasks.task import Task


def _endings(task: Task, texts: Sequence[str]) -> Iterator[tuple[int, re.Match[str], bool]]:
    """Each text that ends in a label's spelling, and whether that cannot be ordinary language: the label is spelled
    like a code, or is joined on by a delimiter as in a file's row."""
    spellings = "|".join(map(re.escape, sorted([*task.labels, *task.aliases], key=len, reverse=True)))
    pattern = re.compile(rf"([,;\t]{{0,9}})({spellings})[,;\s]{{0,40}}$")
    longest = 50 + max(map(len, [*task.labels, *task.aliases]))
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
    gold, certain, words = label_names(task, split.labels), [], {}
    for row, match, foreign in _endings(task, split.texts):
        label = task.aliases.get(match[2], match[2])
        own = label in gold[row] if task.multilabel else label == gold[row]
        if foreign and own:
            certain.append(row)
        elif not foreign and len(match[2]) > 2 and not match.string[: match.start()][-1:].isalpha():
            words[row] = own
    return certain, list(words) if all(words.values()) else []


def _kinds(labels: Array) -> Array:
    return np.unique(labels, axis=0, return_inverse=True)[1].ravel()


def sorted_by_label(labels: Array) -> bool:
    """Whether the label changes from row to row far less often than in a shuffled file."""
    kinds = _kinds(labels)
    counts = np.bincount(kinds)
    expected = (len(kinds) - 1) * (1 - ((counts / len(kinds)) ** 2).sum())
    return bool(
        expected >= 10 and np.count_nonzero(np.diff(kinds)) <= max(len(counts) - 1, expected / 10) < expected / 2
    )


def is_reordered_in_kit(task: Task, split: Split) -> bool:
    """Whether a kit lists the items in another order than their file, since that order would give the labels away."""
    if split.labels is None or split.numbered or split.given or task.format.align == "position":
        return False
    return not task.is_training(split.name) and sorted_by_label(split.labels)


def _determines(values: Sequence[str], kinds: list[int], *, exactly: bool) -> bool:
    """Whether a column is the label renamed or, unless `exactly`, a finer label such as another subtask's."""
    distinct, labels = len(set(values)), len(set(kinds))
    if not 1 < labels <= distinct < len(kinds) or len(set(zip(values, kinds, strict=True))) > distinct:
        return False
    return distinct == labels or (not exactly and 10 * distinct <= len(kinds))


def giveaways(task: Task, split: Split) -> Iterator[tuple[str, str]]:
    """The cause and the mend for each column that participants get and that determines the labels."""
    if split.labels is None:
        return
    kinds, ids = _kinds(split.labels).tolist(), list(split.ids)
    for name, values in [("text", split.texts), ("context", split.contexts), (task.group, split.groups)]:
        if values and _determines(values, kinds, exactly=name == task.group):
            yield f"its {name} column is the label under another name", f"Name the right {name} column in the task file"
    orders = [sorted(range(len(ids)), key=key) for key in (ids.__getitem__, lambda row: (len(ids[row]), ids[row]))]
    if split.numbered and sorted_by_label(split.labels):
        yield "its rows are sorted by label", "Shuffle the rows"
    elif any(sorted_by_label(split.labels[order]) for order in orders):
        yield "sorting by id sorts it by label", "Shuffle the rows, then give them new ids"
