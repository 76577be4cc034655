"""Comparing runs with each other, and a board with an earlier one."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from sharedtask.api.scoring import ScoreOptions, reading_and_settings
from sharedtask.core.document import Report
from sharedtask.core.errors import Problem, SharedTaskError, refuse
from sharedtask.core.files import PathLike
from sharedtask.evaluator.population import population_of
from sharedtask.evaluator.ranking import ranking_every_run
from sharedtask.evaluator.reports.boards import Board, Comparison
from sharedtask.evaluator.standings import ranked
from sharedtask.evaluator.tabulating import board_of
from sharedtask.reading.reader import Source, opened
from sharedtask.submissions.intake.entries import Entry
from sharedtask.submissions.intake.folder import Runs, by_name, named_runs
from sharedtask.submissions.intake.inbox import Arrival, Inbox
from sharedtask.submissions.intake.rules import Rules
from sharedtask.submissions.split_finder import SplitFinder
from sharedtask.tasks.catalog import TaskLike, load_task
from sharedtask.tasks.split import Split


class CompareOptions(ScoreOptions, total=False):
    """The paired test, its correction for many pairs, and its level. All are fields of `Settings`."""

    test: str
    correction: str
    alpha: float


def compare(task: TaskLike, runs: Runs, **options: Unpack[CompareOptions]) -> Board:
    """Test every pair of runs, given as a list or by name. An invalid run is an error."""
    loaded = ranking_every_run(load_task(task, metric=options.get("metric")))
    reading, settings = reading_and_settings(options, CompareOptions)
    intake = named_runs(_opened_runs(_two_or_more(runs)))
    finder = SplitFinder(loaded, reading, options.get("gold"), options.get("split"), labelled=True)
    inbox = Inbox(finder)
    split = inbox.split_for(intake.entries)
    arrivals = _read_all(inbox, intake.entries, split)
    population = population_of(loaded, split, options.get("part"), settings.unit)
    standings = ranked(population, arrivals, intake, Rules(loaded))
    final = loaded.ended or population.part == "private"
    return Comparison.of(board_of(standings, settings, final=final))


def _two_or_more(runs: Runs) -> Mapping[str, Source]:
    """The runs by name. A lone path is one run, though a string would pass for a list."""
    if not isinstance(runs, str | os.PathLike):
        named = by_name(runs)
        if len(named) >= 2:
            return named
    raise refuse("compare needs two runs or more", code="too-few-runs", usage=True)


def _opened_runs(runs: Mapping[str, Source]) -> dict[str, Source]:
    """The runs with their paths opened. Those that name one path share what it holds."""
    paths = [run for run in runs.values() if isinstance(run, str | os.PathLike)]
    contents = {path: opened(path) for path in paths}
    sources = dict(runs)
    for name, run in runs.items():
        if isinstance(run, str | os.PathLike):
            sources[name] = contents[run]
    return sources


def _read_all(inbox: Inbox, entries: Sequence[Entry], split: Split) -> dict[Entry, Arrival]:
    """Every run, or an error with the problems of all that are invalid."""
    arrivals = {}
    problems: list[Problem] = []
    for entry in entries:
        try:
            arrivals[entry] = inbox.arrival(entry, split)
            inbox.forget(entry)
        except SharedTaskError as error:
            if error.usage:
                raise
            problems += [replace(problem, file=entry.file) for problem in error.problems]
    if problems:
        raise SharedTaskError(*problems)
    return arrivals


def diff(old: PathLike, new: PathLike) -> Report:
    """Whose score and rank moved between two results.json files, or the sites that hold them, board by board."""
    from sharedtask.evaluator.changes import changes_between

    return changes_between(Path(old), Path(new))
