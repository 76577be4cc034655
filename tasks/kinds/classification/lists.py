"""One cell that holds several labels: a list of names, or a vector of flags. A name is never cut in two."""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple, Protocol

from sharedtask.reading.cells import NULL, flag

SEPARATOR = re.compile(r"[,;|\t]")
PUNCTUATION = re.compile(r"""[,;|'"\[\](){}]""")
"""What a bare list of names could not hold in a name."""
BRACKETS = ("[]", "()", "{}")
QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
QUOTED_ITEMS = rf"(?:\s*(?:np\.str_\()?(?:{QUOTED})\)?,?)+\s*"


class Fault(Enum):
    """Why a cell cannot be read as labels."""

    UNKNOWN = auto()
    NULL = auto()
    TWO_READINGS = auto()
    VECTOR_LENGTH = auto()


class Listed(NamedTuple):
    """`codes` are the labels that were recognised. In a `vector` they are places, which only an order makes labels."""

    codes: tuple[int, ...] = ()
    vector: bool = False
    fault: Fault | None = None


class Names(Protocol):
    """What reading a list needs to know of a task's labels."""

    names: tuple[str, ...]
    most_pieces: int

    def code(self, text: str) -> int: ...

    def is_label(self, cell: str) -> bool: ...


def most_pieces(names: Iterable[str]) -> int:
    """Into how many pieces the separators would cut a name, at the worst."""
    return max(len(SEPARATOR.split(name)) for name in names)


def list_text(names: Sequence[str], labels: Sequence[str]) -> str:
    """A cell that reads back as these names: joined by commas, or as JSON if any of the `labels` has punctuation."""
    if any(PUNCTUATION.search(label) for label in labels):
        return json.dumps(list(names), ensure_ascii=False)
    return ",".join(names)


def unbracketed(text: str) -> str:
    """The text without one pair of brackets around it."""
    if len(text) > 1 and text[0] + text[-1] in BRACKETS:
        return text[1:-1]
    return text


def quoted_items(text: str) -> list[str] | None:
    """The items of a list as JSON, Python or NumPy print it, where quote marks say where each name ends."""
    inner = unbracketed(text)
    if text == "set()":
        return []
    if inner == text or not re.fullmatch(QUOTED_ITEMS, inner):
        return None
    return [_unquoted(item) for item in re.findall(QUOTED, inner)]


def _unquoted(item: str) -> str:
    if "\\" not in item:
        return item[1:-1]
    with suppress(ValueError):
        return str(json.loads(item))
    return re.sub(r"\\(.)", r"\1", item[1:-1])


def read_list_cell(cell: str, labels: Names) -> Listed:
    """The labels in a cell, in whichever way it lists them, or why it cannot be read."""
    between_tabs = [piece for piece in cell.split("\t") if piece.strip()]
    if "\t" in cell and all(map(labels.is_label, between_tabs)):  # No name has a tab, whatever else it has.
        return _of_words(between_tabs, labels)
    text = cell.strip()
    if text == NULL:
        return Listed(fault=Fault.NULL)
    if labels.most_pieces == 1 and labels.is_label(text):
        return Listed((labels.code(text),))
    items = quoted_items(text)
    if items is not None:
        return _of_words(items, labels)
    for inner in dict.fromkeys([text, unbracketed(text)]):
        readings = _groupings(inner, labels)
        if len(readings) > 1:
            return Listed(fault=Fault.TWO_READINGS)
        if readings:
            return _of_words(readings[0], labels)
    return _of_words(_words(unbracketed(text), labels), labels)


def _groupings(text: str, labels: Names) -> list[list[str]]:
    """Up to two ways to cut the text at separators so that every piece is a label."""
    marks = [match.start() for match in SEPARATOR.finditer(text)]
    most_marks = 2 * len(labels.names) * labels.most_pieces
    if len(marks) > most_marks:
        return []  # No real list is so long, and the search is quadratic.
    starts = [0, *(mark + 1 for mark in marks)]
    ends = [*marks, len(text)]
    ways_to: list[list[list[str]]] = [[[]]]  # For each number of pieces, the ways to read that many.
    for last, end in enumerate(ends):
        ways: list[list[str]] = []
        earliest = max(0, last + 1 - labels.most_pieces)
        for first in range(earliest, last + 1):
            name = text[starts[first] : end]
            if labels.is_label(name):
                ways += [[*before, name] for before in ways_to[first]]
            elif not name.strip():
                ways += ways_to[first]
        ways_to.append(ways[:2])  # Two are enough to show that the cell is ambiguous.
    return ways_to[-1]


def _words(text: str, labels: Names) -> list[str]:
    """The pieces between separators, and then between spaces, without stray quote marks."""
    words = []
    for piece in SEPARATOR.split(text):
        piece = piece.strip(" \t'\"")
        if labels.is_label(piece):
            words.append(piece)
        else:
            words += [word.strip("'\"") for word in piece.split()]
    return words


def _of_words(words: list[str], labels: Names) -> Listed:
    """Read the words as a vector of flags if they can only be that, and otherwise as names."""
    codes = [labels.code(word) for word in words if labels.is_label(word)]
    flags = [flag(word) for word in words]
    all_known = len(codes) == len(words)
    if words and None not in flags:
        could_be_names = all_known and len(set(codes)) == len(codes)
        if len(flags) == len(labels.names) and not could_be_names:
            places = tuple(place for place, is_set in enumerate(flags) if is_set)
            return Listed(places, vector=True)
        if len(set(flags)) < len(flags):
            return Listed(fault=Fault.VECTOR_LENGTH)
    if all_known:
        return Listed(tuple(codes))
    return Listed(tuple(codes), fault=Fault.UNKNOWN)
