"""The rows of a table that are not records: empty rows, comments and repeated headers."""

from collections.abc import Sequence

from sharedtask.tasks.errors import count
from sharedtask.tasks.reading.clues import Clues
from sharedtask.tasks.reading.header import is_comment
from sharedtask.tasks.reading.table import Table
from sharedtask.tasks.spans import Spans


def idle_rows(
    table: Table, clues: Clues, item: int | None, text: int | None, expected: Sequence[str] | None
) -> tuple[list[int], list[str]]:
    """The rows that are not records. Without ids a blank row keeps its place, unless it is past the end."""

    def blank(row: int) -> bool:
        return not "".join(table.row(row)).strip()

    if item is None:
        keep = clues.rows or (len(table) if clues.multilabel and len(table.columns) == 1 else 0)
        end = len(table)
        while end > keep and blank(end - 1):
            end -= 1
        return list(range(end, len(table))), ["skipped blank lines at the end"] * (end < len(table))
    ids, first = table.columns[item], table.columns[0]
    title = table.header[item] if table.header else ""
    if (spans := Spans.of(ids)).plain and not spans.holds(title):  # Every row has an id, so none can be idle.
        return [], []
    kinds: dict[str, list[int]] = {}
    if not all(map(str.strip, ids)):
        kinds["empty row"] = [row for row, value in enumerate(ids) if not value.strip() and blank(row)]
    if text != 0 and ("#" in (joined := "".join(first)) or "```" in joined):
        known = set(expected or ())
        kinds["comment"] = [
            row
            for row, value in enumerate(first)
            if is_comment(value)
            and value.strip() not in known
            and not (expected is None and _is_hash_id(value) and clues.is_record(table.row(row)))
        ]
    if title and title in ids:
        kinds["repeated header"] = [row for row in range(len(table)) if table.row(row) == table.header]
    notes = [f"skipped {count(len(rows), kind)}" for kind, rows in kinds.items() if rows]
    return sorted({row for rows in kinds.values() for row in rows}), notes


def _is_hash_id(cell: str) -> bool:
    return len(cell.strip()) > 1 and " " not in cell.strip()
