"""Sniffing the header, if there is one, and where the records start."""

import re

from sharedtask.reading.cells import digit_pattern, flag, is_comment, trimmed
from sharedtask.reading.forms import Row
from sharedtask.reading.hints import Hints

MANY_RECORDS = 3
Start = tuple[Row | None, int]
"""The header, and the position of the first record."""


def sniff_header(rows: list[Row], total: int, hints: Hints, spaced: bool) -> Start:
    """`rows` are the first of `total`. With `spaced`, they were cut at spaces, and so was any sentence among them."""
    rows = [_tidied(row, hints, spaced) for row in rows]
    records = [position for position, row in enumerate(rows) if hints.is_record(row)]
    first = _first_record(rows, records)
    named = _named_header(rows, records, first, hints, spaced)
    if named is not None:
        return rows[named], named + 1
    if records:
        return _unnamed_header(rows, records, first, total, hints)
    if len(rows) > 1 and is_pandas_header(rows[0]):
        return rows[0], 1
    return None, 0


def is_pandas_header(row: Row) -> bool:
    """Whether it is what pandas writes above an index and columns that have no names."""
    return row == ["", *map(str, range(len(row) - 1))]


def _tidied(row: Row, hints: Hints, spaced: bool) -> Row:
    if spaced and row[:1] == ["#"] and hints.header_strength(row[1:]):
        row = row[1:]
    elif hints.several and len(row) > 1 and row[0].startswith("#") and not hints.is_label(row[0]):
        uncommented = [row[0].removeprefix("#").strip(), *row[1:]]  # As NumPy writes a header of labels.
        if hints.is_label(uncommented[0]) and hints.header_strength(uncommented):
            row = uncommented
    return trimmed(row)


def _first_record(rows: list[Row], records: list[int]) -> int:
    for position in records:
        if not is_comment(rows[position][0]):
            return position
    return records[0] if records else len(rows)


def _named_header(rows: list[Row], records: list[int], first: int, hints: Hints, spaced: bool) -> int | None:
    """The row with the most column names. Of equals, the one nearest the records, and above them if possible."""
    strengths = {}
    for position, row in enumerate(rows):
        strength = hints.header_strength(row)
        if not strength or not _has_header_shape(rows, position, hints, spaced):
            continue
        if _has_header_place(rows, position, strength, records, hints):
            strengths[position] = strength
    if not strengths:
        return None
    most = max(strengths.values())
    strongest = [position for position, strength in strengths.items() if strength == most]
    above = [position for position in strongest if position <= first]
    if records and above:
        return above[-1]
    return strongest[0]


def _has_header_shape(rows: list[Row], position: int, hints: Hints, spaced: bool) -> bool:
    row = rows[position]
    below = [other for other in rows[position + 1 : position + 12] if other]
    if not below:
        return True
    widths = sorted(map(len, below))
    if len(row) == 1 and widths[len(widths) // 2] > 1 and not hints.several:
        return False  # A title.
    if (spaced or is_comment(row[0])) and len(row) > widths[-1]:
        return False  # A sentence.
    if hints.several and sum(map(hints.is_label, row)) > 1 and not hints.is_name(row[0]):
        under_labels = [cell for cell, name in zip(below[0], row, strict=False) if hints.is_label(name)]
        if any(hints.is_label(cell) and flag(cell) is None for cell in under_labels):
            return False  # A record that carries every label.
    return True


def _has_header_place(rows: list[Row], position: int, strength: int, records: list[int], hints: Hints) -> bool:
    """Nothing but titles and remarks may stand above a header."""
    earlier = [rows[record] for record in records if record < position]
    earlier = [row for row in earlier if not is_comment(row[0])]
    if len(earlier) >= MANY_RECORDS:
        return False
    earlier = [row for row in earlier if len(row) >= len(rows[position])]
    if not earlier:
        return bool(records) or strength > 1 or not any(rows[:position])
    has_ids = any(re.search(r"\d", cell) for row in earlier for cell in row if not hints.is_answer(cell))
    return strength > 1 and not has_ids  # A remark such as "Version,1" reads as a record.


def _unnamed_header(rows: list[Row], records: list[int], first: int, total: int, hints: Hints) -> Start:
    """With no known name in it, what stands above the records is a title, a header, or a record with a bad label."""
    above = [position for position in range(first) if rows[position]]
    top = above[-1] if above else first
    if top + 1 < len(rows) and is_pandas_header(rows[top]):
        return rows[top], top + 1
    is_numbers = len(rows[top]) > 1 and rows[top] == list(map(str, range(len(rows[top]))))
    if is_numbers and total - 1 == hints.rows:  # pandas again, without its index.
        return rows[top], top + 1
    if above and rows[top] == ["0"] and len(rows[first]) == 1:  # And again, above one column in which 0 is no label.
        return rows[top], top + 1
    if not above or total == hints.rows:
        return None, 0
    for position in above:
        if position in records or _resembles(rows[position], rows[first]):
            return None, position
    if len(rows[top]) != len(rows[first]):
        return None, first
    if hints.rows is not None:
        return rows[top], top + 1  # If this run's row was a record, its item will be missed.
    stands_above_ids = len(rows[top]) > 1 and all(re.fullmatch(r"\S*\d\S*", rows[n][0]) for n in records)
    if stands_above_ids:
        return rows[top], top + 1
    return None, top


def _resembles(row: Row, record: Row) -> bool:
    """Whether a row starts with an id like the record's, and so is a record with a bad label."""
    pattern = digit_pattern(row[0])
    if "0" not in pattern:
        return False
    return pattern == digit_pattern(record[0]) or (len(row) == len(record) and " " not in pattern)
