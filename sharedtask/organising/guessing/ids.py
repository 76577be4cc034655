"""Which column holds the ids."""

import re

from sharedtask.core.wording import option
from sharedtask.organising.guessing.columns import Column
from sharedtask.organising.guessing.data_files import DataFile
from sharedtask.organising.guessing.divisions import is_group
from sharedtask.organising.guessing.questions import InitOptions, Question
from sharedtask.organising.guessing.texts import is_input
from sharedtask.reading.names import bare_name, is_circumstance
from sharedtask.tasks.layouts.survey import counts_rows

NO_IDS = "none: pair the rows by position"
FOREIGN_KEY_REPEATS = 0.2
"""A column in which this share of the rows repeat a value refers to something else. Fewer repeats may be mistakes."""
CHECKED_CHARACTERS = 200


def id_column(data: DataFile, columns: list[Column], options: InitOptions, *, may_repeat: bool) -> Column | None:
    """The one of `columns` with the ids, or None to pair the rows by position. `may_repeat` is for training data."""
    named = [column for column in columns if column.role == "id" and not is_group(column)]
    unique = [column for column in named if column.is_unique]
    likely = named or _leading_codes(data, columns)
    nearly_unique = [column for column in likely if _has_stray_repeats(column)]

    called_id = next((column for column in named if column.name.casefold() == "id"), None)
    if called_id:
        if called_id.is_unique or may_repeat:
            return called_id
        doubt = f"the column {called_id.title!r} repeats, so the ids could be"
        return _ask_for_ids(data, nearly_unique + unique, options, doubt)

    if nearly_unique and not unique:
        if may_repeat:
            return nearly_unique[0]
        doubt = f"the column {nearly_unique[0].title!r} has a few repeated or blank values, so the ids could be"
        return _ask_for_ids(data, nearly_unique, options, doubt)

    candidates = unique or _unnamed_ids(data, columns)
    if len(candidates) == 1:
        [candidate] = candidates
        if candidate.role or _is_first(data, candidate):
            return candidate
    if may_repeat:
        return None
    return _ask_for_ids(data, candidates, options, "the ids could be")


def is_code(cell: str) -> bool:
    """Whether a cell is one word with a digit in it, as ids and keys are."""
    return bool(re.fullmatch(r"[\w.-]*\d[\w.-]*", cell[:CHECKED_CHARACTERS]))


def _ask_for_ids(data: DataFile, candidates: list[Column], options: InitOptions, doubt: str) -> Column | None:
    """The organiser may also answer that there are no ids. With no candidate, there is nothing to ask."""
    if not candidates:
        return None
    titles = [column.as_choice for column in candidates]
    advice = "Name them with " + option("id_column") + ", or give " + option("no_ids", True)
    question = Question(data.name, doubt, [*titles, NO_IDS], advice, code="ambiguous-column")
    answers = [*candidates, None]
    return answers[options.pick(question)]


def _leading_codes(data: DataFile, columns: list[Column]) -> list[Column]:
    """The first column, if it has no name that says otherwise and its cells look like ids."""
    leading = [column for column in columns if _is_first(data, column) and not column.role]
    return [column for column in leading if column.values and all(map(is_code, column.sample))]


def _has_stray_repeats(column: Column) -> bool:
    """Whether it repeats, but too seldom to be a foreign key."""
    if column.is_unique or column.holds_fractions:
        return False
    repeats = column.values.total() - len(column.values)
    return repeats < FOREIGN_KEY_REPEATS * len(column.cells)


def _is_first(data: DataFile, column: Column) -> bool:
    """Whether nothing stands before it but blank columns and the row numbers that pandas writes."""
    before = data.columns[: column.position]
    return all(_is_pandas_index(data, other) or not other.values for other in before)


def _is_pandas_index(data: DataFile, column: Column) -> bool:
    if not data.has_header:
        return False
    is_unnamed = bare_name(column.name) in ("", "unnamed_0")
    return is_unnamed and counts_rows(column.cells)


def _unnamed_ids(data: DataFile, columns: list[Column]) -> list[Column]:
    """Columns of codes that never repeat. If the first is one, those after it are measurements."""
    has_texts = any(column.holds_texts or column.role == "text" for column in columns)
    candidates = []
    for column in columns:
        if _is_named_as_something_else(column) or not _could_hold_ids(column):
            continue
        if _is_pandas_index(data, column):
            continue
        has_digits = any(re.search(r"\d", cell) for cell in column.sample)
        if has_texts or has_digits:  # Otherwise its words may be the items themselves.
            candidates.append(column)
    if candidates and _is_first(data, candidates[0]):
        return candidates[:1]
    return candidates


def _is_named_as_something_else(column: Column) -> bool:
    if column.role not in ("", "index"):
        return True
    return is_circumstance(column.name) or is_input(column)


def _could_hold_ids(column: Column) -> bool:
    if not column.is_unique or column.holds_texts:
        return False
    return not column.holds_fractions and not column.holds_lists
