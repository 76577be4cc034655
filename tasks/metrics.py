"""Whether a task can use the metrics that it names."""

from dataclasses import replace

from sharedtask.core.errors import Problem, SharedTaskError, suggest
from sharedtask.core.wording import option
from sharedtask.tasks.kinds.plugins.finding import HOW_TO_LOAD, find_plugin, is_from_the_user
from sharedtask.tasks.kinds.registry import kind_of, kinds_with_metric
from sharedtask.tasks.task import Published, Task


def _unfit(task: Task, name: str) -> Problem | None:
    """Why the task cannot use the metric, if it cannot. The cause follows the name of a key or an option."""
    kind = kind_of(task)
    if kind.own_metric(name):
        if is_from_the_user(name):
            return Problem(f"{name!r} could be ours or the plug-in's", "Rename the plug-in's", code="ambiguous-plugin")
        return kind.unmet_need(name)
    plugin = find_plugin(name)
    if plugin and (not plugin.kinds or task.kind in plugin.kinds):
        return None
    if plugin or kinds_with_metric(name):
        cause = f"cannot be {name!r} in a {task.kind} task"
        return Problem(cause, suggest(f"macro_{name}", kind.metrics), code="metric-of-another-kind")
    if name in task.scoring.plugins:
        return None
    remedy = suggest(name.replace("-", "_"), [*kind.metrics, *kind.usual_plugins])
    if not remedy.endswith("?"):
        remedy += ". For a plug-in, " + HOW_TO_LOAD
    return Problem(f"cannot be {name!r}", remedy, code="unknown-metric")


def metric_problems(task: Task) -> list[Problem]:
    """A problem for each metric in the task file that the task cannot use."""
    named = [("metric", task.metric)]
    named += [("secondary", name) for name in task.secondary or ()]
    problems = []
    for key, name in named:
        if problem := _unfit(task, name):
            problems.append(replace(problem, cause=f"{key} {problem.cause}", file=str(task.path or "")))
    return problems


def check_metric_option(task: Task, name: str) -> None:
    """Refuse a metric that the user asked for, if the task cannot use it."""
    if problem := _unfit(task, name):
        raise SharedTaskError(replace(problem, cause=option("metric") + f" {problem.cause}"), usage=True)


def with_metric(task: Task, name: str) -> Task:
    """The task ranked by another metric. The published board, which is by the official one, no longer applies."""
    check_metric_option(task, name)
    if name == task.metric:
        return task
    return replace(task, metric=name, secondary=tuple(kind_of(task).metric_names), published=Published())
