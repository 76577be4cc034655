"""A team's own page: forming it, inviting to it, its tokens, and the description of its system."""

from functools import partial

from django.http import HttpResponse

from sharedtask.core.errors import refuse
from sharedtask.server.records import secrets, teams
from sharedtask.server.records.models import Team
from sharedtask.server.records.writing import writing
from sharedtask.server.web.fields import name_field, terms_field, text_field, with_terms
from sharedtask.server.web.page import Context, Form, Forms, Page, Role

MOST_TOKENS = 20


class NewTeam(Form):
    button = "Form the team"
    blamed = "name"
    name = name_field("Team name", "It is shown on the leaderboard. A team may have one member.")


class Acceptance(Form):
    button = "Accept"
    terms = terms_field()


class Description(Form):
    button = "Save the description"
    description = text_field(
        "Your system", "Markdown. Only the organisers see it until the results are published.", required=False
    )


class TeamPage(Page):
    """A page whose actions are for the visitor's team."""

    role = Role.PARTICIPANT

    @property
    def team(self) -> Team:
        if self.account.team is None:
            raise refuse("you are in no team yet", code="no-team")
        return self.account.team


class OwnTeam(TeamPage):
    template = "team.html"
    section = "team"

    def context(self) -> Context:
        team = self.account.team
        if team is None:
            return {"team": None}
        return {
            "team": team,
            "members": team.members.order_by("key"),
            "tokens": team.tokens.filter(revoked=False).select_related("made_by").order_by("pk"),
            "may_leave": not team.uploads.exists(),
        }

    def forms(self) -> Forms:
        description = self.account.team.description if self.account.team else ""
        return {
            "found": with_terms(NewTeam, self.edition.terms),
            "accept": Acceptance,
            "describe": partial(Description, initial={"description": description}),
        }

    def do_found(self, name: str, terms: bool = False) -> HttpResponse:
        teams.found_team(self.account, name, accepted_terms=terms)
        return self.done("Your team is formed.")

    def do_accept(self, terms: bool) -> HttpResponse:
        with writing():
            Team.objects.filter(pk=self.team.pk).update(accepted_terms=terms)
        return self.done("Your team has accepted the terms.")

    def do_describe(self, description: str) -> HttpResponse:
        with writing():
            Team.objects.filter(pk=self.team.pk).update(description=description)
        return self.done("The description is saved.")

    def do_invite(self) -> HttpResponse:
        with writing():
            path = secrets.new_link(secrets.Purpose.INVITATION, team=self.team)
        return self.show(invitation=self.site.address + path)

    def do_token(self) -> HttpResponse:
        with writing():
            if self.team.tokens.filter(revoked=False).count() >= MOST_TOKENS:
                raise refuse(f"a team may have {MOST_TOKENS} tokens", "Revoke one first", code="over-limit")
            token = secrets.new_token(self.team, self.account)
        return self.show(token=token)

    def do_revoke(self) -> HttpResponse:
        token = self.picked(self.team.tokens.all())
        with writing():
            self.team.tokens.filter(pk=token.pk).update(revoked=True)
        return self.done(f"Token {token.pk} is revoked.")

    def do_leave(self) -> HttpResponse:
        if self.team.uploads.exists():
            raise refuse("your team has sent runs, so only an organiser can take you out of it", code="has-runs")
        teams.part(self.account)
        return self.done(f"You have left {self.team.name}.")
