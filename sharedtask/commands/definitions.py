"""`tasks`."""

import click

import sharedtask
from sharedtask.commands.options import complete_task, format_option, plugin_option
from sharedtask.commands.output import emit
from sharedtask.commands.verb import Verb


@click.command(cls=Verb)
@click.argument("name", required=False, shell_complete=complete_task)
@plugin_option
@format_option
def tasks(name: str | None, output_format: str) -> None:
    """List the tasks, or describe one with a sample run.

    \b
    Example:
      sharedtask tasks homomex
    """
    if name:
        report = sharedtask.describe_task(name)
    else:
        report = sharedtask.list_tasks()
    emit(report, output_format)
