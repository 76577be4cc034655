"""The rules of one board, and those of them that need no run to be read: the phase and the deadline."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import Literal

from sharedtask.core.errors import SharedTaskError, count, listing, refuse, suggest
from sharedtask.core.wording import Note, option
from sharedtask.submissions.intake.codabench import refuse_gaps
from sharedtask.submissions.intake.entries import Entry, Intake
from sharedtask.submissions.intake.times import ISO_DATE_LENGTH, Sent
from sharedtask.tasks.phases import closes, opens, with_zone, zone_of
from sharedtask.tasks.task import Phase, Task

Timing = Literal["early", "in time", "late"]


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


def admit(intake: Intake, rules: Rules) -> Intake:
    """Give a reason to each entry that is withdrawn, of another phase or late, and a zone to every time."""
    wanted = _wanted_phase(intake.entries, rules)
    entries = [_admitted(entry, wanted, rules) for entry in intake.entries]
    refuse_gaps(entries)
    entries = [_with_a_zone(entry, rules) for entry in entries]
    return replace(intake, entries=entries, notes=intake.notes + _zone_notes(intake.entries, rules))


def _with_a_zone(entry: Entry, rules: Rules) -> Entry:
    sent = entry.sent
    if sent is not None:
        sent = sent.in_zone(rules.zones[0])
    return replace(entry, sent=sent)


def _zone_notes(entries: Sequence[Entry], rules: Rules) -> list[Note]:
    """Say so if the phase's zone was assumed for any time."""
    if rules.timezone or not rules.phase:
        return []
    if all(entry.sent.start.tzinfo for entry in entries if entry.sent):
        return []
    local = rules.phase.timezone or rules.zones[0]
    text = f"times with no offset were read in the phase's zone, {local}; " + option("timezone") + " names another"
    return [Note(text, code="assumed-time-zone")]


def _wanted_phase(entries: Sequence[Entry], rules: Rules) -> str:
    """The phase that counts, as the entries call it. Codabench's download has only its number."""
    present = {entry.phase.casefold(): entry.phase for entry in entries if entry.phase}
    declared = {phase.name.casefold(): phase.name for phase in rules.task.phases}
    asked = rules.asked_phase
    known = declared | present
    if asked is not None and asked.casefold() not in known:
        raise refuse(f"there is no phase {asked!r}", suggest(asked, known.values()), code="unknown-phase", usage=True)
    deciding = rules.phase.name if rules.phase else ""
    wanted = asked or deciding
    if wanted.casefold() in present or present.keys() <= declared.keys():
        return wanted
    if len(present) > 1:
        cause = f"the runs are of {count(len(present), 'phase')}: {listing(sorted(present.values()))}"
        remedy = "Give one of these as " + option("phase") + ". Codabench's list of submissions has their names"
        raise refuse(cause, remedy, code="ambiguous-phase")
    return next(iter(present.values()))


def _admitted(entry: Entry, wanted: str, rules: Rules) -> Entry:
    """The entry, with a reason if its status, phase or time excludes it."""
    if entry.status == "withdrawn":
        return replace(entry, reason="withdrawn", private=True)
    if entry.reason or entry.status:
        return entry
    if entry.phase and entry.phase.casefold() != wanted.casefold():
        return entry.excluded(f"sent in another phase ({entry.phase})")
    if entry.sent is None:
        return entry
    timings = {_timing(entry, entry.sent.in_zone(local), rules) for local in rules.zones}
    if len(timings) > 1:
        cause = "its time has no offset, and is late in only one of UTC and the deadline's zone"
        remedy = "Say which zone the list's times are in with " + option("timezone")
        raise refuse(cause, remedy, entry.file, code="ambiguous-time-zone")
    timing = timings.pop()
    if timing == "early" and rules.phase:
        return entry.excluded(f"sent before {rules.phase.name} opened")
    if timing == "late" and rules.closing:
        return entry.excluded(f"sent after the deadline, {rules.closing.astimezone(UTC):%Y-%m-%d %H:%M} UTC")
    return entry


def _timing(entry: Entry, sent: Sent, rules: Rules) -> Timing:
    """How `sent` stands to the opening and the deadline. Stop if that depends on an hour that is not known."""
    if rules.phase:
        # Codabench may carry an earlier upload into a phase, and its list then says so.
        is_carried = entry.number is not None and not entry.phase.isdecimal()
        if sent.end < opens(rules.phase) and not is_carried:
            return "early"
        if not entry.phase and _could_be_of_an_earlier_phase(sent, rules.phase, rules.task):
            raise _lack_of_an_hour(f"was sent on the day that {rules.phase.name} opened, and has no hour", entry)
    if rules.closing is None:
        return "in time"
    if _is_late(sent.start, rules.closing):
        return "late"
    if _is_late(sent.end, rules.closing):
        raise _lack_of_an_hour("was sent on the day of the deadline, and has no hour", entry)
    return "in time"


def _is_late(moment: datetime, closing: datetime) -> bool:
    """A deadline of 23:59:59 includes that whole second."""
    return moment.astimezone(UTC) - closing >= timedelta(seconds=1)


def _lack_of_an_hour(cause: str, entry: Entry) -> SharedTaskError:
    if entry.number is None:
        remedy = "Give its time of day in the manifest"
    else:
        remedy = "Give Codabench's list of submissions as " + option("manifest") + ", with the time of its first upload"
    return refuse(cause, remedy, entry.file, code="unknown-hour")


def _could_be_of_an_earlier_phase(sent: Sent, phase: Phase, task: Task) -> bool:
    earlier_phases = task.phases[: task.phases.index(phase)]
    ends = [closes(earlier) for earlier in earlier_phases]
    return any(end is not None and sent.start <= end for end in ends)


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
    untimed = [entry.file for entry in valid if entry.sent is None and not entry.status]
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
