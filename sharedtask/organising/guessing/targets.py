"""Which column holds the labels, or which columns hold the flags."""

from sharedtask.core.errors import refuse
from sharedtask.core.wording import Worded, option
from sharedtask.organising.guessing.columns import FEW_LABELS, Column
from sharedtask.organising.guessing.data_files import DataFile
from sharedtask.organising.guessing.divisions import is_group
from sharedtask.organising.guessing.ids import is_code
from sharedtask.organising.guessing.kinds import (
    SOFT,
    answer_column,
    is_without_labels,
    pick_answer_column,
    probability_columns,
    recognised_columns,
)
from sharedtask.organising.guessing.questions import InitOptions, Question
from sharedtask.organising.guessing.texts import is_input
from sharedtask.reading.names import ALSO_INPUTS, bare_name, is_circumstance, is_prediction, words_of

WEAK_NAMES = ALSO_INPUTS | {"answer", "output"}
"""Names that a label column may have, but that other columns have too."""
MARKS_OF_ROWS = {"private", "public", "test", "train", "dev"}
QUESTION_WORDS = {"is", "has", "in", "was"}


def target_columns(data: DataFile, columns: list[Column], options: InitOptions) -> list[Column]:
    """The column of answers, or the columns of flags, from among the `columns` that have no other use."""
    takes_probabilities = options.kind == SOFT or (not options.kind and options.allows(SOFT))
    is_named = any(map(_is_named_as_labels, columns)) and not options.kind
    if takes_probabilities and not is_named and (shares := probability_columns(columns)):
        return shares
    if is_without_labels(options.kind):
        return [answer_column(data, columns, options)]

    named = _without_respellings([column for column in columns if _is_named_as_labels(column)])
    clearly_named = [column for column in named if bare_name(column.name) not in WEAK_NAMES]
    if len(clearly_named) == 1:
        return clearly_named
    candidates = clearly_named or _recurring_columns(columns, named)

    flags = [column for column in columns if column.holds_flags and not _marks_rows(column)]
    if not named and _are_flags_unrivalled(flags, candidates):
        if _are_one_set(flags):
            return flags
        candidates = flags

    recognised = recognised_columns(columns)
    if recognised and set(candidates) <= set(recognised):
        return [pick_answer_column(data, recognised, options)]
    if not named:  # A genre or a source is no likelier to be the answers than the numbers beside it are.
        candidates = [column for column in columns if column in candidates or column in recognised]
    if not candidates:
        remedy = "If one holds them, name it with " + option("label_column")
        raise refuse("no column looks like labels", remedy, data.name, code="no-label-column")
    if len(candidates) == 1:
        return candidates
    return _ask_for_targets(data, candidates, options)


def _ask_for_targets(data: DataFile, candidates: list[Column], options: InitOptions) -> list[Column]:
    doubt = "several columns could hold the labels"
    titles = [column.as_choice for column in candidates]
    for_flags = Worded("give that a list of the columns of flags", "repeat that for each column of flags")
    advice = "Name it with " + option("label_column") + ", or " + for_flags
    advice += ". For a subtask each, name them all and give " + option("competition", True)
    question = Question(data.name, doubt, titles, advice, several=True, code="ambiguous-column")
    return [candidates[position] for position in options.ask(question)]


def _is_named_as_labels(column: Column) -> bool:
    """Whether it is called label, or has a name of that sort and cells that do not belie it."""
    if column.is_called_label:
        return True
    if column.role not in ("label", "gold") and not _mentions_labels(column.name):
        return False
    if is_prediction(column.name):
        return False
    if column.holds_texts or column.holds_fractions:
        return False
    return len(column.values) > 1


def _mentions_labels(name: str) -> bool:
    has_the_word = any(word in ("label", "labels") for word in words_of(name))
    return has_the_word or name.endswith("Label")


def _recurring_columns(columns: list[Column], named: list[Column]) -> list[Column]:
    """The columns in which a few values recur.

    One with a likelier use, such as a language, may still be this task's label. Beside another candidate, it is left
    out only if its values show what it is.
    """
    recurring = [column for column in columns if column.is_categorical or column in named]
    recurring = [column for column in recurring if not _marks_rows(column)]
    plausible = [column for column in recurring if not _is_plainly_no_label(column)]
    if plausible:
        recurring = plausible
    if recurring and not named:
        recurring += [column for column in columns if _could_hold_rare_labels(column)]
    return _without_respellings(recurring)


def _is_plainly_no_label(column: Column) -> bool:
    """Whether its values bear out the other use that it seems to have."""
    if not _has_a_likelier_use(column):
        return False
    if column.holds_fractions or len(column.values) > FEW_LABELS:
        return True
    if all(map(_could_number_a_label, column.sample)):
        return False
    is_named_as_key = column.role == "id" or is_group(column)
    return is_named_as_key and all(map(is_code, column.sample))


def _could_number_a_label(cell: str) -> bool:
    return cell.lstrip("-").isdecimal() and len(cell) <= 2


def _could_hold_rare_labels(column: Column) -> bool:
    """Whether it has no known use, and words that recur, though too seldom to look like categories."""
    if not column.repeats_words or column.is_categorical:
        return False
    return not column.role and not _has_a_likelier_use(column)


def _has_a_likelier_use(column: Column) -> bool:
    if column.role in ("id", "text", "score") or column.holds_fractions:
        return True
    if is_circumstance(column.name):
        return True
    return is_group(column) or is_input(column)


def _without_respellings(columns: list[Column]) -> list[Column]:
    """Of label and label_text, which say the same, only the first."""
    return [column for column in columns if not any(_respells(column, other) for other in columns)]


def _respells(column: Column, other: Column) -> bool:
    """Whether its name extends the other's, and their values pair off one to one."""
    if not bare_name(column.name).startswith(bare_name(other.name) + "_"):
        return False
    pairs = set(zip(column.cells, other.cells, strict=True))
    return len(pairs) == len(column.values) == len(other.values)


def _marks_rows(column: Column) -> bool:
    """Such as is_private, which says where a row belongs and not what it is."""
    words = words_of(column.name)
    if len(words) != 2:
        return False
    return words[0] in QUESTION_WORDS and words[1] in MARKS_OF_ROWS


def _are_flags_unrivalled(flags: list[Column], candidates: list[Column]) -> bool:
    """Whether several columns of flags vary, and every other candidate has a likelier use."""
    varied = [column for column in flags if len(column.values) > 1]
    if len(varied) < 2:
        return False
    return all(column in flags or _has_a_likelier_use(column) for column in candidates)


def _are_one_set(flags: list[Column]) -> bool:
    """Whether they stand together and are named alike, so that none is likely to be a fact such as is_reply."""
    stand_together = flags[-1].position - flags[0].position == len(flags) - 1
    named_as_questions = [column for column in flags if words_of(column.name)[0] in QUESTION_WORDS]
    are_named_alike = len(named_as_questions) in (0, len(flags))
    if not stand_together or not are_named_alike:
        return False
    return not any(map(_is_unlikely_flag, flags))


def _is_unlikely_flag(column: Column) -> bool:
    if _has_a_likelier_use(column):
        return True
    return is_prediction(column.name) or bare_name(column.name) in MARKS_OF_ROWS
