"""From an upload to a stored run and its receipt. The browser and the API both come here."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from sharedtask.core.document import printable
from sharedtask.core.errors import Problem, SharedTaskError, count, refuse
from sharedtask.core.wording import for_upload
from sharedtask.reading.source import Blob
from sharedtask.server.records.models import Results, Score, Team, Upload
from sharedtask.server.records.runs import file_name, in_play, runs_in, stored_runs
from sharedtask.server.records.teams import add_approved
from sharedtask.server.records.writing import content_of, keep, locked_team, log, writing
from sharedtask.server.rules.edition import Edition, Sent
from sharedtask.server.rules.quota import Quota, limits_of, quota_of
from sharedtask.server.rules.stages import Figures, Stage
from sharedtask.server.rules.standing import StoredRun, counting
from sharedtask.submissions.intake.names import team_key

LONGEST_FILE_NAME = 120
KNOWN_SUFFIX = re.compile(r"\.(csv|tsv|txt|jsonl?|ndjson|xlsx)")
UNSCORED = "it has no score, since its metric is undefined on the items that are scored"


class Refusal(SharedTaskError):
    """Why an upload was not taken, with its HTTP status. It has used no quota."""

    def __init__(self, status: int, *problems: Problem) -> None:
        super().__init__(*problems)
        self.status = status


def refusal(status: int, cause: str, remedy: str = "", *, code: str) -> Refusal:
    return Refusal(status, Problem(cause, remedy, code=code))


class Receipt(NamedTuple):
    """`is_new` is false if the team had sent these predictions before. Only what may be shown is in it."""

    stage: Stage
    run: StoredRun
    score: float | None
    interval: tuple[float, float] | None
    counts: bool | None
    quota: Quota
    is_new: bool = False
    notes: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.run.number,
            "task": self.stage.task.name,
            "phase": self.stage.name or None,
            "submitted": self.run.sent.isoformat(),
            "metric": self.stage.task.metric,
            "score": self.score,
            "interval": self.interval,
            "counts": self.counts,
            "remaining": self.quota.remaining,
            "resets": self.quota.resets and self.quota.resets.isoformat(),
        }


def is_published() -> bool:
    return Results.objects.filter(published=True).exists()


def receipts(stage: Stage, team: Team, runs: Sequence[StoredRun], now: datetime, *, published: bool) -> list[Receipt]:
    """What a team may know of its runs on one stage. While scores are hidden, so is which of them is its best."""
    shown = stage.shown(published=published)
    quota = quota_of(stage, team.name, team.grant_in(stage), [run.sent for run in runs], now)
    counted = None
    if shown.scores:
        counted = {run.number for run in counting(stage, runs, final=shown.details)}
    elif stage.task.ranking.run != "best":
        alike = [run._replace(figures=Figures("", 0.0)) for run in runs]
        counted = {run.number for run in counting(stage, alike, final=False)}
    listed = []
    for run in runs:
        figures = run.figures if shown.scores else Figures("")
        score = figures.score(final=shown.details)
        counts = None if counted is None else run.number in counted
        listed.append(Receipt(stage, run, score, figures.interval(final=shown.details), counts, quota))
    return listed


def open_stage(edition: Edition, task: str, team: Team, now: datetime, *, published: bool) -> Stage | None:
    """The stage that takes the team's runs now. An extension keeps an earlier one open."""
    stages = edition.stages[task]
    return next((s for s in stages if s.is_open_for(team.name, team.grant_in(s), now, published=published)), None)


def check_entitled(edition: Edition, team: Team) -> None:
    """Refuse a team that may neither upload nor have the kit."""
    if team.status == Team.Status.PENDING:
        raise refusal(403, "your team is waiting for an organiser's approval", code="not-approved")
    if team.status != Team.Status.APPROVED:
        raise refusal(403, f"your team has been {team.status}", "Ask the organisers", code="not-approved")
    if edition.terms and not team.accepted_terms:
        raise refusal(403, "your team has not accepted the terms", "Do that on its page", code="terms-not-accepted")


def check_size(edition: Edition, upload: Blob) -> None:
    if len(upload.data) > edition.size_limit:
        cause = f"the file has {len(upload.data):,} bytes, and no run here needs more than {edition.size_limit:,}"
        raise refusal(413, cause, "Send only the ids and your answers", code="over-limit")


def receive(edition: Edition, team: Team, task: str | None, upload: Blob, now: datetime) -> list[Receipt]:
    """Store the upload's run for a task, or with None, each run that it holds. All are stored, or none."""
    check_entitled(edition, team)
    check_size(edition, upload)
    published = is_published()
    names = [task] if task else list(edition.tasks)
    opened = {name: open_stage(edition, name, team, now, published=published) for name in names}
    if not any(opened.values()):
        return _sent_in_time(edition, team, names, upload, now, published=published)
    stages = [opened[name] or edition.latest_stage(name, now) for name in names]
    read = _read(edition, stages, upload, of_any_task=task is None)
    prepared = [(sent, sent.stage.figures(sent.run)) for sent in read]
    with writing():
        team = locked_team(team.pk)
        check_entitled(edition, team)
        published = is_published()
        taken = []
        for place, (sent, figures) in enumerate(prepared):
            moment = now + timedelta(microseconds=place)  # The runs in one zip have an order too.
            taken.append(_take(edition, team, sent, figures, moment, published=published))
    return taken


