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
    loaded = task if isinstance(task, Task) else find_task(task)
    if problems := metric_problems(loaded):
        raise SharedTaskError(*problems)
    if metric:
        return with_metric(loaded, metric)
    return loaded


def find_task(name: PathLike) -> Task:
    """A built-in task, a task file, or a folder that holds `task.toml`."""
    typed = os.fspath(name)
    short = SHORT_NAMES.get(typed.casefold(), typed.casefold())
    path = builtin_file(short) if short in task_names() else Path(typed)
    if path.is_dir():
        path /= TASK_FILE
    elif not path.exists() and path.suffix != ".toml":
        raise refuse(f"unknown task {typed!r}", suggest(typed, [*task_names(), *SHORT_NAMES]), usage=True)
    text = decode(read_file(path)).text
    return parse_task(text, str(path), None if path.resolve().parent == BUILTIN else path)
