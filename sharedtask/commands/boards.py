"""`compare`, `leaderboard` and `diff`."""

from pathlib import Path
from typing import Any

import click

import sharedtask
from sharedtask.commands import options as shared
from sharedtask.commands.output import emit, emit_all, note
from sharedtask.commands.verb import TEXT, Verb
from sharedtask.core.wording import Note, option


@click.command(cls=Verb)
@shared.task_option
@click.argument("runs", metavar="RUN RUN...", nargs=-1, required=True, type=shared.FILE)
@shared.gold_option
@shared.scoring_options
@shared.test_options
@shared.format_option
def compare(task: str, runs: tuple[str, ...], output_format: str, **options: Any) -> None:
    """Say which differences between runs are real.

    \b
    Example:
      sharedtask compare --task homomex examples/homomex/sub.csv examples/homomex/runs/majority.csv
    """
    emit_all([sharedtask.compare(task, runs, **options)], output_format)


@click.command(cls=Verb)
@shared.task_choice(multiple=True, help="A task or a competition. Repeat it for several tasks.")
@click.argument("paths", metavar="FOLDER", nargs=-1, required=True, type=click.Path())
@click.option("--output", "-o", type=click.Path(), help="The folder of the site. Without it, nothing is written.")
@click.option("--final", is_flag=True, help="Rank by the private part, and publish every figure.")
@click.option(
    "--gold", type=shared.FILE, multiple=True, help="A gold file, in place of the task's own; one for each --task."
)
@click.option("--manifest", type=shared.FILE, help="A file,team list, or Codabench's list of submissions.")
@click.option("--teams", type=shared.FILE, help="An account,team list, for a Codabench download.")
@click.option("--phase", type=TEXT, metavar="NAME", help="The phase whose runs count.  [default: the one that decides]")
@click.option("--deadline", metavar="TIME", help='Such as "2027-01-31 AoE".  [default: the phase\'s end]')
@click.option("--timezone", metavar="ZONE", help="Of the manifest's times without an offset.  [default: the phase's]")
@click.option("--date-order", type=click.Choice(["dmy", "mdy", "ymd"]), help="How to read a date such as 03/04/2027.")
@click.option("--allow-untimed", is_flag=True, help="Let runs with no time pass the deadline, daily limit and ties.")
@click.option("--all-runs", is_flag=True, help="Rank every run, not one for each team.")
@click.option("--published", is_flag=True, help="Set the runs among the competition's published rows.")
@click.option("--figures", is_flag=True, help="Also write figures for a paper, as PDF and PNG.")
@click.option(
    "--paper", metavar="FOLDER", type=click.Path(), help="Write the overview paper's tables and figures here."
)
@click.option("--analysis", metavar="FOLDER", type=click.Path(), help="Write the organisers' private analysis here.")
@click.option("--title", type=TEXT, default="", help="The title of the page.")
@shared.scoring_options
@shared.test_options
@shared.format_option
def leaderboard(task: tuple[str, ...], paths: tuple[str, ...], output_format: str, **options: Any) -> None:
    """Rank a folder of runs, and write the site.

    FOLDER may also be an archive, or the zips of a Codabench download. A run's team is its subfolder, else its
    file's stem, unless a manifest says otherwise. Until the board is final, the site shows the official metric alone.

    \b
    Example:
      sharedtask leaderboard --task homomex examples/homomex/runs -o site
    """
    runs = paths if len(paths) > 1 else paths[0]
    boards = sharedtask.leaderboards(task, runs, **options)
    emit_all(boards, output_format)
    if site := options["output"]:
        page = Path(site) / "index.html"
        note(Note(f"wrote {page}", code="wrote-site"))
        if any(board.rows and not board.final for board in boards):
            text = "the site is an interim one, with the official metric alone; "
            note(Note(text + option("final", True) + " publishes every figure", code="interim-site"))
    if paper := options["paper"]:
        note(Note(f"wrote {Path(paper) / 'overview.tex'} and overview.md", code="wrote-paper"))
    if analysis := options["analysis"]:
        text = f"wrote the analysis into {analysis}; it holds gold labels, so keep it private"
        note(Note(text, code="wrote-analysis"))


@click.command(cls=Verb)
@click.argument("old", type=click.Path())
@click.argument("new", type=click.Path())
@shared.format_option
def diff(old: str, new: str, output_format: str) -> None:
    """Show whose score and rank moved between two boards, or two sites.

    \b
    Example:
      sharedtask diff site/results.json corrected/results.json
    """
    emit(sharedtask.diff(old, new), output_format)
