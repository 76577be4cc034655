"""Synthetic splits, so that every task can be tried offline. Their texts are harmless words."""

from itertools import cycle, islice

from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

SAMPLE_SIZES = {"sample": 200, "sample-train": 400}
PARTS_IN_A_GROUP = ("public", "public", "private", "private", "private")
SAMPLE_NOTE = "sample data: it is synthetic, and the score says nothing about the real task"


def sample_ids(name: str) -> list[str]:
    """The ids of a synthetic split, by which a run for it is recognised."""
    prefix = "synthetic" + name.removeprefix("sample")
    return [f"{prefix}_{number}" for number in range(1, SAMPLE_SIZES[name] + 1)]


def sample_split(task: Task, name: str) -> Split:
    """The same made-up items each time, with groups and parts if the task has them."""
    ids = sample_ids(name)
    labels, texts = kind_of(task).sample_items(name, len(ids))
    groups = parts = None
    if task.group:
        groups = [f"{name}_{task.group}_{row // len(PARTS_IN_A_GROUP)}" for row in range(len(ids))]
    if task.deciding_part:
        parts = list(islice(cycle(PARTS_IN_A_GROUP), len(ids)))
    strata = None
    if task.mean_over:
        strata = ["first" if row < len(ids) / 2 else "second" for row in range(len(ids))]
    split = Split(name, ids, labels, texts, groups=groups, parts=parts, strata=strata, caveat=SAMPLE_NOTE)
    return kind_of(task).sample_split(split)
