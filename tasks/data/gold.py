"""Reading one of the organisers' files as a split."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from sharedtask.core.errors import Problem, SharedTaskError, count, refuse, suggest
from sharedtask.core.wording import Note
from sharedtask.reading.names import is_prediction, key_of
from sharedtask.reading.reader import Source
from sharedtask.reading.table import Table
from sharedtask.tasks.data.applying import applied, explained, unanswered
from sharedtask.tasks.data.doubts import doubts_of, part_doubt, text_doubt
from sharedtask.tasks.data.parts import part_named, parts_by_value
from sharedtask.tasks.data.records import Records, read_records
from sharedtask.tasks.data.skipping import rows_elsewhere
from sharedtask.tasks.kinds.cells import LINES_KEPT
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.layouts.expectation import Expectation, expect_items
from sharedtask.tasks.layouts.survey import mostly
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import PARTS, Format, Task


def read_split(
    task: Task,
    source: Source,
    *,
    labelled: bool = True,
    name: str = "",
    layout: Format | None = None,
    given: bool = False,
    training: bool = False,
    other: Split | None = None,
    withdrawn: Collection[str] = (),
) -> Split:
    """The items of a gold, train or text file. `name` defaults to the file's name, without its folder.

    `layout` is the format of the file's split. A file that the user has `given` need not follow it.
    A `training` file may repeat an id. `other` is the same split of the task that `only_where` names.
    Items that are `withdrawn` need no label.
    """
    what = "gold" if labelled else "text"
    if training:
        what = "training"
    try:
        expectation = expect_items(task, layout, labelled=labelled, given=given)
        records = read_records(source, expectation, what)
        if layout is not None and not given and not records.table.roles:
            _check_names(records, layout, labelled)
        if not name:
            name = re.split(r"[/\\]", records.table.name)[-1]
        split = _split(records, expectation, name, given)
        row_problems = list(_row_problems(task, records, split, training))
        if labelled:
            if row_problems and task.only_where:
                raise SharedTaskError(*row_problems)
            excused = unanswered(records, split, withdrawn)
            records, split = applied(task, records, split, other, excused, training=training)
        if not training and (labelled or not task.only_where):
            row_problems += _blank_strata(task, records, withdrawn)
        problems = [*explained(task, [*records.problems, *records.misses]), *row_problems]
        if problems:
            raise SharedTaskError(*problems)
        split = fitting(task, split, records.table)
    except SharedTaskError as error:
        blamed = (replace(problem, file=f"the {what} file {problem.file}".strip()) for problem in error.problems)
        raise SharedTaskError(*blamed, usage=error.usage) from error
    return split


def fitting(task: Task, split: Split, table: Table | None = None) -> Split:
    """The split, if its gold fits its items. What a task could forgive in a run is a doubt. `table` has its lines."""
    if split.labels is None:
        return split
    for bad, complaint, _ in kind_of(task).misfits(split.labels, split, is_run=False):
        rows = np.flatnonzero(bad & split.is_scored)
        if not len(rows):
            continue
        cause = f"the {split.name} split has {count(len(rows), complaint.noun)} {complaint.rest}"
        ids = [split.ids[row] for row in rows[:LINES_KEPT].tolist()]
        problem = Problem(cause, complaint.remedy, examples=ids, code=complaint.code)
        if table is not None and len(table) == len(split):
            problem = replace(problem, file=table.name, lines=table.lines[rows[:LINES_KEPT]].tolist(), examples=())
        if not complaint.is_miss:
            raise SharedTaskError(problem)
        split = replace(split, doubts=(*split.doubts, problem))
    return split


def _check_names(records: Records, file_format: Format, labelled: bool) -> None:
    """A column that a split's own format names must be there, or another would silently take its place."""
    table = records.table
    titles = [records.name_of(column) for column in range(len(records.layout.names))]
    needed = [("text", file_format.text), ("context", file_format.context)]
    needed += [("where", name) for name in file_format.where]
    if labelled:
        needed.append(("label", file_format.label))
    for key, name in needed:
        if name and key_of(name) not in map(key_of, titles):
            remedy = f"Correct format.{key} in the task file. {suggest(name, titles)}"
            raise refuse(f"has no column {name!r}", remedy, table.name, code="missing-column")
    if rows_elsewhere(table, records.layout, file_format.where):
        cause = "has no row that format.where asks for"
        raise refuse(cause, "Correct it in the task file", table.name, code="no-rows")


def _split(records: Records, expectation: Expectation, name: str, given: bool) -> Split:
    task = expectation.task
    is_training = not given and task.is_training(name)  # No part of it is private.
    parts = _parts(records, task)
    if parts and "" in parts:
        is_blank_for_this_split = not given and name != task.split and not any(records.column(task.part_column) or ())
        if is_training or is_blank_for_this_split:
            parts = None
    roles = _column_roles(records, expectation, given)
    split = Split(
        name,
        records.ids or _row_numbers(records),
        records.labels,
        texts=records.texts,
        contexts=records.column(expectation.format.context),
        groups=records.column(task.group),
        parts=parts,
        strata=records.column(task.mean_over),
        other_ids=_other_ids(records),
        numbered=records.ids is None,
        given=given,
        notes=tuple(Note(f"in {name}, " + note, code=note.code) for note in records.skipped),
        columns=roles,
        unused=_unused_columns(records, roles),
        unordered_flags=records.unordered_flags,
    )
    split = expectation.kind.completed(split, records.table)
    split = replace(split, doubts=tuple(doubts_of(records, split)), text_doubt=text_doubt(records, expectation))
    if split.parts or is_training:
        return split
    declared_name = task.split if given else name
    return replace(split, part_doubt=part_doubt(records, declared_name))


