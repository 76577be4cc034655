"""The official form of a run: writing it, and saying how a file departs from it."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from sharedtask.submissions.run import Run
from sharedtask.tasks.errors import listing, refuse
from sharedtask.tasks.labels import label_names
from sharedtask.tasks.reading.dialect import DELIMITERS
from sharedtask.tasks.reading.names import role_of
from sharedtask.tasks.reading.records import Records
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task


def official_name(task: Task) -> str:
    return task.format.file or {",": "predictions.csv", "\t": "predictions.tsv"}.get(
        task.format.delimiter, "predictions.txt"
    )


def official_bytes(task: Task, split: Split, run: Run) -> bytes:
    layout = task.format
    rows = zip(*(_column(task, split, run, name) for name in layout.columns), strict=True)
    return delimited([*([layout.columns] if layout.header else []), *rows], layout.delimiter, layout.quoting)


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


def _column(task: Task, split: Split, run: Run, name: str) -> Sequence[object]:
    role = role_of(name, task.format)
    if run.labels is None and (role == "label" or name in task.labels):
        raise refuse(f"has no labels, and the official file has a {name} column", "Add them", run.name)
    if run.labels is not None and task.multilabel and name in task.labels:
        return [int(present) for present in run.labels[:, task.labels.index(name)]]
    if role == "label" and run.labels is not None:
        return [",".join(names) if task.multilabel else names for names in label_names(task, run.labels)]
    if role == "score":
        if run.scores is None:
            raise refuse(f"has no scores, and the official file has a {name} column", "Add them", run.name)
        label = name.removeprefix("score_")
        return list(
            run.scores[:, task.labels.index(label) if run.scores.shape[1] > 1 and label in task.labels else 0].tolist()
        )
    values = split.ids if role == "id" else split.texts if role == "text" else None
    return values or [task.format.filler] * len(split)


def departures(task: Task, records: Records) -> Iterator[str]:
    """How the file's form differs from the official one. A run held in memory has no form."""
    table, layout = records.table, task.format
    yield from table.form
    if table.wrapping and (table.wrapping != (table.wrapping[0].rpartition("/")[2],) or table.wrapping == ("gzip",)):
        yield f"unpacked from {listing(table.wrapping)}"
    elif table.wrapping and layout.file and table.wrapping[0] != layout.file:
        yield f"the file in the zip is not named {layout.file}"
    if not table.delimiter:
        return
    if table.delimiter != layout.delimiter and len(table.columns) > 1:
        yield f"separated by {DELIMITERS[table.delimiter]}"
    if table.header is None and layout.header:
        yield "no header"
    elif table.header is not None and not layout.header:
        yield "a header"
    elif tuple(table.header or records.columns.names) != layout.columns:
        yield f"columns other than {listing(layout.columns, 12)}"
