"""Naming the columns of a table that has no header, by an order that the task declares."""

from collections.abc import Iterator, Sequence

from sharedtask.reading.cells import is_sentence, is_whole
from sharedtask.reading.table import Table
from sharedtask.tasks.layouts.expectation import Expectation
from sharedtask.tasks.layouts.roles import columns_with_role
from sharedtask.tasks.layouts.survey import Survey, has_repeats

Order = list[tuple[str, str]]
"""The name and the role of each column."""


def order_fits(survey: Survey, *, texts_too: bool = True) -> bool:
    """Whether each column holds what its role needs."""
    return all(_fits_its_role(survey, column, texts_too) for column in survey.free)


def _fits_its_role(survey: Survey, column: int, texts_too: bool) -> bool:
    role = survey.roles[column]
    if role == "flag":
        return survey.holds_flags(column)
    if role == "label":
        return _could_be_labels(survey, column)
    if role == "text" and texts_too:
        return _could_be_texts(survey, column)
    return True


def _could_be_labels(survey: Survey, column: int) -> bool:
    if survey.expectation.labels is None or not survey.table.sample(column):
        return True
    return survey.holds_labels(column)


def _could_be_texts(survey: Survey, column: int) -> bool:
    """Texts may be short, so long as they are not numbers or labels, and no other column has sentences."""
    if survey.is_wordy(column):
        return True
    if sample := survey.table.sample(column):
        are_whole_numbers = all(map(is_whole, sample))
        if are_whole_numbers or survey.holds_labels(column):
            return False
    return not any(map(survey.is_wordy, survey.free))


def headerless_survey(table: Table, expectation: Expectation) -> Survey:
    """With the names of the first order that fits, perhaps beside empty columns or an index, or else with none."""
    width = len(table.columns)
    every_column = list(range(width))
    filled = [column for column in every_column if table.is_filled(column)]
    for columns in (every_column, filled, filled[1:]):
        leaves_first_out = len(columns) < len(filled)
        for order in _orders(expectation, len(columns)):
            survey = _ordered(table, expectation, dict(zip(columns, order, strict=True)), filled)
            if not order_fits(survey):
                continue
            if not leaves_first_out or _starts_with_index(survey, filled[0]):
                return survey
    blanks = ("",) * width
    unnamed = Survey(table, expectation, blanks, blanks, tuple(filled))
    if len(expectation.hints.order) == width and not any(map(unnamed.holds_labels, filled)):
        official = next(_orders(expectation, width))  # So that its bad labels are reported as such.
        return _ordered(table, expectation, dict(enumerate(official)), filled)
    return unnamed


def _orders(expectation: Expectation, width: int) -> Iterator[Order]:
    """The orders that so many columns may have, the declared ones first."""
    orders = []
    for form in expectation.hints.forms:
        fitted = form.with_width(width)
        if fitted is None:
            continue
        if expectation.reading.flag_order and "flag" in fitted.roles:
            continue  # The user's order of flags replaces the declared one.
        orders.append(list(zip(fitted.columns, fitted.roles, strict=True)))
    if expectation.hints.several:
        orders += _usual_multilabel_orders(expectation)
    return (order for order in orders if order and len(order) == width)


def _usual_multilabel_orders(expectation: Expectation) -> list[Order]:
    item = ("id", "id")
    text = ("text", "text")
    label = ("label", "label")
    flag_names = order_of_flags(expectation) or expectation.task.labels
    flags = [(name, "flag") for name in flag_names]
    return [[item, *flags], flags, [item, text, *flags], [item, label], [label]]


def order_of_flags(expectation: Expectation) -> Sequence[str]:
    """Of columns without a header: as the user says, or as a declared header or vector has them. It may be unknown."""
    if expectation.reading.flag_order:
        return expectation.reading.flag_order
    for form in expectation.hints.forms:
        if in_header := columns_with_role(form, "flag"):
            return in_header
    labels = expectation.labels
    if not labels:
        return []
    return [labels.names[code] for code in labels.flag_order]


def _ordered(table: Table, expectation: Expectation, order: dict[int, tuple[str, str]], filled: list[int]) -> Survey:
    """The survey with this name and role for each column. A filled column that has none is taken for an index."""
    width = len(table.columns)
    names = [""] * width
    roles = [""] * width
    for column in filled:
        roles[column] = "index"
    for column, (name, role) in order.items():
        names[column] = name
        roles[column] = role
    free = [column for column, role in enumerate(roles) if column in filled or role in ("label", "flag")]
    return Survey(table, expectation, tuple(names), tuple(roles), tuple(free))


def _starts_with_index(survey: Survey, first: int) -> bool:
    """Whether the first column only counts the rows, and leaves real ids to the column that has that role."""
    for column in survey.with_role("id"):
        sample = survey.table.sample(column)
        if has_repeats(sample) or any(map(is_sentence, sample)):
            return False
    return survey.counts_rows(first)
