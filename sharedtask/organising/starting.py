"""Starting a new task from its labelled files."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from sharedtask.core.document import Report, Summary
from sharedtask.core.errors import SharedTaskError, count, listing, refuse
from sharedtask.core.files import PathLike, readable, write_files
from sharedtask.core.wording import option
from sharedtask.evaluator.population import population_of
from sharedtask.organising.drafting import draft_task
from sharedtask.organising.guessing.guess import Guess, guess_task
from sharedtask.organising.guessing.kinds import is_open, kind_implied_by
from sharedtask.organising.guessing.questions import Ask, Choices, stop
from sharedtask.organising.guessing.splits import Files
from sharedtask.reading.source import Blob, is_encoding, read_file
from sharedtask.submissions.validation import read_run
from sharedtask.tasks.catalog import TASK_FILE
from sharedtask.tasks.data.gold import repeated_ids
from sharedtask.tasks.data.loaders import build_split
from sharedtask.tasks.data.shipment import InMemory
from sharedtask.tasks.kinds.registry import kind_named, kind_of
from sharedtask.tasks.layouts.expectation import Reading
from sharedtask.tasks.metrics import check_metric_option
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import PLAIN_NAME, Task
from sharedtask.tasks.taskfile import parse_task


def init_task(
    folder: PathLike,
    gold: PathLike,
    train: PathLike | None = None,
    *,
    dev: PathLike | None = None,
    texts: PathLike | None = None,
    train_texts: PathLike | None = None,
    dev_texts: PathLike | None = None,
    label_column: str | Sequence[str] = "",
    id_column: str = "",
    no_ids: bool = False,
    text_column: str = "",
    context_column: str = "",
    header: bool | None = None,
    encoding: str = "",
    multilabel: bool | None = None,
    labels: Sequence[str] = (),
    positive: str = "",
    metric: str = "",
    kind: str = "",
    ask: Ask | None = None,
) -> Report:
    """Write `folder/task.toml` from a labelled file, with a copy of the data beside it. Nothing is overwritten.

    A doubt is put to `ask`. Without it, the error names the argument that settles the doubt.
    """
    if no_ids and id_column:
        raise refuse("--id-column and --no-ids contradict each other", usage=True)
    if encoding and not is_encoding(encoding):
        raise refuse(f"unknown encoding {encoding!r}", "Write it like windows-1252 or gbk", usage=True)
    label_columns = [label_column] if isinstance(label_column, str) else label_column
    kind = kind or kind_implied_by(metric)
    choices = Choices(
        kind=kind,
        metric_needs_labels=bool(metric) and not is_open(kind),
        label_columns=list(filter(None, label_columns)),
        id_column=id_column,
        ids=not no_ids,
        text_column=text_column,
        context_column=context_column,
        header=header,
        encoding=encoding,
        multilabel=multilabel,
        labels=list(map(str, labels)),
        positive=str(positive),
        ask=ask or stop,
    )
    choices = _fitted_to_the_kind(choices)
    files = _files({"test": (gold, texts), "train": (train, train_texts), "dev": (dev, dev_texts)})
    root = Path(folder)
    guess = guess_task(_name(root), files, choices, metric)

    task = _as_written(guess.task, root, files["test"].labels)
    splits = _read_back(task, guess)
    _score_the_gold(task, splits["test"], files["test"].labels)
    task = replace(task, scored_labels=_scored_labels(task, splits["test"]))
    contents = {root / path: blob.data for path, blob in guess.data.items()}
    _write_anew(contents | {root / TASK_FILE: draft_task(task).encode()})
    return _report(task, splits, guess)


def _fitted_to_the_kind(choices: Choices) -> Choices:
    """A named kind settles whether a cell lists labels. Options that contradict it are refused."""
    if not choices.kind:
        return choices
    kind = kind_named(choices.kind)
    if not kind.has_labels and choices.wants_labels:
        cause = f"an answer to a {choices.kind} task is {kind.answer}, so it has no labels"
        raise refuse(cause, "Leave out the options about labels", code="option-needs-labels", usage=True)
    if not kind.has_labels:
        return choices
    if choices.multilabel not in (None, kind.several):
        cause = option("kind", choices.kind) + " contradicts what was said of whether a cell lists labels"
        raise refuse(cause, code="contradicting-options", usage=True)
    return replace(choices, multilabel=kind.several)


def _name(root: Path) -> str:
    name = readable(root.resolve().name)
    return name if PLAIN_NAME.fullmatch(name) else "task"


def _files(paths: Mapping[str, tuple[PathLike | None, PathLike | None]]) -> dict[str, Files]:
    files = {}
    for split, (labels, texts) in paths.items():
        if labels is not None:
            files[split] = Files(read_file(labels), None if texts is None else read_file(texts))
        elif texts is not None:
            raise refuse(f"--{split}-texts needs --{split}, with their labels", usage=True)
    return files


def _as_written(task: Task, root: Path, gold: Blob) -> Task:
    """The task as its file will be read. A fault in it is the data's, since there is no such file yet."""
    check_metric_option(task, task.metric)
    return parse_task(draft_task(task), f"the task that {gold.name} makes", root / TASK_FILE)


