"""Sniffing the header, if there is one, and where the records start."""

import re

from sharedtask.reading.cells import column_numbers, count_where, digit_pattern, flag, is_comment, trimmed
from sharedtask.reading.forms import Row
from sharedtask.reading.hints import Hints

MANY_RECORDS = 3
"""A row that has this many records above it is no header."""
ROWS_COMPARED = 11
"""How many of the rows below a possible header it is compared with."""
Start = tuple[Row | None, int]
"""The header, and the position of the first record."""


def sniff_header(rows: list[Row], total: int, hints: Hints, spaced: bool) -> Start:
    """The header and the start of the records, from `rows`, which are the first of `total`.

    With `spaced`, they were cut at spaces, and so was any sentence among them.
    """
    preamble = _preamble(rows) if hints.is_open else 0
    if preamble:
        header, start = sniff_header(rows[preamble:], total - preamble, hints, spaced)
        return header, preamble + start
    rows = [trimmed(_uncommented(row, hints, spaced)) for row in rows]
    records = [position for position, row in enumerate(rows) if hints.is_record(row)]
    first = _first_record(rows, records)
    named = _named_header(rows, records, first, hints, spaced)
    if named is not None:
        return _header_at(rows, named)
    if records:
        return _unnamed_header(rows, records, first, total, hints)
    if len(rows) > 1 and is_pandas_header(rows[0]):
        return _header_at(rows, 0)
    return None, 0


def _preamble(rows: list[Row]) -> int:
    """How many lines of one cell stand above a table of several columns. A model's size there is no answer."""
    widths = [len(row) for row in rows]
    lines = next((position for position, width in enumerate(widths) if width > 1), 0)
    table = [width for width in widths[lines:] if width > 1]
    if len(table) <= len(rows) / 2:
        return 0
    return lines


def is_pandas_header(row: Row) -> bool:
    """Whether it is what pandas writes above an index and columns that have no names."""
    return row == ["", *column_numbers(len(row) - 1)]


def _header_at(rows: list[Row], position: int) -> Start:
    return rows[position], position + 1


def _uncommented(row: Row, hints: Hints, spaced: bool) -> Row:
    """A header that is written as a comment, without its mark. Any other row is returned as it is."""
    if not row or not row[0].startswith("#"):
        return row
    mark_is_a_cell = spaced and row[0] == "#"
    if mark_is_a_cell and hints.header_strength(row[1:]):
        return row[1:]
    may_name_labels = hints.several and len(row) > 1
    if not may_name_labels or hints.is_label(row[0]):
        return row
    uncommented = [row[0].removeprefix("#").strip(), *row[1:]]  # As NumPy writes a header of labels.
    if hints.is_label(uncommented[0]) and hints.header_strength(uncommented):
        return uncommented
    return row


def _first_record(rows: list[Row], records: list[int]) -> int:
    """The position of the first record, one that is no comment if possible. With none, the end of the rows."""
    if not records:
        return len(rows)
    for position in records:
        if not is_comment(rows[position][0]):
            return position
    return records[0]


def _named_header(rows: list[Row], records: list[int], first: int, hints: Hints, spaced: bool) -> int | None:
    """The row with the most column names. Of equals, the one nearest the records, and above them if possible."""
    strengths = _possible_headers(rows, records, hints, spaced)
    if not strengths:
        return None
    strongest = _strongest(strengths)
    above = [position for position in strongest if position <= first]
    if records and above:
        return above[-1]
    return strongest[0]


def _possible_headers(rows: list[Row], records: list[int], hints: Hints, spaced: bool) -> dict[int, int]:
    """The strength of each row that has a header's names, shape and place, by its position."""
    strengths = {}
    for position, row in enumerate(rows):
        strength = hints.header_strength(row)
        if not strength:
            continue
        if not _has_header_shape(rows, position, hints, spaced):
            continue
        if _has_header_place(rows, position, strength, records, hints):
            strengths[position] = strength
    return strengths


def _strongest(strengths: dict[int, int]) -> list[int]:
    most = max(strengths.values())
    return [position for position, strength in strengths.items() if strength == most]


def _has_header_shape(rows: list[Row], position: int, hints: Hints, spaced: bool) -> bool:
    """Whether the rows below allow it to be a header. A title, a sentence or a record may hold known names too."""
    row = rows[position]
    following = rows[position + 1 : position + 1 + ROWS_COMPARED]
    below = [other for other in following if other]
    if not below:
        return True
    if _is_title(row, below, hints):
        return False
    if _is_prose(row, below, spaced):
        return False
    return not _is_record_of_many_labels(row, below[0], hints)


