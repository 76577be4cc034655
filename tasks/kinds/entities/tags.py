"""Tags in IOB1, IOB2, IOBES or BILOU, and the entities that they spell."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.tasks.kinds.classification.labels import Labels
from sharedtask.tasks.kinds.entities.counts import Entities
from sharedtask.tasks.kinds.nested import OPENINGS, nested
from sharedtask.tasks.kinds.vocabulary import MISSING, Vocabulary
from sharedtask.tasks.task import Task

OUTSIDE, BEGIN, INSIDE, END, SINGLE, UNKNOWN = range(6)
PREFIXES = {"B": BEGIN, "I": INSIDE, "M": INSIDE, "E": END, "L": END, "S": SINGLE, "U": SINGLE}
BARE_PREFIXES = {"joined": INSIDE, "single": SINGLE}
TAG = re.compile(r"([BIMELSU])[-_](\S+)|([bimelsu])-(\S+)")
WITHOUT_A_TYPE = ("O", "o", "B", "I")
BETWEEN_TAGS = re.compile(r"[\s,;|]+")
Tagged = tuple[int, Entities]
"""An answer: the number of tokens, and the entities among them."""


def type_in(tag: str) -> str:
    """What follows the prefix. It is empty for anything that has none."""
    match = TAG.fullmatch(tag)
    return (match[2] or match[4]) if match else ""


def tags_in(cell: str) -> list[str]:
    """The pieces of one item's answer, be they tags or not."""
    cell = cell.strip()
    if cell.startswith(OPENINGS):
        try:
            return [str(tag).strip() for tag in nested(cell)]
        except ValueError:
            cell = cell.strip("[]")
    return BETWEEN_TAGS.split(cell) if cell else []


class Tags(Vocabulary):
    """The user's `mapping` may rename a type, or give a whole tag for a value such as 1."""

    lists = True

    def __init__(self, task: Task, mapping: Mapping[str, str] | None = None) -> None:
        pairs = {str(theirs): str(ours) for theirs, ours in (mapping or {}).items()}
        self._whole = {theirs: ours for theirs, ours in pairs.items() if ours == "O" or type_in(ours)}
        self._types = Labels(task, {theirs: ours for theirs, ours in pairs.items() if theirs not in self._whole})
        self._has_one_type = len(task.labels) == 1
        self._bare = BARE_PREFIXES.get(task.scoring.bare_tags, UNKNOWN)

    def read(self, text: str) -> tuple[int, int]:
        """A tag's prefix, which may be UNKNOWN, and its type's position."""
        text = self._whole.get(text, text)
        if text in ("O", "o"):
            return OUTSIDE, MISSING
        code = self._types.code(type_in(text))
        if code != MISSING:
            return PREFIXES[text[0].upper()], code
        if self.is_bare_type(text):
            return self._bare, self._types.code(text)
        if self._has_one_type and text in PREFIXES:
            return PREFIXES[text], 0
        return UNKNOWN, MISSING

    def is_bare_type(self, text: str) -> bool:
        """Whether it is one of the labels, with no prefix."""
        return self._types.is_label(text)

    def is_tag(self, text: str) -> bool:
        """Whether it has the shape of a tag, whatever its type."""
        return text in WITHOUT_A_TYPE or text in self._whole or bool(type_in(text)) or self.is_bare_type(text)

    def is_whole_answer(self, cell: str) -> bool:
        pieces = tags_in(cell)
        return 2 * sum(map(self.is_tag, pieces)) > len(pieces)


def decoded(prefixes: Array, types: Array, starts: Sequence[int], *, strict: bool) -> list[Tagged]:
    """The answers in a file's tags. `starts` has the first tag of each item.

    A tag that continues nothing opens an entity, as in conlleval. With `strict`, such an entity is dropped.
    """
    continues = np.zeros(len(prefixes) + 1, dtype=bool)
    can_follow = np.isin(prefixes[1:], (INSIDE, END)) & np.isin(prefixes[:-1], (BEGIN, INSIDE))
    continues[1:-1] = can_follow & (types[1:] == types[:-1])
    continues[list(starts)] = False
    is_in_an_entity = prefixes != OUTSIDE
    firsts = np.flatnonzero(is_in_an_entity & ~continues[:-1])
    lasts = np.flatnonzero(is_in_an_entity & ~continues[1:])
    if strict:
        is_sound = _are_well_formed(prefixes, types, firsts, lasts, starts)
        firsts = firsts[is_sound]
        lasts = lasts[is_sound]

    edges = np.array([*starts, len(prefixes)])
    offsets = edges[np.searchsorted(edges, firsts, side="right") - 1]
    entities = list(
        zip((firsts - offsets).tolist(), (lasts + 1 - offsets).tolist(), types[firsts].tolist(), strict=True)
    )
    cuts = np.searchsorted(firsts, edges).tolist()
    return [
        (length, tuple(entities[a:b])) for length, (a, b) in zip(np.diff(edges).tolist(), pairwise(cuts), strict=True)
    ]


def _are_well_formed(prefixes: Array, types: Array, firsts: Array, lasts: Array, starts: Sequence[int]) -> Array:
    """By the scheme that the file as a whole is in."""
    is_opened: Array = np.isin(prefixes[firsts], (BEGIN, SINGLE))
    is_closed: Array = np.isin(prefixes[lasts], (END, SINGLE))
    if 2 * is_closed.sum() > len(lasts):
        both: Array = is_opened & is_closed
        return both
    follows_its_like = (types[firsts - 1] == types[firsts]) & ~np.isin(firsts, starts)
    is_iob1 = not (is_opened & ~follows_its_like).any()
    return is_opened | is_iob1


def in_iob2(answer: Tagged, labels: Sequence[str]) -> list[str]:
    """A tag for each token."""
    length, entities = answer
    tags = ["O"] * length
    for start, end, code in entities:
        tags[start:end] = [f"B-{labels[code]}"] + [f"I-{labels[code]}"] * (end - start - 1)
    return tags
