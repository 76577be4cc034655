"""The accounts: organisers, and everyone who has registered."""

from django.http import HttpResponse

from sharedtask.server.records import secrets, teams
from sharedtask.server.records.models import Account
from sharedtask.server.records.writing import log, writing
from sharedtask.server.web.organisers.overview import OrganisersPage
from sharedtask.server.web.page import Context


class People(OrganisersPage):
    template = "organisers/people.html"

    def context(self) -> Context:
        accounts = Account.objects.select_related("team").order_by("key")
        return {
            "organisers": accounts.filter(is_organiser=True),
            "participants": self.paged(accounts.filter(is_organiser=False)),
        }

    def do_invite(self) -> HttpResponse:
        with writing():
            path = secrets.new_link(secrets.Purpose.ORGANISER)
            log(self.account, "issued a link for a new organiser")
        return self.show_link("Whoever opens this becomes an organiser. It works once, within a day.", path)

    def do_reset(self) -> HttpResponse:
        return self.show_reset_link(self.picked(Account.objects.all()))

    def do_dismiss(self) -> HttpResponse:
        account = self.picked(Account.objects.filter(is_organiser=True))
        teams.dismiss(self.account, account)
        return self.done(f"{account.name} is no longer an organiser. Unused organiser and reset links have ended.")
