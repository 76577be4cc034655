"""Whose failed logins are counted together.

A browser that has logged in to an account before has a count of its own. So a rival who guesses at the account, even
from the same network, holds up only browsers that are new to it.
"""

import ipaddress
import secrets
from collections.abc import Mapping
from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from sharedtask.server.records.models import Account
from sharedtask.server.records.secrets import digest_of
from sharedtask.submissions.intake.names import team_key

REMEMBERED_FOR = timedelta(days=365)
IPV6_NETWORK_BITS = 64


def _cookie_name(key: str) -> str:
    """Each account has its own, since people share computers."""
    return f"known-{digest_of(key)[:16]}"


def remember_browser(response: HttpResponse, account: Account) -> None:
    response.set_signed_cookie(
        _cookie_name(account.key),
        secrets.token_hex(),
        max_age=REMEMBERED_FOR,
        path=settings.LOGIN_URL,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def attempt_key(request: HttpRequest, credentials: Mapping[str, str] | None = None) -> str:
    """What django-axes takes for the user's name."""
    key = team_key(request.POST.get("username", ""))
    browser = request.get_signed_cookie(_cookie_name(key), None, max_age=REMEMBERED_FOR)
    return digest_of(f"{key} {browser or _network(request)}")


def _network(request: HttpRequest) -> str:
    """One person has a whole network of IPv6 addresses."""
    try:
        address = ipaddress.ip_address(request.META["REMOTE_ADDR"])
    except ValueError:
        return ""
    if isinstance(address, ipaddress.IPv4Address) or address.ipv4_mapped:
        return str(address)
    return str(ipaddress.ip_network((int(address), IPV6_NETWORK_BITS), strict=False))
