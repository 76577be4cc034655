"""The items of a secret split that another split also has, with the same label."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from sharedtask.organising.leaks.evidence import NEARLY_ALWAYS, is_beyond_chance
from sharedtask.organising.leaks.scales import rise_together
from sharedtask.tasks.data.ordering import chance_of_agreeing
from sharedtask.tasks.kinds.kind import Kind
from sharedtask.tasks.split import Split

NOISE = re.compile(r"https?://\S+|www\.\S+|@\w+|<(?:user|url)>|\b(?:url|rt)\b")
"""Links, mentions and what stands in for them."""
WORD = re.compile(r"[\u3040-\u9fff]|[^\s!-/:-@\[-`{-\xbf\u2010-\u205e\u3000-\u9fff]+")
"""Punctuation ends a word, and a vowel sign does not. Each Chinese or Japanese character is a word."""
ANCHOR = 5
"""Fewer words than this may recur by chance. A copy is looked up by this many at its start and at its end."""
CANDIDATES = 4
"""How many texts with the same first or last words are compared with an item."""
WORDS_PER_CHANGE = 10
"""An altered copy has at most one word in this many changed."""
Words = tuple[str, ...]


class Overlap(NamedTuple):
    """Rows of the secret split. `same_items` have the id and the long text of the other's row.

    `copies` have a text that is too long to recur by chance, perhaps altered, and `repeats` a short one.
    `same_ids` have only its id, and are listed if too many labels agree for that to be chance.
    """

    same_items: list[int]
    copies: list[int]
    repeats: list[int]
    same_ids: list[int]


def words_of_items(split: Split) -> list[Words]:
    """Each item's words. A pair has the same ones whichever of its two texts comes first."""
    texts = _words_of(split.texts or [""] * len(split))
    if not split.contexts:
        return texts
    pairs = zip(_words_of(split.contexts), texts, strict=True)
    return [min(pair) + max(pair) for pair in pairs]


def _words_of(texts: Iterable[str]) -> list[Words]:
    """Without what a cleaning script changes."""
    folded = (unicodedata.normalize("NFKC", text).casefold() for text in texts)
    return [tuple(WORD.findall(NOISE.sub(" ", text))) for text in folded]


class _Items(NamedTuple):
    """A split with each item's words, and a number for its answer that both splits share."""

    split: Split
    words: list[Words]
    answers: list[int]


def overlap(kind: Kind, secret: Split, other: Split) -> Overlap:
    """The items of `secret` that `other` has too. Both have labels."""
    assert secret.labels is not None and other.labels is not None
    answers = kind.codes(np.concatenate([secret.labels, other.labels]))
    our_answers = answers[: len(secret)]
    their_answers = answers[len(secret) :]
    ours = _Items(secret, words_of_items(secret), our_answers.tolist())
    theirs = _Items(other, words_of_items(other), their_answers.tolist())
    chance = chance_of_agreeing(our_answers)
    same_items, same_ids = _by_id(ours, theirs, chance)
    if _is_rescaled(kind, ours, theirs):  # Then a shared text tells its answer, though the two numbers differ.
        ours = ours._replace(answers=[0] * len(secret))
        theirs = theirs._replace(answers=[0] * len(other))
    copies, repeats = _by_text(ours, theirs, chance)
    return Overlap(same_items, copies, repeats, same_ids)


def _is_rescaled(kind: Kind, ours: _Items, theirs: _Items) -> bool:
    """Whether the answers to the texts that both splits have rise together."""
    assert ours.split.labels is not None and theirs.split.labels is not None
    our_scale = kind.magnitudes(ours.split.labels)
    their_scale = kind.magnitudes(theirs.split.labels)
    if our_scale is None or their_scale is None:
        return False
    row_of = {words: row for row, words in enumerate(theirs.words) if words}
    rows = [row for row, words in enumerate(ours.words) if words in row_of]
    their_rows = [row_of[ours.words[row]] for row in rows]
    return rise_together(our_scale[rows], their_scale[their_rows])


