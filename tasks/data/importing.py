"""Taking in the organisers' download. Nothing is stored until all of it has been read."""

import csv
import io
from pathlib import Path

from sharedtask.core.errors import SharedTaskError, listing, refuse
from sharedtask.core.files import PathLike
from sharedtask.core.locks import locked
from sharedtask.tasks.data import store
from sharedtask.tasks.data.joining import join
from sharedtask.tasks.data.loaders import build_split
from sharedtask.tasks.data.local import condition_split
from sharedtask.tasks.data.shipment import Shipment
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

FILES_NAMED = 10


def import_data(task: Task, path: PathLike) -> None:
    """Store the splits found under `path` beside those stored earlier."""
    shipment = Shipment(Path(path))
    found = {}
    for name in task.splits:
        if split := build_split(task, name, shipment, condition_split(task, name)):
            found[name] = split.confirmed()
    if not found:
        raise _nothing_found(task, path)
    runs = _runs(task, shipment)
    with locked(store.task_folder(task) / "import.lock"):  # Or two imports would each drop what the other adds.
        splits = {}
        for name in task.splits:
            if split := _updated(task, name, found.get(name)):
                splits[name] = split
        store.save(task, splits, runs)


def _nothing_found(task: Task, path: PathLike) -> SharedTaskError:
    wanted = []
    for spec in task.splits.values():
        wanted += spec.file_names
    remedy = "The task file names none under [splits]"
    if wanted:
        remedy = f"It looks for {listing(dict.fromkeys(wanted), FILES_NAMED)}"
    return refuse(f"holds none of the files of {task.name}", remedy, str(path), code="no-task-files")


def _updated(task: Task, name: str, new: Split | None) -> Split | None:
    """Labels that were read by other keys than the task now has give way to the new ones."""
    try:
        old = store.stored_split(task, name)
    except SharedTaskError as error:
        if error.problems[0].code == store.STALE and new and new.labels is not None:
            return new
        raise
    return _merged(old, new)


def _merged(old: Split | None, new: Split | None) -> Split | None:
    """Texts and labels are often released apart, so what the new files lack is kept from the earlier import."""
    if old is None or new is None:
        return new or old
    if new.labels is None and old.labels is not None:
        return join(new, old)
    if new.texts is None and old.texts is not None:
        return join(old, new)
    return new


def _runs(task: Task, shipment: Shipment) -> dict[str, bytes]:
    """The runs behind the published board that the shipment holds, with their manifest."""
    blobs = {row: shipment.file(row.file) for row in task.published.rows if row.file}
    files = {}
    manifest = io.StringIO()
    writer = csv.writer(manifest)
    writer.writerow(["file", "team", "status"])
    for row, blob in blobs.items():
        if blob:
            name = Path(row.file).name
            files[name] = blob.data
            writer.writerow([name, row.team, row.status])
    if files:
        files["manifest.csv"] = manifest.getvalue().encode()
    return files
