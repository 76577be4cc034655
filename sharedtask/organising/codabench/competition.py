"""A bundle's competition.yaml."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sharedtask.evaluator.secrecy import Disclosure
from sharedtask.organising.codabench.scorer import VALID
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.phases import closes, opens
from sharedtask.tasks.task import Phase, Task

IMAGE = "codalab/codalab-legacy:py312"
SUBMISSION_RULES = {"best": "Force_Best", "last": "Force_Last", "chosen": "Add", "all": "Add_And_Delete_Multiple"}
RUNS_WITHOUT_LIMIT = 100
"""The number of runs that a phase allows if the task sets no limit."""
LONGEST_TITLE = 256
DECIMALS = 4


class Stage(NamedTuple):
    """A split and what is shown of it, which Codabench calls a task. Several phases may share one."""

    split: str
    shown: Disclosure


def stages_of(phases: dict[Phase, Stage]) -> list[Stage]:
    """The distinct stages, in the order that gives each its index."""
    return list(dict.fromkeys(phases.values()))


def reference_folder(index: int) -> str:
    """Where the bundle has the reference data of the stage with this index."""
    return f"reference_data_{index}"


def competition(task: Task, phases: dict[Phase, Stage], kit_split: str, logo: str) -> dict[str, Any]:
    """The content of the file. `kit_split` is the split that the starting kit is for, and `logo` a file's name."""
    stages = stages_of(phases)
    title = task.title or task.name
    phase_tables = []
    for index, (phase, stage) in enumerate(phases.items()):
        table = _phase(task, phase, stage, kit_split)
        phase_tables.append({"index": index, **table, "tasks": [stages.index(stage)]})
    return {
        "version": 2,
        "title": title[:LONGEST_TITLE],
        "description": task.description or title,
        "image": logo,
        "terms": "terms.md",
        "docker_image": IMAGE,
        "pages": [{"title": "Overview", "file": "overview.md"}, {"title": "Evaluation", "file": "evaluation.md"}],
        "tasks": [_task(task, stage, index) for index, stage in enumerate(stages)],
        "phases": phase_tables,
        "leaderboards": [_leaderboard(task, stages)],
    }


def _task(task: Task, stage: Stage, index: int) -> dict[str, Any]:
    name = f"{task.name}, {stage.split}"
    if not stage.shown.scores:
        name += ", blind"
    return {
        "index": index,
        "name": name,
        "description": f"The {stage.split} split",
        "scoring_program": "scoring_program",
        "reference_data": reference_folder(index),
    }


def _phase(task: Task, phase: Phase, stage: Stage, kit_split: str) -> dict[str, Any]:
    """Times are quoted and in UTC, because Codabench drops an offset, and the time of day from an unquoted one."""
    table: dict[str, Any] = {"name": phase.name, "description": phase.name}
    for key, moment in [("start", opens(phase)), ("end", closes(phase))]:
        if moment:
            table[key] = f"{moment:%Y-%m-%d %H:%M:%S}"
    limit = task.max_runs_in(phase) or RUNS_WITHOUT_LIMIT
    table["max_submissions"] = limit
    table["max_submissions_per_day"] = phase.max_runs_per_day or limit
    if stage.split == kit_split:  # Every phase's kit can be downloaded from the first day, so later ones have none.
        table["starting_kit"] = "starting_kit"
    if not stage.shown.scores:  # hide_output would also hide why a run is invalid.
        table["hide_score_output"] = True
    return table


def _leaderboard(task: Task, stages: Sequence[Stage]) -> dict[str, Any]:
    """All the phases share it. Codabench picks the best run by the first column."""
    names = [task.metric]
    for stage in stages:
        names += stage.shown.metrics(task)
    columns = [_metric_column(task, name) for name in dict.fromkeys(names)]
    if any(not stage.shown.scores for stage in stages):
        columns.append({"title": "valid run", "key": VALID, "sorting": "desc", "precision": 0})
    is_always_blind = not any(stage.shown.scores for stage in stages)
    teams_choose_their_run = task.ranking.run == "chosen"  # They do that by adding it to the leaderboard.
    return {
        "title": "Results",
        "key": "results",
        "submission_rule": SUBMISSION_RULES[task.ranking.run],
        "hidden": is_always_blind and not teams_choose_their_run,
        "columns": [{"index": index, **column} for index, column in enumerate(columns)],
    }


def _metric_column(task: Task, name: str) -> dict[str, Any]:
    metric = kind_of(task).metrics[name]
    sorting = "asc" if metric.lower_is_better else "desc"
    precision = DECIMALS
    if name == task.metric and task.ranking.decimals is not None:
        precision = task.ranking.decimals
    return {"title": metric.title, "key": name, "sorting": sorting, "precision": precision}
