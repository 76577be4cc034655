"""Whether something that participants can see of an item tells its label."""

import math
import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from string import digits
from typing import Any

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.tasks.kinds.kind import Kind
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.task import Task

SURPRISE = 14
"""The evidence that a finding needs, in nats: chance would give it about once in a million tries."""
NEARLY_ALWAYS = 0.95
FEW_LABELS = 5
AT_AN_END = 0.1
ANYWHERE = 0.8
"""The shares of the items that must name their own label there, if it is an ordinary word."""
END_WINDOW = 200
WHOLE_WINDOW = 2_000
"""How many characters are searched at an end of a text, and in all."""
FAR_ABOVE_CHANCE = 1.5
PIECE = re.compile(r"\d+|[^\W\d_]+")
Feature = Callable[[str], Hashable]


def _piece(position: int) -> Feature:
    return lambda name: tuple(PIECE.findall(name)[position:][:1])


NAME_FEATURES: dict[str, Feature] = {
    "letters": lambda name: re.sub(r"\d+", "", name),
    "first piece": _piece(0),
    "last piece": _piece(-1),
    "second piece": _piece(1),
    "third piece": _piece(2),
    "first character": lambda name: name[:1],
    "last letter": lambda name: name[-1:].strip(digits),
    "first digit": lambda name: tuple(re.findall(r"\d", name)[:1]),
    "length": len,
    "letter case": str.islower,
}
"""What may be read off an id or a group's name."""


def last_digit(name: str) -> Hashable:
    return name[-1:] if name[-1:].isdigit() else ""


def spacing(text: str) -> Hashable:
    """The spaces around a text, which can show the file that it came from."""
    return not text.strip(), text[:1].isspace(), text[-1:].isspace()


def last_code(text: str) -> Hashable:
    """A number, or a short field with no space before it, that ends a text: a label's code may have been left there."""
    match = re.search(r"(?:[,;|\t](\w{1,3})|\s(\d))\s*$", text[-20:])
    return match and match.groups()


def first_code(text: str) -> Hashable:
    return last_code(text[:20][::-1])


TEXT_FEATURES: dict[str, Feature] = {
    "the spaces around them, or by being blank": spacing,
    "a code at their end": last_code,
    "a code at their start": first_code,
}


def surprise(hits: int, total: int, chance: float) -> float:
    """The log-likelihood ratio against a binomial chance, or 0 for no more hits than that gives."""
    if hits <= chance * total or chance >= 1:
        return 0.0
    evidence = hits * math.log(hits / total / chance)
    if hits < total:
        evidence += (total - hits) * math.log((1 - hits / total) / (1 - chance))
    return evidence


def is_renamed_label(values: Sequence[str], classes: Array, *, exactly: bool) -> bool:
    """Whether a column is the label renamed or, unless `exactly`, a finer label such as another subtask's."""
    distinct, labels = len(set(values)), len(set(classes.tolist()))
    if not 1 < labels <= distinct < len(classes) or len(set(zip(values, classes.tolist(), strict=True))) > distinct:
        return False
    return distinct == labels or (not exactly and 10 * distinct <= len(classes))


def tells(values: Iterable[Hashable], targets: Sequence[Array], labels: int) -> bool:
    """Whether a feature with few values singles out most items of some label, in one of `targets`.

    One with many values, such as a thread's number, may go with one label each and still not say which.
    """
    most = max(12, 3 * labels)
    codes: dict[Hashable, int] = {}
    coded = []
    for value in values:
        coded.append(codes.setdefault(value, len(codes)))
        if len(codes) > most:
            return False
    return len(codes) > 1 and any(_singles_out(np.array(coded), classes) for classes in targets)


def _singles_out(coded: Array, classes: Array) -> bool:
    sizes = np.bincount(classes)
    evidence = 0.0
    told = np.zeros(len(sizes))
    for value in range(coded.max() + 1):
        counts = np.bincount(classes[coded == value], minlength=len(sizes))
        commonest = counts.argmax()
        total, hits, chance = int(counts.sum()), int(counts[commonest]), sizes[commonest] / len(classes)
        if total - hits <= total * (1 - chance) / 10:
            told[commonest] += hits
            evidence += max(0, surprise(hits, total, chance) - 1 + math.log(chance))  # Its first item shows nothing.
    return evidence >= SURPRISE and bool((2 * told > sizes).any())


