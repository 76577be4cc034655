"""The rules of one board: its phase, its deadline and its limits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, tzinfo

from sharedtask.core.errors import SharedTaskError, count, listing, refuse
from sharedtask.core.wording import Note, option
from sharedtask.submissions.intake.entries import Entry, Intake
from sharedtask.submissions.intake.exceptions import exceptions_for, extended_deadline
from sharedtask.submissions.intake.times import ISO_DATE_LENGTH
from sharedtask.tasks.phases import closes, with_zone, zone_of
from sharedtask.tasks.task import Phase, Task, TeamRules


@dataclass(frozen=True)
class Rules:
    """`asked_phase` and `deadline` are the organiser's own words, and `timezone` is that of the list's times.

    With `allow_untimed`, a run that has no time passes the rules that need one.
    """

    task: Task
    phase: Phase | None = None
    asked_phase: str | None = None
    deadline: datetime | None = None
    timezone: tzinfo | None = None
    all_runs: bool = False
    allow_untimed: bool = False

    @property
    def closing(self) -> datetime | None:
        """The deadline that was asked for, or else the end of the phase."""
        if self.deadline is None and self.phase:
            return closes(self.phase)
        return self.deadline

    def exceptions(self, team: str) -> TeamRules:
        """What the organiser has granted the team, or done to it."""
        return exceptions_for(self.task, self.phase, team)

    def closing_for(self, team: str) -> datetime | None:
        """The deadline, or the team's own if that is later."""
        if self.closing is None:
            return None
        zone = zone_of(self.phase) if self.phase else self.closing.tzinfo
        extended = extended_deadline(self.exceptions(team), zone or UTC)
        if extended is None:
            return self.closing
        if extended < self.closing and self.deadline is None and self.asked_phase is None:
            cause = f"teams.{team}.deadline is before the end of the phase"
            raise refuse(cause, "An extension must be later", code="bad-extension")
        return max(extended, self.closing)

    @property
    def max_runs(self) -> int | None:
        """How many runs a team may send, if there is a limit."""
        if self.all_runs:
            return None
        return self.task.max_runs_in(self.phase)

    @property
    def max_runs_per_day(self) -> int | None:
        """How many runs a team may send in a day, if there is a limit."""
        if self.all_runs or self.phase is None:
            return None
        return self.phase.max_runs_per_day

    @property
    def zones(self) -> list[tzinfo]:
        """The zone of a time that has no offset. Beside a deadline and no phase, it could be either of two."""
        if self.timezone:
            return [self.timezone]
        if self.phase:
            return [zone_of(self.phase)]
        if self.deadline and self.deadline.tzinfo:
            return [UTC, self.deadline.tzinfo]
        return [UTC]

    @property
    def needs_times(self) -> bool:
        """Whether any rule depends on when a run was sent."""
        ranking = self.task.ranking
        if ranking.ties == "ordinal" or ranking.run in ("last", "chosen"):
            return True
        if self.phase or self.deadline:
            return True
        return bool(self.max_runs)


def parse_deadline(text: str, phase: Phase | None) -> datetime:
    """Such as `2027-01-31 AoE`, `2027-01-31 18:00 Asia/Kolkata` or `2027-01-31T23:59+01:00`.

    One with no zone is in the phase's.
    """
    moment = text.strip()
    zone_name = phase.timezone if phase else ""
    if match := re.fullmatch(r"(.*\d) +([A-Za-z]\S*)", moment):
        moment, zone_name = match.groups()
    try:
        if len(moment) <= ISO_DATE_LENGTH:
            return with_zone(date.fromisoformat(moment), zone_name, closing=True)
        return with_zone(datetime.fromisoformat(moment), zone_name, closing=True)
    except SharedTaskError as error:
        raise _unreadable_deadline(error.message, code=error.problems[0].code) from error
    except ValueError as error:
        raise _unreadable_deadline(str(error), code="unreadable-date") from error


def _unreadable_deadline(why: str, *, code: str) -> SharedTaskError:
    return refuse("the deadline cannot be read: " + why, 'Write it like "2027-01-31 AoE"', code=code, usage=True)


def lack_of_times(cause: str, intake: Intake, *, code: str, may_allow: bool = True) -> SharedTaskError:
    """The error for a rule that cannot be applied."""
    remedy = "Give a manifest with the columns file, team and submitted"
    if intake.source == "manifest":
        remedy = "Give the time of day in the manifest's submitted column"
    if intake.unused:
        remedy += f". If it is one of {listing(intake.unused)}, rename that"
    if may_allow:
        way_round = option("allow_untimed", True) + ", to pass over this rule"
    else:
        way_round = option("all_runs", True)
    return refuse(cause, remedy + ". Or give " + way_round, code=code)


def untimed_runs(valid: Sequence[Entry], intake: Intake, rules: Rules) -> list[Note]:
    """Stop if a valid run may be late and has no time. If the organiser allows that, return a note for the site."""
    untimed = [entry.file for entry in valid if entry.sent is None and not (entry.status or entry.accepted)]
    if rules.closing is None or not untimed:
        return []
    is_declared = intake.source == "manifest" or rules.deadline is not None
    if not is_declared and datetime.now(UTC) < rules.closing:
        return []  # No run that is here now can be late.
    if not rules.allow_untimed:
        cause = f"there is a deadline, and no time of submission for {count(len(untimed), 'run')}: {listing(untimed)}"
        raise lack_of_times(cause, intake, code="untimed-runs")
    text = f"the deadline was not checked for {count(len(untimed), 'run')} with no time of submission"
    return [Note(text, code="deadline-not-checked")]
