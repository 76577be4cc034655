"""When a competition's phases open and close, in UTC."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache
from itertools import pairwise

from sharedtask.tasks.errors import Problem, SharedTaskError, refuse, suggest
from sharedtask.tasks.task import Phase, Task

ZONES: dict[str, tzinfo] = {"utc": UTC, "aoe": timezone(timedelta(hours=-12))}


@cache  # Listing the zones reads hundreds of files.
def zone(name: str) -> tzinfo:
    """UTC, AoE (Anywhere on Earth) or a name from the time zone database."""
    if name.casefold() in ZONES:
        return ZONES[name.casefold()]
    from zoneinfo import ZoneInfo, available_timezones

    if name not in available_timezones():
        raise refuse(f"unknown time zone {name!r}", suggest(name, ["AoE", "UTC", *sorted(available_timezones())]))
    return ZoneInfo(name)


def instant(moment: datetime | date, zone_name: str, *, closing: bool) -> datetime:
    """A date alone means the whole of that day. A time with no offset is read in the named zone."""
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time(23, 59, 59) if closing else time())
    if moment.tzinfo is None:
        if not zone_name:
            raise refuse("a time has no time zone", 'Give one, such as "AoE", "UTC" or "Asia/Kolkata"')
        moment = moment.replace(tzinfo=zone(zone_name))
    try:
        return moment.astimezone(UTC)
    except OverflowError as error:
        raise refuse("a time is out of range") from error


def opens(phase: Phase) -> datetime:
    return instant(phase.start, phase.timezone, closing=False)


def closes(phase: Phase) -> datetime | None:
    return None if phase.end is None else instant(phase.end, phase.timezone, closing=True)


def phase_problems(task: Task) -> Iterator[Problem]:
    try:
        spans = [(opens(phase), closes(phase)) for phase in task.phases]
    except SharedTaskError as error:
        yield Problem(f"phases.timezone: {error.problems[0].cause}", error.problems[0].mend)
        return
    for n, (phase, (start, end)) in enumerate(zip(task.phases, spans, strict=True), 1):
        if end is not None and end <= start:
            yield Problem(f"phases[{n}].end is not after its start")
        if phase.split and phase.split not in task.splits:
            yield Problem(f"phases[{n}].split is not under [splits]", suggest(phase.split, task.splits))
    for n, ((_, end), (start, _)) in enumerate(pairwise(spans), 1):
        if end is None or start <= end:
            yield Problem(f"phases[{n}] must end before phases[{n + 1}] starts", "Give it an earlier end")
