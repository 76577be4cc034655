"""When a competition's phases open and close, and which of them is meant."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache
from itertools import pairwise

from sharedtask.core.errors import Problem, SharedTaskError, refuse, suggest
from sharedtask.tasks.task import Phase, Task

ZONES: dict[str, tzinfo] = {"utc": UTC, "aoe": timezone(timedelta(hours=-12))}
SIDE_PHASE = re.compile(r"\b(post|after|pre\b|late|practi|trial|warm|dev|valid|train|open|dry)", re.IGNORECASE)
MAIN_PHASE = re.compile(r"\b(eval|final|test|official)", re.IGNORECASE)


@cache  # Listing the zones reads hundreds of files.
def zone(name: str) -> tzinfo:
    """UTC, AoE (Anywhere on Earth) or a name from the time zone database."""
    if name.casefold() in ZONES:
        return ZONES[name.casefold()]
    from zoneinfo import ZoneInfo, available_timezones

    if name not in available_timezones():
        raise refuse(f"unknown time zone {name!r}", suggest(name, ["AoE", "UTC", *sorted(available_timezones())]))
    return ZoneInfo(name)


def with_zone(moment: datetime | date, zone_name: str, *, closing: bool) -> datetime:
    """A date alone means the whole of that day. A time with no offset is read in the named zone."""
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time(23, 59, 59) if closing else time())
    if moment.tzinfo is None:
        if not zone_name:
            raise refuse("a time has no time zone", 'Give one, such as "AoE", "UTC" or "Asia/Kolkata"')
        moment = moment.replace(tzinfo=zone(zone_name))
    try:
        moment.astimezone(UTC)
    except OverflowError as error:
        raise refuse("a time is out of range") from error
    return moment


def zone_of(phase: Phase) -> tzinfo:
    if phase.timezone:
        return zone(phase.timezone)
    return with_zone(phase.end or phase.start, "", closing=False).tzinfo or UTC


def opens(phase: Phase) -> datetime:
    return with_zone(phase.start, phase.timezone, closing=False).astimezone(UTC)


def closes(phase: Phase) -> datetime | None:
    if phase.end is None:
        return None
    return with_zone(phase.end, phase.timezone, closing=True).astimezone(UTC)


def named_phase(task: Task, name: str) -> Phase | None:
    return next((phase for phase in task.phases if phase.name.casefold() == name.casefold()), None)


def open_or_next_phase(task: Task) -> Phase | None:
    now = datetime.now(UTC)
    return next((phase for phase in task.phases if now <= (closes(phase) or now)), None)


def split_to_release(task: Task, phase: Phase | None = None) -> str:
    """The split of a phase: by default the one that is open, or else next. After the last, the official split."""
    return task.split_in(phase or open_or_next_phase(task))


def deciding_phase(task: Task, split: str | None = None) -> Phase | None:
    """The phase that decides the ranks on a split, by default the official one. None if the task has no phases."""
    scoring = [phase for phase in task.phases if task.split_in(phase) == (split or task.split)]
    if not scoring and split and split != task.split:
        return None
    if task.ranking.phase and not (split and split != task.split):
        return named_phase(task, task.ranking.phase)
    candidates = scoring or list(task.phases)
    candidates = [phase for phase in candidates if not SIDE_PHASE.search(phase.name)] or candidates
    candidates = [phase for phase in candidates if MAIN_PHASE.search(phase.name)] or candidates
    if len(candidates) > 1:
        cause = f"{' and '.join(phase.name for phase in candidates)} could each be the phase that decides the ranks"
        raise refuse(cause, "Give --phase, or set phase under [ranking] in the task file", usage=True)
    return candidates[0] if candidates else None


def phase_problems(task: Task) -> Iterator[Problem]:
    if task.ranking.phase and not named_phase(task, task.ranking.phase):
        names = [phase.name for phase in task.phases]
        yield Problem("ranking.phase is not one of the phases", suggest(task.ranking.phase, names))
    try:
        spans = [(opens(phase), closes(phase)) for phase in task.phases]
    except SharedTaskError as error:
        yield Problem(f"phases.timezone: {error.problems[0].cause}", error.problems[0].remedy)
        return
    for n, (phase, (start, end)) in enumerate(zip(task.phases, spans, strict=True), 1):
        if end is not None and end <= start:
            yield Problem(f"phases[{n}].end is not after its start")
        if phase.split and phase.split not in task.splits:
            yield Problem(f"phases[{n}].split is not under [splits]", suggest(phase.split, task.splits))
    for n, ((_, end), (start, _)) in enumerate(pairwise(spans), 1):
        if end is None or start <= end:
            yield Problem(f"phases[{n}] must end before phases[{n + 1}] starts", "Give it an earlier end")
