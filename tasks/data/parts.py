"""Reading a column that says which items are public and which private."""

from collections.abc import Iterable

from sharedtask.reading.cells import flag
from sharedtask.reading.names import words_of
from sharedtask.tasks.task import PARTS

PART_WORDS = {"public": "public", "pub": "public", "private": "private", "priv": "private", "hidden": "private"}
OTHER_WORDS = {"test", "set", "part", "lb", "leaderboard", "is", "in"}


def part_named(text: str) -> str:
    """The part that a cell such as Public or private_test names, or ""."""
    words = [word for word in words_of(text) if word not in OTHER_WORDS]
    return PART_WORDS.get(words[0], "") if len(words) == 1 else ""


def parts_by_value(name: str, values: Iterable[str]) -> dict[str, str]:
    """The part that each value of a column stands for, or "". A column called is_private may hold flags."""
    flagged = part_named(name)
    parts = {}
    for value in values:
        is_set = flag(value) if flagged else None
        if is_set is None:
            parts[value] = part_named(value)
        else:
            parts[value] = flagged if is_set else next(part for part in PARTS if part != flagged)
    return parts


def has_both_parts(name: str, values: Iterable[str]) -> bool:
    return set(parts_by_value(name, values).values()) >= set(PARTS)