def _is_title(row: Row, below: list[Row], hints: Hints) -> bool:
    """One cell above wider rows. Where an item has several labels, those may be lists in a single column."""
    if len(row) != 1 or hints.several:
        return False
    widths = sorted(map(len, below))
    median_width = widths[len(widths) // 2]
    return median_width > 1


def _is_prose(row: Row, below: list[Row], spaced: bool) -> bool:
    """A sentence that was cut into more cells than any row of the table has."""
    may_be_prose = spaced or is_comment(row[0])
    return may_be_prose and len(row) > max(map(len, below))


def _is_record_of_many_labels(row: Row, next_row: Row, hints: Hints) -> bool:
    """Columns that are named after labels hold flags. Labels under labels show that both rows are records."""
    if not hints.several or hints.is_name(row[0]):
        return False
    if count_where(hints.is_label, row) < 2:
        return False
    under_labels = [cell for cell, name in zip(next_row, row, strict=False) if hints.is_label(name)]
    return any(hints.is_label(cell) and flag(cell) is None for cell in under_labels)


def _has_header_place(rows: list[Row], position: int, strength: int, records: list[int], hints: Hints) -> bool:
    """Nothing but titles and remarks may stand above a header."""
    records_above = [rows[record] for record in records if record < position]
    records_above = [row for row in records_above if not is_comment(row[0])]
    if len(records_above) >= MANY_RECORDS:
        return False
    as_wide = [row for row in records_above if len(row) >= len(rows[position])]
    has_several_names = strength > 1
    if as_wide:  # A remark such as "Version,1" reads as a record, but it has no id.
        return has_several_names and not any(_has_id(row, hints) for row in as_wide)
    if records or has_several_names:
        return True
    return not any(rows[:position])  # One name, with no records to bear it out, counts only at the very top.


def _has_id(row: Row, hints: Hints) -> bool:
    """Whether a cell other than the answers has a digit in it."""
    return any(re.search(r"\d", cell) for cell in row if not hints.is_answer(cell))


def _unnamed_header(rows: list[Row], records: list[int], first: int, total: int, hints: Hints) -> Start:
    """With no known name in it, what stands above the records is a title, a header, or a record with a bad label."""
    above = [position for position in range(first) if rows[position]]
    candidate = above[-1] if above else first
    if _is_numbered_by_pandas(rows, candidate, first, total, hints):
        return _header_at(rows, candidate)
    every_row_is_needed = total == hints.rows
    if not above or every_row_is_needed:
        return None, 0
    for position in above:
        if position in records or _resembles(rows[position], rows[first]):
            return None, position
    is_title = len(rows[candidate]) != len(rows[first])
    if is_title:
        return None, first
    is_run = hints.rows is not None  # If a run's row was a record after all, its item is reported as missing.
    if is_run or _stands_above_ids(rows, candidate, records):
        return _header_at(rows, candidate)
    return None, candidate


def _is_numbered_by_pandas(rows: list[Row], position: int, first: int, total: int, hints: Hints) -> bool:
    """Whether a row is the numbers that pandas gives to columns without names, with its index or without."""
    row = rows[position]
    has_rows_below = position + 1 < len(rows)
    if has_rows_below and is_pandas_header(row):
        return True
    if row != column_numbers(len(row)):
        return False
    if len(row) > 1:  # "0,1" may be a record, so it is a header only if the run has one row too many.
        return total - 1 == hints.rows
    above_the_records = position < first  # So 0 is no label here.
    return above_the_records and len(rows[first]) == 1


def _stands_above_ids(rows: list[Row], position: int, records: list[int]) -> bool:
    """Whether a row has several cells, and every record starts with one word that has a digit in it."""
    if len(rows[position]) < 2:
        return False
    return all(re.fullmatch(r"\S*\d\S*", rows[record][0]) for record in records)


def _resembles(row: Row, record: Row) -> bool:
    """Whether a row starts with an id like the record's, and so is a record with a bad label."""
    pattern = digit_pattern(row[0])
    if "0" not in pattern:
        return False
    if pattern == digit_pattern(record[0]):
        return True
    is_one_word = " " not in pattern
    return is_one_word and len(row) == len(record)
