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
    task = survey.expectation.task
    by_label = [_scores_of(survey, label) for label in task.labels]
    is_complete = all(by_label) and len({found[0] for found in by_label}) == len(by_label)
    if len(survey.expectation.kind.score_columns) < len(task.labels):  # Only the positive label has one.
        candidates = _positive_scores(survey, by_label, is_complete)
        return (survey.one_of(candidates, "score"),) if candidates else ()
    if is_complete:
        return tuple(survey.one_of(found, "score") for found in by_label)
    return ()


def _scores_of(survey: Survey, label: str) -> list[int]:
    """The columns called score_LABEL, else others that are named after it and hold more than flags."""
    if official := survey.named(f"score_{label}"):
        return official
    named = [column for column in survey.free if is_named_after(survey.names[column], label)]
    return [column for column in named if survey.holds_fractions(column)]


def _positive_scores(survey: Survey, by_label: list[list[int]], is_complete: bool) -> list[int]:
    task = survey.expectation.task
    [positive] = survey.expectation.kind.score_columns
    wanted, other = task.labels[positive], task.labels[1 - positive]
    if declared := survey.named(task.format.score or "score"):
        return declared
    # Alone, prob_1 may mean a classifier's second column, which is the label 1 only where the labels are 0 and 1.
    names_are_certain = is_complete or not is_number(wanted) or set(task.labels) == {"0", "1"}
    if named := by_label[positive] if names_are_certain else survey.named(f"score_{wanted}"):
        return named
    possible = _possible(survey)
    titled = [column for column in possible + by_label[1 - positive] if survey.names[column] != PANDAS_UNNAMED]
    negative = {column for column in titled if mentions(survey.names[column], other)}
    if not negative.issuperset(possible):
        return possible
    if negative and survey.expectation.needs_scores:
        cause = f"has the score of {other}, and needs that of {wanted}"
        raise refuse(cause, f"Add a column score_{wanted} that holds it", survey.table.name)
    return []


def _possible(survey: Survey) -> list[int]:
    """The columns that could be a binary task's scores."""
    needed = survey.expectation.needs_scores
    # A name such as prob_0 may be the other class's score, so only one-word names are taken unasked.
    named = [n for n in survey.with_role("score") if "_" not in bare_name(survey.names[n]).removeprefix("y_")]
    if named or not (needed or survey.table.header is None):
        return named
    others = survey.with_role("")
    has_labels = any(survey.holds_labels(column) and not survey.holds_fractions(column) for column in survey.free)
    if survey.table.header and has_labels:  # Then a column of numbers may as well be a latency.
        others = [column for column in others if SCORE_WORDS.intersection(words_of(survey.names[column]))]
    predictions = survey.with_role("label") if needed else []
    if fractions := [column for column in predictions + others if survey.holds_fractions(column)]:
        return fractions
    if declared_labels(survey):
        return []
    return [column for column in predictions if survey.holds_numbers(column)]
