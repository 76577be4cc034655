"""Check, score, rank and reproduce NLP shared tasks.

>>> result = sharedtask.score("homomex", "sub.csv", gold="gold.csv")
>>> board = sharedtask.leaderboard("hasoc", "runs/")
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if not os.path.isdir(os.path.join(__path__[0], "tasks")):  # noqa: PTH112, PTH118 - a checkout without symlinks
    __path__.append(os.path.dirname(__path__[0]))  # noqa: PTH120

if TYPE_CHECKING:
    from sharedtask.api.boards import compare, diff, leaderboard, leaderboards
    from sharedtask.api.data import data_status, export_data, fetch_data, import_data, load_split
    from sharedtask.api.definitions import describe_task, list_tasks, load_task
    from sharedtask.api.organising import check_task, export_codabench, export_kit, init_task
    from sharedtask.api.scoring import pack, score, score_each, validate
    from sharedtask.evaluator.board import Board
    from sharedtask.evaluator.scoring import Result
    from sharedtask.tasks.errors import SharedTaskError
    from sharedtask.tasks.progress import show_progress
    from sharedtask.tasks.task import Task

# Each name is imported on first use, so that a command loads only what it needs.
_MODULES = {
    "api.boards": ("compare", "diff", "leaderboard", "leaderboards"),
    "api.data": ("data_status", "export_data", "fetch_data", "import_data", "load_split"),
    "api.definitions": ("describe_task", "list_tasks", "load_task"),
    "api.organising": ("check_task", "export_codabench", "export_kit", "init_task"),
    "api.scoring": ("pack", "score", "score_each", "validate"),
    "evaluator.board": ("Board",),
    "evaluator.scoring": ("Result",),
    "tasks.errors": ("SharedTaskError",),
    "tasks.progress": ("show_progress",),
    "tasks.task": ("Task",),
}
__all__ = [
    "Board", "Result", "SharedTaskError", "Task", "check_task", "compare", "data_status", "describe_task", "diff",
    "export_codabench", "export_data", "export_kit", "fetch_data", "import_data", "init_task", "leaderboard",
    "leaderboards", "list_tasks", "load_split", "load_task", "pack", "score", "score_each", "show_progress", "validate",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"sharedtask.{module}"), name)
    raise AttributeError(f"module 'sharedtask' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
