"""Reading one of the organiser's files as named columns, before anything is known of the task."""

import re
from dataclasses import dataclass, replace

from sharedtask.core.errors import refuse
from sharedtask.core.wording import option
from sharedtask.organising.guessing.columns import Column
from sharedtask.organising.guessing.headers import header_and_records, header_and_texts
from sharedtask.organising.guessing.questions import InitOptions, Question
from sharedtask.organising.guessing.shapes import ONE_TEXT_A_LINE, WITHOUT_HEADER, WITHOUT_LABELS
from sharedtask.reading.archives import unwrap
from sharedtask.reading.cells import is_comment
from sharedtask.reading.forms import Row
from sharedtask.reading.hints import Hints
from sharedtask.reading.names import key_of
from sharedtask.reading.reader import read_table
from sharedtask.reading.sniffer import Sniffer
from sharedtask.reading.source import Blob
from sharedtask.reading.table import Origin, Table
from sharedtask.tasks.data.texts import depends_on_code_page

OFFERED_ENCODINGS = (
    "windows-1252",
    "windows-1256",
    "windows-1250",
    "windows-1251",
    "windows-1253",
    "windows-1254",
    "windows-1255",
    "windows-1257",
    "cp874",
    "gbk",
    "big5",
    "cp932",
    "cp949",
    "mac-roman",
)
BEYOND_ASCII = re.compile(rb"[A-Za-z]{0,8}[\x80-\xff][^,;\t\r\n\"]{0,14}")
"""A byte that is not ASCII, with the start of its word and a little more of its cell."""


@dataclass(frozen=True)
class DataFile:
    """The records of one file. `encoding` is set where the organiser has named a code page."""

    name: str
    columns: list[Column]
    has_header: bool
    origin: Origin
    encoding: str = ""

    def column_named(self, name: str) -> Column | None:
        """The column with this title, whatever its case. Two of them are refused."""
        matches = [column for column in self.columns if key_of(column.title) == key_of(name)]
        if len(matches) > 1:
            cause = f"has {len(matches)} columns named {name!r}"
            raise refuse(cause, "Give each a name of its own", self.name, code="repeated-column")
        return matches[0] if matches else None

    def take(self, rows: list[int]) -> DataFile:
        """The file with only the rows at these positions."""
        columns = []
        for column in self.columns:
            cells = [column.cells[row] for row in rows]
            columns.append(replace(column, cells=cells))
        return replace(self, columns=columns)


def read_data_file(blob: Blob, options: InitOptions, *, as_lines: bool = False) -> DataFile:
    """Read a file, and ask for its encoding if that matters. With `as_lines`, each line is one text."""
    data = _read(blob, options, as_lines)
    if not data.origin.encoding_guessed:
        return data
    if not any(depends_on_code_page([column.name, *column.values]) for column in data.columns):
        return data
    answer = options.ask(encoding_question(blob, optional=True))
    if not answer:
        return data
    encoding = OFFERED_ENCODINGS[answer[0]]
    return _read(blob, replace(options, encoding=encoding), as_lines)


def encoding_question(blob: Blob, *, optional: bool) -> Question:
    """Which encoding a file is in. The choices show the same few bytes as each encoding reads them."""
    match = BEYOND_ASCII.search(unwrap(blob).data)
    excerpt = match[0] if match else b""
    readings = [f"{encoding}: {excerpt.decode(encoding, errors='replace')}" for encoding in OFFERED_ENCODINGS]
    doubt = "is not UTF-8, and reads differently in each encoding"
    advice = "Name the right one with " + option("encoding") + ", or save the file as UTF-8"
    return Question(blob.name, doubt, readings, advice, optional=optional, code="not-utf8")


def _read(blob: Blob, options: InitOptions, as_lines: bool) -> DataFile:
    named_columns = {key_of(name): "other" for name in options.column_names}
    hints = Hints(roles=named_columns, encoding=options.encoding)
    table = read_table(blob, hints, sniffer=_sniffer(options, as_lines))

    rows = _usable_rows(table)
    header: Row | None
    if table.header:
        header = [name.strip() for name in table.header]
    elif as_lines:
        header, rows = header_and_texts(rows)
    else:
        header, rows = header_and_records(table.name, rows, options, hints)
    records = [row for row in rows if row != header]
    if not records:
        raise refuse("has a header but no rows", file=table.name, code="no-rows")

    encoding = options.encoding if _is_in_code_page(table.origin) else ""
    return DataFile(table.name, _columns(header, records), bool(header), table.origin, encoding)


def _sniffer(options: InitOptions, as_lines: bool) -> Sniffer:
    if as_lines:
        return ONE_TEXT_A_LINE
    if options.header is False:
        return WITHOUT_HEADER
    return WITHOUT_LABELS


def _is_in_code_page(origin: Origin) -> bool:
    if not origin.encoding:
        return False
    return not origin.encoding.startswith("UTF")


def _usable_rows(table: Table) -> list[Row]:
    """Without blank rows and comments, and without the rows that unquoted separators have put out of step."""
    overlong = set(table.overlong)
    stripped = [map(str.strip, column) for column in table.columns]
    rows = []
    for line, *row in zip(table.lines.tolist(), *stripped, strict=True):
        if line in overlong or _is_comment_row(row):
            continue
        if any(row):
            rows.append(row)
    if not rows:
        remedy = "Quote the fields that hold the separator"
        raise refuse("has no rows of one width", remedy, table.name, code="unquoted-delimiter")
    return rows


def _is_comment_row(row: Row) -> bool:
    """In a file of one column, what looks like a comment may be a text that starts with a hashtag."""
    if len(row) < 2:
        return False
    return is_comment(row[0]) and not any(row[1:])


def _columns(header: Row | None, records: list[Row]) -> list[Column]:
    """The columns, less those at the end that have neither a name nor a value."""
    names = header or [""] * len(records[0])
    columns = []
    for position, cells in enumerate(zip(*records, strict=True)):
        columns.append(Column(position, names[position], list(cells)))
    while not columns[-1].name and not columns[-1].values:
        columns.pop()
    return columns
