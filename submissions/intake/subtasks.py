"""Which subtask each file of an intake is for. A team's name never decides it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from sharedtask.reading.names import bare_name
from sharedtask.submissions.intake.entries import Entry, Intake
from sharedtask.submissions.intake.inbox import Inbox
from sharedtask.submissions.intake.names import RUN_WORDS, stem_of, words_in
from sharedtask.submissions.intake.siblings import refuse_another_subtasks_run
from sharedtask.submissions.intake.task_names import TaskNames
from sharedtask.tasks.task import Task

Inboxes = Mapping[str, Inbox]


def route(intake: Intake, inboxes: Inboxes) -> dict[str, Intake]:
    """An intake for each task. A file goes where its manifest row, folder or name says, else where it is valid.

    One that is for no task is listed with the first.
    """
    if len(inboxes) == 1 and intake.source in ("folder", "manifest"):
        refuse_another_subtasks_run(intake.entries, *inboxes.values())
    task_names = TaskNames(inboxes)
    shares: dict[str, list[Entry]] = {name: [] for name in inboxes}
    for entry in intake.entries:
        names, routed = _routed(entry, inboxes, task_names)
        for name in names:
            shares[name].append(routed)
        for name, inbox in inboxes.items():
            if routed.reason or name not in names:
                inbox.forget(entry)
    return {name: replace(intake, entries=entries) for name, entries in shares.items()}


def _routed(entry: Entry, inboxes: Inboxes, task_names: TaskNames) -> tuple[list[str], Entry]:
    first = list(inboxes)[:1]
    if entry.task:
        if entry.task in inboxes:
            return [entry.task], entry
        return first, entry.excluded(f"a run for the subtask {entry.task}", private=True)
    others = list(filter(None, map(task_names.another_in, entry.clues)))
    if others and entry.number is None and not any(map(task_names.all_in, entry.clues)):
        return first, entry.excluded(f"by its name, a run for {others[0]}", private=True)
    if len(inboxes) == 1 or not entry.team:
        return first, entry
    if named := _named(entry, [inbox.task for inbox in inboxes.values()], task_names):
        return named, entry
    if entry.missing:
        return first, entry
    valid = [name for name, inbox in inboxes.items() if inbox.is_valid(entry)]
    if len(valid) > 1:
        reason = f"could be a run for {' or '.join(valid)}; its name should say which"
        return valid, entry.excluded(reason)
    return valid or [max(inboxes, key=lambda name: inboxes[name].likeness(entry))], entry


def _named(entry: Entry, tasks: Sequence[Task], task_names: TaskNames) -> list[str]:
    """The tasks that the files in an archive are named for, or else the file itself."""
    for paths in ([PurePosixPath(path).parts for path in entry.members()], [entry.clues]):
        found = {_official_for(parts, tasks) or _mentioned(parts, entry, task_names) for parts in paths}
        if found - {""}:
            return sorted(found - {""})
    return []


def _official_for(parts: Sequence[str], tasks: Sequence[Task]) -> str:
    """The one task whose official file has this name."""
    official = [task.name for task in tasks if parts and task.format.file.casefold() == parts[-1].casefold()]
    return official[0] if len(official) == 1 else ""


def _mentioned(parts: Sequence[str], entry: Entry, task_names: TaskNames) -> str:
    """The one task that a path mentions."""
    names = [*parts[:-1], *map(stem_of, parts[-1:])]
    found = {_apart_from_the_team(name, entry, task_names) for name in names} - {""}
    if not found:  # As in task1/en.csv, for task1-en.
        return task_names.spelled_by("_".join(names))
    return found.pop() if len(found) == 1 else ""


def _apart_from_the_team(name: str, entry: Entry, task_names: TaskNames) -> str:
    """The task that a name mentions, once the team's name and that of its folder are taken out of it."""
    folder = entry.file.rpartition("/")[0].partition("/")[0]
    if folder and (whole := task_names.spelled_by(name)):
        return whole
    owners = [entry.team] if folder in entry.clues else [entry.team, folder]
    in_owners = {mention.task for owner in owners for mention in task_names.all_in(owner)}
    for owner in filter(task_names.all_in, owners):
        spelled_anyhow = r"[\W_]*".join(map(re.escape, bare_name(owner).split("_")))
        name = re.sub(spelled_anyhow, "", name, count=1, flags=re.IGNORECASE)
    mention = task_names.one_in(name)
    if mention is None or (mention.task in in_owners and not RUN_WORDS.issuperset(words_in(mention.rest))):
        return ""
    return mention.task
