"""Checking, scoring and packing one run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack

from sharedtask.core.document import Document, Report
from sharedtask.core.errors import Problem, SharedTaskError, refuse
from sharedtask.core.files import PathLike, write_files, zipped
from sharedtask.core.folders import write_folder
from sharedtask.evaluator.reports.results import Result
from sharedtask.evaluator.scoring import score_run
from sharedtask.evaluator.settings import Settings
from sharedtask.reading.reader import Source, opened
from sharedtask.reading.source import Blob
from sharedtask.submissions.official import official_bytes, official_name
from sharedtask.submissions.split_finder import SplitFinder
from sharedtask.submissions.validation import read_run
from sharedtask.tasks.catalog import TaskLike, load_task
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.layouts.expectation import Reading


class ReadingOptions(TypedDict, total=False):
    """Answers for an ambiguous run: the command line's --map, --align, --id-column and so on."""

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


def split_options(options: Mapping[str, Any], known: type) -> tuple[Reading, Settings]:
    if unknown := sorted(options.keys() - known.__annotations__.keys()):
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
    reading, settings = (
        {k: v for k, v in options.items() if k in kind.__annotations__} for kind in (Reading, Settings)
    )
    return Reading(**reading), Settings(**settings)


def score(task: TaskLike, run: Source, **options: Unpack[ScoreOptions]) -> Result:
    """Score a run: a path, DataFrame, Series, dict or list. Raises SharedTaskError with every problem found."""
    return score_each(task, [run], **options)[0]


def score_each(task: TaskLike, runs: Sequence[Source], **options: Unpack[ScoreOptions]) -> list[Result]:
    """Score several runs, reading the gold once. If any is invalid, the error holds the problems of all."""
    loaded = load_task(task, metric=options.get("metric"))
    reading, settings = split_options(options, ScoreOptions)
    finder = SplitFinder(loaded, reading, options.get("gold"), options.get("split"), labelled=True)
    results, problems = [], list[Problem]()
    for source in runs:
        try:
            split, run = finder.read(opened(source))
            results.append(Result.of(score_run(loaded, split, run, settings, options.get("part"))))
        except SharedTaskError as error:
            if error.usage:
                raise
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
    notes: tuple[str, ...]
    files: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {"valid": True, **vars(self), "problems": []}

    def document(self) -> Document:
        return ["\n".join(self._lines())]

    def _lines(self) -> Iterator[str]:
        yield f"{self.run} is a valid run for {self.task}, split {self.split}: {self.items:,} items."
        yield from (f"Wrote {file}" for file in self.files)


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
    items, checked = SplitFinder(loaded, Reading(**options), gold, split, labelled=False).read(
        opened(run), strict=strict
    )
    return Validation(loaded.name, checked.name, items.name, len(items), checked.notes)


def pack(
    task: TaskLike,
    run: Source,
    output: PathLike = "submission.zip",
    *,
    gold: Source = None,
    split: str | None = None,
    **options: Unpack[ReadingOptions],
) -> Validation:
    """Write any readable run in the official form: as a zip, as a plain file, or as both into a folder."""
    loaded, target = load_task(task), Path(output)
    items, checked = SplitFinder(loaded, Reading(**options), gold, split, labelled=False).read(opened(run))
    if checked.misses:
        miss = checked.misses[0]
        raise refuse(miss.cause, "An official file has a label for every item", checked.name, code=miss.code)
    name, content = official_name(loaded, items), official_bytes(loaded, items, checked)
    if kind_of(loaded).needs_scores:  # The official name of the scores may say less than the run's own did.
        read_run(loaded, items, Blob(f"{checked.name}, in the official form", content), Reading())
    archive = zipped({name: content})
    inputs, suffix = [run, gold, *loaded.files], target.suffix.casefold()
    if target.is_dir() or not suffix:
        write_folder(target, "pack", {name: content, "submission.zip": archive}, inputs=inputs)
        files = [target / name, target / "submission.zip"]
    elif suffix in (".zip", ".csv", ".tsv", ".txt", Path(name).suffix):
        write_files({target: archive if suffix == ".zip" else content}, inputs=inputs)
        files = [target]
    else:
        raise refuse(f"the official file is not a {suffix} file", f"Name a .zip, a folder, or {name}", usage=True)
    return Validation(loaded.name, checked.name, items.name, len(items), checked.notes, tuple(map(str, files)))
