"""The warnings that `check` gives about the ids, labels and texts of a split."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import count
from sharedtask.evaluator.measures import THIN
from sharedtask.organising.findings import Finding, warning_about
from sharedtask.organising.leaks.audit import parts_can_be_told
from sharedtask.tasks.data.endings import leaked_rows
from sharedtask.tasks.data.gold import repeated_ids
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

TextLabels = dict[str, set[str]]
FRAGILE_ID = re.compile(
    r"""
    \d{16,}                       # too long for a float
    | 0\d+                        # leading zeros
    | \d+(\.\d+)?[eE][+-]?\d+     # like an exponent
    | \d+\.\d*0                   # trailing zeros
    | \d{1,2}[-/]\d{1,2}          # like a date
    | [=+@].*                     # like a formula
    """,
    re.ASCII | re.VERBOSE,
)
"""An id that a spreadsheet changes."""


def check_items(split: Split) -> Iterator[Finding]:
    """Items whose id is repeated or fragile, or whose text is empty."""
    yield from warning_about("repeated_ids", split, repeated_ids(split), "with a repeated id")
    fragile = [row for row, value in enumerate(split.ids) if FRAGILE_ID.fullmatch(value)]
    description = "with an id that a spreadsheet will ruin. Put a letter in front"
    yield from warning_about("fragile_ids", split, fragile, description)
    empty = [row for row, text in enumerate(split.texts or ()) if not text.strip()]
    yield from warning_about("empty_texts", split, empty, "with no text")


def check_label_sizes(task: Task, split: Split) -> Iterator[Finding]:
    """Scored labels that are missing or rare, in each part if the split has parts."""
    if split.labels is None:
        return
    for part in sorted(set(split.parts or [""])):
        if part:
            gold = split.labels[np.array(split.parts) == part]
            yield from _thin_labels(task, split.name, gold, f" in the {part} part")
        else:
            yield from _thin_labels(task, split.name, split.labels, "")


def _thin_labels(task: Task, split_name: str, gold: Array, where: str) -> Iterator[Finding]:
    sizes = kind_of(task).support(gold).tolist()
    for label, size in zip(kind_of(task).counted_labels, sizes, strict=True):
        if task.scored_labels and label not in task.scored_labels:
            continue
        if size == 0:
            message = f"the label {label} is missing{where}: no item has it, so it adds 0 to a macro average"
            yield Finding("warning", "missing_label", split_name, 0, message)
        elif size < THIN:
            message = f"the label {label} is rare{where}: with {count(size, 'item')}, its score is mostly noise"
            yield Finding("warning", "rare_label", split_name, size, message)


def _inputs(split: Split) -> list[str]:
    """Each item's text, without the spaces around it, and with its context. It is empty if the text is."""
    texts = [text.strip() for text in split.texts or ()]
    if not split.contexts:
        return texts
    inputs = []
    for text, context in zip(texts, split.contexts, strict=False):
        if text:
            inputs.append(f"{text}\0{context.strip()}")
        else:
            inputs.append("")
    return inputs


def labels_by_text(task: Task, split: Split) -> TextLabels:
    """The answers that each distinct text has. Without the gold, every text has one empty answer."""
    if split.labels is None:
        labels = [""] * len(split)
    else:
        labels = [str(value) for value in kind_of(task).values(split.labels)]
    found = defaultdict(set)
    for text, label in zip(_inputs(split), labels, strict=False):
        if text:
            found[text].add(label)
    return dict(found)


def check_consistency(split: Split, labels: TextLabels) -> Iterator[Finding]:
    """Items whose text has more than one answer within the split."""
    rows = [row for row, text in enumerate(_inputs(split)) if len(labels.get(text, ())) > 1]
    yield from warning_about("two_labels", split, rows, "whose text also occurs with another label")


def check_against_train(split: Split, labels: TextLabels, train: Split, train_labels: TextLabels) -> Iterator[Finding]:
    """Items whose text or id the training split also has."""
    shared = {row: text for row, text in enumerate(_inputs(split)) if text in train_labels}
    yield from warning_about("shared_texts", split, list(shared), "whose text is also in train")
    if split.labels is not None:
        relabelled = [row for row, text in shared.items() if train_labels[text] != labels[text]]
        yield from warning_about("two_labels_across", split, relabelled, "whose text has another label in train")
    if train.numbered or split.numbered:
        return
    train_ids = set(train.ids)
    rows = [row for row, value in enumerate(split.ids) if value in train_ids]
    yield from warning_about("shared_ids", split, rows, "whose id is also in train")


def check_what_is_released(task: Task, split: Split) -> Iterator[Finding]:
    """What a kit of the split would show that it should not, or would lack."""
    certain, possible = leaked_rows(task, split)
    if task.splits[split.name].leaks_labels:
        remedy = "They are removed from what systems see"
    else:
        remedy = "No export goes ahead until they are corrected, or leaks_labels = true removes them"
    description = f"with their label leaked into the end of the text. {remedy}"
    yield from warning_about("leaked_labels", split, certain, description)
    description = "whose text ends in the name of their own label, which may be a leak"
    yield from warning_about("label_words", split, possible, description)
    if parts_can_be_told(task, split):
        message = "its ids, groups or the order of its rows show which items are private. Draw the parts at random"
        yield Finding("warning", "telling_parts", split.name, None, message)
    if split.texts is None:
        yield Finding("warning", "no_texts", split.name, None, "no text column was found, so a kit has only ids")
