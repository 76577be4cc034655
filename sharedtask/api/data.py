"""Getting a task's data onto this machine, and out again for participants."""

from collections.abc import Sequence

from sharedtask.core.document import Report, Sheet, Summary
from sharedtask.core.errors import Problem, SharedTaskError
from sharedtask.core.files import PathLike
from sharedtask.core.wording import joined
from sharedtask.tasks.catalog import TaskLike, load, load_task, tasks_in
from sharedtask.tasks.data import access, fetching, importing, local, store
from sharedtask.tasks.index import task_names
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

STATUS_HEADER = ("task", "split", "present", "items", "texts", "labels")


def load_split(task: TaskLike, split: str | None = None) -> Split:
    """A split's ids, texts and coded labels; by default the official one's. Open data is fetched if need be."""
    loaded = load_task(task)
    return access.load_split(loaded, split or loaded.split)


def fetch_data(task: TaskLike) -> Report:
    """Download a task's open data, check its SHA-256 and store it."""
    loaded = load(task)
    for each in tasks_in(loaded):
        fetching.fetch_data(each)
    return data_status(loaded)


def import_data(task: TaskLike, path: PathLike) -> Report:
    """Store the task's files from a folder or archive, as the organisers ship it."""
    loaded = load(task)
    lacking: list[Problem] = []
    for each in tasks_in(loaded):
        try:
            importing.import_data(each, path)
        except SharedTaskError as error:
            if error.problems[0].code != "no-task-files":
                raise
            lacking += error.problems
    if len(lacking) == len(tasks_in(loaded)):  # A download may be of only some of a competition's tasks.
        raise SharedTaskError(*lacking)
    return data_status(loaded)


def data_status(task: TaskLike | None = None) -> Report:
    """Which splits are on this machine, for one task, a competition, or all the built-in ones."""
    if task is None:
        return _status_of_builtin_tasks()
    tasks = tasks_in(load(task))
    sheet = _status_sheet(tasks)
    lacking = {record["task"] for record in sheet.records() if not record["present"]}
    lines = [_data_folder_line()]
    for each in tasks:
        runs_folder = store.runs_folder(each)
        if runs_folder.is_dir():
            lines.append(f"The competition's runs: {runs_folder}")
        if each.name in lacking:
            lines.append(each.how_to_obtain + ".")
    return Summary.of(sheet, joined("\n", lines))


def _status_of_builtin_tasks() -> Report:
    tasks = [load_task(name) for name in task_names()]
    return Summary.of(_status_sheet(tasks), _data_folder_line())


def _data_folder_line() -> str:
    return f"Data folder: {store.data_home()}"


def _status_sheet(tasks: Sequence[Task]) -> Sheet:
    rows = []
    for task in tasks:
        for name in task.splits:
            rows.append(_status_row(task, name))
    return Sheet(STATUS_HEADER, rows)


def _status_row(task: Task, name: str) -> list[object]:
    split = local.local_split(task, name)
    if split is None:
        return [task.name, name, False, None, False, False]
    has_texts = bool(split.texts)
    has_labels = split.labels is not None
    return [task.name, name, True, len(split), has_texts, has_labels]


def export_data(task: TaskLike, split: str, output: PathLike, *, labels: bool | None = None) -> Report:
    """Write a split's ids and texts. Labels are written too for a split to train on, and otherwise only if asked."""
    from sharedtask.organising.exporting import write_split

    return write_split(load_task(task), split, output, labels=labels)
