"""Which column holds the labels, or which columns hold the flags."""

from sharedtask.core.errors import refuse
from sharedtask.organising.guessing.columns import Column, Sheet
from sharedtask.organising.guessing.inputs import is_code, is_group, is_input
from sharedtask.organising.guessing.kinds import is_open, only_one, open_answer_columns, recognised_columns
from sharedtask.organising.guessing.questions import Choices, Question
from sharedtask.reading.names import ALSO_INPUTS, bare_name, is_circumstance, is_prediction, words_of

WEAK_NAMES = ALSO_INPUTS | {"answer", "output"}
MARKS_OF_ROWS = {"private", "public", "test", "train", "dev"}
QUESTION_WORDS = {"is", "has", "in", "was"}
FEW_VALUES = 20
ADVICE = "Name it with --label-column, or repeat that for each column of flags"


def target_columns(sheet: Sheet, columns: list[Column], choices: Choices) -> list[Column]:
    """`columns` are those that have no other use."""
    if is_open(choices.kind):
        return open_answer_columns(sheet, columns, choices)
    named = _without_respellings([column for column in columns if _is_named_as_labels(column)])
    plainly = [column for column in named if bare_name(column.name) not in WEAK_NAMES]
    if len(plainly) == 1:
        return plainly
    candidates = plainly or _candidates(columns, named)
    flags = [column for column in columns if column.holds_flags and not _marks_rows(column)]
    varied = [column for column in flags if len(column.values) > 1]
    only_flags = all(column in flags or _has_a_likelier_use(column) for column in candidates)
    if not named and len(varied) > 1 and only_flags:
        if _are_one_set(flags):
            return flags
        candidates = flags
    recognised = recognised_columns(columns)
    if recognised and set(candidates) <= set(recognised):
        return [only_one(sheet, recognised, choices)]
    if len(candidates) == 1:
        return candidates
    if not candidates:
        raise refuse("no column looks like labels", "If one holds them, name it with --label-column", sheet.file)
    titles = [column.as_choice for column in candidates]
    question = Question(sheet.file, "several columns could hold the labels", titles, ADVICE, several=True)
    return [candidates[position] for position in choices.ask(question)]


def _is_named_as_labels(column: Column) -> bool:
    if bare_name(column.name) in ("label", "labels"):
        return True
    has_the_word = bool({"label", "labels"}.intersection(words_of(column.name))) or column.name.endswith("Label")
    if column.role not in ("label", "gold") and not has_the_word:
        return False
    return not (is_prediction(column.name) or column.holds_texts or column.holds_fractions) and len(column.values) > 1


def _candidates(columns: list[Column], named: list[Column]) -> list[Column]:
    """The columns in which a few values recur.

    One with a likelier use, such as a language, may still be this task's label. Beside another candidate, it is left
    out only if its values show what it is.
    """
    recurring = [column for column in columns if column.is_categorical or column in named]
    recurring = [column for column in recurring if not _marks_rows(column)]
    recurring = [column for column in recurring if not _is_plainly_no_label(column)] or recurring
    if recurring and not named:
        recurring += [
            each for each in columns if each.repeats_words and not each.is_categorical and _has_no_known_use(each)
        ]
    return _without_respellings(recurring)


def _is_plainly_no_label(column: Column) -> bool:
    if not _has_a_likelier_use(column):
        return False
    if column.holds_fractions or len(column.values) > FEW_VALUES:
        return True
    are_codes = all(cell.lstrip("-").isdecimal() and len(cell) < 3 for cell in column.sample)
    are_keys = all(map(is_code, column.sample)) and not are_codes
    return are_keys and (column.role == "id" or is_group(column))


def _has_no_known_use(column: Column) -> bool:
    return not column.role and not _has_a_likelier_use(column)


def _has_a_likelier_use(column: Column) -> bool:
    if column.role in ("id", "text", "score") or column.holds_fractions:
        return True
    return is_circumstance(column.name) or is_group(column) or is_input(column)


def _without_respellings(columns: list[Column]) -> list[Column]:
    """Of label and label_text, which say the same, only the first."""

    def respells(column: Column, other: Column) -> bool:
        if not bare_name(column.name).startswith(bare_name(other.name) + "_"):
            return False
        return len(set(zip(column.cells, other.cells, strict=True))) == len(column.values) == len(other.values)

    return [column for column in columns if not any(respells(column, other) for other in columns)]


def _marks_rows(column: Column) -> bool:
    """Such as is_private, which says where a row belongs and not what it is."""
    words = words_of(column.name)
    return len(words) == 2 and words[0] in QUESTION_WORDS and words[1] in MARKS_OF_ROWS


def _are_one_set(flags: list[Column]) -> bool:
    """Whether they stand together and are named alike, so that none is likely to be a fact such as is_reply."""
    together = flags[-1].position - flags[0].position == len(flags) - 1
    styles = {words_of(column.name)[0] in QUESTION_WORDS for column in flags}
    odd = [
        column
        for column in flags
        if _has_a_likelier_use(column) or is_prediction(column.name) or bare_name(column.name) in MARKS_OF_ROWS
    ]
    return together and len(styles) == 1 and not odd
