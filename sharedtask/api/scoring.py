"""Checking, scoring and packing one run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack

from sharedtask.core.document import Document, Report
from sharedtask.core.errors import Problem, SharedTaskError, refuse
from sharedtask.core.files import PathLike, write_files, zipped
from sharedtask.core.folders import write_folder
from sharedtask.core.wording import Note
from sharedtask.evaluator.reports.results import Result
from sharedtask.evaluator.scoring import score_run
from sharedtask.evaluator.settings import Settings
from sharedtask.reading.reader import Source, opened
from sharedtask.reading.source import Blob
from sharedtask.submissions.official import official_bytes, official_name
from sharedtask.submissions.run import Run
from sharedtask.submissions.split_finder import SplitFinder
from sharedtask.submissions.validation import read_run
from sharedtask.tasks.catalog import TaskLike, load_task
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.layouts.expectation import Reading
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

ARCHIVE_NAME = "submission.zip"
PLAIN_SUFFIXES = (".csv", ".tsv", ".txt")
"""What an official file may be called, whatever the suffix of its official name."""


class ReadingOptions(TypedDict, total=False):
    """Answers for an ambiguous run: how to read its labels, pair its rows and tell its columns."""

    mapping: Mapping[Any, str]
    align: Literal["id", "position"] | None
    id_column: str
    label_column: str
    flag_order: Sequence[str]


class ScoreOptions(ReadingOptions, total=False):
    """`part` is public, private or all. `metric` replaces the official one. The rest are fields of `Settings`."""

    gold: Source
    split: str | None
    part: str | None
    metric: str | None
    unit: str
    interval: str
    resamples: int
    seed: int


def reading_and_settings(options: Mapping[str, Any], allowed: type) -> tuple[Reading, Settings]:
    """How to read runs, and how to measure them. Python itself does not refuse a keyword that `allowed` lacks."""
    unknown = sorted(options.keys() - allowed.__annotations__.keys())
    if unknown:
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
    reading = Reading(**_fields_of(Reading, options))
    settings = Settings(**_fields_of(Settings, options))
    return reading, settings


def _fields_of(owner: type, options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that are fields of this class."""
    return {name: value for name, value in options.items() if name in owner.__annotations__}


def score(task: TaskLike, run: Source, **options: Unpack[ScoreOptions]) -> Result:
    """Score a run: a path, DataFrame, Series, dict or list. Raises SharedTaskError with every problem found."""
    return score_each(task, [run], **options)[0]


def score_each(task: TaskLike, runs: Sequence[Source], **options: Unpack[ScoreOptions]) -> list[Result]:
    """Score several runs, reading the gold once. If any is invalid, the error holds the problems of all."""
    loaded = load_task(task, metric=options.get("metric"))
    reading, settings = reading_and_settings(options, ScoreOptions)
    finder = SplitFinder(loaded, reading, options.get("gold"), options.get("split"), labelled=True)
    results = []
    problems: list[Problem] = []
    for source in runs:
        try:
            split, run = finder.read(opened(source))
            run_score = score_run(loaded, split, run, settings, options.get("part"))
            results.append(Result.of(run_score))
        except SharedTaskError as error:
            if error.usage:
                raise
            # A problem with the gold comes up again with every run, and is told once.
            problems += [problem for problem in error.problems if problem not in problems]
    if problems:
        raise SharedTaskError(*problems)
    return results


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
    loaded = load_task(task)
    finder = SplitFinder(loaded, Reading(**options), gold, split, labelled=False)
    items, checked = finder.read(opened(run), strict=strict)
    return Validation(loaded.name, checked.name, items.name, len(items), checked.notes)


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
    loaded = load_task(task)
    target = Path(output)
    finder = SplitFinder(loaded, Reading(**options), gold, split, labelled=False)
    items, checked = finder.read(opened(run))
    content = _official_content(loaded, items, checked)
    files = _write_packed(target, official_name(loaded, items), content, inputs=[run, gold, *loaded.files])
    return Validation(loaded.name, checked.name, items.name, len(items), checked.notes, tuple(map(str, files)))


def _official_content(task: Task, items: Split, run: Run) -> bytes:
    """The run in the official form, if it can be read back from that."""
    if run.misses:
        miss = run.misses[0]
        raise refuse(miss.cause, "An official file has a label for every item", run.name, code=miss.code)
    content = official_bytes(task, items, run)
    if kind_of(task).needs_scores:  # The official name of the scores may say less than the run's own did.
        read_run(task, items, Blob(f"{run.name}, in the official form", content), Reading())
    return content


def _write_packed(target: Path, name: str, content: bytes, *, inputs: Sequence[Source]) -> list[Path]:
    """Write the official file, whose own name is `name`, in the form that `target` suggests. Returns the files."""
    suffix = target.suffix.casefold()
    if target.is_dir() or not suffix:
        files = {name: content, ARCHIVE_NAME: zipped({name: content})}
        write_folder(target, "pack", files, inputs=inputs)
        return [target / name, target / ARCHIVE_NAME]
    if suffix == ".zip":
        content = zipped({name: content})
    elif suffix not in (*PLAIN_SUFFIXES, Path(name).suffix):
        cause = f"the official file is not a {suffix} file"
        raise refuse(cause, f"Name a .zip, a folder, or {name}", code="wrong-output-suffix", usage=True)
    write_files({target: content}, inputs=inputs)
    return [target]
