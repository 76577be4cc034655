"""Every run: withdrawing one, those that are identical, and adding baselines."""

from functools import partial
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from sharedtask.core.document import printable
from sharedtask.core.errors import SharedTaskError, listing
from sharedtask.evaluator.reports.results import score_text
from sharedtask.server.records.admitting import Refusal
from sharedtask.server.records.baselines import add_baseline
from sharedtask.server.records.models import Upload
from sharedtask.server.records.runs import identical_runs, reinstate, stored_runs, withdraw
from sharedtask.server.rules.edition import Edition
from sharedtask.server.web.fields import name_field
from sharedtask.server.web.markup import sentence
from sharedtask.server.web.organisers.overview import OrganisersPage
from sharedtask.server.web.page import Context, Form, Forms
from sharedtask.server.web.requests import uploaded
from sharedtask.server.web.runs import Sending
from sharedtask.submissions.intake.names import team_key

LONGEST_REASON = 300


def _scores(edition: Edition, uploads: list[Upload]) -> dict[int, tuple[str, str]]:
    """Each run's interim and final score, as text. A withdrawn run has none."""
    in_play = {upload.pk: upload for upload in uploads if not upload.withdrawn}
    scores = {}
    for run in stored_runs(edition, Upload.objects.filter(pk__in=in_play)):
        if stage := edition.stage_of(run.task, run.phase):
            scores[run.number] = (
                score_text(stage.metric, run.figures.interim),
                score_text(stage.metric, run.figures.final),
            )
    return scores


class Runs(OrganisersPage):
    template = "organisers/runs.html"

    def context(self) -> Context:
        uploads = Upload.objects.select_related("team").order_by("-pk")
        team = printable(self.request.GET.get("team", ""))
        if team:
            uploads = uploads.filter(team__key__contains=team_key(team))
        page = self.paged(uploads)
        return {"uploads": page, "scores": _scores(self.edition, list(page)), "wanted": team}


class Withdrawing(Form):
    button = "Withdraw the run"
    why = forms.CharField(label="Reason", help_text="The team sees it.", max_length=LONGEST_REASON)


class OneRun(OrganisersPage):
    template = "organisers/run.html"

    def find(self, **address: Any) -> None:
        self.upload = get_object_or_404(Upload.objects.select_related("team"), pk=address["number"])

    def context(self) -> Context:
        return {"upload": self.upload, "scores": _scores(self.edition, [self.upload]).get(self.upload.pk)}

    def forms(self) -> Forms:
        return {"withdraw": Withdrawing}

    def do_withdraw(self, why: str) -> HttpResponse:
        withdraw(self.account, self.upload, why)
        return self.done("The run is withdrawn. It is kept, and its quota is given back.")

    def do_reinstate(self) -> HttpResponse:
        reinstate(self.account, self.upload, self.edition)
        return self.done("The run counts again.")


class Identical(OrganisersPage):
    template = "organisers/identical.html"

    def context(self) -> Context:
        return {"groups": self.paged(identical_runs(self.edition))}


class NewBaseline(Sending):
    button = "Add the baseline"
    name = name_field("Name on the board")

    def __init__(self, *arguments: Any, edition: Edition, **options: Any) -> None:
        super().__init__(*arguments, edition=edition, **options)
        self.fields["file"].label = "Its run"
        self.fields["file"].help_text = ""
        phases = edition.phase_names
        if len(phases) > 1:
            help_text = "It also stands in any other phase that scores the same items."
            self.fields["phase"] = forms.ChoiceField(choices=[(name, name) for name in phases], help_text=help_text)
        self.order_fields(["name"])

    def field_at_fault(self, error: SharedTaskError) -> str:
        return "file" if isinstance(error, Refusal) else "name"


class Baselines(OrganisersPage):
    template = "organisers/baselines.html"

    def context(self) -> Context:
        uploads = list(Upload.objects.filter(team__is_baseline=True).select_related("team").order_by("-pk"))
        return {"uploads": uploads, "scores": _scores(self.edition, uploads)}

    def forms(self) -> Forms:
        return {"add": partial(NewBaseline, edition=self.edition, initial={"phase": self.latest_stage.name})}

    def do_add(self, name: str, file: object, task: str = "", phase: str = "") -> HttpResponse:
        edition = self.edition
        tasks = [task] if task else edition.tasks
        stages = [edition.stage_of(each, phase) or edition.latest_stage(each, self.now) for each in tasks]
        added = add_baseline(self.account, edition, name, stages, uploaded(self.request), self.now)
        sentences = [f"the baseline is on the board of {listing(sent.stage.task.name for sent in added)}"]
        sentences += [note for note in added[0].run.notes if note.code == "unread-answers"]
        return self.done(" ".join(map(sentence, sentences)))
