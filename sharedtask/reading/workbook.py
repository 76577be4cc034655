"""A table from an Excel workbook."""

import io
import re

from sharedtask.core import limits
from sharedtask.core.errors import Problem, SharedTaskError, refuse
from sharedtask.reading.archives import members_of
from sharedtask.reading.grid import grid_of
from sharedtask.reading.hints import Hints
from sharedtask.reading.sniffer import Sniffer
from sharedtask.reading.source import Blob
from sharedtask.reading.structured import cell
from sharedtask.reading.table import Table, table_of


def workbook_table(blob: Blob, hints: Hints, sniffer: Sniffer) -> Table:
    """The one sheet that holds labels. Sheets of notes beside it are ignored."""
    tables = {}
    for title, rows in _sheets(blob).items():
        if rows:
            grid = grid_of((line, list(map(cell, row))) for line, row in enumerate(rows, 1))
            tables[title] = table_of(blob.name, grid, sniffer.shape(grid, hints), hints.is_answer)
    labelled = {title: table for title, table in tables.items() if _has_answers(table, hints)}
    if not (candidates := labelled or tables):
        raise refuse("is empty", file=blob.name)
    if len(candidates) > 1:
        cause = f"has {len(candidates)} sheets that could each be the table"
        raise SharedTaskError(Problem(cause, "Keep only one", blob.name, examples=list(candidates)))
    return next(iter(candidates.values()))


def _has_answers(table: Table, hints: Hints) -> bool:
    most = max(sum(map(hints.is_answer, table.sample(column))) for column in range(len(table.columns)))
    return 2 * most > min(len(table), 100)


def _sheets(blob: Blob) -> dict[str, list[list[object]]]:
    _check_size(blob)
    try:
        from python_calamine import CalamineWorkbook
    except ImportError as error:  # A Codabench worker has no workbook reader.
        raise refuse("is a workbook, which cannot be read here", "Save it as CSV", blob.name) from error
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(blob.data))
        return {
            title: [
                list(row)
                for row in book.get_sheet_by_name(title, load_merged_cells=False).to_python(skip_empty_area=False)
            ]
            for title in book.sheet_names
        }
    except (KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:  # A panic in the Rust reader does not derive from Exception.
        raise refuse("is a damaged workbook", "Save it again, or as CSV", blob.name) from error


def _check_size(blob: Blob) -> None:
    """The reader allocates the whole rectangle up to the farthest cell, so measure that first."""
    size = cells = 0
    for read in members_of(blob).values():
        xml = read().data
        limits.enforce(size := size + len(xml), limits.FILE_BYTES, "unpacked bytes", blob.name)
        letters = set(re.findall(rb"""\sr=["']([A-Za-z]{1,7})\d""", xml))
        columns = max((sum((mark % 32) * 26**n for n, mark in enumerate(name[::-1])) for name in letters), default=0)
        rows = max(map(int, re.findall(rb"""\sr=["'][A-Za-z]*(\d{1,12})""", xml)), default=0)
        limits.enforce(cells := cells + rows * max(columns, 1), limits.CELLS // 3, "workbook cells", blob.name)
