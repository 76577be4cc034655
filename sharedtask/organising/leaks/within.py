"""The leaks of a split on its own: through its texts, its ids, the names of its groups, and the order of its rows."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import count
from sharedtask.organising.leaks.features import (
    NAME_FEATURES,
    TEXT_FEATURES,
    is_renamed_label,
    last_digit,
    tells,
)
from sharedtask.organising.leaks.leak import Leak
from sharedtask.organising.leaks.scales import follows_the_scale
from sharedtask.organising.leaks.spelling import names_its_label
from sharedtask.tasks.data.endings import leaked_rows
from sharedtask.tasks.data.ordering import REVEALING, is_reordered_in_kit, order_tells, rows_by_part
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

SAMPLED = 5_000
"""A pattern in ids or texts is looked for in about this many items of each part."""
TOY = 100
"""A smaller split whose labels take turns is an example that someone typed, and is let through."""
CLASSES_IN_A_MIXED_GROUP = 1.5
"""Groups that have more classes than this, on average, do not make their items alike."""
GIVE_NEW_IDS = "Shuffle the rows, then give them new ids"


class _Sample(NamedTuple):
    """Some cells of one column, from one part of a split, with the labels of their items."""

    values: Sequence[str]
    labels: Array


def _samples(split: Split, column: Sequence[str]) -> list[_Sample]:
    """A sample of the column for each part. It is drawn at random, since an even spread would miss a cycle."""
    assert split.labels is not None
    generator = np.random.default_rng(0)
    cells = list(column)
    samples = []
    for rows in rows_by_part(split):
        chosen = rows
        if len(rows) > SAMPLED:
            chosen = generator.choice(rows, SAMPLED, replace=False)
        values = [cells[row] for row in chosen.tolist()]
        samples.append(_Sample(values, split.labels[chosen]))
    return samples


def _targets(task: Task, labels: Array) -> list[Array]:
    """What a feature may tell: the class of an item's answer, or one of its traits."""
    kind = kind_of(task)
    return [kind.classes(labels), *kind.traits(labels)]


def of_its_kind(task: Task, split: Split) -> Iterator[Leak]:
    """A leak that only the kind of task can see."""
    match kind_of(task).giveaway(split):
        case ("ids", how):
            yield Leak(split.name, "ids", how, GIVE_NEW_IDS)
        case (_, how):
            yield Leak(split.name, "texts", how, "Name the right text column in the task file")


def in_texts(task: Task, split: Split) -> Iterator[Leak]:
    """Leaks through the texts or their contexts."""
    if kind_of(task).follows_from_texts:
        return
    certain, _ = leaked_rows(task, split)
    if certain:
        remedy = f"Correct them, or set leaks_labels = true under [splits.{split.name}]"
        ids = [split.ids[row] for row in certain]
        yield Leak(split.name, "texts", f"{count(len(certain), 'text')} with a label at the end", remedy, ids)
        return
    if split.texts:
        yield from _in_text_column(task, split, "text", split.texts)
    if split.contexts:
        yield from _in_text_column(task, split, "context", split.contexts)


def _in_text_column(task: Task, split: Split, name: str, column: Sequence[str]) -> Iterator[Leak]:
    assert split.labels is not None
    remedy = f"Correct them, or name the right {name} column in the task file"
    if is_renamed_label(column, kind_of(task).classes(split.labels), exactly=False):
        yield Leak(split.name, "texts", f"its {name} column is the label under another name", remedy)
        return
    samples = _samples(split, column)
    if any(names_its_label(task, sample.values, sample.labels) for sample in samples):
        yield Leak(split.name, "texts", f"its {name}s spell out their own labels", remedy)
        return
    for sample in samples:
        magnitudes = kind_of(task).magnitudes(sample.labels)
        if magnitudes is not None and follows_the_scale(sample.values, magnitudes):
            yield Leak(split.name, "texts", f"its {name} column is the answer rescaled, rounded or graded", remedy)
            return
    parts = [(sample.values, _targets(task, sample.labels)) for sample in samples]
    for sign, feature in TEXT_FEATURES.items():
        if any(tells(map(feature, values), targets, len(task.labels)) for values, targets in parts):
            yield Leak(split.name, "texts", f"its {name}s tell the label by {sign}", remedy)


def in_names(task: Task, split: Split) -> Iterator[Leak]:
    """Leaks through the ids or the names of groups."""
    assert split.labels is not None
    independent = _independent_items(task, split)
    if not split.numbered:
        how = _how_names_tell(task, independent, independent.ids)
        if how:
            yield Leak(split.name, "ids", f"its ids {how}", GIVE_NEW_IDS)
    if not split.groups:
        return
    assert independent.groups is not None
    remedy = f"Give each {task.group} a neutral name, or name the right column in the task file"
    if is_renamed_label(split.groups, kind_of(task).classes(split.labels), exactly=True):
        yield Leak(split.name, "groups", f"its {task.group} column is the label under another name", remedy)
    elif how := _how_names_tell(task, independent, independent.groups):
        yield Leak(split.name, "groups", f"the names in its {task.group} column {how}", remedy)


def _independent_items(task: Task, split: Split) -> Split:
    """Where a group's items mostly share one label, they are one piece of evidence about its name and their ids."""
    if not split.groups or split.labels is None:
        return split
    classes = kind_of(task).classes(split.labels).tolist()
    pairs = zip(split.groups, classes, strict=True)
    last_row_of = {pair: row for row, pair in enumerate(pairs)}
    if len(last_row_of) > CLASSES_IN_A_MIXED_GROUP * len(set(split.groups)):
        return split
    return split.take(sorted(last_row_of.values()))


def _how_names_tell(task: Task, split: Split, names: Sequence[str]) -> str:
    """The first way in which these ids or groups tell the label, to follow "its ids". It is empty if they do not."""
    features = dict(NAME_FEATURES)
    if len(split) >= TOY:
        features["last digit"] = last_digit
    for sample in _samples(split, names):
        if names_its_label(task, sample.values, sample.labels):
            return "spell out their own labels"
        targets = _targets(task, sample.labels)
        for sign, feature in features.items():
            if tells(map(feature, sample.values), targets, len(task.labels)):
                return f"tell the label by their {sign}"
    return ""


def in_order(task: Task, split: Split) -> Iterator[Leak]:
    """A kit puts rows that have ids in a neutral order. Nothing can hide the order of the ids themselves."""
    least_regularity = REVEALING if len(split) >= TOY else math.inf
    as_filed = np.arange(len(split))
    if not is_reordered_in_kit(task, split) and order_tells(task, split, as_filed, least_regularity):
        yield Leak(split.name, "order", "its rows are sorted by label, or the labels take turns", "Shuffle the rows")
    if split.numbered:
        return
    independent = _independent_items(task, split)
    if any(order_tells(task, independent, order, least_regularity) for order in _orders_of(independent.ids)):
        cause = "sorting by id sorts it by label, or makes the labels take turns"
        yield Leak(split.name, "ids", cause, GIVE_NEW_IDS)


def _orders_of(ids: Sequence[str]) -> list[Array]:
    """The rows with their ids sorted as text, and as numbers, where the shorter comes first."""
    values = np.array(list(ids))
    as_text = np.argsort(values, kind="stable")
    lengths = np.char.str_len(values[as_text])
    as_numbers = as_text[np.argsort(lengths, kind="stable")]
    return [as_text, as_numbers]
