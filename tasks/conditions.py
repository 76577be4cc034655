"""Joining each task that has `only_where` to the task that it names."""

from collections.abc import Sequence
from dataclasses import replace

from sharedtask.core.errors import SharedTaskError, refuse, suggest
from sharedtask.tasks.task import Task


def linked(tasks: Sequence[Task], *, partly: bool = False) -> list[Task]:
    """The tasks, each with its `condition`. With `partly`, one may name a task that is not among them."""
    by_name = {task.name: task for task in tasks}
    for task in tasks:
        rule = task.only_where
        if rule and rule.task not in by_name and not partly:
            cause = f"only_where.task is {rule.task!r}, which is not one of the tasks"
            raise _fault(task, cause, suggest(rule.task, by_name))
    return [_linked(task, by_name, followed=()) for task in tasks]


def _linked(task: Task, by_name: dict[str, Task], followed: tuple[str, ...]) -> Task:
    rule = task.only_where
    if rule is None or rule.task not in by_name:
        return task
    if task.name in followed:
        raise _fault(task, f"only_where leads back to {task.name}", "Remove it from one task")
    other = _linked(by_name[rule.task], by_name, (*followed, task.name))
    if rule.label not in other.labels:
        cause = f"only_where.label is {rule.label!r}, which is not a label of {other.name}"
        raise _fault(task, cause, suggest(rule.label, other.labels))
    return replace(task, condition=other)


def _fault(task: Task, cause: str, remedy: str) -> SharedTaskError:
    return refuse(cause, remedy, str(task.path or task.name), code="bad-only-where")
