"""Reading stored runs, and the few changes that can be made to one."""

from collections.abc import Iterator, Sequence
from itertools import batched

from django.db.models import Count, FilteredRelation, Q, QuerySet

from sharedtask.core.errors import refuse
from sharedtask.server.records.models import Account, Score, Team, Upload
from sharedtask.server.records.writing import locked_team, log, writing
from sharedtask.server.rules.edition import Edition
from sharedtask.server.rules.jobs import Table, figures_of
from sharedtask.server.rules.stages import Figures, Stage
from sharedtask.server.rules.standing import StoredRun

READ_AT_ONCE = 200
FIGURES = [f"score__{name}" for name in Figures._fields]


def file_name(number: int, suffix: str) -> str:
    """What a run is called in public, and in an export."""
    return f"run-{number}{suffix}"


def in_play() -> QuerySet[Upload]:
    """The runs that have not been withdrawn."""
    return Upload.objects.filter(withdrawn=False)


def stored_runs(edition: Edition, uploads: QuerySet[Upload]) -> list[StoredRun]:
    """The runs with their figures, oldest first.

    One that came while new files were being adopted has no stored score under them yet, and is scored here.
    """
    scored = uploads.annotate(score=FilteredRelation("scores", condition=Q(scores__version=edition.score_key)))
    columns = ["pk", "suffix", "team__name", "team__is_baseline", "task", "phase", "sent", "chosen", *FIGURES]
    runs = []
    for number, suffix, team, is_baseline, task, phase, sent, chosen, *stored in scored.values_list(*columns):
        figures = Figures(*stored)
        if not figures.answers:
            [table] = tables_of([number])
            fresh = figures_of(edition, table)
            figures = fresh if isinstance(fresh, Figures) else Figures("")
        runs.append(StoredRun(number, file_name(number, suffix), team, is_baseline, task, phase, sent, chosen, figures))
    return sorted(runs, key=lambda run: (run.sent, run.number))


def runs_in(edition: Edition, team: Team, stage: Stage) -> list[StoredRun]:
    """The team's runs in play on one stage."""
    runs = stored_runs(edition, in_play().filter(team=team, task=stage.task.name))
    return [run for run in runs if stage.holds(run.phase)]


def tables_of(numbers: Sequence[int]) -> Iterator[Table]:
    """The files of these runs, in the order of their numbers."""
    for batch in batched(sorted(numbers), READ_AT_ONCE, strict=False):
        uploads = Upload.objects.filter(pk__in=batch).order_by("pk")
        for number, suffix, task, phase, packed in uploads.values_list(
            "pk", "suffix", "task", "phase", "content__packed"
        ):
            yield Table(file_name(number, suffix), task, phase, bytes(packed))


def choose(upload: Upload, stage: Stage) -> None:
    """Make this the run of its team that counts on its stage."""
    with writing():
        team = locked_team(upload.team_id)
        for other in team.uploads.filter(task=upload.task, chosen=True):
            if stage.holds(other.phase):
                team.uploads.filter(pk=other.pk).update(chosen=False)
        team.uploads.filter(pk=upload.pk, withdrawn=False).update(chosen=True)


def withdraw(by: Account, upload: Upload, why: str) -> None:
    """The run is kept, counts nowhere, and gives its quota back. If it was chosen, it is so again once reinstated."""
    with writing():
        team = locked_team(upload.team_id)
        team.uploads.filter(pk=upload.pk).update(withdrawn=True, why_withdrawn=why)
        log(by, ": ".join(filter(None, [f"withdrew run {upload.pk} of {team.name}", why])))


def reinstate(by: Account, upload: Upload, edition: Edition) -> None:
    """Undo a withdrawal, if the run is valid under the files that are now in force."""
    [table] = tables_of([upload.pk])
    if isinstance(fault := figures_of(edition, table), str):
        raise refuse(f"run {upload.pk} is not valid under the present files: {fault}", code="invalid-run")
    with writing():
        team = locked_team(upload.team_id)
        team.uploads.filter(pk=upload.pk).update(withdrawn=False, why_withdrawn="")
        log(by, f"reinstated run {upload.pk} of {team.name}")


def identical_runs(edition: Edition) -> list[list[Upload]]:
    """The groups of runs that predict the very same, and come from more than one team."""
    scores = Score.objects.filter(version=edition.score_key, upload__withdrawn=False)
    groups = scores.values("upload__task", "answers").annotate(teams=Count("upload__team", distinct=True))
    shared = {(group["upload__task"], group["answers"]) for group in groups.filter(teams__gt=1)}
    found: dict[tuple[str, str], list[Upload]] = {}
    alike = scores.filter(answers__in=[answers for _, answers in shared]).select_related("upload__team")
    for score in alike.order_by("upload__sent"):
        if (key := (score.upload.task, score.answers)) in shared:
            found.setdefault(key, []).append(score.upload)
    return list(found.values())
