"""Sharing an intake out among the tasks of a competition. One file may hold a run for each of several."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from sharedtask.core.errors import SharedTaskError, listing, refuse
from sharedtask.core.progress import track
from sharedtask.core.wording import option
from sharedtask.submissions.intake.claims import Sorter
from sharedtask.submissions.intake.entries import Entry, Intake, public_reason
from sharedtask.submissions.intake.inbox import Inbox
from sharedtask.submissions.intake.names import SHORTEST_TELLING_NAME, is_data_name, is_run_name
from sharedtask.submissions.intake.subtasks import without_owner

Inboxes = Mapping[str, Inbox]
COMMON_OPENINGS = {"team", "group", "the", "university"}


def share_out(intake: Intake, inboxes: Inboxes) -> dict[str, Intake]:
    """An intake for each task. A file that is for none is listed with the first."""
    sorter = Sorter({name: inbox.finder for name, inbox in inboxes.items()})
    shares: dict[str, list[Entry]] = {name: [] for name in inboxes}
    valid_for: dict[str, set[str]] = defaultdict(set)
    for entry in track(intake.entries, "Sorting runs"):
        for name, own, is_valid in _sorted(entry, sorter, inboxes):
            shares[name].append(own)
            if is_valid and own.named_by == "stem" and not own.status:
                valid_for[own.team].add(name)
    _refuse_one_team_under_two_names(valid_for)
    return {name: replace(intake, entries=entries) for name, entries in shares.items()}


def _sorted(entry: Entry, sorter: Sorter, inboxes: Inboxes) -> list[tuple[str, Entry, bool]]:
    """The tasks that list an entry, each with the entry as it stands there, and whether it is a valid run."""
    first = next(iter(inboxes))
    among = sorter.names.tasks_of(entry.task)
    if entry.task and not among:
        return [(first, entry.excluded(f"a run for the subtask {entry.task}", private=True), False)]
    if not entry.team or entry.missing:
        return [(first, entry, False)]
    path = _path_of(entry, sorter)
    if entry.archive and among and set(among).isdisjoint(sorter.declared_by(path)):
        return []  # A list gives the zip for one task, and this member is named for another.
    tasks = sorter.declared_by(path, among)
    try:
        source = entry.read()
    except SharedTaskError:
        source = None
    if source is None:
        return [(tasks[0], entry, False)]
    entry = _as_a_baseline(entry, sorter)
    listed = []
    for claim in sorter.claims(source, path, tasks, lambda name: inboxes[name].finder_of(entry)):
        own = entry
        if claim.error and claim.error.problems[0].code == "ambiguous-subtask":
            own = entry.excluded(public_reason(claim.error))
        elif read := claim.records or claim.error:
            inboxes[claim.task].hold(entry, source, read)
        listed.append((claim.task, own, claim.run is not None))
    return listed


def _path_of(entry: Entry, sorter: Sorter) -> list[str]:
    """The names that may tell the entry's tasks, outermost first. Its team's is never among them."""
    names = list(entry.clues)
    if entry.status == "baseline" and entry.named_by == "stem" and not names:
        return [PurePosixPath(entry.file).name]
    if not entry.archive and entry.named_by != "pattern" and entry.file.casefold().endswith(".zip"):
        for member in entry.members()[:1]:
            names += PurePosixPath(member).parts
    return [name if _spells_a_task(name, sorter) else without_owner(entry.team, name) for name in names]


def _spells_a_task(name: str, sorter: Sorter) -> bool:
    return bool(sorter.names.spelled_by(PurePosixPath(name).stem))


def _as_a_baseline(entry: Entry, sorter: Sorter) -> Entry:
    """majority_en and majority_hi are one baseline, which an overall board must know."""
    if entry.status != "baseline" or entry.named_by != "stem":
        return entry
    mention = sorter.names.one_in(entry.team)
    if mention is None:
        return entry
    return replace(entry, team=mention.rest or "baseline")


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
