"""Where a site or a kit may go. Its folder will be published whole, with whatever else lies in it."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from sharedtask.core import limits
from sharedtask.core.arrays import Array
from sharedtask.core.errors import SharedTaskError, refuse
from sharedtask.core.folders import enclosing_build, written_under
from sharedtask.evaluator.screening import TOO_MANY_FOR_LUCK
from sharedtask.reading.source import read_file
from sharedtask.reading.zips import zip_names
from sharedtask.submissions.given import given_gold
from sharedtask.tasks.data.local import local_split
from sharedtask.tasks.data.records import read_records
from sharedtask.tasks.data.store import task_folder
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.layouts.expectation import Reading, expect_run
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

NO_TABLES = (".html", ".css", ".js", ".md", ".tex", ".pdf", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".ico", ".toml")
ANALYSIS = re.compile(r"analysis(-hard-items\.csv|\.md)")
ANALYSIS_STARTS = (b"For the organisers only", b'"id","gold"')
TIMES_FEWER_WRONG = 5
"""A file is nearly the gold if it has this many times fewer wrong than the commonest label would have."""


def check_destination(
    folder: Path, what: str, tasks: Sequence[Task], golds: Sequence[Path], given: Sequence[tuple[Task, Split]] = ()
) -> None:
    """Refuse a folder that holds labels of any scored split, or of one that was `given`.

    `what` is "site" or "kit", and `golds` are the files of those splits.
    """
    files = list(_foreign_files(folder))
    if not files:
        return
    stores = [task_folder(task) / "splits.zip" for task in tasks]
    gold_files = {path.resolve() for path in [*golds, *stores]}
    secrets = list(_scored_splits(tasks))
    secrets += [(task, split) for task, split in given if split.given]
    for path in files:
        if secret := _secret_in(path, gold_files, secrets):
            cause = f"is {secret}, and would be published with the {what}"
            raise refuse(cause, f"Give the {what} a folder of its own", str(path), code="gold-in-public-folder")


def _secret_in(path: Path, gold_files: set[Path], secrets: Sequence[tuple[Task, Split]]) -> str | None:
    """What the file is, in words, if it must not be published."""
    if path.resolve() in gold_files:
        return "the gold, one of the task's own files"
    if _is_an_analysis(path):
        return "an analysis, with gold labels"
    if _is_a_bundle(path):
        return "a Codabench bundle, with gold labels"
    if any(_has_the_labels(path, task, split) for task, split in secrets):
        return "a copy of gold labels, or nearly one"
    return None


def check_private_destination(path: Path, what: str) -> None:
    """Refuse to put gold labels among files that are published."""
    if public := enclosing_build(path, "site", "kit"):
        cause = f"the {what} holds gold labels, so it cannot go inside the site or kit in {public.name}"
        raise refuse(cause, "Choose another place", code="gold-in-public-folder", usage=True)


def _scored_splits(tasks: Sequence[Task]) -> Iterator[tuple[Task, Split]]:
    for task in tasks:
        for name in task.scored_splits:
            try:
                split = local_split(task, name)
            except SharedTaskError:
                continue  # It may be broken, which is one reason to give another gold file.
            if split:
                yield task, split


def _foreign_files(folder: Path) -> Iterator[Path]:
    """The files that an earlier site or kit did not write, with those behind a link to a folder."""
    built = set(written_under(folder, "site", "kit"))
    for number, path in enumerate(folder.rglob("*"), 1):
        limits.enforce_folder(number, folder)
        if path.is_symlink() and path.is_dir():
            yield from filter(Path.is_file, path.rglob("*"))
        elif path in built or ".git" in path.relative_to(folder).parts:
            continue
        elif path.is_file():
            yield path


def _is_an_analysis(path: Path) -> bool:
    if not ANALYSIS.fullmatch(path.name):
        return False
    longest_start = max(map(len, ANALYSIS_STARTS))
    with path.open("rb") as file:
        return file.read(longest_start).startswith(ANALYSIS_STARTS)


def _is_a_bundle(path: Path) -> bool:
    """Whether it is a Codabench bundle, or the gold of one that was unpacked."""
    if path.name == "gold.json" and path.parent.name.startswith("reference_data"):
        return True
    if path.suffix.casefold() != ".zip":
        return False
    return any(name.startswith("reference_data") for name in zip_names(path))


def _has_the_labels(path: Path, task: Task, split: Split) -> bool:
    """Whether the file has labels for some of the items, and far fewer wrong than the commonest label would have."""
    if path.suffix.casefold() in NO_TABLES or split.labels is None:
        return False
    try:
        records = read_records(read_file(path), expect_run(task, Reading(), split.name, split), "file")
    except SharedTaskError:
        return _is_gold_shaped(path, task, split)
    if records.labels is None:
        return False
    ids = None if split.numbered else records.ids
    return _agrees(task, split, ids, records.labels)


def _is_gold_shaped(path: Path, task: Task, split: Split) -> bool:
    """A gold file may have columns that no run would."""
    try:
        other = given_gold(task, path)
    except SharedTaskError:
        return False
    if other.labels is None:
        return False
    ids = None if other.numbered else other.ids
    return _agrees(task, split, ids, other.labels)


def _agrees(task: Task, split: Split, ids: Sequence[str] | None, labels: Array) -> bool:
    """Whether the labels, of the items with these ids or else of all in order, are nearly the gold's."""
    assert split.labels is not None
    is_scored = split.is_scored
    pairs = [pair for pair in _paired_rows(split, ids, len(labels)) if is_scored[pair[0]]]
    if len(pairs) < min(TOO_MANY_FOR_LUCK, len(split)):
        return False
    gold_rows, file_rows = np.array(pairs).T
    gold = split.labels[gold_rows]
    kind = kind_of(task)
    wrong = np.count_nonzero(~kind.same(gold, labels[file_rows]))
    wrong_by_guessing = len(pairs) - np.bincount(kind.codes(gold)).max()
    return bool(wrong < wrong_by_guessing / TIMES_FEWER_WRONG)


def _paired_rows(split: Split, ids: Sequence[str] | None, length: int) -> list[tuple[int, int]]:
    """The row in the split and in the file of each item that both have. `length` is the file's."""
    if ids is not None:
        row_of = {value: row for row, value in enumerate(split.ids)}
        return [(row_of[value], row) for row, value in enumerate(ids) if value in row_of]
    if length != len(split):
        return []
    return [(row, row) for row in range(length)]
