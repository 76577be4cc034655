"""Reading one of the organisers' files as a split."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sharedtask.core.errors import Problem, SharedTaskError, count, refuse, suggest
from sharedtask.core.wording import Note
from sharedtask.reading.names import is_prediction, key_of
from sharedtask.reading.reader import Source
from sharedtask.tasks.data.doubts import doubts_of, part_doubt, text_doubt
from sharedtask.tasks.data.parts import part_named, parts_by_value
from sharedtask.tasks.data.records import Records, read_records
from sharedtask.tasks.data.skipping import rows_elsewhere
from sharedtask.tasks.data.texts import displaced_rows
from sharedtask.tasks.layouts.expectation import Expectation, expect_items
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
) -> Split:
    """The items of a gold, train or text file. `name` defaults to the file's name, without its folder.

    `layout` is the format of the file's split. A file that the user has `given` need not follow it.
    A `training` file may repeat an id.
    """
    what = "gold" if labelled else "text"
    if training:
        what = "training"
    try:
        expectation = expect_items(task, layout, labelled=labelled, given=given)
        records = read_records(source, expectation, what)
        if layout is not None and not given:
            _check_names(records, layout, labelled)
        split = _split(records, expectation, name or re.split(r"[/\\]", records.table.name)[-1], given)
        problems = [*records.problems, *records.misses, *_faults(task, records, split, training)]
        if problems:
            raise SharedTaskError(*problems)
    except SharedTaskError as error:
        blamed = (replace(problem, file=f"the {what} file {problem.file}".strip()) for problem in error.problems)
        raise SharedTaskError(*blamed, usage=error.usage) from error
    return split


def _check_names(records: Records, layout: Format, labelled: bool) -> None:
    """A column that a split's own format names must be there, or another would silently take its place."""
    table = records.table
    titles = [name or table.title(column) for column, name in enumerate(records.layout.names)]
    needed = [("text", layout.text), ("context", layout.context), *(("where", name) for name in layout.where)]
    if labelled:
        needed.append(("label", layout.label))
    for key, name in needed:
        if name and key_of(name) not in map(key_of, titles):
            remedy = f"Correct format.{key} in the task file. {suggest(name, titles)}"
            raise refuse(f"has no column {name!r}", remedy, table.name)
    if rows_elsewhere(table, records.layout, layout.where):
        raise refuse("has no row that format.where asks for", "Correct it in the task file", table.name)


def _split(records: Records, expectation: Expectation, name: str, given: bool) -> Split:
    table, layout = records.table, records.layout
    other_ids = [column for column, role in enumerate(layout.roles) if role == "id" and column != layout.id]
    is_training = not given and expectation.task.is_training(name)  # No part of it is private.
    parts = _parts(records, expectation.task)
    if is_training and not all(parts or ()):
        parts = None
    roles = _column_roles(records, expectation, given)
    keys = map(key_of, table.header or ())
    unused = {key: cells for key, cells in zip(keys, table.columns, strict=False) if roles.get(key) == "other"}
    split = Split(
        name,
        records.ids or list(map(str, range(1, len(table) + 1))),
        records.labels,
        texts=records.texts,
        contexts=records.column(expectation.format.context),
        groups=records.column(expectation.task.group),
        parts=parts,
        other_ids={layout.names[column]: list(table.columns[column]) for column in other_ids},
        numbered=records.ids is None,
        given=given,
        notes=tuple(Note(f"in {name}, {note}", code=note.code) for note in records.skipped),
        columns=roles,
        unused=unused,
        unordered_flags=records.unordered_flags,
    )
    split = replace(split, doubts=tuple(doubts_of(records, split)), text_doubt=text_doubt(records, expectation))
    if split.parts or is_training:
        return split
    return replace(split, part_doubt=part_doubt(records, expectation.task.split if given else name))


