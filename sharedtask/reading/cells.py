"""What cells say, whatever column they are in."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence

NUMBER = re.compile(r"[+-]?(\d{1,30}([.,]\d*)?|\.\d+)(e[+-]?\d{1,3})?", re.ASCII)
FLAGS = {"0": False, "1": True, "false": False, "true": True}
NULL = "(null)"
"""Stands for a JSON null, a None or an absent key, where a blank would be read as an answer with no label."""
FIRST_UNSPACED_SCRIPT = "\u0e00"
UNSPACED_SAMPLE = 20
"""How many characters at the start of a cell are looked at for its script."""
EXACT_BELOW = 1e15
"""A float holds every digit of a whole number that is smaller than this."""
TOO_LONG_FOR_A_FLAG = 40


def fold(text: str) -> str:
    """The form in which two spellings of one label are equal: no case, no padding, `1` for `1.0`."""
    text = unicodedata.normalize("NFKC", text).strip().casefold()
    if not NUMBER.fullmatch(text) or "," in text:
        return text
    number = float(text)
    if is_exact_integer(number):
        return str(int(number))
    return text


def is_exact_integer(number: float) -> bool:
    """Whether a float is whole, and too small to have lost a digit."""
    return number.is_integer() and abs(number) < EXACT_BELOW


def flag(text: str) -> bool | None:
    """True or False for any spelling of 1 or 0, and None for anything else."""
    if text in FLAGS:
        return FLAGS[text]
    if len(text) >= TOO_LONG_FOR_A_FLAG:
        return None
    return FLAGS.get(fold(text))


def is_number(cell: str) -> bool:
    """Whether it is a number in ASCII digits, with a decimal point or a decimal comma."""
    return bool(NUMBER.fullmatch(cell.strip().lower()))


def is_whole(cell: str) -> bool:
    """Whether it is a whole number, however it is spelled: `-3`, `3.0` or `3e2`."""
    return fold(cell).removeprefix("-").isdecimal()


def are_fractions(cells: Sequence[str]) -> bool:
    """Whether all are numbers, and some are not whole."""
    return all(map(is_number, cells)) and not all(map(is_whole, cells))


def is_sentence(cell: str) -> bool:
    """It has spaces, or is in a script that is written without them."""
    if " " in cell:
        return True
    unspaced = [character for character in cell[:UNSPACED_SAMPLE] if character > FIRST_UNSPACED_SCRIPT]
    return len(unspaced) > 2


def is_comment(cell: str) -> bool:
    """Whether it starts as a comment or a Markdown code fence does."""
    return cell.lstrip().startswith(("#", "```"))


def digit_pattern(cell: str) -> str:
    """The cell with every run of digits as one 0, so that the ids of one file look alike."""
    return re.sub(r"\d+", "0", cell.strip())


def count_where(test: Callable[[str], bool], cells: Iterable[str]) -> int:
    """How many of the cells pass a test."""
    return len(list(filter(test, cells)))


def column_numbers(width: int) -> list[str]:
    """What pandas calls columns that have no names: 0, 1, 2 and so on."""
    return [str(column) for column in range(width)]


def padded(row: list[str], width: int) -> list[str]:
    """A row with empty cells added at its end, if it is narrower than `width`."""
    return row + [""] * (width - len(row))


def trimmed(row: list[str]) -> list[str]:
    """A row without the empty cells at its end."""
    end = len(row)
    while end and not row[end - 1].strip():
        end -= 1
    return row[:end]