def _row_numbers(records: Records) -> list[str]:
    return list(map(str, range(1, len(records.table) + 1)))


def _other_ids(records: Records) -> dict[str, list[str]]:
    """The columns that are named like ids and were not taken for them."""
    layout = records.layout
    columns = [column for column, role in enumerate(layout.roles) if role == "id" and column != layout.id]
    return {layout.names[column]: list(records.table.columns[column]) for column in columns}


def _unused_columns(records: Records, roles: dict[str, str]) -> dict[str, Sequence[str]]:
    unused = {}
    for name, cells in zip(records.table.header or (), records.table.columns, strict=False):
        if roles.get(key_of(name)) == "other":
            unused[key_of(name)] = cells
    return unused


def _parts(records: Records, task: Task) -> list[str] | None:
    """The declared column, or else one with a usual name for it that says nothing but public and private."""
    if task.deciding_part:
        name = task.part_column or "part"
        if cells := records.column(name):
            part_of = parts_by_value(name, set(cells))
            return [part_of[cell] for cell in cells]
    for column, role in enumerate(records.layout.roles):
        if role != "part" or not any(map(part_named, records.table.sample(column))):
            continue
        cells = list(records.table.columns[column])
        part_of = parts_by_value("", set(cells))
        if _are_parts(part_of, task):
            return [part_of[cell] for cell in cells]
    return None


def _are_parts(part_of: dict[str, str], task: Task) -> bool:
    """Whether a column's values are just the two parts. If the task has parts, one may be absent, or a cell blank."""
    if set(part_of.values()) == set(PARTS):
        return True
    if not task.deciding_part:
        return False
    return all(part for cell, part in part_of.items() if cell.strip())


def _column_roles(records: Records, expectation: Expectation, given: bool) -> dict[str, str]:
    """What each named column is, so that a run which carries it along is not asked about it."""
    layout = records.layout
    used = {layout.text: "text", layout.id: "id", layout.label: "label"}
    is_declared = bool(expectation.format.label) and not given
    roles = {}
    for column, name in enumerate(records.table.header or ()):
        if not name.strip() or column in layout.flags:
            continue
        if column in used:
            roles[key_of(name)] = used[column]
        elif layout.roles[column] in ("context", "group", "part"):
            roles[key_of(name)] = layout.roles[column]
        elif is_declared or not _could_be_predictions(records, column, expectation):
            roles[key_of(name)] = "other"
    return roles


def _could_be_predictions(records: Records, column: int, expectation: Expectation) -> bool:
    """A file with predictions in it may serve as its own gold, and must not excuse them."""
    if is_prediction(records.layout.names[column]) or records.layout.roles[column] == "score":
        return True
    if records.layout.label is None:
        return False
    return mostly(expectation.hints.is_answer, records.table.sample(column))


def _row_problems(task: Task, records: Records, split: Split, training: bool) -> Iterator[Problem]:
    """A problem for the rows that repeat an id, and for those without a group or a part."""

    def problem(rows: list[int], fault: str, remedy: str = "Correct it", *, code: str) -> Problem:
        lines = records.table.lines[rows[:LINES_KEPT]].tolist()
        return Problem(f"{count(len(rows), 'row')} with {fault}", remedy, records.table.name, lines, code=code)

    id_column = records.layout.id
    if id_column is not None and not training:
        rows = repeated_ids(split)
        if rows:
            fault = f"a repeated id in the column {records.table.title(id_column)!r}"
            remedy = 'Correct them. If the rows have no ids, set align = "position" and list that column under ignore'
            yield problem(rows, fault, remedy, code="repeated-ids")
    if split.groups and not all(split.groups):
        rows = [row for row, group in enumerate(split.groups) if not group]
        yield problem(rows, f"no {task.group}", code="blank-group")
    if rows := [row for row, part in enumerate(split.parts or ()) if part not in PARTS]:
        yield problem(rows, "a part other than public or private", code="unknown-part")


def _blank_strata(task: Task, records: Records, withdrawn: Collection[str]) -> list[Problem]:
    """Only the items that are scored need a value to take the mean over."""
    rows = [row for row, stratum in enumerate(records.column(task.mean_over) or ()) if not stratum]
    if records.ids:
        rows = [row for row in rows if records.ids[row] not in withdrawn]
    if not rows:
        return []
    lines = records.table.lines[rows[:LINES_KEPT]].tolist()
    cause = f"{count(len(rows), 'row')} with no {task.mean_over}"
    return [Problem(cause, "Correct it", records.table.name, lines, code="blank-stratum")]


def repeated_rows(ids: Sequence[str]) -> list[int]:
    """Every row whose id is on another row too."""
    counts = Counter(ids)
    return [row for row, value in enumerate(ids) if counts[value] > 1 and value]


def repeated_ids(split: Split) -> list[int]:
    """The split's `repeated_rows`. Its ids are counted only if two of their hashes are equal."""
    if not split.index.may_repeat:
        return []
    return repeated_rows(split.ids)
