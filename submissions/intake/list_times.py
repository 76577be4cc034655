"""The column of times in a list, read as a whole."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import time

from sharedtask.core.errors import SharedTaskError
from sharedtask.core.wording import option
from sharedtask.submissions.intake.lists import ListRow
from sharedtask.submissions.intake.times import DATE_ORDERS, Clock, Sent, times_by_order


def times_of(rows: Sequence[ListRow], clock: Clock) -> list[Sent | None]:
    """When each row's run was sent. One order of day and month holds for the whole list."""
    try:
        return _times(rows, clock)
    except SharedTaskError:
        if clock.needs_times:
            raise
        return [None] * len(rows)


def _times(rows: Sequence[ListRow], clock: Clock) -> list[Sent | None]:
    found = [_meanings(row, clock) for row in rows]
    orders = _fitting_orders(rows, found, clock)
    for row, meanings in zip(rows, found, strict=True):
        _refuse_an_ambiguous_date(row, meanings, orders)
    times = [meanings.get(orders[0]) for meanings in found]
    if all(_is_local_midnight(sent) for sent in times if sent):  # As pandas writes days.
        return [_as_whole_day(sent) for sent in times]
    return times


def _fitting_orders(rows: Sequence[ListRow], found: list[dict[str, Sent]], clock: Clock) -> list[str]:
    """The orders of day, month and year under which every row can be read."""
    orders = [clock.order] if clock.order else list(DATE_ORDERS)
    for row, meanings in zip(rows, found, strict=True):
        if not meanings:
            continue
        fitting = [order for order in orders if order in meanings]
        if not fitting:
            cause = f"the date is not in the order {orders[0]}, which the rows above or "
            cause += option("date_order") + " call for"
            raise row.fault(cause, "Write every date in one order", "submitted", code="mixed-date-orders")
        orders = fitting
    return orders


def _refuse_an_ambiguous_date(row: ListRow, meanings: dict[str, Sent], orders: list[str]) -> None:
    possible = {meanings.get(order) for order in orders}
    if len(possible) > 1:
        days = " or ".join(f"{meanings[order].start:%d %B %Y} ({order})" for order in orders)
        remedy = "Say which with " + option("date_order")
        raise row.fault(f"the date could be {days}", remedy, "submitted", code="ambiguous-date")


def _is_local_midnight(sent: Sent) -> bool:
    return sent.start.time() == time() and not sent.start.tzinfo


def _as_whole_day(sent: Sent | None) -> Sent | None:
    if sent is None:
        return None
    return replace(sent, whole_day=True)


def _meanings(row: ListRow, clock: Clock) -> dict[str, Sent]:
    """The row's time under each order that fits it. A blank cell has none."""
    if not row["submitted"]:
        return {}
    try:
        meanings = times_by_order(row["submitted"], clock.zones, row["timezone"])
    except SharedTaskError as error:
        problem = error.problems[0]
        raise row.fault(problem.cause, problem.remedy, "submitted", code=problem.code) from error
    if not meanings:
        remedy = "Write it like 2027-01-31 23:59+05:30"
        raise row.fault("the time cannot be read", remedy, "submitted", code="unreadable-date")
    return meanings
