"""Every leak of a task. `check` reports them, and no export goes ahead while there is one."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import Problem, SharedTaskError, count
from sharedtask.evaluator.secrecy import disclosure
from sharedtask.organising.leaks.features import (
    NAME_FEATURES,
    TEXT_FEATURES,
    is_renamed_label,
    last_digit,
    names_its_label,
    tells,
)
from sharedtask.organising.leaks.overlap import overlap
from sharedtask.tasks.data.access import local_split, without_declared_leaks
from sharedtask.tasks.data.endings import leaked_rows
from sharedtask.tasks.data.ordering import REVEALING, is_reordered_in_kit, order_tells, rows_by_part
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import PARTS, Task

SAMPLED = 5_000
"""A pattern in ids or texts is looked for in about this many items of each part."""
TOY = 100
"""A smaller split whose labels take turns is an example that someone typed, and is let through."""
NATURAL_COPIES = 0.05
"""Real corpora repeat a few texts. More than this share of a split is no accident."""


@dataclass(frozen=True)
class Leak:
    """`through` is what gives the labels of `split` away, as `accepted_leaks` calls it."""

    split: str
    through: str
    cause: str
    remedy: str
    ids: Sequence[str] = ()

    @property
    def problem(self) -> Problem:
        accepting = f'If that is meant, add accepted_leaks = ["{self.through}"] under [splits.{self.split}]'
        cause = f"the {self.split} split would give its labels away: {self.cause}"
        return Problem(cause, f"{self.remedy}. {accepting}", examples=self.ids)


def refuse_leaks(task: Task, loaded: Sequence[Split]) -> None:
    """`loaded` are the splits that the caller has from `load_split`. Only the others are read."""
    at_hand = {split.name: split for split in loaded}
    splits = []
    for name in task.splits:
        if name in at_hand:
            splits.append(at_hand[name])
        elif split := local_split(task, name):
            splits.append(without_declared_leaks(task, split))
    if leaks := leaks_of(task, splits):
        raise SharedTaskError(*(leak.problem for leak in leaks))


def leaks_of(task: Task, splits: Sequence[Split]) -> list[Leak]:
    """The leaks of each split that is scored, whichever phase it is for, less those that the task accepts.

    `splits` have had their declared leaks cut out, as they would be for an export.
    """
    labelled = [split for split in splits if split.labels is not None]
    released = [split for split in labelled if disclosure(task, split).labels]
    scored = [split for split in labelled if split.name in task.scored_splits]
    leaks = []
    for split in scored:
        found = [*_in_texts(task, split), *_in_names(task, split), *_in_order(task, split)]
        for other in released:
            found += _in_training(task, split, other)
        if split.name == task.split:
            found += _before_a_blind_phase(task, split)
            found += [leak for other in scored if other is not split for leak in _in_feedback(task, split, other)]
        leaks += [leak for leak in found if leak.through not in task.splits[split.name].accepted_leaks]
    return leaks


def parts_can_be_told(task: Task, split: Split) -> bool:
    """Whether the order of a kit's rows, its ids or its groups show which items are private. That gives no label."""
    if not split.parts:
        return False
    marked = replace(split, labels=(np.array(split.parts) == "private").astype(int), parts=None, texts=None)
    of_parts = replace(task, kind="binary", labels=PARTS, aliases={})
    shown = split.index.order if is_reordered_in_kit(task, split) else np.arange(len(split))
    if order_tells(of_parts, marked, shown, REVEALING):
        return True
    return any(_in_names(of_parts, marked)) or any(leak.through == "ids" for leak in _in_order(of_parts, marked))


def _samples(split: Split) -> Iterator[Split]:
    generator = np.random.default_rng(0)  # An even spread would miss a cycle.
    for rows in rows_by_part(split):
        yield split.take(generator.choice(rows, SAMPLED, replace=False) if len(rows) > SAMPLED else rows)


def _targets(task: Task, labels: Array) -> list[Array]:
    """What a feature may tell: the class of an item's answer, or one of its traits."""
    kind = kind_of(task)
    return [kind.classes(labels), *kind.traits(labels)]


def _in_texts(task: Task, split: Split) -> Iterator[Leak]:
    assert split.labels is not None
    if leaked := leaked_rows(task, split)[0]:
        remedy = f"Correct them, or set leaks_labels = true under [splits.{split.name}]"
        ids = [split.ids[row] for row in leaked]
        yield Leak(split.name, "texts", f"{count(len(leaked), 'text')} with a label at the end", remedy, ids)
        return
    samples = list(_samples(split))
    for name, column in [("text", "texts"), ("context", "contexts")]:
        if not getattr(split, column):
            continue
        remedy = f"Correct them, or name the right {name} column in the task file"
        parts = [(getattr(sample, column), sample.labels) for sample in samples if sample.labels is not None]
        if is_renamed_label(getattr(split, column), kind_of(task).classes(split.labels), exactly=False):
            yield Leak(split.name, "texts", f"its {name} column is the label under another name", remedy)
        elif any(names_its_label(task, values, labels) for values, labels in parts):
            yield Leak(split.name, "texts", f"its {column} spell out their own labels", remedy)
        else:
            for sign, feature in TEXT_FEATURES.items():
                if any(
                    tells(map(feature, values), _targets(task, labels), len(task.labels)) for values, labels in parts
                ):
                    yield Leak(split.name, "texts", f"its {column} tell the label by {sign}", remedy)


