"""Sharing an intake out among the tasks of a competition. One file may hold a run for each of several."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from sharedtask.core.errors import SharedTaskError, listing, refuse
from sharedtask.core.progress import track
from sharedtask.core.wording import Note, option
from sharedtask.submissions.intake.affixes import without_affixes
from sharedtask.submissions.intake.claims import Claim, Sorter, unread_note
from sharedtask.submissions.intake.entries import Entry, Intake, public_reason
from sharedtask.submissions.intake.inbox import Inbox
from sharedtask.submissions.intake.names import SHORTEST_TELLING_NAME, is_data_name, is_run_name, one_spelling, team_key
from sharedtask.submissions.intake.subtasks import without_owner

Inboxes = Mapping[str, Inbox]
_Unread = tuple[Entry, str, Sequence[str]]
"""A file, the task that it is named for, and the others that it has answers for."""
COMMON_OPENINGS = {"team", "group", "the", "university"}


def share_out(intake: Intake, inboxes: Inboxes) -> dict[str, Intake]:
    """An intake for each task. A file that is for none is listed with the first."""
    sorter = Sorter({name: inbox.finder for name, inbox in inboxes.items()})
    shares: dict[str, list[Entry]] = {name: [] for name in inboxes}
    valid_for: dict[str, set[str]] = defaultdict(set)
    unread = []
    teams = _known_teams(intake, inboxes)
    for entry in track(intake.entries, "Sorting runs"):
        for name, own, claim in _sorted(entry, sorter, inboxes, teams):
            shares[name].append(own)
            if claim and claim.run and own.named_by == "stem" and not own.status:
                valid_for[own.team].add(name)
            if claim and claim.unread:
                unread.append((own, name, claim.unread))
    _refuse_one_team_under_two_names(valid_for)
    spelling = one_spelling(entry.team for entries in shares.values() for entry in entries)
    notes = intake.notes + _unread_notes(unread, shares)
    return {
        name: replace(intake, entries=[replace(entry, team=spelling[entry.team]) for entry in entries], notes=notes)
        for name, entries in shares.items()
    }


def _known_teams(intake: Intake, inboxes: Inboxes) -> set[str]:
    """The keys of the teams that have sent something or have an exception."""
    named = [team for inbox in inboxes.values() for team in inbox.task.teams]
    return {team_key(team) for team in [*named, *(entry.team for entry in intake.entries)] if team}


def _unread_notes(unread: Sequence[_Unread], shares: Mapping[str, Sequence[Entry]]) -> list[Note]:
    """Answers that a file's name leaves out matter if the team has no other run for their task."""
    entered = {(team_key(entry.team), name) for name, entries in shares.items() for entry in entries}
    notes = {}
    for entry, named, others in unread:
        if lost := [task for task in others if (team_key(entry.team), task) not in entered]:
            note = unread_note(named, lost)
            notes[entry.file] = Note(f"{entry.file}: {note}", code=note.code)
    return list(notes.values())


def _sorted(entry: Entry, sorter: Sorter, inboxes: Inboxes, teams: set[str]) -> list[tuple[str, Entry, Claim | None]]:
    """The tasks that list an entry, each with the entry as it stands there, and with what was read of it."""
    first = next(iter(inboxes))
    among = sorter.names.tasks_of(entry.task)
    if entry.task and not among:
        return [(first, entry.excluded(f"a run for the subtask {entry.task}", private=True), None)]
    if not entry.team or entry.missing:
        return [(first, entry, None)]
    renamed, affixed = without_affixes(entry, sorter.names, teams)
    path = _path_of(renamed, sorter)
    if entry.archive and among and set(among).isdisjoint(sorter.declared_by(path)):
        return []  # A list gives the zip for one task, and this member is named for another.
    is_only_a_hint = renamed.team != entry.team and team_key(renamed.team) not in teams
    tasks = sorter.declared_by(path[:-1] if is_only_a_hint else path, among)
    try:
        source = entry.read()
    except SharedTaskError:
        source = None
    if source is None:
        return [(tasks[0], renamed, None)]
    claims = sorter.claims(source, path, tasks, lambda name: inboxes[name].finder_of(entry))
    answers_other_tasks = any(claim.run and claim.task not in affixed for claim in claims)
    if not (is_only_a_hint and answers_other_tasks):  # Otherwise what seemed an affix is part of the team's name.
        entry = renamed
    listed: list[tuple[str, Entry, Claim | None]] = []
    for claim in claims:
        own = entry
        if claim.error and claim.error.problems[0].code == "ambiguous-subtask":
            own = entry.excluded(public_reason(claim.error))
        else:
            inboxes[claim.task].hold(entry, source, claim)
        listed.append((claim.task, own, claim))
    return listed


def _path_of(entry: Entry, sorter: Sorter) -> list[str]:
    """The names that may tell the entry's tasks, outermost first. Its team's is never among them."""
    names = list(entry.clues)
    if not entry.archive and entry.named_by != "pattern" and entry.file.casefold().endswith(".zip"):
        for member in entry.members()[:1]:
            names += PurePosixPath(member).parts
    return [name if _spells_a_task(name, sorter) else without_owner(entry.team, name) for name in names]


def _spells_a_task(name: str, sorter: Sorter) -> bool:
    return bool(sorter.names.spelled_by(PurePosixPath(name).stem))


def _refuse_one_team_under_two_names(valid_for: Mapping[str, set[str]]) -> None:
    """Files such as aurora_first and aurora_second, which are for different tasks, are most likely one team's."""
    alike = defaultdict(list)
    for team in sorted(valid_for):
        opening = re.split(r"[\W_]", team.casefold())[0]
        if len(opening) >= SHORTEST_TELLING_NAME and opening not in COMMON_OPENINGS and not is_data_name(team):
            alike[opening].append(team)
    for opening, teams in alike.items():
        first, *others = teams
        if not is_run_name(opening) and any(valid_for[first].isdisjoint(valid_for[other]) for other in others):
            cause = f"{listing(teams)} could be one team's runs for different tasks, or a team each"
            remedy = "Give each team a folder, set ranking.run_names, or give " + option("manifest")
            raise refuse(cause, remedy, code="ambiguous-teams")
