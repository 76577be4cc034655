"""A bundle's competition.yaml."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sharedtask.evaluator.secrecy import Disclosure
from sharedtask.organising.codabench.program import carried_metrics
from sharedtask.organising.codabench.scorer import LONGEST_KEY, VALID, score_keys
from sharedtask.tasks.catalog import tasks_in
from sharedtask.tasks.competition import Competition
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
    """A task's split, and what is shown of it."""

    split: str
    shown: Disclosure


Stages = tuple[Stage, ...]
"""A stage for each task, which Codabench together calls a task. Several phases may share one."""


def stages_of(phases: dict[Phase, Stages]) -> list[Stages]:
    """The distinct ones, in the order that gives each its index."""
    return list(dict.fromkeys(phases.values()))


def _shows_scores(stages: Stages) -> bool:
    return any(stage.shown.scores for stage in stages)


def reference_folder(index: int) -> str:
    """Where the bundle has the reference data of the stage with this index."""
    return f"reference_data_{index}"


def competition(
    loaded: Task | Competition, phases: dict[Phase, Stages], kit_splits: Sequence[str], logo: str
) -> dict[str, Any]:
    """The content of the file. `kit_splits` are those that the starting kit is for, and `logo` is a file's name."""
    stages = stages_of(phases)
    title = loaded.title or loaded.name
    phase_tables = []
    for index, (phase, stage) in enumerate(phases.items()):
        table = _phase(tasks_in(loaded), index, phase, stage, kit_splits)
        phase_tables.append({"index": index, **table, "tasks": [stages.index(stage)]})
    return {
        "version": 2,
        "title": title[:LONGEST_TITLE],
        "description": loaded.description or title,
        "image": logo,
        "terms": "terms.md",
        "docker_image": IMAGE,
        "pages": [{"title": "Overview", "file": "overview.md"}, {"title": "Evaluation", "file": "evaluation.md"}],
        "tasks": [_task(loaded.name, stage, index) for index, stage in enumerate(stages)],
        "phases": phase_tables,
        "leaderboards": [_leaderboard(loaded, stages)],
    }


def _task(owner: str, stages: Stages, index: int) -> dict[str, Any]:
    splits = " and ".join(dict.fromkeys(stage.split for stage in stages))
    name = f"{owner}, {splits}"
    if not _shows_scores(stages):
        name += ", blind"
    return {
        "index": index,
        "name": name,
        "description": f"The {splits} split",
        "scoring_program": "scoring_program",
        "reference_data": reference_folder(index),
    }


def _phase(
    tasks: Sequence[Task], index: int, phase: Phase, stages: Stages, kit_splits: Sequence[str]
) -> dict[str, Any]:
    """Times are quoted and in UTC, because Codabench drops an offset, and the time of day from an unquoted one."""
    table: dict[str, Any] = {"name": phase.name, "description": phase.name}
    for key, moment in [("start", opens(phase)), ("end", closes(phase))]:
        if moment:
            table[key] = f"{moment:%Y-%m-%d %H:%M:%S}"
    # One upload may hold a run for every task, so the most generous task's limits serve. A board applies each one's.
    own = [(task, task.phases[index] if task.phases else phase) for task in tasks]
    limit = max(task.max_runs_in(each) or RUNS_WITHOUT_LIMIT for task, each in own)
    table["max_submissions"] = limit
    table["max_submissions_per_day"] = max(each.max_runs_per_day or limit for _, each in own)
    # Every phase's kit can be downloaded from the first day, so later ones have none.
    if [stage.split for stage in stages] == list(kit_splits):
        table["starting_kit"] = "starting_kit"
    if not _shows_scores(stages):  # hide_output would also hide why a run is invalid.
        table["hide_score_output"] = True
    return table


def _leaderboard(loaded: Task | Competition, stages: Sequence[Stages]) -> dict[str, Any]:
    """All the phases share it. Codabench picks the best run by the first column."""
    run = tasks_in(loaded)[0].ranking.run
    if isinstance(loaded, Task):
        columns = _task_columns(loaded, [stage for (stage,) in stages])
    else:
        columns = _competition_columns(loaded)
        if run == "best":  # No one column is there for every upload, so teams show which they like.
            run = "all"
    if not all(stage.shown.scores for each in stages for stage in each):
        columns.append({"title": "valid run", "key": VALID, "sorting": "desc", "precision": 0})
    is_always_blind = not any(map(_shows_scores, stages))
    teams_choose_their_run = run == "chosen"  # They do that by adding it to the leaderboard.
    return {
        "title": "Results",
        "key": "results",
        "submission_rule": SUBMISSION_RULES[run],
        "hidden": is_always_blind and not teams_choose_their_run,
        "columns": [{"index": index, **column} for index, column in enumerate(columns)],
    }


def _task_columns(task: Task, stages: Sequence[Stage]) -> list[dict[str, Any]]:
    names = [task.metric]
    for stage in stages:
        names += carried_metrics(task, stage.shown)
    return [_metric_column(task, name) for name in dict.fromkeys(names)]


def _competition_columns(competition: Competition) -> list[dict[str, Any]]:
    """Each overall score, then each task's official one."""
    keys = score_keys(competition)
    ranked_like = {overall.name: competition.tasks_of(overall)[0] for overall in competition.overall}
    ranked_like |= {task.name: task for task in competition.tasks}
    columns = []
    for name, task in ranked_like.items():
        columns.append(_metric_column(task, task.metric) | {"title": name[:LONGEST_KEY], "key": keys[name]})
    return columns


def _metric_column(task: Task, name: str) -> dict[str, Any]:
    metric = kind_of(task).plain_metric(name)
    sorting = "asc" if metric.lower_is_better else "desc"
    precision = DECIMALS
    if name == task.metric and task.ranking.decimals is not None:
        precision = task.ranking.decimals
    return {"title": metric.title, "key": name, "sorting": sorting, "precision": precision}
