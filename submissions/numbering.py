"""Pairing a run with a gold that has no ids, where an id such as 7 or eng_sent_7 is the row's position."""

import re
from collections.abc import Sequence

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import Problem, count
from sharedtask.core.wording import Note
from sharedtask.submissions.pairing import (
    ASK_FOR_POSITION,
    MOST_LISTED,
    Alignment,
    by_position,
    checked_by_texts,
    problem_at,
    refused,
)
from sharedtask.tasks.data.records import Records
from sharedtask.tasks.split import Split

NO_NUMBER = -1


def by_number(split: Split, records: Records, asked: str | None) -> Alignment:
    """Order the rows by the numbers in their ids, which start at 0 or 1. `asked` is the user's `align`."""
    numbers = _numbers_in(records.ids or ())
    order = np.argsort(numbers, kind="stable")
    starts_at_zero = numbers.min() == 0 and numbers.max() == len(split) - 1
    first = 0 if starts_at_zero else 1
    is_complete = np.array_equal(numbers[order], np.arange(first, len(split) + first))
    is_in_order = bool((np.diff(numbers) > 0).all())
    # A DataFrame's index may be left over from an earlier shuffle, and then says nothing of the gold's rows.
    is_shuffled_index = records.layout.role_of(records.layout.id) == "index" and not is_in_order
    if is_complete and not is_shuffled_index:
        notes = []
        if not is_in_order:
            notes.append(Note("put the rows in the order of their ids", code="sorted-by-id"))
        if starts_at_zero:
            notes.append(Note("read ids that start at 0", code="ids-from-zero"))
        return checked_by_texts(split, records, Alignment(order, notes=notes))
    if asked == "position":
        return by_position(split, records, noted=True)
    if is_shuffled_index:
        remedy = "If it numbers the gold's rows, name it id. " + ASK_FOR_POSITION
        return refused(records, "has an index that is out of order", remedy, code="shuffled-index")
    return Alignment(problems=_numbering_problems(split, records, numbers))


def _numbers_in(ids: Sequence[str]) -> Array:
    """The number at the end of each id, or NO_NUMBER."""
    ending_in_a_number = re.compile(r".*?(\d{1,9})(?:\.0)?", re.ASCII)
    numbers = []
    for value in ids:
        if match := ending_in_a_number.fullmatch(value):
            numbers.append(int(match[1]))
        else:
            numbers.append(NO_NUMBER)
    return np.array(numbers)


def _numbering_problems(split: Split, records: Records, numbers: Array) -> list[Problem]:
    first = 0 if numbers.min() == 0 else 1
    is_in_range = (numbers >= first) & (numbers < len(split) + first)
    positions = np.where(is_in_range, numbers - first, 0)
    times_given = np.bincount(positions[is_in_range], minlength=len(split))
    is_repeated = is_in_range & (times_given[positions] > 1)

    remedy = f"Give one row for each item, numbered by its place in the test file from 1 to {len(split):,}"
    problems = []
    if outside := np.flatnonzero(~is_in_range).tolist():
        cause = f"{count(len(outside), 'id')} outside that range or not a number"
        problems.append(problem_at(records, cause, remedy, outside, code="extra-ids"))
    if repeated := np.flatnonzero(is_repeated).tolist():
        cause = f"{count(len(repeated), 'id')} repeated"
        problems.append(problem_at(records, cause, remedy, repeated, code="repeated-ids"))
    if missing := (np.flatnonzero(times_given == 0) + first).tolist():
        cause = f"{count(len(missing), 'id')} of the {len(split):,} missing"
        examples = [str(number) for number in missing[:MOST_LISTED]]
        problems.append(Problem(cause, remedy, records.table.name, examples=examples, code="missing-ids"))
    return problems
