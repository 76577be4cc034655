"""Reading a column that says which items are public and which private."""

from collections.abc import Iterable

from sharedtask.reading.cells import flag
from sharedtask.reading.names import words_of
from sharedtask.tasks.task import PARTS

PART_WORDS = {"public": "public", "pub": "public", "private": "private", "priv": "private", "hidden": "private"}
OPPOSITE = {"public": "private", "private": "public"}
OTHER_WORDS = {"test", "set", "part", "lb", "leaderboard", "is", "in"}


def part_named(text: str) -> str:
    """The part that a cell such as Public or private_test names, or ""."""
    words = [word for word in words_of(text) if word not in OTHER_WORDS]
    if len(words) != 1:
        return ""
    return PART_WORDS.get(words[0], "")


def parts_by_value(name: str, values: Iterable[str]) -> dict[str, str]:
    """The part that each value of a column stands for, or "". A column called is_private may hold flags."""
    flagged_part = part_named(name)
    return {value: _part_of(value, flagged_part) for value in values}


def _part_of(value: str, flagged_part: str) -> str:
    is_set = flag(value)
    if not flagged_part or is_set is None:
        return part_named(value)
    if is_set:
        return flagged_part
    return OPPOSITE[flagged_part]


def has_both_parts(name: str, values: Iterable[str]) -> bool:
    """Whether the values of a column of this name say both public and private."""
    return set(parts_by_value(name, values).values()) >= set(PARTS)
