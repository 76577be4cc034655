"""A file's rows for one split, with the role of each column, and the format that declares them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from sharedtask.organising.guessing.columns import Column
from sharedtask.organising.guessing.data_files import DataFile
from sharedtask.reading.names import key_of
from sharedtask.tasks.task import Format

ROLES_OF_THE_SPLIT = ("group", "part")
"""A task file names these columns in the split's own table, and the others in its format."""


@dataclass(frozen=True)
class SplitFile:
    """A file's rows for one split. `roles` maps id, text, context, group and part to their columns.

    `targets` is the column of labels, or the columns of flags; it is empty in a file of texts.
    `where` holds the values that picked these rows, by the name of their column.
    `left_out` counts the rows that are in no split, by the value that keeps them out.
    `aside` are the titles of other subtasks' columns, which can have no role here.
    """

    data: DataFile
    roles: dict[str, Column]
    targets: list[Column]
    where: dict[str, tuple[str, ...]] = field(default_factory=dict)
    left_out: dict[str, int] = field(default_factory=dict)
    aside: tuple[str, ...] = ()

    @property
    def unused(self) -> list[Column]:
        """The columns that have been given no use."""
        used = [*self.roles.values(), *self.targets]
        taken = [*self.where, *self.aside]
        return [column for column in self.data.columns if column not in used and column.title not in taken]

    def columns_for(self, *roles: str) -> dict[str, Column]:
        """The column of each of these roles that the file has one for."""
        return {role: self.roles[role] for role in roles if role in self.roles}

    def name_of(self, column: Column, labels: tuple[str, ...]) -> str:
        """A column's name in the task file. In a file without a header, that is its role or its label."""
        if self.data.has_header:
            return column.title
        if self.targets == [column]:
            return "label"
        if column in self.targets:
            return labels[self.targets.index(column)]
        for role, other in self.roles.items():
            if other is column:
                return role
        return column.title

    def format(self, labels: tuple[str, ...]) -> Format:
        """All that was found, so that reading the file takes no guess."""
        names = tuple(self.name_of(column, labels) for column in self.data.columns)
        are_distinct = len(set(map(key_of, names))) == len(names)
        columns = names if are_distinct else ()
        align: Literal["id", "position"] = "id" if "id" in self.roles else "position"
        ignored = dict.fromkeys([*(column.title for column in self.unused), *self.aside])
        return Format(
            align=align,
            columns=columns,
            ignore=tuple(ignored),
            header=self.data.has_header,
            encoding=self.data.encoding,
            where=self.where,
            **self._role_keys(labels),
            **self._syntax_keys(),
        )

    def _role_keys(self, labels: tuple[str, ...]) -> dict[str, Any]:
        """The keys of a format that say which column is which."""
        columns = {role: column for role, column in self.roles.items() if role not in ROLES_OF_THE_SPLIT}
        if len(self.targets) == 1:
            columns["label"] = self.targets[0]
        return {role: self.name_of(column, labels) for role, column in columns.items()}

    def _syntax_keys(self) -> dict[str, Any]:
        """The keys of a format that say how the file is cut into cells."""
        origin = self.data.origin
        keys: dict[str, Any] = {}
        if origin.dialect:
            keys["delimiter"] = origin.dialect.delimiter
            keys["quoting"] = origin.dialect.quoting
        if origin.type.startswith("json"):
            keys["type"] = origin.type
        return keys

    def with_role(self, role: str, column: Column | None) -> SplitFile:
        """The same with a column for one more role, if one was found."""
        if column is None:
            return self
        return replace(self, roles=self.roles | {role: column})

    def only(self, column: Column, values: tuple[str, ...], left_out: Mapping[str, int]) -> SplitFile:
        """The rows that have one of these values in the column. `left_out` counts those that no split takes."""
        rows = [row for row, cell in enumerate(column.cells) if cell in values]
        data = self.data.take(rows)
        roles = {role: data.columns[other.position] for role, other in self.roles.items()}
        targets = [data.columns[other.position] for other in self.targets]
        where = self.where | {self.name_of(column, ()): values}
        return SplitFile(data, roles, targets, where, {**self.left_out, **left_out}, self.aside)
