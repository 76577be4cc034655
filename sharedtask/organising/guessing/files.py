"""The role of each column in one of the organiser's files, and the format that declares it."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

from sharedtask.core.errors import refuse
from sharedtask.organising.guessing import inputs
from sharedtask.organising.guessing.columns import Column, Sheet
from sharedtask.organising.guessing.labels import could_be_list
from sharedtask.organising.guessing.questions import Choices
from sharedtask.organising.guessing.targets import target_columns
from sharedtask.reading.cells import fold
from sharedtask.reading.names import key_of
from sharedtask.tasks.task import Format


@dataclass(frozen=True)
class Described:
    """A file's rows for one split. `roles` maps id, text, context, group and part to their columns.

    `targets` is the column of labels, or the columns of flags; it is empty in a file of texts.
    `unplaced` counts the rows that are in no split, by the value that keeps them out.
    """

    sheet: Sheet
    roles: dict[str, Column]
    targets: list[Column]
    where: dict[str, tuple[str, ...]] = field(default_factory=dict)
    unplaced: dict[str, int] = field(default_factory=dict)

    @property
    def unused(self) -> list[Column]:
        used = [*self.roles.values(), *self.targets]
        return [column for column in self.sheet.columns if column not in used and column.title not in self.where]

    def name_of(self, column: Column, labels: tuple[str, ...]) -> str:
        """A column's name in the task file. In a file without a header, that is its role or its label."""
        if self.sheet.has_header:
            return column.title
        if column in self.targets:
            return "label" if len(self.targets) == 1 else labels[self.targets.index(column)]
        return next((role for role, other in self.roles.items() if other is column), column.title)

    def format(self, labels: tuple[str, ...]) -> Format:
        """All that was found, so that reading the file takes no guess."""
        sheet = self.sheet
        names = tuple(self.name_of(column, labels) for column in sheet.columns)
        roles = {role: column for role, column in self.roles.items() if role not in ("group", "part")}
        if len(self.targets) == 1:
            roles["label"] = self.targets[0]
        keys: dict[str, Any] = {role: self.name_of(column, labels) for role, column in roles.items()}
        if dialect := sheet.origin.dialect:
            keys |= {"delimiter": dialect.delimiter, "quoting": dialect.quoting}
        if sheet.origin.type.startswith("json"):
            keys["type"] = sheet.origin.type
        return Format(
            align="id" if "id" in self.roles else "position",
            columns=names if len(set(map(key_of, names))) == len(names) else (),
            ignore=tuple(dict.fromkeys(column.title for column in self.unused)),
            header=sheet.has_header,
            encoding=sheet.encoding,
            where=self.where,
            **keys,
        )

    def only(self, column: Column, values: tuple[str, ...]) -> "Described":
        """The rows that have one of these values in the column."""
        rows = [row for row, cell in enumerate(column.cells) if cell in values]
        sheet = self.sheet.take(rows)
        roles = {role: sheet.columns[other.position] for role, other in self.roles.items()}
        targets = [sheet.columns[other.position] for other in self.targets]
        return Described(sheet, roles, targets, self.where | {self.name_of(column, ()): values}, self.unplaced)


def describe(sheet: Sheet, choices: Choices, split: str, *, labelled: bool, like: Described | None) -> Described:
    """What the organiser named comes first, then the names that the gold has, and then the file's own evidence.

    `like` is the gold, when another file is described. A file with a column of splits gives the rows of `split`.
    """
    roles, targets = _named(sheet, choices, like, labelled)
    free = Described(sheet, roles, targets).unused
    divider = inputs.split_column(free)
    part = inputs.part_column(free)
    if part:
        roles["part"] = part
    free = [column for column in free if column not in (divider, part)]
    if labelled and not targets:
        targets = _holding_labels_of(like, free) or target_columns(sheet, free, choices)
    _check_targets(sheet, targets)
    described = Described(sheet, roles, targets)
    if divider:
        described = _rows_of(described, divider, split)
    if choices.labels and len(targets) == 1 and split != "test":
        described = _with_named_labels(described, choices)
    return _with_inputs(described, choices, split)


