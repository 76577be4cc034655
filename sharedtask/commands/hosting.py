"""`serve`, `teams`, `backup`, `restore` and `export runs`. They need the `server` extra."""

import tempfile
from importlib.util import find_spec
from pathlib import Path

import click

from sharedtask.commands.options import format_option, task_choice, together
from sharedtask.commands.output import emit
from sharedtask.commands.verb import TEXT, Verb, Verbs
from sharedtask.core.addresses import is_loopback
from sharedtask.core.document import printable
from sharedtask.core.errors import refuse
lazy from sharedtask.server import chores, serving
lazy from sharedtask.server.demo import Demo
lazy from sharedtask.server.state import State

EXTRA = ("django", "axes", "waitress", "whitenoise", "dj_database_url", "markdown_it")
site_options = together(
    task_choice(required=False),
    click.option(
        "--state",
        type=click.Path(),
        metavar="DIR",
        help="The folder of the database and the key.  [default: beside the task file]",
    ),
    click.option(
        "--database",
        metavar="URL",
        envvar="SHAREDTASK_DATABASE",
        help="PostgreSQL, in place of SQLite.  [default: $SHAREDTASK_DATABASE]",
    ),
)


def _require_the_extra() -> None:
    if not all(map(find_spec, EXTRA)):
        remedy = 'In a clone, install it with: pip install ".[server]"'
        raise refuse("hosting needs the server extra", remedy, code="missing-extra")


def _state(task: str | None, state: str | None, database: str | None) -> State:
    _require_the_extra()
    return State.of(task, state, database)


def _say(line: str) -> None:
    click.echo(printable(line))


@click.command(cls=Verb)
@site_options
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any free one.")
@click.option("--url", metavar="URL", default="", help="The site's public https:// address, behind a proxy.")
@click.option("--proxy", metavar="IP", default="127.0.0.1", show_default=True, help="Where that proxy connects from.")
@click.option("--demo", is_flag=True, help="Serve a synthetic competition, which is gone when it stops.")
def serve(
    task: str | None, state: str | None, database: str | None, host: str, port: int, url: str, proxy: str, demo: bool
) -> None:
    """Host a live competition.

    The first start prints a link that makes you its organiser. Edits to the task's files take force as it runs.

    \b
    Example:
      sharedtask serve --demo
    """
    _require_the_extra()
    if not demo:
        if task is None and state is None:
            raise click.UsageError("Give --task, or --demo.")
        serving.serve(task, State.of(task, state, database), serving.Listening(host, port, url, proxy), _say)
        return
    if task or state or url or not is_loopback(host):
        raise click.UsageError("--demo has its own task and state, and serves this machine alone.")
    with tempfile.TemporaryDirectory(prefix="sharedtask-demo-", ignore_cleanup_errors=True) as folder:
        example = Demo(Path(folder), _say)
        serving.serve(example.task, State(Path(folder, "state")), serving.Listening(host, port), _say, example.fill)


@click.group(cls=Verbs)
def teams() -> None:
    """Add a team to a site, or let an account back in.

    \b
    Example:
      sharedtask teams add --task reviews aurora
    """


@teams.command()
@click.argument("name", type=TEXT)
@site_options
@format_option
def add(name: str, task: str | None, state: str | None, database: str | None, output_format: str) -> None:
    """Add an approved team, and print its token.

    \b
    Example:
      sharedtask teams add --task reviews aurora
    """
    where = _state(task, state, database)
    emit(chores.add_team(task, where, name), output_format)


@teams.command()
@click.argument("account", type=TEXT)
@site_options
@format_option
def reset(account: str, task: str | None, state: str | None, database: str | None, output_format: str) -> None:
    """Print a link at which an account gets a new password.

    \b
    Example:
      sharedtask teams reset --task reviews organiser
    """
    where = _state(task, state, database)
    emit(chores.reset_link(where, account), output_format)


@click.command(cls=Verb)
@site_options
@click.option("--output", "-o", type=click.Path(), required=True, help="The file to write.")
@format_option
def backup(task: str | None, state: str | None, database: str | None, output: str, output_format: str) -> None:
    """Copy a whole site into one file, while it runs.

    \b
    Example:
      sharedtask backup --task reviews -o monday.backup
    """
    where = _state(task, state, database)
    emit(chores.back_up(where, output), output_format)


@click.command(cls=Verb)
@click.argument("file", type=click.Path())
@site_options
@format_option
def restore(file: str, task: str | None, state: str | None, database: str | None, output_format: str) -> None:
    """Bring a backup back, into a state that has no site.

    \b
    Example:
      sharedtask restore --task reviews --state restored monday.backup
    """
    where = _state(task, state, database)
    emit(chores.restore(where, file), output_format)


@click.command(cls=Verb)
@site_options
@click.option("--output", "-o", type=click.Path(), default="runs", show_default=True, help="The folder to write.")
@format_option
def runs(task: str | None, state: str | None, database: str | None, output: str, output_format: str) -> None:
    """Write a site's runs, with the manifest that `leaderboard` reads.

    \b
    Example:
      sharedtask export runs --task reviews -o runs
    """
    where = _state(task, state, database)
    emit(chores.export_runs(where, output), output_format)