def _parts(records: Records, task: Task) -> list[str] | None:
    """The declared column, or else one with a usual name for it that says nothing but public and private."""
    name = task.part_column or "part"
    if task.deciding_part and (cells := records.column(name)):
        return list(map(parts_by_value(name, set(cells)).__getitem__, cells))
    for column, role in enumerate(records.layout.roles):
        if role != "part" or not any(map(part_named, records.table.sample(column))):
            continue
        cells = list(records.table.columns[column])
        parts = parts_by_value("", set(cells))
        named = {part for cell, part in parts.items() if cell.strip()}
        if set(parts.values()) == set(PARTS) or (task.deciding_part and "" not in named):
            return list(map(parts.__getitem__, cells))
    return None


def _column_roles(records: Records, expectation: Expectation, given: bool) -> dict[str, str]:
    """What each named column is, so that a run which carries it along is not asked about it."""
    table, layout = records.table, records.layout
    used = {layout.text: "text", layout.id: "id", layout.label: "label"}
    is_declared = bool(expectation.format.label) and not given
    roles = {}
    for column, name in enumerate(table.header or ()):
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
    sample = records.table.sample(column)
    return records.layout.label is not None and 2 * sum(map(expectation.hints.is_answer, sample)) > len(sample)


def _faults(task: Task, records: Records, split: Split, training: bool) -> Iterator[Problem]:
    def problem(rows: list[int], fault: str, remedy: str = "Correct it") -> Problem:
        lines = records.table.lines[rows[:50]].tolist()
        return Problem(f"{count(len(rows), 'row')} with {fault}", remedy, records.table.name, lines)

    item = records.layout.id
    if item is not None and not training and (rows := repeated_ids(split)):
        remedy = 'Correct them. If the rows have no ids, set align = "position" and list that column under ignore'
        yield problem(rows, f"a repeated id in the column {records.table.title(item)!r}", remedy)
    if split.groups and not all(split.groups):
        rows = [row for row, group in enumerate(split.groups) if not group]
        yield problem(rows, f"no {task.group}")
    if rows := [row for row, part in enumerate(split.parts or ()) if part not in PARTS]:
        yield problem(rows, "a part other than public or private")


def repeated_rows(ids: Sequence[str]) -> list[int]:
    """Every row whose id is on another row too."""
    counts = Counter(ids)
    return [row for row, value in enumerate(ids) if counts[value] > 1 and value]


def repeated_ids(split: Split) -> list[int]:
    """The split's `repeated_rows`. Its ids are counted only if two of their hashes are equal."""
    if not split.index.may_repeat:
        return []
    return repeated_rows(split.ids)


def join(items: Split, gold: Split) -> Split:
    """`items` with the labels and whatever else `gold` adds: by id, or by row where one of them has no ids."""
    both = f"the texts and the labels of the {items.name} split"
    if items.numbered or gold.numbered:
        moved = displaced_rows(items.texts, gold.texts) if items.texts and gold.texts else []
        if len(items) != len(gold):
            raise refuse(f"{both} are paired by row, and have {len(items):,} and {len(gold):,} rows")
        if len(moved) > 1:
            raise refuse(f"{both} are not the same rows in the same order")
    elif list(items.ids) != list(gold.ids):
        rows = items.index.rows_in(gold.index)
        if rows is None:
            ours, theirs = set(items.ids), set(gold.ids)
            apart = f"{len(ours - theirs):,} have only a text, and {len(theirs - ours):,} only a label"
            raise refuse(f"{both} do not have the same ids: {apart}", "Give both files one row for each item")
        if repeated_ids(items):
            raise refuse(f"{both} repeat an id, and are not in the same order")
        gold = gold.take(rows)
    if items.texts:
        gold = replace(gold, text_doubt=None)
    return replace(
        gold if items.numbered else items,
        labels=gold.labels,
        columns=items.columns | gold.columns,
        unused=items.unused | gold.unused,
        unordered_flags=gold.unordered_flags,
        doubts=items.doubts + gold.doubts,
        text_doubt=items.text_doubt or gold.text_doubt,
        part_doubt=None if items.parts or gold.parts else items.part_doubt or gold.part_doubt,
        **{name: getattr(items, name) or getattr(gold, name) for name in ("texts", "contexts", "groups", "parts")},
    )
