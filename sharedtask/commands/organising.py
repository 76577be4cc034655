"""`init`, `check`, `export kit` and `export codabench`."""

from functools import partial
from typing import Any

import click

import sharedtask
from sharedtask.commands.asking import ask, can_ask
from sharedtask.commands.hosting import runs
from sharedtask.commands.options import format_option, names_in, plugin_option, task_option
from sharedtask.commands.output import EXIT_BAD_DATA, emit
from sharedtask.commands.verb import TEXT, Verb, Verbs

column_option = partial(click.option, type=TEXT, metavar="NAME")


@click.command(cls=Verb)
@click.argument("folder", metavar="DIR", type=click.Path())
@click.option("--gold", type=click.Path(), required=True, help="The test set, with its labels.")
@click.option("--train", type=click.Path(), help="The training set.")
@click.option("--dev", type=click.Path(), help="The development set.")
@click.option("--texts", type=click.Path(), help="The test set's texts, if --gold has only its labels.")
@click.option("--train-texts", type=click.Path(), help="The same for --train.")
@click.option("--dev-texts", type=click.Path(), help="The same for --dev.")
@column_option("--label-column", multiple=True, help="The column of labels. Repeat it for flags, or for subtasks.")
@column_option("--id-column", default="", help="The column of ids.")
@click.option("--no-ids", is_flag=True, help="Pair rows by position, whatever the columns are called.")
@column_option("--text-column", default="", help="The column of texts that participants get.")
@column_option("--context-column", default="", help="A second input, such as a premise or a stance's target.")
@click.option("--header/--no-header", default=None, help="Whether the first row names the columns.")
@click.option("--encoding", metavar="NAME", default="", help="Of files that are not UTF-8, such as windows-1252.")
@click.option("--multilabel/--single-label", default=None, help="Whether a cell lists labels.")
@click.option(
    "--labels",
    type=TEXT,
    metavar="LABEL,...",
    multiple=True,
    callback=names_in,
    help="The labels, or the names of unnamed flags. Repeat it for names with commas.",
)
@click.option(
    "--positive",
    type=TEXT,
    metavar="LABEL",
    multiple=True,
    help="A binary task's positive label; one for each subtask.",
)
@click.option("--metric", metavar="NAME", default="", help="The official metric.  [default: macro_f1, for labels]")
@click.option(
    "--kind",
    metavar="NAME",
    default="",
    help="Such as regression, soft, tagging, spans, ranking or text.  [default: by the data]",
)
@click.option("--competition/--single-task", default=None, help="Whether each label column is a subtask.")
@column_option("--language-column", default="", help="Make a task for each of its values; none keeps them together.")
@click.option(
    "--not-applicable", type=TEXT, metavar="CELL", multiple=True, help="What a subtask has where it does not apply."
)
@plugin_option
@format_option
def init(folder: str, output_format: str, **options: Any) -> None:
    """Start a new task or competition from a labelled file.

    Writes DIR/task.toml, with a copy of the data beside it, and says what it found. A file with several subtasks gives
    DIR/competition.toml. Where it is in doubt, it asks on a terminal, and otherwise stops and names the option
    that answers.

    \b
    Example:
      sharedtask init reviews --gold examples/reviews/gold.csv --train examples/reviews/train.csv
    """
    asker = ask if can_ask() else None
    emit(sharedtask.init_task(folder, ask=asker, **options), output_format)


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
    if not audit.usable:
        click.get_current_context().exit(EXIT_BAD_DATA)


@click.group(cls=Verbs)
def export() -> None:
    """Make the starting kit or the Codabench bundle, or write out a site's runs.

    \b
    Example:
      sharedtask export kit --task reviews/task.toml -o kit
    """


@export.command()
@task_option
@click.option("--output", "-o", type=click.Path(), default="kit.zip", show_default=True, help="A zip, or a folder.")
@click.option("--phase", type=TEXT, metavar="NAME", help="Release this phase's split.  [default: the open or next]")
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


export.add_command(runs)
