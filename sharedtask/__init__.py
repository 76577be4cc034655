"""Check, score, rank and reproduce NLP shared tasks.

>>> result = sharedtask.score("homomex", "sub.csv", gold="gold.csv")
>>> board = sharedtask.leaderboard("hasoc", "runs/")
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

# In a checkout without symlinks, tasks/ and the other domain folders lie beside this one, so look there too.
_FOLDER = __path__[0]
if not os.path.isdir(os.path.join(_FOLDER, "tasks")):  # noqa: PTH112, PTH118 - pathlib is slow to import
    __path__.append(os.path.dirname(_FOLDER))  # noqa: PTH120

if TYPE_CHECKING:
    from sharedtask.api.boards import leaderboard as leaderboard
    from sharedtask.api.boards import leaderboards as leaderboards
    from sharedtask.api.comparing import compare as compare
    from sharedtask.api.comparing import diff as diff
    from sharedtask.api.data import data_status as data_status
    from sharedtask.api.data import export_data as export_data
    from sharedtask.api.data import fetch_data as fetch_data
    from sharedtask.api.data import import_data as import_data
    from sharedtask.api.data import load_split as load_split
    from sharedtask.api.definitions import describe_task as describe_task
    from sharedtask.api.definitions import list_tasks as list_tasks
    from sharedtask.api.organising import check_task as check_task
    from sharedtask.api.organising import export_codabench as export_codabench
    from sharedtask.api.organising import export_kit as export_kit
    from sharedtask.api.packing import pack as pack
    from sharedtask.api.packing import pack_each as pack_each
    from sharedtask.api.packing import validate as validate
    from sharedtask.api.packing import validate_each as validate_each
    from sharedtask.api.scoring import score as score
    from sharedtask.api.scoring import score_each as score_each
    from sharedtask.api.submitting import submit as submit
    from sharedtask.core.errors import SharedTaskError as SharedTaskError
    from sharedtask.core.progress import show_progress as show_progress
    from sharedtask.evaluator.reports.boards import Board as Board
    from sharedtask.evaluator.reports.results import Result as Result
    from sharedtask.experiments.baseline_report import Baseline as Baseline
    from sharedtask.experiments.baselines import baseline as baseline
    from sharedtask.experiments.reproducing import reproduce as reproduce
    from sharedtask.experiments.reproduction import Reproduction as Reproduction
    from sharedtask.experiments.systems import build_system as build_system
    from sharedtask.experiments.systems import list_systems as list_systems
    from sharedtask.organising.starting import init_task as init_task
    from sharedtask.tasks.catalog import load_competition as load_competition
    from sharedtask.tasks.catalog import load_task as load_task
    from sharedtask.tasks.competition import Competition as Competition
    from sharedtask.tasks.kinds.plugins.definition import item_metric as item_metric
    from sharedtask.tasks.kinds.plugins.definition import summed_metric as summed_metric
    from sharedtask.tasks.kinds.plugins.finding import use_plugin as use_plugin
    from sharedtask.tasks.task import Task as Task

# Each name is imported on first use, so that a command loads only what it needs.
_MODULES = {
    "api.boards": ("leaderboard", "leaderboards"),
    "api.comparing": ("compare", "diff"),
    "api.data": ("data_status", "export_data", "fetch_data", "import_data", "load_split"),
    "api.definitions": ("describe_task", "list_tasks"),
    "api.organising": ("check_task", "export_codabench", "export_kit"),
    "api.packing": ("pack", "pack_each", "validate", "validate_each"),
    "api.scoring": ("score", "score_each"),
    "api.submitting": ("submit",),
    "core.errors": ("SharedTaskError",),
    "core.progress": ("show_progress",),
    "evaluator.reports.boards": ("Board",),
    "evaluator.reports.results": ("Result",),
    "experiments.baseline_report": ("Baseline",),
    "experiments.baselines": ("baseline",),
    "experiments.reproducing": ("reproduce",),
    "experiments.reproduction": ("Reproduction",),
    "experiments.systems": ("build_system", "list_systems"),
    "organising.starting": ("init_task",),
    "tasks.catalog": ("load_competition", "load_task"),
    "tasks.competition": ("Competition",),
    "tasks.kinds.plugins.definition": ("item_metric", "summed_metric"),
    "tasks.kinds.plugins.finding": ("use_plugin",),
    "tasks.task": ("Task",),
}
__all__ = sorted(name for names in _MODULES.values() for name in names)


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            imported = import_module(f"sharedtask.{module}")
            return getattr(imported, name)
    raise AttributeError(f"module 'sharedtask' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