def _in_names(task: Task, split: Split) -> Iterator[Leak]:
    assert split.labels is not None
    independent = _independent_items(task, split)
    if not split.numbered and (why := _telling_feature(task, independent, "ids")):
        yield Leak(split.name, "ids", f"its ids {why}", "Shuffle the rows, then give them new ids")
    if not split.groups:
        return
    remedy = f"Give each {task.group} a neutral name, or name the right column in the task file"
    if is_renamed_label(split.groups, kind_of(task).classes(split.labels), exactly=True):
        yield Leak(split.name, "groups", f"its {task.group} column is the label under another name", remedy)
    elif why := _telling_feature(task, independent, "groups"):
        yield Leak(split.name, "groups", f"the names in its {task.group} column {why}", remedy)


def _independent_items(task: Task, split: Split) -> Split:
    """Where a group's items mostly share one label, they are one piece of evidence about its name and their ids."""
    if not split.groups or split.labels is None:
        return split
    pairs = zip(split.groups, kind_of(task).classes(split.labels).tolist(), strict=True)
    rows = {pair: row for row, pair in enumerate(pairs)}
    if 2 * len(rows) > 3 * len(set(split.groups)):
        return split
    return split.take(sorted(rows.values()))


def _telling_feature(task: Task, split: Split, column: str) -> str:
    features = NAME_FEATURES if len(split) < TOY else NAME_FEATURES | {"last digit": last_digit}
    for sample in _samples(split):
        assert sample.labels is not None
        values, targets = getattr(sample, column), _targets(task, sample.labels)
        if names_its_label(task, values, sample.labels):
            return "spell out their own labels"
        for name, feature in features.items():
            if tells(map(feature, values), targets, len(task.labels)):
                return f"tell the label by their {name}"
    return ""


def _in_order(task: Task, split: Split) -> Iterator[Leak]:
    """A kit puts rows that have ids in a neutral order. Nothing can hide the order of the ids themselves."""
    least = REVEALING if len(split) >= TOY else math.inf
    if not is_reordered_in_kit(task, split) and order_tells(task, split, np.arange(len(split)), least):
        yield Leak(split.name, "order", "its rows are sorted by label, or the labels take turns", "Shuffle the rows")
    if split.numbered:
        return
    split = _independent_items(task, split)
    ids = np.array(list(split.ids))
    by_text = np.argsort(ids, kind="stable")
    by_number = by_text[np.argsort(np.char.str_len(ids[by_text]), kind="stable")]
    if any(order_tells(task, split, order, least) for order in (by_text, by_number)):
        cause = "sorting by id sorts it by label, or makes the labels take turns"
        yield Leak(split.name, "ids", cause, "Shuffle the rows, then give them new ids")


def _in_training(task: Task, split: Split, training: Split) -> Iterator[Leak]:
    found = overlap(kind_of(task), split, training)
    rows = set(found.same_items) | set(found.same_ids)
    if len(found.copies) > NATURAL_COPIES * len(split) or 2 * len(found.copies + found.repeats) > len(split):
        rows |= {*found.copies, *found.repeats}
    if rows:
        share = "most" if 2 * len(rows) > len(split) else count(len(rows), "item")
        cause = f"the {training.name} split holds {share} of {split.name}, with the labels"
        ids = [split.ids[row] for row in sorted(rows)]
        yield Leak(split.name, "overlap", cause, f"Remove those rows from {training.name}", ids)


def _before_a_blind_phase(task: Task, split: Split) -> Iterator[Leak]:
    own = [phase for phase in task.phases if task.split_in(phase) == split.name]
    for earlier, later in pairwise(own):
        if not split.parts and disclosure(task, split, earlier).scores and not disclosure(task, split, later).scores:
            cause = f"{earlier.name} shows scores on the very items of {later.name}, which is blind"
            yield Leak(split.name, "overlap", cause, f"Give {earlier.name} a split of its own, or add a private part")


def _in_feedback(task: Task, split: Split, other: Split) -> Iterator[Leak]:
    """Scores on another split tell of the items that it shares with those that decide the ranks."""
    phases = [phase for phase in task.phases if phase.split == other.name]
    if not any(disclosure(task, other, phase).scores for phase in phases):
        return
    deciding = split.take(rows_by_part(split)[-1])
    found = overlap(kind_of(task), deciding, other.take(rows_by_part(other)[0]))
    rows = {*found.same_items, *found.copies}
    if 2 * len(rows) > len(deciding) or (split.parts and len(rows) > NATURAL_COPIES * len(deciding)):
        cause = f"participants see scores on {other.name}, which has {count(len(rows), 'item')} that decide the ranks"
        ids = [deciding.ids[row] for row in sorted(rows)]
        yield Leak(split.name, "overlap", cause, f"Remove those rows from {other.name}", ids)
