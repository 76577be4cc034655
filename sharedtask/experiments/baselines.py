"""Training a system, and scoring and writing its run."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from sharedtask.core.errors import refuse
from sharedtask.core.files import PathLike, write_files, zipped
from sharedtask.core.progress import track
from sharedtask.core.wording import Note, option
from sharedtask.evaluator.reports.results import Result
from sharedtask.evaluator.scoring import score_run
from sharedtask.experiments.baseline_report import Baseline
from sharedtask.experiments.baseline_splits import training_and_items
from sharedtask.experiments.curves import check_plot_path, plot_bytes, roc_plot
from sharedtask.experiments.systems import plan_for
from sharedtask.experiments.trials import Trial, cross_validated, learning_plot, trained_once
from sharedtask.reading.reader import Source
from sharedtask.reading.source import Blob
from sharedtask.submissions.official import official_bytes, official_name
from sharedtask.submissions.run import Run
from sharedtask.submissions.validation import read_run
from sharedtask.systems.plan import Plan
from sharedtask.tasks.catalog import TaskLike, files_to_keep, load_task
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.layouts.expectation import Reading
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task


def baseline(
    task: TaskLike,
    system: str,
    output: PathLike | None = None,
    *,
    settings: Mapping[str, object] | None = None,
    split: str | None = None,
    train: Source = None,
    predict: Source = None,
    folds: int | None = None,
    seed: int = 0,
    seeds: int = 1,
    roc: PathLike | None = None,
    learning_curve: PathLike | None = None,
) -> Baseline:
    """Train a system, predict a split or the texts in `predict`, and score the run if there is gold.

    `train` replaces the task's train split. With `folds`, the training items are predicted, by cross-validation.
    With several `seeds`, the run and its result are always the first seed's, never the best one's.
    """
    plan = plan_for(load_task(task), system, settings, seed)
    plan.estimator()  # A missing extra shows before any data is fetched.
    if roc and plan.method:
        raise refuse(
            "a ROC curve is for a task of labels", "Leave out " + option("roc"), code="system-unfit", usage=True
        )
    paths = _output_paths(plan.task, [train, predict], run=output, roc=roc, learning_curve=learning_curve)
    training, items = training_and_items(plan.task, split, train, predict, cross_validating=folds is not None)
    needs_gold = bool(roc) or seeds > 1
    if needs_gold and items.labels is None:
        cause = f"{items.name} has no gold labels, which a ROC curve and several seeds need"
        raise refuse(cause, code="no-gold", usage=True)
    trials = [_trial(seeded, training, items, folds) for seeded in track(plan.repeats(seeds), "seeds")]
    results = []
    if items.labels is not None:
        results = [_result_of(plan.task, items, trial.run) for trial in trials]
    first = trials[0]
    files = {path: _content(purpose, path, plan, training, items, first) for purpose, path in paths.items()}
    write_files(files)
    return _report(plan, training, items, first, results, paths)


def _output_paths(task: Task, inputs: list[Source], **wanted: PathLike | None) -> dict[str, Path]:
    """The files to write, by purpose. Checked now, so that an hour of training is not lost to a mistyped output."""
    paths = {purpose: Path(path) for purpose, path in wanted.items() if path is not None}
    taken = {Path(path).resolve() for path in [*inputs, *files_to_keep(task)] if isinstance(path, str | os.PathLike)}
    for purpose, path in paths.items():
        if path.resolve() in taken or path.is_dir():
            cause = "is an input, another output or a folder"
            raise refuse(cause, "Name a file of its own", str(path), code="output-taken", usage=True)
        if purpose != "run":
            check_plot_path(path)
        taken.add(path.resolve())
    return paths


def _trial(plan: Plan, training: Split, items: Split, folds: int | None) -> Trial:
    if folds is None:
        return trained_once(plan, training, items)
    return cross_validated(plan, training, folds)


def _result_of(task: Task, items: Split, run: Run) -> Result:
    """The labels are read back from the official file, like anyone's. The scores stay even if it has no room."""
    reading = Reading()
    if items.numbered:
        reading = Reading(align="position")
    official_file = Blob(run.name, official_bytes(task, items, run))
    read_back = read_run(task, items, official_file, reading)
    return Result.of(score_run(task, items, replace(run, labels=read_back.labels)))


def _content(purpose: str, path: Path, plan: Plan, training: Split, items: Split, trial: Trial) -> bytes:
    """What one of the `_output_paths` is to hold."""
    if purpose == "roc":
        return plot_bytes(roc_plot(plan.task, items, trial.run), path)
    if purpose == "learning_curve":
        return plot_bytes(learning_plot(plan, training, trial), path)
    content = official_bytes(plan.task, items, trial.run)
    if path.suffix.lower() == ".zip":
        return zipped({official_name(plan.task, items): content})
    return content


def _report(
    plan: Plan, training: Split, items: Split, trial: Trial, results: list[Result], paths: dict[str, Path]
) -> Baseline:
    """The report on the first seed's trial. `results` has one for each seed, or none without gold."""
    assert trial.run.labels is not None
    if results:
        first_result = results[0]
        notes = first_result.notes
    else:
        first_result = None
        notes = _notes_without_gold(items, trial.run)
    settings = {name: plan.changes.get(name, setting.default) for name, setting in plan.system.settings.items()}
    return Baseline(
        task=plan.task.name,
        system=plan.title,
        settings=settings,
        substitution=plan.substitution,
        trained_on=training.name,
        split=items.name,
        ids=list(items.ids),
        labels=kind_of(plan.task).values(trial.run.labels),
        scores=np.empty((len(items), 0)) if trial.run.scores is None else trial.run.scores,
        result=first_result,
        seeds={plan.seed + step: result.score for step, result in enumerate(results)},
        folds=trial.fold_scores,
        files=tuple(map(str, paths.values())),
        notes=notes,
    )


def _notes_without_gold(items: Split, run: Run) -> tuple[Note, ...]:
    """What a result would have said of the split and the run."""
    notes = []
    if items.caveat:
        notes.append(Note(items.caveat, code="caveat"))
    notes += items.notes
    notes += run.notes
    return tuple(filter(None, notes))
