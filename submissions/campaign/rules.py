"""The competition's rules: the phase, the deadline, the run limit, and which of a team's runs counts."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta

from sharedtask.submissions.campaign.entries import Campaign, Entry
from sharedtask.tasks.errors import SharedTaskError, count, listing, refuse, suggest
from sharedtask.tasks.phases import closes, instant, opens
from sharedtask.tasks.task import Phase, Task

GIVE_TIMES = "Give a manifest with a submitted column, or --all-runs"


def parse_deadline(text: str) -> datetime:
    """Such as `2027-01-31 AoE`, `2027-01-31 18:00 Asia/Kolkata` or `2027-01-31T23:59+01:00`."""
    moment, zone = (
        (match[1], match[2]) if (match := re.fullmatch(r"(.*\d) +([A-Za-z]\S*)", text.strip())) else (text, "")
    )
    try:
        parsed = date.fromisoformat(moment) if len(moment) <= 10 else datetime.fromisoformat(moment)
        return instant(parsed, zone, closing=True)
    except (ValueError, SharedTaskError) as error:
        raise refuse(f"the deadline cannot be read: {error}", 'Write it like "2027-01-31 AoE"', usage=True) from error


def phase_of(task: Task, name: str | None) -> Phase | None:
    """The named phase of the task file; by default, its last."""
    return next((p for p in reversed(task.phases) if name is None or p.name.casefold() == name.casefold()), None)


def admit(task: Task, campaign: Campaign, phase_name: str | None, deadline: datetime | None) -> Campaign:
    """Give a reason to each entry that is withdrawn, of another phase or late."""
    phase = phase_of(task, phase_name)
    wanted = _wanted_phase(task, campaign.entries, phase_name, phase)
    deadline = deadline or (closes(phase) if phase else None)
    entries = [
        replace(entry, reason=entry.reason or _objection(entry, wanted, phase, deadline)) for entry in campaign.entries
    ]
    untimed = sum(not (entry.reason or entry.submitted or entry.status) for entry in entries) if deadline else 0
    notes = [f"the deadline was not checked for {count(untimed, 'run')} with no time of submission"] * bool(untimed)
    return Campaign(entries, campaign.notes + notes)


def _wanted_phase(task: Task, entries: Sequence[Entry], asked: str | None, phase: Phase | None) -> str:
    present = sorted({entry.phase for entry in entries if entry.phase})
    known = {name.casefold(): name for name in [*(phase.name for phase in task.phases), *present]}
    if asked is not None and asked.casefold() not in known:
        raise refuse(f"there is no phase {asked!r}", suggest(asked, known.values()), usage=True)
    wanted = asked or (phase.name if phase else "")
    if wanted.casefold() in map(str.casefold, present) or not present:
        return wanted
    if len(present) > 1 or (phase and phase_of(task, present[0])):
        cause = f"the runs are of {count(len(present), 'phase')}: {listing(present)}"
        raise refuse(cause, "Say which counts with --phase, and give the list of submissions as --manifest")
    return present[0]


def _objection(entry: Entry, wanted: str, phase: Phase | None, deadline: datetime | None) -> str:
    if entry.status:
        return "withdrawn" if entry.status == "withdrawn" else ""
    if entry.phase and entry.phase.casefold() != wanted.casefold():
        return f"sent in another phase ({entry.phase})"
    if phase and entry.submitted and entry.submitted + timedelta(days=entry.day_only) < opens(phase):
        return f"sent before {phase.name} opened"
    if deadline is None or entry.submitted is None:
        return ""
    last = deadline + timedelta(seconds=1)  # 23:59:59 includes that whole second.
    if entry.day_only and entry.submitted < last < entry.submitted + timedelta(days=1):
        cause = "was sent on the day of the deadline, and its name has no hour"
        raise refuse(cause, "Give Codabench's list of submissions as --manifest", entry.file)
    return f"sent after the deadline, {deadline:%Y-%m-%d %H:%M} UTC" if entry.submitted >= last else ""


def by_team(entries: Iterable[Entry]) -> list[list[Entry]]:
    """Each baseline stands alone, so that none displaces another."""
    teams = defaultdict(list)
    for entry in entries:
        teams[entry.team, entry.file if entry.status == "baseline" else ""].append(entry)
    return list(teams.values())


def _in_order(runs: Sequence[Entry], why: str) -> list[Entry]:
    if len(runs) > 1 and any(run.order is None for run in runs):
        raise refuse(f"team {runs[0].team} has {len(runs)} runs, {why}, and their order is not known", GIVE_TIMES)
    return sorted(runs, key=lambda run: (run.order or 0, run.file))


def over_limit(valid: Sequence[Entry], limit: int | None) -> list[Entry]:
    """The valid runs that a team sent after it had used up its limit."""
    teams = by_team(valid)
    if limit is None or (len(teams) == 1 and all(run.order is None for run in valid)):
        return []
    return [run for runs in teams if len(runs) > limit for run in _in_order(runs, f"the limit is {limit}")[limit:]]


def counted(best_first: Sequence[Entry], rule: str) -> tuple[set[Entry], list[str]]:
    """The runs that take a rank under the task's `ranking.run`, with notes."""
    if rule == "all":
        return set(best_first), []
    picked, undecided = set(), []
    for runs in by_team(best_first):
        chosen = [run for run in runs if run.chosen] if rule == "chosen" else []
        if len(chosen) > 1:
            raise refuse(f"team {runs[0].team} has {len(chosen)} chosen runs", "Mark only one as chosen")
        if rule == "chosen" and not chosen and len(runs) > 1:
            undecided.append(runs[0].team)
        picked.add(runs[0] if rule == "best" else chosen[0] if chosen else _last(runs))
    note = f"the last run counts for teams with no valid chosen run: {listing(sorted(undecided))}"
    return picked, [note] * bool(undecided)


def _last(runs: Sequence[Entry]) -> Entry:
    ordered = _in_order(runs, "the last counts")
    if len(ordered) > 1 and ordered[-1].order == ordered[-2].order:
        raise refuse(f"the last two runs of team {runs[0].team} have the same time", "Give the time of day too")
    return ordered[-1]
