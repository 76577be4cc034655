"""Whether something that participants can see of an item tells its label."""

import math
import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from string import digits

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.organising.leaks.evidence import SURPRISE, surprise

PIECE = re.compile(r"\d+|[^\W\d_]+")
"""A run of digits or of letters."""
CODE_AT_THE_END = re.compile(r"(?:[,;|\t](\w{1,3})|\s(\d))\s*$")
CODE_WINDOW = 20
"""How many characters at an end of a text are searched for a code."""
ITEMS_PER_FINER_LABEL = 10
"""A column with fewer items for each of its values is no set of labels."""
FEW_VALUES = 12
VALUES_PER_LABEL = 3
"""A feature has few values if it is within either of these."""
TIMES_PURER = 10
"""A value singles out a class if items of other classes are this many times rarer under it than by chance."""
Feature = Callable[[str], Hashable]


def _piece(position: int) -> Feature:
    """The feature that is a name's piece at this position, if it has one."""

    def piece_of(name: str) -> Hashable:
        onwards = PIECE.findall(name)[position:]
        return tuple(onwards[:1])

    return piece_of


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
    """The last character, if it is a digit."""
    last = name[-1:]
    return last if last.isdigit() else ""


def spacing(text: str) -> Hashable:
    """The spaces around a text, which can show the file that it came from."""
    return not text.strip(), text[:1].isspace(), text[-1:].isspace()


def last_code(text: str) -> Hashable:
    """A number, or a short field with no space before it, that ends a text: a label's code may have been left there."""
    match = CODE_AT_THE_END.search(text[-CODE_WINDOW:])
    if match is None:
        return None
    return match.groups()


def first_code(text: str) -> Hashable:
    """The mirror image of `last_code`."""
    start = text[:CODE_WINDOW]
    return last_code(start[::-1])


TEXT_FEATURES: dict[str, Feature] = {
    "the spaces around them, or by being blank": spacing,
    "a code at their end": last_code,
    "a code at their start": first_code,
}


def is_renamed_label(values: Sequence[str], classes: Array, *, exactly: bool) -> bool:
    """Whether a column is the label renamed or, unless `exactly`, a finer label such as another subtask's."""
    items = len(classes)
    distinct_values = len(set(values))
    distinct_classes = len(set(classes.tolist()))
    if distinct_classes <= 1:
        return False
    if not distinct_classes <= distinct_values < items:
        return False
    pairs = set(zip(values, classes.tolist(), strict=True))
    if len(pairs) > distinct_values:
        return False  # Some value goes with two classes.
    if distinct_values == distinct_classes:
        return True
    return not exactly and ITEMS_PER_FINER_LABEL * distinct_values <= items


def tells(values: Iterable[Hashable], targets: Sequence[Array], labels: int) -> bool:
    """Whether a feature with few values singles out most items of some label, in one of `targets`.

    One with many values, such as a thread's number, may go with one label each and still not say which.
    `labels` is how many the task has.
    """
    most_values = max(FEW_VALUES, VALUES_PER_LABEL * labels)
    code_of: dict[Hashable, int] = {}
    codes = []
    for value in values:
        codes.append(code_of.setdefault(value, len(code_of)))
        if len(code_of) > most_values:
            return False
    if len(code_of) <= 1:
        return False
    coded = np.array(codes)
    return any(_singles_out(coded, classes) for classes in targets)


def _singles_out(coded: Array, classes: Array) -> bool:
    """Whether the values that go with one class each cover most of some class, and do so beyond chance."""
    sizes = np.bincount(classes)
    evidence = 0.0
    told = np.zeros(len(sizes))
    for value in range(coded.max() + 1):
        counts = np.bincount(classes[coded == value], minlength=len(sizes))
        commonest = counts.argmax()
        total = int(counts.sum())
        hits = int(counts[commonest])
        chance = sizes[commonest] / len(classes)
        others_by_chance = total * (1 - chance)
        if total - hits <= others_by_chance / TIMES_PURER:
            told[commonest] += hits
            evidence += max(0, surprise(hits, total, chance) - 1 + math.log(chance))  # Its first item shows nothing.
    return evidence >= SURPRISE and bool((told > sizes / 2).any())
