"""From an upload to a stored run and its receipt. The browser and the API both come here."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import PurePosixPath

from sharedtask.core.document import printable
from sharedtask.core.errors import Problem, SharedTaskError
from sharedtask.core.wording import for_upload
from sharedtask.reading.source import Blob
from sharedtask.server.records.admitting import (
    Refusal,
    check_entitled,
    check_room,
    check_size,
    is_published,
    open_stage,
    refusal,
    why_closed,
)
from sharedtask.server.records.models import Score, Team, Upload
from sharedtask.server.records.receipts import Receipt, receipts
from sharedtask.server.records.runs import file_name, in_play, runs_in
from sharedtask.server.records.writing import content_of, keep, locked_team, writing
from sharedtask.server.rules.edition import Edition, Sent
from sharedtask.server.rules.stages import Figures, Stage
from sharedtask.server.rules.standing import StoredRun

LONGEST_FILE_NAME = 120
KNOWN_SUFFIX = re.compile(r"\.(csv|tsv|txt|jsonl?|ndjson|xlsx)")
UNSCORED = "it has no score, since its metric is undefined on the items that are scored"
NOTHING_STORED = Problem("no run of this upload was stored, for any task", code="nothing-stored")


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
    try:
        return _take_all(edition, team, read_upload(edition, stages, upload, of_any_task=task is None), now)
    except Refusal as error:
        if len(names) == 1:
            raise
        raise Refusal(error.status, *error.problems, NOTHING_STORED) from error


def _take_all(edition: Edition, team: Team, read: Sequence[Sent], now: datetime) -> list[Receipt]:
    prepared = [(sent, sent.stage.figures(sent.run)) for sent in read]
    taken: list[Receipt] = []
    with writing():
        team = locked_team(team.pk)
        check_entitled(edition, team)
        published = is_published()
        for place, (sent, figures) in enumerate(prepared):
            moment = now + timedelta(microseconds=place)  # The runs in one zip have an order too.
            try:
                taken.append(_take(edition, team, sent, figures, moment, published=published))
            except Refusal as error:
                if fitted := sum(each.is_new and each.stage is sent.stage for each in taken):
                    cause = f"it has more runs for {sent.stage.task.name} than the {fitted} that your team has left"
                    raise refusal(429, cause, code="over-quota") from error
                raise
    return taken


def read_upload(edition: Edition, stages: Sequence[Stage], upload: Blob, *, of_any_task: bool) -> list[Sent]:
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
        check_room(stage, team, runs, now, published=published)
        run = store(edition, team, sent, figures, now)
        runs.append(run)
    receipt = receipts(stage, team, runs, now, published=published)[runs.index(run)]
    notes = tuple(filter(None, map(for_upload, sent.run.notes)))
    if receipt.score is None and stage.shown(published=published).scores:
        notes += (UNSCORED,)
    return receipt._replace(is_new=is_new, notes=notes)


def store(edition: Edition, team: Team, sent: Sent, figures: Figures, now: datetime) -> StoredRun:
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
    closed = why_closed([stage for name in tasks for stage in edition.stages[name]], team, now, published=published)
    if not in_play().filter(team=team, task__in=tasks).exists():
        raise closed
    try:
        read = read_upload(edition, stages, upload, of_any_task=len(tasks) > 1)
        return [_take(edition, team, sent, sent.stage.figures(sent.run), now, published=published) for sent in read]
    except Refusal:
        raise closed from None
