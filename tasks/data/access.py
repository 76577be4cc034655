"""Getting a split by name, fetched if need be, or else saying why it cannot be had."""

from collections.abc import Sequence
from dataclasses import replace

from sharedtask.core.errors import SharedTaskError, refuse, suggest
from sharedtask.core.wording import Worded, option
from sharedtask.tasks.data.endings import without_leaks
from sharedtask.tasks.data.local import local_split, split_names
from sharedtask.tasks.data.withdrawn import check_shared_lists
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

GOLD_OPTION = option("gold", placeholder="FILE")


def load_split(task: Task, name: str) -> Split:
    """The split, fetched if need be, without any labels that the organisers leaked into its texts."""
    if name not in split_names(task):
        raise _undeclared(task, name)
    split = local_split(task, name)
    if split is None and task.data.url:
        from sharedtask.tasks.data.fetching import fetch_data

        fetch_data(task)
        split = local_split(task, name)
    if split is None:
        raise _missing(task, name)
    split = without_declared_leaks(task, split.confirmed())
    texts = list(split.texts) if split.texts else split.texts
    return replace(split, ids=list(split.ids), texts=texts)


def without_declared_leaks(task: Task, split: Split) -> Split:
    """The split without labels at the ends of its texts, if the task file says that it has them."""
    spec = task.splits.get(split.name)
    if spec is None or not spec.leaks_labels:
        return split
    if not split.texts:
        return split
    return replace(split, texts=without_leaks(task, split.texts))


def _undeclared(task: Task, name: str) -> SharedTaskError:
    """The error for a split that the task file does not have."""
    if name == task.split:
        remedy = "Give " + GOLD_OPTION + ", or add it under [splits]"
        return refuse(f"the task {task.name} names no {name} data", remedy, code="no-data")
    cause = f"{task.name} has no split {name!r}"
    return refuse(cause, suggest(name, split_names(task)), code="unknown-split", usage=True)


def _missing(task: Task, name: str) -> SharedTaskError:
    """The error for a split that is declared, and is not on this machine."""
    spec = task.splits[name]
    if task.path and not task.data.obtain:
        expected = task.path.parent / (spec.file or spec.gold)
        cause = f"the {name} split's file is not there"
        return refuse(cause, "Correct its path in the task file", str(expected), code="no-such-file")
    cause = f"the {name} split of {task.name} is not on this machine"
    if spec.file_names:
        cause += f": it needs {' and '.join(spec.file_names)}"
    return refuse(cause, task.how_to_obtain, code="no-data")


def no_gold(task: Task, name: str) -> SharedTaskError:
    """The error for a split that has no labels here."""
    if name in task.splits and not task.splits[name].labelled:
        cause = f"this run is for the {name} set of {task.name}, whose gold labels are not public"
        remedy = "`validate` can still check it, and with the labels at hand " + GOLD_OPTION + " scores it"
        return refuse(cause, remedy, code="gold-not-public")
    wanted = task.splits[name].gold or "them"
    importing = Worded("`sharedtask.import_data(...)`", "`sharedtask data import`")
    remedy = f"Import {wanted} with " + importing + ", or give " + GOLD_OPTION
    return refuse(f"the {name} split of {task.name} is here without its gold labels", remedy, code="no-gold")


def check_withdrawn(tasks: Sequence[Task]) -> None:
    """Refuse a competition's list of withdrawn items, if an id in it is no item or several."""
    splits = []
    for task in tasks:
        names = task.competition.exclusions if task.competition else ()
        splits += [(task, split) for name in names if name in task.splits and (split := local_split(task, name))]
    check_shared_lists(splits)
