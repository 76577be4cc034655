"""Reading by a declared form: the columns mean what the task file says, whatever they hold."""

from collections import Counter

from sharedtask.reading.forms import Form
from sharedtask.reading.shape import titles
from sharedtask.reading.table import Table
from sharedtask.tasks.layouts.expectation import Expectation
from sharedtask.tasks.layouts.ids import is_foreign_key
from sharedtask.tasks.layouts.labels import flag_columns
from sharedtask.tasks.layouts.layout import Layout
from sharedtask.tasks.layouts.orders import order_fits
from sharedtask.tasks.layouts.scores import score_columns
from sharedtask.tasks.layouts.survey import Survey


def declared_layout(table: Table, expectation: Expectation) -> Layout | None:
    """The layout of the first declared form that the table has, if any."""
    reading = expectation.reading
    if reading.id_column or reading.label_column:
        return None
    if reading.flag_order and table.header is None:
        return None
    for form in expectation.hints.forms:
        survey = _fitted(table, expectation, form)
        if survey and _is_complete(survey):
            return _layout(survey)
    return None


def _fitted(table: Table, expectation: Expectation, form: Form) -> Survey | None:
    """Empty columns at the end of a table are no part of its form."""
    if table.header is None:
        fitted = form.with_width(len(table.columns))
    else:
        fitted = form.named_by(titles(list(table.header)))
    if fitted is None:
        return None
    width = len(fitted.columns)
    if any(map(table.is_filled, range(width, len(table.columns)))):
        return None
    blanks = ("",) * (len(table.columns) - width)
    survey = Survey(table, expectation, fitted.columns + blanks, fitted.roles + blanks, tuple(range(width)))
    is_own_file = not expectation.is_run and not form.header
    if table.header is None and not order_fits(survey, texts_too=not is_own_file):
        return None
    return survey


def _is_complete(survey: Survey) -> bool:
    """Whether the form says where everything is, and says it once."""
    roles = Counter(survey.roles)
    expectation = survey.expectation
    if any(roles[role] > 1 for role in ("id", "label", "text")):
        return False
    if "index" in roles or "gold" in roles:
        return False
    if expectation.needs_scores:
        return roles["score"] > 0
    if expectation.labels is None:
        return True
    has_label = "label" in roles
    has_flags = "flag" in roles
    return has_label != has_flags


def _layout(survey: Survey) -> Layout:
    id_column = survey.first_with_role("id")
    if id_column is not None and is_foreign_key(survey, id_column):
        id_column = None
    scores = score_columns(survey)
    label = None
    flags: tuple[int, ...] = ()
    if survey.expectation.labels is not None:
        label = survey.first_with_role("label")
        flags = flag_columns(survey)
    unexplained: tuple[int, ...] = ()
    if survey.table.header is None:  # Then the scores may be predictions.
        unexplained = scores
    return Layout(
        survey.names,
        survey.roles,
        id=id_column,
        label=label,
        flags=flags,
        scores=scores,
        text=survey.first_with_role("text"),
        unexplained=unexplained,
        declared=True,
    )
