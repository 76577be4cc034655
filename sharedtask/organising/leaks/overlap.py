"""The items of a secret split that another split also has, with the same label."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sharedtask.organising.leaks.features import NEARLY_ALWAYS, SURPRISE, surprise
from sharedtask.tasks.data.ordering import chance_of_agreeing
from sharedtask.tasks.kinds.kind import Kind
from sharedtask.tasks.split import Split

NOISE = re.compile(r"https?://\S+|www\.\S+|@\w+|<(?:user|url)>|\b(?:url|rt)\b")
WORD = re.compile(r"[\u3040-\u9fff]|[^\s!-/:-@\[-`{-\xbf\u2010-\u205e\u3000-\u9fff]+")
"""Punctuation ends a word, and a vowel sign does not. Each Chinese or Japanese character is a word."""
ANCHOR = 5
"""Fewer words than this may recur by chance. A copy is looked up by this many at its start and at its end."""
CANDIDATES = 4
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


def _words(split: Split) -> list[Words]:
    """Each item's words, without what a cleaning script changes."""
    texts = list(split.texts or [""] * len(split))
    if split.contexts:
        texts = [f"{context} {text}" for context, text in zip(split.contexts, texts, strict=True)]
    folded = (unicodedata.normalize("NFKC", text).casefold() for text in texts)
    return [tuple(WORD.findall(NOISE.sub(" ", text))) for text in folded]


def overlap(kind: Kind, secret: Split, other: Split) -> Overlap:
    """Both have labels."""
    assert secret.labels is not None and other.labels is not None
    answers = kind.codes(np.concatenate([secret.labels, other.labels]))
    our_answers, their_answers = answers[: len(secret)].tolist(), answers[len(secret) :].tolist()
    theirs = _words(other)
    index = _Index(theirs, their_answers, altered=not secret.contexts)  # Items may share a long context.
    row_of = {} if secret.numbered or other.numbered else {value: row for row, value in enumerate(other.ids)}
    found = Overlap([], [], [], [])
    shared_ids = shared_texts = 0
    for row, (value, words, answer) in enumerate(zip(secret.ids, _words(secret), our_answers, strict=True)):
        if value in row_of:
            shared_ids += 1
            if their_answers[row_of[value]] == answer:
                found.same_ids.append(row)
                if len(words) >= ANCHOR and theirs[row_of[value]] == words:
                    found.same_items.append(row)
        if words and (answers_there := index.answers_like(words)):
            shared_texts += 1
            if answers_there == {answer}:
                rows = found.copies if len(words) >= ANCHOR else found.repeats
                rows.append(row)
    chance = chance_of_agreeing(answers[: len(secret)])
    is_whole = len(found.same_ids) == len(secret) == len(other) and not secret.texts
    is_nearly_all = len(found.same_ids) >= NEARLY_ALWAYS * shared_ids
    if not is_whole and not (is_nearly_all and surprise(len(found.same_ids), shared_ids, chance) >= SURPRISE):
        found.same_ids.clear()
    agreeing = len(found.copies) + len(found.repeats)
    if agreeing < NEARLY_ALWAYS * shared_texts and surprise(agreeing, shared_texts, chance) < SURPRISE:
        return found._replace(copies=[], repeats=[])  # The other split labels them by another scheme.
    return found


class _Index:
    """Texts by their words and, if `altered` ones are looked for, by their first and last words."""

    def __init__(self, texts: list[Words], answers: list[int], *, altered: bool) -> None:
        self._answers: dict[Words, set[int]] = defaultdict(set)
        self._by_anchor: dict[Words, list[Words]] = defaultdict(list)
        for words, answer in zip(texts, answers, strict=True):
            self._answers[words].add(answer)
        for words in self._answers if altered else ():
            for anchor in _anchors(words):
                if len(self._by_anchor[anchor]) < CANDIDATES:
                    self._by_anchor[anchor].append(words)

    def answers_like(self, words: Words) -> set[int]:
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
    start = _shared_start(one, other)
    end = _shared_start(one[::-1], other[::-1])
    if start + end >= shorter:
        return 2 * shorter >= longer
    return 10 * (start + end) >= 9 * longer


def _shared_start(one: Words, other: Words) -> int:
    differing = (position for position, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))
