"""From a path, bytes or a Python object to a table of strings."""

import io
import os
import re
from dataclasses import replace
from typing import Any

from sharedtask.core import limits
from sharedtask.core.errors import refuse
from sharedtask.reading.archives import is_zip, unwrap
from sharedtask.reading.cells import is_comment
from sharedtask.reading.forms import Dialect
from sharedtask.reading.grid import HEAD_ROWS, Grid, cut, cut_verbatim, first_lines, unix_lines
from sharedtask.reading.hints import Hints
from sharedtask.reading.shape import Shape, declared_shape
from sharedtask.reading.sniffer import Sniffer
from sharedtask.reading.source import Blob, Decoded, decode, read_file
from sharedtask.reading.table import Origin, Table, table_of

Source = Any
"""A path, `-` for standard input, an open file, a Blob, a Table, a DataFrame, a Series, a dict, a list or an array."""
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
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
JSON_BRACE_WITHIN = 200
"""In a file that is named as JSON, a brace among this many characters at its start bears the name out."""
BINARY_SAMPLE = 4000
STRAY_CONTROLS = 2
CHARACTERS_PER_CONTROL = 25
"""A text may have STRAY_CONTROLS control characters in its sample, and one more for this many characters."""
BY_HINTS = Sniffer()


class OwnForms:
    """Forms of file that only the caller knows. This one knows none."""

    def of_text(self, name: str, text: str) -> Table | None:
        """The table in a text that has such a form, with the type of its origin."""
        return None

    def reshaped(self, value: Any) -> Any:
        """An object, or the content of a JSON file, in a shape that makes a table."""
        return value


NO_OWN_FORMS = OwnForms()


def opened(source: Source) -> Source:
    """A path or an open file as its bytes. Anything else is returned as it is."""
    if isinstance(source, io.TextIOBase | io.BufferedIOBase):
        content = source.read(limits.FILE_BYTES + 1)
        limits.enforce(len(content), limits.FILE_BYTES, "bytes", "the open file")
        data = content.encode() if isinstance(content, str) else content
        return Blob("the open file", data)
    if isinstance(source, str | os.PathLike):
        return read_file(source)
    return source


def read_table(
    source: Source, hints: Hints, name: str = "the table", sniffer: Sniffer = BY_HINTS, own: OwnForms = NO_OWN_FORMS
) -> Table:
    """The table in any source, which must have rows. `name` is what messages call a source that is not a file."""
    source = opened(source)
    if isinstance(source, Table):
        table = source
    elif isinstance(source, Blob):
        table = _file_table(source, hints, sniffer, own)
    else:
        from sharedtask.reading.structured import object_table

        table = object_table(name, own.reshaped(source), hints)
    limits.enforce(len(table), limits.ROWS, "rows", table.name)
    if any(table.is_filled(column) for column in range(len(table.columns))):
        return table
    if table.header and not table.roles:
        raise refuse("has a header but no rows", file=table.name, code="no-rows")
    raise refuse("is empty", file=table.name, code="empty-file")


def _file_table(blob: Blob, hints: Hints, sniffer: Sniffer, own: OwnForms) -> Table:
    blob = unwrap(blob, hints.member, hints.topic)
    if is_zip(blob):
        from sharedtask.reading.workbook import workbook_table

        table = workbook_table(blob, hints, sniffer)
        return replace(table, origin=Origin("xlsx", wrapping=blob.wrapping, beside=blob.beside))
    decoded = _text(blob, hints.encoding)
    text = unix_lines(decoded.text)
    limits.enforce(text.count("\n"), limits.ROWS + 1, "rows", blob.name)
    table = own.of_text(blob.name, text) or _text_table(blob.name, text, hints, sniffer, own, decoded.text)
    origin = table.origin._replace(
        encoding=decoded.encoding, encoding_guessed=decoded.guessed, wrapping=blob.wrapping, beside=blob.beside
    )
    return replace(table, origin=origin)


def _text_table(name: str, text: str, hints: Hints, sniffer: Sniffer, own: OwnForms, original: str) -> Table:
    if not is_json(text, name):
        return _delimited_table(name, text, hints, sniffer, original)
    from sharedtask.reading.json_text import json_table

    return json_table(name, text, hints, own.reshaped)


def _delimited_table(name: str, text: str, hints: Hints, sniffer: Sniffer, original: str) -> Table:
    """Only the first lines are ever cut in more than one way. The `original` text has its own line endings."""
    sample = first_lines(text)
    dialect, shape = _declared(name, sample, hints)
    if dialect is None:
        dialect = sniffer.dialect(sample, name, hints)
    grid = cut_verbatim(original, dialect) if hints.verbatim else None
    if grid is None:
        grid = cut(text, dialect, name, hints.is_answer)
    # Where an item may have no label, a row that is cut short would read as one. Between spaces, it is written so.
    could_hide_truncation = hints.several and dialect.delimiter != " " and not hints.may_lack_rows
    if could_hide_truncation and _is_cut_short(grid):
        cause = "ends in a row that is cut short, so it may be truncated"
        raise refuse(cause, "Write it again", name, code="truncated-row")
    if shape is None:
        shape = sniffer.shape(grid, hints, dialect.delimiter)
    table = table_of(name, grid, shape, hints, dialect.delimiter)
    return replace(table, origin=Origin("delimited", dialect))


def _declared(name: str, sample: str, hints: Hints) -> tuple[Dialect, Shape] | tuple[None, None]:
    """The dialect and shape of the first declared form that the file has."""
    for form in hints.forms:
        rows = cut(sample, form.dialect, name, hints.is_answer).head(HEAD_ROWS)
        if shape := declared_shape(rows, form, hints):
            return form.dialect, shape
    return None, None


def _is_cut_short(grid: Grid) -> bool:
    """Whether the last row alone is a single cell, and is neither blank nor a comment."""
    if len(grid.widths) < 2 or grid.widths[-1] > 1:
        return False
    if not (grid.widths[:-1] > 1).all():
        return False
    last = grid.cells[-1]
    return bool(last.strip()) and not is_comment(last)


def _text(blob: Blob, encoding: str) -> Decoded:
    """The decoded file. A code page would decode any bytes, so binary files are refused here."""
    for magic, description in BINARY_FORMATS.items():
        if blob.data.startswith(magic):
            raise refuse(f"is a binary file ({description})", "Save it as CSV", blob.name, code="binary-file")
    decoded = decode(blob, encoding)
    if _has_many_controls(decoded.text[:BINARY_SAMPLE]):
        cause = "is a binary file, or UTF-16 without a byte-order mark"
        raise refuse(cause, "Save it as CSV in UTF-8", blob.name, code="not-text")
    return decoded


def _has_many_controls(sample: str) -> bool:
    controls = re.findall(r"[\x00-\x08\x0e-\x1a]", sample)
    return len(controls) > STRAY_CONTROLS + len(sample) / CHARACTERS_PER_CONTROL


def is_named_json(name: str) -> bool:
    """Whether a file's name says that it is JSON or JSON Lines."""
    return name.casefold().removesuffix(".gz").endswith(JSON_SUFFIXES)


def is_json(text: str, name: str) -> bool:
    """A line that starts with `[` may be a list of labels or a text, so it is JSON only if more points that way."""
    if JSON_START.match(text):
        return True
    if is_named_json(name) and "{" in text[:JSON_BRACE_WITHIN]:
        return True
    if not re.match(r"\s*\[", text):
        return False
    if is_named_json(name):
        return True
    first_line = text.lstrip().partition("\n")[0].strip()
    return first_line == "[" or first_line == text.strip()
