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


class Stage(NamedTuple):
    """A split and what is shown of it, which Codabench calls a task. Several phases may share one."""

    split: str
    shown: Disclosure


def competition(task: Task, phases: dict[Phase, Stage], kit_split: str, logo: str) -> dict[str, Any]:
    stages = list(dict.fromkeys(phases.values()))
    return {
        "version": 2,
        "title": (task.title or task.name)[:256],
        "description": task.description or task.title or task.name,
        "image": logo,
        "terms": "terms.md",
        "docker_image": IMAGE,
        "pages": [{"title": "Overview", "file": "overview.md"}, {"title": "Evaluation", "file": "evaluation.md"}],
        "tasks": [_task(task, stage, index) for index, stage in enumerate(stages)],
        "phases": [
            {"index": index, **_phase(task, phase, stage, kit_split), "tasks": [stages.index(stage)]}
            for index, (phase, stage) in enumerate(phases.items())
        ],
        "leaderboards": [_leaderboard(task, stages)],
    }


def _task(task: Task, stage: Stage, index: int) -> dict[str, Any]:
    name = f"{task.name}, {stage.split}"
    return {
        "index": index,
        "name": name if stage.shown.scores else f"{name}, blind",
        "description": f"The {stage.split} split",
        "scoring_program": "scoring_program",
        "reference_data": f"reference_data_{index}",
    }


def _phase(task: Task, phase: Phase, stage: Stage, kit_split: str) -> dict[str, Any]:
    """Times are quoted and in UTC, because Codabench drops an offset, and the time of day from an unquoted one."""
    table: dict[str, Any] = {"name": phase.name, "description": phase.name}
    for key, moment in [("start", opens(phase)), ("end", closes(phase))]:
        if moment:
            table[key] = f"{moment:%Y-%m-%d %H:%M:%S}"
    limit = task.max_runs_in(phase) or RUNS_WITHOUT_LIMIT
    table |= {"max_submissions": limit, "max_submissions_per_day": phase.max_runs_per_day or limit}
    if stage.split == kit_split:  # Every phase's kit can be downloaded from the first day, so later ones have none.
        table["starting_kit"] = "starting_kit"
    if not stage.shown.scores:  # hide_output would also hide why a run is invalid.
        table["hide_score_output"] = True
    return table


def _leaderboard(task: Task, stages: Sequence[Stage]) -> dict[str, Any]:
    """All the phases share it. Codabench picks the best run by the first column."""
    names = dict.fromkeys([task.metric, *(name for stage in stages for name in stage.shown.metrics(task))])
    columns: list[dict[str, Any]] = []
    for name in names:
        metric = kind_of(task).metrics[name]
        is_rounded = name == task.metric and task.ranking.decimals is not None
        sorting = "asc" if metric.lower_is_better else "desc"
        precision = task.ranking.decimals if is_rounded else 4
        columns.append({"title": metric.title, "key": name, "sorting": sorting, "precision": precision})
    if not all(stage.shown.scores for stage in stages):
        columns.append({"title": "valid run", "key": VALID, "sorting": "desc", "precision": 0})
    return {
        "title": "Results",
        "key": "results",
        "submission_rule": SUBMISSION_RULES[task.ranking.run],
        "hidden": not any(stage.shown.scores for stage in stages) and task.ranking.run != "chosen",
        "columns": [{"index": index, **column} for index, column in enumerate(columns)],
    }
