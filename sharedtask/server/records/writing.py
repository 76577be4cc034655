"""What every change needs: a transaction, a locked team, a line in the log, and a place for bytes."""

import hashlib
import threading
from collections.abc import Iterator, Sequence
from compression import zstd
from contextlib import contextmanager, nullcontext

from django.conf import settings
from django.db import OperationalError, transaction
from django.db.models import F

from sharedtask.server.records.models import Act, Content, Team

COMMAND_LINE = "the command line"
THE_FILES = "the task's files"
_turn = threading.RLock()


def check_database() -> None:
    """SQLite would go on writing to a file that has been deleted or replaced."""
    if settings.DATABASE_FILE is None:
        return
    try:
        is_in_place = settings.DATABASE_FILE.stat().st_ino == settings.DATABASE_INODE
    except OSError:
        is_in_place = False
    if not is_in_place:
        raise OperationalError("the database file has gone")


@contextmanager
def writing() -> Iterator[None]:
    """A transaction. With SQLite, threads queue here, since its own wait for a lock is a series of long sleeps."""
    with _turn if settings.DATABASE_FILE else nullcontext(), transaction.atomic():
        yield
        check_database()


def locked_team(number: int) -> Team:
    """The team as it now is. No other transaction can change it or its runs until this one ends."""
    Team.objects.filter(pk=number).update(revision=F("revision") + 1)
    return Team.objects.get(pk=number)


def lock_every_team() -> None:
    """Wait for the uploads that are under way, and hold back new ones."""
    list(Team.objects.select_for_update().order_by("pk").values_list("pk"))


def log(by: object, text: str, moves: Sequence[object] = ()) -> None:
    """Record an act. `by` is an account, or words for what else did it."""
    Act.objects.create(by=str(by), text=text, moves=list(moves))


def content_of(data: bytes) -> Content:
    """These bytes, ready for `keep`."""
    return Content(hashlib.sha256(data).hexdigest(), zstd.compress(data))


def keep(content: Content) -> Content:
    """Store it, unless the same bytes are there."""
    Content.objects.bulk_create([content], ignore_conflicts=True)
    return content


def bytes_of(digest: str) -> bytes:
    return zstd.decompress(Content.objects.get(pk=digest).packed)
