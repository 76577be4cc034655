"""Every leak of a task. `check` reports them, and no export goes ahead while there is one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from sharedtask.core.errors import SharedTaskError, count
from sharedtask.evaluator.secrecy import disclosure
from sharedtask.organising.leaks.leak import Leak
from sharedtask.organising.leaks.overlap import overlap
from sharedtask.organising.leaks.within import in_names, in_order, in_texts, of_its_kind
from sharedtask.tasks.data.access import without_declared_leaks
from sharedtask.tasks.data.local import local_split
from sharedtask.tasks.data.ordering import REVEALING, is_reordered_in_kit, order_tells, rows_by_part
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import PARTS, Task

NATURAL_COPIES = 0.05
"""Real corpora repeat a few texts. More than this share of a split is no accident."""


def refuse_leaks(task: Task, loaded: Sequence[Split]) -> None:
    """Stop an export that would leak. `loaded` are splits from `load_split`, and only the others are read."""
    if leaks := leaks_of(task, splits_as_exported(task, loaded)):
        raise SharedTaskError(*(leak.problem for leak in leaks))


def splits_as_exported(task: Task, loaded: Sequence[Split] = ()) -> list[Split]:
    """The task's splits that are on this machine, without the leaks that its file declares."""
    at_hand = {split.name: split for split in loaded}
    splits = []
    for name in task.splits:
        if name in at_hand:
            splits.append(at_hand[name])
        elif split := local_split(task, name):
            splits.append(without_declared_leaks(task, split))
    return splits


def leaks_of(task: Task, splits: Sequence[Split]) -> list[Leak]:
    """The leaks of each split that is scored, whichever phase it is for, less those that the task accepts.

    `splits` have had their declared leaks cut out, as they would be for an export.
    """
    labelled = [split for split in splits if split.labels is not None]
    released = [split for split in labelled if disclosure(task, split).labels]
    scored = [split.only(split.is_scored) for split in labelled if split.name in task.scored_splits]
    leaks = []
    for split in filter(len, scored):
        accepted = task.splits[split.name].accepted_leaks
        for leak in _leaks_of_one(task, split, released, scored):
            if leak.through not in accepted:
                leaks.append(leak)
    return leaks


def _leaks_of_one(task: Task, split: Split, released: Sequence[Split], scored: Sequence[Split]) -> Iterator[Leak]:
    yield from of_its_kind(task, split)
    yield from in_texts(task, split)
    yield from in_names(task, split)
    yield from in_order(task, split)
    for training in released:
        yield from _in_training(task, split, training)
    if split.name != task.split:
        return  # Only the official split decides the ranks.
    yield from _before_a_blind_phase(task, split)
    for other in scored:
        if other is not split:
            yield from _in_feedback(task, split, other)


def parts_can_be_told(task: Task, split: Split) -> bool:
    """Whether the order of a kit's rows, its ids or its groups show which items are private. That gives no label."""
    if not split.parts:
        return False
    # The audit of labels serves here too, on a made-up task whose label is an item's part.
    is_private = np.array(split.parts) == "private"
    labelled_by_part = replace(split, labels=is_private.astype(int), parts=None, texts=None, applies=None)
    task_of_parts = replace(task, kind="binary", labels=PARTS, aliases={}, hierarchy={})
    if is_reordered_in_kit(task, split):
        kit_order = split.index.order
    else:
        kit_order = np.arange(len(split))
    if order_tells(task_of_parts, labelled_by_part, kit_order, REVEALING):
        return True
    if any(in_names(task_of_parts, labelled_by_part)):
        return True
    return any(leak.through == "ids" for leak in in_order(task_of_parts, labelled_by_part))


def _is_most_of(split: Split, items: int) -> bool:
    return items > len(split) / 2


def _is_too_many_copies(split: Split, items: int) -> bool:
    return items > NATURAL_COPIES * len(split)


def _in_training(task: Task, split: Split, training: Split) -> Iterator[Leak]:
    """A split whose labels are released may hold the secret one's items."""
    found = overlap(kind_of(task), split, training)
    rows = {*found.same_items, *found.same_ids}
    same_texts = found.copies + found.repeats
    if _is_too_many_copies(split, len(found.copies)) or _is_most_of(split, len(same_texts)):
        rows.update(same_texts)
    if not rows:
        return
    share = count(len(rows), "item")
    if _is_most_of(split, len(rows)):
        share = "most"
    cause = f"the {training.name} split holds {share} of {split.name}, with the labels"
    ids = [split.ids[row] for row in sorted(rows)]
    yield Leak(split.name, "overlap", cause, f"Remove those rows from {training.name}", ids)


def _before_a_blind_phase(task: Task, split: Split) -> Iterator[Leak]:
    """Hiding scores is no use after a phase that showed them for the same items."""
    if split.parts:
        return
    phases = [phase for phase in task.phases if task.split_in(phase) == split.name]
    for earlier, later in pairwise(phases):
        if disclosure(task, split, earlier).scores and not disclosure(task, split, later).scores:
            cause = f"{earlier.name} shows scores on the very items of {later.name}, which is blind"
            yield Leak(split.name, "overlap", cause, f"Give {earlier.name} a split of its own, or add a private part")


def _in_feedback(task: Task, split: Split, other: Split) -> Iterator[Leak]:
    """Scores on another split tell of the items that it shares with those that decide the ranks."""
    phases = [phase for phase in task.phases if phase.split == other.name]
    if not any(disclosure(task, other, phase).scores for phase in phases):
        return
    # The public part comes first and the private one last. A split without parts is both.
    deciding = split.take(rows_by_part(split)[-1])
    shown = other.take(rows_by_part(other)[0])
    found = overlap(kind_of(task), deciding, shown)
    rows = {*found.same_items, *found.copies}
    exposes_a_private_part = bool(split.parts) and _is_too_many_copies(deciding, len(rows))
    if exposes_a_private_part or _is_most_of(deciding, len(rows)):
        cause = f"participants see scores on {other.name}, which has {count(len(rows), 'item')} that decide the ranks"
        ids = [deciding.ids[row] for row in sorted(rows)]
        yield Leak(split.name, "overlap", cause, f"Remove those rows from {other.name}", ids)
