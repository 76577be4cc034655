"""The column of times in a list, read as a whole."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import time

from sharedtask.core.errors import SharedTaskError
from sharedtask.submissions.intake.lists import ListRow
from sharedtask.submissions.intake.times import DATE_ORDERS, Clock, Sent, readings


def times_of(rows: Sequence[ListRow], clock: Clock) -> list[Sent | None]:
    """When each row's run was sent. One order of day and month holds for the whole list."""
    try:
        return _times(rows, clock)
    except SharedTaskError:
        if clock.needs_times:
            raise
        return [None] * len(rows)


def _times(rows: Sequence[ListRow], clock: Clock) -> list[Sent | None]:
    found = [_readings(row, clock) for row in rows]
    orders = [clock.order] if clock.order else list(DATE_ORDERS)
    for row, meanings in zip(rows, found, strict=True):
        if meanings and meanings.keys().isdisjoint(orders):
            cause = f"the date is not in the order {orders[0]}, which the rows above or --date-order call for"
            raise row.fault(cause, "Write every date in one order", "submitted")
        orders = [order for order in orders if not meanings or order in meanings]
    for row, meanings in zip(rows, found, strict=True):
        if len({meanings.get(order) for order in orders}) > 1:
            days = " or ".join(f"{meanings[order].start:%d %B %Y} ({order})" for order in orders)
            raise row.fault(f"the date could be {days}", "Say which with --date-order", "submitted")
    times = [meanings.get(orders[0]) for meanings in found]
    if all(sent.start.time() == time() and not sent.start.tzinfo for sent in times if sent):  # As pandas writes days.
        return [sent and replace(sent, whole_day=True) for sent in times]
    return times


def _readings(row: ListRow, clock: Clock) -> dict[str, Sent]:
    if not row["submitted"]:
        return {}
    try:
        meanings = readings(row["submitted"], clock.zones, row["timezone"])
    except SharedTaskError as error:
        raise row.fault(error.problems[0].cause, error.problems[0].remedy, "submitted") from error
    if not meanings:
        raise row.fault("the time cannot be read", "Write it like 2027-01-31 23:59+05:30", "submitted")
    return meanings
