"""Reading one of the organisers' files as a split."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from sharedtask.tasks.errors import Problem, SharedTaskError, count, refuse, suggest
from sharedtask.tasks.reading.names import same_name
from sharedtask.tasks.reading.reader import Source, read_table
from sharedtask.tasks.reading.records import Reading, Records, clues_for, read_records
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import PARTS, Format, Task
from sharedtask.tasks.texts import displaced_rows


def read_split(
    task: Task, source: Source, *, labelled: bool = True, name: str = "", layout: Format | None = None
) -> Split:
    """The items of a gold, train or text file. `name` defaults to the file's name, without its folder."""
    what = "gold" if labelled else "text"
    try:
        clues = clues_for(task, layout or task.format, Reading(), labelled=labelled)
        records = read_records(read_table(source, clues, what), task, clues, Reading(), expected=None)
        if layout is not None:
            _check_names(records, layout, labelled)
        return _split(task, records, name or records.table.name.replace("\\", "/").rpartition("/")[2])
    except SharedTaskError as error:
        blamed = (replace(problem, file=f"the {what} file {problem.file}".strip()) for problem in error.problems)
        raise SharedTaskError(*blamed, usage=error.usage) from error


def _check_names(records: Records, layout: Format, labelled: bool) -> None:
    """A column that a split's own format names must be there, or another would silently take its place."""
    for role in ("label", "text", "context")[not labelled :]:
        if (name := getattr(layout, role)) and not any(same_name(title, name) for title in records.columns.names):
            mend = f"Correct format.{role} in the task file. {suggest(name, filter(None, records.columns.names))}"
            raise refuse(f"has no column {name!r}", mend, records.table.name)


def _split(task: Task, records: Records, name: str) -> Split:
    table, columns = records.table, records.columns
    parts = records.column(task.part_column or "part") if task.deciding_part else None
    if task.deciding_part and parts is None:
        named = [n for n in columns.with_role("part") if {cell.casefold() for cell in table.sample(n)} <= set(PARTS)]
        parts = list(table.columns[named[0]]) if named else None
    split = Split(
        name,
        records.ids or list(map(str, range(1, len(table) + 1))),
        records.labels,
        texts=records.texts,
        contexts=records.column(columns.clues.layout.context),
        groups=records.column(task.group),
        parts=parts and [part.strip().casefold() for part in parts],
        other_ids={columns.names[n]: list(table.columns[n]) for n in columns.with_role("id")},
        numbered=records.ids is None,
        notes=tuple(f"in {name}, {note}" for note in records.notes if note.startswith(("skipped", "put"))),
    )
    problems = [*records.problems, *records.label_problems]
    faults = {"a repeated id": repeated_rows(split.ids) if split.index.may_repeat else []}
    faults[f"no {task.group}"] = [row for row, group in enumerate(split.groups or ()) if not group]
    faults["a part other than public or private"] = [n for n, part in enumerate(split.parts or ()) if part not in PARTS]
    for fault, rows in faults.items():
        if rows:
            lines = table.lines[rows[:50]].tolist()
            problems.append(Problem(f"{count(len(rows), 'row')} with {fault}", "Correct it", table.name, lines))
    if problems:
        raise SharedTaskError(*problems)
    return split


def repeated_rows(ids: Sequence[str]) -> list[int]:
    """Every row whose id is on another row too."""
    counts = Counter(ids)
    return [row for row, value in enumerate(ids) if counts[value] > 1 and value]


def join(items: Split, gold: Split) -> Split:
    """`items` with the labels and whatever else `gold` adds: by id, or by row where one of them has no ids."""
    if items.numbered or gold.numbered:
        moved = displaced_rows(items.texts, gold.texts) if items.texts and gold.texts else []
        if len(items) != len(gold) or len(moved) > 1:
            raise refuse(f"the texts and the labels of the {items.name} split are not the same rows in the same order")
    elif (rows := items.index.rows_in(gold.index)) is None:
        raise refuse(f"the texts and the labels of the {items.name} split do not have the same ids")
    else:
        gold = gold.take(rows)
    return replace(
        gold if items.numbered else items,
        labels=gold.labels,
        **{name: getattr(items, name) or getattr(gold, name) for name in ("texts", "contexts", "groups", "parts")},
    )
