"""A backup is one SQLite file, whichever database the site has. So every later release can migrate and open it."""

import sqlite3
from contextlib import closing
from itertools import batched
from pathlib import Path

from django.core.management.color import no_style
from django.db import connections, transaction

from sharedtask.core.errors import refuse
from sharedtask.server.records.models import TABLES
from sharedtask.server.records.writing import COMMAND_LINE, log

ROWS_AT_ONCE = 200


def copy_site(source: str, target: str) -> None:
    """Every row, from one moment, into a migrated database that has none. Sessions are left behind."""
    with transaction.atomic(source), transaction.atomic(target):
        if connections[source].vendor == "postgresql":
            connections[source].cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        if any(table._default_manager.using(target).exists() for table in TABLES):
            raise refuse(
                "the database holds a site already, and is kept", "Give an empty one", code="would-replace-site"
            )
        for table in TABLES:
            rows = table._default_manager.using(source).iterator(ROWS_AT_ONCE)
            for batch in batched(rows, ROWS_AT_ONCE, strict=False):
                table._default_manager.using(target).bulk_create(batch)
        for statement in connections[target].ops.sequence_reset_sql(no_style(), TABLES):
            connections[target].cursor().execute(statement)


def snapshot_sqlite(database: Path, target: Path) -> None:
    """SQLite's own copy holds up no upload, where a transaction of ours would."""
    with closing(sqlite3.connect(database)) as source:
        source.execute("VACUUM INTO ?", [str(target)])
    with closing(sqlite3.connect(target)) as copy, copy:
        copy.execute("PRAGMA secure_delete = ON")
        copy.execute("DELETE FROM django_session")


def restore_site(name: str) -> None:
    """From the backup that is open as `other`."""
    with transaction.atomic():
        copy_site("other", "default")
        log(COMMAND_LINE, f"restored the site from {name}")
