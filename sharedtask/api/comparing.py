"""Comparing runs with each other, and a board with an earlier one."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from sharedtask.api.scoring import ScoreOptions, split_options
from sharedtask.core.document import Report
from sharedtask.core.errors import Problem, SharedTaskError, refuse
from sharedtask.core.files import PathLike
from sharedtask.evaluator.population import population_of
from sharedtask.evaluator.ranking import ranking_every_run
from sharedtask.evaluator.reports.boards import Board, Comparison
from sharedtask.evaluator.standings import ranked
from sharedtask.evaluator.tabulating import board_of
from sharedtask.reading.reader import opened
from sharedtask.submissions.intake.folder import Runs, by_name, named_runs
from sharedtask.submissions.intake.inbox import Inbox
from sharedtask.submissions.intake.rules import Rules
from sharedtask.submissions.split_finder import SplitFinder
from sharedtask.tasks.catalog import TaskLike, load_task


class CompareOptions(ScoreOptions, total=False):
    test: str
    correction: str
    alpha: float


def compare(task: TaskLike, runs: Runs, **options: Unpack[CompareOptions]) -> Board:
    """Test every pair of runs, given as a list or by name. An invalid run is an error."""
    loaded = ranking_every_run(load_task(task, metric=options.get("metric")))
    reading, settings = split_options(options, CompareOptions)
    if len(named := {} if isinstance(runs, str | os.PathLike) else by_name(runs)) < 2:
        raise refuse("compare needs two runs or more", usage=True)
    sources = {path: opened(path) for path in named.values() if isinstance(path, str | os.PathLike)}
    intake = named_runs(
        {name: sources[run] if isinstance(run, str | os.PathLike) else run for name, run in named.items()}
    )
    entries = intake.entries
    inbox = Inbox(SplitFinder(loaded, reading, options.get("gold"), options.get("split"), labelled=True))
    split = inbox.split_for(entries)
    valid, problems = {}, list[Problem]()
    for entry in entries:
        try:
            valid[entry] = inbox.arrival(entry, split)
            inbox.forget(entry)
        except SharedTaskError as error:
            if error.usage:
                raise
            problems += [replace(problem, file=entry.file) for problem in error.problems]
    if problems:
        raise SharedTaskError(*problems)
    population = population_of(loaded, split, options.get("part"), settings.unit)
    for entry, arrival in valid.items():
        if problem := population.run_fault(arrival.run):
            raise SharedTaskError(replace(problem, file=entry.file))
    standings = ranked(population, valid, intake, Rules(loaded))
    return Comparison.of(board_of(standings, settings, final=loaded.ended or population.part == "private"))


def diff(old: PathLike, new: PathLike) -> Report:
    """Whose score and rank moved between two results.json files, or the sites that hold them."""
    from sharedtask.evaluator.changes import changes_between

    return changes_between(Path(old), Path(new))