def _by_id(ours: _Items, theirs: _Items, chance: float) -> tuple[list[int], list[int]]:
    """The `same_items` and the `same_ids`. `chance` is how often two unrelated items have one answer."""
    row_of = {}
    if not ours.split.numbered and not theirs.split.numbered:
        row_of = {value: row for row, value in enumerate(theirs.split.ids)}
    shared = 0
    same_items = []
    same_ids = []
    for row, value in enumerate(ours.split.ids):
        their_row = row_of.get(value)
        if their_row is None:
            continue
        shared += 1
        if theirs.answers[their_row] != ours.answers[row]:
            continue
        same_ids.append(row)
        words = ours.words[row]
        if len(words) >= ANCHOR and theirs.words[their_row] == words:
            same_items.append(row)

    is_the_whole_split = len(same_ids) == len(ours.split) == len(theirs.split)
    if is_the_whole_split and not ours.split.texts:
        return same_items, same_ids
    nearly_all_agree = len(same_ids) >= NEARLY_ALWAYS * shared
    if nearly_all_agree and is_beyond_chance(len(same_ids), shared, chance):
        return same_items, same_ids
    return same_items, []  # The two splits only number their items alike.


def _by_text(ours: _Items, theirs: _Items, chance: float) -> tuple[list[int], list[int]]:
    """The `copies` and the `repeats`."""
    # Items may share a long context, and would then all look like altered copies of each other.
    index = _TextIndex(theirs.words, theirs.answers, altered=not ours.split.contexts)
    shared = 0
    copies = []
    repeats = []
    for row, words in enumerate(ours.words):
        if not words:
            continue
        their_answers = index.answers_like(words)
        if not their_answers:
            continue
        shared += 1
        if their_answers != {ours.answers[row]}:
            continue
        if len(words) >= ANCHOR:
            copies.append(row)
        else:
            repeats.append(row)

    agreeing = len(copies) + len(repeats)
    if agreeing >= NEARLY_ALWAYS * shared or is_beyond_chance(agreeing, shared, chance):
        return copies, repeats
    return [], []  # The other split labels them by another scheme.


class _TextIndex:
    """Texts by their words and, if `altered` ones are looked for, by their first and last words."""

    def __init__(self, texts: list[Words], answers: list[int], *, altered: bool) -> None:
        self._answers: dict[Words, set[int]] = defaultdict(set)
        self._by_anchor: dict[Words, list[Words]] = defaultdict(list)
        for words, answer in zip(texts, answers, strict=True):
            self._answers[words].add(answer)
        if altered:
            self._add_anchors()

    def _add_anchors(self) -> None:
        for words in self._answers:
            for anchor in _anchors(words):
                if len(self._by_anchor[anchor]) < CANDIDATES:
                    self._by_anchor[anchor].append(words)

    def answers_like(self, words: Words) -> set[int]:
        """The answers that this text has, or else those of the first that it is an altered copy of."""
        if words in self._answers:
            return self._answers[words]
        for anchor in _anchors(words):
            for candidate in self._by_anchor.get(anchor, ()):
                if _is_altered_copy(words, candidate):
                    return self._answers[candidate]
        return set()


def _anchors(words: Words) -> Iterator[Words]:
    if len(words) >= ANCHOR:
        yield words[:ANCHOR]
        yield words[-ANCHOR:]


def _is_altered_copy(one: Words, other: Words) -> bool:
    """Whether one is the other cut short or added to, or with a tenth of it changed in one place."""
    shorter, longer = sorted([len(one), len(other)])
    same_at_the_start = _shared_start(one, other)
    same_at_the_end = _shared_start(one[::-1], other[::-1])
    unchanged = same_at_the_start + same_at_the_end
    if unchanged >= shorter:
        return shorter >= longer / 2
    changed = longer - unchanged
    return changed * WORDS_PER_CHANGE <= longer


def _shared_start(one: Words, other: Words) -> int:
    """How many words both start with."""
    for position, (ours, theirs) in enumerate(zip(one, other, strict=False)):
        if ours != theirs:
            return position
    return min(len(one), len(other))
