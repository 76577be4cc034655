"""`validate`, `score` and `pack`."""

from typing import Any

import click

import sharedtask
from sharedtask.commands import options as shared
from sharedtask.commands.output import PROBLEMS_AS_JSON, emit_all
from sharedtask.commands.verb import TEXT, Verb

items_option = click.option("--gold", type=shared.FILE, help="A file with the test ids; its labels are not needed.")


@click.command(cls=Verb)
@shared.task_option
@click.argument("runs", metavar="RUN...", nargs=-1, required=True, type=shared.FILE)
@click.option("--strict", is_flag=True, help="Accept only the official form, as before an upload elsewhere.")
@items_option
@shared.split_option
@shared.reading_options
@shared.format_option
def validate(task: str, runs: tuple[str, ...], output_format: str, **options: Any) -> None:
    """Check runs. No gold labels are needed.

    \b
    Example:
      sharedtask validate --task homomex --strict examples/homomex/sub.csv
    """
    click.get_current_context().meta[PROBLEMS_AS_JSON] = output_format == "json"
    emit_all(sharedtask.validate_each(task, runs, **options), output_format)


@click.command(cls=Verb)
@shared.task_option
@click.argument("runs", metavar="RUN...", nargs=-1, required=True, type=shared.FILE)
@shared.gold_option
@shared.scoring_options
@shared.format_option
def score(task: str, runs: tuple[str, ...], output_format: str, **options: Any) -> None:
    """Score runs exactly as the competition did.

    A run is delimited text, xlsx, JSON or JSON Lines, perhaps in a zip or gzip; - is standard input. For a
    competition, give all of a team's files, or their folder.

    \b
    Example:
      sharedtask score --task homomex examples/homomex/sub.csv
    """
    emit_all(sharedtask.score_each(task, runs, **options), output_format)


@click.command(cls=Verb)
@shared.task_option
@click.argument("runs", metavar="RUN...", nargs=-1, required=True, type=shared.FILE)
@click.option(
    "--output",
    "-o",
    type=click.Path(),
    default="submission.zip",
    show_default=True,
    help="A zip, a plain file, or a folder for both.",
)
@items_option
@shared.split_option
@shared.reading_options
@shared.format_option
def pack(task: str, runs: tuple[str, ...], output_format: str, **options: Any) -> None:
    """Turn any readable runs into the official files and zip.

    \b
    Example:
      sharedtask pack --task homomex examples/homomex/sub.csv -o submission.zip
    """
    emit_all(sharedtask.pack_each(task, runs, **options), output_format)


@click.command(cls=Verb)
@click.argument("run", type=click.Path())
@click.option("--server", metavar="URL", help="The site's address.  [default: $SHAREDTASK_SERVER]")
@click.option("--token", metavar="TOKEN", help="From your team's page.  [default: $SHAREDTASK_TOKEN]")
@click.option("--task", "-t", type=TEXT, metavar="NAME", help="One task there.  [default: each that the file answers]")
@shared.format_option
def submit(run: str, output_format: str, **options: Any) -> None:
    """Send a run to a competition's server.

    \b
    Example:
      sharedtask submit --server https://example.org --token TOKEN predictions.csv
    """
    emit_all(sharedtask.submit(run, **options), output_format)
