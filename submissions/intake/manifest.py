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
from sharedtask.submissions.intake.places import Folders, Place
from sharedtask.submissions.intake.task_names import TaskNames
from sharedtask.submissions.intake.times import Clock
from sharedtask.tasks.kinds.classification.labels import read_mapping
from sharedtask.tasks.task import Task

NO_MAP = ("none", "-")


def manifest_campaign(
    inventory: Inventory, lines: list[ListRow], tasks: Sequence[Task], clock: Clock, top: str
) -> Intake:
    """`top` is the name of the folder of runs, with which a row's path may begin."""
    files = inventory.files | inventory.hidden
    spelling = one_spelling(line.required("team") for line in lines)
    names = [_listed_file(line, files, top) for line in lines]
    folders = Folders(tasks)
    places = folders.places_of(names)
    _refuse_a_mistyped_file(lines, names, files)
    _refuse_an_unknown_phase(lines, tasks)
    entries: list[Entry] = []
    subtasks: dict[str, set[str]] = {name: set() for name in names}
    for line, name, sent in zip(lines, names, times_of(lines, clock), strict=True):
        if subtasks[name] and (not line["task"] or subtasks[name] & {"", bare_name(line["task"])}):
            raise line.fault("the file is listed twice", "Keep one row", "file")
        subtasks[name].add(bare_name(line["task"]))
        entry = replace(_entry(line, name, spelling[line["team"]], places[name]), sent=sent)
        if name in files:
            entry = replace(entry, read=files[name])
        else:
            entry = entry.excluded("listed in the manifest, but not in the folder", private=True)
        entries += [replace(entry, task=task) for task in _subtasks(line, tasks, folders.task_names)] or [entry]
    unlisted = [stray(name, "not listed in the manifest") for name in files if name not in subtasks]
    notes = []
    if absent := [name for name in subtasks if name not in files]:
        notes.append(f"the manifest lists {count(len(absent), 'file')} that the folder lacks: {listing(absent)}")
    if lines[0].unused:
        notes.append(f"these columns of the manifest are not used: {listing(lines[0].unused)}")
    return Intake([*entries, *unlisted], "manifest", notes, lines[0].unused)


def _refuse_a_mistyped_file(lines: list[ListRow], names: list[str], files: Members) -> None:
    unlisted = {stem_of(name).casefold(): name for name in files.keys() - set(names)}
    for line, name in zip(lines, names, strict=True):
        if name in files or line.status() == "withdrawn":
            continue
        if any(file.casefold().startswith(f"{name.casefold()}/") for file in files):
            raise line.fault("this is a folder", "Give each run in it a row", "file")
        if any(name.casefold().startswith(f"{file.casefold()}/") for file in files):
            raise line.fault("this is inside an archive", "Unpack the archive, and give the file's path", "file")
        stem = stem_of(name).casefold()
        if close := get_close_matches(stem, unlisted.keys() - {stem}, n=1, cutoff=0.8):
            remedy = f"Did you mean {unlisted[close[0]]!r}, which is not listed? If not, remove the row"
            raise line.fault("no file has this name", remedy, "file")


def _refuse_an_unknown_phase(lines: list[ListRow], tasks: Sequence[Task]) -> None:
    declared = {phase.name.casefold(): phase.name for task in tasks for phase in task.phases}
    unknown = [line for line in lines if line["phase"] and line["phase"].casefold() not in declared]
    if unknown and any(line["phase"].casefold() in declared for line in lines):
        raise unknown[0].fault("the task has no such phase", suggest(unknown[0]["phase"], declared.values()), "phase")


def _subtasks(line: ListRow, tasks: Sequence[Task], task_names: TaskNames) -> list[str]:
    """The subtasks in a row. One that is not given with --task keeps its own name, unless it may be mistyped.

    Names of one length with other letters, as task1 and task2 have, are siblings and no slip.
    """
    if known := task_names.spelled_by(line["task"]):
        return [known]
    subtasks = []
    for typed in filter(None, map(str.strip, re.split(r"[,;]", line["task"]))):
        known = task_names.spelled_by(typed)
        for task in () if known else tasks:
            is_sibling = len(bare_name(typed)) == len(bare_name(task.name)) and sorted(bare_name(typed)) != sorted(
                bare_name(task.name)
            )
            if not is_sibling and get_close_matches(bare_name(typed), [bare_name(task.name)], cutoff=0.8):
                raise line.fault("no such subtask", f"Did you mean {task.name!r}?", "task")
        subtasks.append(known or typed)
    return list(dict.fromkeys(subtasks))


def _entry(line: ListRow, name: str, team: str, place: Place) -> Entry:
    task = place.task
    if team_key(task) == team_key(team):  # The folder is the team's, though a subtask has its name.
        task = ""
    return Entry(
        name,
        team,
        status=line.status(),
        phase=line["phase"],
        chosen=line.says_yes("chosen"),
        task=task,
        clues=tuple(dict.fromkeys([*place.clues, place.rest[-1]])),
        reading=_reading(line),
    )


def _reading(line: ListRow) -> dict[str, Any]:
    """The row's own answers for its run, in place of --map and the like."""
    reading: dict[str, Any] = {key: line[key] for key in ("label_column", "id_column") if line[key]}
    if line["align"].casefold() not in ("", "id", "position"):
        raise line.fault("align is neither id nor position", "Write position, or leave it blank", "align")
    if line["align"]:
        reading["align"] = "position" if line["align"].casefold() == "position" else None
    if line["map"].casefold() in NO_MAP:
        reading["mapping"] = {}
    elif line["map"]:
        reading["mapping"] = read_mapping([line["map"].replace(";", ",")])
        if reading["mapping"] is None:
            raise line.fault("the map cannot be read", "Write each value once, like 1=HOF,0=NOT", "map")
    return reading


def _listed_file(line: ListRow, files: Members, top: str) -> str:
    """The file that a row means: by its path, else the only one whose path agrees with it at the end, in any case."""
    name = PurePosixPath(line.required("file").replace("\\", "/")).as_posix()
    if name in files:
        return name
    typed = f"/{name.casefold()}"
    fitting = [file for file in files if _ends_alike(typed, f"/{file}".casefold(), top.casefold())]
    if not fitting:  # Windows hides a file's suffix from whoever types the list.
        fitting = [file for file in files if f"/{file}".casefold().rpartition(".")[0].endswith(typed)]
    if len(fitting) > 1:  # Each team has a run.csv.
        own = [file for file in fitting if team_key(line["team"]) in map(team_key, PurePosixPath(file).parts[:-1])]
        fitting = own or fitting
    if len(fitting) > 1:
        raise line.fault(f"{len(fitting)} files have this name", "Give its path from the folder of runs", "file")
    if fitting:
        return fitting[0]
    if not PurePosixPath(name).name:
        raise line.fault("this is not a file's path", "Give its path from the folder of runs", "file")
    is_absolute = name.startswith(("/", "..", "~", "$", "%")) or name[1:2] == ":"
    return PurePosixPath(name).name if is_absolute else name


def _ends_alike(typed: str, path: str, top: str) -> bool:
    return path.endswith(typed) or typed.endswith(f"/{top}{path}")
