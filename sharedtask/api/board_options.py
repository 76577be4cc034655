"""A board's options, as the rules and the intake of runs that they describe."""

import os
from collections.abc import Iterable, Mapping, Sequence
from datetime import tzinfo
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
from sharedtask.tasks.task import Phase, Task


class BoardOptions(CompareOptions, total=False):
    """`output`, `paper` and `analysis` are folders to write. With several tasks, `gold` is a list."""

    output: PathLike | None
    final: bool
    analysis: PathLike | None
    paper: PathLike | None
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
    """The task's rules for which runs count, as the options change them."""
    asked_phase = options.get("phase")
    phase = _ruling_phase(task, asked_phase, options.get("split"))
    all_runs = options.get("all_runs", False)
    if all_runs:
        task = ranking_every_run(task)
    deadline = None
    if deadline_text := options.get("deadline"):
        deadline = parse_deadline(deadline_text, phase)
    timezone = None
    if zone_name := options.get("timezone"):
        timezone = zone(zone_name)
    return Rules(task, phase, asked_phase, deadline, timezone, all_runs, options.get("allow_untimed", False))


def _ruling_phase(task: Task, name: str | None, split: str | None) -> Phase | None:
    """A phase that only Codabench knows, such as its number, is held to the rules of the one that decides."""
    if name:
        phase = named_phase(task, name)
        if phase is not None:
            return phase
    return deciding_phase(task, split)


def intake_for(rules: Sequence[Rules], runs: PathLike | Runs, ours: Sequence[object], options: BoardOptions) -> Intake:
    """Who sent which run, and when. `ours` are the command's other inputs and its outputs, which are never runs."""
    description = _description(rules, ours, options)
    if isinstance(runs, str | os.PathLike):
        return collect(Path(runs), description)
    named = by_name(runs)
    paths = _paths_among(named.values())
    if any(map(is_download, paths)):
        return intake_of(inventory_of_downloads(paths), description, Path.cwd())
    if any(path.is_dir() for path in paths):
        cause = "a folder of runs cannot be given beside others"
        raise refuse(cause, "Put them all in one folder", code="folder-among-runs", usage=True)
    if description.manifest is not None or description.teams is not None:
        cause = "a manifest describes a folder of runs"
        raise refuse(cause, "Give the folder", code="manifest-without-folder", usage=True)
    return named_runs(_without_folders(named))


def _description(rules: Sequence[Rules], ours: Sequence[object], options: BoardOptions) -> Description:
    manifest = options.get("manifest")
    teams = options.get("teams")
    tasks = [task_rules.task for task_rules in rules]
    own_files = _paths_among([*ours, manifest, teams])
    for task in tasks:
        own_files += task.files
    clock = _clock(rules, options.get("date_order"))
    return Description(tasks, clock, manifest, teams, own_files)


def _paths_among(sources: Iterable[object]) -> list[Path]:
    return [Path(source) for source in sources if isinstance(source, str | os.PathLike)]


def _clock(rules: Sequence[Rules], order: str | None) -> Clock:
    """One way to read the times for all the subtasks, since they share a list of submissions."""
    if order:
        choose(dict.fromkeys(DATE_ORDERS), order, "order of dates")  # Refuses an unknown one.
    zones: list[tzinfo] = []
    for task_rules in rules:
        zones += task_rules.zones
    needs_times = any(task_rules.needs_times for task_rules in rules)
    return Clock(order, zones, needs_times=needs_times)


def _without_folders(runs: Mapping[str, Source]) -> dict[str, Source]:
    """Runs that go by their paths go by their file names, so that no path reaches the site."""
    named = {}
    for name, run in runs.items():
        if _is_path_of(name, run):
            named[Path(name).name] = run
        else:
            named[name] = run
    if len(named) < len(runs):
        cause = "two of the runs have one file name"
        raise refuse(cause, "Give their folder, or a dict of names", code="repeated-run-name", usage=True)
    return named


def _is_path_of(name: str, run: Source) -> bool:
    return isinstance(run, str | os.PathLike) and readable(os.fspath(run)) == name
