"""Where a site or a kit may go. Its folder will be published whole, with whatever else lies in it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from sharedtask.core import limits
from sharedtask.core.arrays import Array
from sharedtask.core.errors import SharedTaskError, refuse
from sharedtask.core.folders import enclosing_build, written_under
from sharedtask.evaluator.screening import TOO_MANY_FOR_LUCK
from sharedtask.reading.source import read_file
from sharedtask.reading.zips import zip_names
from sharedtask.submissions.split_finder import given_gold
from sharedtask.tasks.data.access import local_split
from sharedtask.tasks.data.records import read_records
from sharedtask.tasks.data.store import task_folder
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.layouts.expectation import Reading, expect_run
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

NO_TABLES = (".html", ".css", ".js", ".md", ".tex", ".pdf", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".ico", ".toml")
ANALYSIS = re.compile(r"analysis(-hard-items\.csv|\.md)")


def check_destination(
    folder: Path, kind: str, tasks: Sequence[Task], golds: Sequence[Path], given: Sequence[tuple[Task, Split]] = ()
) -> None:
    """Refuse a folder that holds labels of any scored split, or of one that was `given`. `golds` are their files."""
    files = list(_foreign_files(folder))
    if not files:
        return
    known = {path.resolve() for path in [*golds, *(task_folder(task) / "splits.zip" for task in tasks)]}
    secrets = [*_scored_splits(tasks), *(pair for pair in given if pair[1].given)]
    for path in files:
        if path.resolve() in known:
            what = "the gold, one of the task's own files"
        elif ANALYSIS.fullmatch(path.name) and _is_an_analysis(path):
            what = "an analysis, with gold labels"
        elif _is_a_bundle(path):
            what = "a Codabench bundle, with gold labels"
        elif any(_has_the_labels(path, task, split) for task, split in secrets):
            what = "a copy of gold labels, or nearly one"
        else:
            continue
        cause = f"is {what}, and would be published with the {kind}"
        raise refuse(cause, f"Give the {kind} a folder of its own", str(path))


def check_private_destination(path: Path, what: str) -> None:
    """Refuse to put gold labels among files that are published."""
    if public := enclosing_build(path, "site", "kit"):
        cause = f"the {what} holds gold labels, so it cannot go inside the site or kit in {public.name}"
        raise refuse(cause, "Choose another place", usage=True)


def _scored_splits(tasks: Sequence[Task]) -> Iterator[tuple[Task, Split]]:
    for task in tasks:
        for name in task.scored_splits:
            with suppress(SharedTaskError):  # It may be broken, which is one reason to give --gold.
                if split := local_split(task, name):
                    yield task, split


def _foreign_files(folder: Path) -> Iterator[Path]:
    built = set(written_under(folder, "site", "kit"))
    for number, path in enumerate(folder.rglob("*"), 1):
        limits.enforce_folder(number, folder)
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
    return _agrees(task, split, None if split.numbered else records.ids, records.labels)


def _is_gold_shaped(path: Path, task: Task, split: Split) -> bool:
    """A gold file may have columns that no run would."""
    try:
        other = given_gold(task, path)
    except SharedTaskError:
        return False
    return other.labels is not None and _agrees(task, split, None if other.numbered else other.ids, other.labels)


def _agrees(task: Task, split: Split, ids: Sequence[str] | None, labels: Array) -> bool:
    assert split.labels is not None
    if ids is None:
        pairs = [(row, row) for row in range(len(split))] if len(labels) == len(split) else []
    else:
        row_of = {value: row for row, value in enumerate(split.ids)}
        pairs = [(row_of[value], row) for row, value in enumerate(ids) if value in row_of]
    if len(pairs) < min(TOO_MANY_FOR_LUCK, len(split)):
        return False
    ours, theirs = np.array(pairs).T
    kind = kind_of(task)
    wrong = np.count_nonzero(~kind.same(split.labels[ours], labels[theirs]))
    wrong_by_guessing = len(pairs) - np.bincount(kind.codes(split.labels[ours])).max()
    return bool(wrong < wrong_by_guessing / 5)
