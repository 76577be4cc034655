"""Tokens and links. Each is shown once, and the database has only its hash."""

import hashlib
import secrets
from datetime import timedelta

from django.utils import timezone

from sharedtask.core.errors import refuse
from sharedtask.server.records.models import Account, Link, Team, Token
from sharedtask.server.records.writing import log, writing

Purpose = Link.Purpose
LIFETIMES = {
    Purpose.SETUP: timedelta(days=1),
    Purpose.ORGANISER: timedelta(days=1),
    Purpose.RESET: timedelta(days=1),
    Purpose.INVITATION: timedelta(days=7),
}
RANDOM_BYTES = 32


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def new_token(team: Team, made_by: Account | None = None) -> str:
    """Its prefix keeps it from starting like an option."""
    secret = "st_" + secrets.token_urlsafe(RANDOM_BYTES)
    Token.objects.create(digest=digest_of(secret), team=team, made_by=made_by)
    return secret


def team_with_token(secret: str) -> Team | None:
    return Team.objects.filter(tokens__digest=digest_of(secret), tokens__revoked=False).first()


def new_link(purpose: Purpose, *, team: Team | None = None, account: Account | None = None) -> str:
    """The link's path. A team's or an account's earlier link stops working."""
    if team or account:
        spend_links(team=team, account=account)
    secret = secrets.token_urlsafe(RANDOM_BYTES)
    expires = timezone.now() + LIFETIMES[purpose]
    Link.objects.create(digest=digest_of(secret), purpose=purpose, team=team, account=account, expires=expires)
    return f"/link/{secret}/"


def spend_links(*, team: Team | None = None, account: Account | None = None) -> None:
    """End the links of one team, or of one account."""
    Link.objects.filter(team=team, account=account).update(spent=True)


def live_link(secret: str) -> Link | None:
    return Link.objects.filter(digest=digest_of(secret), spent=False, expires__gt=timezone.now()).first()


def spend(link: Link) -> None:
    """Refuse a second use. Each start prints a set-up link, and the first that is used ends them all."""
    same = Link.objects.filter(pk=link.pk)
    if link.purpose == Purpose.SETUP:
        same = Link.objects.filter(purpose=Purpose.SETUP)
    if not same.filter(spent=False).update(spent=True):
        raise refuse("this link has been used", code="spent-link")


def reset_link(by: object, account: Account) -> str:
    """The path at which the account gets a new password."""
    with writing():
        log(by, f"issued a reset link for {account.name}")
        return new_link(Purpose.RESET, account=account)
