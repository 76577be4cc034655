"""Leaks from one task of a competition into another: what is released for one may tell the other's answers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import permutations
from typing import NamedTuple

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import Problem, SharedTaskError, count
from sharedtask.evaluator.secrecy import disclosure
from sharedtask.organising.leaks.audit import NATURAL_COPIES, splits_as_exported
from sharedtask.organising.leaks.evidence import SURPRISE, surprise
from sharedtask.organising.leaks.leak import Leak
from sharedtask.organising.leaks.overlap import ANCHOR, Words, words_of_items
from sharedtask.organising.leaks.within import in_names, in_order, in_texts
from sharedtask.tasks.data.ordering import is_reordered_in_kit
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

ABSENT = -1
MOSTLY = 0.8
HALF_WAY = 0.5
"""A value tells a class if MOSTLY its items have that, which is also this far from the class's share to certainty."""


class Crossing(NamedTuple):
    """A leak of `task`'s labels, by way of what participants get for `source`."""

    task: Task
    source: Task
    leak: Leak

    @property
    def problem(self) -> Problem:
        return replace(self.leak.problem, file=str(self.task.path or self.task.name))


class _Held:
    """One split of one task, with what it takes to find its items in another."""

    def __init__(self, task: Task, split: Split) -> None:
        self.task = task
        self.split = split
        self.is_released = disclosure(task, split).labels

    @cached_property
    def ids(self) -> list[str]:
        return list(self.split.ids)

    @cached_property
    def words(self) -> list[Words]:
        return words_of_items(replace(self.split, contexts=None))

    @cached_property
    def row_of_id(self) -> dict[str, int]:
        return {value: row for row, value in enumerate(self.ids)}

    @cached_property
    def row_of_words(self) -> dict[Words, int]:
        return {words: row for row, words in enumerate(self.words) if words}

    @cached_property
    def classes(self) -> Array:
        assert self.split.labels is not None
        return kind_of(self.task).classes(self.split.labels)

    @cached_property
    def has_feedback(self) -> Array:
        """For each item, whether a score that teams see before the end depends on it."""
        phases = [phase for phase in self.task.phases if self.task.split_in(phase) == self.split.name]
        shown = [disclosure(self.task, self.split, phase) for phase in phases] or [disclosure(self.task, self.split)]
        if not any(each.scores for each in shown):
            return np.zeros(len(self.split), dtype=bool)
        is_public: Array = np.array(self.split.parts or ["public"] * len(self.split)) == "public"
        return is_public


def refuse_leaks_across(tasks: Sequence[Task], involving: str = "") -> None:
    """Stop an export. With the name of a task, only the leaks into or out of that one count."""
    if len(tasks) > 1 and (crossings := leaks_across(tasks, involving)):
        raise SharedTaskError(*(crossing.problem for crossing in crossings))


def leaks_across(tasks: Sequence[Task], involving: str = "") -> list[Crossing]:
    """Every such leak that the task whose labels get out has not accepted."""
    held = {task.name: _held_by(task) for task in tasks}
    crossings = []
    for task, source in permutations(tasks, 2):
        if involving not in ("", task.name, source.name):
            continue
        secrets = [each for each in held[task.name] if not each.is_released and each.split.labels is not None]
        for secret in secrets:
            accepted = task.splits[secret.split.name].accepted_leaks
            is_audited = involving in ("", task.name)
            leaks = [leak for other in held[source.name] for leak in _leaks(secret, other, is_audited=is_audited)]
            crossings += [Crossing(task, source, leak) for leak in leaks if leak.through not in accepted]
    return crossings


def _held_by(task: Task) -> list[_Held]:
    splits = [
        split for split in splits_as_exported(task) if task.is_training(split.name) or split.name in task.scored_splits
    ]
    return [_Held(task, split) for split in splits]


def _leaks(secret: _Held, other: _Held, *, is_audited: bool) -> Iterator[Leak]:
    """`is_audited` says that the secret's own ids, texts and groups are looked at elsewhere."""
    by_id = np.full(len(secret.split), ABSENT)
    are_only_numbers = secret.split.numbered or other.split.numbered
    if not are_only_numbers or (secret.split.name == other.split.name and len(secret.split) == len(other.split)):
        by_id = np.array([other.row_of_id.get(value, ABSENT) for value in secret.ids])
    by_text = np.array([other.row_of_words.get(words, ABSENT) for words in secret.words])
    matchings = [by_id]
    if not np.array_equal(by_id, by_text) and (by_text != ABSENT).mean() > NATURAL_COPIES:
        matchings.append(by_text)
    if other.is_released:
        yield from _same_items(secret, other, by_id) or _first(_by_labels(secret, other, matchings))
        return
    yield from _first(_by_membership(secret, other, matchings))
    yield from _first(_by_feedback(secret, other, matchings))
    fullest = max(matchings, key=lambda rows: int((rows != ABSENT).sum()))
    yield from _first(_by_columns(secret, other, fullest, is_audited=is_audited))


def _first(leaks: Iterator[Leak]) -> list[Leak]:
    """One finding is enough to stop an export, and the rest would say the same."""
    leak = next(leaks, None)
    return [leak] if leak else []


