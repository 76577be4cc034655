"""Why a run's ids are not the gold's."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sharedtask.core.errors import Problem, SharedTaskError, count
from sharedtask.core.wording import Worded, option, unless_uploaded
from sharedtask.submissions.pairing import MOST_LISTED, problem_at
from sharedtask.tasks.data.gold import repeated_rows
from sharedtask.tasks.data.local import local_split, split_names
from sharedtask.tasks.data.records import Records
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

EXPONENT = re.compile(r"\d([.,]\d+)?e\+?\d+", re.IGNORECASE)
FLOAT_DIGITS = 15
"""A float, and so a spreadsheet, holds this many digits exactly."""
KEPT_DIGITS = 14
"""A rounded id starts with this many of the original's, unless the rounding carried into them."""
FEWEST_SAMPLED = 3
"""Fewer cells than this say too little of what a column holds."""
AS_TEXT = "Write the run again from the original ids, keeping them as text"
EXTRA_ROWS = "The run may be for another version of the data. If it is for this one, remove those rows"
CHECK_THE_REQUEST = unless_uploaded(
    Worded("check the task, split= and gold=", "check --task, --split and --gold"),
    "predict the items of the current kit",
)


class _Fault(NamedTuple):
    """What is wrong with the ids in some rows."""

    cause: str
    remedy: str
    rows: list[int]
    code: str


def id_problems(task: Task, split: Split, records: Records, ids: list[str]) -> list[Problem]:
    """One cause that explains all, if there is one. Otherwise the damaged, repeated, extra and missing ids."""
    known = set(split.ids)
    given = set(ids)
    missing = sorted(known - given)
    extra = [row for row, value in enumerate(ids) if value and value not in known]

    if len(extra) > len(ids) / 2:
        mix_up = _mix_up(task, split, records, given, extra)
        if mix_up:
            return [_problem(records, ids, mix_up)]
    damages = _damages(ids, extra, missing)
    if not damages and len(extra) == len(ids):
        return [_problem(records, ids, _none_known(split, extra))]

    damaged_rows = []
    for damage in damages:
        damaged_rows += damage.rows
    faults = list(damages)
    if len(given) < len(ids):
        faults.append(_repeated(ids, known))
    faults.append(_extra(split, sorted(set(extra) - set(damaged_rows))))
    problems = [_problem(records, ids, fault) for fault in faults if fault.rows]
    if len(missing) > len(damaged_rows):
        problems.append(_missing(split, records, given, missing))
    return problems


def _problem(records: Records, ids: list[str], fault: _Fault) -> Problem:
    problem = problem_at(records, fault.cause, fault.remedy, fault.rows, code=fault.code)
    distinct = dict.fromkeys(ids[row] for row in fault.rows[:MOST_LISTED])
    return replace(problem, examples=list(distinct))


def _none_known(split: Split, rows: list[int]) -> _Fault:
    cause = f"none of its {count(len(rows), 'id')} is among the {len(split):,} of the {split.name} split"
    return _Fault(cause, "It may be for another task or split: " + CHECK_THE_REQUEST, rows, code="unrelated-ids")


def _repeated(ids: list[str], known: set[str]) -> _Fault:
    rows = [row for row in repeated_rows(ids) if ids[row] in known]
    distinct = {ids[row] for row in rows}
    return _Fault(f"{count(len(distinct), 'id')} repeated", "Keep one row each", rows, code="repeated-ids")


def _extra(split: Split, rows: list[int]) -> _Fault:
    cause = f"{count(len(rows), 'extra id')}, not in the {split.name} split"
    return _Fault(cause, EXTRA_ROWS, rows, code="extra-ids")


def _missing(split: Split, records: Records, given: set[str], missing: list[str]) -> Problem:
    cause = f"{count(len(missing), 'id')} of the {len(split):,} missing"
    remedy = "Predict every item"
    present = len(split) - len(missing)
    if len(missing) > 1 and given.issuperset(split.ids[:present]):
        remedy += ". They are the last ones, so the file may be truncated"
    return Problem(cause, remedy, records.table.name, examples=missing[:MOST_LISTED], code="missing-ids")


