"""Whether a team may send a run now, and the refusal if it may not."""

from collections.abc import Sequence
from datetime import UTC, datetime

from sharedtask.core.errors import Problem, SharedTaskError, count
from sharedtask.reading.source import Blob
from sharedtask.server.records.models import Results, Team
from sharedtask.server.rules.edition import Edition
from sharedtask.server.rules.quota import Quota, limits_of, quota_of
from sharedtask.server.rules.stages import Stage, next_opening
from sharedtask.server.rules.standing import StoredRun


class Refusal(SharedTaskError):
    """Why an upload was not taken, with its HTTP status. It has used no quota."""

    def __init__(self, status: int, *problems: Problem) -> None:
        super().__init__(*problems)
        self.status = status


def refusal(status: int, cause: str, remedy: str = "", *, code: str) -> Refusal:
    return Refusal(status, Problem(cause, remedy, code=code))


def shut_out(status: str) -> Refusal:
    """For a team that has been banned or merged."""
    return refusal(403, f"your team has been {status}", "Ask the organisers", code="not-approved")


def is_published() -> bool:
    return Results.objects.filter(published=True).exists()


def is_open_to(stage: Stage, team: Team, now: datetime, *, published: bool) -> bool:
    """Whether the stage takes the team's runs, with any time that it was granted."""
    return stage.is_open_for(team.name, team.grant_in(stage), now, published=published)


def quota_left(stage: Stage, team: Team, runs: Sequence[StoredRun], now: datetime) -> Quota:
    """`runs` are the team's on the stage."""
    return quota_of(stage, team.name, team.grant_in(stage), [run.sent for run in runs], now)


def open_stage(edition: Edition, task: str, team: Team, now: datetime, *, published: bool) -> Stage | None:
    """The stage that takes the team's runs now. Of two that are open, it is the deciding one, or else the later."""
    opened = [stage for stage in edition.stages[task] if is_open_to(stage, team, now, published=published)]
    deciding = [stage for stage in opened if stage.decides]
    return (deciding or opened)[-1] if opened else None


def check_entitled(edition: Edition, team: Team) -> None:
    """Refuse a team that may neither upload nor have the kit."""
    if team.status == Team.Status.PENDING:
        raise refusal(403, "your team is waiting for an organiser's approval", code="not-approved")
    if team.status != Team.Status.APPROVED:
        raise shut_out(team.status)
    if edition.terms and not team.accepted_terms:
        raise refusal(403, "your team has not accepted the terms", "Do that on its page", code="terms-not-accepted")


def check_size(edition: Edition, upload: Blob) -> None:
    if len(upload.data) > edition.size_limit:
        cause = f"the file has {len(upload.data):,} bytes, and no run here needs more than {edition.size_limit:,}"
        raise refusal(413, cause, "Send only the ids and your answers", code="over-limit")


def check_room(stage: Stage, team: Team, runs: Sequence[StoredRun], now: datetime, *, published: bool) -> None:
    if not is_open_to(stage, team, now, published=published):
        raise why_closed([stage], team, now, published=published)
    if stage.rules.exceptions(team.name).disqualified:
        raise refusal(403, f"your team is disqualified from {stage.task.name}", code="disqualified")
    quota = quota_left(stage, team, runs, now)
    if quota.total == 0:
        raise refusal(429, f"your team has sent all the runs that it may for {stage.task.name}", code="over-quota")
    if quota.today == 0 and quota.resets:
        cause = f"your team has had today's {count(limits_of(stage).daily or 0, 'run')} for {stage.task.name}"
        raise refusal(429, cause, f"More come at {_in_utc(quota.resets)}", code="over-daily-quota")


def _in_utc(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def why_closed(stages: Sequence[Stage], team: Team, now: datetime, *, published: bool) -> Refusal:
    names = {stage.task.name for stage in stages}
    cause = f"{names.pop() if len(names) == 1 else 'the competition'} takes no runs now"
    if opening := next_opening(stages, now):
        return refusal(403, cause, f"The next phase opens at {_in_utc(opening)}", code="closed")
    deadlines = [stage.closes_for(team.name, team.grant_in(stage)) for stage in stages]
    past = [deadline for deadline in deadlines if deadline and deadline < now]
    if not past or any(stage.is_over(published=published) for stage in stages):
        return refusal(403, cause, "The results are final", code="closed")
    return refusal(403, cause, f"The deadline was {_in_utc(max(past))}", code="closed")
