"""Listing and describing tasks."""

import tomllib

from sharedtask.core.document import Report, Sheet, Summary
from sharedtask.tasks.index import builtin_file, competition_file, competition_names, task_names
lazy from sharedtask.organising.describing import competition_summary, task_summary
lazy from sharedtask.tasks.catalog import TaskLike, load
lazy from sharedtask.tasks.task import Task


def list_tasks() -> Report:
    """The built-in tasks and competitions. Its JSON form lists the tasks."""
    rows = []
    for name in task_names():
        text = builtin_file(name).read_text(encoding="utf-8")
        keys = tomllib.loads(text)  # Loading the task would import NumPy.
        access = "fetch" if "url" in keys["data"] else "import"
        rows.append([name, keys["kind"], keys["metric"], access, keys["title"]])
    tasks = Sheet(["name", "kind", "metric", "data", "title"], rows)
    return Summary(tasks.records(), [tasks, _competitions()])


def _competitions() -> Sheet:
    rows = []
    for name in competition_names():
        keys = tomllib.loads(competition_file(name).read_text(encoding="utf-8"))
        rows.append([name, ", ".join(keys["tasks"])])
    return Sheet(["competition", "tasks"], rows)


def describe_task(task: TaskLike) -> Report:
    """A task's rules, which of them are inferred, and a sample of a run; or a competition's tasks and dates."""
    loaded = load(task)
    if isinstance(loaded, Task):
        return task_summary(loaded)
    return competition_summary(loaded)
