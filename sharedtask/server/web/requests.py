"""What a request carries, and the replies that are not pages."""

from datetime import datetime

from django.contrib import auth
from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

from sharedtask.reading.source import Blob
from sharedtask.server.live.site import Site
from sharedtask.server.records.admitting import refusal
from sharedtask.server.records.models import Account

SITE = "sharedtask.site"
RECEIVED = "sharedtask.received"


def site_of(request: HttpRequest) -> Site:
    site: Site = request.META[SITE]
    return site


def received_at(request: HttpRequest) -> datetime:
    """When its last byte arrived."""
    moment: datetime = request.META[RECEIVED]
    return moment


def account_of(request: HttpRequest) -> Account | None:
    """Who is logged in. The members of a banned team are not."""
    user = auth.get_user(request)
    if isinstance(user, Account) and user.is_active:
        return user
    return None


def uploaded(request: HttpRequest) -> Blob:
    """The one file in the field `file`."""
    files = request.FILES.getlist("file")
    if len(files) != 1:
        cause = "an upload has exactly one file, in the multipart field `file`"
        raise refusal(422, cause, "Several runs go in a zip", code="no-file")
    return Blob(files[0].name or "upload", files[0].read())


def attachment(content: bytes, name: str) -> HttpResponse:
    """A file that no browser opens as a page."""
    response = HttpResponse(content, content_type="application/octet-stream")
    response["Content-Disposition"] = content_disposition_header(True, name) or "attachment"
    return response
