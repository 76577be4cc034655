"""The organisers' own runs."""

from collections.abc import Sequence
from datetime import datetime

from sharedtask.core.errors import refuse
from sharedtask.reading.source import Blob
from sharedtask.server.records.models import Team
from sharedtask.server.records.receiving import read_upload, store
from sharedtask.server.records.runs import in_play
from sharedtask.server.records.teams import add_approved
from sharedtask.server.records.writing import locked_team, log, writing
from sharedtask.server.rules.edition import Edition, Sent
from sharedtask.server.rules.stages import Stage
from sharedtask.submissions.intake.names import team_key


def add_baseline(
    by: object, edition: Edition, name: str, stages: Sequence[Stage], upload: Blob, now: datetime
) -> list[Sent]:
    """An organiser's own run, on whichever of the stages it answers. No date or limit holds for it."""
    read = read_upload(edition, stages, upload, of_any_task=len(stages) > 1)
    with writing():
        team = Team.objects.filter(key=team_key(name), is_baseline=True).first()
        team = locked_team((team or add_approved(by, name, is_baseline=True)).pk)
        for sent in read:
            if any(sent.stage.holds(run.phase) for run in in_play().filter(team=team, task=sent.stage.task.name)):
                cause = f"{team.name} has a run for {sent.stage.task.name} already"
                raise refuse(cause, "Withdraw that one, or choose another name", code="name-taken")
            run = store(edition, team, sent, sent.stage.figures(sent.run), now)
            log(by, f"added run {run.number} for {run.task} as the baseline {team.name}")
    return read
