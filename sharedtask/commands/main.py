"""The top-level command. It loads a verb's module only when that verb runs, and turns errors into messages."""

import atexit
import gc
import sys
from contextlib import nullcontext
from importlib import import_module
from typing import Any

import click

from sharedtask.commands.output import report_error
from sharedtask.core.errors import SharedTaskError, refuse, suggest
from sharedtask.core.progress import show_progress
from sharedtask.core.version import VERSION

VERBS = {
    "tasks": "definitions",
    "data": "data",
    "validate": "scoring",
    "score": "scoring",
    "pack": "scoring",
    "compare": "boards",
    "leaderboard": "boards",
    "diff": "boards",
    "baseline": "baseline",
    "reproduce": "reproduce",
    "init": "organising",
    "check": "organising",
    "export": "organising",
}


class AllVerbs(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(VERBS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in VERBS:
            if ctx.resilient_parsing:
                return None
            ctx.fail(f"No such command {cmd_name!r}. {suggest(cmd_name, VERBS)}")
        command: click.Command = getattr(import_module(f"sharedtask.commands.{VERBS[cmd_name]}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        watched = sys.stderr and sys.stderr.isatty()  # A bar's redraws would flood a log.
        try:
            with show_progress() if watched else nullcontext():
                return super().invoke(ctx)
        except SharedTaskError as error:
            report_error(error, also_as_json=ctx.meta.get("problems_as_json", False))
            ctx.exit(2 if error.usage else 1)
        except OSError as error:
            if isinstance(error, BrokenPipeError):
                raise  # click ends quietly.
            report_error(refuse(error.strerror or str(error), file=str(error.filename or "")), also_as_json=False)
            ctx.exit(1)
        except UnicodeEncodeError as error:
            cause = f"a name has letters that this locale's encoding, {error.encoding}, lacks"
            report_error(refuse(cause, "Set PYTHONUTF8=1"), also_as_json=False)
            ctx.exit(1)
        except KeyboardInterrupt:
            ctx.exit(130)
        except MemoryError:
            pass  # Leaving this block lets go of the frames that hold the memory, so that there is room to report.
        report_error(refuse("ran out of memory", "Free some, or use a machine that has more"), also_as_json=False)
        raise click.exceptions.Exit(1)


@click.group(cls=AllVerbs, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(VERSION, prog_name="sharedtask")
def main() -> None:
    """Check, score, rank and reproduce NLP shared tasks.

    \b
    Example:
      sharedtask score --task homomex examples/homomex/sub.csv
    """
    # Most of a short command is imports, and the collector's passes over them, the last at exit, are a tenth of it.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # A console that lacks a team's script must not stop the result.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
