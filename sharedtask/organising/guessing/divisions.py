"""The columns that divide the items: into splits, into a public and a private part, or into groups."""

from sharedtask.organising.guessing.columns import Column
from sharedtask.reading.cells import fold
from sharedtask.reading.names import bare_name
from sharedtask.tasks.data.parts import has_both_parts
from sharedtask.tasks.task import PARTS

GROUP_NAMES = ("thread", "group", "conversation", "dialogue", "author", "user")
SPLIT_SPELLINGS = {
    "train": {"train", "training"},
    "dev": {"dev", "development", "val", "valid", "validation"},
    "test": {"test", "testing", *PARTS},
}
EVALUATION_SPELLINGS = {"eval", "evaluation"}
"""These mean the test set, unless there is a test set beside them."""
SPLIT_WORDS = EVALUATION_SPELLINGS.union(*SPLIT_SPELLINGS.values())
MOST_VALUES = 9
"""A column with more values than this marks neither splits nor parts."""


def is_group(column: Column) -> bool:
    """Whether it says which items belong together, as a thread or an author does."""
    name = bare_name(column.name)
    if name.removesuffix("_id") not in GROUP_NAMES:
        return False
    if name == "group" and not any(map(str.isdigit, "".join(column.sample))):
        return False  # It may be an annotation, such as the group that a post attacks.
    has_repeats = 1 < len(column.values) < len(column.cells)
    return has_repeats and all(column.cells)


def group_column(columns: list[Column]) -> Column | None:
    """The first column that puts the items in groups."""
    return next(filter(is_group, columns), None)


def part_column(columns: list[Column]) -> Column | None:
    """The column that says public or private."""
    for column in _few_valued(columns):
        if has_both_parts(column.name, column.values):
            return column
    return None


def split_column(columns: list[Column]) -> Column | None:
    """The column that says train, dev or test."""
    for column in _few_valued(columns):
        by_split = values_by_split(column)
        if len(by_split) > 1:
            return column
        if by_split and column.role == "part":
            [values] = by_split.values()
            if len(values) < len(column.values):
                return column  # It sets one split apart from other rows.
    return None


def values_by_split(column: Column) -> dict[str, tuple[str, ...]]:
    """The column's values that mean each split, for the splits that it has."""
    by_split = {split: _values_among(column, spellings) for split, spellings in SPLIT_SPELLINGS.items()}
    if not by_split["test"]:
        by_split["test"] = _values_among(column, EVALUATION_SPELLINGS)
    return {split: values for split, values in by_split.items() if values}


def _values_among(column: Column, spellings: set[str]) -> tuple[str, ...]:
    return tuple(cell for cell in column.values if fold(cell) in spellings)


def _few_valued(columns: list[Column]) -> list[Column]:
    return [column for column in columns if len(column.values) <= MOST_VALUES and column.role not in ("label", "gold")]
