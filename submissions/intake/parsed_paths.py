"""What the folders above a file say of it. Those that are no team's are taken off its path, one level at a time."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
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
    is_sample_name,
    is_set_aside,
    stem_of,
    team_key,
    with_last_as_stem,
    words_in,
)
from sharedtask.submissions.intake.task_names import NUMBERED, TaskNames
from sharedtask.tasks.task import Task

Paths = Sequence[tuple[str, ...]]
Contents = Mapping[str, Paths]
"""The paths inside each of the outermost folders."""
SHARED_TASK = re.compile(r"\bshared.?task", re.IGNORECASE)
SHORTEST_OWN_WORD = 5
"""A word of this length in both a folder's name and a file's shows that they are one team's."""


@dataclass(frozen=True)
class FolderMeaning:
    """What a folder that is no team's says of the files in it. One that only holds them says nothing."""

    task: str = ""
    phase: str = ""
    status: str = ""
    clues: tuple[str, ...] = ()


@dataclass(frozen=True)
class ParsedPath:
    """A file's path, with what its outer folders said of it.

    `rest` is the part of the path that nothing has explained. `clues` are folders that may tell the subtask.
    """

    rest: tuple[str, ...]
    task: str = ""
    phase: str = ""
    status: str = ""
    clues: tuple[str, ...] = ()

    @property
    def is_loose(self) -> bool:
        """Whether the file is in no folder that could be a team's."""
        return len(self.rest) == 1

    @property
    def may_be_a_teams_run(self) -> bool:
        """Whether it is neither a baseline nor paperwork."""
        return not self.status and not is_paperwork(self.rest[-1])

    @property
    def owner(self) -> str:
        """The name that stands for the team."""
        return _first_name(self.rest)

    def past_folder(self, meaning: FolderMeaning) -> "ParsedPath":
        """The path without its first folder, which has this meaning. An outer folder's task and phase stand."""
        task = self.task or meaning.task
        phase = self.phase or meaning.phase
        clues = self.clues + meaning.clues
        if meaning.task not in ("", task):  # As en does in task1/en/.
            clues += (meaning.task,)
        return ParsedPath(self.rest[1:], task, phase, meaning.status, clues)


def _first_name(path: tuple[str, ...]) -> str:
    """The outermost folder, or the stem of a file that is in none."""
    if len(path) == 1:
        return stem_of(path[0])
    return path[0]


def _own_words(folder: str) -> set[str]:
    """The words of a folder's name that would tell its team from others."""
    long_words = {word for word in words_in(folder) if len(word) >= SHORTEST_OWN_WORD}
    return {word for word in long_words - RUN_WORDS if not is_container_name(word)}


def are_several_teams(names: set[str]) -> bool:
    """Names that differ only in a number are one team's runs, unless they are such as team1 and team2."""
    skeletons = {" ".join(words_in(name)) for name in names}
    if len(skeletons) > 1:
        return True
    return len(names) > 1 and "team" in skeletons.pop()


