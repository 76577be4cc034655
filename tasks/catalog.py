"""Finding a task or a competition by its built-in name or its file."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from shlex import quote
from typing import Any

from sharedtask.core.errors import SharedTaskError, listing, refuse, suggest
from sharedtask.core.files import PathLike
from sharedtask.reading.source import decode, read_file
from sharedtask.tasks.competition import COMPETITION_FILE, Competition
from sharedtask.tasks.competition_file import check_overall_boards, is_competition, parse_competition
from sharedtask.tasks.index import BUILTIN, builtin_file, competition_file, competition_names, task_names
from sharedtask.tasks.metrics import metric_problems, with_metric
from sharedtask.tasks.task import Task
from sharedtask.tasks.taskfile import read_toml, task_of, with_shared_keys

SHORT_NAMES = {"urduthreat": "urduthreat-abusive"}
TASK_FILE = "task.toml"
FOLDERS_SEARCHED = 3
"""A task's competition file is looked for in the task's own folder, and in the two above it."""
TaskLike = Task | Competition | PathLike


def load(source: TaskLike, *, metric: str | None = None) -> Task | Competition:
    """A task or a competition, by its built-in name, its file or its folder. `metric` replaces the official one."""
    if not isinstance(source, Task | Competition):
        source = _found(file_of(source))
    if isinstance(source, Task):
        return _usable(source, metric)
    competition = replace(source, tasks=tuple(_usable(task, metric) for task in source.tasks))
    check_overall_boards(competition)
    return competition


def file_of(source: PathLike) -> Path:
    """The task or competition file that a name, a file or a folder stands for. It is not read."""
    return _file_of(os.fspath(source), Path())


def load_task(task: TaskLike, *, metric: str | None = None) -> Task:
    """A built-in task by name, or a task file. `metric` replaces the official one."""
    loaded = load(task, metric=metric)
    if isinstance(loaded, Competition):
        choices = listing(each.handle for each in loaded.tasks)
        cause = f"{loaded.name} is a competition, and this needs one task"
        raise refuse(cause, f"Give one of its tasks: {choices}", code="needs-one-task", usage=True)
    return loaded


def load_competition(competition: TaskLike) -> Competition:
    """A built-in competition by name, or a competition file."""
    loaded = load(competition)
    if isinstance(loaded, Task):
        raise refuse(f"{loaded.name} is a task, not a competition", code="needs-competition", usage=True)
    return loaded


def tasks_in(loaded: Task | Competition) -> tuple[Task, ...]:
    """A competition's tasks, or the one task."""
    if isinstance(loaded, Task):
        return (loaded,)
    return loaded.tasks


def siblings_of(task: Task) -> list[Task]:
    """The other tasks of the user's competition that a task is in."""
    if task.competition is None or task.competition.path is None:
        return []
    return [other for other in load_competition(task.competition.path).tasks if other.name != task.name]


def with_siblings(loaded: Task | Competition) -> list[Task]:
    """A competition's tasks, or a task and then the others of its competition."""
    if isinstance(loaded, Competition):
        return list(loaded.tasks)
    return [loaded, *siblings_of(loaded)]


def files_to_keep(loaded: Task | Competition) -> list[Path]:
    """The user's files that no output may replace. A task's include those of its whole competition."""
    return list(dict.fromkeys(path for task in with_siblings(loaded) for path in task.files))


def _usable(task: Task, metric: str | None) -> Task:
    if problems := metric_problems(task):
        raise SharedTaskError(*problems)
    if metric:
        return with_metric(task, metric)
    return task


def _found(path: Path) -> Task | Competition:
    """What a file declares. A task that a competition lists keeps that one's dates and rules, however it is named."""
    table = _keys_in(path)
    if is_competition(table):
        return _competition(table, path)
    return _as_listed(path) or task_of(table, str(path), _unless_builtin(path))


def _keys_in(path: Path) -> dict[str, Any]:
    return read_toml(decode(read_file(path)).text, str(path))


def _unless_builtin(path: Path) -> Path | None:
    if path.resolve().is_relative_to(BUILTIN):
        return None
    return path


def _competition(table: dict[str, Any], path: Path) -> Competition:
    return parse_competition(table, str(path), _unless_builtin(path), partial(_listed_task, path))


def _listed_task(competition: Path, entry: str, shared: Mapping[str, Any]) -> Task:
    path = _file_of(entry, competition.parent, listed_in=str(competition))
    table = _keys_in(path)
    if is_competition(table):
        raise refuse(f"tasks holds {entry!r}, which is a competition", file=str(competition), code="unknown-task")
    return task_of(with_shared_keys(table, shared), str(path), _unless_builtin(path))


def _as_listed(path: Path) -> Task | None:
    """The task as the competition file beside or above it has it, if one lists it."""
    if _unless_builtin(path) is None:
        return None
    real = path.resolve()
    for folder in real.parents[:FOLDERS_SEARCHED]:
        file = folder / COMPETITION_FILE
        if not file.is_file():
            continue
        table = _keys_in(file)
        if _lists(table, folder, real):
            competition = _competition(table, _as_typed(file))
            return next((task for task in competition.tasks if task.path and task.path.resolve() == real), None)
    return None


def _lists(competition: Mapping[str, Any], folder: Path, task_file: Path) -> bool:
    entries = competition.get("tasks")
    if not isinstance(entries, list):
        return False
    listed = [(folder / str(entry)).resolve() for entry in entries]
    return any(task_file in (path, path / TASK_FILE) for path in listed)


def _as_typed(path: Path) -> Path:
    """Messages name a file from the working folder, if it is under that."""
    here = Path.cwd().resolve()
    if path.is_relative_to(here):
        return path.relative_to(here)
    return path


def _file_of(typed: str, folder: Path, listed_in: str = "") -> Path:
    """The file that a name or a path from `folder` stands for."""
    folded = typed.casefold()
    name = SHORT_NAMES.get(folded, folded)
    path = folder / typed
    is_the_users_own = (path / COMPETITION_FILE).is_file() or (path / TASK_FILE).is_file()
    if name in task_names() and not (listed_in and is_the_users_own):
        return builtin_file(name)
    if name in competition_names() and not is_the_users_own:
        return competition_file(name)
    if path.is_dir():
        return _file_in(path)
    if not path.exists() and path.suffix != ".toml":
        remedy = suggest(typed, [*task_names(), *competition_names(), *SHORT_NAMES])
        raise refuse(f"unknown task {typed!r}", remedy, listed_in, code="unknown-task", usage=not listed_in)
    return path


def _file_in(folder: Path) -> Path:
    task_file = folder / TASK_FILE
    competition = folder / COMPETITION_FILE
    if not competition.is_file():
        return task_file
    if task_file.is_file():
        cause = f"holds both {TASK_FILE} and {COMPETITION_FILE}"
        remedy = f"Give {quote(str(task_file))} or {quote(str(competition))}"
        raise refuse(cause, remedy, str(folder), code="ambiguous-task", usage=True)
    return competition
