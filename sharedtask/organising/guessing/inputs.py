"""The columns that describe an item: its id, its texts, its group, its part and its split."""

import re

from sharedtask.organising.guessing.columns import Column, Sheet
from sharedtask.organising.guessing.questions import Choices, Question
from sharedtask.reading.cells import fold
from sharedtask.reading.names import TEXTS, bare_name, best_text, is_circumstance, is_remark
from sharedtask.tasks.data.parts import has_both_parts
from sharedtask.tasks.layouts.survey import counts_rows
from sharedtask.tasks.task import PARTS

GROUPS = ("thread", "group", "conversation", "dialogue", "author", "user")
CONTEXTS = {"premise", "context", "passage", "paragraph", "evidence", "topic", "query", "title", "headline", "parent"}
INPUTS = {*TEXTS, *CONTEXTS, "hypothesis", "question", "claim", "argument", "response", "reply", "article"}
SPLITS = {
    "train": {"train", "training"},
    "dev": {"dev", "development", "val", "valid", "validation"},
    "test": {"test", "testing", *PARTS},
}
NO_IDS = "none: pair the rows by position"
FOREIGN_KEY_REPEATS = 0.2
"""A column in which this share of the rows repeat a value refers to something else. Fewer repeats may be mistakes."""


def is_group(column: Column) -> bool:
    is_named = bare_name(column.name).removesuffix("_id") in GROUPS
    if bare_name(column.name) == "group" and not any(map(str.isdigit, "".join(column.sample))):
        return False  # It may be an annotation, such as the group that a post attacks.
    return is_named and 1 < len(column.values) < len(column.cells) and all(column.cells)


def is_input(column: Column) -> bool:
    """Whether its name is one that participants' texts have, such as premise or sentence2, and it may be a text."""
    return _stem(column) in INPUTS - {"topic"}


def _stem(column: Column) -> str:
    return re.sub(r"_?\d+$|_[ab]$", "", bare_name(column.name))


def part_column(columns: list[Column]) -> Column | None:
    return next((column for column in _few_valued(columns) if has_both_parts(column.name, column.values)), None)


def split_column(columns: list[Column]) -> Column | None:
    """The column that says train, dev or test."""
    for column in _few_valued(columns):
        splits = rows_by_split(column)
        is_all_known = sum(map(len, splits.values())) == len(column.values)
        if len(splits) > 1 or (splits and column.role == "part" and not is_all_known):
            return column
    return None


def rows_by_split(column: Column) -> dict[str, tuple[str, ...]]:
    """The column's values that mean each split."""
    found = {split: tuple(cell for cell in column.values if fold(cell) in names) for split, names in SPLITS.items()}
    evaluation = tuple(cell for cell in column.values if fold(cell) in ("eval", "evaluation"))
    if not found["test"]:  # Beside a test set it is something else.
        found["test"] = evaluation
    return {split: values for split, values in found.items() if values}


def _few_valued(columns: list[Column]) -> list[Column]:
    return [column for column in columns if len(column.values) < 10 and column.role not in ("label", "gold")]


def id_column(sheet: Sheet, columns: list[Column], choices: Choices, *, may_repeat: bool) -> Column | None:
    """None where the rows are paired by position. `may_repeat` is for training data."""
    named = [column for column in columns if column.role == "id" and not is_group(column)]
    unique = [column for column in named if column.is_unique]
    plainly = next((column for column in named if column.name.casefold() == "id"), None)
    if plainly and (plainly.is_unique or may_repeat):
        return plainly
    flawed = [column for column in named or _first_codes(sheet, columns) if _has_stray_repeats(column)]
    if plainly:
        doubt = f"the column {plainly.title!r} repeats, so the ids could be"
        return _asked(sheet, flawed + unique, choices, doubt) if flawed or unique else None
    if flawed and not unique:
        doubt = f"the column {flawed[0].title!r} has a few repeated or blank values, so the ids could be"
        return flawed[0] if may_repeat else _asked(sheet, flawed, choices, doubt)
    candidates = unique or _unnamed_ids(sheet, columns)
    if len(candidates) == 1 and (candidates[0].role or _is_first(sheet, candidates[0])):
        return candidates[0]
    if not candidates or may_repeat:
        return None
    return _asked(sheet, candidates, choices, "the ids could be")


