"""From a path, bytes or a Python object to a table of strings."""

import io
import os
import re
from dataclasses import replace
from typing import Any

from sharedtask.tasks import limits
from sharedtask.tasks.errors import refuse
from sharedtask.tasks.reading.archives import is_zip, unwrap
from sharedtask.tasks.reading.clues import Clues
from sharedtask.tasks.reading.dialect import cut_text
from sharedtask.tasks.reading.grid import Grid, unix_lines
from sharedtask.tasks.reading.header import is_comment
from sharedtask.tasks.reading.source import Blob, decode, read_file
from sharedtask.tasks.reading.structured import json_table, object_table
from sharedtask.tasks.reading.table import Table, table_of

Source = Any
"""A path, `-` for standard input, an open file, a Blob, a DataFrame, a Series, a dict, a list or an array."""
BINARY_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old Excel or Word file",
    b"%PDF": "a PDF",
    b"\x93NUMPY": "a NumPy file",
    b"PAR1": "a Parquet file",
    b"Rar!": "a RAR archive",
    b"7z\xbc\xaf": "a 7z archive",
    b"\x80\x04": "a pickle",
    b"\x80\x05": "a pickle",
}
JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*\{)')


def opened(source: Source) -> Source:
    """A path as its bytes, so that it can be read more than once even if it is a pipe."""
    if isinstance(source, io.TextIOBase | io.BufferedIOBase):
        content = source.read(limits.FILE_BYTES + 1)
        limits.enforce(len(content), limits.FILE_BYTES, "bytes", "the open file")
        return Blob("the open file", content.encode() if isinstance(content, str) else content)
    return read_file(source) if isinstance(source, str | os.PathLike) else source


def read_table(source: Source, clues: Clues, name: str = "the table") -> Table:
    """`name` is what messages call a source that is not a file."""
    source = opened(source)
    table = _file_table(source, clues) if isinstance(source, Blob) else object_table(name, source, clues)
    limits.enforce(len(table), limits.ROWS, "rows", table.name)
    if not any(cell.strip() for column in table.columns for cell in column):
        raise refuse("has a header but no rows" if table.header else "is empty", file=table.name)
    return table


def _file_table(blob: Blob, clues: Clues) -> Table:
    blob = unwrap(blob, clues.files)
    if is_zip(blob):
        from sharedtask.tasks.reading.workbook import workbook_table

        return replace(workbook_table(blob, clues), form=("an Excel workbook",), wrapping=blob.wrapping)
    text, encoding = _text(blob)
    form = (f"encoded as {encoding}",) if encoding else ()
    if _is_json(text, blob.name):
        return replace(json_table(blob.name, text, clues), form=("JSON", *form), wrapping=blob.wrapping)
    grid, dialect = cut_text(text, blob.name, clues)
    if clues.multilabel and dialect.delimiter != " " and _cut_short(grid):  # It would read as an item with no label.
        raise refuse("ends in a row that is cut short, so it may be truncated", "Write it again", blob.name)
    return replace(table_of(blob.name, grid, clues, dialect.delimiter), form=form, wrapping=blob.wrapping)


def _cut_short(grid: Grid) -> bool:
    last = grid.cells[-1]
    lone = len(grid.widths) > 1 and grid.widths[-1] == 1 and (grid.widths[:-1] > 1).all()
    return bool(lone and last.strip() and not is_comment(last))


def _text(blob: Blob) -> tuple[str, str]:
    for magic, kind in BINARY_FORMATS.items():
        if blob.data.startswith(magic):
            raise refuse(f"is a binary file ({kind})", "Save it as CSV", blob.name)
    text, encoding = decode(blob)
    if len(re.findall(r"[\x00-\x08\x0e-\x1a]", text[:4000])) > 2 + len(text[:4000]) / 25:
        raise refuse("is a binary file, or UTF-16 without a byte-order mark", "Save it as CSV in UTF-8", blob.name)
    text = unix_lines(text)
    limits.enforce(text.count("\n"), limits.ROWS + 1, "rows", blob.name)
    return text, encoding


def _is_json(text: str, name: str) -> bool:
    """A line that starts with `[` may be a list of labels or a text, so it is JSON only if more points that way."""
    named = name.casefold().removesuffix(".gz").endswith((".json", ".jsonl", ".ndjson"))
    if JSON_START.match(text) or (named and "{" in text[:200]):
        return True
    if not re.match(r"\s*\[", text):
        return False
    first = text.lstrip().partition("\n")[0].strip()
    return named or first == "[" or first == text.strip()
