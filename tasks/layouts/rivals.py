"""The columns of a run that nothing explains. Any of them may be the real prediction, beside a copy of the gold.

A column is explained by the task file, by the organisers' own file, by a name that says what it is, or by saying the
same as the labels. One that is not is refused here if it behaves like a classifier's output. The rest are passed over
only while the labels are plainly the run's own, which `submissions.copies` checks once the gold is at hand.
"""

from collections import Counter

from sharedtask.core.errors import Problem, SharedTaskError
from sharedtask.reading.cells import is_whole
from sharedtask.reading.names import GOLD_WORDS, bare_name, is_circumstance, is_prediction, words_of
from sharedtask.tasks.layouts.labels import respells
from sharedtask.tasks.layouts.survey import Survey

SYSTEM_WORDS = {"model", "system", "run", "method", "submission"}
"""A column so named holds a system's name if it never changes, and may hold its answers if it does."""
NEARLY_ALL = 0.9


def unexplained_columns(survey: Survey, answers: tuple[int, ...]) -> list[int]:
    return [column for column in survey.free if not _is_explained(survey, column, answers)]


def _is_explained(survey: Survey, column: int, answers: tuple[int, ...]) -> bool:
    name, role = survey.names[column], survey.roles[column]
    sample = survey.table.sample(column)
    if role in ("other", "gold", "context", "group", "part"):
        return True
    if role != "score" and GOLD_WORDS.intersection(words_of(name)):
        return True
    if role in ("id", "text") and survey.expectation.is_declared(name):
        return True
    if role == "index" and len(set(sample)) == len(sample) and all(map(is_whole, sample)):
        return True
    if bare_name(name) == "text" or (is_circumstance(name) and not _is_like_answers(survey, column)):
        return True
    if SYSTEM_WORDS.intersection(words_of(name)) and survey.is_constant(column) and not survey.holds_labels(column):
        return not survey.holds_flags(column)
    return len(answers) == 1 and respells(survey, column, answers[0])


def refuse_rivals(survey: Survey, answers: tuple[int, ...], unexplained: list[int]) -> None:
    """`answers` is the column of labels, or the columns of flags."""
    is_placeholder = all(map(survey.is_constant, answers))
    rivals = []
    for column in unexplained:
        if is_circumstance(survey.names[column]) and not survey.holds_labels(column):
            continue  # Only beside a copy of the gold is a column such as lang in doubt.
        if _is_like_answers(survey, column) or (is_placeholder and _is_another_output(survey, column)):
            rivals.append(column)
    if rivals:
        titles = survey.titles([answers[0], *rivals])
        raise SharedTaskError(two_predictions(survey.table.name, titles, flags=survey.roles[answers[0]] == "flag"))


def refuse_unread_labels(survey: Survey, unexplained: list[int]) -> None:
    """In a run of scores, labels in other spellings are all that could show the scores to be a confidence."""
    columns = [column for column in unexplained if not is_circumstance(survey.names[column])]
    if rivals := [column for column in columns if _is_like_answers(survey, column)]:
        cause = "has a column that could be its labels, by which its scores must be checked"
        remedy = "Name it with --label-column, and give --map if need be"
        raise SharedTaskError(Problem(cause, remedy, survey.table.name, examples=survey.titles(rivals)))


def _is_another_output(survey: Survey, column: int) -> bool:
    """Labels that never change may be a template's, left in beside the real output. Texts and scores go with them."""
    return not survey.is_constant(column) and not survey.is_wordy(column) and survey.roles[column] != "score"


def _is_like_answers(survey: Survey, column: int) -> bool:
    """Whether it holds labels, or else no more values than there are labels, whatever they are called."""
    expectation = survey.expectation
    if survey.holds_labels(column) or (expectation.hints.several and is_prediction(survey.names[column])):
        return True
    values = Counter(survey.table.sample(column))
    most = max(2, len(expectation.task.labels))
    is_varied = len(values) > 1 and 2 * min(len(values), most) <= values.total()
    if not is_varied or survey.holds_fractions(column):
        return False
    commonest = sum(number for _, number in values.most_common(most) if number > 1)
    return commonest >= NEARLY_ALL * values.total()


def two_predictions(file: str, titles: list[str], *, flags: bool, why: str = "") -> Problem:
    """`titles` starts with the column that would have been scored, or with the first of the flags."""
    if flags:
        cause = f"has more columns that could be the labels{why}"
        remedy = "Keep only the right ones, or name any one of them with --label-column"
        return Problem(cause, remedy, file, examples=titles)
    cause = f"{len(titles)} columns could each be the label{why}"
    return Problem(cause, "Keep only the right one, or name it with --label-column", file, examples=titles)
