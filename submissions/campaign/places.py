"""What a file's place in the folder says of its team, subtask and phase."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from sharedtask.submissions.campaign.names import is_run_name, one_spelling, stem_of, without_repeats, words_in
from sharedtask.tasks.errors import listing, refuse
from sharedtask.tasks.reading.archives import is_paperwork
from sharedtask.tasks.reading.names import mentions, plain
from sharedtask.tasks.task import Task

CONTAINER_WORDS = {
    *("submissions", "submitted", "runs", "results", "predictions", "outputs", "systems", "entries", "uploads"),
    *("teams", "participants", "inbox", "received", "downloads", "attachments", "emails", "mail", "files", "all"),
    *("batch", "day", "round", "week", "final", "official", "test", "dev", "evaluation", "eval", "phase"),
}
ASIDE_WORDS = {
    *("late", "old", "withdrawn", "rejected", "invalid", "broken", "disqualified", "excluded"),
    *("backup", "backups", "trash", "duplicates", "superseded"),
}
SUBTASK = re.compile(r"(?:^|_)(?:sub_?task|task|track)_?(\d+[a-z]?|[a-z])(?:_|$)")
"""In a `plain` name, a subtask that goes by its number or letter."""


@dataclass(frozen=True)
class Place:
    """`rest` is the part of the path that nothing has explained yet. `reason` says why the file is no run."""

    rest: tuple[str, ...]
    team: str = ""
    task: str = ""
    phase: str = ""
    status: str = ""
    clues: tuple[str, ...] = ()
    reason: str = ""

    @property
    def is_loose(self) -> bool:
        return len(self.rest) == 1


def places_of(names: Collection[str], tasks: Sequence[Task], *, ask: bool) -> dict[str, Place]:
    """With `ask`, it refuses a lone folder that could be a team's or could hold them all."""
    places = {name: Place(PurePosixPath(name).parts) for name in names}
    while (inner := _past_one_level(places, tasks, ask)) != places:
        places = inner
    loose = [stem_of(place.rest[0]) for place in places.values() if place.is_loose and not is_paperwork(place.rest[0])]
    with_task = _teams_before_tasks(loose, tasks)
    for name, place in places.items():
        stem = stem_of(place.rest[0])
        if not place.is_loose:
            places[name] = replace(place, team=place.rest[0], clues=(*place.clues, *place.rest[1:]))
        elif stem in with_task:
            places[name] = replace(place, team=with_task[stem], clues=(*place.clues, place.rest[0]))
        else:
            places[name] = replace(place, team=stem)
    teams = without_repeats(place.team for place in places.values() if not place.status)
    spelling = one_spelling(teams.get(place.team, place.team) for place in places.values())
    return {name: replace(place, team=spelling[teams.get(place.team, place.team)]) for name, place in places.items()}


def _past_one_level(places: dict[str, Place], tasks: Sequence[Task], ask: bool) -> dict[str, Place]:
    """Take off each first folder that is no team's."""
    contents = defaultdict(list)
    candidates = [place for place in places.values() if not place.reason and not is_paperwork(place.rest[-1])]
    for place in candidates:
        if not place.is_loose:
            contents[place.rest[0]].append(place.rest[1:])
    subtasks = _subtask_folders(contents, tasks)
    lone = [folder for folder, paths in contents.items() if len(paths) == len(candidates)]
    of_teams = {folder for folder, paths in contents.items() if _name_no_team(paths, tasks)}
    inner = dict(places)
    for name, place in places.items():
        folder = place.rest[0]
        if place.is_loose or place.reason or folder not in contents:
            continue
        past = replace(place, rest=place.rest[1:])
        if folder in subtasks and not place.task:
            inner[name] = replace(past, task=subtasks[folder])
        elif (explained := _explained(folder, past, tasks)) and (explained != past or folder not in of_teams):
            inner[name] = explained
    if inner == places and lone and not places[next(iter(places))].task:
        return _past_a_lone_folder(places, lone[0], contents[lone[0]], tasks, ask)
    return inner


def _name_no_team(paths: Sequence[tuple[str, ...]], tasks: Sequence[Task]) -> bool:
    """Whether a folder's files are all called like run1 or a subtask. It is then a team's, even one called Mail."""
    task_names = {plain(task.name) for task in tasks}
    stems = [stem_of(path[0]) for path in paths if len(path) == 1]
    return len(stems) == len(paths) and all(is_run_name(stem) or plain(stem) in task_names for stem in stems)


