"""What is said when a request fails: a page for a browser, and JSON for a program."""

import logging
import sys
from collections.abc import Callable
from http import HTTPStatus

from django import db
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from sharedtask.core.errors import Problem
from sharedtask.server.records.writing import check_database
from sharedtask.server.web.requests import site_of

NO_DATABASE = Problem(
    "the server cannot use its database, or its disk is full",
    "This used no quota. Tell the organisers, and try again later",
    code="no-database",
)
logger = logging.getLogger(__name__)


def failure(request: HttpRequest, status: int, *problems: Problem) -> HttpResponse:
    """It needs no database."""
    if request.path.startswith(("/api/", "/healthz")):
        listed = [{"code": each.code, "message": str(each), **each.to_dict()} for each in problems]
        response = JsonResponse({"error": str(problems[0]), "problems": listed}, status=status)
        if status == HTTPStatus.UNAUTHORIZED:
            response["WWW-Authenticate"] = "Bearer"
        return response
    context = {"edition": site_of(request).edition, "problem": problems[0], "status": HTTPStatus(status)}
    return render(request, "failure.html", context, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    cause = "the request is malformed, or is for an address that this site does not have"
    return failure(
        request, 400, Problem(cause, "Behind a proxy, the server must be told its public address", code="bad-request")
    )


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return failure(request, 403, Problem(str(exception), code="forbidden"))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return failure(request, 404, Problem("there is nothing at this address", code="not-found"))


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    remedy = "Go back, reload the page and send it again. The site needs cookies"
    return failure(request, 403, Problem("the form was out of date, and nothing was done", remedy, code="stale-form"))


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(sys.exception(), db.Error):
        return failure(request, 503, NO_DATABASE)
    remedy = "Tell the organisers. A run is safe to send again, since it never counts twice"
    return failure(request, 500, Problem("the server met a fault of its own", remedy, code="server-fault"))


class Guard:
    """Middleware that keeps replies out of caches, and answers plainly while the database is lost."""

    def __init__(self, respond: Callable[[HttpRequest], HttpResponse]) -> None:
        self._respond = respond

    def __call__(self, request: HttpRequest) -> HttpResponse:
        try:
            check_database()
        except db.Error as error:
            response = self._without_database(request, error)
        else:
            response = self._respond(request)
        response["Cache-Control"] = "private, no-cache"
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, db.Error):
            return self._without_database(request, error)
        return None

    def _without_database(self, request: HttpRequest, error: Exception) -> HttpResponse:
        logger.error("The database failed: %s", error)
        return failure(request, 503, NO_DATABASE)
