"""The rules that need no run to be read: its status, its team, its phase and its time."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Literal

from sharedtask.core.errors import SharedTaskError, count, listing, refuse, suggest
from sharedtask.core.wording import Note, option
from sharedtask.submissions.intake.codabench import refuse_gaps
from sharedtask.submissions.intake.entries import Entry, Intake
from sharedtask.submissions.intake.rules import Rules
from sharedtask.submissions.intake.times import Sent
from sharedtask.tasks.phases import closes, named_phase, opens
from sharedtask.tasks.task import Phase, Task

Timing = Literal["early", "in time", "late"]


def admit(intake: Intake, rules: Rules) -> Intake:
    """Mark each entry that is withdrawn, disqualified, of another phase or late, and give a zone to every time."""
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
    """The entry, with a reason if its status, team, phase or time excludes it."""
    if entry.status == "withdrawn":
        return replace(entry, reason="withdrawn", private=True)
    if entry.status == "baseline":
        theirs = named_phase(rules.task, entry.phase)
        if theirs and not _is_on_the_same_split(theirs, rules):
            return entry.of_another_phase()
        return entry
    if entry.status == "accepted":
        entry = replace(entry, status="", accepted=True)
    is_of_another_phase = bool(entry.phase) and entry.phase.casefold() != wanted.casefold()
    if is_of_another_phase and not _may_count_after_the_phase(entry, rules):
        return entry.of_another_phase()
    if entry.status == "late":
        entry = replace(entry, status="", late=True)
    elif entry.sent and not entry.reason and (not entry.accepted or rules.deadline):
        entry = _timed(entry, entry.sent, rules)
    if is_of_another_phase and entry.reason:
        return entry.of_another_phase()
    return _unless_disqualified(entry, rules)


def _unless_disqualified(entry: Entry, rules: Rules) -> Entry:
    """A disqualified team is named in public only with the reason that the organiser wrote."""
    verdict = rules.exceptions(entry.team).disqualified
    if not verdict or entry.elsewhere:
        return entry
    if isinstance(verdict, str):
        return replace(entry, reason=f"disqualified: {verdict}")
    return replace(entry, reason="disqualified", private=True)


def _may_count_after_the_phase(entry: Entry, rules: Rules) -> bool:
    """A platform puts a run that has an extension in the next phase, and one that the organiser calls late."""
    if entry.status == "late":
        return True
    theirs = named_phase(rules.task, entry.phase)
    if theirs is None or rules.phase is None or entry.sent is None or entry.accepted:
        return False
    is_later = opens(theirs) > opens(rules.phase)
    return is_later and _is_on_the_same_split(theirs, rules) and rules.exceptions(entry.team).deadline is not None


def _is_on_the_same_split(phase: Phase, rules: Rules) -> bool:
    return rules.task.split_in(phase) == rules.task.split_in(rules.phase)


def _timed(entry: Entry, sent: Sent, rules: Rules) -> Entry:
    """The entry, marked if it was sent before the phase or after the team's deadline."""
    timings = {_timing(entry, sent.in_zone(local), rules) for local in rules.zones}
    if len(timings) > 1:
        cause = "its time has no offset, and is late in only one of UTC and the deadline's zone"
        remedy = "Say which zone the list's times are in with " + option("timezone")
        raise refuse(cause, remedy, entry.file, code="ambiguous-time-zone")
    timing = timings.pop()
    if timing == "in time":
        return entry
    other_phase = _other_phase_at(sent.in_zone(rules.zones[0]), rules)
    if timing == "late" and _is_shown_though_late(entry, other_phase, rules):
        return replace(entry, late=True)
    if other_phase and (not entry.phase or _is_listed_in(entry, other_phase)):
        return entry.of_another_phase()
    if timing == "early" and rules.phase:
        return entry.excluded(f"sent before {rules.phase.name} opened")
    closing = rules.closing_for(entry.team)
    assert closing is not None
    return entry.excluded(f"sent after the deadline, {closing.astimezone(UTC):%Y-%m-%d %H:%M} UTC")


def _is_shown_though_late(entry: Entry, open_then: Phase | None, rules: Rules) -> bool:
    if rules.task.ranking.late != "unranked":
        return False
    if open_then is None:
        return True
    return _is_on_the_same_split(open_then, rules) and not _is_listed_in(entry, open_then)


def _is_listed_in(entry: Entry, phase: Phase) -> bool:
    return entry.phase.casefold() == phase.name.casefold()


def _other_phase_at(sent: Sent, rules: Rules) -> Phase | None:
    """The phase that was open then, if it is not the board's."""
    for phase in rules.task.phases:
        end = closes(phase)
        was_open = opens(phase) <= sent.end and (end is None or not _is_late(sent.start, end))
        if was_open and phase != rules.phase:
            return phase
    return None


def _timing(entry: Entry, sent: Sent, rules: Rules) -> Timing:
    """How `sent` stands to the opening and the deadline. Stop if that depends on an hour that is not known."""
    if rules.phase:
        # Codabench may carry an earlier upload into a phase, and its list then says so.
        is_carried = entry.number is not None and not entry.phase.isdecimal()
        if sent.end < opens(rules.phase) and not is_carried:
            return "early"
        if not entry.phase and _could_be_of_an_earlier_phase(sent, rules.phase, rules.task):
            raise _lack_of_an_hour(f"was sent on the day that {rules.phase.name} opened, and has no hour", entry)
    closing = rules.closing_for(entry.team)
    if closing is None:
        return "in time"
    if _is_late(sent.start, closing):
        return "late"
    if _is_late(sent.end, closing):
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
