"""What every page has: who may see it, its forms, and the actions that its buttons name."""

from collections.abc import Callable
from enum import Enum, auto
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import get_object_or_404, render
from django.views import View

from sharedtask.core.errors import SharedTaskError
from sharedtask.server.records.admitting import Refusal, is_published
from sharedtask.server.records.models import Account
from sharedtask.server.web.markup import sentence
from sharedtask.server.web.requests import account_of, received_at, site_of

Context = dict[str, Any]
Forms = dict[str, Callable[..., "Form"]]


class Role(Enum):
    ANYONE = auto()
    ACCOUNT = auto()
    PARTICIPANT = auto()
    ORGANISER = auto()


class Form(forms.Form):
    """If its action is refused, the message goes beside the field that is `blamed`."""

    button = "Save"
    blamed: str | None = None

    def field_at_fault(self, error: SharedTaskError) -> str | None:
        return self.blamed


class Page(View):
    """A POST names an `action`. The method `do_ACTION` gets what was typed into the form of that name, if any."""

    role = Role.ANYONE
    template = ""
    section = ""

    def dispatch(self, request: HttpRequest, *arguments: Any, **address: Any) -> HttpResponseBase:
        self.site = site_of(request)
        self.boards = self.site.boards
        self.edition = self.boards.edition
        self.now = received_at(request)
        self.visitor = account_of(request)
        if self.role is not Role.ANYONE and self.visitor is None:
            if request.method == "POST":
                messages.error(request, "You were logged out, so nothing was sent. Log in, and do it again.")
            return redirect_to_login(request.get_full_path())
        if self.role is Role.ORGANISER and not self.account.is_organiser:
            raise PermissionDenied("this page is for the organisers")
        if self.role is Role.PARTICIPANT and self.account.is_organiser:
            raise PermissionDenied("organisers see every score, so they are in no team")
        self.published = is_published()
        self.find(**address)
        return super().dispatch(request)

    @property
    def account(self) -> Account:
        """The visitor, on a page that needs one."""
        assert self.visitor is not None
        return self.visitor

    def find(self, **address: Any) -> None:
        """Look up what the address names."""

    def context(self) -> Context:
        return {}

    def forms(self) -> Forms:
        """What makes the form of each action that has one."""
        return {}

    def get(self, request: HttpRequest) -> HttpResponseBase:
        return self.show()

    def post(self, request: HttpRequest) -> HttpResponseBase:
        action = request.POST.get("action", "")
        act: Callable[..., HttpResponseBase] | None = getattr(self, f"do_{action}", None)
        if act is None:
            return self.http_method_not_allowed(request)
        form = None
        if make := self.forms().get(action):
            form = make(request.POST, request.FILES, auto_id=f"{action}-%s")
            if not form.is_valid():
                return self.show(400, {action: form})
        try:
            response = act(**form.cleaned_data) if form else act()
        except SharedTaskError as error:
            return self._refused(error, action, form)
        self.site.changed()
        return response

    def _refused(self, error: SharedTaskError, action: str, form: Form | None) -> HttpResponse:
        status = error.status if isinstance(error, Refusal) else 400
        texts = [str(each) if each.file else sentence(each) for each in error.problems]
        if form is None:
            return self.show(status, alerts=texts)
        for text in texts:
            form.add_error(form.field_at_fault(error), text)
        return self.show(status, {action: form})

    def show(self, status: int = 200, filled: dict[str, Form] | None = None, **more: Any) -> HttpResponse:
        """The page, with the forms that were `filled` in."""
        blank = {action: make(auto_id=f"{action}-%s") for action, make in self.forms().items()}
        shared = {
            "edition": self.edition,
            "address": self.site.address,
            "visitor": self.visitor,
            "section": self.section,
            "now": self.now,
            "published": self.published,
            "messages": messages.get_messages(self.request),
            "forms": blank | (filled or {}),
            "has_errors": status >= 400,
        }
        return render(self.request, self.template, shared | self.context() | more, status=status)

    def done(self, text: str, to: str = "") -> HttpResponse:
        """Say what was done, on this page or another."""
        messages.success(self.request, text)
        return HttpResponseRedirect(to or self.request.get_full_path())

    def picked[Row: Model](self, among: QuerySet[Row]) -> Row:
        """The row whose button was pressed."""
        try:
            number = int(self.request.POST.get("id", ""))
        except ValueError as error:
            raise Http404 from error
        return get_object_or_404(among, pk=number)
