"""Proving that a guessed task works, before `init` writes anything."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from sharedtask.core.errors import SharedTaskError, refuse
from sharedtask.evaluator.population import population_of
from sharedtask.organising.drafting import draft_task
from sharedtask.organising.guessing.guess import Guess
from sharedtask.reading.source import Blob
from sharedtask.submissions.validation import read_run
from sharedtask.tasks.data.loaders import build_split
from sharedtask.tasks.data.shipment import InMemory
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.kinds.soft.kind import MOST_ROUNDING
from sharedtask.tasks.layouts.expectation import Reading
from sharedtask.tasks.metrics import check_metric_option
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task
from sharedtask.tasks.taskfile import parse_task

Proved = tuple[Task, dict[str, Split]]
"""A task and its splits, as every later command will read them."""


def prove_guess(guess: Guess, task_file: Path, gold: Blob, condition: Proved | None = None) -> Proved:
    """The task, once its gold has made a perfect run. `condition` is the one that its `only_where` names."""
    task = replace(_as_written(guess.task, task_file, gold), competition=guess.task.competition)
    others: dict[str, Split] = {}
    if condition:
        other, others = condition
        task = replace(task, condition=other)
    splits = _read_back(task, guess, others)
    # Under a condition the gold has no answer for some items, and a text's may have several. Neither is a run.
    if not condition and not guess.is_outlined and kind_of(task).own_type != "lines":
        _try_the_gold_as_a_run(task, splits["test"], gold)
    scored_labels = _scored_labels(task, splits["test"])
    return replace(task, scored_labels=scored_labels), splits


def _as_written(task: Task, task_file: Path, gold: Blob) -> Task:
    """The task as its file will be read. A fault in it is the data's, since there is no such file yet."""
    check_metric_option(task, task.metric)
    return parse_task(draft_task(task), f"the task that {gold.name} makes", task_file)


def _read_back(task: Task, guess: Guess, others: dict[str, Split]) -> dict[str, Split]:
    """Each split by its declared format, which must lose none of the rows that the guess was made from."""
    shipment = InMemory(guess.files)
    splits = {}
    for name in task.splits:
        if split := build_split(task, name, shipment, others.get(name)):
            splits[name] = split
    for name, split in splits.items():
        if len(split) < guess.sizes[name]:
            spec = task.splits[name]
            labels_path = spec.gold or spec.file
            cause = f"reads as {guess.sizes[name]:,} or as {len(split):,} items"
            remedy = "Remove any titles, remarks and repeated headers"
            raise refuse(cause, remedy, guess.files[labels_path].name, code="ambiguous-rows")
    return splits


def _try_the_gold_as_a_run(task: Task, split: Split, gold: Blob) -> None:
    """No task is written unless its gold file, handed in as a run, is accepted and is right on every item."""
    kind = kind_of(task)
    default_metric = next(iter(kind.metrics))  # The official one may need scores, and a gold file has none.
    try:
        run = read_run(replace(task, metric=default_metric), split, gold, Reading())
    except SharedTaskError as error:
        problems = [replace(problem, file=f"{problem.file}, tried as a run") for problem in error.problems]
        raise SharedTaskError(*problems) from error
    if not _is_perfect(run.labels, split.labels):
        cause = "reads in two ways, as the gold and as a run"
        raise refuse(cause, "Keep only its id, text and label", gold.name, code="ambiguous-gold")


def _is_perfect(answers: np.ndarray | None, gold: np.ndarray | None) -> bool:
    if answers is None or gold is None:
        return False
    if gold.ndim > 1 and gold.dtype == float:  # A run's rounded probabilities are rescaled.
        return np.allclose(answers, gold, atol=MOST_ROUNDING)
    return np.array_equal(answers, gold)


def _scored_labels(task: Task, split: Split) -> tuple[str, ...]:
    """The labels that the scored items have, if others would keep a perfect run from a perfect macro average."""
    kind = kind_of(task)
    support = kind.support(population_of(task, split).gold)
    if support.all() or not kind.is_lowered_by_absent_labels():
        return ()
    return tuple(label for label, items in zip(task.labels, support, strict=True) if items > 0)
