"""The official form of a run: writing it, and saying how a file departs from it."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from sharedtask.core.errors import listing, refuse
from sharedtask.reading.dialect import DELIMITERS
from sharedtask.reading.table import Origin
from sharedtask.submissions.run import Run
from sharedtask.tasks.data.records import Records
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.layouts.roles import column_roles
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Format, Task

FILE_TYPES = {
    "delimited": "delimited text",
    "xlsx": "an Excel workbook",
    "jsonl": "JSON Lines",
    "json": "JSON",
    "json-by-id": "JSON keyed by id",
}


def for_split(task: Task, split: Split) -> Task:
    """The task with the official form of runs on this split. A given file is told by its ids."""
    for name, spec in task.splits.items():
        if spec.run_format is None:
            continue
        if split.given:
            applies = bool(spec.id_pattern) and all(re.fullmatch(spec.id_pattern, value) for value in split.ids)
        else:
            applies = name == split.name
        if applies:
            return replace(task, format=spec.run_format)
    return task


def official_name(task: Task, split: Split) -> str:
    return for_split(task, split).format.file_name


def official_bytes(task: Task, split: Split, run: Run) -> bytes:
    task = for_split(task, split)
    layout = task.format
    roles = column_roles(task, layout)
    columns = [_column(task, split, run, name, role) for name, role in zip(layout.columns, roles, strict=True)]
    rows = zip(*columns, strict=True)
    if layout.type != "delimited":
        return _json_bytes(layout, roles, rows)
    header = [layout.columns] if layout.header else []
    return delimited([*header, *rows], layout.delimiter, layout.quoting)


def delimited(rows: Iterable[Sequence[object]], delimiter: str = ",", quoting: bool = True) -> bytes:
    """Without quoting, a delimiter or line break inside a cell can only be written as a space."""
    text = io.StringIO()
    if quoting:
        csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(
            [cell.replace("\r\n", "\n").replace("\r", "\n") if isinstance(cell, str) else cell for cell in row]
            for row in rows
        )
    else:
        spaces = str.maketrans(delimiter + "\r\n", "   ")
        text.writelines(delimiter.join(str(cell).translate(spaces) for cell in row) + "\n" for row in rows)
    return text.getvalue().encode(errors="replace")


def _json_bytes(layout: Format, roles: list[str], rows: Iterable[Sequence[object]]) -> bytes:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    records = [dict(zip(layout.columns, row, strict=True)) for row in rows]
    if layout.type == "jsonl":
        text = "".join(encode(record) + "\n" for record in records)
    elif layout.type == "json":
        text = "[\n" + ",\n".join(map(encode, records)) + "\n]\n"
    else:
        entries = []
        for record in records:
            item = record.pop(layout.columns[roles.index("id")])
            value = record["label"] if list(record) == ["label"] else record
            entries.append(f"{encode(item)}: {encode(value)}")
        text = "{\n" + ",\n".join(entries) + "\n}\n"
    return text.encode(errors="replace")


def _column(task: Task, split: Split, run: Run, name: str, role: str) -> Sequence[object]:
    if role in ("label", "flag"):
        if run.labels is None:
            raise refuse(f"has no labels, and the official file has a {name} column", "Add them", run.name)
        if role == "flag":
            return [int(is_set) for is_set in run.labels[:, task.labels.index(name)]]
        return kind_of(task).write(run.labels, task.format)
    if role == "score":
        if run.scores is None:
            raise refuse(f"has no scores, and the official file has a {name} column", "Add them", run.name)
        label = name.removeprefix("score_")
        column = task.labels.index(label) if run.scores.shape[1] > 1 and label in task.labels else 0
        return list(run.scores[:, column].tolist())
    values = {"id": split.ids, "text": split.texts, "context": split.contexts}.get(role) or run.extras.get(name)
    return values or [task.format.filler] * len(split)


def departures(layout: Format, records: Records) -> Iterator[str]:
    """How the file's form differs from the official one. A run held in memory has no form."""
    origin = records.table.origin
    if not origin.type:
        return
    if origin.type != layout.type:
        yield FILE_TYPES[origin.type]
    if origin.encoding:
        yield f"encoded as {origin.encoding}"
    yield from _packing(layout, origin)
    if origin.type == layout.type:
        yield from _columns(layout, records)


def _packing(layout: Format, origin: Origin) -> Iterator[str]:
    if not origin.wrapping:
        return
    member = origin.wrapping[0]
    if origin.beside:
        yield f"took {origin.wrapping[-1]} from the archive, and passed over {listing(origin.beside)}"
    elif len(origin.wrapping) > 1 or "/" in member or member == "gzip":
        yield f"unpacked from {listing(origin.wrapping)}"
    elif layout.file and member != layout.file:
        yield f"the file in the zip is not named {layout.file}"


def _columns(layout: Format, records: Records) -> Iterator[str]:
    table = records.table
    dialect = table.origin.dialect
    if dialect and dialect.delimiter != layout.delimiter and len(table.columns) > 1:
        yield f"separated by {DELIMITERS.get(dialect.delimiter, dialect.delimiter)}"
    if dialect and table.header is None and layout.header:
        yield "no header"
    elif dialect and table.header is not None and not layout.header:
        yield "a header"
    elif not dialect and sorted(records.layout.names) == sorted(layout.columns):
        return  # The keys of a JSON object have no order.
    elif (table.header or records.layout.names) != layout.columns:
        yield f"columns other than {listing(layout.columns, 12)}"
