"""What `init` tells the organiser that it found."""

from collections.abc import Iterator, Mapping

from sharedtask.core.errors import count, listing
from sharedtask.core.wording import option
from sharedtask.organising.guessing.kinds import kind_recognising, recognised_columns
from sharedtask.organising.guessing.labels import LabelSet
from sharedtask.organising.guessing.splits import Found
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.task import Task


def left_out(found: Mapping[str, Found]) -> list[str]:
    lines = [
        f"no split has the {count(rows, 'row')} marked {value!r} in {each.labels.sheet.file}"
        for each in found.values()
        for value, rows in each.labels.unplaced.items()
    ]
    return [f"{line}. To use them, add that to a split's format.where" for line in dict.fromkeys(lines)]


def findings(found: Mapping[str, Found], labels: LabelSet, task: Task) -> Iterator[str]:
    test = found["test"]
    gold = test.labels
    for described in test.described:
        if not described.sheet.has_header and len(described.sheet.columns) > 1:
            yield f"{described.sheet.file} has no header, so its columns are called column1, column2 and so on"
        for role, column in described.roles.items():
            yield f"the {role} is in the column {column.title!r}" + ("" if described is gold else " of the texts")
    if "id" not in gold.roles:
        yield "no column holds ids, so the items are numbered by row"
    for name in gold.where:
        yield f"the column {name!r} divides the file into splits"
    names = listing((repr(name) if "," in name else name for name in labels.names), 20)
    if len(gold.targets) > 1:
        yield f"a multi-label task, with a column of flags for each of {names}"
    elif not labels.names:
        yield f"a {task.kind} task: the column {gold.targets[0].title!r} holds {kind_of(task).answer} for each item"
    elif labels.vectors:
        yield f"a multilabel task: the column {gold.targets[0].title!r} holds a flag for each of {names}, in that order"
    else:
        yield f"a {labels.kind} task: the column {gold.targets[0].title!r} holds the labels {names}"
    for column in recognised_columns(gold.unused):
        if labels.names:
            other = option("kind", kind_recognising(column.sample))
            yield f"if runs are to predict the column {column.title!r} instead, give " + other
    if task.positive:
        yield f"the positive label is {task.positive}"
    for split, each in found.items():
        if split != "test" and _titles(each) != _titles(test):
            yield f"in {split}, " + ", ".join(f"the {role} is {title!r}" for role, title in _titles(each).items())
    unused = [column for each in test.described for column in each.unused if column.name or column.holds_texts]
    if unused:
        line = f"participants do not get {listing((column.title for column in unused), 20)}"
        if any(column.holds_texts for column in unused):
            line += ". If one of those texts is a second input, give --context-column"
        yield line


def _titles(found: Found) -> dict[str, str]:
    """The columns of the text, the context and the label."""
    columns = {role: column for each in found.described for role, column in each.roles.items()}
    titles = {role: columns[role].title for role in ("text", "context") if role in columns}
    return titles | {"label": found.labels.targets[0].title}
