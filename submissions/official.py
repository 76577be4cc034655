"""The official form of a run: which one a split has, and writing it."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from sharedtask.core.errors import refuse
from sharedtask.submissions.run import Run
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.layouts.roles import column_roles
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import SplitSpec, Task

FILE_TYPES = {
    "delimited": "delimited text",
    "xlsx": "an Excel workbook",
    "jsonl": "JSON Lines",
    "json": "JSON",
    "json-by-id": "JSON keyed by id",
    "conll": "CoNLL, with a row for each token and a blank line after each sentence",
    "trec": "TREC's form",
    "lines": "one answer a line",
}
Rows = Iterable[Sequence[object]]
_as_json = json.JSONEncoder(ensure_ascii=False).encode


def for_split(task: Task, split: Split) -> Task:
    """The task with the official form of runs on this split. A given file is told by its ids."""
    for name, spec in task.splits.items():
        if spec.run_format is not None and _is_the_split(split, name, spec):
            return replace(task, format=spec.run_format)
    return task


def _is_the_split(split: Split, name: str, spec: SplitSpec) -> bool:
    """Whether these items are the split that the task declares under this name."""
    if not split.given:
        return name == split.name
    if not spec.id_pattern:
        return False
    return all(re.fullmatch(spec.id_pattern, value) for value in split.ids)


def official_name(task: Task, split: Split) -> str:
    """What the file of a run on this split is called."""
    return for_split(task, split).format.file_name


def official_bytes(task: Task, split: Split, run: Run) -> bytes:
    """The file of a run, in the official form for its split."""
    task = for_split(task, split)
    form = task.format
    kind = kind_of(task)
    if form.type == kind.own_type:
        return utf8(kind.own_text(form, split, run.labels))
    own = {} if run.labels is None else kind.own_columns(form, split, run.labels)
    roles = column_roles(task, form)
    columns = [
        own.get(name) or _column(task, split, run, name, role) for name, role in zip(form.columns, roles, strict=True)
    ]
    rows = zip(*columns, strict=True)
    if form.type == "delimited":
        header = [form.columns] if form.header else []
        return delimited([*header, *rows], form.delimiter, form.quoting)
    if form.type == "jsonl":
        return json_lines(form.columns, rows)
    if form.type == "json":
        return _json_list(form.columns, rows)
    return _json_by_id(form.columns, roles, rows)


def delimited(rows: Rows, delimiter: str = ",", quoting: bool = True) -> bytes:
    """Without quoting, a delimiter or line break inside a cell can only be written as a space."""
    text = io.StringIO()
    if quoting:
        writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
        writer.writerows(map(_with_plain_line_breaks, rows))
    else:
        to_spaces = str.maketrans(delimiter + "\r\n", "   ")
        for row in rows:
            cells = [str(cell).translate(to_spaces) for cell in row]
            text.write(delimiter.join(cells) + "\n")
    return utf8(text.getvalue())


def _with_plain_line_breaks(row: Sequence[object]) -> list[object]:
    cells: list[object] = []
    for cell in row:
        if isinstance(cell, str):
            cells.append(cell.replace("\r\n", "\n").replace("\r", "\n"))
        else:
            cells.append(cell)
    return cells


def json_lines(names: Sequence[str], rows: Rows) -> bytes:
    """A JSON object on each line, with the `names` of the columns as its keys."""
    lines = [_as_json(record) + "\n" for record in _records(names, rows)]
    return utf8("".join(lines))


def _json_list(names: Sequence[str], rows: Rows) -> bytes:
    entries = map(_as_json, _records(names, rows))
    return utf8("[\n" + ",\n".join(entries) + "\n]\n")


def _json_by_id(names: Sequence[str], roles: list[str], rows: Rows) -> bytes:
    """One object, in which an id has its bare label, or an object if there are other columns."""
    entries = []
    for record in _records(names, rows):
        item = record.pop(names[roles.index("id")])
        is_bare_label = list(record) == ["label"]
        value = record["label"] if is_bare_label else record
        entries.append(f"{_as_json(item)}: {_as_json(value)}")
    return utf8("{\n" + ",\n".join(entries) + "\n}\n")


def _records(names: Sequence[str], rows: Rows) -> list[dict[str, object]]:
    return [dict(zip(names, row, strict=True)) for row in rows]


def utf8(text: str) -> bytes:
    """A lone surrogate, which UTF-8 cannot hold, becomes a question mark."""
    return text.encode(errors="replace")


def _column(task: Task, split: Split, run: Run, name: str, role: str) -> Sequence[object]:
    """The cells of one official column. One that nothing is known of holds the format's filler."""
    if role in ("label", "flag"):
        return _answer_column(task, run, name, role)
    if role == "score":
        return _score_column(task, run, name)
    from_the_split = {"id": split.ids, "context": split.contexts}
    if role == "text" and split.texts:
        return kind_of(task).write_texts(split.texts, task.format)
    if cells := from_the_split.get(role):
        return cells
    if cells := run.extras.get(name):
        return cells
    return [task.format.filler] * len(split)


def _answer_column(task: Task, run: Run, name: str, role: str) -> Sequence[object]:
    if run.labels is None:
        cause = f"has no labels, and the official file has a {name} column"
        raise refuse(cause, "Add them", run.name, code="no-label-column")
    if role == "flag":
        flags = run.labels[:, task.labels.index(name)]
        return list(flags.astype(int).tolist())
    return kind_of(task).write(run.labels, task.format)


def _score_column(task: Task, run: Run, name: str) -> Sequence[object]:
    if run.scores is None:
        cause = f"has no scores, and the official file has a {name} column"
        raise refuse(cause, "Add them", run.name, code="no-scores")
    label = name.removeprefix("score_")
    has_one_for_each_label = run.scores.shape[1] > 1
    column = 0
    if has_one_for_each_label and label in task.labels:
        column = task.labels.index(label)
    return list(run.scores[:, column].tolist())
