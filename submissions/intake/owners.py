"""Whose each file is, where no list says so."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from sharedtask.core.errors import listing, refuse
from sharedtask.reading.archives import Members
from sharedtask.submissions.intake.entries import Entry, Intake, stray
from sharedtask.submissions.intake.names import (
    REPEAT,
    TEAMS_SHOWN,
    base_name,
    is_data_name,
    is_marked_aside,
    is_run_name,
    is_sample_name,
    is_set_aside,
    one_spelling,
    stem_of,
    team_key,
    without_repeats,
)
from sharedtask.submissions.intake.parsed_paths import Folders, ParsedPath, are_several_teams
from sharedtask.submissions.intake.patterned import RunNames
from sharedtask.submissions.intake.task_names import NUMBERED, SEPARATORS, Mention, TaskNames
from sharedtask.tasks.task import Task

BACKUP_SUFFIXES = ("~", ".bak", ".orig", ".tmp", ".swp", ".part", ".crdownload")
TO_RANK_IT = "to rank it, list it in a manifest"


class NameStyle(NamedTuple):
    """How a name joins a team and a task. `mark` stands between the two."""

    is_team_first: bool
    mark: str


class TeamAndTask(NamedTuple):
    """A name such as aurora_irony, taken apart."""

    team: str
    task: str
    style: NameStyle


def folder_intake(files: Members, tasks: Sequence[Task]) -> Intake:
    """The intake of a folder with no list, where the paths alone say whose each file is."""
    folders = Folders(tasks)
    entries = []
    runs = []
    for name in files:
        if reason := why_no_run(name):
            entries.append(stray(name, f"{reason}; {TO_RANK_IT}"))
        else:
            runs.append(name)
    paths = folders.parse(runs)
    run_names = RunNames(tasks)
    for name in runs:
        if named := run_names.read(name):  # `with_patterns` adds the rest.
            path = paths.pop(name)
            entries.append(
                Entry(name, named.team, files[name], "pattern", path.status, task=path.task, phase=path.phase)
            )
    owners = {path.owner for path in paths.values() if path.may_be_a_teams_run}
    with_task = _teams_beside_tasks(owners, folders.task_names)
    teams = _teams_of(paths, with_task)
    for name, path in paths.items():
        unexplained = path.rest if path.owner in with_task else path.rest[1:]
        named_by: Literal["stem", "folder"] = "stem" if path.is_loose else "folder"
        entry = Entry(name, teams[name], files[name], named_by, path.status)
        entries.append(replace(entry, task=path.task, phase=path.phase, clues=path.clues + unexplained))
    if any(task.ranking.run != "all" for task in tasks):
        _refuse_a_folder_of_teams(paths, folders)
    return Intake(entries, "folder")


def _teams_of(paths: dict[str, ParsedPath], with_task: dict[str, str]) -> dict[str, str]:
    """The team of each file, in one spelling, and without the marks of a second run."""
    typed = {name: _team(path, with_task) for name, path in paths.items()}
    merged = without_repeats(typed[name] for name, path in paths.items() if not path.status)
    teams = {name: merged.get(team, team) for name, team in typed.items()}
    spelling = one_spelling(teams.values())
    return {name: spelling[team] for name, team in teams.items()}


def why_no_run(name: str, *, in_a_teams_folder: bool = False) -> str:
    """The reason, if a file's path shows that it is not meant to be ranked."""
    *folders, file = PurePosixPath(name).parts
    if file.casefold().endswith(BACKUP_SUFFIXES):
        return "a backup or an unfinished download"
    is_loose = not folders and not in_a_teams_folder
    if is_loose and is_sample_name(stem_of(file)):
        return "a sample run"
    for folder in folders:
        if is_set_aside(folder):
            return f"in a folder called {folder}"
    if is_marked_aside(stem_of(file)):
        return "its name sets it aside"
    return ""


