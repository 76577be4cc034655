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
from sharedtask.tasks.reading.score_columns import score_columns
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
    ranks = task.metric == "roc_auc" and expected is not None
    scores = []
    if ranks or (expected is not None and any(role_of(name, task.format) == "score" for name in task.format.columns)):
        scores = score_columns(columns, task)
    label = label_column(columns, reading.label_column) if clues.labels and not flags else None
    text = text_column(columns)
    item = id_column(columns, expected, reading.id_column)
    if clues.labels and not flags and label is None and not ranks:
        label = _last_resort(task, columns, scores)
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
    if task.multilabel and columns.gold and item is None and label is not None and not "".join(table.row(-1)).strip():
        raise refuse("ends in a blank line, which may be an item with no label", "Remove it, or write []", table.name)
    labels = values.flags(flags) if flags else None if label is None else read_labels(label)
    texts = None if text is None else table.columns[text]
    notes = [*table.notes, *columns.notes, *notes, *values.notes]
    named = text is not None and columns.role(text) == "text"
    return Records(table, ids, item, labels, numbers, texts, named, columns, problems, values.problems, notes)


def _last_resort(task: Task, columns: Columns, scores: list[int]) -> int:
    """With no column that holds labels, the one column left is read as labels, so that its values get explained."""
    left = [n for n in columns.free if columns.role(n) in ("", "score")] or scores
    if len(left) == 1 and not columns.gold:
        return left[0]
    wanted = f"a column for each of {listing(task.labels, 20)}, or one" if task.multilabel else "a column"
    mend = f"It needs {wanted} named label, holding the task's labels: {listing(task.labels, 20)}"
    raise refuse("has no column of labels", mend, columns.table.name)
