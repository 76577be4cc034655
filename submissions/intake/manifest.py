"""The organiser's list of runs, read as entries."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sharedtask.core.errors import count, listing, suggest
from sharedtask.core.wording import Note
from sharedtask.reading.names import bare_name
from sharedtask.submissions.intake.entries import Entry, Intake, stray
from sharedtask.submissions.intake.inventory import Inventory
from sharedtask.submissions.intake.list_times import times_of
from sharedtask.submissions.intake.listed_files import listed_file, refuse_a_mistyped_file
from sharedtask.submissions.intake.lists import ListRow
from sharedtask.submissions.intake.names import close_match, one_spelling, team_key
from sharedtask.submissions.intake.parsed_paths import Folders, ParsedPath
from sharedtask.submissions.intake.task_names import TaskNames
from sharedtask.submissions.intake.times import Clock
from sharedtask.tasks.kinds.classification.labels import read_mapping
from sharedtask.tasks.task import Task

NO_MAP = ("none", "-")


def manifest_intake(inventory: Inventory, rows: list[ListRow], tasks: Sequence[Task], clock: Clock, top: str) -> Intake:
    """The intake that a manifest describes. A row's path may begin with `top`, the name of the folder of runs."""
    files = inventory.files | inventory.hidden
    spelling = one_spelling(row.required("team") for row in rows)
    names = [listed_file(row, files, top) for row in rows]
    folders = Folders(tasks)
    paths = folders.parse(names)
    refuse_a_mistyped_file(rows, names, files)
    _refuse_an_unknown_phase(rows, tasks)
    entries: list[Entry] = []
    listed_for: dict[str, set[str]] = {name: set() for name in names}
    for row, name, sent in zip(rows, names, times_of(rows, clock), strict=True):
        _refuse_a_repeated_file(row, listed_for[name])
        listed_for[name].add(bare_name(row["task"]))
        entry = _entry(row, name, spelling[row["team"]], paths[name])
        entry = replace(entry, sent=sent)
        if name in files:
            entry = replace(entry, read=files[name])
        else:
            entry = entry.excluded("listed in the manifest, but not in the folder", private=True)
        if subtasks := _subtasks(row, tasks, folders.task_names):
            entries += [replace(entry, task=task) for task in subtasks]
        else:
            entries.append(entry)
    entries += [stray(name, "not listed in the manifest") for name in files if name not in listed_for]
    absent = [name for name in listed_for if name not in files]
    unused = rows[0].unused
    return Intake(entries, "manifest", _notes(absent, unused), unused)


def _notes(absent_files: Sequence[str], unused_columns: Sequence[str]) -> list[Note]:
    notes = []
    if absent_files:
        text = f"the manifest lists {count(len(absent_files), 'file')} that the folder lacks: {listing(absent_files)}"
        notes.append(Note(text, code="absent-files"))
    if unused_columns:
        text = f"these columns of the manifest are not used: {listing(unused_columns)}"
        notes.append(Note(text, code="unused-columns"))
    return notes


def _refuse_a_repeated_file(row: ListRow, earlier_tasks: set[str]) -> None:
    """A file may have several rows only if each names a subtask of its own."""
    if not earlier_tasks:
        return
    lacks_a_task = not row["task"] or "" in earlier_tasks
    if lacks_a_task or bare_name(row["task"]) in earlier_tasks:
        raise row.fault("the file is listed twice", "Keep one row", "file", code="file-listed-twice")


def _refuse_an_unknown_phase(rows: list[ListRow], tasks: Sequence[Task]) -> None:
    """A list may have its own names for all the phases, but one odd name among declared ones is a slip."""
    declared: dict[str, str] = {}
    for task in tasks:
        declared |= {phase.name.casefold(): phase.name for phase in task.phases}
    if not any(row["phase"].casefold() in declared for row in rows):
        return
    for row in rows:
        if row["phase"] and row["phase"].casefold() not in declared:
            remedy = suggest(row["phase"], declared.values())
            raise row.fault("the task has no such phase", remedy, "phase", code="unknown-phase")


def _subtasks(row: ListRow, tasks: Sequence[Task], task_names: TaskNames) -> list[str]:
    """The subtasks in a row. One that is not among `tasks` keeps its own name, unless it may be mistyped."""
    if known := task_names.spelled_by(row["task"]):
        return [known]
    subtasks = []
    for piece in re.split(r"[,;]", row["task"]):
        typed = piece.strip()
        if not typed:
            continue
        subtask = task_names.spelled_by(typed)
        if not subtask:
            _refuse_a_mistyped_subtask(row, typed, tasks)
            subtask = typed
        if subtask not in subtasks:
            subtasks.append(subtask)
    return subtasks


def _refuse_a_mistyped_subtask(row: ListRow, typed: str, tasks: Sequence[Task]) -> None:
    """Names of one length with other letters, as task1 and task2 have, are siblings and no slip."""
    theirs = bare_name(typed)
    for task in tasks:
        ours = bare_name(task.name)
        is_sibling = len(theirs) == len(ours) and sorted(theirs) != sorted(ours)
        if not is_sibling and close_match(theirs, [ours]) is not None:
            raise row.fault("no such subtask", f"Did you mean {task.name!r}?", "task", code="unknown-subtask")


def _entry(row: ListRow, name: str, team: str, path: ParsedPath) -> Entry:
    task = path.task
    if team_key(task) == team_key(team):  # The folder is the team's, though a subtask has its name.
        task = ""
    return Entry(
        name,
        team,
        status=row.status(),
        phase=row["phase"],
        chosen=row.says_yes("chosen"),
        task=task,
        clues=tuple(dict.fromkeys([*path.clues, path.rest[-1]])),
        reading=_reading(row),
    )


def _reading(row: ListRow) -> dict[str, Any]:
    """The row's own fields of `Reading`, which override those given for all the runs."""
    reading: dict[str, Any] = {key: row[key] for key in ("label_column", "id_column") if row[key]}
    align = row["align"].casefold()
    if align == "position":
        reading["align"] = "position"
    elif align == "id":
        reading["align"] = None
    elif align:
        remedy = "Write position, or leave it blank"
        raise row.fault("align is neither id nor position", remedy, "align", code="unknown-alignment")
    if row["map"].casefold() in NO_MAP:
        reading["mapping"] = {}
    elif row["map"]:
        reading["mapping"] = read_mapping([row["map"].replace(";", ",")])
        if reading["mapping"] is None:
            remedy = "Write each value once, like 1=HOF,0=NOT"
            raise row.fault("the map cannot be read", remedy, "map", code="unreadable-map")
    return reading
