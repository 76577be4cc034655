"""`reproduce`."""

from typing import Any

import click

from sharedtask.commands import options as shared
from sharedtask.commands.output import emit
from sharedtask.commands.verb import Verb


@click.command(cls=Verb)
@shared.task_choice(required=False, help="Only this task's claims.  [default: every task's]")
@click.option("--neural", is_flag=True, help="Also run the neural systems, which are slow and download models.")
@click.option(
    "--resource",
    "resources",
    type=click.Path(exists=True),
    multiple=True,
    help="Your copy of a paper's vectors or model, under its own name.",
)
@click.option("--claims", type=click.Path(), help="A file of claims, in place of the built-in ones.")
@shared.format_option
def reproduce(task: str | None, output_format: str, **options: Any) -> None:
    """Check whether the reported results hold.

    Runs each paper's own protocol, and rescores real runs against the published board.

    \b
    Example:
      sharedtask reproduce --task urduthreat-abusive
    """
    from sharedtask.experiments import reproducing

    emit(reproducing.reproduce(task, **options), output_format)
