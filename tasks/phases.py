"""When a competition's phases open and close, and which of them is meant."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache
from itertools import pairwise

from sharedtask.core.errors import Problem, SharedTaskError, refuse, suggest
from sharedtask.core.wording import option
from sharedtask.tasks.task import Phase, Task

ZONES: dict[str, tzinfo] = {"utc": UTC, "aoe": timezone(timedelta(hours=-12))}
SIDE_PHASE = re.compile(r"\b(post|after|pre\b|late|practi|trial|warm|dev|valid|train|open|dry)", re.IGNORECASE)
MAIN_PHASE = re.compile(r"\b(eval|final|test|official)", re.IGNORECASE)
LAST_SECOND = time(23, 59, 59)


@cache  # Listing the zones reads hundreds of files.
def zone(name: str) -> tzinfo:
    """UTC, AoE (Anywhere on Earth) or a name from the time zone database."""
    if name.casefold() in ZONES:
        return ZONES[name.casefold()]
    from zoneinfo import ZoneInfo, available_timezones

    if name not in available_timezones():
        remedy = suggest(name, ["AoE", "UTC", *sorted(available_timezones())])
        raise refuse(f"unknown time zone {name!r}", remedy, code="unknown-time-zone")
    return ZoneInfo(name)


def with_zone(moment: datetime | date, zone_name: str, *, closing: bool) -> datetime:
    """A date alone means the whole of that day. A time with no offset is read in the named zone."""
    if not isinstance(moment, datetime):
        time_of_day = LAST_SECOND if closing else time()
        moment = datetime.combine(moment, time_of_day)
    if moment.tzinfo is None:
        if not zone_name:
            remedy = 'Give one, such as "AoE", "UTC" or "Asia/Kolkata"'
            raise refuse("a time has no time zone", remedy, code="no-time-zone")
        moment = moment.replace(tzinfo=zone(zone_name))
    try:
        moment.astimezone(UTC)
    except OverflowError as error:
        raise refuse("a time is out of range", code="time-out-of-range") from error
    return moment


def zone_of(phase: Phase) -> tzinfo:
    """The zone in which a phase's days are counted: the one that it names, or else that of its own times."""
    if phase.timezone:
        return zone(phase.timezone)
    moment = with_zone(phase.end or phase.start, "", closing=False)
    return moment.tzinfo or UTC


def opens(phase: Phase) -> datetime:
    """The phase's first moment, in UTC."""
    return with_zone(phase.start, phase.timezone, closing=False).astimezone(UTC)


def closes(phase: Phase) -> datetime | None:
    """The phase's last moment, in UTC, or None if it never closes."""
    if phase.end is None:
        return None
    return with_zone(phase.end, phase.timezone, closing=True).astimezone(UTC)


def named_phase(task: Task, name: str) -> Phase | None:
    """The phase of this name, in any letter case."""
    for phase in task.phases:
        if phase.name.casefold() == name.casefold():
            return phase
    return None


def open_or_next_phase(task: Task) -> Phase | None:
    """The first phase that has not closed yet."""
    now = datetime.now(UTC)
    for phase in task.phases:
        end = closes(phase)
        if end is None or now <= end:
            return phase
    return None


def split_to_release(task: Task, phase: Phase | None = None) -> str:
    """The split of a phase: by default the one that is open, or else next. After the last, the official split."""
    return task.split_in(phase or open_or_next_phase(task))


def deciding_phase(task: Task, split: str | None = None) -> Phase | None:
    """The phase that decides the ranks on a split, by default the official one. None if the task has no phases."""
    split = split or task.split
    candidates = [phase for phase in task.phases if task.split_in(phase) == split]
    if split == task.split:
        if task.ranking.phase:
            return named_phase(task, task.ranking.phase)
        if not candidates:
            candidates = list(task.phases)
    if not candidates:
        return None
    candidates = _likeliest_by_name(candidates)
    if len(candidates) > 1:
        names = " and ".join(phase.name for phase in candidates)
        cause = f"{names} could each be the phase that decides the ranks"
        remedy = "Give " + option("phase") + ", or set phase under [ranking] in the task file"
        raise refuse(cause, remedy, code="ambiguous-phase", usage=True)
    return candidates[0]


def _likeliest_by_name(phases: list[Phase]) -> list[Phase]:
    """Drop phases named like a practice, then keep those named like an evaluation, so long as any are left."""
    if serious := [phase for phase in phases if not SIDE_PHASE.search(phase.name)]:
        phases = serious
    main = [phase for phase in phases if MAIN_PHASE.search(phase.name)]
    return main or phases


def phase_problems(task: Task) -> Iterator[Problem]:
    """What is wrong with the phases of a task file. Messages count them from 1."""
    if task.ranking.phase and not named_phase(task, task.ranking.phase):
        remedy = suggest(task.ranking.phase, [phase.name for phase in task.phases])
        yield Problem("ranking.phase is not one of the phases", remedy, code="unknown-phase")
    try:
        periods = [(opens(phase), closes(phase)) for phase in task.phases]
    except SharedTaskError as error:
        problem = error.problems[0]
        yield Problem("phases.timezone: " + problem.cause, problem.remedy, code=problem.code)
        return
    for number, phase in enumerate(task.phases, 1):
        start, end = periods[number - 1]
        if end is not None and end <= start:
            yield Problem(f"phases[{number}].end is not after its start", code="phase-ends-before-start")
        if phase.split and phase.split not in task.splits:
            cause = f"phases[{number}].split is not under [splits]"
            yield Problem(cause, suggest(phase.split, task.splits), code="unknown-split")
    for number, (earlier, later) in enumerate(pairwise(periods), 1):
        _, end = earlier
        next_start, _ = later
        if end is None or next_start <= end:
            cause = f"phases[{number}] must end before phases[{number + 1}] starts"
            yield Problem(cause, "Give it an earlier end", code="overlapping-phases")
