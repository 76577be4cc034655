"""Which columns hold the scores. The negative label's must never pass for the positive's: it turns ROC-AUC over."""

from sharedtask.core.errors import refuse
from sharedtask.reading.cells import is_number
from sharedtask.reading.names import bare_name, mentions, words_of
from sharedtask.tasks.kinds.score_names import SCORE_WORDS, is_named_after
from sharedtask.tasks.layouts.labels import declared_labels
from sharedtask.tasks.layouts.survey import Survey

PANDAS_UNNAMED = "0"


def score_columns(survey: Survey) -> tuple[int, ...]:
    """A column for each of the kind's `score_columns`, or none at all."""
    if not survey.expectation.takes_scores:
        return ()
    task = survey.expectation.task
    by_label = [_scores_of(survey, label) for label in task.labels]
    is_complete = _has_one_for_each(by_label)
    if len(survey.expectation.kind.score_columns) < len(task.labels):  # Only the positive label has one.
        candidates = _positive_scores(survey, by_label, is_complete)
        if not candidates:
            return ()
        return (survey.one_of(candidates, "score"),)
    if is_complete:
        return tuple(survey.one_of(found, "score") for found in by_label)
    return ()


def _has_one_for_each(by_label: list[list[int]]) -> bool:
    """Whether every label has a column of its own."""
    firsts = {found[0] for found in by_label if found}
    return len(firsts) == len(by_label)


def _scores_of(survey: Survey, label: str) -> list[int]:
    """The columns called score_LABEL, else others that are named after it and hold more than flags."""
    if official := survey.named(f"score_{label}"):
        return official
    named = [column for column in survey.free if is_named_after(survey.names[column], label)]
    return [column for column in named if survey.holds_fractions(column)]


def _positive_scores(survey: Survey, by_label: list[list[int]], is_complete: bool) -> list[int]:
    """The candidates in a binary task. `by_label` has the columns that are named after each label."""
    task = survey.expectation.task
    [positive] = survey.expectation.kind.score_columns
    negative = 1 - positive
    wanted = task.labels[positive]
    other = task.labels[negative]
    if declared := survey.named(task.format.score or "score"):
        return declared
    if is_complete or _is_unmistakable(wanted, task.labels):
        named = by_label[positive]
    else:
        named = survey.named(f"score_{wanted}")
    if named:
        return named
    possible = _possible(survey)
    titled = [column for column in possible + by_label[negative] if survey.names[column] != PANDAS_UNNAMED]
    of_the_other = {column for column in titled if mentions(survey.names[column], other)}
    if not of_the_other.issuperset(possible):
        return possible
    if of_the_other and survey.expectation.needs_scores:
        cause = f"has the score of {other}, and needs that of {wanted}"
        raise refuse(cause, f"Add a column score_{wanted} that holds it", survey.table.name, code="negative-scores")
    return []


def _is_unmistakable(label: str, labels: tuple[str, ...]) -> bool:
    """Alone, prob_1 may mean a classifier's second column, which is the label 1 only where the labels are 0 and 1."""
    return not is_number(label) or set(labels) == {"0", "1"}


def _possible(survey: Survey) -> list[int]:
    """The columns that could be a binary task's scores."""
    if named := [column for column in survey.with_role("score") if _is_one_word(survey.names[column])]:
        return named
    needed = survey.expectation.needs_scores
    if not needed and survey.table.header is not None:
        return []
    others = survey.with_role("")
    if survey.table.header and _has_labels(survey):  # Then a column of numbers may as well be a latency.
        others = [column for column in others if SCORE_WORDS.intersection(words_of(survey.names[column]))]
    predictions = survey.with_role("label") if needed else []
    if fractions := [column for column in predictions + others if survey.holds_fractions(column)]:
        return fractions
    if declared_labels(survey):
        return []
    return [column for column in predictions if survey.holds_numbers(column)]


def _is_one_word(name: str) -> bool:
    """A name such as prob_0 may be the other class's score, so only one-word names are taken unasked."""
    return "_" not in bare_name(name).removeprefix("y_")


def _has_labels(survey: Survey) -> bool:
    return any(survey.holds_labels(column) and not survey.holds_fractions(column) for column in survey.free)
