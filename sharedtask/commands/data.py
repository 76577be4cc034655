"""`data fetch`, `import`, `status` and `export`."""

import click

import sharedtask
from sharedtask.commands.options import format_option, task_choice, task_option
from sharedtask.commands.output import emit
from sharedtask.commands.verb import Verbs


@click.group(cls=Verbs)
def data() -> None:
    """Fetch, import, list or export a task's data.

    Data is kept in $SHAREDTASK_DATA, by default in your user data folder.

    \b
    Example:
      sharedtask data status
    """


@data.command()
@task_option
@format_option
def fetch(task: str, output_format: str) -> None:
    """Download open data and check its SHA-256.

    $SHAREDTASK_MIRROR names a server to use in place of the task's own.

    \b
    Example:
      sharedtask data fetch --task urduthreat
    """
    emit(sharedtask.fetch_data(task), output_format)


@data.command("import")
@task_option
@click.argument("path", type=click.Path())
@format_option
def import_(task: str, path: str, output_format: str) -> None:
    """Take in a folder or archive as the organisers ship it.

    \b
    Example:
      sharedtask data import --task hasoc Downloads/ichcl
    """
    emit(sharedtask.import_data(task, path), output_format)


@data.command()
@task_choice(required=False)
@format_option
def status(task: str | None, output_format: str) -> None:
    """Show which splits are on this machine.

    \b
    Example:
      sharedtask data status --task hasoc
    """
    emit(sharedtask.data_status(task), output_format)


@data.command()
@task_option
@click.option("--split", metavar="NAME", required=True, help="The split to write.")
@click.option("--output", "-o", type=click.Path(), required=True, help="A .csv, .tsv or .jsonl file.")
@click.option("--labels/--no-labels", default=None, help="Write the gold labels too.  [default: for train alone]")
@format_option
def export(task: str, split: str, output: str, labels: bool | None, output_format: str) -> None:
    """Write a split's ids and texts, to train on or predict for.

    \b
    Example:
      sharedtask data export --task homomex --split sample -o items.csv
    """
    emit(sharedtask.export_data(task, split, output, labels=labels), output_format)