def _named(
    sheet: Sheet, choices: Choices, like: Described | None, labelled: bool
) -> tuple[dict[str, Column], list[Column]]:
    wanted = {"id": choices.id_column, "text": choices.text_column, "context": choices.context_column}
    label_names = list(choices.label_columns)
    if like and _has_the_same_names(sheet, like.sheet):
        wanted = {role: name or _title(like, role) for role, name in wanted.items()}
        if not any(map(sheet.named, label_names)):
            label_names = [column.title for column in like.targets]
    roles = {role: column for role, name in wanted.items() if name and (column := sheet.named(name))}
    targets = [column for name in label_names if (column := sheet.named(name))] if labelled else []
    taken = [*roles.values(), *targets]
    if twice := [column for column in taken if taken.count(column) > 1]:
        raise refuse(f"the column {twice[0].title!r} is named twice", "Give it one role", sheet.file, usage=True)
    return roles, targets


def _has_the_same_names(sheet: Sheet, other: Sheet) -> bool:
    """Without headers, column2 means the same only in files of one width."""
    if sheet.has_header or other.has_header:
        return sheet.has_header and other.has_header
    return len(sheet.columns) == len(other.columns)


def _title(described: Described, role: str) -> str:
    column = described.roles.get(role)
    if column is None or (described.sheet.has_header and not column.name):
        return ""
    return column.title


def _holding_labels_of(like: Described | None, columns: list[Column]) -> list[Column]:
    """The only column that holds the gold's labels, whatever it is called."""
    if like is None or len(like.targets) != 1:
        return []
    labels = set(map(fold, like.targets[0].values))
    found = [
        column for column in columns if 2 * sum(fold(cell) in labels for cell in column.sample) > len(column.sample)
    ]
    return found if len(found) == 1 else []


def _check_targets(sheet: Sheet, targets: list[Column]) -> None:
    if len(targets) > 1 and not all(column.holds_flags for column in targets):
        cause = "several label columns make a multi-label task, and these do not all hold 0 and 1"
        raise refuse(cause, "Name one with --label-column. Each subtask needs a task of its own", sheet.file)


def _rows_of(described: Described, divider: Column, split: str) -> Described:
    by_split = inputs.rows_by_split(divider)
    values = by_split.get(split)
    if not values:
        cause = f"its column {divider.title!r} divides it into splits, and has no {split} row"
        raise refuse(cause, f"Mark the rows that are {split}, or remove the column", described.sheet.file)
    placed = {value for each in by_split.values() for value in each}
    unplaced = {value: rows for value, rows in Counter(divider.cells).items() if value not in placed}
    return replace(described.only(divider, values), unplaced=unplaced)


def _with_named_labels(described: Described, choices: Choices) -> Described:
    """Training rows with another value, such as NULL where a subtask does not apply, are left out."""
    [column] = described.targets
    named = set(map(fold, choices.labels))
    kept = tuple(cell for cell in column.values if fold(cell) in named)
    others = Counter(cell for cell in column.cells if fold(cell) not in named)
    if not kept or not others or choices.multilabel or any(map(could_be_list, others)):
        return described
    return replace(described.only(column, kept), unplaced=described.unplaced | others)


def _with_inputs(described: Described, choices: Choices, split: str) -> Described:
    """Ids need only be unique within a split, so they are looked for after its rows have been picked."""
    sheet = described.sheet

    def adding(**roles: Column | None) -> Described:
        return replace(described, roles=described.roles | {role: each for role, each in roles.items() if each})

    item = described.roles.get("id")
    if item and split == "test" and not item.is_unique:
        cause = f"the column {item.title!r} has repeated or blank ids"
        raise refuse(cause, "Correct them, or give --no-ids to pair the rows by position", sheet.file)
    if choices.ids and item is None:
        described = adding(id=inputs.id_column(sheet, described.unused, choices, may_repeat=split != "test"))
    if "text" not in described.roles:
        text, context = inputs.text_columns(sheet, described.unused, choices)
        described = adding(text=text, context=None if "context" in described.roles else context)
    return adding(group=next(filter(inputs.is_group, described.unused), None))
