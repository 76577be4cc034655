"""Listing and describing tasks."""

import tomllib
from typing import TYPE_CHECKING

from sharedtask.core.document import Report, Sheet, Summary
from sharedtask.tasks.index import builtin_file, task_names

if TYPE_CHECKING:
    from sharedtask.tasks.catalog import TaskLike


def list_tasks() -> Report:
    """The built-in tasks."""
    rows = []
    for name in task_names():
        text = builtin_file(name).read_text(encoding="utf-8")
        keys = tomllib.loads(text)  # Loading the task would import NumPy.
        access = "fetch" if "url" in keys["data"] else "import"
        rows.append([name, keys["kind"], keys["metric"], access, keys["title"]])
    return Summary.of(Sheet(["name", "kind", "metric", "data", "title"], rows))


def describe_task(task: TaskLike) -> Report:
    """A task's rules, which of them are inferred, and a sample of a run."""
    from sharedtask.organising.describing import task_summary
    from sharedtask.tasks.catalog import load_task

    return task_summary(load_task(task))
