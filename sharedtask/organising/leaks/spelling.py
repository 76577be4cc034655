"""Whether ids or texts spell out their own answers."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.organising.leaks.evidence import NEARLY_ALWAYS, is_beyond_chance
from sharedtask.tasks.kinds.kind import Kind
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.task import Task

AT_AN_END = 0.1
ANYWHERE = 0.8
"""The shares of the items that must name their own label there, if it is an ordinary word."""
END_WINDOW = 200
WHOLE_WINDOW = 2_000
"""How many characters are searched at an end of a text, and in all."""
FEW_LABELS = 5
"""Among no more labels than this, it is a leak if nearly all items of just one of them name it."""
FEWEST_ITEMS = 4
"""From this many items on, it is a leak if every one names its own label, however weak the evidence."""
FAR_ABOVE_CHANCE = 1.5


def names_its_label(task: Task, values: Sequence[str], labels: Array) -> bool:
    """Whether values spell out their own label: at either end of many, or anywhere in nearly all.

    A word such as "alarm" may be natural in texts of that intent, so a few among many labels prove nothing.
    """
    kind = kind_of(task)
    if kind.follows_from_texts:
        return False
    if not task.labels:
        return _shows_its_answer(kind, values, labels)
    spellings = _Spellings(kind)
    gold = _label_sets(kind, labels)
    searches = [
        (rf"^[\W_]*{spellings.pattern}", slice(END_WINDOW), AT_AN_END),
        (rf"{spellings.pattern}[\W_]*$", slice(-END_WINDOW, None), AT_AN_END),
        (spellings.pattern, slice(WHOLE_WINDOW), ANYWHERE),
    ]
    for pattern, window, share_for_words in searches:
        for case in (re.NOFLAG, re.IGNORECASE):
            find = re.compile(pattern, case).findall
            found = [find(value[window]) for value in values]
            named = [spellings.labels_of(words) for words in found]
            are_codes = case == re.NOFLAG and _are_all_codes(found)
            least_share = 0 if are_codes else share_for_words
            if _are_their_own(named, gold, least_share, len(task.labels)):
                return True
    return False


class _Spellings:
    """A task's labels and aliases. `pattern` matches any of them as a whole word, the longest first."""

    def __init__(self, kind: Kind) -> None:
        task = kind.task
        self._exact = {spelling: task.aliases.get(spelling, spelling) for spelling in [*task.labels, *task.aliases]}
        self._folded = {spelling.casefold(): label for spelling, label in self._exact.items()}
        self.pattern = rf"(?<![^\W_])({kind.answer_pattern})(?![^\W_])"

    def labels_of(self, words: list[str]) -> set[str]:
        """The labels that these matches of `pattern` stand for, in whatever letter case."""
        labels = set()
        for word in words:
            label = self._exact.get(word)
            if not label:
                label = self._folded.get(word.casefold(), "")
            labels.add(label)
        return labels


def _are_all_codes(found: list[list[str]]) -> bool:
    """Whether all that was found is in capitals, such as HOF, which no text has by nature."""
    for words in found:
        for word in words:
            if len(word) <= 1 or not word.isupper():
                return False
    return True


def _label_sets(kind: Kind, labels: Array) -> list[set[str]]:
    """The names of each item's labels."""
    sets: list[set[str]] = [set() for _ in labels]
    for code, label in enumerate(kind.task.labels):
        for row in np.flatnonzero(kind.has_label(labels, code)).tolist():
            sets[row].add(label)
    return sets


def _are_their_own(named: list[set[str]], gold: list[set[str]], least_share: float, labels: int) -> bool:
    """Whether the labels that items name are nearly always theirs, and enough items name one."""
    naming = [names for names in named if names]
    right = [names for names, own in zip(named, gold, strict=True) if names and names <= own]
    if not right or len(right) < NEARLY_ALWAYS * len(naming):
        return False
    sizes = _times_each(gold)
    times_named = _times_each(right)
    is_every_item = len(right) == len(gold) and len(gold) >= FEWEST_ITEMS
    if is_every_item and len(times_named) > 1:
        return True
    # An item that names several labels is right no more often than the rarest of them occurs.
    rarest_sizes = [min(sizes[label] for label in names) for names in naming]
    chance = sum(rarest_sizes) / len(naming) / len(gold)
    if not is_beyond_chance(len(right), len(naming), chance):
        return False
    if len(right) >= least_share * len(gold):
        return True
    if labels > FEW_LABELS:
        return False
    return any(times >= NEARLY_ALWAYS * sizes[label] for label, times in times_named.items())


def _times_each(label_sets: list[set[str]]) -> Counter[str]:
    times: Counter[str] = Counter()
    for labels in label_sets:
        for label in labels:
            times[label] += 1
    return times


def _shows_its_answer(kind: Kind, values: Sequence[str], labels: Array) -> bool:
    """For answers that come from no list. Chance is how often a value shows the answer of another item."""
    find = re.compile(kind.answer_pattern).findall
    answers = kind.values(labels)
    shuffled = kind.values(np.random.default_rng(0).permutation(labels))
    first = [find(value[:END_WINDOW])[:1] for value in values]
    last = [find(value[-END_WINDOW:])[-1:] for value in values]
    anywhere = [find(value[:WHOLE_WINDOW]) for value in values]
    for found, least_share in [(first, AT_AN_END), (last, AT_AN_END), (anywhere, ANYWHERE)]:
        hits = _times_shown(kind, found, answers)
        if hits < least_share * len(values):
            continue
        chance = (_times_shown(kind, found, shuffled) + 1) / len(values)  # With one more, it is never 0.
        is_far_above_chance = hits >= FAR_ABOVE_CHANCE * chance * len(values)
        if is_far_above_chance and is_beyond_chance(hits, len(values), chance):
            return True
    return False


def _times_shown(kind: Kind, found: list[list[str]], answers: list[Any]) -> int:
    times = 0
    for pieces, answer in zip(found, answers, strict=True):
        if any(kind.spells(piece, answer) for piece in pieces):
            times += 1
    return times