def _explained(folder: str, place: Place, tasks: Sequence[Task]) -> Place | None:
    """The place, with whatever a folder of this name says of it. None if it may be a team's name."""
    words = set(words_in(folder))
    for task in tasks:
        for phase in task.phases:
            if plain(phase.name) == plain(folder):
                return replace(place, phase=phase.name)
    if words & ASIDE_WORDS and words <= ASIDE_WORDS | CONTAINER_WORDS:
        return replace(place, reason=f"in a folder called {folder}; to rank it, move it or list it in a manifest")
    if words == {"baselines"}:
        return replace(place, status="baseline")
    if SUBTASK.fullmatch(plain(folder)):
        return replace(place, clues=(*place.clues, folder))
    if (words and words <= CONTAINER_WORDS) or re.fullmatch(r"\d{4}-\d\d-\d\d", folder):
        return place
    return None


def _subtask_folders(contents: dict[str, list[tuple[str, ...]]], tasks: Sequence[Task]) -> dict[str, str]:
    """The folders that are named for a task and hold teams, and those beside them that hold the same teams."""
    task_names = {plain(task.name): task.name for task in tasks}
    teams = {}
    for folder, paths in contents.items():
        names = {plain(stem_of(path[0]) if len(path) == 1 else path[0]) for path in paths}
        teams[folder] = {name for name in names if not is_run_name(name) and name not in task_names}
    found = {folder: task_names[plain(folder)] for folder in contents if plain(folder) in task_names and teams[folder]}
    known = {team for folder in found for team in teams[folder]}
    for folder in contents.keys() - found.keys():
        if 2 * len(teams[folder] & known) > len(teams[folder]) and not _explained(folder, Place(()), tasks):
            found[folder] = folder
    return found


def are_one_teams_runs(folder: str, paths: Sequence[tuple[str, ...]], tasks: Sequence[Task]) -> bool:
    """Whether what a folder holds is named as runs are: by number, by subtask, or after the folder."""
    names = {stem_of(path[0]) if len(path) == 1 else path[0] for path in paths}
    own = set(words_in(folder)) | {word for task in tasks for word in words_in(task.name)}
    rests = {" ".join(word for word in words_in(name) if word not in own) for name in names}
    if len(rests) == 1:
        return "team" not in rests.pop()
    return all(len(rest) < 2 or is_run_name(rest) for rest in rests)


def _past_a_lone_folder(
    places: dict[str, Place], folder: str, paths: list[tuple[str, ...]], tasks: Sequence[Task], ask: bool
) -> dict[str, Place]:
    holds_folders = all(len(path) > 1 for path in paths)
    is_for_a_task = any(mentions(folder, task.name) for task in tasks)
    if are_one_teams_runs(folder, paths, tasks):
        return places
    if not holds_folders and not is_for_a_task and ask:
        inside = listing(sorted({path[0] for path in paths}), 3)
        cause = f"holds every run, so it could be one team's folder, or {inside} could each be a team"
        raise refuse(cause, "For a team each, give that folder itself. For one team, give --all-runs", folder)
    if not holds_folders and not is_for_a_task:
        return places
    inner = {name: replace(place, rest=place.rest[1:]) for name, place in places.items() if not place.is_loose}
    return places | inner


def _teams_before_tasks(stems: Collection[str], tasks: Sequence[Task]) -> dict[str, str]:
    """The team of each stem such as aurora_irony.

    A team may be called No Hate, so a task's name is taken for one only where the folder shows that to be the custom:
    some team has files for two tasks, or every loose file is named so and they are for several tasks.
    """
    found = {}
    for stem in stems:
        for task in sorted(tasks, key=lambda task: len(task.name)):
            name = r"[\W_]*".join(map(re.escape, plain(task.name).split("_")))
            match = re.fullmatch(rf"(?:(.+?)[\W_]+)?{name}(?:[\W_]+(.+))?", stem, re.IGNORECASE)
            if match and (team := match[1] or match[2]):
                found[stem] = team, task.name
    entered = defaultdict(set)
    for team, task_name in found.values():
        entered[plain(team)].add(task_name)
    has_pairs = any(len(names) > 1 for names in entered.values())
    all_follow = len(found) == len(set(stems)) and len({task_name for _, task_name in found.values()}) > 1
    teams = {}
    for stem, (team, _) in found.items():
        if len(entered[plain(team)]) > 1 or ((has_pairs or all_follow) and _is_joined(stem, team)):
            teams[stem] = team
    return teams


def _is_joined(stem: str, team: str) -> bool:
    """Whether an underscore sets the team apart, as in a file's name and hardly in a team's."""
    return stem.startswith(f"{team}_") or stem.endswith(f"_{team}")
