"""What cells say, whatever column they are in."""

import re
import unicodedata
from collections.abc import Sequence

NUMBER = re.compile(r"[+-]?(\d{1,30}([.,]\d*)?|\.\d+)(e[+-]?\d{1,3})?", re.ASCII)
FLAGS = {"0": False, "1": True, "false": False, "true": True}
NULL = "(null)"
"""Stands for a JSON null, a None or an absent key, where a blank would be read as an answer with no label."""
FIRST_UNSPACED_SCRIPT = "\u0e00"


def fold(text: str) -> str:
    """The form in which two spellings of one label are equal: no case, no padding, `1` for `1.0`."""
    text = unicodedata.normalize("NFKC", text).strip().casefold()
    if not NUMBER.fullmatch(text) or "," in text:
        return text
    number = float(text)
    if number.is_integer() and abs(number) < 1e15:
        return str(int(number))
    return text


def flag(text: str) -> bool | None:
    """True or False for any spelling of 1 or 0, and None for anything else."""
    if text in FLAGS:
        return FLAGS[text]
    if len(text) >= 40:
        return None
    return FLAGS.get(fold(text))


def is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell.strip().lower()))


def is_whole(cell: str) -> bool:
    return fold(cell).removeprefix("-").isdecimal()


def are_fractions(cells: Sequence[str]) -> bool:
    """Whether all are numbers, and some are not whole."""
    return all(map(is_number, cells)) and not all(map(is_whole, cells))


def is_sentence(cell: str) -> bool:
    """It has spaces, or is in a script that is written without them."""
    if " " in cell:
        return True
    return sum(character > FIRST_UNSPACED_SCRIPT for character in cell[:20]) > 2


def is_comment(cell: str) -> bool:
    return cell.lstrip().startswith(("#", "```"))


def digit_pattern(cell: str) -> str:
    """The cell with every run of digits as one 0, so that the ids of one file look alike."""
    return re.sub(r"\d+", "0", cell.strip())


def trimmed(row: list[str]) -> list[str]:
    """A row without the empty cells at its end."""
    end = len(row)
    while end and not row[end - 1].strip():
        end -= 1
    return row[:end]