def names_its_label(task: Task, values: Sequence[str], labels: Array) -> bool:
    """Whether values spell out their own label: at either end of many, or anywhere in nearly all.

    A word such as "alarm" may be natural in texts of that intent, so a few among many labels prove nothing.
    """
    if not task.labels:
        return _shows_its_answer(kind_of(task), values, labels)
    spellings = {spelling: task.aliases.get(spelling, spelling) for spelling in [*task.labels, *task.aliases]}
    folded = {spelling.casefold(): label for spelling, label in spellings.items()}
    word = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    word = rf"(?<![^\W_])({word})(?![^\W_])"
    gold = _label_sets(kind_of(task), labels)
    places = [
        (rf"^[\W_]*{word}", slice(END_WINDOW), AT_AN_END),
        (rf"{word}[\W_]*$", slice(-END_WINDOW, None), AT_AN_END),
        (word, slice(WHOLE_WINDOW), ANYWHERE),
    ]
    for pattern, window, least_share in places:
        for flags in (re.NOFLAG, re.IGNORECASE):
            find = re.compile(pattern, flags).findall
            found = [find(value[window]) for value in values]
            named = [{spellings.get(each) or folded.get(each.casefold(), "") for each in row} for row in found]
            are_codes = not flags and all(each.isupper() and len(each) > 1 for row in found for each in row)
            if _is_its_own(named, gold, 0 if are_codes else least_share, len(task.labels)):
                return True
    return False


def _label_sets(kind: Kind, labels: Array) -> list[set[str]]:
    sets: list[set[str]] = [set() for _ in labels]
    for code, label in enumerate(kind.task.labels):
        for row in np.flatnonzero(kind.has_label(labels, code)).tolist():
            sets[row].add(label)
    return sets


def _shows_its_answer(kind: Kind, values: Sequence[str], labels: Array) -> bool:
    """For answers that come from no list. Chance is how often a value shows the answer of another item."""
    find = re.compile(kind.answer_pattern).findall
    answers = kind.values(labels)
    shuffled = kind.values(np.random.default_rng(0).permutation(labels))
    places = [
        ([find(value[:END_WINDOW])[:1] for value in values], AT_AN_END),
        ([find(value[-END_WINDOW:])[-1:] for value in values], AT_AN_END),
        ([find(value[:WHOLE_WINDOW]) for value in values], ANYWHERE),
    ]
    for found, least_share in places:
        hits = _times_shown(kind, found, answers)
        if hits < least_share * len(values):
            continue
        chance = (_times_shown(kind, found, shuffled) + 1) / len(values)
        if surprise(hits, len(values), chance) >= SURPRISE and hits >= FAR_ABOVE_CHANCE * chance * len(values):
            return True
    return False


def _times_shown(kind: Kind, found: list[list[str]], answers: list[Any]) -> int:
    times = 0
    for pieces, answer in zip(found, answers, strict=True):
        if any(kind.spells(piece, answer) for piece in pieces):
            times += 1
    return times


def _is_its_own(named: list[set[str]], gold: list[set[str]], least_share: float, labels: int) -> bool:
    naming = [(names, own) for names, own in zip(named, gold, strict=True) if names]
    right = [names for names, own in naming if names <= own]
    if not right or len(right) < NEARLY_ALWAYS * len(naming):
        return False
    sizes = Counter(label for own in gold for label in own)
    marked = Counter(label for names in right for label in names)
    if len(right) == len(gold) > 3 and len(marked) > 1:
        return True
    chance = sum(min(sizes[label] for label in names) for names, _ in naming) / len(naming) / len(gold)
    if surprise(len(right), len(naming), chance) < SURPRISE:
        return False
    marks_a_label = labels <= FEW_LABELS and any(marked[label] >= NEARLY_ALWAYS * sizes[label] for label in marked)
    return marks_a_label or len(right) >= least_share * len(gold)
