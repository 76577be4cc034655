"""waitress, with each request timed as it arrives, and the application that it calls."""

import socket
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from django.core.handlers.wsgi import WSGIHandler
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server
from waitress.task import WSGITask
from waitress.utilities import InternalServerError
from whitenoise import WhiteNoise

from sharedtask.evaluator.reports.page import TEMPLATES
from sharedtask.server.live.site import Site
from sharedtask.server.rules.edition import Edition
from sharedtask.server.web.requests import RECEIVED, SITE

THREADS = 6
CONNECTIONS = 500
SPARE_BODY_BYTES = 16 * 2**20
"""A body this far past the limit is still read, so that its sender gets a message and not a broken connection."""


class _TimedRequest(HTTPRequestParser):
    """At a deadline, the wait for a free thread must not make an upload late."""

    last_byte: datetime

    def received(self, data: bytes) -> int:
        self.last_byte = datetime.now(UTC)
        try:
            return super().received(data)
        except OSError:  # A large body waits in a temporary file.
            self.error = InternalServerError("The server's disk is full. Nothing was stored, and no quota was used.")
            self.completed = True
            return len(data)


class _TimedTask(WSGITask):
    def get_environment(self) -> Any:
        assert isinstance(self.request, _TimedRequest)
        return {**super().get_environment(), RECEIVED: self.request.last_byte}


class _TimedChannel(HTTPChannel):
    parser_class = _TimedRequest
    task_class = _TimedTask


def server_for(site: Site, listener: socket.socket, **settings: Any) -> Any:
    """It takes no body that is far larger than the site's tasks need."""
    server: Any = create_server(
        _application(site),
        sockets=[listener],
        threads=THREADS,
        connection_limit=CONNECTIONS,
        asyncore_use_poll=True,
        ident="sharedtask",
        **settings,
    )
    server.channel_class = _TimedChannel

    def fit_the_limit(edition: Edition) -> None:
        server.adj.max_request_body_size = edition.size_limit + SPARE_BODY_BYTES

    fit_the_limit(site.edition)
    site.on_new_edition = fit_the_limit
    return server


def _application(site: Site) -> Callable[..., Any]:
    handler = WSGIHandler()

    def with_the_site(environ: dict[str, Any], start_response: Callable[..., Any]) -> Any:
        environ[SITE] = site
        return handler(environ, start_response)

    files = WhiteNoise(with_the_site, Path(__file__).parent / "web" / "static", prefix="static/")
    for name in ("page.css", "page.js"):
        files.add_file_to_dictionary(f"/static/{name}", str(TEMPLATES / name))
    application: Callable[..., Any] = files
    return application
