"""Names that follow the task's pattern, which declares their team, their subtask and their number."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from sharedtask.core.errors import refuse
from sharedtask.submissions.intake.entries import Entry, Intake
from sharedtask.submissions.intake.names import is_run_name, one_spelling, team_key, with_last_as_stem
from sharedtask.submissions.intake.task_names import SEPARATORS, TaskNames
from sharedtask.tasks.run_names import FIELDS, pieces_of
from sharedtask.tasks.task import Task

LONGEST_NAME = 200
COPY_MARK = re.compile(r" ?\(\d{1,2}\)$")
"""What a browser adds to a second download."""


class Named(NamedTuple):
    """What a name declares. `tasks` are those of its `{task}` fields, which take up `letters` of it."""

    team: str = ""
    tasks: tuple[str, ...] = ()
    run: int | None = None
    letters: int = 0


class RunNames:
    """The patterns of some tasks."""

    def __init__(self, tasks: Sequence[Task]) -> None:
        self.patterns = list(dict.fromkeys(task.ranking.run_names for task in tasks if task.ranking.run_names))
        self._task_names = TaskNames.of(tasks)

    def read(self, file: str) -> Named | None:
        """What the path declares, or None if it follows no pattern. A task's whole name wins over a piece of it."""
        parts = with_last_as_stem(PurePosixPath(file).parts)
        readings: set[Named] = set()
        for pattern in self.patterns:
            name = COPY_MARK.sub("", "/".join(parts[-1 - pattern.count("/") :]))
            if len(name) <= LONGEST_NAME:
                readings.update(self._readings(name, pieces_of(pattern), Named()))
        if not readings:
            return None
        fewest = min(map(self._breadth, readings))
        narrowest = [reading for reading in readings if self._breadth(reading) == fewest]
        narrowest.sort(key=lambda reading: (reading.team, reading.tasks))
        if len({reading.team for reading in narrowest}) > 1:
            cause = f"by ranking.run_names, its team could be {narrowest[0].team} or {narrowest[-1].team}"
            raise refuse(cause, "Rename it, or give a manifest", file, code="ambiguous-teams")
        return narrowest[0]

    def _breadth(self, reading: Named) -> tuple[int, int]:
        """How many tasks it leaves open, and then how little it takes for their names."""
        tasks = set(self._task_names.names)
        for name in reading.tasks:
            tasks.intersection_update(self._task_names.tasks_of(name))
        return len(tasks), -reading.letters

    def _readings(self, name: str, pieces: list[str], so_far: Named) -> Iterator[Named]:
        if not pieces:
            if not name:
                yield so_far
            return
        piece, *rest = pieces
        if piece not in FIELDS:
            if start := re.match(_literal(piece), name, re.IGNORECASE):
                yield from self._readings(name[start.end() :], rest, so_far)
            return
        for end in range(len(name) + 1):
            if rest and rest[0] not in FIELDS and not re.match(_literal(rest[0]), name[end:], re.IGNORECASE):
                continue
            if filled := self._filled(piece, name[:end], so_far):
                yield from self._readings(name[end:], rest, filled)

    def _filled(self, field: str, text: str, so_far: Named) -> Named | None:
        """`so_far` with the text in this field, if it can stand there."""
        if field == "*":
            return so_far
        if not text or "/" in text or text != text.strip("_- "):
            return None
        if field == "{team}":
            return so_far._replace(team=text) if text.strip(SEPARATORS) else None
        if field == "{run}":
            return so_far._replace(run=int(text)) if re.fullmatch(r"[0-9]{1,6}", text) else None
        task = self._task_names.spelled_by(text) or self._task_names.spelled_by(f"task{text}")
        return so_far._replace(tasks=(*so_far.tasks, task), letters=so_far.letters + len(text)) if task else None


def _literal(text: str) -> str:
    """People type a hyphen or a space for an underscore, and "run 2" for "run2"."""
    words = map(re.escape, re.split(r"[_\- ]+", text))
    ending = r"[_\- ]?" if text[-1].isalpha() else ""
    return r"[_\- ]+".join(words) + ending


def with_patterns(intake: Intake, run_names: RunNames) -> Intake:
    """The entries with what their names declare. A list's word on the team stands."""
    if not run_names.patterns:
        return intake
    entries = [_named(entry, run_names, intake.source) for entry in intake.entries]
    spelling = one_spelling(entry.team for entry in entries)
    entries = [replace(entry, team=spelling[entry.team]) for entry in entries]
    _refuse_a_run_in_anothers_folder(entries)
    return replace(intake, entries=entries)


def _named(entry: Entry, run_names: RunNames, source: str) -> Entry:
    if not entry.team:
        return entry
    named = run_names.read(entry.file)
    if named is None and len(members := entry.members()) == 1:
        named = run_names.read(f"{entry.file}/{members[0]}")
    if named is None and entry.archive:
        named = run_names.read(entry.archive)
    if named is None:
        return entry
    own_clues = entry.clues[-1:] if entry.archive and not run_names.read(entry.file) else ()
    entry = replace(entry, clues=(*named.tasks, *own_clues), run=named.run)
    if source in ("manifest", "codabench"):
        return entry
    return replace(entry, team=named.team, named_by="pattern")


def refuse_misnamed(valid: Sequence[Entry], task: Task) -> None:
    """Stop at a valid run whose team only its name could give, if that does not follow the pattern."""
    if not task.ranking.run_names:
        return
    for entry in valid:
        if entry.named_by != "stem" or entry.status:
            continue
        is_a_teams_zip = bool(entry.archive or entry.members()) and not is_run_name(entry.team)
        if not is_a_teams_zip:
            cause = f"is a valid run, and is not named like {task.ranking.run_names}"
            raise refuse(cause, "Rename it, or put it in its team's folder", entry.file, code="misnamed-run")


def _refuse_a_run_in_anothers_folder(entries: Sequence[Entry]) -> None:
    teams = {team_key(entry.team) for entry in entries if entry.team}
    for entry in entries:
        if entry.named_by != "pattern":
            continue
        for folder in PurePosixPath(entry.file).parts[:-1]:
            owner = team_key(with_last_as_stem([folder])[0])
            if owner in teams and owner != team_key(entry.team):
                cause = f"is named as a run of {entry.team}, and lies in {folder}"
                raise refuse(cause, "Rename or move it, or give a manifest", entry.file, code="ambiguous-teams")