def _damages(ids: list[str], extra: list[int], missing: list[str]) -> list[_Fault]:
    """The extra rows whose ids are missing ones after some known damage."""
    numeric = [value for value in missing if value.isascii() and value.isdigit()]
    unpadded = {value.lstrip("0") or "0" for value in numeric}
    folded = {value.casefold() for value in missing}
    damages = []
    if rows := _rounded_rows(ids, extra, numeric):
        cause = f"{count(len(rows), 'id')} rounded by a spreadsheet or by reading them as floats"
        damages.append(_Fault(cause, f"The lost digits cannot be restored. {AS_TEXT}", rows, code="rounded-ids"))
    if rows := [row for row in extra if ids[row] in unpadded]:
        cause = f"{count(len(rows), 'id')} without the leading zeros of the gold's"
        damages.append(_Fault(cause, AS_TEXT, rows, code="unpadded-ids"))
    if rows := [row for row in extra if ids[row].casefold() in folded]:
        cause = f"{count(len(rows), 'id')} in another letter case than the gold's"
        damages.append(_Fault(cause, AS_TEXT, rows, code="ids-in-another-case"))
    return damages


def _rounded_rows(ids: list[str], extra: list[int], missing_numbers: list[str]) -> list[int]:
    """The extra rows whose ids have an exponent, or start as a missing number that is too long for a float."""
    if not missing_numbers:
        return []
    starts = set()
    for number in missing_numbers:
        if len(number) > FLOAT_DIGITS:
            start = int(number[:KEPT_DIGITS])
            starts.add(str(start))
            starts.add(str(start + 1))
    rows = []
    for row in extra:
        value = ids[row]
        has_lost_its_end = len(value) > FLOAT_DIGITS and value[:KEPT_DIGITS] in starts
        if has_lost_its_end or EXPONENT.fullmatch(value):
            rows.append(row)
    return rows


def _mix_up(task: Task, split: Split, records: Records, given: set[str], rows: list[int]) -> _Fault | None:
    """The fault of these rows, if the ids are recognisably those of another column or split."""
    for name, ids in split.other_ids.items():
        if _are_mostly_among(given, ids):
            right_column = task.format.id or "id"
            cause = f"the ids are from the data's {name} column"
            return _Fault(cause, f"Use its {right_column} column instead", rows, code="ids-of-another-column")
    column = _column_with_the_golds_ids(split, records)
    if column is not None:
        title = records.table.title(column)
        naming = "Give " + Worded(f"id_column={title!r}", f"--id-column {title!r}")
        remedy = unless_uploaded(naming, f"They are in {title!r}, so make that the only id column")
        return _Fault("its id column does not hold the gold's ids", remedy, rows, code="wrong-id-column")
    other = _split_with_the_ids(task, split, given)
    if other is not None:
        cause = f"the ids are those of the {other} split, not of {split.name}"
        remedy = unless_uploaded("Give " + option("split", other), "Predict the items of the current kit")
        return _Fault(cause, remedy, rows, code="ids-of-another-split")
    return None


def _are_mostly_among(given: set[str], ids: Sequence[str]) -> bool:
    return len(given.intersection(ids)) > len(given) / 2


def _column_with_the_golds_ids(split: Split, records: Records) -> int | None:
    """A column of the run that should have been taken for its ids."""
    known = set(split.ids)
    columns = set(range(len(records.table.columns)))
    used = {records.layout.id, *records.layout.answers}
    for column in columns - used:
        sample = records.table.sample(column)
        if len(sample) >= FEWEST_SAMPLED and len(known.intersection(sample)) > len(sample) / 2:
            return column
    return None


def _split_with_the_ids(task: Task, split: Split, given: set[str]) -> str | None:
    """The name of another split at hand that has most of the run's ids."""
    for name in split_names(task):
        if name == split.name:
            continue
        try:
            other = local_split(task, name)
        except SharedTaskError:
            continue  # A fault in an unrelated split must not hide the run's own.
        if not other or other.numbered:
            continue
        if _are_mostly_among(given, other.ids):
            return name
    return None
