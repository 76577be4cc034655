"""`init`, `check`, `export kit` and `export codabench`."""

from typing import Any

import click

import sharedtask
from sharedtask.commands.options import format_option, task_option
from sharedtask.commands.output import emit
from sharedtask.commands.verb import TEXT, Verb, Verbs


@click.command(cls=Verb)
@click.argument("folder", metavar="DIR", type=click.Path())
@click.option("--gold", type=click.Path(), required=True, help="The test set, with its labels.")
@click.option("--train", type=click.Path(), help="The training set.")
@click.option("--label-column", metavar="NAME", default="", help="The column of labels, where two could be.")
@click.option("--text-column", metavar="NAME", default="", help="The column of texts that participants get.")
@click.option("--multilabel/--single-label", default=None, help="Whether a cell lists labels.  [default: guessed]")
@click.option("--metric", metavar="NAME", default="macro_f1", show_default=True, help="The official metric.")
@format_option
def init(folder: str, output_format: str, **options: Any) -> None:
    """Start a new task from a labelled file.

    Writes DIR/task.toml, with a copy of the data beside it, and says what it guessed.

    \b
    Example:
      sharedtask init reviews --gold examples/reviews/gold.csv --train examples/reviews/train.csv
    """
    emit(sharedtask.init_task(folder, **options), output_format)


@click.command(cls=Verb)
@task_option
@format_option
def check(task: str, output_format: str) -> None:
    """Audit a task's data before launch.

    Exits with 1 if a split cannot be read. Other findings are for you to weigh.

    \b
    Example:
      sharedtask check --task reviews/task.toml
    """
    audit = sharedtask.check_task(task)
    emit(audit, output_format)
    click.get_current_context().exit(int(not audit.usable))


@click.group(cls=Verbs)
def export() -> None:
    """Make the starting kit or the Codabench bundle.

    \b
    Example:
      sharedtask export kit --task reviews/task.toml -o kit
    """


@export.command()
@task_option
@click.option("--output", "-o", type=click.Path(), default="kit.zip", show_default=True, help="A zip, or a folder.")
@click.option("--phase", type=TEXT, metavar="NAME", help="Release this phase's split.  [default: the official split]")
@format_option
def kit(task: str, output: str, phase: str | None, output_format: str) -> None:
    """Make the participants' starting kit, with no test label in it.

    \b
    Example:
      sharedtask export kit --task reviews/task.toml -o kit
    """
    emit(sharedtask.export_kit(task, output, phase=phase), output_format)


@export.command()
@task_option
@click.option("--output", "-o", type=click.Path(), default="bundle.zip", show_default=True, help="The zip to write.")
@click.option("--logo", type=click.Path(), help="The competition's logo.  [default: a plain one]")
@format_option
def codabench(task: str, output: str, logo: str | None, output_format: str) -> None:
    """Make a Codabench bundle, after a dry run of its scorer.

    \b
    Example:
      sharedtask export codabench --task reviews/task.toml -o bundle.zip
    """
    emit(sharedtask.export_codabench(task, output, logo=logo), output_format)
