"""Sending a run to a server. It needs nothing of the server's own."""

import os
import time
from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import requests

from sharedtask.core.addresses import is_loopback
from sharedtask.core.document import Document, Report
from sharedtask.core.errors import Problem, SharedTaskError, count, refuse
from sharedtask.core.figures import figure
from sharedtask.core.files import PathLike, readable
from sharedtask.core.wording import Note, option
from sharedtask.reading.source import read_file

TIMEOUT = (10, 120)
SECONDS_BEFORE_RETRIES = (1, 3)


@dataclass(frozen=True, repr=False)
class Receipt(Report):
    """The server's word that it holds a run. `score` is None while scores are hidden. `reply` is all that it said."""

    id: int
    task: str
    score: float | None
    remaining: int
    is_new: bool
    notes: tuple[Note, ...]
    reply: Mapping[str, Any]

    def to_dict(self) -> dict[str, Any]:
        return dict(self.reply)

    def document(self) -> Document:
        opening = f"Run {self.id} for {self.task} is in"
        if not self.is_new:
            opening = f"These predictions for {self.task} came before, as run {self.id}, and use no quota"
        worth = "It is valid, and no score is shown"
        if self.score is not None:
            worth = f"Its {self.reply['metric']} is {figure(self.score)}"
        sentences = [opening, worth]
        if self.reply["counts"] is False:
            sentences.append("Another of your runs counts")
        return [". ".join([*sentences, f"You can send {count(self.remaining, 'more run')} now."])]


def submit(
    run: PathLike, *, server: str | None = None, token: str | None = None, task: str | None = None
) -> list[Receipt]:
    """Upload a file, with a receipt for each run in it. Without `task`, it is for whichever tasks it answers."""
    server = server or os.environ.get("SHAREDTASK_SERVER", "")
    token = (token or os.environ.get("SHAREDTASK_TOKEN", "")).strip()
    if not server or not token:
        needs = "it takes " + option("server") + " and " + option("token")
        raise refuse(needs, "Or set $SHAREDTASK_SERVER and $SHAREDTASK_TOKEN", code="no-server", usage=True)
    if not token.isascii() or not token.isprintable():
        raise refuse("the token has characters that no token has", "Copy it again", code="bad-token", usage=True)
    path = f"/api/tasks/{quote(task, safe='')}/runs" if task else "/api/runs"
    address = _origin(server) + path
    response = _post(address, token, readable(Path(run).name), read_file(run).data)
    if response.status_code == HTTPStatus.REQUEST_ENTITY_TOO_LARGE and "json" not in response.headers.get(
        "Content-Type", ""
    ):
        raise refuse(
            "is larger than the server takes", "Send only the ids and your answers", str(run), code="over-limit"
        )
    try:
        reply = response.json()
        if response.status_code not in (HTTPStatus.OK, HTTPStatus.CREATED):
            raise SharedTaskError(*map(_problem, reply["problems"]))
        return [_receipt(each) for each in ([reply] if task else reply["runs"])]
    except (ValueError, KeyError, TypeError) as error:
        cause = f"answered {response.status_code} {response.reason}, and gave no receipt"
        raise refuse(cause, "Check the address, or try again later", server, code="bad-reply") from error


def _origin(server: str) -> str:
    try:
        parts = urlsplit(server.strip())
        host = parts.hostname or ""
    except ValueError as error:
        raise refuse("is no address", file=server, code="no-https", usage=True) from error
    if not host or not (parts.scheme == "https" or (parts.scheme == "http" and is_loopback(host))):
        cause = "the token is sent only to an address that starts with https://, or to this machine"
        raise refuse(cause, file=server, code="no-https", usage=True)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


def _post(address: str, token: str, name: str, data: bytes) -> requests.Response:
    """The same predictions are stored once, so a request whose reply was lost is safe to repeat."""

    def with_token(request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {token}"
        return request

    pauses = list(SECONDS_BEFORE_RETRIES)
    with requests.Session() as session:
        session.trust_env = address.startswith("https")  # A proxy would see a plain request's token.
        while True:
            try:
                files = {"file": (name, data)}
                return session.post(address, files=files, auth=with_token, timeout=TIMEOUT, allow_redirects=False)
            except requests.exceptions.SSLError as error:
                raise refuse("has no certificate that can be trusted", file=address, code="untrusted-server") from error
            except requests.RequestException as error:
                if not pauses:
                    remedy = "Send it again later; if it did arrive, that uses no quota"
                    raise refuse("gave no answer", remedy, address, code="no-answer") from error
            time.sleep(pauses.pop(0))


def _problem(fields: Mapping[str, Any]) -> Problem:
    return Problem(fields["message"], code=fields["code"])


def _receipt(reply: Mapping[str, Any]) -> Receipt:
    notes = tuple(Note(text, code="from-the-server") for text in reply["notes"])
    return Receipt(reply["id"], reply["task"], reply["score"], reply["remaining"], reply["new"], notes, reply)
