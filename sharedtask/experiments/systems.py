"""The systems: listing them, and setting one up for a task."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from sharedtask.core.arrays import Array
from sharedtask.core.document import Report, Sheet, Summary
from sharedtask.core.errors import refuse
from sharedtask.systems.catalog import SYSTEMS
from sharedtask.systems.plan import Plan
from sharedtask.systems.system import System
from sharedtask.tasks.catalog import TaskLike, load_task
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.task import Task


def list_systems() -> Report:
    """Every system with its settings. Each runs on binary, multi-class and multi-label tasks."""
    rows = [[name + "*" * bool(system.needs), system.source, system.summary] for name, system in SYSTEMS.items()]
    settings = [
        [name, " ".join(map(str, system.settings.values()))] for name, system in SYSTEMS.items() if system.settings
    ]
    document: list[str | Sheet] = [
        Sheet(["system", "from", "what it is"], rows),
        "* needs the neural extra",
        Sheet(["system", "settings for --set; the default comes first"], settings),
    ]
    return Summary([_record(name, system) for name, system in SYSTEMS.items()], document)


def _record(name: str, system: System) -> dict[str, Any]:
    settings = {key: {"default": each.default, "choices": list(each.choices)} for key, each in system.settings.items()}
    return {
        "name": name,
        "source": system.source,
        "summary": system.summary,
        "neural": bool(system.needs),
        "settings": settings,
    }


def build_system(task: TaskLike, system: str, *, settings: Mapping[str, object] | None = None, seed: int = 0) -> Any:
    """A system as an unfitted scikit-learn classifier of texts. Labels are coded as in a split's `labels`."""
    return plan_for(load_task(task), system, settings, seed).estimator()


def plan_for(task: Task, system: str, settings: Mapping[str, object] | None, seed: int) -> Plan:
    if not kind_of(task).has_labels:
        cause = f"the systems are classifiers, and an answer to {task.name} is {kind_of(task).answer}"
        raise refuse(cause, code="system-unfit", usage=True)
    return Plan.of(task, system, settings or {}, partial(_merit, task), seed)


def _merit(task: Task, gold: Array, predicted: Array) -> float:
    """What thresholds are tuned for. They cannot move ROC-AUC, so a task that ranks by it gets macro F1."""
    kind = kind_of(task)
    metric = kind.metric_named("macro_f1" if kind.needs_scores else task.metric)
    score = metric.score(kind.statistics(gold, predicted, None))
    return -score if metric.lower_is_better else score
