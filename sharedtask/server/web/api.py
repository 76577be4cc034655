"""The API. It takes a token and never a cookie, so it needs no guard against forged forms."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt

from sharedtask.core.errors import suggest
from sharedtask.server.records.admitting import Refusal, is_published, refusal, shut_out
from sharedtask.server.records.models import Team
from sharedtask.server.records.receipts import Receipt, receipts
from sharedtask.server.records.receiving import receive
from sharedtask.server.records.runs import runs_in
from sharedtask.server.records.secrets import team_with_token
from sharedtask.server.rules.edition import Edition
from sharedtask.server.web.boards import board_names, published_board
from sharedtask.server.web.failures import failure
from sharedtask.server.web.requests import received_at, site_of, uploaded

View = Callable[..., HttpResponse]


def endpoint(*methods: str) -> Callable[[View], View]:
    """A view for these methods, whose refusals become replies."""

    def decorate(view: View) -> View:
        @wraps(view)
        def answer(request: HttpRequest, **address: str) -> HttpResponse:
            try:
                if request.method not in methods:
                    raise refusal(405, f"this address takes {' or '.join(methods)}", code="wrong-method")
                return view(request, **address)
            except Refusal as error:
                return failure(request, error.status, *error.problems)

        return csrf_exempt(answer)

    return decorate


def _team_of(request: HttpRequest) -> Team:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    team = team_with_token(token.strip()) if scheme.casefold() == "bearer" else None
    if team is None:
        raise refusal(401, "the token is missing, wrong or revoked", "Make one on your team's page", code="bad-token")
    if team.status == Team.Status.BANNED:
        raise shut_out(Team.Status.BANNED)
    return team


def _check_task(edition: Edition, name: str) -> None:
    if name not in edition.tasks:
        raise refusal(404, f"there is no task {name!r} here", suggest(name, edition.tasks), code="unknown-name")


def _received(request: HttpRequest, edition: Edition, team: Team, task: str | None) -> tuple[list[dict[str, Any]], int]:
    """The receipts, and the status."""
    taken = receive(edition, team, task, uploaded(request), received_at(request))
    site_of(request).changed()
    status = 201 if any(receipt.is_new for receipt in taken) else 200
    return [receipt.to_dict() | {"new": receipt.is_new, "notes": receipt.notes} for receipt in taken], status


@endpoint("GET", "HEAD")
def health(request: HttpRequest) -> HttpResponse:
    """Healthy means that the database answers."""
    is_published()
    return JsonResponse({"status": "ok"})


@endpoint("POST")
def any_runs(request: HttpRequest) -> HttpResponse:
    runs, status = _received(request, site_of(request).edition, _team_of(request), None)
    return JsonResponse({"runs": runs}, status=status)


@endpoint("GET", "POST")
def runs(request: HttpRequest, name: str) -> HttpResponse:
    edition = site_of(request).edition
    team = _team_of(request)
    _check_task(edition, name)
    if request.method == "POST":
        [receipt], status = _received(request, edition, team, name)
        return JsonResponse(receipt, status=status)
    published = is_published()
    listed: list[Receipt] = []
    for stage in edition.stages[name]:
        listed += receipts(stage, team, runs_in(edition, team, stage), received_at(request), published=published)
    return JsonResponse({"runs": [receipt.to_dict() for receipt in listed]})


@endpoint("GET", "HEAD")
def board(request: HttpRequest, name: str) -> HttpResponse:
    boards = site_of(request).boards
    published = is_published()
    subject = boards.subject(name, request.GET.get("phase"), received_at(request), published=published)
    if subject is None:
        remedy = suggest(name, board_names(boards))
        if name in board_names(boards):
            remedy = "Its phase may not have begun"
        raise refusal(404, "there is no such board", remedy, code="unknown-name")
    shown = published_board(subject) or boards.shown(subject, published=published)
    return HttpResponse(shown.board.json, content_type="application/json")
