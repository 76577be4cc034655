"""The data folder. All of a task's splits are one zip of JSON files, so that replacing them is a single rename."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from sharedtask.core.errors import listing, refuse
from sharedtask.core.files import write_files, zipped
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

STORE_VERSION = 1
SPLITS_FILE = "splits.zip"
DIGEST_CHARACTERS = 12
STALE = "stale-import"
COLUMNS = ("ids", "texts", "contexts", "groups", "parts", "other_ids", "numbered")


def data_home() -> Path:
    """The folder that holds every task's data."""
    if folder := os.environ.get("SHAREDTASK_DATA"):
        return Path(folder).expanduser()
    from platformdirs import user_data_path

    return user_data_path("sharedtask", appauthor=False)


def task_folder(task: Task) -> Path:
    """A user's task is kept by the place of its file, so that two tasks of one name never share gold."""
    if task.path is None:
        return data_home() / task.name
    place = hashlib.sha256(os.fsencode(task.path.resolve())).hexdigest()[:DIGEST_CHARACTERS]
    return data_home() / f"{task.name}-{place}"


def runs_folder(task: Task) -> Path:
    """Where the competition's real runs are kept, if they came with its data."""
    return task_folder(task) / "runs"


def _keys_read_by(task: Task, name: str) -> dict[str, str]:
    """The keys of a user's task file that choose what is stored of a split's files."""
    if task.path is None:
        return {}
    form = task.splits[name].layout(gold=True) or task.format
    return {
        "label": form.label,
        "id": form.id,
        "where": json.dumps(form.where, sort_keys=True),
        "mean_over": task.mean_over,
        "only_where": json.dumps(task.only_where and vars(task.only_where)),
        "scoring": json.dumps([task.scoring.strict, task.scoring.bare_tags, task.scoring.candidates]),
    }


def split_bytes(task: Task, split: Split, read_by: Mapping[str, str] | None = None) -> bytes:
    """The split as JSON. Labels are stored by name, so that reordering a task's labels cannot change them."""
    content: dict[str, object] = {"format_version": STORE_VERSION, "labels": None}
    if read_by:
        content["read_by"] = read_by
    if split.labels is not None:
        content["labels"] = kind_of(task).values(split.labels)
    for column in COLUMNS:
        content[column] = getattr(split, column)
    content["columns"] = split.columns
    if split.strata:
        content["strata"] = split.strata
    if split.candidates:
        content["candidates"] = split.candidates
    if split.applies is not None:
        content["applies"] = split.applies.tolist()
    if split.withdrawn:
        content["withdrawn"] = sorted(split.withdrawn)
    return json.dumps(content, default=list, ensure_ascii=False).encode(errors="surrogatepass")


def split_from(task: Task, name: str, data: bytes) -> Split:
    """The inverse of `split_bytes`."""
    content = json.loads(data)
    if content["format_version"] > STORE_VERSION:
        cause = f"the stored {name} split was written by a newer release"
        raise refuse(cause, "Upgrade sharedtask", code="newer-format")
    if "read_by" in content:
        _refuse_changed_keys(task, name, content["read_by"])
    labels = content["labels"]
    if labels is not None:
        labels = kind_of(task).from_values(labels)
    stored = {column: content[column] for column in COLUMNS}
    stored["strata"] = content.get("strata")
    stored["candidates"] = content.get("candidates")
    stored["withdrawn"] = frozenset(content.get("withdrawn", ()))
    if "applies" in content:
        stored["applies"] = np.array(content["applies"], dtype=bool)
    return Split(name, labels=labels, columns=content.get("columns", {}), **stored)


def _refuse_changed_keys(task: Task, name: str, then: Mapping[str, str]) -> None:
    if changed := [key for key, now in _keys_read_by(task, name).items() if then.get(key, now) != now]:
        cause = f"{listing(changed)} has changed in the task file since the {name} split of {task.name} was imported"
        raise refuse(cause, "Import its files again", code=STALE)


def stored_split(task: Task, name: str) -> Split | None:
    """The split, if it has been fetched or imported."""
    path = task_folder(task) / SPLITS_FILE
    if not path.exists():
        return None
    import zipfile
    import zlib

    member = f"{name}.json"
    try:
        with zipfile.ZipFile(path) as archive:
            if member not in archive.namelist():
                return None
            return split_from(task, name, archive.read(member))
    except (OSError, ValueError, KeyError, TypeError, zipfile.BadZipFile, zlib.error) as error:
        cause = "the stored data is damaged, or has labels that the task no longer has"
        remedy = "Delete this file, then fetch or import the data again"
        raise refuse(cause, remedy, str(path), code="damaged-store") from error


def save(task: Task, splits: Mapping[str, Split], runs: Mapping[str, bytes]) -> None:
    """Replace all of the task's stored splits with these, and add the files of its runs."""
    members = {f"{name}.json": split_bytes(task, split, _keys_read_by(task, name)) for name, split in splits.items()}
    files = {runs_folder(task) / name: content for name, content in runs.items()}
    files[task_folder(task) / SPLITS_FILE] = zipped(members)
    write_files(files)
