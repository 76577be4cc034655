"""Starting a new task or competition from its labelled files: guess it, prove it, write it, and report."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from sharedtask.core.document import Report
from sharedtask.core.errors import refuse
from sharedtask.core.files import PathLike, readable, write_files
from sharedtask.core.wording import option
from sharedtask.organising.drafting import WITHDRAWN_FILE, draft_competition, draft_task
from sharedtask.organising.guessing.guess import Guess, guess_task
from sharedtask.organising.guessing.kinds import is_without_labels, kind_implied_by
from sharedtask.organising.guessing.outlines import outlined_task
from sharedtask.organising.guessing.questions import Ask, InitOptions, stop
from sharedtask.organising.guessing.splits import GivenFiles, read_files
from sharedtask.organising.guessing.subtasks import CompetitionOptions, Planned, plan_competition
from sharedtask.organising.init_report import Draft, competition_report, init_report
from sharedtask.organising.proving import prove_guess
from sharedtask.organising.subtask_drafts import draft_subtasks
from sharedtask.reading.source import Blob, is_encoding, read_file
from sharedtask.tasks.catalog import TASK_FILE
from sharedtask.tasks.competition import COMPETITION_FILE, Competition, Overall
from sharedtask.tasks.kinds.registry import kind_named, kind_of
from sharedtask.tasks.task import PLAIN_NAME, Membership, Task

OVERALL_NAME = "overall"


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
    positive: str | Sequence[str] = "",
    metric: str = "",
    kind: str = "",
    competition: bool | None = None,
    language_column: str = "",
    not_applicable: str | Sequence[str] = (),
    ask: Ask | None = None,
) -> Report:
    """Write `folder/task.toml` from a labelled file, with a copy of the data beside it. Nothing is overwritten.

    A file with several subtasks or languages gives `folder/competition.toml`, and a folder for each task.
    A doubt is put to `ask`. Without it, the error names the argument that settles the doubt.
    """
    if no_ids and id_column:
        cause = option("id_column") + " and " + option("no_ids", True) + " contradict each other"
        raise refuse(cause, code="contradicting-options", usage=True)
    if encoding and not is_encoding(encoding):
        remedy = "Write it like windows-1252 or gbk"
        raise refuse(f"unknown encoding {encoding!r}", remedy, code="unknown-encoding", usage=True)
    if isinstance(label_column, str):
        label_column = [label_column]
    positives = positive if isinstance(positive, list | tuple) else [positive]
    if not kind:
        kind = kind_implied_by(metric, labels)
    options = InitOptions(
        kind=kind,
        metric=metric,
        metric_needs_labels=bool(metric) and not is_without_labels(kind),
        label_columns=[name for name in label_column if name],
        id_column=id_column,
        ids=not no_ids,
        text_column=text_column,
        context_column=context_column,
        header=header,
        encoding=encoding,
        multilabel=multilabel,
        labels=list(map(str, labels)),
        positives=list(filter(None, map(str, positives))),
        ask=ask or stop,
    )
    options = _fitted_to_the_kind(options)
    given = _read_files({"test": (gold, texts), "train": (train, train_texts), "dev": (dev, dev_texts)})
    if outlined := outlined_task(_task_name(Path(folder)), given, options, metric):
        return _start_task(Path(folder), outlined, given["test"].labels)
    read = read_files(given, options)
    if isinstance(not_applicable, str):
        not_applicable = [not_applicable]
    if plans := plan_competition(read, options, CompetitionOptions(competition, language_column, not_applicable)):
        return _start_competition(Path(folder), plans, metric)
    guess = guess_task(_task_name(Path(folder)), read, options, metric)
    return _start_task(Path(folder), guess, given["test"].labels)


def _start_task(root: Path, guess: Guess, gold: Blob) -> Report:
    draft = Draft(*prove_guess(guess, root / TASK_FILE, gold), guess)
    _write_without_replacing(_contents(draft))
    return init_report(*draft)


def _contents(draft: Draft) -> dict[Path, bytes]:
    """A task's file, and the copies of its data."""
    assert draft.task.path is not None
    folder = draft.task.path.parent
    contents = {Path(os.path.normpath(folder / path)): blob.data for path, blob in draft.guess.files.items()}
    return contents | {draft.task.path: draft_task(draft.task).encode()}


def _start_competition(root: Path, plans: Sequence[Planned], metric: str) -> Report:
    path = root / COMPETITION_FILE
    membership = Membership(_task_name(root), path)
    in_order = draft_subtasks(plans, membership, metric)
    tasks = tuple(draft.task for draft in in_order)
    competition = Competition(membership.name, tasks, _overall_of(tasks), path=path)
    contents = {path: draft_competition(competition).encode(), root / WITHDRAWN_FILE: b""}
    for draft in in_order:
        contents |= _contents(draft)
    _write_without_replacing(contents)
    return competition_report(competition, in_order)


def _overall_of(tasks: Sequence[Task]) -> tuple[Overall, ...]:
    """A board of them all, if their scores can be averaged."""
    names = tuple(task.name for task in tasks)
    directions = {kind_of(task).metric.lower_is_better for task in tasks}
    if len(directions) > 1 or len(names) < 2 or OVERALL_NAME in names:
        return ()
    return (Overall(OVERALL_NAME, names),)


def _fitted_to_the_kind(options: InitOptions) -> InitOptions:
    """A named kind settles whether a cell lists labels. Options that contradict it are refused."""
    if not options.kind:
        return options
    kind = kind_named(options.kind)
    if not kind.classifies:
        if replace(options, labels=() if "labels" in kind.keys else options.labels).wants_labels:
            cause = f"an answer to a {options.kind} task is {kind.answer}, so it has no labels"
            raise refuse(cause, "Leave out the options about labels", code="option-needs-labels", usage=True)
        return options
    if options.multilabel not in (None, kind.several):
        cause = option("kind", options.kind) + " contradicts what was said of whether a cell lists labels"
        raise refuse(cause, code="contradicting-options", usage=True)
    return replace(options, multilabel=kind.several)


def _task_name(root: Path) -> str:
    """The folder's name, if a task may have it."""
    name = readable(root.resolve().name)
    if PLAIN_NAME.fullmatch(name):
        return name
    return "task"


def _read_files(paths: Mapping[str, tuple[PathLike | None, PathLike | None]]) -> dict[str, GivenFiles]:
    """The files of each split that was given, from the paths of its labels and of its texts."""
    given = {}
    for split, (labels, texts) in paths.items():
        if labels is None and texts is None:
            continue
        if labels is None:
            cause = option(f"{split}_texts") + " needs " + option(split) + ", with their labels"
            raise refuse(cause, code="texts-without-labels", usage=True)
        if texts is None:
            given[split] = GivenFiles(read_file(labels))
        else:
            given[split] = GivenFiles(read_file(labels), read_file(texts))
    return given


def _write_without_replacing(contents: Mapping[Path, bytes]) -> None:
    """Write all the files, or none if one exists with other content."""
    for path, content in contents.items():
        if path.is_file() and read_file(path).data != content:
            raise refuse("exists already, and is kept", "Choose another folder", str(path), code="would-replace-file")
    write_files(contents)
