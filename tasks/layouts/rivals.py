"""The columns of a run that nothing explains. Any of them may be the real prediction, beside a copy of the gold.

A column is explained by the task file, by the organisers' own file, by a name that says what it is, or by saying the
same as the labels. One that is not is refused here if it behaves like a classifier's output. The rest are passed over
only while the labels are plainly the run's own, which `submissions.copies` checks once the gold is at hand.
"""

from collections import Counter

from sharedtask.core.errors import Problem, SharedTaskError
from sharedtask.core.wording import option, unless_uploaded
from sharedtask.reading.cells import is_whole
from sharedtask.reading.names import GOLD_WORDS, bare_name, is_circumstance, is_prediction, words_of
from sharedtask.tasks.layouts.labels import respells
from sharedtask.tasks.layouts.survey import Survey, has_repeats

SYSTEM_WORDS = {"model", "system", "run", "method", "submission"}
"""A column so named holds a system's name if it never changes, and may hold its answers if it does."""
NEARLY_ALL = 0.9
LABEL_OPTION = option("label_column")


def unexplained_columns(survey: Survey, answers: tuple[int, ...]) -> list[int]:
    """The free columns that nothing accounts for. `answers` is the column of labels, or the columns of flags."""
    return [column for column in survey.free if not _is_explained(survey, column, answers)]


def _is_explained(survey: Survey, column: int, answers: tuple[int, ...]) -> bool:
    if _is_explained_by_role(survey, column) or _is_explained_by_name(survey, column):
        return True
    if _may_name_the_system(survey, column):
        return not survey.holds_flags(column)
    return len(answers) == 1 and respells(survey, column, answers[0])


def _is_explained_by_role(survey: Survey, column: int) -> bool:
    role = survey.roles[column]
    if role in ("id", "text"):
        return survey.expectation.is_declared(survey.names[column])
    if role == "index":
        sample = survey.table.sample(column)
        return not has_repeats(sample) and all(map(is_whole, sample))
    return role in ("other", "gold", "context", "group", "part")


def _is_explained_by_name(survey: Survey, column: int) -> bool:
    name = survey.names[column]
    if survey.roles[column] != "score" and GOLD_WORDS.intersection(words_of(name)):
        return True
    if bare_name(name) == "text":
        return True
    if survey.expectation.hints.is_open:  # Beside a copy of the gold, a confidence may be the real answer.
        return False
    return is_circumstance(name) and not _is_like_answers(survey, column)


def _may_name_the_system(survey: Survey, column: int) -> bool:
    if SYSTEM_WORDS.isdisjoint(words_of(survey.names[column])):
        return False
    return survey.is_constant(column) and not survey.holds_labels(column)


def refuse_rivals(survey: Survey, answers: tuple[int, ...], unexplained: list[int]) -> None:
    """Refuse a run if one of its unexplained columns behaves like a second set of `answers`."""
    is_placeholder = all(map(survey.is_constant, answers))
    rivals = [column for column in unexplained if _is_rival(survey, column, is_placeholder)]
    if rivals:
        titles = survey.titles([answers[0], *rivals])
        are_flags = survey.roles[answers[0]] == "flag"
        raise SharedTaskError(two_predictions(survey.table.name, titles, flags=are_flags))


def refuse_doubtful_answers(survey: Survey, column: int, unexplained: list[int]) -> None:
    """Any measurement can pass for answers that come from no list. So without their name, they must have no rival.

    A broken or empty column may be the one that was meant.
    """
    if survey.roles[column] in ("label", "gold"):
        return
    file = survey.table.name
    if is_circumstance(survey.names[column]):
        cause = "has no column of answers, unless it is one whose name says otherwise"
        remedy = "Add one" + unless_uploaded(", or name it with " + LABEL_OPTION, ", or call that one label")
        raise SharedTaskError(Problem(cause, remedy, file, examples=survey.titles([column]), code="no-label-column"))
    rivals = [other for other in unexplained if _could_be_meant(survey, other)]
    for other, name in enumerate(survey.names):
        if name.strip() and not survey.roles[other] and not survey.table.is_filled(other):
            rivals.append(other)
    if rivals:
        raise SharedTaskError(two_predictions(file, survey.titles([column, *rivals]), flags=False))


def _could_be_meant(survey: Survey, column: int) -> bool:
    if survey.roles[column] or is_circumstance(survey.names[column]):
        return False
    return not (survey.is_constant(column) or survey.is_wordy(column) or survey.counts_rows(column))


def _is_rival(survey: Survey, column: int, beside_placeholder: bool) -> bool:
    if is_circumstance(survey.names[column]) and not survey.holds_labels(column):
        return False  # Only beside a copy of the gold is a column such as lang in doubt.
    if _is_like_answers(survey, column):
        return True
    return beside_placeholder and _is_another_output(survey, column)


def refuse_unread_labels(survey: Survey, unexplained: list[int]) -> None:
    """In a run of scores, labels in other spellings are all that could show the scores to be a confidence."""
    columns = [column for column in unexplained if not is_circumstance(survey.names[column])]
    if rivals := [column for column in columns if _is_like_answers(survey, column)]:
        cause = "has a column that could be its labels, by which its scores must be checked"
        naming = "Name it with " + LABEL_OPTION + ", and give " + option("mapping") + " if need be"
        remedy = unless_uploaded(naming, "Call it label and write the task's labels in it, or remove it")
        titles = survey.titles(rivals)
        raise SharedTaskError(Problem(cause, remedy, survey.table.name, examples=titles, code="unread-labels"))


def _is_another_output(survey: Survey, column: int) -> bool:
    """Labels that never change may be a template's, left in beside the real output. Texts and scores go with them."""
    if survey.is_constant(column) or survey.is_wordy(column):
        return False
    return survey.roles[column] != "score"


def _is_like_answers(survey: Survey, column: int) -> bool:
    """Whether it holds labels, or else no more values than there are labels, whatever they are called."""
    expectation = survey.expectation
    if survey.holds_labels(column):
        return True
    if not expectation.kind.could_be_a_score:
        return False
    if expectation.hints.several and is_prediction(survey.names[column]):
        return True
    values = Counter(survey.table.sample(column))
    most_values = max(2, len(expectation.task.labels))
    has_room_to_repeat = 2 * min(len(values), most_values) <= values.total()
    if len(values) < 2 or not has_room_to_repeat:
        return False
    if survey.holds_fractions(column):
        return False
    in_commonest = sum(number for _, number in values.most_common(most_values) if number > 1)
    return in_commonest >= NEARLY_ALL * values.total()


def two_predictions(file: str, titles: list[str], *, flags: bool, why: str = "") -> Problem:
    """`titles` starts with the column that would have been scored, or with the first of the flags."""
    if flags:
        cause = "has more columns that could be the labels"
        remedy = "Keep only the right ones" + unless_uploaded(", or name any one of them with " + LABEL_OPTION)
    else:
        cause = f"{len(titles)} columns could each be the label"
        remedy = "Keep only the right one" + unless_uploaded(", or name it with " + LABEL_OPTION)
    return Problem(cause + why, remedy, file, examples=titles, code="ambiguous-column")