def _team(path: ParsedPath, with_task: dict[str, str]) -> str:
    if path.owner in with_task:
        return with_task[path.owner]
    file, dash, person = path.owner.partition(" - ")
    is_from_a_form = bool(dash) and is_run_name(file)  # Google Forms adds the sender's name.
    if path.is_loose and is_from_a_form:
        return person
    return path.owner


def _mention(name: str, task_names: TaskNames) -> Mention | None:
    """The only task in a name, else the one that ends it, else any subtask's number or letter."""
    if only := task_names.one_in(name):
        return only
    for mention in task_names.all_in(name):
        if not REPEAT.sub("", mention.after):
            return mention
    if match := NUMBERED.search(name):
        return Mention(match[1].casefold(), name[: match.start()], name[match.end() :])
    return None


def _team_and_task(name: str, task_names: TaskNames) -> TeamAndTask | None:
    mention = _mention(name, task_names)
    if mention is None:
        return None
    if not mention.before and mention.after.startswith(" "):  # The first word of a team's name.
        return None
    team = mention.before.rstrip(SEPARATORS) or mention.after.lstrip(SEPARATORS)
    if not team or team_key(team) in ("team", "group"):
        return None
    return TeamAndTask(base_name(team), mention.task, _style(mention))


def _teams_beside_tasks(names: Collection[str], task_names: TaskNames) -> dict[str, str]:
    """The team of each name such as aurora_irony.

    A team may be called No Hate or Irony_Maiden. So a task's name is taken for one only where that is the folder's
    custom: the team has a file for another task too, or the name is built like those of such teams, or like all.
    """
    found = {}
    entered = defaultdict(set)
    for name in names:
        if halves := _team_and_task(name, task_names):
            found[name] = halves
            entered[team_key(halves.team)].add(halves.task)
    customs = {halves.style for halves in found.values() if len(entered[team_key(halves.team)]) > 1}
    tasks = {halves.task for halves in found.values()}
    if len(found) == len(names) and len(tasks) > 1:
        styles = sorted(halves.style for halves in found.values())
        customs.add(max(styles, key=styles.count))
    return {name: halves.team for name, halves in found.items() if halves.style in customs}


def _style(mention: Mention) -> NameStyle:
    if mention.before:
        mark = mention.before[-1]
    else:
        mark = mention.after[:1]
    if mark.isalnum():  # As in auroraIrony.
        mark = ""
    return NameStyle(bool(mention.before), mark)


def _refuse_a_folder_of_teams(paths: dict[str, ParsedPath], folders: Folders) -> None:
    """A folder that is taken for a team's may instead hold several teams' runs.

    That is likely if it holds other teams' names, or if it holds names that could be teams' and no folder beside it
    is plainly a team's.
    """
    contents = defaultdict(list)
    owners = defaultdict(set)
    for path in paths.values():
        if not path.may_be_a_teams_run or is_data_name(path.owner):
            continue
        owners[path.task].add(team_key(REPEAT.sub("", path.owner)))
        if not path.is_loose:
            contents[path.task, path.owner].append(path.rest[1:])
    teams = {(task, folder): folders.teams_in(folder, inner) for (task, folder), inner in contents.items()}
    tasks_with_a_team_folder = {task for (task, _), inside in teams.items() if not inside}
    for (task, folder), inside in teams.items():
        known = [name for name in inside if team_key(REPEAT.sub("", name)) in owners[task]]
        holds_known_teams = len(known) > len(inside) / 2
        may_hold_teams = are_several_teams(inside) and task not in tasks_with_a_team_folder
        if holds_known_teams or may_hold_teams:
            cause = f"could be one team's folder, or {listing(sorted(inside), TEAMS_SHOWN)} in it could each be a team"
            remedy = "Give a manifest. Or give that folder itself, or name it submissions or for its subtask"
            raise refuse(cause, remedy, folder, code="ambiguous-folder")