def _read_back(task: Task, guess: Guess) -> dict[str, Split]:
    """Each split as every later command will read it."""
    shipment = InMemory(guess.data)
    splits = {name: split for name in task.splits if (split := build_split(task, name, shipment))}
    for name, split in splits.items():
        if len(split) < guess.rows[name]:
            cause = f"reads as {guess.rows[name]:,} or as {len(split):,} items"
            spec = task.splits[name]
            raise refuse(
                cause, "Remove any titles, remarks and repeated headers", guess.data[spec.gold or spec.file].name
            )
    return splits


def _score_the_gold(task: Task, split: Split, gold: Blob) -> None:
    """No task is written unless its gold file, handed in as a run, is accepted and is right on every item."""
    by_labels = replace(task, metric=next(iter(kind_of(task).metrics)))  # A gold file has no scores.
    try:
        run = read_run(by_labels, split, gold, Reading())
    except SharedTaskError as error:
        problems = (replace(problem, file=f"{problem.file}, tried as a run") for problem in error.problems)
        raise SharedTaskError(*problems) from error
    if run.labels is None or split.labels is None or not np.array_equal(run.labels, split.labels):
        raise refuse("reads in two ways, as the gold and as a run", "Keep only its id, text and label", gold.name)


def _scored_labels(task: Task, split: Split) -> tuple[str, ...]:
    """The labels that the scored items have, if others would keep a perfect run from a perfect macro average."""
    sizes = kind_of(task).support(population_of(task, split).gold)
    if sizes.all() or not kind_of(task).is_lowered_by_absent_labels():
        return ()
    return tuple(label for label, size in zip(task.labels, sizes, strict=True) if size)


def _write_anew(files: Mapping[Path, bytes]) -> None:
    for path, content in files.items():
        if path.is_file() and read_file(path).data != content:
            raise refuse("exists already, and is kept", "Choose another folder", str(path))
    write_files(files)


def _report(task: Task, splits: Mapping[str, Split], guess: Guess) -> Report:
    sizes = {name: len(split) for name, split in splits.items()}
    found = [*guess.said, f"runs are ranked by {task.metric}"]
    if task.scored_labels:
        absent = listing(label for label in task.labels if label not in task.scored_labels)
        found.append(f"no scored item has {absent}, so scored_labels leaves that out of the average")
        found.append("if that is no label at all, name the real ones with --labels, and its training rows are left out")
    found.append(f"a run is {task.format.file_name}, with {listing(task.format.columns, 8)}")
    warnings = [*guess.warnings, *_warnings(task, splits)]
    items = ", ".join(count(size, f"{name} item") for name, size in sizes.items())
    parts = [
        f"Wrote {task.path}, for {items}.",
        "\n".join(["Guessed, so check:", *(f"  {line}" for line in found)]),
        "\n".join(f"warning: {line}" for line in warnings),
        f"Next: sharedtask check --task {task.handle}",
    ]
    facts = {"file": str(task.path), "items": sizes, "guesses": found, "warnings": warnings}
    return Summary(facts, list(filter(None, parts)))


def _warnings(task: Task, splits: Mapping[str, Split]) -> Iterator[str]:
    for name, split in splits.items():
        yield from split.notes
        if name == task.split and split.labels is not None:
            sizes = kind_of(task).support(split.labels)
            if lone := [repr(label) for label, size in zip(task.labels, sizes, strict=True) if size == 1]:
                yield f"only one test item has {listing(lone)}. If that is a slip, correct the gold and start again"
        if task.is_training(name) and (rows := repeated_ids(split)):
            yield f"{name} has {count(len(rows), 'item')} with a repeated id, which `check` lists"
        for doubt in split.doubts:
            yield f"runs can be scored, but there can be no kit yet: {doubt}. `init --encoding` declares it too"
