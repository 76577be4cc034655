"""Getting a task's data onto this machine, and out again for participants."""

from sharedtask.core.document import Report, Sheet, Summary
from sharedtask.core.files import PathLike
from sharedtask.core.wording import joined
from sharedtask.tasks.catalog import TaskLike, load_task
from sharedtask.tasks.data import access, fetching, importing, store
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
    loaded = load_task(task)
    fetching.fetch_data(loaded)
    return data_status(loaded)


def import_data(task: TaskLike, path: PathLike) -> Report:
    """Store the task's files from a folder or archive, as the organisers ship it."""
    loaded = load_task(task)
    importing.import_data(loaded, path)
    return data_status(loaded)


def data_status(task: TaskLike | None = None) -> Report:
    """Which splits are on this machine, for one task or for all the built-in ones."""
    if task is None:
        return _status_of_builtin_tasks()
    loaded = load_task(task)
    sheet = _status_sheet([loaded])
    lines = [_data_folder_line()]
    runs_folder = store.runs_folder(loaded)
    if runs_folder.is_dir():
        lines.append(f"The competition's runs: {runs_folder}")
    if not all(record["present"] for record in sheet.records()):
        lines.append(loaded.how_to_obtain + ".")
    return Summary.of(sheet, joined("\n", lines))


def _status_of_builtin_tasks() -> Report:
    tasks = [load_task(name) for name in task_names()]
    return Summary.of(_status_sheet(tasks), _data_folder_line())


def _data_folder_line() -> str:
    return f"Data folder: {store.data_home()}"


def _status_sheet(tasks: list[Task]) -> Sheet:
    rows = []
    for task in tasks:
        for name in task.splits:
            rows.append(_status_row(task, name))
    return Sheet(STATUS_HEADER, rows)


def _status_row(task: Task, name: str) -> list[object]:
    split = access.local_split(task, name)
    if split is None:
        return [task.name, name, False, None, False, False]
    has_texts = bool(split.texts)
    has_labels = split.labels is not None
    return [task.name, name, True, len(split), has_texts, has_labels]


def export_data(task: TaskLike, split: str, output: PathLike, *, labels: bool | None = None) -> Report:
    """Write a split's ids and texts. Labels are written too for a split to train on, and otherwise only if asked."""
    from sharedtask.organising.exporting import write_split

    return write_split(load_task(task), split, output, labels=labels)
