"""Which subtask each file of a campaign is for."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

from sharedtask.submissions.campaign.entries import Campaign, Entry
from sharedtask.tasks.errors import SharedTaskError
from sharedtask.tasks.reading.archives import is_archive, members_of
from sharedtask.tasks.reading.names import mentions
from sharedtask.tasks.task import Task


def route(campaign: Campaign, tasks: Sequence[Task], is_valid: Callable[[Task, Entry], bool]) -> list[Campaign]:
    """A campaign for each task. A file goes where its manifest row, folder or name says, else where it is valid."""
    shares: dict[str, list[Entry]] = {task.name: [] for task in tasks}
    for entry in campaign.entries:
        names = (
            [entry.task] if entry.task else list(shares) if len(tasks) == 1 or entry.reason else _named(entry, tasks)
        )
        if entry.task and entry.task not in shares:
            entry, names = replace(entry, reason=entry.reason or f"a run for the subtask {entry.task}"), list(shares)
        elif not names and len(names := [task.name for task in tasks if is_valid(task, entry)]) > 1:
            entry = replace(entry, reason=f"could be a run for {' or '.join(names)}; its name should say which")
        for name in names or shares:
            shares[name].append(entry)
    return [Campaign(entries, campaign.notes) for entries in shares.values()]


def _named(entry: Entry, tasks: Sequence[Task]) -> list[str]:
    """The tasks that the files in an archive are named for, or else the file itself."""
    inside: list[str] = []
    with suppress(SharedTaskError):
        inside = list(members_of(blob)) if is_archive(blob := entry.read()) else []
    own_name = entry.file if entry.number is None else entry.file.partition("_PhaseId")[2]
    for paths in (inside, [own_name]):
        if found := {name for path in paths if (name := _task_in(PurePosixPath(path), tasks))}:
            return sorted(found)
    return []


def _task_in(path: PurePosixPath, tasks: Sequence[Task]) -> str:
    official = [task.name for task in tasks if task.format.file.casefold() == path.name.casefold()]
    mentioned = [task.name for task in tasks if any(mentions(part, task.name) for part in path.parts)]
    longest = [name for name in mentioned if not any(name != other and name in other for other in mentioned)]
    return next((names[0] for names in (official, longest) if len(names) == 1), "")
