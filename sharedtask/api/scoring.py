"""Scoring runs."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypedDict, Unpack

from sharedtask.core.errors import each_or_all_problems, refuse
from sharedtask.evaluator.reports.results import Result
from sharedtask.evaluator.scoring import score_run
from sharedtask.evaluator.settings import Settings
from sharedtask.reading.reader import Source, opened
from sharedtask.submissions.members import each_run
from sharedtask.submissions.split_finder import SplitFinder
from sharedtask.tasks.catalog import TaskLike, load, load_task
from sharedtask.tasks.competition import Competition
from sharedtask.tasks.layouts.expectation import Reading
from sharedtask.tasks.task import Task
lazy from sharedtask.api.entering import OverallScore, competition_runs, competition_scores


class ReadingOptions(TypedDict, total=False):
    """Answers for an ambiguous run: how to read its labels, pair its rows and tell its columns."""

    mapping: Mapping[Any, str]
    align: Literal["id", "position"] | None
    id_column: str
    label_column: str
    flag_order: Sequence[str]


class ScoreOptions(ReadingOptions, total=False):
    """`part` is public, private or all. `metric` replaces the official one. The rest are fields of `Settings`."""

    gold: Source
    split: str | None
    part: str | None
    metric: str | None
    unit: str
    interval: str
    resamples: int
    seed: int


def reading_and_settings(options: Mapping[str, Any], allowed: type) -> tuple[Reading, Settings]:
    """How to read runs, and how to measure them. Python itself does not refuse a keyword that `allowed` lacks."""
    unknown = sorted(options.keys() - allowed.__annotations__.keys())
    if unknown:
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
    reading = Reading(**_fields_of(Reading, options))
    settings = Settings(**_fields_of(Settings, options))
    return reading, settings


def _fields_of(owner: type, options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that are fields of this class."""
    return {name: value for name, value in options.items() if name in owner.__annotations__}


def one_task(task: TaskLike, plural: str) -> Task:
    """The task, for a function with one result. A competition has several, and needs the `plural` function."""
    loaded = load(task)
    if isinstance(loaded, Competition):
        cause = f"{loaded.name} is a competition, which has a result for each of its tasks"
        raise refuse(cause, f"Call {plural}(), or give one task", code="needs-one-task", usage=True)
    return loaded


def score(task: TaskLike, run: Source, **options: Unpack[ScoreOptions]) -> Result:
    """Score a run: a path, DataFrame, Series, dict or list. Raises SharedTaskError with every problem found."""
    loaded = load_task(one_task(task, "score_each"), metric=options.get("metric"))
    return _scorer(loaded, options)(opened(run))


def _scorer(task: Task, options: ScoreOptions) -> Callable[[Source], Result]:
    """What scores each run, once it is opened. The gold is read once."""
    reading, settings = reading_and_settings(options, ScoreOptions)
    finder = SplitFinder(task, reading, options.get("gold"), options.get("split"), labelled=True)

    def scored(source: Source) -> Result:
        split, run = finder.read(source)
        return Result.of(score_run(task, split, run, settings, options.get("part")))

    return scored


def score_each(
    task: TaskLike, runs: Sequence[Source], **options: Unpack[ScoreOptions]
) -> Sequence[Result | OverallScore]:
    """Score several runs, reading the gold once. If any is invalid, the error holds the problems of all.

    For a competition, `runs` are one team's files. Each gives a result for each task that it answers, and the
    overall scores that they make up follow.
    """
    loaded = load(task, metric=options.get("metric"))
    if isinstance(loaded, Task):
        return each_or_all_problems(_scorer(loaded, options), each_run(runs))
    reading, settings = reading_and_settings(options, ScoreOptions)
    sent = competition_runs(loaded, runs, reading, options.get("gold"), options.get("split"), labelled=True)
    return competition_scores(loaded, sent, settings, options.get("part"))
