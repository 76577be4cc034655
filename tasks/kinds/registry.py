"""The kinds of task, by the name that a task file gives. Each is imported when it is first used."""

from functools import cache
from importlib import import_module

from sharedtask.core.errors import choose
from sharedtask.tasks.kinds.kind import Kind
from sharedtask.tasks.task import Task

KINDS = {
    "binary": "classification.single:Binary",
    "multiclass": "classification.single:Multiclass",
    "multilabel": "classification.multilabel:Multilabel",
    "regression": "regression:Regression",
    "soft": "soft.kind:Soft",
    "tagging": "entities.tagging:Tagging",
    "spans": "entities.spans:Spans",
    "ranking": "ranking.kind:Ranking",
    "text": "text.kind:Text",
}


@cache
def kind_named(name: str) -> type[Kind]:
    """The class of a kind."""
    module, _, title = choose(KINDS, name, "kind").partition(":")
    kind: type[Kind] = getattr(import_module(f"sharedtask.tasks.kinds.{module}"), title)
    return kind


def kind_of(task: Task) -> Kind:
    """All that depends on what an answer to this task is."""
    return kind_named(task.kind)(task)


def kinds_with_metric(metric: str) -> list[str]:
    """The names of the kinds that have a metric of this name."""
    return [name for name in KINDS if kind_named(name).own_metric(metric)]
