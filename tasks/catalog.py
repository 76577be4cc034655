"""Finding a task by its built-in name or its file."""

import os
from pathlib import Path

from sharedtask.core.errors import SharedTaskError, refuse, suggest
from sharedtask.core.files import PathLike
from sharedtask.reading.source import decode, read_file
from sharedtask.tasks.index import BUILTIN, builtin_file, task_names
from sharedtask.tasks.metrics import metric_problems, with_metric
from sharedtask.tasks.task import Task
from sharedtask.tasks.taskfile import parse_task

SHORT_NAMES = {"urduthreat": "urduthreat-abusive"}
TASK_FILE = "task.toml"
TaskLike = Task | PathLike


def load_task(task: TaskLike, *, metric: str | None = None) -> Task:
    """A built-in task by name, or a task file. `metric` replaces the official one."""
    if not isinstance(task, Task):
        task = find_task(task)
    if problems := metric_problems(task):
        raise SharedTaskError(*problems)
    if metric:
        return with_metric(task, metric)
    return task


def find_task(name: PathLike) -> Task:
    """A built-in task, a task file, or a folder that holds `task.toml`."""
    path = _task_file(os.fspath(name))
    text = decode(read_file(path)).text
    if path.resolve().parent == BUILTIN:
        return parse_task(text, str(path))
    return parse_task(text, str(path), path)


def _task_file(typed: str) -> Path:
    folded = typed.casefold()
    name = SHORT_NAMES.get(folded, folded)
    if name in task_names():
        return builtin_file(name)
    path = Path(typed)
    if path.is_dir():
        return path / TASK_FILE
    if not path.exists() and path.suffix != ".toml":
        remedy = suggest(typed, [*task_names(), *SHORT_NAMES])
        raise refuse(f"unknown task {typed!r}", remedy, code="unknown-task", usage=True)
    return path
