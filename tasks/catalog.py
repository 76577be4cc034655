"""Finding a task by its built-in name or its file."""

import os
from pathlib import Path

from sharedtask.tasks.errors import refuse, suggest
from sharedtask.tasks.files import PathLike
from sharedtask.tasks.reading.source import decode, read_file
from sharedtask.tasks.task import Task
from sharedtask.tasks.taskfile import parse_task

BUILTIN = (Path(__file__).parent / "builtin").resolve()
SHORT_NAMES = {"urduthreat": "urduthreat-abusive"}
TASK_FILE = "task.toml"


def task_names() -> list[str]:
    return sorted(path.stem for path in BUILTIN.glob("*.toml"))


def find_task(name: PathLike) -> Task:
    """A built-in task, a task file, or a folder that holds `task.toml`."""
    typed = os.fspath(name)
    short = SHORT_NAMES.get(typed.casefold(), typed.casefold())
    path = BUILTIN / f"{short}.toml" if short in task_names() else Path(typed)
    if path.is_dir():
        path /= TASK_FILE
    elif not path.exists() and path.suffix != ".toml":
        raise refuse(f"unknown task {typed!r}", suggest(typed, [*task_names(), *SHORT_NAMES]), usage=True)
    text = decode(read_file(path)).text
    return parse_task(text, str(path), None if path.resolve().parent == BUILTIN else path)
