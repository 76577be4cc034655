"""`exclude`: the items that the organisers have withdrawn. Runs may have them, and they are not scored."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from sharedtask.core.errors import Problem, SharedTaskError, count, refuse
from sharedtask.reading.hints import Hints
from sharedtask.reading.names import usual_role
from sharedtask.reading.reader import read_table
from sharedtask.reading.source import decode, read_file
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

REMARK = re.compile(r"(^|\s)#(\s.*)?$")
ONE_A_LINE = "List one id a line, and keep those items in the gold"


def withdrawn_ids(task: Task, name: str) -> set[str]:
    """Every id in the task's list for the split of this name, and in its competition's."""
    paths = filter(None, [_own_list(task, name), _shared_list(task, name)])
    return set().union(*map(listed_ids, paths))


def with_withdrawn(task: Task, split: Split, name: str) -> Split:
    """The split with the ids that the task, or its competition, withdraws from the split of this name.

    Training data simply loses those items.
    """
    withdrawn: set[str] = set()
    if path := _own_list(task, name):
        withdrawn = listed_ids(path)
        if not split.given:  # A corrected gold may have lost them.
            _refuse_unknown(
                withdrawn.difference(split.ids, split.withdrawn), path, f"the {name} split of {task.name} does not have"
            )
    if shared := _shared_list(task, name):
        listed = listed_ids(shared)
        withdrawn |= listed if split.given else listed.intersection(split.ids)
    if not withdrawn:
        return split
    if split.given and split.numbered:
        _refuse_shifted_rows(task, split)
    split = replace(split, withdrawn=split.withdrawn | withdrawn)
    if task.is_training(name) and not split.given:
        return replace(split.kept, withdrawn=split.withdrawn)
    return split


def _refuse_shifted_rows(task: Task, split: Split) -> None:
    cause = f"has no ids, so nothing shows that the withdrawn rows of {task.name} are the same rows in it"
    raise refuse(cause, "Correct the task's own gold file instead", split.name, code="no-gold-ids")


def _own_list(task: Task, name: str) -> Path | None:
    spec = task.splits.get(name)
    if spec and spec.exclude and task.path:
        return task.path.parent / spec.exclude
    return None


def _shared_list(task: Task, name: str) -> Path | None:
    if task.competition is None:
        return None
    return task.competition.exclusions.get(name)


def listed_ids(path: Path) -> set[str]:
    """One id a line, with remarks after `# `; or a table whose header names a column of ids."""
    blob = read_file(path)
    lines = [REMARK.sub("", line).strip() for line in decode(blob).text.splitlines()]
    lines = list(filter(None, lines))
    if not lines:
        return set()
    names = re.split(r"[,;\t]", lines[0])
    if not any(map(_is_called_id, names)):
        return {line.removeprefix('"').removesuffix('"') for line in lines}
    if len(lines) == 1:
        return set()
    table = read_table(blob, Hints())
    columns = [column for column, title in enumerate(table.header or ()) if _is_called_id(title)]
    if len(columns) != 1:
        raise refuse("needs exactly one column of ids", ONE_A_LINE, str(path), code="ambiguous-column")
    return set(filter(None, map(str.strip, table.columns[columns[0]])))


def _is_called_id(cell: str) -> bool:
    return usual_role(cell) == "id" and not re.search(r"\d", cell)


def _refuse_unknown(ids: set[str], path: Path, lacking: str) -> None:
    if ids:
        cause = f"lists {count(len(ids), 'id')} that {lacking}"
        raise SharedTaskError(Problem(cause, ONE_A_LINE, str(path), examples=sorted(ids), code="unknown-withdrawn-id"))


def check_shared_lists(splits: Iterable[tuple[Task, Split]]) -> None:
    """Each id that a competition withdraws must be one item of its tasks. `splits` has every task's."""
    texts: dict[Path, dict[str, set[str]]] = {}
    for task, split in splits:
        path = _shared_list(task, split.name)
        if path is None or split.given or task.is_training(split.name):
            continue
        found = texts.setdefault(path, defaultdict(set))
        for value, text in zip(split.ids, split.texts or [""] * len(split), strict=True):
            if value in split.withdrawn:
                found[value].add(text)
    for path, found in texts.items():
        _refuse_unknown(listed_ids(path) - found.keys(), path, "no task has")
        if twice := sorted(value for value, own in found.items() if len(own - {""}) > 1):
            cause = f"lists {count(len(twice), 'id')} that different texts have in different tasks"
            remedy = "List them in a file of their own, as exclude in each task that withdraws them"
            raise SharedTaskError(Problem(cause, remedy, str(path), examples=twice, code="ambiguous-withdrawn-id"))