def _read(edition: Edition, stages: Sequence[Stage], upload: Blob, *, of_any_task: bool) -> list[Sent]:
    try:
        if of_any_task:
            return edition.read_all(stages, upload)
        return [edition.read(stages[0], upload)]
    except SharedTaskError as error:
        is_too_large = error.problems[0].code == "over-limit"
        raise Refusal(413 if is_too_large else 422, *map(_without_options, error.problems)) from error


def _without_options(problem: Problem) -> Problem:
    cause = for_upload(problem.cause) or "cannot be read as a run"
    remedy = for_upload(problem.remedy)
    if remedy is None:
        remedy = "Write it like the kit's sample run"
    return replace(problem, cause=cause, remedy=remedy)


def _take(edition: Edition, team: Team, sent: Sent, figures: Figures, now: datetime, *, published: bool) -> Receipt:
    stage = sent.stage
    runs = runs_in(edition, team, stage)
    run = next((run for run in runs if run.figures.answers == figures.answers), None)
    is_new = run is None
    if run is None:
        _check_room(stage, team, runs, now, published=published)
        run = _store(edition, team, sent, figures, now)
        runs.append(run)
    receipt = receipts(stage, team, runs, now, published=published)[runs.index(run)]
    notes = tuple(filter(None, map(for_upload, sent.run.notes)))
    if receipt.score is None and stage.shown(published=published).scores:
        notes += (UNSCORED,)
    return receipt._replace(is_new=is_new, notes=notes)


def _check_room(stage: Stage, team: Team, runs: Sequence[StoredRun], now: datetime, *, published: bool) -> None:
    grant = team.grant_in(stage)
    if not stage.is_open_for(team.name, grant, now, published=published):
        raise _closed([stage], team, now)
    if stage.rules.exceptions(team.name).disqualified:
        raise refusal(403, f"your team is disqualified from {stage.task.name}", code="disqualified")
    quota = quota_of(stage, team.name, grant, [run.sent for run in runs], now)
    if quota.total == 0:
        raise refusal(429, f"your team has sent all the runs that it may for {stage.task.name}", code="over-quota")
    if quota.today == 0 and quota.resets:
        cause = f"your team has had today's {count(limits_of(stage).daily or 0, 'run')} for {stage.task.name}"
        raise refusal(429, cause, f"More come at {_in_utc(quota.resets)}", code="over-daily-quota")


def _in_utc(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def _store(edition: Edition, team: Team, sent: Sent, figures: Figures, now: datetime) -> StoredRun:
    stage = sent.stage
    suffix = PurePosixPath(sent.table.name.casefold()).suffix
    upload = Upload.objects.create(
        team=team,
        task=stage.task.name,
        phase=stage.name,
        sent=now,
        name=printable(sent.table.name)[-LONGEST_FILE_NAME:],
        suffix=suffix if KNOWN_SUFFIX.fullmatch(suffix) else ".txt",
        content=keep(content_of(sent.table.data)),
    )
    Score.objects.create(upload=upload, version=edition.score_key, **figures._asdict())
    file = file_name(upload.pk, upload.suffix)
    return StoredRun(upload.pk, file, team.name, team.is_baseline, upload.task, upload.phase, now, False, figures)


def _sent_in_time(
    edition: Edition, team: Team, tasks: Sequence[str], upload: Blob, now: datetime, *, published: bool
) -> list[Receipt]:
    """A reply may be lost just before the deadline. Sending the same again must then say that the run is in."""
    stages = [edition.latest_stage(name, now) for name in tasks]
    closed = _closed([stage for name in tasks for stage in edition.stages[name]], team, now)
    if not stored_runs(edition, in_play().filter(team=team, task__in=tasks)):
        raise closed
    try:
        read = _read(edition, stages, upload, of_any_task=len(tasks) > 1)
        return [_take(edition, team, sent, sent.stage.figures(sent.run), now, published=published) for sent in read]
    except Refusal:
        raise closed from None


def _closed(stages: Sequence[Stage], team: Team, now: datetime) -> Refusal:
    names = {stage.task.name for stage in stages}
    cause = f"{names.pop() if len(names) == 1 else 'the competition'} takes no runs now"
    if coming := [stage.opens for stage in stages if stage.opens and stage.opens > now]:
        return refusal(403, cause, f"The next phase opens at {_in_utc(min(coming))}", code="closed")
    deadlines = [stage.closes_for(team.name, team.grant_in(stage)) for stage in stages]
    if past := [deadline for deadline in deadlines if deadline and deadline < now]:
        return refusal(403, cause, f"The deadline was {_in_utc(max(past))}", code="closed")
    return refusal(403, cause, "The results have been published", code="closed")


def add_baseline(by: object, edition: Edition, name: str, stages: Sequence[Stage], upload: Blob, now: datetime) -> None:
    """An organiser's own run, on whichever of the stages it answers. No date or limit holds for it."""
    read = _read(edition, stages, upload, of_any_task=len(stages) > 1)
    with writing():
        team = Team.objects.filter(key=team_key(name), is_baseline=True).first()
        team = locked_team((team or add_approved(by, name, is_baseline=True)).pk)
        for sent in read:
            if any(sent.stage.holds(run.phase) for run in in_play().filter(team=team, task=sent.stage.task.name)):
                cause = f"{team.name} has a run for {sent.stage.task.name} already"
                raise refuse(cause, "Withdraw that one, or choose another name", code="name-taken")
            run = _store(edition, team, sent, sent.stage.figures(sent.run), now)
            log(by, f"added run {run.number} for {run.task} as the baseline {team.name}")
