"""What an organiser does from the command line, whether or not the server is running."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.db import DatabaseError, connections

from sharedtask.core.document import Report, Summary
from sharedtask.core.errors import count, refuse, suggest
from sharedtask.core.files import PathLike
from sharedtask.organising.destinations import check_private_destination
from sharedtask.server.state import State, migrate, open_state
from sharedtask.submissions.intake.names import team_key
from sharedtask.tasks.catalog import load
lazy from sharedtask.server.live.adopting import last_adopted
lazy from sharedtask.server.records import secrets
lazy from sharedtask.server.records.backups import copy_site, restore_site, snapshot_sqlite
lazy from sharedtask.server.records.exporting import manifest_of, write_export
lazy from sharedtask.server.records.models import Account, Upload
lazy from sharedtask.server.records.teams import add_approved
lazy from sharedtask.server.records.writing import COMMAND_LINE, writing


@contextmanager
def _reporting_the_database() -> Iterator[None]:
    try:
        yield
    except (DatabaseError, sqlite3.Error) as error:
        raise refuse(f"the database failed: {error}", code="database-failed") from error


@_reporting_the_database()
def add_team(task: PathLike | None, state: State, name: str) -> Report:
    """An approved team with a token."""
    if task is not None and state.is_new:
        load(task)  # A mistyped one must leave no folder behind.
    open_state(state, create=task is not None)
    with writing():
        team = add_approved(COMMAND_LINE, name)
        token = secrets.new_token(team)
    return Summary({"team": team.name, "token": token}, [f"Added {team.name}. Its token is shown only now:\n{token}"])


@_reporting_the_database()
def reset_link(state: State, name: str) -> Report:
    """The path at which an account gets a new password. It is how a lone organiser gets back in."""
    open_state(state, create=False)
    account = Account.objects.filter(key=team_key(name)).first()
    if account is None:
        remedy = suggest(name, Account.objects.values_list("name", flat=True))
        raise refuse(f"there is no account {name!r}", remedy, code="unknown-account")
    path = secrets.reset_link(COMMAND_LINE, account)
    return Summary({"account": account.name, "path": path}, [f"Within a day, open this path on the site:\n{path}"])


@contextmanager
def _draft_for(target: Path, what: str) -> Iterator[Path]:
    """A place beside the target, which becomes it if all goes well. Nothing is ever replaced."""
    if target.exists():
        raise refuse("exists already, and is kept", "Choose another name", str(target), code="would-replace-file")
    check_private_destination(target, what)
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=target.parent) as folder:
        draft = Path(folder) / "draft"
        yield draft
        draft.rename(target)


@_reporting_the_database()
def back_up(state: State, output: PathLike) -> Report:
    """One file with every account, run and act, and the task's files as they are in force."""
    with _draft_for(Path(output), "backup") as draft:
        draft.touch(mode=0o600)
        open_state(state, create=False, other=draft)
        if state.url:
            migrate("other")
            copy_site("default", "other")
        else:
            snapshot_sqlite(state.database_file, draft)
        runs = Upload.objects.using("other").count()
        connections["other"].close()
    return Summary({"output": str(output), "runs": runs}, [f"Wrote {output}, with {count(runs, 'run')} and the gold."])


@_reporting_the_database()
def restore(state: State, backup: PathLike) -> Report:
    """Into a state that has no site. The backup itself is not changed."""
    with tempfile.TemporaryDirectory(prefix="sharedtask-") as folder:
        copy = Path(shutil.copyfile(backup, Path(folder) / "backup"))
        _check_backup(copy, str(backup))
        open_state(state, create=True, other=copy)
        migrate("other")
        restore_site(Path(backup).name)
        connections["other"].close()
    runs = Upload.objects.count()
    return Summary({"state": str(state.folder), "runs": runs}, [f"Restored {count(runs, 'run')} to {state.folder}."])


def _check_backup(path: Path, name: str) -> None:
    damaged = refuse("is no backup of a site, or is damaged", file=name, code="damaged-backup")
    try:
        with closing(sqlite3.connect(path)) as database:
            database.execute("SELECT 1 FROM records_team")
            verdict = database.execute("PRAGMA quick_check").fetchone()
    except sqlite3.Error as error:
        raise damaged from error
    if verdict != ("ok",):
        raise damaged


@_reporting_the_database()
def export_runs(state: State, output: PathLike) -> Report:
    """A folder of every run, with the manifest that `leaderboard` reads."""
    open_state(state, create=False)
    edition = last_adopted()
    manifest = manifest_of(edition) if edition else {}
    if not manifest:
        raise refuse("the site has no runs", code="no-runs")
    with _draft_for(Path(output), "export") as draft:
        draft.mkdir()
        write_export(manifest, draft)
    text = f"Wrote {count(len(manifest), 'run')} and manifest.csv to {output}. `leaderboard --final` ranks them."
    return Summary({"output": str(output), "runs": len(manifest)}, [text])
