"""Starting a site: where it listens, and what it tells the organiser."""

import signal
import socket
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

from sharedtask.core.addresses import is_loopback
from sharedtask.core.errors import refuse
from sharedtask.core.files import PathLike
from sharedtask.server.rules.definition import read_definition
from sharedtask.server.rules.edition import Edition
from sharedtask.server.state import State, open_state
lazy from sharedtask.server.listener import server_for
lazy from sharedtask.server.live.site import Site
lazy from sharedtask.server.records.models import Account, Link
lazy from sharedtask.server.records.secrets import new_link

HSTS_SECONDS = 365 * 24 * 3600
LOOPBACK_NAMES = ["localhost", "127.0.0.1", "[::1]"]


@dataclass(frozen=True)
class Listening:
    """`url` is the HTTPS address of a proxy in front, and `proxy` the address that its requests come from."""

    host: str = "127.0.0.1"
    port: int = 8000
    url: str = ""
    proxy: str = "127.0.0.1"

    def __post_init__(self) -> None:
        if not self.url and not is_loopback(self.host):
            remedy = "Put an HTTPS proxy in front, and give its address as --url https://NAME"
            raise refuse(
                f"on {self.host}, passwords would cross the network in the clear", remedy, code="no-https", usage=True
            )
        parts = urlsplit(self.url)
        is_plain = (
            parts.scheme == "https" and parts.hostname and not (parts.path.strip("/") or parts.query or parts.username)
        )
        if self.url and not is_plain:
            raise refuse("--url must be like https://NAME, with no path", code="no-https", usage=True)

    @property
    def django_settings(self) -> dict[str, Any]:
        if not self.url:
            names = {f"{name}_COOKIE_NAME": f"{name.lower()}-{self.port}" for name in ("SESSION", "CSRF")}
            return {"ALLOWED_HOSTS": [*LOOPBACK_NAMES, self.host], **names}  # Ports share their cookies.
        return {
            "ALLOWED_HOSTS": [urlsplit(self.url).hostname, *LOOPBACK_NAMES, self.host],
            "CSRF_TRUSTED_ORIGINS": [self.url.rstrip("/").casefold()],
            "SESSION_COOKIE_NAME": "__Host-session",
            "CSRF_COOKIE_NAME": "__Host-csrf",
            "SESSION_COOKIE_SECURE": True,
            "CSRF_COOKIE_SECURE": True,
            "SECURE_HSTS_SECONDS": HSTS_SECONDS,
        }

    @property
    def waitress_settings(self) -> dict[str, Any]:
        if not self.url:
            return {}
        return {"url_scheme": "https", "trusted_proxy": self.proxy, "trusted_proxy_headers": "x-forwarded-for"}

    def bound(self) -> socket.socket:
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            return socket.create_server((self.host, self.port), family=family)
        except OSError as error:
            cause = f"cannot listen on {self.host}, port {self.port}: {error.strerror}"
            raise refuse(cause, "Give another --port", code="cannot-listen") from error


def serve(
    task: PathLike | None,
    state: State,
    listening: Listening,
    say: Callable[[str], None],
    prepare: Callable[[Site], None] = lambda site: None,
) -> None:
    """Until the process is stopped. `prepare` may fill the site before it opens."""
    listener = listening.bound()
    port = listener.getsockname()[1]
    if task and state.is_new and not state.url:  # A mistake in the task must leave no folder behind.
        Edition(read_definition(task))
    open_state(state, create=task is not None, **replace(listening, port=port).django_settings)
    host = f"[{listening.host}]" if ":" in listening.host else listening.host
    site = Site(task, listening.url.rstrip("/") or f"http://{host}:{port}")
    server = server_for(site, listener, **listening.waitress_settings)
    prepare(site)
    for line in _greeting(site, state):
        say(line)
    site.start()
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit())
    server.run()


def _greeting(site: Site, state: State) -> Iterable[str]:
    if site.fault:
        yield f"The task's files cannot be used, so the last good ones are in force: {site.fault}"
    if fault := site.edition.definition.kit_fault:
        yield f"Teams get no kit until this is mended: {fault}"
    if not Account.objects.filter(is_organiser=True).exists():
        yield f"To become the first organiser, open {site.address}{new_link(Link.Purpose.SETUP)}"
    yield f"The state is in {state.folder}"
    yield f"Serving {site.edition.title} at {site.address}/ (Ctrl-C stops it)"
