"""A team's runs: sending one, choosing one, and the downloads."""

from datetime import datetime
from functools import partial
from typing import Any, NamedTuple

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import get_object_or_404

from sharedtask.core.errors import Problem, SharedTaskError, refuse
from sharedtask.server.records.admitting import check_entitled, is_open_to, open_stage, quota_left, refusal
from sharedtask.server.records.models import Team, Upload
from sharedtask.server.records.receipts import Receipt, receipts
from sharedtask.server.records.receiving import receive
from sharedtask.server.records.runs import choose, file_name, in_play, runs_in
from sharedtask.server.records.writing import bytes_of
from sharedtask.server.rules.edition import Edition
from sharedtask.server.rules.quota import Quota
from sharedtask.server.rules.stages import Stage, next_opening
from sharedtask.server.web.failures import failure
from sharedtask.server.web.page import Context, Form, Forms, Page, Role
from sharedtask.server.web.requests import attachment, uploaded
from sharedtask.server.web.team import TeamPage


class Sending(Form):
    button = "Upload"
    blamed = "file"
    file = forms.FileField(
        label="Your run", error_messages={"required": "Choose a file.", "empty": "The file is empty."}
    )

    def __init__(self, *arguments: Any, edition: Edition, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["file"].widget.attrs["data-most-bytes"] = edition.size_limit
        self.fields["file"].help_text = "CSV, TSV, JSON, Excel or a zip. A file with a fault uses no quota."
        if len(edition.tasks) > 1:
            choices = [("", "Whichever the file answers"), *((name, name) for name in edition.tasks)]
            self.fields["task"] = forms.ChoiceField(label="Task", required=False, choices=choices)


class Ledger(NamedTuple):
    """A team's runs on one stage, and what it may still do there."""

    stage: Stage
    receipts: list[Receipt]
    quota: Quota
    is_open: bool
    closes: datetime | None


def why_not_entitled(edition: Edition, team: Team) -> Problem | None:
    try:
        check_entitled(edition, team)
    except SharedTaskError as error:
        return error.problems[0]
    return None


class OwnRuns(TeamPage):
    template = "runs.html"
    section = "runs"

    def get(self, request: HttpRequest) -> HttpResponseBase:
        if self.account.team is None:
            return HttpResponseRedirect("/team/")
        return self.show()

    def post(self, request: HttpRequest) -> HttpResponseBase:
        if self.account.team is None:
            return failure(request, 403, Problem("you are in no team yet", "Form or join one first", code="no-team"))
        return super().post(request)

    def forms(self) -> Forms:
        return {"send": partial(Sending, edition=self.edition)}

    def context(self) -> Context:
        uploads = self.team.uploads.order_by("-pk")
        begun = [stage for stage in self.edition.every_stage if stage.has_begun(self.now)]
        ledgers = [ledger for ledger in map(self._ledger, begun) if ledger.is_open or ledger.receipts]
        return {
            "team": self.team,
            "hindrance": why_not_entitled(self.edition, self.team),
            "ledgers": sorted(ledgers, key=lambda ledger: not ledger.is_open),
            "has_a_kit": bool(begun),
            "next_opening": next_opening(self.edition.every_stage, self.now),
            "names": dict(uploads.values_list("pk", "name")),
            "withdrawn": uploads.filter(withdrawn=True),
        }

    def _ledger(self, stage: Stage) -> Ledger:
        team = self.team
        runs = runs_in(self.edition, team, stage)
        listed = receipts(stage, team, runs, self.now, published=self.published)
        quota = quota_left(stage, team, runs, self.now)
        is_open = stage is open_stage(self.edition, stage.task.name, team, self.now, published=self.published)
        return Ledger(stage, listed[::-1], quota, is_open, stage.closes_for(team.name, team.grant_in(stage)))

    def do_send(self, file: object, task: str = "") -> HttpResponse:
        """The receipt is the reply itself. Reloading it sends the same predictions again, which does no harm."""
        return self.show(received=receive(self.edition, self.team, task or None, uploaded(self.request), self.now))

    def do_choose(self) -> HttpResponse:
        upload = self.picked(in_play().filter(team=self.team))
        check_entitled(self.edition, self.team)
        stage = self.edition.stage_of(upload.task, upload.phase)
        if stage is None or stage.task.ranking.run != "chosen":
            raise refuse("in this task the rules say which run counts", code="no-choice")
        if not is_open_to(stage, self.team, self.now, published=self.published):
            raise refusal(403, "the phase has closed, and the choice with it", code="closed")
        choose(upload, stage)
        return self.done(f"Run {upload.pk} is your final run for {upload.task}.")


class RunFile(Page):
    """For the team that sent it and the organisers. To anyone else there is no such run."""

    role = Role.ACCOUNT

    def find(self, **address: Any) -> None:
        uploads = Upload.objects.all()
        if not self.account.is_organiser:
            uploads = uploads.filter(team__members=self.account)
        self.upload = get_object_or_404(uploads, pk=address["number"])

    def get(self, request: HttpRequest) -> HttpResponseBase:
        return attachment(bytes_of(self.upload.content_id), file_name(self.upload.pk, self.upload.suffix))


class Kit(Page):
    """The items of each task's open phase, or else of its last. Organisers can look at the first before it opens."""

    role = Role.ACCOUNT

    def get(self, request: HttpRequest) -> HttpResponseBase:
        edition = self.edition
        stages = self._stages()
        if problem := self._why_not(stages):
            return failure(request, 403, problem)
        keys = tuple((stage.task.name, stage.split.name) for stage in stages)
        return attachment(edition.kit(keys), f"{edition.loaded.name}-kit.zip")

    def _why_not(self, stages: list[Stage]) -> Problem | None:
        team = self.account.team
        if team is None and not self.account.is_organiser:
            return Problem("the kit is for teams", "Form or join one first", code="no-team")
        if team and (problem := why_not_entitled(self.edition, team)):
            return problem
        if not stages:
            return Problem("the kit comes when the first phase opens", code="closed")
        if self.edition.definition.kit_fault:
            return Problem("the kit is not ready", "The organisers' page says why", code="no-kit")
        return None

    def _stages(self) -> list[Stage]:
        team = self.account.team
        stages = []
        for name in self.edition.tasks:
            stage = team and open_stage(self.edition, name, team, self.now, published=self.published)
            stages.append(stage or self.edition.latest_stage(name, self.now))
        return [stage for stage in stages if self.account.is_organiser or stage.has_begun(self.now)]
