"""Where a site keeps its database and its key, and opening them. Django is set up here, once for a process."""

import secrets
import sqlite3
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import dj_database_url
import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connections
from django.db.migrations.loader import MigrationLoader

from sharedtask.core.errors import refuse
from sharedtask.core.files import PathLike
from sharedtask.core.locks import locked
from sharedtask.organising.destinations import check_private_destination
from sharedtask.server import settings as common
from sharedtask.tasks.catalog import file_of
from sharedtask.tasks.data.store import data_home
from sharedtask.tasks.index import BUILTIN

DATABASE_FILE = "database.sqlite3"
KEY_FILE = "secret-key"
SOUND_WAL = (3, 51, 3)
"""Before this version, SQLite's write-ahead log could lose a commit."""
SECONDS_FOR_A_LOCK = 20


@dataclass(frozen=True)
class State:
    """With a `url`, the database is PostgreSQL's, and the folder has only the key."""

    folder: Path
    url: str = ""

    @classmethod
    def of(cls, task: PathLike | None, folder: PathLike | None, url: str | None) -> State:
        """By default it lies beside the task file, and moves with it."""
        if folder is None:
            if task is None:
                raise refuse("nothing says which site is meant", "Give --task or --state", code="no-task", usage=True)
            file = file_of(task)
            home = data_home() if file.resolve().is_relative_to(BUILTIN) else file.parent
            folder = home / f"{file.stem}-state"
        return cls(Path(folder).resolve(), url or "")

    @property
    def database_file(self) -> Path:
        return self.folder / DATABASE_FILE

    @property
    def key_file(self) -> Path:
        return self.folder / KEY_FILE

    @property
    def is_new(self) -> bool:
        return not self.key_file.exists() and not self.database_file.exists()


def sqlite_settings(path: Path, journal: str = "DELETE") -> dict[str, Any]:
    """Every commit is synced, and a file that has gone is an error, never a new and empty database."""
    options = {
        "transaction_mode": "IMMEDIATE",  # Or two uploads could both count the same free quota.
        "timeout": SECONDS_FOR_A_LOCK,
        "init_command": f"PRAGMA journal_mode = {journal}; PRAGMA synchronous = EXTRA",
    }
    return {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{path.resolve().as_uri()}?mode=rw", "OPTIONS": options}


def _database_settings(state: State) -> dict[str, Any]:
    if not state.url:
        journal = "WAL" if sqlite3.sqlite_version_info >= SOUND_WAL else "DELETE"
        return sqlite_settings(state.database_file, journal)
    if not state.url.startswith(("postgres://", "postgresql://")):
        remedy = "Write it like postgresql://USER:PASSWORD@HOST/NAME"
        raise refuse("the database's URL is not PostgreSQL's", remedy, code="bad-database-url", usage=True)
    try:
        parsed: dict[str, Any] = dict(dj_database_url.parse(state.url, conn_health_checks=True))
    except ValueError as error:
        raise refuse("the database's URL cannot be read", code="bad-database-url", usage=True) from error
    return parsed | {"OPTIONS": {"connect_timeout": 5} | parsed.get("OPTIONS", {})}


def open_state(state: State, *, create: bool, other: Path | None = None, **overrides: Any) -> None:
    """Set Django up, and bring the database up to date. `other` is a SQLite file to reach under that alias."""
    if state.is_new and not create and not state.url:
        raise refuse(
            "holds no site", "Give the folder that `serve` uses as --state", str(state.folder), code="no-state"
        )
    databases = {"default": _database_settings(state) | {"CONN_MAX_AGE": None}}
    if other:
        databases["other"] = sqlite_settings(other)
    check_private_destination(state.folder, "server's state")
    state.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with locked(state.folder / "start.lock"):
        _prepare_folder(state)
        shared = {name: value for name, value in vars(common).items() if name.isupper()}
        own: dict[str, Any] = {"DATABASES": databases, "SECRET_KEY": state.key_file.read_text(encoding="ascii")}
        if not state.url:
            own |= {"DATABASE_FILE": state.database_file, "DATABASE_INODE": state.database_file.stat().st_ino}
        settings.configure(**shared | own | overrides)
        try:
            django.setup()
            migrate("default")
        except ImproperlyConfigured as error:
            remedy = 'In a clone, install it with: pip install ".[server,postgres]"'
            raise refuse("PostgreSQL needs its driver", remedy, code="missing-extra") from error
        except DatabaseError as error:
            cause = f"the database cannot be opened: {str(error).strip().splitlines()[0]}"
            raise refuse(cause, code="no-database") from error


def _prepare_folder(state: State) -> None:
    if state.url and state.database_file.exists():
        remedy = "Move it to PostgreSQL with `backup` and `restore`, into another state folder"
        raise refuse("holds a database of its own", remedy, str(state.folder), code="two-databases")
    if not state.url and not state.database_file.exists():
        if state.key_file.exists():
            remedy = "Give its --database URL if it has one, or `restore` a backup into a new folder"
            raise refuse("has lost its database", remedy, str(state.folder), code="no-database")
        state.database_file.touch(mode=0o600)
    if not state.key_file.exists():
        is_ours_alone = all(path.name in ("start.lock", DATABASE_FILE) for path in state.folder.iterdir())
        if is_ours_alone:
            (state.folder / ".gitignore").write_text("*\n", encoding="ascii")
        draft = state.key_file.with_suffix(".draft")
        draft.touch(mode=0o600)
        draft.write_text(secrets.token_urlsafe(50), encoding="ascii")
        draft.replace(state.key_file)


def migrate(alias: str) -> None:
    """Apply this release's migrations, unless a later release has applied its own."""
    loader = MigrationLoader(connections[alias])
    if any(key[0] == "records" and key not in loader.disk_migrations for key in loader.applied_migrations):
        raise refuse("the database was written by a newer release", "Upgrade sharedtask", code="newer-format")
    if loader.disk_migrations.keys() - loader.applied_migrations.keys():
        call_command("migrate", database=alias, verbosity=0)
