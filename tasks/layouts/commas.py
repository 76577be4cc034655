"""A decimal comma in a file without a header, where it may have been taken for the delimiter."""

import re

from sharedtask.core.errors import refuse
from sharedtask.reading.table import Table
from sharedtask.tasks.layouts.expectation import Expectation
from sharedtask.tasks.layouts.survey import counts_rows, holds_ids

WHOLE_PART = re.compile(r"(?:.*[;|\t])? ?[+-]?\d+", re.DOTALL)
"""What stands before a decimal comma: a whole number, alone or after another delimiter."""
REMEDY = "Write numbers with a decimal point. If these are two columns, name them in a header"


def refuse_cut_numbers(table: Table, expectation: Expectation) -> None:
    """Refuse a table whose last two columns could be the halves of one number, unless the first holds the ids."""
    if not expectation.hints.is_open or table.header is not None:
        return
    if not _is_cut_at_commas(table):
        return
    before = len(table.columns) - 2
    wholes = table.sample(before)
    if not wholes or not all(map(WHOLE_PART.fullmatch, wholes)):
        return
    if not all(map(str.isdecimal, table.sample(before + 1))):
        return
    if all(cell.isdecimal() for cell in wholes) and _is_a_column(table, before, expectation):
        return
    cause = "its last comma could be a decimal comma, or could separate two whole numbers"
    raise refuse(cause, REMEDY, table.name, code="ambiguous-comma")


def _is_cut_at_commas(table: Table) -> bool:
    dialect = table.origin.dialect
    if dialect is None:
        return False
    return dialect.delimiter == "," and len(table.columns) > 1


def _is_a_column(table: Table, column: int, expectation: Expectation) -> bool:
    """Whether a column of whole numbers is there in its own right: by declaration, or as ids or row numbers."""
    for form in expectation.hints.forms:
        is_headerless_csv = not form.header and form.dialect.delimiter == ","
        if is_headerless_csv and form.width == len(table.columns):
            return True
    in_order = sorted(table.columns[column], key=lambda cell: (len(cell), cell))
    return counts_rows(in_order) or holds_ids(table, column, expectation)
