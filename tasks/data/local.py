"""The splits that are on this machine: made up, beside the task file, or stored."""

from dataclasses import replace

from sharedtask.tasks.data.sample import SAMPLE_SIZES, sample_split
from sharedtask.tasks.data.store import stored_split
from sharedtask.tasks.data.withdrawn import with_withdrawn
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task


def split_names(task: Task) -> list[str]:
    """The task's own splits, and then the synthetic ones."""
    return list(dict.fromkeys([*task.splits, *SAMPLE_SIZES]))


def local_split(task: Task, name: str) -> Split | None:
    """The split as it was shipped, if it is on this machine."""
    if name not in task.splits:
        if name in SAMPLE_SIZES:
            return sample_split(task, name)
        return None
    split = _beside_task_file(task, name) or _stored(task, name)
    if not split:
        return split
    return with_withdrawn(task, replace(split, caveat=task.splits[name].note), name)


def condition_split(task: Task, name: str) -> Split | None:
    """The split of this name of the task that `only_where` names, if there is one here."""
    if task.condition is None or name not in task.condition.splits:
        return None
    return local_split(task.condition, name)


def _beside_task_file(task: Task, name: str) -> Split | None:
    if task.path is None:
        return None
    from sharedtask.tasks.data.loaders import build_split
    from sharedtask.tasks.data.shipment import TaskFolder

    return build_split(task, name, TaskFolder(task.path.parent), condition_split(task, name))


def _stored(task: Task, name: str) -> Split | None:
    split = stored_split(task, name)
    if split and split.applies is not None and (other := condition_split(task, name)):
        from sharedtask.tasks.data.applying import refuse_outdated

        refuse_outdated(task, split, other)
    return split
