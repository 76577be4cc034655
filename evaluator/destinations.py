"""Where a site or a kit may go. Its folder will be published whole, with whatever else lies in it."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from sharedtask.submissions.copies import COPY
from sharedtask.submissions.validation import read_run
from sharedtask.tasks import limits
from sharedtask.tasks.data.store import task_folder
from sharedtask.tasks.errors import SharedTaskError, refuse
from sharedtask.tasks.folders import enclosing_build, written_under
from sharedtask.tasks.layouts.expectation import Reading
from sharedtask.tasks.reading.source import read_file
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

TABLES = (".csv", ".tsv", ".txt", ".json", ".jsonl", ".xlsx", ".zip", ".gz")
ANALYSIS = re.compile(r"analysis(-hard-items\.csv|\.md)")


def check_destination(folder: Path, kind: str, secrets: Sequence[tuple[Task, Split]], golds: Sequence[Path]) -> None:
    """Refuse a folder that holds gold labels. `secrets` are the splits to look for, and `golds` their known files."""
    if not folder.is_dir():
        return
    known = {path.resolve() for path in [*golds, *(task_folder(task) / "splits.zip" for task, _ in secrets)]}
    for path in _foreign_files(folder):
        if path.resolve() in known:
            what = "the gold, one of the task's own files"
        elif ANALYSIS.fullmatch(path.name) and _is_an_analysis(path):
            what = "an analysis, with gold labels"
        elif _is_a_bundle(path):
            what = "a Codabench bundle, with gold labels"
        elif any(_has_the_labels(path, task, split) for task, split in secrets):
            what = "a copy of the gold labels"
        else:
            continue
        cause = f"is {what}, and would be published with the {kind}"
        raise refuse(cause, f"Give the {kind} a folder of its own", str(path))


def check_private_destination(path: Path, what: str) -> None:
    """Refuse to put gold labels among files that are published."""
    if public := enclosing_build(path, "site", "kit"):
        cause = f"the {what} holds gold labels, so it cannot go inside the site or kit in {public.name}"
        raise refuse(cause, "Choose another place", usage=True)


def _foreign_files(folder: Path) -> Iterator[Path]:
    built = set(written_under(folder, "site"))
    for number, path in enumerate(folder.rglob("*"), 1):
        limits.enforce(number, 10 * limits.MEMBERS, "files in a folder", str(folder), "Give a smaller folder")
        if path.is_symlink() and path.is_dir():
            yield from filter(Path.is_file, path.rglob("*"))
        elif path not in built and ".git" not in path.relative_to(folder).parts and path.is_file():
            yield path


def _is_an_analysis(path: Path) -> bool:
    with path.open("rb") as file:
        return file.readline(100).startswith((b"For the organisers only", b'"id","gold"'))


def _is_a_bundle(path: Path) -> bool:
    if path.name == "gold.json" and path.parent.name.startswith("reference_data"):
        return True
    if path.suffix.casefold() != ".zip":
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return any(name.startswith("reference_data") for name in archive.namelist())
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return False


def _has_the_labels(path: Path, task: Task, split: Split) -> bool:
    """Whether the file, read as a run, is right on nearly every item."""
    if path.suffix.casefold() not in TABLES or split.labels is None or path.name.startswith("sample_run."):
        return False
    try:
        reading = Reading(align="position" if split.numbered else None)
        labels = read_run(task, split, read_file(path), reading).labels
    except SharedTaskError:
        return False
    return labels is not None and (labels == split.labels).reshape(len(split), -1).all(axis=1).mean() >= COPY
