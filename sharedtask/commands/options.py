"""Options that several verbs share, so that they are named and explained alike."""

from collections.abc import Callable
from typing import Any, TypeVar

import click
lazy from click.shell_completion import CompletionItem

import sharedtask
from sharedtask.commands.verb import TEXT
from sharedtask.core.document import FORMATS
from sharedtask.evaluator import settings

F = TypeVar("F", bound=Callable[..., Any])
DEFAULTS = settings.Settings()
LARGEST_SEED = 2**32 - 1


def together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    """Several options as one decorator. The help lists them in this order."""

    def apply(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


def complete_task(ctx: click.Context, param: click.Parameter, typed: str) -> list[CompletionItem]:
    """Complete a built-in task's name, or else let the shell complete a file's."""
    from sharedtask.tasks.index import competition_names, task_names

    names = [CompletionItem(name) for name in [*task_names(), *competition_names()] if name.startswith(typed)]
    if names:
        return names
    return [CompletionItem(typed, type="file")]


def _use_plugins(ctx: click.Context, param: click.Parameter, files: tuple[str, ...]) -> None:
    if not ctx.resilient_parsing:
        for file in files:
            sharedtask.use_plugin(file)


plugin_option = click.option(
    "--plugin",
    type=click.Path(),
    metavar="FILE.py",
    multiple=True,
    expose_value=False,
    callback=_use_plugins,
    help="Run this file, which defines metrics of your own.",
)


def task_choice(**attributes: Any) -> Callable[[F], F]:
    """The option that names the task, with any of click's attributes changed."""
    attributes = {"required": True, "help": "A task or a competition: its built-in name, file or folder.", **attributes}
    return together(
        click.option("--task", "-t", metavar="TASK", shell_complete=complete_task, **attributes), plugin_option
    )


def _mapping(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    """The run's values, each with the label that it stands for."""
    from sharedtask.tasks.kinds.classification.labels import read_mapping

    mapping = read_mapping(values)
    if mapping is None:
        advice = "write each of the run's values once, like 1=HOF,0=NOT. A name with a comma needs a --map of its own"
        raise click.BadParameter(advice)
    return mapping


def names_in(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> list[str]:
    """One value is a list with commas. Repeated, the option gives one name each time, commas and all."""
    if len(values) == 1:
        return [name.strip() for name in values[0].split(",")]
    return list(values)


def _setting(name: str, choices: dict[str, str], text: str) -> Callable[[F], F]:
    """The option for a field of `Settings` that is one of a few names."""
    choice = click.Choice(list(choices), case_sensitive=False)
    return click.option(f"--{name}", type=choice, default=getattr(DEFAULTS, name), show_default=True, help=text)


FILE = click.Path(allow_dash=True)
task_option = task_choice()
format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    default="text",
    show_default=True,
    help="How to print the result.",
)
seed_option = click.option(
    "--seed",
    type=click.IntRange(0, LARGEST_SEED),
    default=DEFAULTS.seed,
    show_default=True,
    help="Seed of the random numbers.",
)
gold_option = click.option("--gold", type=FILE, help="A gold file, in place of the task's own.")
split_option = click.option("--split", metavar="NAME", help="A split of the task.  [default: the official one]")
reading_options = together(
    click.option(
        "--map",
        "mapping",
        metavar="THEIRS=OURS,...",
        type=TEXT,
        multiple=True,
        callback=_mapping,
        help="Read these values as labels, as in 1=HOF,0=NOT.",
    ),
    click.option(
        "--align", type=click.Choice(["position"]), help="Pair rows by position where a run has no usable ids."
    ),
    click.option(
        "--id-column", type=TEXT, metavar="NAME", default="", help="The run's column of ids, where two could be."
    ),
    click.option(
        "--label-column", type=TEXT, metavar="NAME", default="", help="The run's column of labels, where two could be."
    ),
    click.option(
        "--flag-order",
        type=TEXT,
        metavar="LABEL,...",
        multiple=True,
        callback=names_in,
        help="The labels in the order of the run's vectors of flags, such as [1, 0, 1].",
    ),
)
scoring_options = together(
    split_option,
    click.option(
        "--part", type=click.Choice(list(settings.PART_CHOICES)), help="Which part to score, where the task has parts."
    ),
    click.option("--metric", metavar="NAME", help="Use this metric in place of the official one."),
    reading_options,
    _setting("unit", settings.UNITS, "What is independent: the task's groups, if it has any, or items."),
    _setting("interval", settings.INTERVALS, "How the 95% intervals are made."),
    click.option(
        "--resamples",
        type=click.IntRange(1),
        default=DEFAULTS.resamples,
        show_default=True,
        help="For tests and percentile intervals.",
    ),
    seed_option,
)
test_options = together(
    _setting("test", settings.TESTS, "The paired test."),
    click.option(
        "--correction",
        type=click.Choice(list(settings.CORRECTIONS), case_sensitive=False),
        help="For testing many pairs.  [default: max-t; holm with mcnemar]",
    ),
    click.option("--alpha", type=float, default=DEFAULTS.alpha, show_default=True, help="The level of the tests."),
)
