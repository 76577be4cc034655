"""Getting a task's data onto this machine, and out again for participants."""

from pathlib import Path

from sharedtask.core.document import Report, Sheet, Summary
from sharedtask.core.errors import refuse
from sharedtask.core.files import PathLike, write_files
from sharedtask.submissions.items import items_bytes
from sharedtask.tasks.catalog import TaskLike, load_task
from sharedtask.tasks.data import access, fetching, importing, store
from sharedtask.tasks.index import task_names
from sharedtask.tasks.split import Split


def load_split(task: TaskLike, split: str | None = None) -> Split:
    """A split's ids, texts and coded labels; by default the official one's. Open data is fetched if need be."""
    loaded = load_task(task)
    return access.load_split(loaded, split or loaded.split)


def fetch_data(task: TaskLike) -> Report:
    """Download a task's open data, check its SHA-256 and store it."""
    fetching.fetch_data(loaded := load_task(task))
    return data_status(loaded)


def import_data(task: TaskLike, path: PathLike) -> Report:
    """Store the task's files from a folder or archive, as the organisers ship it."""
    importing.import_data(loaded := load_task(task), path)
    return data_status(loaded)


def data_status(task: TaskLike | None = None) -> Report:
    """Which splits are on this machine, for one task or for all the built-in ones."""
    tasks = [load_task(task)] if task is not None else list(map(load_task, task_names()))
    rows: list[list[object]] = []
    for each in tasks:
        for name in each.splits:
            split = access.local_split(each, name)
            has = [split is not None, bool(split and split.texts), bool(split and split.labels is not None)]
            rows.append([each.name, name, has[0], split and len(split), *has[1:]])
    lines = [f"Data folder: {store.data_home()}"]
    if task is not None and store.runs_folder(tasks[0]).is_dir():
        lines.append(f"The competition's runs: {store.runs_folder(tasks[0])}")
    if task is not None and not all(row[2] for row in rows):
        lines.append(f"{tasks[0].how_to_obtain}.")
    return Summary.of(Sheet(["task", "split", "present", "items", "texts", "labels"], rows), "\n".join(lines))


def export_data(task: TaskLike, split: str, output: PathLike, *, labels: bool | None = None) -> Report:
    """Write a split's ids and texts. Labels are written too for a split to train on, and otherwise only if asked."""
    from sharedtask.evaluator.secrecy import disclosure
    from sharedtask.organising.destinations import check_private_destination
    from sharedtask.organising.kit import released
    from sharedtask.organising.leaks.audit import refuse_leaks

    loaded = load_task(task)
    items = load_split(loaded, split)
    if labels and items.labels is None:
        raise refuse(f"the {split} split has no labels here")
    labelled = items.labels is not None and (split in ("train", "sample-train") if labels is None else labels)
    if not labels and not loaded.ended:  # It may be meant for participants.
        refuse_leaks(loaded, [items])
        items = released(loaded, items)
        labelled = labelled and items.labels is not None
    if labelled and not loaded.ended and not disclosure(loaded, items).labels:
        check_private_destination(Path(output), "export")
    content = items_bytes(loaded, items if labelled else items.unlabelled(), Path(output).suffix)
    write_files({Path(output): content}, inputs=loaded.files)
    facts = {"task": loaded.name, "split": split, "items": len(items), "labels": labelled, "file": str(output)}
    return Summary(
        facts, [f"Wrote {len(items):,} items of {split}, {'with' if labelled else 'without'} labels, to {output}"]
    )
