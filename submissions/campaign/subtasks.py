"""Which subtask each file of a campaign is for. A team's name never decides it."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import permutations
from pathlib import PurePosixPath

from sharedtask.submissions.campaign.entries import Campaign, Entry
from sharedtask.submissions.campaign.inbox import Inbox
from sharedtask.submissions.campaign.names import RUN_WORDS, is_run_name, stem_of, words_in
from sharedtask.submissions.campaign.places import SUBTASK
from sharedtask.tasks.errors import SharedTaskError, refuse
from sharedtask.tasks.reading.archives import is_archive, is_paperwork, is_workbook, members_of
from sharedtask.tasks.reading.names import mentions, plain
from sharedtask.tasks.reading.source import Blob
from sharedtask.tasks.task import Task

Inboxes = Mapping[str, Inbox]


def route(campaign: Campaign, inboxes: Inboxes) -> dict[str, Campaign]:
    """A campaign for each task. A file goes where its manifest row, folder or name says, else where it is valid.

    One that is for no task is listed with the first.
    """
    if len(inboxes) == 1 and campaign.source in ("folder", "manifest"):
        _refuse_another_subtasks_run(campaign.entries, *inboxes.values())
    shares: dict[str, list[Entry]] = {name: [] for name in inboxes}
    for entry in campaign.entries:
        names, routed = _routed(entry, inboxes)
        for name in names:
            shares[name].append(routed)
        for name, inbox in inboxes.items():
            if routed.reason or name not in names:
                inbox.forget(entry)
    return {name: replace(campaign, entries=entries) for name, entries in shares.items()}


def _routed(entry: Entry, inboxes: Inboxes) -> tuple[list[str], Entry]:
    first = list(inboxes)[:1]
    if entry.task:
        if declared := [name for name in inboxes if plain(name) == plain(entry.task)]:
            return declared, entry
        return first, entry.excluded(f"a run for the subtask {entry.task}", private=True)
    if len(inboxes) == 1 or not entry.team:
        return first, entry
    if named := _named(entry, [inbox.task for inbox in inboxes.values()]):
        return named, entry
    if entry.missing:
        return first, entry
    valid = [name for name, inbox in inboxes.items() if inbox.is_valid(entry)]
    if len(valid) > 1:
        reason = f"could be a run for {' or '.join(valid)}; its name should say which"
        return valid[:1] if entry.reason or entry.status == "withdrawn" else valid, entry.excluded(reason)
    return valid or [max(inboxes, key=lambda name: inboxes[name].likeness(entry))], entry


def _members(entry: Entry) -> list[str]:
    try:
        blob = entry.read()
        members = members_of(blob) if isinstance(blob, Blob) and is_archive(blob) else {}
    except SharedTaskError:
        return []
    if is_workbook(members):
        return []
    return [path for path in members if not is_paperwork(path)]


def _named(entry: Entry, tasks: Sequence[Task]) -> list[str]:
    """The tasks that the files in an archive are named for, or else the file itself."""
    inside = {_task_in(PurePosixPath(path).parts, entry, tasks) for path in _members(entry)}
    found = inside - {""} or {_task_in(entry.clues, entry, tasks)} - {""}
    return sorted(found)


def _task_in(parts: Sequence[str], entry: Entry, tasks: Sequence[Task]) -> str:
    """The one task that a path is named for: by the official file's name, or by its own."""
    official = [task.name for task in tasks if parts and task.format.file.casefold() == parts[-1].casefold()]
    if len(official) == 1:
        return official[0]
    names = [*parts[:-1], *map(stem_of, parts[-1:])]
    mentioned = [task.name for task in tasks if any(_mentions(name, task.name, entry) for name in names)]
    longest = [name for name in mentioned if not any(name != other and mentions(other, name) for other in mentioned)]
    return longest[0] if len(longest) == 1 else ""


def _mentions(name: str, task: str, entry: Entry) -> bool:
    """Whether a name has the task's in it, apart from the team's."""
    owners = [entry.team, *PurePosixPath(entry.file).parts[:1]] if "/" in entry.file else [entry.team]
    owners = [owner for owner in owners if mentions(owner, task) and (owner == entry.team or owner not in entry.clues)]
    if not owners or (plain(name) == plain(task) and "/" in entry.file):
        return mentions(name, task)
    rest = plain(name)
    for owner in owners:
        rest = re.sub("_?".join(map(re.escape, plain(owner).split("_"))), "", rest, count=1)
    return mentions(rest, task) and RUN_WORDS.issuperset(set(words_in(rest)) - set(words_in(task)))


def _refuse_another_subtasks_run(entries: Sequence[Entry], inbox: Inbox) -> None:
    """On a board of one subtask, a team's hate.csv and irony.csv may both be valid, and only one is a run for it."""
    if inbox.task.ranking.run == "all":
        return
    teams = defaultdict(list)
    for entry in entries:
        if entry.team and not (entry.reason or entry.status or entry.task):
            teams[entry.team].append(entry)
    for runs in teams.values():
        names = {run: _own_name(run) for run in runs} if len(runs) > 1 else {}
        for one, other in permutations(names, 2):
            if not _are_for_two_subtasks(names[one], names[other], inbox.task):
                continue
            if inbox.is_valid(other) and (inbox.is_valid(one) or not SUBTASK.search(names[one])):
                cause = f"could be a run for {inbox.task.name} or, by its name beside {one.file}, for another subtask"
                mend = "Give each subtask with --task, or give a manifest with a task column"
                raise refuse(cause, mend, other.file)


def _own_name(entry: Entry) -> str:
    members = _members(entry)
    if len(members) == 1 and not is_run_name(stem_of(members[0])):
        return plain(stem_of(members[0]))
    return plain("_".join([*entry.clues[:-1], *map(stem_of, entry.clues[-1:])]))


def _are_for_two_subtasks(one: str, other: str, task: Task) -> bool:
    """Whether they name two subtasks by number, or `other` has a word of its own where `one` has this task's name."""
    numbers = [match[1] for name in (one, other) if (match := SUBTASK.search(name))]
    if len(set(numbers)) == 2:
        return True
    for name in (task.name, stem_of(task.format.file)):
        if is_run_name(name) or not mentions(one, name) or mentions(other, name):
            continue
        ours, theirs = (set(words_in(each)) - RUN_WORDS for each in (one, other))
        if theirs - ours and ours - theirs <= set(words_in(name)):
            return True
    return False
