"""A table from an Excel workbook."""

import io
import re

from sharedtask.core import limits
from sharedtask.core.errors import Problem, SharedTaskError, refuse
from sharedtask.reading.archives import members_of
from sharedtask.reading.cells import count_where
from sharedtask.reading.grid import grid_of
from sharedtask.reading.hints import Hints
from sharedtask.reading.sniffer import Sniffer
from sharedtask.reading.source import Blob
from sharedtask.reading.structured import cell
from sharedtask.reading.table import Table, table_of

ROWS_JUDGED = 100
COLUMN_REFERENCE = rb"""\sr=["']([A-Za-z]{1,7})\d"""
ROW_REFERENCE = rb"""\sr=["'][A-Za-z]*(\d{1,12})"""
"""The letters and the digits of a reference in a workbook's XML, such as r="AB12"."""
LETTERS = 26


def workbook_table(blob: Blob, hints: Hints, sniffer: Sniffer) -> Table:
    """The one sheet that holds labels. Sheets of notes beside it are ignored."""
    tables = {}
    for title, rows in _worksheets(blob).items():
        if rows:
            grid = grid_of((line, list(map(cell, row))) for line, row in enumerate(rows, 1))
            tables[title] = table_of(blob.name, grid, sniffer.shape(grid, hints), hints)
    labelled = {title: table for title, table in tables.items() if _has_answers(table, hints)}
    candidates = labelled or tables
    if not candidates:
        raise refuse("is empty", file=blob.name, code="empty-file")
    if len(candidates) > 1:
        cause = f"has {len(candidates)} sheets that could each be the table"
        problem = Problem(cause, "Keep only one", blob.name, examples=list(candidates), code="several-worksheets")
        raise SharedTaskError(problem)
    return next(iter(candidates.values()))


def _has_answers(table: Table, hints: Hints) -> bool:
    """Whether some column has more answers than half of the rows judged."""
    samples = [table.sample(column) for column in range(len(table.columns))]
    most = max(count_where(hints.is_answer, sample) for sample in samples)
    return 2 * most > min(len(table), ROWS_JUDGED)


def _worksheets(blob: Blob) -> dict[str, list[list[object]]]:
    """The rows of each worksheet, by its title."""
    _check_size(blob)
    try:
        from python_calamine import CalamineWorkbook
    except ImportError as error:  # A Codabench worker has no workbook reader.
        cause = "is a workbook, which cannot be read here"
        raise refuse(cause, "Save it as CSV", blob.name, code="no-workbook-reader") from error
    worksheets: dict[str, list[list[object]]] = {}
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(blob.data))
        for title in book.sheet_names:
            rows = book.get_sheet_by_name(title, load_merged_cells=False).to_python(skip_empty_area=False)
            worksheets[title] = [list(row) for row in rows]
    except (KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:  # A panic in the Rust reader does not derive from Exception.
        remedy = "Save it again, or as CSV"
        raise refuse("is a damaged workbook", remedy, blob.name, code="damaged-workbook") from error
    return worksheets


def _check_size(blob: Blob) -> None:
    """The reader allocates the whole rectangle up to the farthest cell, so measure that first."""
    size = 0
    cells = 0
    for read in members_of(blob).values():
        xml = read().data
        size += len(xml)
        limits.enforce(size, limits.FILE_BYTES, "unpacked bytes", blob.name)
        cells += _rectangle_size(xml)
        limits.enforce(cells, limits.OBJECT_CELLS, "workbook cells", blob.name)


def _rectangle_size(xml: bytes) -> int:
    """How many cells lie between A1 and the farthest row and column that the XML refers to."""
    column_names = set(re.findall(COLUMN_REFERENCE, xml))
    columns = max(map(_column_number, column_names), default=1)
    rows = max(map(int, re.findall(ROW_REFERENCE, xml)), default=0)
    return rows * columns


def _column_number(letters: bytes) -> int:
    """1 for A, 26 for Z, 27 for AA and so on."""
    number = 0
    for letter in letters.upper():
        digit = letter - ord("A") + 1
        number = number * LETTERS + digit
    return number
