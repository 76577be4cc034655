"""The organiser's list of runs, read as entries."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import PurePosixPath
from typing import Any

from sharedtask.core.errors import count, listing, suggest
from sharedtask.reading.archives import Members
from sharedtask.reading.names import bare_name
from sharedtask.submissions.intake.entries import Entry, Intake, stray
from sharedtask.submissions.intake.inventory import Inventory
from sharedtask.submissions.intake.list_times import times_of
from sharedtask.submissions.intake.lists import ListRow
from sharedtask.submissions.intake.names import one_spelling, stem_of, team_key
from sharedtask.submissions.intake.parsed_paths import Folders, ParsedPath
from sharedtask.submissions.intake.task_names import TaskNames
from sharedtask.submissions.intake.times import Clock
from sharedtask.tasks.kinds.classification.labels import read_mapping
from sharedtask.tasks.task import Task

NO_MAP = ("none", "-")


def manifest_intake(inventory: Inventory, rows: list[ListRow], tasks: Sequence[Task], clock: Clock, top: str) -> Intake:
    """`top` is the name of the folder of runs, with which a row's path may begin."""
    files = inventory.files | inventory.hidden
    spelling = one_spelling(row.required("team") for row in rows)
    names = [_listed_file(row, files, top) for row in rows]
    folders = Folders(tasks)
    paths = folders.parse(names)
    _refuse_a_mistyped_file(rows, names, files)
    _refuse_an_unknown_phase(rows, tasks)
    entries: list[Entry] = []
    subtasks: dict[str, set[str]] = {name: set() for name in names}
    for row, name, sent in zip(rows, names, times_of(rows, clock), strict=True):
        if subtasks[name] and (not row["task"] or subtasks[name] & {"", bare_name(row["task"])}):
            raise row.fault("the file is listed twice", "Keep one row", "file")
        subtasks[name].add(bare_name(row["task"]))
        entry = replace(_entry(row, name, spelling[row["team"]], paths[name]), sent=sent)
        if name in files:
            entry = replace(entry, read=files[name])
        else:
            entry = entry.excluded("listed in the manifest, but not in the folder", private=True)
        entries += [replace(entry, task=task) for task in _subtasks(row, tasks, folders.task_names)] or [entry]
    unlisted = [stray(name, "not listed in the manifest") for name in files if name not in subtasks]
    notes = []
    if absent := [name for name in subtasks if name not in files]:
        notes.append(f"the manifest lists {count(len(absent), 'file')} that the folder lacks: {listing(absent)}")
    if rows[0].unused:
        notes.append(f"these columns of the manifest are not used: {listing(rows[0].unused)}")
    return Intake([*entries, *unlisted], "manifest", notes, rows[0].unused)


def _refuse_a_mistyped_file(rows: list[ListRow], names: list[str], files: Members) -> None:
    unlisted = {stem_of(name).casefold(): name for name in files.keys() - set(names)}
    for row, name in zip(rows, names, strict=True):
        if name in files or row.status() == "withdrawn":
            continue
        if any(file.casefold().startswith(f"{name.casefold()}/") for file in files):
            raise row.fault("this is a folder", "Give each run in it a row", "file")
        if any(name.casefold().startswith(f"{file.casefold()}/") for file in files):
            raise row.fault("this is inside an archive", "Unpack the archive, and give the file's path", "file")
        stem = stem_of(name).casefold()
        if close := get_close_matches(stem, unlisted.keys() - {stem}, n=1, cutoff=0.8):
            remedy = f"Did you mean {unlisted[close[0]]!r}, which is not listed? If not, remove the row"
            raise row.fault("no file has this name", remedy, "file")


def _refuse_an_unknown_phase(rows: list[ListRow], tasks: Sequence[Task]) -> None:
    declared = {phase.name.casefold(): phase.name for task in tasks for phase in task.phases}
    unknown = [row for row in rows if row["phase"] and row["phase"].casefold() not in declared]
    if unknown and any(row["phase"].casefold() in declared for row in rows):
        raise unknown[0].fault("the task has no such phase", suggest(unknown[0]["phase"], declared.values()), "phase")


def _subtasks(row: ListRow, tasks: Sequence[Task], task_names: TaskNames) -> list[str]:
    """The subtasks in a row. One that is not given with --task keeps its own name, unless it may be mistyped.

    Names of one length with other letters, as task1 and task2 have, are siblings and no slip.
    """
    if known := task_names.spelled_by(row["task"]):
        return [known]
    subtasks = []
    for typed in filter(None, map(str.strip, re.split(r"[,;]", row["task"]))):
        known = task_names.spelled_by(typed)
        for task in () if known else tasks:
            is_sibling = len(bare_name(typed)) == len(bare_name(task.name)) and sorted(bare_name(typed)) != sorted(
                bare_name(task.name)
            )
            if not is_sibling and get_close_matches(bare_name(typed), [bare_name(task.name)], cutoff=0.8):
                raise row.fault("no such subtask", f"Did you mean {task.name!r}?", "task")
        subtasks.append(known or typed)
    return list(dict.fromkeys(subtasks))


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
    """The row's own answers for its run, in path of --map and the like."""
    reading: dict[str, Any] = {key: row[key] for key in ("label_column", "id_column") if row[key]}
    if row["align"].casefold() not in ("", "id", "position"):
        raise row.fault("align is neither id nor position", "Write position, or leave it blank", "align")
    if row["align"]:
        reading["align"] = "position" if row["align"].casefold() == "position" else None
    if row["map"].casefold() in NO_MAP:
        reading["mapping"] = {}
    elif row["map"]:
        reading["mapping"] = read_mapping([row["map"].replace(";", ",")])
        if reading["mapping"] is None:
            raise row.fault("the map cannot be read", "Write each value once, like 1=HOF,0=NOT", "map")
    return reading


def _listed_file(row: ListRow, files: Members, top: str) -> str:
    """The file that a row means: by its path, else the only one whose path agrees with it at the end, in any case."""
    name = PurePosixPath(row.required("file").replace("\\", "/")).as_posix()
    if name in files:
        return name
    typed = f"/{name.casefold()}"
    fitting = [file for file in files if _ends_alike(typed, f"/{file}".casefold(), top.casefold())]
    if not fitting:  # Windows hides a file's suffix from whoever types the list.
        fitting = [file for file in files if f"/{file}".casefold().rpartition(".")[0].endswith(typed)]
    if len(fitting) > 1:  # Each team has a run.csv.
        own = [file for file in fitting if team_key(row["team"]) in map(team_key, PurePosixPath(file).parts[:-1])]
        fitting = own or fitting
    if len(fitting) > 1:
        raise row.fault(f"{len(fitting)} files have this name", "Give its path from the folder of runs", "file")
    if fitting:
        return fitting[0]
    if not PurePosixPath(name).name:
        raise row.fault("this is not a file's path", "Give its path from the folder of runs", "file")
    is_absolute = name.startswith(("/", "..", "~", "$", "%")) or name[1:2] == ":"
    return PurePosixPath(name).name if is_absolute else name


def _ends_alike(typed: str, path: str, top: str) -> bool:
    return path.endswith(typed) or typed.endswith(f"/{top}{path}")
