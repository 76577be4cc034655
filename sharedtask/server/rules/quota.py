"""How many runs a team may still send."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, time, timedelta
from typing import NamedTuple

from sharedtask.server.rules.stages import Grant, Stage

RUNS_A_DAY = 5
RUNS_A_PHASE = 100
BLIND_RUNS = 5


class Limits(NamedTuple):
    """None is no limit."""

    total: int | None
    daily: int | None


class Quota(NamedTuple):
    """What is left in the phase and today. The day's share `resets` at the next midnight of the phase's zone."""

    total: int | None
    today: int | None
    resets: datetime | None

    @property
    def remaining(self) -> int:
        return min(left for left in (self.total, self.today) if left is not None)


def limits_of(stage: Stage) -> Limits:
    """The task's own limits, if it has any. Where the last so many runs count, more than those may be sent."""
    total = stage.rules.max_runs
    daily = stage.rules.max_runs_per_day
    is_a_window = total is not None and stage.task.ranking.keep == "last"
    if is_a_window:
        total = None
    if total or daily:
        return Limits(total, daily)
    if is_a_window or stage.shown(published=False).scores:
        return Limits(RUNS_A_PHASE, RUNS_A_DAY)
    return Limits(BLIND_RUNS, None)


def quota_of(stage: Stage, team: str, grant: Grant, sent: Sequence[datetime], now: datetime) -> Quota:
    """`sent` has the times of the team's runs. Granted runs go beyond either limit, once each."""
    total, daily = limits_of(stage)
    if total is not None:
        total = max(0, total + stage.rules.exceptions(team).extra_runs + grant.runs - len(sent))
    if daily is None:
        return Quota(total, None, None)
    today = now.astimezone(stage.zone).date()
    by_day = Counter(moment.astimezone(stage.zone).date() for moment in sent)
    beyond = sum(max(0, runs - daily) for runs in by_day.values())
    left = max(0, daily - by_day[today]) + max(0, grant.runs - beyond)
    midnight = datetime.combine(today + timedelta(days=1), time(), stage.zone)
    return Quota(total, left, midnight)
