"""A board's options, as the rules and the campaign that they describe."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from sharedtask.api.comparing import CompareOptions
from sharedtask.core.errors import choose, refuse
from sharedtask.core.files import PathLike, readable
from sharedtask.evaluator.ranking import ranking_every_run
from sharedtask.reading.reader import Source
from sharedtask.submissions.intake.downloads import inventory_of_downloads, is_download
from sharedtask.submissions.intake.entries import Intake
from sharedtask.submissions.intake.folder import Description, Runs, by_name, collect, intake_of, named_runs
from sharedtask.submissions.intake.rules import Rules, parse_deadline
from sharedtask.submissions.intake.times import DATE_ORDERS, Clock
from sharedtask.tasks.phases import deciding_phase, named_phase, zone
from sharedtask.tasks.task import Task


class BoardOptions(CompareOptions, total=False):
    """`output` is the site's folder, and `analysis` a folder outside it. With several tasks, `gold` is a list."""

    output: PathLike | None
    final: bool
    analysis: PathLike | None
    manifest: Source
    teams: Source
    phase: str | None
    deadline: str | None
    timezone: str | None
    date_order: str | None
    allow_untimed: bool
    all_runs: bool
    published: bool
    figures: bool
    title: str


def rules_for(task: Task, options: BoardOptions) -> Rules:
    """A phase that only Codabench knows, such as its number, is held to the rules of the one that decides."""
    asked, deadline, timezone = options.get("phase"), options.get("deadline"), options.get("timezone")
    phase = named_phase(task, asked) if asked else None
    phase = phase or deciding_phase(task, options.get("split"))
    all_runs = options.get("all_runs", False)
    return Rules(
        ranking_every_run(task) if all_runs else task,
        phase,
        asked,
        parse_deadline(deadline, phase) if deadline else None,
        zone(timezone) if timezone else None,
        all_runs,
        options.get("allow_untimed", False),
    )


def intake_for(rules: Sequence[Rules], runs: PathLike | Runs, ours: Sequence[object], options: BoardOptions) -> Intake:
    """`ours` are the command's other inputs and its outputs, which are never runs."""
    manifest, teams = options.get("manifest"), options.get("teams")
    tasks = [own.task for own in rules]
    own_files = [Path(path) for path in [*ours, manifest, teams] if isinstance(path, str | os.PathLike)]
    own_files += [file for task in tasks for file in task.files]
    description = Description(tasks, _clock(rules, options.get("date_order")), manifest, teams, own_files)
    if isinstance(runs, str | os.PathLike):
        return collect(Path(runs), description)
    named = by_name(runs)
    paths = [Path(run) for run in named.values() if isinstance(run, str | os.PathLike)]
    if any(map(is_download, paths)):
        return intake_of(inventory_of_downloads(paths), description, Path.cwd())
    if any(path.is_dir() for path in paths):
        raise refuse("a folder of runs cannot be given beside others", "Put them all in one folder", usage=True)
    if manifest is not None or teams is not None:
        raise refuse("a manifest describes a folder of runs", "Give the folder", usage=True)
    return named_runs(_without_folders(named))


def _clock(rules: Sequence[Rules], order: str | None) -> Clock:
    if order:
        choose(dict.fromkeys(DATE_ORDERS), order, "order of dates")
    zones = [local for own in rules for local in own.zones]
    return Clock(order, zones, needs_times=any(own.needs_times for own in rules))


def _without_folders(runs: Mapping[str, Source]) -> dict[str, Source]:
    """Runs that go by their paths go by their file names, so that no path reaches the site."""
    named = {}
    for name, run in runs.items():
        is_its_path = isinstance(run, str | os.PathLike) and readable(os.fspath(run)) == name
        named[Path(name).name if is_its_path else name] = run
    if len(named) < len(runs):
        raise refuse("two of the runs have one file name", "Give their folder, or a dict of names", usage=True)
    return named
