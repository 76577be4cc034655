"""Finding the header, if there is one, and where the records start."""

import re

from sharedtask.tasks.labels import flag
from sharedtask.tasks.reading.clues import Clues
from sharedtask.tasks.reading.grid import Row


def trimmed(row: Row) -> Row:
    """A row without the empty cells at its end."""
    end = len(row)
    while end and not row[end - 1].strip():
        end -= 1
    return row[:end]


def is_comment(cell: str) -> bool:
    return cell.lstrip().startswith(("#", "```"))


def find_header(rows: list[Row], total: int, clues: Clues, spaced: bool) -> tuple[Row | None, int]:
    """The header and the position of the first record, given the first of `total` rows."""
    rows = [trimmed(row[1:] if spaced and row[:1] == ["#"] and clues.header_strength(row[1:]) else row) for row in rows]
    records = [n for n, row in enumerate(rows) if clues.is_record(row)]
    first = next((n for n in records if not is_comment(rows[n][0])), records[0] if records else len(rows))
    named = [
        (strength, n <= first, n if n <= first else -n, n)
        for n in range(len(rows))
        if (strength := _strength(rows, n, records, clues, spaced))
    ]
    if named:
        at = max(named)[-1] if records else max(named, key=lambda option: (option[0], -option[-1]))[-1]
        return rows[at], at + 1
    if first == len(rows):
        return (rows[0], 1) if len(rows) > 1 and _pandas_numbers(rows[0]) else (None, 0)
    above = [n for n in range(first) if rows[n]]
    top = above[-1] if above else first
    numbers = list(map(str, range(len(rows[top]))))
    one_too_many = len(numbers) > 1 and rows[top] == numbers and total - 1 == clues.rows
    if one_too_many or (top + 1 < len(rows) and _pandas_numbers(rows[top])):
        return rows[top], top + 1
    start = next((n for n in above if n in records or _resembles(rows[n], rows[first])), first)
    if not above or total == clues.rows:
        return None, 0
    if start == first and len(rows[top]) == len(rows[first]):
        # With no known name it is a header, or a record with a bad label. A run's gold will tell which. In a gold
        # file it is a header only if it stands above numbered ids.
        numbered = len(rows[top]) > 1 and all(re.fullmatch(r"\S*\d\S*", rows[n][0]) for n in records)
        return (rows[top], top + 1) if clues.rows is not None or numbered else (None, top)
    return None, start


def _pandas_numbers(row: Row) -> bool:
    """Whether it is what pandas writes above an index and columns that have no names."""
    return row == ["", *map(str, range(len(row) - 1))]


def _strength(rows: list[Row], at: int, records: list[int], clues: Clues, spaced: bool) -> int:
    """How many column names a row holds, or 0 if its place or shape shows that it is not the header."""
    row, below = rows[at], [row for row in rows[at + 1 : at + 12] if row]
    if not (strength := clues.header_strength(row)):
        return 0
    widths = sorted(map(len, below)) or [len(row)]
    if len(row) == 1 < widths[len(widths) // 2] and not clues.multilabel:
        return 0  # A title.
    if (spaced or is_comment(row[0])) and len(row) > widths[-1]:
        return 0  # A sentence.
    if clues.multilabel and sum(map(clues.is_label, row)) > 1 and not any(map(clues.is_name, row[:1])):
        flags = (cell for other in below[:1] for cell, name in zip(other, row, strict=False) if clues.is_label(name))
        if any(map(clues.is_label, (cell for cell in flags if flag(cell) is None))):
            return 0  # A record that carries every label.
    earlier = [rows[n] for n in records if n < at and len(rows[n]) >= len(row) and not is_comment(rows[n][0])]
    if not earlier and (records or at == 0 or strength > 1 or not any(rows[:at])):
        return strength
    numbered = any(re.search(r"\d", cell) for other in earlier for cell in other if not clues.is_value(cell))
    return strength if strength > 1 and len(earlier) < 3 and not numbered else 0  # Such as "Version,1" above it.


def _resembles(row: Row, record: Row) -> bool:
    """Whether a row starts with an id like the record's, and so is a record with a bad label."""
    shapes = [re.sub(r"\d+", "0", cells[0].strip()) for cells in (row, record)]
    return "0" in shapes[0] and (shapes[0] == shapes[1] or (len(row) == len(record) and " " not in shapes[0]))
