"""The rules of one board, and those of them that need no run to be read: the phase and the deadline."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta, tzinfo

from sharedtask.core.errors import SharedTaskError, count, listing, refuse, suggest
from sharedtask.submissions.intake.codabench import refuse_gaps
from sharedtask.submissions.intake.entries import Entry, Intake
from sharedtask.submissions.intake.times import Sent
from sharedtask.tasks.phases import closes, opens, with_zone, zone_of
from sharedtask.tasks.task import Phase, Task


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
        if self.deadline is None and self.phase:
            return closes(self.phase)
        return self.deadline

    @property
    def max_runs(self) -> int | None:
        if self.all_runs:
            return None
        return self.task.max_runs_in(self.phase)

    @property
    def max_runs_per_day(self) -> int | None:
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
        ranking = self.task.ranking
        if ranking.ties == "ordinal" or ranking.run in ("last", "chosen"):
            return True
        return bool(self.phase or self.deadline or self.max_runs)


def parse_deadline(text: str, phase: Phase | None) -> datetime:
    """Such as `2027-01-31 AoE`, `2027-01-31 18:00 Asia/Kolkata` or `2027-01-31T23:59+01:00`.

    One with no zone is in the phase's.
    """
    moment, zone_name = text.strip(), phase.timezone if phase else ""
    if match := re.fullmatch(r"(.*\d) +([A-Za-z]\S*)", moment):
        moment, zone_name = match.groups()
    try:
        parsed = date.fromisoformat(moment) if len(moment) <= 10 else datetime.fromisoformat(moment)
        return with_zone(parsed, zone_name, closing=True)
    except (ValueError, SharedTaskError) as error:
        raise refuse(f"the deadline cannot be read: {error}", 'Write it like "2027-01-31 AoE"', usage=True) from error


def admit(intake: Intake, rules: Rules) -> Intake:
    """Give a reason to each entry that is withdrawn, of another phase or late, and a zone to every time."""
    wanted = _wanted_phase(intake.entries, rules)
    entries = [_admitted(entry, wanted, rules) for entry in intake.entries]
    refuse_gaps(entries)
    entries = [replace(entry, sent=entry.sent and entry.sent.in_zone(rules.zones[0])) for entry in entries]
    notes = list(intake.notes)
    is_local = any(entry.sent and not entry.sent.start.tzinfo for entry in intake.entries)
    if is_local and rules.phase and not rules.timezone:
        local = rules.phase.timezone or rules.zones[0]
        notes.append(f"times with no offset were read in the phase's zone, {local}; --timezone names another")
    return replace(intake, entries=entries, notes=notes)


def _wanted_phase(entries: Sequence[Entry], rules: Rules) -> str:
    """The phase that counts, as the entries call it. Codabench's download has only its number."""
    present = {entry.phase.casefold(): entry.phase for entry in entries if entry.phase}
    declared = {phase.name.casefold(): phase.name for phase in rules.task.phases}
    asked = rules.asked_phase
    if asked is not None and asked.casefold() not in declared | present:
        raise refuse(f"there is no phase {asked!r}", suggest(asked, (declared | present).values()), usage=True)
    wanted = asked or (rules.phase.name if rules.phase else "")
    if wanted.casefold() in present or present.keys() <= declared.keys():
        return wanted
    if len(present) > 1:
        cause = f"the runs are of {count(len(present), 'phase')}: {listing(sorted(present.values()))}"
        raise refuse(cause, "Give one of these as --phase. Codabench's list of submissions has their names")
    return next(iter(present.values()))


def _admitted(entry: Entry, wanted: str, rules: Rules) -> Entry:
    if entry.status == "withdrawn":
        return replace(entry, reason="withdrawn", private=True)
    if entry.reason or entry.status:
        return entry
    if entry.phase and entry.phase.casefold() != wanted.casefold():
        return entry.excluded(f"sent in another phase ({entry.phase})")
    if entry.sent is None:
        return entry
    objections = {_objection(entry, entry.sent.in_zone(local), rules) for local in rules.zones}
    if len(objections) > 1:
        cause = "its time has no offset, and is late in only one of UTC and the deadline's zone"
        raise refuse(cause, "Say which zone the list's times are in with --timezone", entry.file)
    return entry.excluded(objections.pop())


def _objection(entry: Entry, sent: Sent, rules: Rules) -> str:
    give_the_hour = "Give its time of day in the manifest"
    if entry.number is not None:
        give_the_hour = "Give Codabench's list of submissions as --manifest, with the time of its first upload"
    # Codabench may carry an earlier upload into a phase, and its list then says so.
    is_carried = entry.number is not None and not entry.phase.isdecimal()
    if rules.phase and sent.end < opens(rules.phase) and not is_carried:
        return f"sent before {rules.phase.name} opened"
    if rules.phase and not entry.phase and _could_be_of_an_earlier_phase(sent, rules.phase, rules.task):
        raise refuse(f"was sent on the day that {rules.phase.name} opened, and has no hour", give_the_hour, entry.file)
    if rules.closing is None:
        return ""
    is_late_at_first, is_late_at_last = (
        moment.astimezone(UTC) - rules.closing >= timedelta(seconds=1)  # 23:59:59 includes that whole second.
        for moment in (sent.start, sent.end)
    )
    if is_late_at_last and not is_late_at_first:
        raise refuse("was sent on the day of the deadline, and has no hour", give_the_hour, entry.file)
    if is_late_at_first:
        return f"sent after the deadline, {rules.closing.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
    return ""


def _could_be_of_an_earlier_phase(sent: Sent, phase: Phase, task: Task) -> bool:
    ends = [closes(earlier) for earlier in task.phases[: task.phases.index(phase)]]
    return any(end is not None and sent.start <= end for end in ends)


def lack_of_times(cause: str, intake: Intake, *, may_allow: bool = True) -> SharedTaskError:
    """The error for a rule that cannot be applied."""
    remedy = "Give a manifest with the columns file, team and submitted"
    if intake.source == "manifest":
        remedy = "Give the time of day in the manifest's submitted column"
    if intake.unused:
        remedy += f". If it is one of {listing(intake.unused)}, rename that"
    if may_allow:
        return refuse(cause, f"{remedy}. Or give --allow-untimed, to pass over this rule")
    return refuse(cause, f"{remedy}. Or give --all-runs")


def untimed_runs(valid: Sequence[Entry], intake: Intake, rules: Rules) -> list[str]:
    """Stop if a valid run may be late and has no time. If the organiser allows that, return a note for the site."""
    untimed = [entry.file for entry in valid if entry.sent is None and not entry.status]
    if rules.closing is None or not untimed:
        return []
    is_declared = intake.source == "manifest" or rules.deadline is not None
    if not is_declared and datetime.now(UTC) < rules.closing:
        return []  # No run that is here now can be late.
    if not rules.allow_untimed:
        cause = f"there is a deadline, and no time of submission for {count(len(untimed), 'run')}: {listing(untimed)}"
        raise lack_of_times(cause, intake)
    return [f"the deadline was not checked for {count(len(untimed), 'run')} with no time of submission"]
