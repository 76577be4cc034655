"""Why a run's ids are not the gold's."""

import re
from collections.abc import Sequence

from sharedtask.core.errors import Problem, SharedTaskError, count
from sharedtask.tasks.data.access import local_split, split_names
from sharedtask.tasks.data.gold import repeated_rows
from sharedtask.tasks.data.records import Records
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

EXPONENT = re.compile(r"\d([.,]\d+)?e\+?\d+", re.IGNORECASE)
AS_TEXT = "Write the run again from the original ids, keeping them as text"
EXTRA_ROWS = "The run may be for another version of the data. If it is for this one, remove those rows"


def id_problems(task: Task, split: Split, records: Records, ids: list[str]) -> list[Problem]:
    known, given = set(split.ids), set(ids)
    missing = sorted(known - given)
    extra = [row for row, value in enumerate(ids) if value not in known and value]

    def problem(rows: list[int], cause: str, remedy: str) -> list[Problem]:
        lines, examples = records.table.lines[rows[:50]].tolist(), list(dict.fromkeys(ids[row] for row in rows[:50]))
        return [Problem(cause, remedy, records.table.name, lines, examples)] if rows else []

    if len(extra) > len(ids) / 2 and (other := _other_ids(task, split, records, given)):
        return problem(extra, *other)
    problems, explained = [], 0
    for cause, remedy, rows in _damaged(ids, extra, missing):
        problems += problem(rows, f"{count(len(rows), 'id')} {cause}", remedy)
        extra, explained = sorted(set(extra) - set(rows)), explained + len(rows)
    if not explained and len(extra) == len(ids):
        cause = f"none of its {count(len(ids), 'id')} is among the {len(split):,} of the {split.name} split"
        return problem(extra, cause, "It may be for another task or split: check --task, --split and --gold")
    repeated = [row for row in repeated_rows(ids) if ids[row] in known] if len(given) < len(ids) else []
    problems += problem(repeated, f"{count(len({ids[row] for row in repeated}), 'id')} repeated", "Keep one row each")
    problems += problem(extra, f"{count(len(extra), 'extra id')}, not in the {split.name} split", EXTRA_ROWS)
    if len(missing) > explained:
        cut_short = len(missing) > 1 and given.issuperset(split.ids[: len(split) - len(missing)])
        remedy = "Predict every item" + ". They are the last ones, so the file may be truncated" * cut_short
        cause = f"{count(len(missing), 'id')} of the {len(split):,} missing"
        problems.append(Problem(cause, remedy, records.table.name, (), missing[:50]))
    return problems


def _damaged(ids: list[str], extra: list[int], missing: list[str]) -> list[tuple[str, str, list[int]]]:
    """The extra rows that are missing ids after some known damage, by kind of damage."""
    numeric = [value for value in missing if value.isascii() and value.isdigit()]
    long = [value for value in numeric if len(value) > 15]
    starts = {str(int(value[:14]) + step) for value in long for step in (0, 1)}
    unpadded, folded = {value.lstrip("0") or "0" for value in numeric}, {value.casefold() for value in missing}

    def rounded(value: str) -> bool:
        return bool(numeric and EXPONENT.fullmatch(value)) or (len(value) > 15 and value[:14] in starts)

    kinds = [
        (
            "rounded by a spreadsheet or by reading them as floats",
            f"The lost digits cannot be restored. {AS_TEXT}",
            rounded,
        ),
        ("without the leading zeros of the gold's", AS_TEXT, unpadded.__contains__),
        ("in another letter case than the gold's", AS_TEXT, lambda value: value.casefold() in folded),
    ]
    found = [(cause, remedy, [row for row in extra if test(ids[row])]) for cause, remedy, test in kinds]
    return [kind for kind in found if kind[2]]


def _other_ids(task: Task, split: Split, records: Records, given: set[str]) -> tuple[str, str] | None:
    """The cause and the mend, if the ids are recognisably those of another column or split."""

    def mostly(ids: Sequence[str]) -> bool:
        return 2 * len(given.intersection(ids)) > len(given)

    for name, ids in split.other_ids.items():
        if mostly(ids):
            return f"the ids are from the data's {name} column", f"Use its {task.format.id or 'id'} column instead"
    known = set(split.ids)
    for column in set(range(len(records.table.columns))) - {records.layout.id, *records.layout.answers}:
        if 2 * len(known.intersection(sample := records.table.sample(column))) > len(sample) > 2:
            return "its id column does not hold the gold's ids", f"Give --id-column {records.table.title(column)!r}"
    for name in split_names(task):
        try:
            other = local_split(task, name) if name != split.name else None
        except SharedTaskError:
            continue  # A fault in an unrelated split must not hide the run's own.
        if other and not other.numbered and mostly(other.ids):
            return f"the ids are those of the {name} split, not of {split.name}", f"Give --split {name}"
    return None
