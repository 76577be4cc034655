"""Whose each file is, where no list says so."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from sharedtask.core.errors import listing, refuse
from sharedtask.reading.archives import Members, is_paperwork
from sharedtask.submissions.intake.entries import Entry, Intake, stray
from sharedtask.submissions.intake.names import (
    REPEAT,
    is_data_name,
    is_run_name,
    is_sample_name,
    is_set_aside,
    one_spelling,
    stem_of,
    team_key,
    without_repeats,
)
from sharedtask.submissions.intake.parsed_paths import Folders, ParsedPath, are_several_teams
from sharedtask.submissions.intake.task_names import NUMBERED, SEPARATORS, Mention, TaskNames
from sharedtask.tasks.task import Task

BACKUP_SUFFIXES = ("~", ".bak", ".orig", ".tmp", ".swp", ".part", ".crdownload")
TO_RANK_IT = "to rank it, list it in a manifest"


def folder_intake(files: Members, tasks: Sequence[Task]) -> Intake:
    folders = Folders(tasks)
    reasons = {name: reason for name in files if (reason := _why_no_run(name))}
    paths = folders.parse([name for name in files if name not in reasons])
    owners = {path.owner for path in paths.values() if not path.status and not is_paperwork(path.rest[-1])}
    with_task = _teams_beside_tasks(owners, folders.task_names)
    teams = {name: _team(path, with_task) for name, path in paths.items()}
    merged = without_repeats(teams[name] for name, path in paths.items() if not path.status)
    spelling = one_spelling(merged.get(team, team) for team in teams.values())
    entries = [stray(name, f"{reason}; {TO_RANK_IT}") for name, reason in reasons.items()]
    for name, path in paths.items():
        team = spelling[merged.get(teams[name], teams[name])]
        unexplained = path.rest if path.owner in with_task else path.rest[1:]
        entry = Entry(name, team, files[name], "stem" if path.is_loose else "folder", path.status)
        entries.append(replace(entry, task=path.task, phase=path.phase, clues=path.clues + unexplained))
    if any(task.ranking.run != "all" for task in tasks):
        _refuse_a_folder_of_teams(paths, folders)
    return Intake(entries, "folder")


def _why_no_run(name: str) -> str:
    *folders, file = PurePosixPath(name).parts
    if file.casefold().endswith(BACKUP_SUFFIXES):
        return "a backup or an unfinished download"
    if not folders and is_sample_name(stem_of(file)):
        return "a sample run"
    for folder in folders:
        if is_set_aside(folder):
            return f"in a folder called {folder}"
    if is_set_aside(stem_of(file), alone=False):
        return "its name sets it aside"
    return ""


def _team(path: ParsedPath, with_task: dict[str, str]) -> str:
    if path.owner in with_task:
        return with_task[path.owner]
    file, dash, person = path.owner.partition(" - ")
    if path.is_loose and dash and is_run_name(file):  # Google Forms adds the sender's name.
        return person
    return path.owner


def _mention(name: str, task_names: TaskNames) -> Mention | None:
    last = [mention for mention in task_names.all_in(name) if not REPEAT.sub("", mention.after)]
    if mention := task_names.one_in(name) or next(iter(last), None):
        return mention
    if match := NUMBERED.search(name):
        return Mention(match[1].casefold(), name[: match.start()], name[match.end() :])
    return None


def _teams_beside_tasks(names: Collection[str], task_names: TaskNames) -> dict[str, str]:
    """The team of each name such as aurora_irony.

    A team may be called No Hate or Irony_Maiden. So a task's name is taken for one only where that is the folder's
    custom: the team has a file for another task too, or the name is built like those of such teams, or like all.
    """
    found = {}
    for name in names:
        mention = _mention(name, task_names)
        if mention is None or (not mention.before and mention.after.startswith(" ")):
            continue
        team = mention.before.rstrip(SEPARATORS) or mention.after.lstrip(SEPARATORS)
        if team and team_key(team) not in ("team", "group"):
            found[name] = REPEAT.sub("", team) or team, mention.task, _style(mention)
    entered = defaultdict(set)
    for team, task, _ in found.values():
        entered[team_key(team)].add(task)
    paired = {name for name, (team, _, _) in found.items() if len(entered[team_key(team)]) > 1}
    customs = {found[name][2] for name in paired}
    if len(found) == len(names) and len({task for _, task, _ in found.values()}) > 1:
        styles = [style for _, _, style in found.values()]
        customs.add(max(sorted(styles), key=styles.count))
    return {name: team for name, (team, _, style) in found.items() if name in paired or style in customs}


def _style(mention: Mention) -> tuple[bool, str]:
    """Whether the team comes first, and the mark between it and the task."""
    mark = mention.before[-1:] or mention.after[:1]
    return bool(mention.before), "" if mark.isalnum() else mark


def _refuse_a_folder_of_teams(paths: dict[str, ParsedPath], folders: Folders) -> None:
    """A folder that is taken for a team's may instead hold several teams' runs.

    That is likely if it holds other teams' names, or if it holds names that could be teams' and no folder beside it
    is plainly a team's.
    """
    contents = defaultdict(list)
    owners = defaultdict(set)
    for path in paths.values():
        if path.status or is_paperwork(path.rest[-1]) or is_data_name(path.owner):
            continue
        owners[path.task].add(team_key(REPEAT.sub("", path.owner)))
        if not path.is_loose:
            contents[path.task, path.owner].append(path.rest[1:])
    teams = {(task, folder): folders.teams_in(folder, paths) for (task, folder), paths in contents.items()}
    plainly_teams = {task for (task, _), inside in teams.items() if not inside}
    for (task, folder), inside in teams.items():
        known = [name for name in inside if team_key(REPEAT.sub("", name)) in owners[task]]
        if 2 * len(known) > len(inside) or (are_several_teams(inside) and task not in plainly_teams):
            cause = f"could be one team's folder, or {listing(sorted(inside), 3)} in it could each be a team"
            remedy = "Give a manifest. Or give that folder itself, or name it submissions or for its subtask"
            raise refuse(cause, remedy, folder)
