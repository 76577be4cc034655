"""Registering, logging in and out, and changing a password."""

from functools import partial

from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.utils.http import url_has_allowed_host_and_scheme

from sharedtask.core.errors import refuse
from sharedtask.server.records import teams
from sharedtask.server.records.admitting import refusal, shut_out
from sharedtask.server.records.models import Account, Team
from sharedtask.server.web.fields import NewAccount, NewPassword, name_field, password_field
from sharedtask.server.web.markup import roughly
from sharedtask.server.web.page import Form, Forms, Page, Role
from sharedtask.server.web.throttling import remember_browser


def logged_in(request: HttpRequest, account: Account, response: HttpResponse) -> HttpResponse:
    """Start a new session, whatever the browser had."""
    request.session.flush()
    auth.login(request, account, settings.AUTHENTICATION_BACKENDS[-1])
    remember_browser(response, account)
    return response


def home_of(account: Account) -> str:
    if account.is_organiser:
        return "/organise/"
    return "/runs/" if account.team_id else "/team/"


class Register(Page):
    template = "register.html"
    section = "register"

    def forms(self) -> Forms:
        return {"register": NewAccount}

    def do_register(self, username: str, password: str) -> HttpResponse:
        account = teams.new_account(username, password)
        teams.save_named(account)
        return logged_in(self.request, account, self.done(f"Welcome, {account.name}.", home_of(account)))


class Credentials(Form):
    button = "Log in"
    blamed = "password"
    username = name_field("Your name", autocomplete="username")
    password = password_field("Password", "current-password")


class LogIn(Page):
    template = "login.html"
    section = "login"

    def forms(self) -> Forms:
        return {"login": Credentials}

    def do_login(self, username: str, password: str) -> HttpResponse:
        account = auth.authenticate(self.request, username=username, password=password)
        if getattr(self.request, "axes_locked_out", False):
            remedy = f"Wait {roughly(settings.AXES_COOLOFF_TIME)}, or use a browser that you have logged in with before"
            raise refusal(429, "there have been too many wrong passwords", remedy, code="throttled")
        if account is None:
            raise refuse("the name or the password is wrong", code="wrong-password")
        if not account.is_active:
            raise shut_out(Team.Status.BANNED)
        onward = self.request.GET.get("next", "")
        if not url_has_allowed_host_and_scheme(onward, allowed_hosts=None) or not onward.startswith("/"):
            onward = home_of(account)
        return logged_in(self.request, account, HttpResponseRedirect(onward))


class LogOut(Page):
    def get(self, request: HttpRequest) -> HttpResponseBase:
        return HttpResponseRedirect("/account/")

    def do_logout(self) -> HttpResponse:
        auth.logout(self.request)
        return self.done("You are logged out.", "/")


class ChangePassword(NewPassword):
    button = "Change the password"
    blamed = "current"
    field_order = ("current", "password")
    current = password_field("Current password", "current-password")


class OwnAccount(Page):
    role = Role.ACCOUNT
    template = "account.html"
    section = "account"

    def forms(self) -> Forms:
        return {"password": partial(ChangePassword, owner=self.account.name)}

    def do_password(self, current: str, password: str) -> HttpResponse:
        if not self.account.check_password(current):
            raise refuse("that is not your current password", code="wrong-password")
        teams.set_password(self.account, password)
        return logged_in(
            self.request, self.account, self.done("The password is changed. Other browsers are logged out.")
        )
