"""Loading and describing tasks."""

from sharedtask.evaluator.reports.document import Report, Sheet, Summary
from sharedtask.tasks.catalog import find_task, task_names
from sharedtask.tasks.files import PathLike
from sharedtask.tasks.task import Task

TaskLike = Task | PathLike


def load_task(task: TaskLike, *, metric: str | None = None) -> Task:
    """A built-in task by name, or a task file. `metric` replaces the official one."""
    from sharedtask.evaluator.metrics import check_metrics, with_metric

    loaded = check_metrics(task if isinstance(task, Task) else find_task(task))
    return with_metric(loaded, metric) if metric else loaded


def list_tasks() -> Report:
    """The built-in tasks."""
    tasks = list(map(find_task, task_names()))
    rows = [[task.name, task.kind, task.metric, "fetch" if task.data.url else "import", task.title] for task in tasks]
    return Summary.of(Sheet(["name", "kind", "metric", "data", "title"], rows))


def describe_task(task: TaskLike) -> Report:
    """A task's rules, which of them are inferred, and a sample of a run."""
    from sharedtask.evaluator.reports.tasks import task_summary

    return task_summary(load_task(task))
