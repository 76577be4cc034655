"""What needs an organiser's attention, the announcements, and the log."""

from textwrap import shorten
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from sharedtask.server.records import secrets, teams
from sharedtask.server.records.models import Account, Act, Announcement, Team
from sharedtask.server.records.results import is_current, published_results
from sharedtask.server.records.runs import identical_runs, in_play
from sharedtask.server.records.writing import THE_FILES, log, writing
from sharedtask.server.rules.stages import Stage
from sharedtask.server.web.fields import text_field
from sharedtask.server.web.page import Context, Form, Forms, Page, Role
from sharedtask.submissions.intake.names import team_key

ROWS_ON_A_PAGE = 100
CHARACTERS_LOGGED = 80


class OrganisersPage(Page):
    role = Role.ORGANISER
    section = "organise"

    def paged(self, rows: Any) -> Any:
        """The page of these rows that the address asks for."""
        return Paginator(rows, ROWS_ON_A_PAGE).get_page(self.request.GET.get("page"))

    def show_link(self, text: str, path: str) -> HttpResponse:
        """The page, with a secret link that is shown only this once."""
        return self.show(secret=(text, self.site.address + path))

    def show_reset_link(self, account: Account) -> HttpResponse:
        path = secrets.reset_link(self.account, account)
        return self.show_link(f"Send this to {account.name}. It works once, within a day.", path)

    @property
    def latest_stage(self) -> Stage:
        """That of the first task, whose phase the forms offer first."""
        return self.edition.latest_stage(next(iter(self.edition.tasks)), self.now)


class Announcing(Form):
    button = "Post"
    text = text_field("Announcement", "Markdown. It is shown to everyone, at the top of the front page.", required=True)


class Dashboard(OrganisersPage):
    template = "organisers/dashboard.html"

    def context(self) -> Context:
        results = published_results()
        keys = set(Team.objects.exclude(status=Team.Status.MERGED).values_list("key", flat=True))
        named = {name for task in self.edition.tasks.values() for name in task.teams}
        return {
            "unknown_teams": sorted(name for name in named if team_key(name) not in keys),
            "site": self.site,
            "pending": Team.objects.filter(status=Team.Status.PENDING).exclude(members=None).order_by("pk"),
            "teams": Team.objects.filter(status=Team.Status.APPROVED, is_baseline=False).count(),
            "runs": in_play().count(),
            "identical": len(identical_runs(self.edition)),
            "change": Act.objects.filter(by=THE_FILES).order_by("pk").last(),
            "results_are_outdated": results is not None and not is_current(results, self.edition),
            "announcements": Announcement.objects.filter(retracted=False).order_by("-pk"),
        }

    def forms(self) -> Forms:
        return {"announce": Announcing}

    def do_approve(self) -> HttpResponse:
        team = self.picked(Team.objects.filter(status=Team.Status.PENDING))
        teams.set_status(self.account, team.pk, Team.Status.APPROVED)
        return self.done(f"{team.name} is approved.")

    def do_announce(self, text: str) -> HttpResponse:
        with writing():
            Announcement.objects.create(text=text)
            log(self.account, f"announced: {shorten(text, CHARACTERS_LOGGED)}")
        return self.done("The announcement is on the front page.")

    def do_retract(self) -> HttpResponse:
        announcement = self.picked(Announcement.objects.all())
        with writing():
            Announcement.objects.filter(pk=announcement.pk).update(retracted=True)
            log(self.account, f"took down the announcement: {shorten(announcement.text, CHARACTERS_LOGGED)}")
        return self.done("The announcement is taken down.")

    def do_reread(self) -> HttpResponse:
        self.site.read_again()
        return self.done("The files are being read again.")


class Log(OrganisersPage):
    template = "organisers/log.html"

    def context(self) -> Context:
        return {"acts": self.paged(Act.objects.order_by("-pk"))}


class Moves(OrganisersPage):
    """What one change of the files did to the boards."""

    template = "organisers/moves.html"

    def find(self, **address: Any) -> None:
        self.act = get_object_or_404(Act, pk=address["number"])

    def context(self) -> Context:
        return {"act": self.act}
