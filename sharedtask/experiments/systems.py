"""The systems: listing them, and setting one up for a task."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from sharedtask.core.arrays import Array
from sharedtask.core.document import Report, Sheet, Summary
from sharedtask.core.errors import refuse
from sharedtask.core.wording import option
from sharedtask.systems.beyond_labels.answering import method_of
from sharedtask.systems.catalog import SYSTEMS
from sharedtask.systems.plan import Plan
from sharedtask.systems.system import System
from sharedtask.tasks.catalog import TaskLike, load_task
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.task import Task


def list_systems() -> Report:
    """Every system with its settings. Each runs on tasks of labels, and trivial and linear on any."""
    records = [_record(name, system) for name, system in SYSTEMS.items()]
    return Summary(records, [_systems_sheet(), "* needs the neural extra", _settings_sheet()])


def _systems_sheet() -> Sheet:
    rows = []
    for name, system in SYSTEMS.items():
        footnote = "*" if system.needs else ""
        rows.append([name + footnote, system.source, system.summary])
    return Sheet(["system", "from", "what it is"], rows)


def _settings_sheet() -> Sheet:
    rows = []
    for name, system in SYSTEMS.items():
        if system.settings:
            spelled = " ".join(str(setting) for setting in system.settings.values())
            rows.append([name, spelled])
    heading = "settings for " + option("settings") + "; the default comes first"
    return Sheet(["system", heading], rows)


def _record(name: str, system: System) -> dict[str, Any]:
    """What the JSON format holds of a system."""
    settings = {}
    for key, setting in system.settings.items():
        settings[key] = {"default": setting.default, "choices": list(setting.choices)}
    return {
        "name": name,
        "source": system.source,
        "summary": system.summary,
        "neural": bool(system.needs),
        "settings": settings,
    }


def build_system(task: TaskLike, system: str, *, settings: Mapping[str, object] | None = None, seed: int = 0) -> Any:
    """A system as an unfitted scikit-learn classifier of texts. Labels are coded as in a split's `labels`."""
    plan = plan_for(load_task(task), system, settings, seed)
    if plan.method:
        cause = f"an answer to {plan.task.name} is {kind_of(plan.task).answer}, so its systems are no classifiers"
        raise refuse(cause, "Call baseline()", code="system-unfit", usage=True)
    return plan.estimator()


def plan_for(task: Task, system: str, settings: Mapping[str, object] | None, seed: int) -> Plan:
    """A system with its settings, ready to train for a task that it fits."""
    kind = kind_of(task)
    plan = Plan.of(task, system, settings or {}, partial(_merit, task), seed)
    if not kind.classifies and not plan.method:
        cause = f"{system} is a classifier, and an answer to {task.name} is {kind.answer}"
        fitting = " or ".join(name for name in SYSTEMS if method_of(name, task.kind))
        raise refuse(cause, f"Use {fitting}", code="system-unfit", usage=True)
    return plan


def _merit(task: Task, gold: Array, predicted: Array) -> float:
    """What thresholds are tuned for. They cannot move ROC-AUC, so a task that ranks by it gets macro F1."""
    kind = kind_of(task)
    name = "macro_f1" if kind.needs_scores else task.metric
    metric = kind.metric_named(name)
    score = metric.score(kind.measured(gold, predicted, None))
    if metric.lower_is_better:
        return -score
    return score
