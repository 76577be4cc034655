"""The top-level command. It loads a verb's module only when that verb runs, and turns errors into messages."""

import atexit
import gc
import sys
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from typing import Any

import click

from sharedtask.commands.output import EXIT_BAD_DATA, EXIT_BAD_USAGE, EXIT_INTERRUPTED, PROBLEMS_AS_JSON, report_error
from sharedtask.core.errors import SharedTaskError, refuse, suggest
from sharedtask.core.progress import show_progress
from sharedtask.core.version import VERSION

VERBS = {
    "tasks": "definitions",
    "data": "data",
    "validate": "scoring",
    "score": "scoring",
    "pack": "scoring",
    "submit": "scoring",
    "compare": "boards",
    "leaderboard": "boards",
    "diff": "boards",
    "baseline": "baseline",
    "reproduce": "reproduce",
    "init": "organising",
    "check": "organising",
    "export": "organising",
    "serve": "hosting",
    "teams": "hosting",
    "backup": "hosting",
    "restore": "hosting",
}
"""The module of each verb, in the order of the help."""
ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


class AllVerbs(click.Group):
    """The group of verbs. Whatever stops one ends in a message and an exit code, not in a traceback."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(VERBS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in VERBS:
            if ctx.resilient_parsing:
                return None
            ctx.fail(f"No such command {cmd_name!r}. {suggest(cmd_name, VERBS)}")
        module = import_module(f"sharedtask.commands.{VERBS[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with _progress_on_a_terminal():
                return super().invoke(ctx)
        except SharedTaskError as error:
            report_error(error, also_as_json=ctx.meta.get(PROBLEMS_AS_JSON, False))
            ctx.exit(_exit_code(error))
        except BrokenPipeError:
            raise  # click ends quietly.
        except OSError as error:
            cause = error.strerror or str(error)
            file = str(error.filename or "")
            report_error(refuse(cause, file=file, code="os-error"), also_as_json=False)
            ctx.exit(EXIT_BAD_DATA)
        except UnicodeEncodeError as error:
            cause = f"a name has letters that this locale's encoding, {error.encoding}, lacks"
            report_error(refuse(cause, "Set PYTHONUTF8=1", code="unencodable-name"), also_as_json=False)
            ctx.exit(EXIT_BAD_DATA)
        except KeyboardInterrupt:
            ctx.exit(EXIT_INTERRUPTED)
        except MemoryError:
            pass  # Leaving this block lets go of the frames that hold the memory, so that there is room to report.
        remedy = "Free some, or use a machine that has more"
        report_error(refuse("ran out of memory", remedy, code="out-of-memory"), also_as_json=False)
        raise click.exceptions.Exit(EXIT_BAD_DATA)


def _progress_on_a_terminal() -> AbstractContextManager[None]:
    """A bar's redraws would flood a log."""
    if sys.stderr and sys.stderr.isatty():
        return show_progress()
    return nullcontext()


def _exit_code(error: SharedTaskError) -> int:
    if error.usage:
        return EXIT_BAD_USAGE
    return EXIT_BAD_DATA


@click.group(cls=AllVerbs, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(VERSION, prog_name="sharedtask")
def main() -> None:
    """Check, score, rank and reproduce NLP shared tasks.

    \b
    Example:
      sharedtask score --task homomex examples/homomex/sub.csv
    """
    # Most of a short command is imports, and the collector's passes over them, the last at exit, are a tenth of it.
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    _let_streams_take_any_text()


def _let_streams_take_any_text() -> None:
    """A file or a pipe gets UTF-8. A console keeps its encoding, and a script that it lacks must not stop a result."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="replace")
