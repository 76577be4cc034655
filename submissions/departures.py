"""How a run's file differs from the official form. Each difference is read all the same, and noted."""

from collections.abc import Iterator

from sharedtask.core.errors import listing
from sharedtask.core.wording import Note
from sharedtask.reading.dialect import DELIMITERS
from sharedtask.reading.table import Origin
from sharedtask.submissions.official import FILE_TYPES
from sharedtask.tasks.data.records import Records
from sharedtask.tasks.task import Format

MOST_COLUMNS_LISTED = 12


def departures(form: Format, records: Records) -> Iterator[Note]:
    """How the file's form differs from the official one. A run held in memory has no form."""
    origin = records.table.origin
    if not origin.type:
        return
    if origin.type != form.type:
        yield Note(FILE_TYPES[origin.type], code="other-file-type")
    if origin.encoding:
        yield Note(f"encoded as {origin.encoding}", code="not-utf8")
    yield from _in_packing(form, origin)
    if origin.type != form.type or (records.table.roles and not origin.written) or origin.type == "trec":
        return
    if origin.dialect:
        yield from _in_delimited_text(form, records, origin.dialect.delimiter)
    elif origin.written and origin.type == "json-by-id":
        return
    elif sorted(origin.written.names if origin.written else records.layout.names) != sorted(form.columns):
        yield from _in_column_names(form, records)


def _in_packing(form: Format, origin: Origin) -> Iterator[Note]:
    """The official packing is a zip with the one file at its top."""
    if not origin.wrapping:
        return
    member = origin.wrapping[0]
    is_nested = len(origin.wrapping) > 1 or "/" in member
    if origin.beside:
        taken = origin.wrapping[-1]
        yield Note(f"took {taken} from the archive, and passed over {listing(origin.beside)}", code="other-members")
    elif is_nested or member == "gzip":
        yield Note(f"unpacked from {listing(origin.wrapping)}", code="other-packing")
    elif form.file and member != form.file:
        yield Note(f"the file in the zip is not named {form.file}", code="other-file-name")


def _in_delimited_text(form: Format, records: Records, delimiter: str) -> Iterator[Note]:
    table = records.table
    if delimiter != form.delimiter and len(table.columns) > 1:
        yield Note(f"separated by {DELIMITERS.get(delimiter, delimiter)}", code="other-delimiter")
    has_header = table.origin.written.has_header if table.origin.written else table.header is not None
    if form.header and not has_header:
        yield Note("no header", code="no-header")
    elif has_header and not form.header:
        yield Note("a header", code="unwanted-header")
    else:
        yield from _in_column_names(form, records)


def _in_column_names(form: Format, records: Records) -> Iterator[Note]:
    names = records.table.header or records.layout.names
    if written := records.table.origin.written:
        names = written.names
    if names != form.columns:
        yield Note(f"columns other than {listing(form.columns, MOST_COLUMNS_LISTED)}", code="other-columns")
