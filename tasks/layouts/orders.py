"""Naming the columns of a table that has no header, by an order that the task declares."""

from collections.abc import Iterator, Sequence

from sharedtask.reading.cells import is_sentence, is_whole
from sharedtask.reading.table import Table
from sharedtask.tasks.layouts.expectation import Expectation
from sharedtask.tasks.layouts.survey import Survey

Order = list[tuple[str, str]]
"""The name and the role of each column."""


def order_fits(survey: Survey, *, texts_too: bool = True) -> bool:
    """Whether each column holds what its role needs."""
    for column in survey.free:
        role = survey.roles[column]
        if role == "flag" and not survey.holds_flags(column):
            return False
        if role == "label" and not _could_be_labels(survey, column):
            return False
        if role == "text" and texts_too and not _could_be_texts(survey, column):
            return False
    return True


def _could_be_labels(survey: Survey, column: int) -> bool:
    if survey.expectation.labels is None or not survey.table.sample(column):
        return True
    return survey.holds_labels(column)


def _could_be_texts(survey: Survey, column: int) -> bool:
    if survey.is_wordy(column):
        return True
    sample = survey.table.sample(column)
    if sample and (all(map(is_whole, sample)) or survey.holds_labels(column)):
        return False
    return not any(map(survey.is_wordy, survey.free))


def headerless_survey(table: Table, expectation: Expectation) -> Survey:
    """With the names of the first order that fits, perhaps beside empty columns or an index, or else with none."""
    width = len(table.columns)
    filled = [column for column in range(width) if table.is_filled(column)]
    for columns in (list(range(width)), filled, filled[1:]):
        for order in _orders(expectation, len(columns)):
            survey = _ordered(table, expectation, dict(zip(columns, order, strict=True)), filled)
            if order_fits(survey) and (len(columns) >= len(filled) or _starts_with_index(survey, filled[0])):
                return survey
    unnamed = Survey(table, expectation, ("",) * width, ("",) * width, tuple(filled))
    if len(expectation.hints.order) == width and not any(map(unnamed.holds_labels, filled)):
        official = next(_orders(expectation, width))  # So that its bad labels are reported as such.
        return _ordered(table, expectation, dict(enumerate(official)), filled)
    return unnamed


def _orders(expectation: Expectation, width: int) -> Iterator[Order]:
    declared = [form.with_width(width) for form in expectation.hints.forms]
    orders = [list(zip(form.columns, form.roles, strict=True)) for form in declared if form]
    if expectation.reading.flag_order:
        orders = [order for order in orders if all(role != "flag" for _, role in order)]
    if expectation.hints.several:
        item, text, label = ((role, role) for role in ("id", "text", "label"))
        flags = [(name, "flag") for name in order_of_flags(expectation) or expectation.task.labels]
        orders += [[item, *flags], flags, [item, text, *flags], [item, label], [label]]
    return (order for order in orders if order and len(order) == width)


def order_of_flags(expectation: Expectation) -> Sequence[str]:
    """Of columns without a header: as the user says, or as a declared header or vector has them. It may be unknown."""
    if expectation.reading.flag_order:
        return expectation.reading.flag_order
    for form in expectation.hints.forms:
        if in_header := [name for name, role in zip(form.columns, form.roles, strict=True) if role == "flag"]:
            return in_header
    labels = expectation.labels
    return [labels.names[code] for code in labels.flag_order] if labels else []


def _ordered(table: Table, expectation: Expectation, order: dict[int, tuple[str, str]], filled: list[int]) -> Survey:
    placed = [order.get(column, ("", "index" if column in filled else "")) for column in range(len(table.columns))]
    names, roles = zip(*placed, strict=True)
    free = [column for column, role in enumerate(roles) if column in filled or role in ("label", "flag")]
    return Survey(table, expectation, names, roles, tuple(free))


def _starts_with_index(survey: Survey, first: int) -> bool:
    """Whether the first column only counts the rows, and leaves real ids to the column that has that role."""
    for column in survey.with_role("id"):
        sample = survey.table.sample(column)
        if len(set(sample)) < len(sample) or any(map(is_sentence, sample)):
            return False
    return survey.counts_rows(first)
