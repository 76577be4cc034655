"""Checking runs without their gold, and packing them in the official form."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from sharedtask.api.scoring import ReadingOptions, one_task
from sharedtask.core.document import Document, Report
from sharedtask.core.errors import each_or_all_problems, refuse
from sharedtask.core.files import PathLike, write_files, zipped
from sharedtask.core.folders import write_folder, written_under
from sharedtask.core.wording import Note
from sharedtask.reading.reader import Source, opened
from sharedtask.reading.source import Blob
from sharedtask.submissions.members import each_run
from sharedtask.submissions.official import official_bytes, official_name
from sharedtask.submissions.run import Checked, Run
from sharedtask.submissions.split_finder import SplitFinder
from sharedtask.submissions.validation import read_run
from sharedtask.tasks.catalog import TaskLike, files_to_keep, load
from sharedtask.tasks.competition import Competition
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.layouts.expectation import Reading
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task
lazy from sharedtask.api.entering import competition_runs

ARCHIVE_NAME = "submission.zip"
PLAIN_SUFFIXES = (".csv", ".tsv", ".txt")
"""What an official file may be called, whatever the suffix of its official name."""


@dataclass(frozen=True, repr=False)
class Validation(Report):
    """A run that passed. `files` are the official files that `pack` wrote."""

    task: str
    run: str
    split: str
    items: int
    notes: tuple[Note, ...]
    files: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {"valid": True, **vars(self), "problems": []}

    def document(self) -> Document:
        lines = [f"{self.run} is a valid run for {self.task}, split {self.split}: {self.items:,} items."]
        lines += [f"Wrote {file}" for file in self.files]
        return ["\n".join(lines)]


def validate(
    task: TaskLike,
    run: Source,
    *,
    gold: Source = None,
    split: str | None = None,
    strict: bool = False,
    **options: Unpack[ReadingOptions],
) -> Validation:
    """Check a run without gold labels. `gold` may be any file with the test ids. `strict` wants the official form."""
    loaded = one_task(task, "validate_each")
    finder = SplitFinder(loaded, Reading(**options), gold, split, labelled=False)
    return _validation(Checked(loaded, *finder.read(opened(run), strict=strict)))


def validate_each(
    task: TaskLike,
    runs: Sequence[Source],
    *,
    gold: Source = None,
    split: str | None = None,
    strict: bool = False,
    **options: Unpack[ReadingOptions],
) -> list[Validation]:
    """Check several files, or a team's files for a competition, with a result for each run in them."""
    return list(map(_validation, _checked(load(task), runs, Reading(**options), gold, split, strict=strict)))


def _checked(
    loaded: Task | Competition,
    runs: Sequence[Source],
    reading: Reading,
    gold: Source,
    split: str | None,
    *,
    strict: bool = False,
    ignored: Sequence[Path] = (),
) -> list[Checked]:
    if isinstance(loaded, Competition):
        return competition_runs(loaded, runs, reading, gold, split, labelled=False, strict=strict, ignored=ignored)
    finder = SplitFinder(loaded, reading, gold, split, labelled=False)
    return each_or_all_problems(lambda run: Checked(loaded, *finder.read(run, strict=strict)), each_run(runs))


def _validation(sent: Checked) -> Validation:
    return Validation(sent.task.name, sent.run.name, sent.split.name, len(sent.split), sent.run.notes)


def pack(
    task: TaskLike,
    run: Source,
    output: PathLike = ARCHIVE_NAME,
    *,
    gold: Source = None,
    split: str | None = None,
    **options: Unpack[ReadingOptions],
) -> Validation:
    """Write any readable run in the official form: as a zip, as a plain file, or as both into a folder."""
    return pack_each(one_task(task, "pack_each"), [run], output, gold=gold, split=split, **options)[-1]


def pack_each(
    task: TaskLike,
    runs: Sequence[Source],
    output: PathLike = ARCHIVE_NAME,
    *,
    gold: Source = None,
    split: str | None = None,
    **options: Unpack[ReadingOptions],
) -> list[Validation]:
    """The same for several runs, or a team's files for a competition, in one zip. The last result names the files."""
    loaded = load(task)
    packed_before = [Path(output), *(written_under(Path(output), "pack") if Path(output).is_dir() else [])]
    sent = _checked(loaded, runs, Reading(**options), gold, split, ignored=packed_before)
    names = _names_in_the_zip(sent, by_task=isinstance(loaded, Competition))
    contents = {name: _official_content(*each) for name, each in zip(names, sent, strict=True)}
    files = _write_packed(Path(output), contents, inputs=[*runs, gold, *files_to_keep(loaded)])
    *earlier, last = map(_validation, sent)
    return [*earlier, replace(last, files=tuple(map(str, files)))]


def _names_in_the_zip(sent: Sequence[Checked], *, by_task: bool) -> list[str]:
    """The official name for a lone run, and otherwise its task's name or its number, or both."""
    runs = Counter(each.task.name for each in sent)
    seen = Counter[str]()
    names = []
    for task, split, _ in sent:
        official = official_name(task, split)
        seen[task.name] += 1
        pieces = [task.name] if by_task else []
        if runs[task.name] > 1:
            pieces.append(f"run{seen[task.name]}")
        names.append("_".join(pieces) + Path(official).suffix if pieces else official)
    return names


def _official_content(task: Task, items: Split, run: Run) -> bytes:
    """The run in the official form, if it can be read back from that."""
    if run.misses:
        miss = run.misses[0]
        raise refuse(miss.cause, "An official file has a label for every item", run.name, code=miss.code)
    if items.withdrawn and not items.numbered:
        run = run.take(np.flatnonzero(items.is_kept))
        items = items.kept
    if run.answered is not None:
        items = items.only(run.answered)
        run = run.take(np.flatnonzero(run.answered))
    content = official_bytes(task, items, run)
    if kind_of(task).needs_scores:  # The official name of the scores may say less than the run's own did.
        read_run(task, items, Blob(f"{run.name}, in the official form", content), Reading())
    return content


def _write_packed(target: Path, contents: dict[str, bytes], *, inputs: Sequence[Source]) -> list[Path]:
    """Write the official files in the form that `target` suggests. Returns what was written."""
    suffix = target.suffix.casefold()
    if target.is_dir() or not suffix:
        files = contents | {ARCHIVE_NAME: zipped(contents)}
        write_folder(target, "pack", files, inputs=inputs)
        return [target / name for name in files]
    (name, content), *others = contents.items()
    if suffix == ".zip":
        content = zipped(contents)
    elif others:
        cause = f"{len(contents)} runs do not go into one {suffix} file"
        raise refuse(cause, "Name a .zip or a folder", code="wrong-output-suffix", usage=True)
    elif suffix not in (*PLAIN_SUFFIXES, Path(name).suffix):
        cause = f"the official file is not a {suffix} file"
        raise refuse(cause, f"Name a .zip, a folder, or {name}", code="wrong-output-suffix", usage=True)
    write_files({target: content}, inputs=inputs)
    return [target]
