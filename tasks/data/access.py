"""Getting a split by name, from wherever it is: made up, beside the task file, stored, or still to be fetched."""

from dataclasses import replace
from pathlib import Path

from sharedtask.core.errors import SharedTaskError, refuse, suggest
from sharedtask.tasks.data.endings import without_leaks
from sharedtask.tasks.data.sample import SAMPLE_SIZES, sample_split
from sharedtask.tasks.data.store import stored_split
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task


def split_names(task: Task) -> list[str]:
    return list(dict.fromkeys([*task.splits, *SAMPLE_SIZES]))


def local_split(task: Task, name: str) -> Split | None:
    """The split as it was shipped, if it is on this machine."""
    if name not in task.splits:
        return sample_split(task, name) if name in SAMPLE_SIZES else None
    split = (task.path and _beside(task, name, task.path.parent)) or stored_split(task, name)
    return split and replace(split, caveat=task.splits[name].note)


def _beside(task: Task, name: str, folder: Path) -> Split | None:
    from sharedtask.tasks.data.loaders import build_split
    from sharedtask.tasks.data.shipment import TaskFolder

    return build_split(task, name, TaskFolder(folder))


def load_split(task: Task, name: str) -> Split:
    """The split, fetched if need be, without any labels that the organisers leaked into its texts."""
    if name not in split_names(task):
        if name == task.split:
            raise refuse(f"the task {task.name} names no {name} data", "Give --gold FILE, or add it under [splits]")
        raise refuse(f"{task.name} has no split {name!r}", suggest(name, split_names(task)), usage=True)
    split = local_split(task, name)
    if split is None and task.data.url:
        from sharedtask.tasks.data.fetching import fetch_data

        fetch_data(task)
        split = local_split(task, name)
    if split is None:
        raise _missing(task, name)
    split = without_declared_leaks(task, split.confirmed())
    return replace(split, ids=list(split.ids), texts=split.texts and list(split.texts))


def without_declared_leaks(task: Task, split: Split) -> Split:
    if split.texts and split.name in task.splits and task.splits[split.name].leaks_labels:
        return replace(split, texts=without_leaks(task, split.texts))
    return split


def _missing(task: Task, name: str) -> SharedTaskError:
    spec = task.splits[name]
    if task.path and not task.data.obtain:
        expected = task.path.parent / (spec.file or spec.gold)
        return refuse(f"the {name} split's file is not there", "Correct its path in the task file", str(expected))
    cause = f"the {name} split of {task.name} is not on this machine"
    if spec.file_names:
        cause += f": it needs {' and '.join(spec.file_names)}"
    return refuse(cause, task.how_to_obtain)


def no_gold(task: Task, name: str) -> SharedTaskError:
    """The error for a split that has no labels here."""
    if name in task.splits and not task.splits[name].labelled:
        cause = f"this run is for the {name} set of {task.name}, whose gold labels are not public"
        return refuse(cause, "`validate` can still check it, and with the labels at hand --gold FILE scores it")
    remedy = f"Import {task.splits[name].gold or 'them'} with `sharedtask data import`, or give --gold FILE"
    return refuse(f"the {name} split of {task.name} is here without its gold labels", remedy)
