"""A table read as a task's records: ids, labels, scores and texts, before any join."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from sharedtask.tasks.errors import Problem, count, listing, refuse
from sharedtask.tasks.labels import Labels
from sharedtask.tasks.reading.clues import Clues
from sharedtask.tasks.reading.columns import Columns, text_column
from sharedtask.tasks.reading.id_columns import id_column
from sharedtask.tasks.reading.idle import idle_rows
from sharedtask.tasks.reading.label_columns import flag_columns, label_column
from sharedtask.tasks.reading.names import plain, role_of
from sharedtask.tasks.reading.table import Table
from sharedtask.tasks.reading.values import Values
from sharedtask.tasks.split import Array
from sharedtask.tasks.task import Format, Task


@dataclass(frozen=True)
class Reading:
    """The user's answers where a run is ambiguous."""

    mapping: Mapping[str, str] = field(default_factory=dict)
    align: Literal["id", "position"] | None = None
    id_column: str = ""
    label_column: str = ""


@dataclass(frozen=True)
class Records:
    """`label_problems` are the ones that a task with `invalid = "miss"` forgives. `columns` holds what is left."""

    table: Table
    ids: Sequence[str] | None
    id_column: int | None
    labels: Array | None
    scores: Array | None
    texts: Sequence[str] | None
    texts_named: bool
    columns: Columns
    problems: list[Problem]
    label_problems: list[Problem]
    notes: list[str]

    def column(self, name: str) -> list[str] | None:
        found = [n for n, title in enumerate(self.columns.names) if name and plain(title) == plain(name)]
        return list(map(str.strip, self.table.columns[found[0]])) if found else None


def clues_for(task: Task, layout: Format, reading: Reading, *, labelled: bool = True, rows: int | None = None) -> Clues:
    labels = Labels(task, reading.mapping) if labelled else None
    names = [plain(name) for name in (reading.id_column, reading.label_column, task.group, task.part_column) if name]
    return Clues(layout, labels, task.multilabel and labelled, names, rows, (task.format.file, task.name))


def read_records(table: Table, task: Task, clues: Clues, reading: Reading, expected: Sequence[str] | None) -> Records:
    """`expected` holds the gold's ids when a run is read, and is None when the organisers' files are."""
    columns = Columns(table, clues, gold=expected is None)
    flags = flag_columns(columns) if clues.multilabel and not reading.label_column else None
    label = (
        label_column(columns, reading.label_column)
        if clues.labels and not flags and _takes_labels(task, columns)
        else None
    )
    scores = _score_columns(task, columns) if expected is not None else []
    text = text_column(columns)
    item = id_column(columns, expected, reading.id_column)
    if clues.labels and not flags and label is None and (_takes_labels(task, columns) or not scores):
        label = _last_resort(task, columns)
    if not clues.labels and text is None and len(table.columns) == 1 and columns.role(0) != "id":
        item, text = None, 0

    idle, notes = idle_rows(table, clues, item, text, expected)
    table = table.without(idle)
    if not len(table):
        raise refuse("has no rows", file=table.name)
    values = Values(table, clues.labels or Labels(task), columns.gold)
    if table.overlong:
        cause = f"{count(len(table.overlong), 'row')} with more than {count(len(table.columns), 'field')}"
        values.problems.append(Problem(cause, "Name every column, and quote fields", table.name, table.overlong))
    ids = None if item is None else values.ids(item)
    numbers = values.scores(scores) if scores else None
    problems, values.problems = values.problems, []
    read_labels = values.label_sets if task.multilabel else values.single_labels
    labels = values.flags(flags) if flags else None if label is None else read_labels(label)
    texts = None if text is None else table.columns[text]
    notes = [*table.notes, *columns.notes, *notes, *values.notes]
    named = text is not None and columns.role(text) == "text"
    return Records(table, ids, item, labels, numbers, texts, named, columns, problems, values.problems, notes)


def _takes_labels(task: Task, columns: Columns) -> bool:
    """False for a run of a task whose runs hold scores alone."""
    return columns.gold or task.multilabel or any(role_of(name, task.format) == "label" for name in task.format.columns)


def _score_columns(task: Task, columns: Columns) -> list[int]:
    if not any(role_of(name, task.format) == "score" for name in task.format.columns) and task.metric != "roc_auc":
        return []
    if task.kind != "binary":
        found = [columns.named(f"score_{label}") for label in task.labels]
        return [columns.take(column[0]) for column in found] if all(found) else []
    named = columns.named(task.format.score or "score") or columns.named(f"score_{task.positive}")
    if not named and not _takes_labels(task, columns):
        named = columns.with_role("label")
    # A name such as prob_0 may be the other class's score, so only one-word names are taken unasked.
    named = named or [n for n in columns.with_role("score") if "_" not in plain(columns.names[n]).removeprefix("y_")]
    if not named and columns.table.header is None and len(columns.free) == 2:
        named = [n for n in columns.free if any("." in cell for cell in columns.table.sample(n))]
    return [columns.one_of(named, "score")] if named else []


def _last_resort(task: Task, columns: Columns) -> int:
    """With no column that holds labels, the one column left is read as labels, so that its values get explained."""
    left = [n for n in columns.free if columns.role(n) in ("", "score")]
    if len(left) == 1 and not columns.gold:
        return columns.take(left[0])
    wanted = f"a column for each of {listing(task.labels, 20)}, or one" if task.multilabel else "a column"
    mend = f"It needs {wanted} named label, holding the task's labels" + f" ({listing(task.labels, 20)})" * (
        not task.multilabel
    )
    raise refuse("has no column of labels", mend, columns.table.name)
