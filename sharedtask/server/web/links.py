"""Following a secret link: to set up, to become an organiser, to join a team, or to reset a password."""

from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase

from sharedtask.core.errors import Problem
from sharedtask.server.records import teams
from sharedtask.server.records.models import Link, Team
from sharedtask.server.records.secrets import Purpose, live_link
from sharedtask.server.records.writing import writing
from sharedtask.server.web.accounts import home_of, logged_in
from sharedtask.server.web.failures import failure
from sharedtask.server.web.fields import NewAccount, NewPassword, with_terms
from sharedtask.server.web.page import Context, Form, Forms, Page

DEAD_LINK = Problem("this link has been used, or has expired", "Ask whoever sent it for a new one", code="spent-link")


class LinkPage(Page):
    template = "link.html"
    link: Link

    def find(self, **address: Any) -> None:
        self.link = address["link"]

    def context(self) -> Context:
        return {"link": self.link}


class NewOrganiser(LinkPage):
    def forms(self) -> Forms:
        return {"accept": NewAccount}

    def do_accept(self, username: str, password: str) -> HttpResponse:
        account = teams.new_account(username, password)
        teams.add_organiser(account, self.link)
        return logged_in(self.request, account, self.done("You are an organiser of this site.", home_of(account)))


class Reset(LinkPage):
    def forms(self) -> Forms:
        return {"accept": partial(NewPassword, owner=str(self.link.account))}

    def do_accept(self, password: str) -> HttpResponse:
        account = self.link.account
        assert account is not None
        teams.set_password(account, password, self.link)
        return logged_in(self.request, account, self.done("Your new password is set.", home_of(account)))


class Joining(Form):
    button = "Join the team"


class Invitation(LinkPage):
    """Someone with no account makes one as they join."""

    def forms(self) -> Forms:
        return {"accept": with_terms(Joining if self.visitor else NewAccount, self.edition.terms)}

    def do_accept(self, username: str = "", password: str = "", terms: bool = False) -> HttpResponse:
        team: Team | None = self.link.team
        assert team is not None
        account = self.visitor or teams.new_account(username, password)
        with writing():
            if self.visitor is None:
                teams.save_named(account)
            teams.join(account, team)
        return logged_in(self.request, account, self.done(f"You have joined {team.name}.", "/team/"))


PAGES: dict[str, type[LinkPage]] = {
    Purpose.SETUP: NewOrganiser,
    Purpose.ORGANISER: NewOrganiser,
    Purpose.RESET: Reset,
    Purpose.INVITATION: Invitation,
}


def follow(request: HttpRequest, secret: str) -> HttpResponseBase:
    """Opening a link does not use it up, since mail and chat programs open links to preview them."""
    link = live_link(secret)
    if link is None:
        return failure(request, 404, DEAD_LINK)
    return PAGES[link.purpose].as_view()(request, link=link)
