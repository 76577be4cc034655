"""The organiser's exceptions for single teams: a later deadline, more runs, or a disqualification."""

from collections.abc import Sequence
from datetime import datetime, tzinfo

from sharedtask.core.errors import listing, refuse
from sharedtask.core.wording import Note
from sharedtask.submissions.intake.codabench import DOWNLOADED
from sharedtask.submissions.intake.entries import Entry
from sharedtask.submissions.intake.names import close_match, team_key
from sharedtask.tasks.phases import with_zone
from sharedtask.tasks.task import Phase, Task, TeamRules

NO_EXCEPTION = TeamRules()


def exceptions_for(task: Task, phase: Phase | None, team: str) -> TeamRules:
    """What holds for the team in this phase. With no phase of its own, an exception is for the official split."""
    for name, rules in task.teams.items():
        if team_key(name) != team_key(team) or (rules.tasks and task.name not in rules.tasks):
            continue
        if rules.phase:
            is_for_the_phase = phase is not None and phase.name.casefold() == rules.phase.casefold()
            return rules if is_for_the_phase else NO_EXCEPTION
        if task.split_in(phase) == task.split:
            return rules
        return TeamRules(disqualified=rules.disqualified)
    return NO_EXCEPTION


def extended_deadline(rules: TeamRules, zone: tzinfo) -> datetime | None:
    """The team's own deadline. One with no offset is in this zone."""
    if rules.deadline is None:
        return None
    if isinstance(rules.deadline, datetime) and rules.deadline.tzinfo:
        return rules.deadline
    return with_zone(rules.deadline, "UTC", closing=True).replace(tzinfo=zone)


def check_team_names(tasks: Sequence[Task], entries: Sequence[Entry]) -> list[Note]:
    """Stop at a team with exceptions that sent nothing, if another with nearly its name did. Otherwise say so."""
    sent = {team_key(entry.team): entry.team for entry in entries if entry.team}
    team_of_account = {}
    for entry in entries:
        if upload := DOWNLOADED.fullmatch(entry.archive or entry.file):
            team_of_account[team_key(upload["account"])] = entry.team
    named = dict.fromkeys(name for task in tasks for name in task.teams)
    absent = [name for name in named if team_key(name) not in sent]
    others = sent.keys() - set(map(team_key, named))
    for name in absent:
        key = team_key(name)
        if key in team_of_account:
            cause = f"{name!r} under [teams] is an account of the team {team_of_account[key]}"
            raise refuse(cause, "Name the team there", code="mistyped-team")
        meant = close_match(key, others) or next((other for other in sorted(others) if other.startswith(key)), None)
        if meant:
            cause = f"the team {name!r} under [teams] sent nothing"
            remedy = f"Did you mean {sent[meant]!r}? If not, give that team an empty table of its own there"
            raise refuse(cause, remedy, code="mistyped-team")
    if not absent:
        return []
    return [Note(f"these teams under [teams] sent nothing: {listing(absent)}", code="absent-teams")]