def _same_items(secret: _Held, training: _Held, by_id: Array) -> list[Leak]:
    """A test item under its own id and with its own text, whatever label it has there."""
    rows = []
    for row in np.flatnonzero((by_id != ABSENT) & secret.split.is_scored).tolist():
        words = secret.words[row]
        if len(words) >= ANCHOR and training.words[by_id[row]] == words:
            rows.append(row)
    if not rows:
        return []
    return [_in_training(secret, training, rows, "")]


def _in_training(secret: _Held, training: _Held, rows: Sequence[int], how: str) -> Leak:
    where = f"the {training.split.name} split of {training.task.name}"
    cause = f"{where} holds {count(len(rows), 'item')} of {secret.task.name}{how}"
    ids = [secret.ids[row] for row in rows]
    return Leak(secret.split.name, "overlap", cause, "Remove those rows there, or withdraw the items", ids)


def _by_labels(secret: _Held, training: _Held, matchings: Sequence[Array]) -> Iterator[Leak]:
    if training.split.labels is None:
        return
    for rows in matchings:
        values = np.where(rows == ABSENT, ABSENT, training.classes[rows])
        if told := _told(secret, values):
            yield _in_training(secret, training, told, ", with labels that tell theirs")


def _by_membership(secret: _Held, other: _Held, matchings: Sequence[Array]) -> Iterator[Leak]:
    """A subtask that lists only the offensive items tells which are."""
    for rows in matchings:
        if (rows == ABSENT).any() and _told(secret, np.where(rows == ABSENT, ABSENT, 0)):
            listed = f"the kit of {other.task.name} has only some items of {secret.task.name}"
            cause = f"{listed}, and which they are tells their labels"
            remedy = f"Give {other.task.name} every item, and set only_where there"
            yield Leak(secret.split.name, "overlap", cause, remedy)


def _by_feedback(secret: _Held, other: _Held, matchings: Sequence[Array]) -> Iterator[Leak]:
    """Scores on one task tell of the items that another keeps for its final ranks."""
    if secret.split.name != secret.task.split or other.split.labels is None:
        return
    is_shown = other.has_feedback & other.split.is_scored
    for rows in matchings:
        is_exposed = (rows != ABSENT) & is_shown[rows] & ~secret.has_feedback
        if told := _told(secret, np.where(is_exposed, other.classes[rows], ABSENT)):
            items = f"{count(len(told), 'item')} that decide the ranks of {secret.task.name}"
            cause = f"participants see scores on {other.task.name} for {items}"
            yield Leak(secret.split.name, "overlap", cause, "Give both tasks the same parts and the same feedback")


def _by_columns(secret: _Held, other: _Held, rows: Array, *, is_audited: bool) -> Iterator[Leak]:
    """The task's own audit, on the ids, texts and order that the other task's kit gives the same items."""
    ours = np.flatnonzero((rows != ABSENT) & secret.split.is_scored)
    if not len(ours):
        return
    ours = ours[np.argsort(rows[ours], kind="stable")]
    own = secret.split.take(ours)
    theirs = other.split.take(rows[ours])
    new = {name: getattr(theirs, name) for name in ("texts", "contexts", "groups")}
    if is_audited:
        new = {name: None if cells == getattr(own, name) else cells for name, cells in new.items()}
    view = replace(own, ids=theirs.ids, numbered=theirs.numbered, **new)
    task = replace(secret.task, format=replace(secret.task.format, group=other.task.group))
    leaks = list(in_texts(task, view))
    has_new_ids = theirs.ids != own.ids or not is_audited
    if view.groups or has_new_ids:
        leaks += in_names(task, view)
    keeps_its_order = not is_reordered_in_kit(other.task, other.split)
    if has_new_ids or keeps_its_order:
        in_their_order = replace(task, format=other.task.format, competition=other.task.competition)
        leaks += in_order(in_their_order, view)
    for leak in leaks:
        yield replace(leak, cause=f"the kit of {other.task.name} tells of {secret.task.name}: {leak.cause}")


def _told(secret: _Held, values: Array) -> list[int]:
    """The scored rows whose class their value gives away, beyond chance. An ABSENT one tells nothing."""
    is_scored = secret.split.is_scored
    shares = np.bincount(secret.classes[is_scored]) / max(int(is_scored.sum()), 1)
    is_known = is_scored & (values != ABSENT)
    is_told = np.zeros(len(values), dtype=bool)
    evidence = 0.0
    for value in np.unique(values[is_known]).tolist():
        inside = is_known & (values == value)
        counts = np.bincount(secret.classes[inside])
        hits = int(counts.max())
        total = int(counts.sum())
        chance = float(shares[counts.argmax()])
        if hits / total >= max(MOSTLY, chance + HALF_WAY * (1 - chance)):
            is_told |= inside
            evidence += max(0.0, surprise(hits, total, chance) - 1 + float(np.log(chance)))  # One item shows nothing.
    if evidence < SURPRISE:
        return []
    return list(np.flatnonzero(is_told).tolist())