class Folders:
    """Reads the names of the folders in one folder of runs."""

    def __init__(self, tasks: Sequence[Task]) -> None:
        self.task_names = TaskNames.of(tasks)
        self._phases: dict[str, str] = {}
        for task in tasks:
            self._phases |= {bare_name(phase.name): phase.name for phase in task.phases}

    def parse(self, names: Collection[str]) -> dict[str, ParsedPath]:
        """Each file's path, past all its outer folders that are no team's."""
        paths = {name: ParsedPath(PurePosixPath(name).parts) for name in names}
        while True:
            inner = self._past_one_level(paths)
            if inner == paths:
                return paths
            paths = inner

    def teams_in(self, folder: str, paths: Paths) -> set[str]:
        """The names in a folder that could be teams', since they say more than a run, a subtask or the folder."""
        folder_words = words_in(folder)
        own_words = _own_words(folder)
        teams = set()
        for name in map(_first_name, paths):
            words = self._words_beside_the_task(name)
            if not own_words.isdisjoint(words):
                continue
            added = " ".join(word for word in words if word not in folder_words)
            if len(added) <= 1 or is_set_aside(name):
                continue
            if not is_run_name(added) and not SYSTEM_WORD.search(added):
                teams.add(name)
        return teams

    def _words_beside_the_task(self, name: str) -> list[str]:
        if mention := self.task_names.one_in(name):
            name = mention.rest
        return words_in(NUMBERED.sub("", name))

    def _could_be_a_team(self, name: str) -> bool:
        return not (self.task_names.spelled_by(name) or is_run_name(name) or is_sample_name(name))

    def holds_several_teams(self, folder: str, paths: Paths) -> bool:
        """Whether the names in a folder could be those of two teams or more."""
        return are_several_teams(self.teams_in(folder, paths))

    def _past_one_level(self, paths: dict[str, ParsedPath]) -> dict[str, ParsedPath]:
        runs = [path for path in paths.values() if path.may_be_a_teams_run]
        meanings = self._outermost_meanings(runs)
        inner = dict(paths)
        for name, path in paths.items():
            if path.is_loose or path.status:
                continue
            if meaning := meanings.get(path.rest[0]):
                inner[name] = path.past_folder(meaning)
        return inner

    def _outermost_meanings(self, runs: list[ParsedPath]) -> dict[str, FolderMeaning]:
        """The meaning of each of the outermost folders that is no team's."""
        contents = defaultdict(list)
        for run in runs:
            if not run.is_loose:
                contents[run.rest[0]].append(run.rest[1:])
        meanings = {}
        for folder, paths in contents.items():
            if meaning := self._meaning(folder, paths):
                meanings[folder] = meaning
        meanings |= self._other_subtasks(contents, meanings)
        return meanings or self._lone_wrapper(contents, runs)

    def _meaning(self, folder: str, paths: Paths) -> FolderMeaning | None:
        """What a folder says of the files in it. None if it may be a team's, even one called Mail or Irony."""
        if words_in(folder) == ["baselines"]:
            return FolderMeaning(status="baseline")
        if self._holds_only_plain_runs(folder, paths):
            return None
        if bare_name(folder) in self._phases:
            return FolderMeaning(phase=self._phases[bare_name(folder)])
        if mention := self.task_names.one_in(folder):
            says_no_more = not words_in(mention.rest) or is_container_name(mention.rest)
            if says_no_more:
                return FolderMeaning(task=mention.task)
        if NUMBERED.search(folder) and not words_in(NUMBERED.sub("", folder)):
            return FolderMeaning(clues=(folder,))
        if is_container_name(folder) or SHARED_TASK.search(folder):
            return FolderMeaning()
        return None

    def _holds_only_plain_runs(self, folder: str, paths: Paths) -> bool:
        """Whether a folder has no subfolder, and no file that is named for a team or a system."""
        if any(len(path) != 1 for path in paths):
            return False
        has_systems = any(SYSTEM_WORD.search(" ".join(words_in(path[0]))) for path in paths)
        return not has_systems and not self.teams_in(folder, paths)

    def _other_subtasks(self, contents: Contents, meanings: dict[str, FolderMeaning]) -> dict[str, FolderMeaning]:
        """The folders that stand beside a subtask's and hold mostly the same teams."""
        teams = {folder: set(map(team_key, self.teams_in(folder, paths))) for folder, paths in contents.items()}
        known: set[str] = set()
        for folder, meaning in meanings.items():
            if meaning.task:
                known |= teams[folder]
        subtasks = {}
        for folder, inside in teams.items():
            is_settled = folder in meanings and not meanings[folder].clues
            if not is_settled and len(inside & known) > len(inside) / 2:
                subtasks[folder] = FolderMeaning(task=folder)
        return subtasks

    def _lone_wrapper(self, contents: Contents, runs: list[ParsedPath]) -> dict[str, FolderMeaning]:
        """A folder that holds every run, in subfolders that are the teams' or that explain themselves."""
        if len(contents) != 1 or any(run.task for run in runs):
            return {}
        if any(run.is_loose and not is_data_name(run.owner) for run in runs):
            return {}
        [(folder, paths)] = contents.items()
        if not any(self._could_be_a_team(name) for path in paths for name in with_last_as_stem(path)):
            return {}
        nested = _past_shared_folders([path for path in paths if len(path) > 1])
        is_explained = any(self._meaning(path[0], [path[1:]]) for path in nested)
        is_for_a_task = self.task_names.one_in(folder) is not None
        candidates = paths if is_for_a_task else nested
        if is_explained or self.holds_several_teams(folder, candidates):
            return {folder: FolderMeaning()}
        return {}


def _past_shared_folders(paths: Paths) -> Paths:
    """The paths without the outer folders that they all share, though each keeps one folder at least."""
    while len({path[0] for path in paths}) == 1 and all(len(path) > 2 for path in paths):
        paths = [path[1:] for path in paths]
    return paths
