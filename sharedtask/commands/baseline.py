"""`baseline`."""

from typing import Any

import click

from sharedtask.commands import options as shared
from sharedtask.commands.output import emit, emit_all
from sharedtask.commands.verb import Verb


def _settings(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    """Each NAME=VALUE, by its name."""
    settings = {}
    for pair in values:
        name, equals, value = pair.partition("=")
        if not name or not equals:
            raise click.BadParameter("write each as NAME=VALUE, like classifier=svm")
        settings[name.strip()] = value
    if len(settings) < len(values):
        raise click.BadParameter("a setting is given twice, and takes one value")
    return settings


@click.command(cls=Verb)
@shared.task_choice(required=False)
@click.option("--system", "-s", metavar="NAME", help="The system to train.")
@click.option("--list", "listing", is_flag=True, help="List the systems and their settings.")
@click.option("--output", "-o", type=click.Path(), help="Write the run here, in the official format; .zip packs it.")
@shared.split_option
@click.option("--train", type=shared.FILE, help="Texts and labels, in place of the task's train split.")
@click.option("--predict", type=shared.FILE, help="Your own texts to label, in place of a split.")
@click.option("--folds", type=click.IntRange(2), help="Cross-validate on the training items, in place of a split.")
@click.option("--set", "settings", metavar="NAME=VALUE", multiple=True, callback=_settings, help="Change a setting.")
@click.option("--model", metavar="NAME", help="An encoder: a hub name or a folder. Short for --set model=NAME.")
@shared.seed_option
@click.option("--seeds", type=click.IntRange(1), default=1, help="Repeat with this many seeds, and print the spread.")
@click.option("--roc", type=click.Path(), help="Draw the ROC curve into this PNG, PDF or SVG file.")
@click.option("--learning-curve", type=click.Path(), help="Draw the learning curve into this PNG, PDF or SVG file.")
@shared.format_option
def baseline(
    task: str | None, system: str | None, listing: bool, model: str | None, output_format: str, **options: Any
) -> None:
    """Train a reference system, and write and score its run.

    \b
    Examples:
      sharedtask baseline --list
      sharedtask baseline --task homomex --system strong --split sample -o run.csv
    """
    names_a_system = bool(task and system)
    if not listing and not names_a_system:
        raise click.UsageError("Give --task and --system, or --list to see the systems.")
    shows_predictions = bool(options["output"]) or output_format == "json"
    if options["predict"] and not shows_predictions:
        raise click.UsageError("Give -o FILE for the labels of --predict, or --format json to print them.")
    if model is not None and "model" in options["settings"]:
        raise click.UsageError("--model and --set model= are one setting, which takes one value.")
    from sharedtask.experiments import baselines, systems

    if listing:
        emit(systems.list_systems(), output_format)
        return
    if model is not None:
        options["settings"]["model"] = model
    report = baselines.baseline(str(task), str(system), **options)
    emit_all([report], output_format)
