"""Which subtask each file of an intake is for. A team's name never decides it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from sharedtask.reading.names import bare_name
from sharedtask.submissions.intake.entries import Entry, Intake
from sharedtask.submissions.intake.inbox import Inbox
from sharedtask.submissions.intake.names import RUN_WORDS, with_last_as_stem, words_in
from sharedtask.submissions.intake.siblings import refuse_another_subtasks_run
from sharedtask.submissions.intake.task_names import TaskNames
from sharedtask.tasks.task import Task

Inboxes = Mapping[str, Inbox]


def route(intake: Intake, inboxes: Inboxes) -> dict[str, Intake]:
    """An intake for each task. A file goes where its manifest row, folder or name says, else where it is valid.

    One that is for no task is listed with the first.
    """
    if len(inboxes) == 1 and intake.source in ("folder", "manifest"):
        [only_inbox] = inboxes.values()
        refuse_another_subtasks_run(intake.entries, only_inbox)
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
    """The tasks that list an entry, and the entry itself, which is excluded if it can be ranked for none."""
    first = list(inboxes)[:1]
    if entry.task:
        if entry.task in inboxes:
            return [entry.task], entry
        return first, entry.excluded(f"a run for the subtask {entry.task}", private=True)
    if other := _another_subtask(entry, task_names):
        return first, entry.excluded(f"by its name, a run for {other}", private=True)
    if len(inboxes) == 1 or not entry.team:
        return first, entry
    tasks = [inbox.task for inbox in inboxes.values()]
    if named := _named(entry, tasks, task_names):
        return named, entry
    if entry.missing:
        return first, entry
    return _routed_by_content(entry, inboxes)


def _another_subtask(entry: Entry, task_names: TaskNames) -> str:
    """The words by which a file is named for a subtask that was not given, if it is named for none that was."""
    is_from_codabench = entry.number is not None
    if is_from_codabench or any(map(task_names.all_in, entry.clues)):
        return ""
    for clue in entry.clues:
        if other := task_names.another_in(clue):
            return other
    return ""


def _routed_by_content(entry: Entry, inboxes: Inboxes) -> tuple[list[str], Entry]:
    valid = [name for name, inbox in inboxes.items() if inbox.is_valid(entry)]
    if len(valid) > 1:
        reason = f"could be a run for {' or '.join(valid)}; its name should say which"
        return valid, entry.excluded(reason)
    if valid:
        return valid, entry
    nearest = max(inboxes, key=lambda name: inboxes[name].likeness(entry))
    return [nearest], entry


def _named(entry: Entry, tasks: Sequence[Task], task_names: TaskNames) -> list[str]:
    """The tasks that the files in an archive are named for, or else the file itself."""
    members = [PurePosixPath(path).parts for path in entry.members()]
    for paths in (members, [entry.clues]):
        found = {_official_for(parts, tasks) or _mentioned(parts, entry, task_names) for parts in paths}
        found.discard("")
        if found:
            return sorted(found)
    return []


def _official_for(parts: Sequence[str], tasks: Sequence[Task]) -> str:
    """The one task whose official file has this name."""
    if not parts:
        return ""
    official = [task.name for task in tasks if task.format.file.casefold() == parts[-1].casefold()]
    return official[0] if len(official) == 1 else ""


def _mentioned(parts: Sequence[str], entry: Entry, task_names: TaskNames) -> str:
    """The one task that a path mentions."""
    names = with_last_as_stem(parts)
    found = {_apart_from_the_team(name, entry, task_names) for name in names} - {""}
    if not found:  # As in task1/en.csv, for task1-en.
        return task_names.spelled_by("_".join(names))
    return found.pop() if len(found) == 1 else ""


def _apart_from_the_team(name: str, entry: Entry, task_names: TaskNames) -> str:
    """The task that a name mentions, once the team's name and that of its folder are taken out of it."""
    folder = _outermost_folder(entry.file)
    whole = task_names.spelled_by(name)
    if folder and whole:
        return whole
    owners = [entry.team]
    if folder not in entry.clues:
        owners.append(folder)
    tasks_in_owners: set[str] = set()
    for owner in owners:
        if mentions := task_names.all_in(owner):
            tasks_in_owners |= {mention.task for mention in mentions}
            name = without_owner(owner, name)
    mention = task_names.one_in(name)
    if mention is None:
        return ""
    says_more = not RUN_WORDS.issuperset(words_in(mention.rest))
    if mention.task in tasks_in_owners and says_more:  # It may be the team's name in another form.
        return ""
    return mention.task


def _outermost_folder(file: str) -> str:
    folder, slash, _ = file.partition("/")
    return folder if slash else ""


def without_owner(owner: str, name: str) -> str:
    """The name with the owner's taken out of it once, in any case and punctuation."""
    words = bare_name(owner).split("_")
    spelled_anyhow = r"[\W_]*".join(map(re.escape, words))
    return re.sub(spelled_anyhow, "", name, count=1, flags=re.IGNORECASE)
