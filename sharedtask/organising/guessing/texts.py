"""Which columns hold the text that participants get, and its context."""

import re

from sharedtask.core.wording import option
from sharedtask.organising.guessing.columns import Column
from sharedtask.organising.guessing.data_files import DataFile
from sharedtask.organising.guessing.questions import InitOptions, Question
from sharedtask.reading.names import TEXTS, bare_name, best_text, is_remark

CONTEXTS = {"premise", "context", "passage", "paragraph", "evidence", "topic", "query", "title", "headline", "parent"}
INPUTS = {*TEXTS, *CONTEXTS, "hypothesis", "question", "claim", "argument", "response", "reply", "article"} - {"topic"}
"""The names that participants' texts have. A topic may be a context, but it may as well be the label."""

TextAndContext = tuple[Column | None, Column | None]


def is_input(column: Column) -> bool:
    """Whether its name is one that participants' texts have, such as premise or sentence2, and it may be a text."""
    return _stem(column) in INPUTS


def _stem(column: Column) -> str:
    """Its name without the ending that tells two of a pair apart, as in sentence2 or text_b."""
    return re.sub(r"_?\d+$|_[ab]$", "", bare_name(column.name))


def text_columns(data: DataFile, columns: list[Column], options: InitOptions) -> TextAndContext:
    """The text, and the context that goes with it. What may be an annotator's remark is never taken unasked."""
    named = [column for column in columns if _is_named_as_text(column)]
    with_texts = [column for column in columns if column.holds_texts]
    named_with_texts = [column for column in named if column.holds_texts]

    named_inputs = [column for column in named_with_texts if is_input(column) and bare_name(column.name) != "comment"]
    if len(named_inputs) == 2:
        return _text_and_context(*named_inputs)
    if _are_a_pair(data, with_texts, columns):
        return _text_and_context(*with_texts)

    called_text = [column for column in named if column.role == "text"]
    if called_text:
        best_name = best_text(column.name for column in called_text)[0]
        best = next(column for column in called_text if column.name == best_name)
        return best, None

    candidates = named_with_texts or with_texts
    if not candidates:
        candidates = _single_words(columns)
    if len(candidates) > 1:
        return _ask_for_texts(data, candidates, options)
    if candidates and not is_remark(candidates[0].name):
        return candidates[0], None
    return None, None


def _is_named_as_text(column: Column) -> bool:
    """A column such as label_text has the name of a text, but would give the labels away."""
    if column.role != "text" and not is_input(column):
        return False
    return not column.is_categorical or bare_name(column.name) == "text"


def _are_a_pair(data: DataFile, with_texts: list[Column], columns: list[Column]) -> bool:
    """Whether there are two texts that are named alike, as s1 and s2, or are all that a file without names has left."""
    if len(with_texts) != 2:
        return False
    if not data.has_header:
        return len(columns) == 2
    first, second = with_texts
    return _stem(first) == _stem(second)


def _text_and_context(first: Column, second: Column) -> TextAndContext:
    """In a pair the context comes first, unless the names say otherwise."""
    if _stem(second) in CONTEXTS and _stem(first) not in CONTEXTS:
        return first, second
    return second, first


def _ask_for_texts(data: DataFile, candidates: list[Column], options: InitOptions) -> TextAndContext:
    doubt = "several columns could be the text that participants get"
    titles = [column.as_choice for column in candidates]
    advice = "Name it with " + option("text_column") + ", and a second text with " + option("context_column")
    question = Question(data.name, doubt, titles, advice, several=True, code="ambiguous-column")
    chosen = [candidates[position] for position in options.ask(question)]
    if len(chosen) > 1:
        return chosen[0], chosen[1]
    return chosen[0], None


def _single_words(columns: list[Column]) -> list[Column]:
    """The items may be words, if a file has nothing else."""
    with_words = [column for column in columns if not column.role and _holds_single_words(column)]
    if len(with_words) == 1 and len(with_words[0].values) > 1:
        return with_words
    return []


def _holds_single_words(column: Column) -> bool:
    if not column.values or column.is_categorical:
        return False
    return all(cell.replace("-", "").isalpha() for cell in column.sample)
