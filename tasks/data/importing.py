"""Taking in the organisers' download. Nothing is stored until all of it has been read."""

import csv
import io
from pathlib import Path

from sharedtask.core.errors import listing, refuse
from sharedtask.core.files import PathLike
from sharedtask.core.locks import locked
from sharedtask.tasks.data import store
from sharedtask.tasks.data.gold import join
from sharedtask.tasks.data.loaders import build_split
from sharedtask.tasks.data.shipment import Shipment
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task


def import_data(task: Task, path: PathLike) -> None:
    """Store the splits found under `path` beside those stored earlier."""
    shipment = Shipment(Path(path))
    found = {name: split.confirmed() for name in task.splits if (split := build_split(task, name, shipment))}
    if not found:
        wanted = dict.fromkeys(file for spec in task.splits.values() for file in spec.file_names)
        remedy = f"It looks for {listing(wanted, 10)}" if wanted else "The task file names none under [splits]"
        raise refuse(f"holds none of the files of {task.name}", remedy, str(path))
    runs = _runs(task, shipment)
    with locked(store.task_folder(task) / "import.lock"):  # Or two imports would each drop what the other adds.
        splits = {name: _merged(store.stored_split(task, name), found.get(name)) for name in task.splits}
        store.save(task, {name: split for name, split in splits.items() if split}, runs)


def _merged(old: Split | None, new: Split | None) -> Split | None:
    """Texts and labels are often released apart, so what the new files lack is kept from the earlier import."""
    if old is None or new is None:
        return new or old
    if new.labels is None and old.labels is not None:
        return join(new, old)
    return join(old, new) if new.texts is None and old.texts is not None else new


def _runs(task: Task, shipment: Shipment) -> dict[str, bytes]:
    """The runs behind the published board that the shipment holds, with their manifest."""
    blobs = {row: shipment.file(row.file) for row in task.published.rows if row.file}
    runs = {row: blob.data for row, blob in blobs.items() if blob}
    if not runs:
        return {}
    manifest = io.StringIO()
    csv.writer(manifest).writerows([("file", "team", "status"), *((Path(r.file).name, r.team, r.status) for r in runs)])
    return {Path(row.file).name: data for row, data in runs.items()} | {"manifest.csv": manifest.getvalue().encode()}
