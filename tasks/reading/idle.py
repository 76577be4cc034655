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
    ids = Spans.of(table.columns[item])
    odd = dict(zip(ids.unusual.tolist(), ids[ids.unusual], strict=True))  # A row with a plain id is not blank.
    firsts = zip(odd, Spans.of(table.columns[0])[ids.unusual], strict=True) if text != 0 else ()
    marked = {row: cell.strip() for row, cell in firsts if is_comment(cell)}
    known = set(expected or ()) if any(map(_is_hash_id, marked.values())) else set()
    kinds = {
        "empty row": [row for row, value in odd.items() if not value.strip() and blank(row)],
        "comment": [
            row
            for row, cell in marked.items()
            if cell not in known and not (expected is None and _is_hash_id(cell) and clues.is_record(table.row(row)))
        ],
        "repeated header": [row for row in ids.rows_with(table.header[item]) if table.row(row) == table.header]
        if table.header
        else [],
    }
    notes = [f"skipped {count(len(rows), kind)}" for kind, rows in kinds.items() if rows]
    return sorted({row for rows in kinds.values() for row in rows}), notes


def _is_hash_id(cell: str) -> bool:
    return len(cell.strip()) > 1 and " " not in cell.strip()
