"""A gold file that the user gives in place of the task's own."""

from collections.abc import Mapping
from dataclasses import replace

from sharedtask.core.errors import SharedTaskError, refuse
from sharedtask.reading.names import key_of
from sharedtask.reading.reader import Source, opened
from sharedtask.tasks.data.gold import read_split
from sharedtask.tasks.data.local import local_split, split_names
from sharedtask.tasks.data.withdrawn import with_withdrawn, withdrawn_ids
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Format, SplitSpec, Task

Golds = Mapping[str, Source]
"""The gold that was given for each task of a competition, by the task's name."""


def given_gold(task: Task, gold: Source, name: str | None = None, golds: Golds | None = None) -> Split:
    """A gold file. Groups, parts and strata that it lacks are taken, by id, from a stored split that has its items."""
    own_name = name or task.split
    spec = SplitSpec()
    if task.path:  # A corrected gold keeps the form of the task's own file.
        spec = task.splits.get(own_name, spec)
    other = None
    if task.condition:
        gold = opened(gold)
        other = _condition_for(task, task.condition, gold, name, golds or {})
    layout = spec.layout(gold=True)
    split = read_split(task, gold, layout=layout, given=True, other=other, withdrawn=withdrawn_ids(task, own_name))
    if task.competition and layout:
        _refuse_other_tasks_rows(task, split, layout, own_name)
    split = with_withdrawn(task, split, own_name)
    if split.numbered:
        return split
    needs = {"groups": task.group, "strata": task.mean_over}
    lacking = [column for column, is_needed in needs.items() if is_needed and getattr(split, column) is None]
    if split.parts is None and _should_have_parts(task, own_name):
        lacking.append("parts")
    if not lacking:
        return split
    stored = _same_items_as_stored(task, split, name)
    if stored is None:
        return split
    return replace(split, **{column: getattr(stored, column) for column in lacking})


def _refuse_other_tasks_rows(task: Task, given: Split, layout: Format, name: str) -> None:
    """Without the column that picks the task's rows, such as the language, the gold may have only its known items."""
    lacking = [column for column in layout.where if key_of(column) not in given.columns]
    of_the_task = [column for column in lacking if set(task.values_taken(column)) == set(layout.where[column])]
    if not of_the_task:
        return
    own = local_split(task, name)
    if own is None or not set(given.ids) <= set(own.ids):
        cause = f"has no column {of_the_task[0]!r}, so nothing says which of its rows are for {task.name}"
        raise refuse(cause, "Add that column", given.name, code="missing-column")


def _condition_for(task: Task, other: Task, gold: Source, name: str | None, golds: Golds) -> Split | None:
    """The gold of the task that `only_where` names. Tasks that share their own gold file share a corrected one."""
    if golds.get(other.name) is not None:
        return given_gold(other, golds[other.name], name, golds)
    own_files = {path.resolve() for path in task.gold_files}
    if own_files.intersection(path.resolve() for path in other.gold_files):
        return given_gold(other, gold, name, golds)
    if (name or task.split) not in other.splits:
        return None
    return local_split(other, name or task.split)


def _should_have_parts(task: Task, name: str) -> bool:
    return bool(task.deciding_part) or has_undeclared_parts(task, name)


def _same_items_as_stored(task: Task, given: Split, name: str | None) -> Split | None:
    """The given items as the split of this name has them, or without a name, as the first that has them all."""
    if name:
        candidates = [name]
    else:
        candidates = list(dict.fromkeys([task.split, *split_names(task)]))
    for candidate in candidates:
        stored = local_split(task, candidate)
        if stored is None or stored.numbered:
            continue
        row_of = {value: row for row, value in enumerate(stored.ids)}
        if all(value in row_of for value in given.ids):
            return stored.take([row_of[value] for value in given.ids])
    return None


def has_undeclared_parts(task: Task, name: str) -> bool:
    """Whether the task's own file of this split marks a private part, whatever the task file says."""
    if not task.path:
        return False
    try:
        own = local_split(task, name)
    except SharedTaskError:
        return False  # It may be broken, which is one reason to give another.
    if not own:
        return False
    return bool(own.parts)


def given_items(task: Task, items: Source) -> Split:
    """A file that lists the test items, whether or not it has their labels."""
    items = opened(items)
    try:
        return given_gold(task, items)
    except SharedTaskError:
        return read_split(task, items, labelled=False, given=True)
