"""What the folders above a file say of it. Those that are no team's are taken off its path, one level at a time."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from sharedtask.reading.archives import is_paperwork
from sharedtask.reading.names import bare_name
from sharedtask.submissions.intake.names import (
    RUN_WORDS,
    SYSTEM_WORD,
    is_container_name,
    is_data_name,
    is_run_name,
    is_set_aside,
    stem_of,
    team_key,
    words_in,
)
from sharedtask.submissions.intake.task_names import NUMBERED, TaskNames
from sharedtask.tasks.task import Task

Paths = Sequence[tuple[str, ...]]


@dataclass(frozen=True)
class ParsedPath:
    """`rest` is the part of the path that nothing has explained. `clues` are folders that may tell the subtask."""

    rest: tuple[str, ...]
    task: str = ""
    phase: str = ""
    status: str = ""
    clues: tuple[str, ...] = ()

    @property
    def is_loose(self) -> bool:
        return len(self.rest) == 1

    @property
    def owner(self) -> str:
        """The name that stands for the team."""
        return _first_name(self.rest)


def _first_name(path: tuple[str, ...]) -> str:
    return stem_of(path[0]) if len(path) == 1 else path[0]


def are_several_teams(names: set[str]) -> bool:
    """Names that differ only in a number are one team's runs, unless they are such as team1 and team2."""
    skeletons = {" ".join(words_in(name)) for name in names}
    return len(skeletons) > 1 or (len(names) > 1 and "team" in skeletons.pop())


class Folders:
    """Reads the names of the folders in one folder of runs."""

    def __init__(self, tasks: Sequence[Task]) -> None:
        self.task_names = TaskNames(task.name for task in tasks)
        self._phases = {bare_name(phase.name): phase.name for task in tasks for phase in task.phases}

    def parse(self, names: Collection[str]) -> dict[str, ParsedPath]:
        places = {name: ParsedPath(PurePosixPath(name).parts) for name in names}
        while (inner := self._past_one_level(places)) != places:
            places = inner
        return places

    def teams_in(self, folder: str, paths: Paths) -> set[str]:
        """The names in a folder that could be teams', since they say more than a run, a subtask or the folder."""
        teams = set()
        own_words = {word for word in words_in(folder) if len(word) > 4 and not is_container_name(word)} - RUN_WORDS
        for path in paths:
            name = _first_name(path)
            mention = self.task_names.one_in(name)
            bare = NUMBERED.sub("", mention.rest if mention else name)
            words = " ".join(word for word in words_in(bare) if word not in words_in(folder))
            is_a_runs = is_run_name(words) or SYSTEM_WORD.search(words) or not own_words.isdisjoint(words_in(bare))
            if len(words) > 1 and not is_a_runs and not is_set_aside(name):
                teams.add(name)
        return teams

    def holds_several_teams(self, folder: str, paths: Paths) -> bool:
        return are_several_teams(self.teams_in(folder, paths))

    def _past_one_level(self, places: dict[str, ParsedPath]) -> dict[str, ParsedPath]:
        runs = [place for place in places.values() if not place.status and not is_paperwork(place.rest[-1])]
        contents = defaultdict(list)
        for place in runs:
            if not place.is_loose:
                contents[place.rest[0]].append(place.rest[1:])
        meanings = {folder: self._meaning(folder, paths) for folder, paths in contents.items()}
        meanings |= self._other_subtasks(contents, meanings)
        if not any(meanings.values()):
            meanings = self._lone_wrapper(contents, runs)
        inner = dict(places)
        for name, place in places.items():
            if not place.is_loose and not place.status and (meaning := meanings.get(place.rest[0])):
                inner[name] = ParsedPath(
                    place.rest[1:],
                    place.task or meaning.task,
                    place.phase or meaning.phase,
                    meaning.status,
                    place.clues + meaning.clues,
                )
        return inner

    def _meaning(self, folder: str, paths: Paths) -> ParsedPath | None:
        """What a folder says of the files in it. None if it may be a team's, even one called Mail or Irony."""
        if words_in(folder) == ["baselines"]:
            return ParsedPath((), status="baseline")
        has_systems = any(SYSTEM_WORD.search(" ".join(words_in(path[0]))) for path in paths)
        if not self.teams_in(folder, paths) and not has_systems and all(len(path) == 1 for path in paths):
            return None
        if bare_name(folder) in self._phases:
            return ParsedPath((), phase=self._phases[bare_name(folder)])
        mention = self.task_names.one_in(folder)
        if mention and (not words_in(mention.rest) or is_container_name(mention.rest)):
            return ParsedPath((), task=mention.task)
        if NUMBERED.search(folder) and not words_in(NUMBERED.sub("", folder)):
            return ParsedPath((), clues=(folder,))
        if is_container_name(folder) or re.search(r"(?i)\bshared.?task", folder):
            return ParsedPath(())
        return None

    def _other_subtasks(
        self, contents: dict[str, list[tuple[str, ...]]], meanings: dict[str, ParsedPath | None]
    ) -> dict[str, ParsedPath]:
        """The folders that stand beside a subtask's and hold the same teams."""
        teams = {folder: set(map(team_key, self.teams_in(folder, paths))) for folder, paths in contents.items()}
        known = {team for folder, meaning in meanings.items() if meaning and meaning.task for team in teams[folder]}
        others = [folder for folder, meaning in meanings.items() if meaning is None or meaning.clues]
        return {
            folder: ParsedPath((), task=folder)
            for folder in others
            if 2 * len(teams[folder] & known) > len(teams[folder])
        }

    def _lone_wrapper(
        self, contents: dict[str, list[tuple[str, ...]]], runs: list[ParsedPath]
    ) -> dict[str, ParsedPath | None]:
        """A folder that holds every run, in subfolders that are the teams' or that explain themselves."""
        others = [place for place in runs if place.is_loose and not is_data_name(place.owner)]
        if others or len(contents) != 1 or any(place.task for place in runs):
            return {}
        [(folder, paths)] = contents.items()
        nested = [path for path in paths if len(path) > 1]
        while len({path[0] for path in nested}) == 1 and all(len(path) > 2 for path in nested):
            nested = [path[1:] for path in nested]
        is_explained = any(self._meaning(path[0], [path[1:]]) for path in nested)
        is_for_a_task = self.task_names.one_in(folder) is not None
        if is_explained or self.holds_several_teams(folder, paths if is_for_a_task else nested):
            return {folder: ParsedPath(())}
        return {}