def _first_codes(sheet: Sheet, columns: list[Column]) -> list[Column]:
    """The first column, if it has no name that says otherwise and its cells look like ids."""
    first = [column for column in columns if _is_first(sheet, column) and not column.role]
    return [column for column in first if column.values and all(map(is_code, column.sample))]


def is_code(cell: str) -> bool:
    return bool(re.fullmatch(r"[\w.-]*\d[\w.-]*", cell[:200]))


def _asked(sheet: Sheet, candidates: list[Column], choices: Choices, doubt: str) -> Column | None:
    titles = [*(column.as_choice for column in candidates), NO_IDS]
    position = choices.pick(Question(sheet.file, doubt, titles, "Name them with --id-column, or give --no-ids"))
    return [*candidates, None][position]


def _has_stray_repeats(column: Column) -> bool:
    """Whether it repeats, but too seldom to be a foreign key."""
    repeats = column.values.total() - len(column.values)
    return not column.is_unique and not column.holds_fractions and repeats < FOREIGN_KEY_REPEATS * len(column.cells)


def _is_first(sheet: Sheet, column: Column) -> bool:
    return all(_is_pandas_index(sheet, other) or not other.values for other in sheet.columns[: column.position])


def _is_pandas_index(sheet: Sheet, column: Column) -> bool:
    is_unnamed = bare_name(column.name) in ("", "unnamed_0")
    return sheet.has_header and is_unnamed and counts_rows(column.cells)


def _unnamed_ids(sheet: Sheet, columns: list[Column]) -> list[Column]:
    """Columns of codes that never repeat. If the first is one, those after it are measurements."""
    has_texts = any(column.holds_texts or column.role == "text" for column in columns)
    found = []
    for column in columns:
        if column.role not in ("", "index") or is_circumstance(column.name) or is_input(column):
            continue
        if not column.is_unique or column.holds_texts or column.holds_fractions or column.holds_lists:
            continue
        are_words = not any(re.search(r"\d", cell) for cell in column.sample)
        if not _is_pandas_index(sheet, column) and (has_texts or not are_words):
            found.append(column)
    if found and _is_first(sheet, found[0]):
        return found[:1]
    return found


def text_columns(sheet: Sheet, columns: list[Column], choices: Choices) -> tuple[Column | None, Column | None]:
    """The text, and the context that goes with it. What may be an annotator's remark is never taken unasked."""
    wordy = [column for column in columns if column.holds_texts]
    named = [column for column in columns if (column.role == "text" or is_input(column)) and _varies(column)]
    pair = [
        column for column in named if column.holds_texts and is_input(column) and bare_name(column.name) != "comment"
    ]
    if len(pair) != 2 and len(wordy) == 2:
        are_alike = _stem(wordy[0]) == _stem(wordy[1]) if sheet.has_header else len(columns) == 2
        pair = wordy if are_alike else pair
    if len(pair) == 2:
        first, second = pair
        is_context_last = _stem(second) in CONTEXTS and _stem(first) not in CONTEXTS
        return (first, second) if is_context_last else (second, first)
    plainly = [column for column in named if column.role == "text"]
    if plainly:
        best = best_text(column.name for column in plainly)[0]
        return next(column for column in plainly if column.name == best), None
    candidates = [column for column in named if column.holds_texts] or wordy or _single_words(columns)
    if len(candidates) < 2:
        return next((column for column in candidates if not is_remark(column.name)), None), None
    titles = [column.as_choice for column in candidates]
    advice = "Name it with --text-column, and a second text with --context-column"
    question = Question(sheet.file, "several columns could be the text that participants get", titles, advice, True)
    chosen = [candidates[position] for position in choices.ask(question)]
    return chosen[0], chosen[1] if len(chosen) > 1 else None


def _varies(column: Column) -> bool:
    """A column such as label_text has the name of a text, and would give the labels away."""
    return column.holds_texts or not column.is_categorical or bare_name(column.name) == "text"


def _single_words(columns: list[Column]) -> list[Column]:
    """The items may be words, if a file has nothing else."""
    unnamed = [column for column in columns if not column.role and column.values and not column.is_categorical]
    words = [column for column in unnamed if all(cell.replace("-", "").isalpha() for cell in column.sample)]
    return words if len(words) == 1 and len(words[0].values) > 1 else []
