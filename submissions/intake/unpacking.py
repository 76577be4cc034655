"""What lies inside a team's own folder or zip: several runs, and folders for phases."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from sharedtask.core.errors import SharedTaskError
from sharedtask.reading.archives import Members
from sharedtask.reading.names import bare_name
from sharedtask.submissions.intake.entries import Entry, Intake
from sharedtask.submissions.intake.names import team_key
from sharedtask.submissions.intake.owners import why_no_run
from sharedtask.submissions.members import are_numbered_runs, tables_in
from sharedtask.tasks.task import Task

NEVER_ARCHIVES = (".csv", ".tsv", ".txt", ".json", ".jsonl", ".xlsx")


def with_each_run(intake: Intake, *, in_a_competition: bool) -> Intake:
    """In a competition, every table of a zip is a run. Otherwise they are so only if all are numbered as runs."""
    entries = []
    for entry in intake.entries:
        tables = _tables(entry)
        is_plainly_several = are_numbered_runs(tables) and entry.number is None  # Codabench scores one for a task.
        if is_plainly_several or (in_a_competition and len(tables) > 1):
            entries += [_member(entry, tables, path, place) for place, path in enumerate(tables)]
        else:
            entries.append(entry)
    return replace(intake, entries=entries)


def _tables(entry: Entry) -> Members:
    if entry.reason or entry.status == "withdrawn" or entry.file.casefold().endswith(NEVER_ARCHIVES):
        return {}
    try:
        return tables_in(entry.read())
    except SharedTaskError:
        return {}  # Reading it as a run will say what is wrong.


def _member(archive: Entry, tables: Members, path: str, place: int) -> Entry:
    clues = (*archive.clues, *PurePosixPath(path).parts)
    entry = replace(archive, file=f"{archive.file}/{path}", read=tables[path], clues=clues)
    entry = replace(entry, archive=archive.file, place=place)
    if reason := why_no_run(path, in_a_teams_folder=True):
        return entry.excluded(reason, private=True)
    return entry


def with_inner_phases(intake: Intake, tasks: Sequence[Task]) -> Intake:
    """A folder that is named for a phase tells that wherever it lies, unless a list or an outer folder has."""
    phases = {bare_name(phase.name): phase.name for task in tasks for phase in task.phases}
    entries = []
    for entry in intake.entries:
        folders = [
            folder for folder in PurePosixPath(entry.file).parts[:-1] if team_key(folder) != team_key(entry.team)
        ]
        named = [phases[name] for name in map(bare_name, folders) if name in phases]
        is_open = not entry.phase and intake.source == "folder"
        entries.append(replace(entry, phase=named[0]) if named and is_open else entry)
    return replace(intake, entries=entries)
