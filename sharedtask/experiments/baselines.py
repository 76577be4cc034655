"""Training a system, and scoring and writing its run."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from sharedtask.core.errors import refuse
from sharedtask.core.files import PathLike, write_files, zipped
from sharedtask.core.progress import track
from sharedtask.evaluator.reports.results import Result
from sharedtask.evaluator.scoring import score_run
from sharedtask.experiments.baseline_report import Baseline
from sharedtask.experiments.curves import check_plot_path, plot_bytes, roc_plot
from sharedtask.experiments.systems import plan_for
from sharedtask.experiments.trials import Trial, cross_validated, learning_plot, trained_once
from sharedtask.reading.reader import Source
from sharedtask.reading.source import Blob
from sharedtask.submissions.official import official_bytes, official_name
from sharedtask.submissions.run import Run
from sharedtask.submissions.validation import read_run
from sharedtask.systems.plan import Plan
from sharedtask.systems.posts import posts_of
from sharedtask.tasks.catalog import TaskLike, load_task
from sharedtask.tasks.data.access import load_split
from sharedtask.tasks.data.gold import read_split
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.layouts.expectation import Reading
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import SplitSpec, Task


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
    paths = _paths(plan.task, [train, predict], run=output, roc=roc, learning=learning_curve)
    training, items = _splits(plan.task, split, train, predict, crossed=folds is not None)
    if items.labels is None and (roc or seeds > 1):
        raise refuse(f"{items.name} has no gold labels, which a ROC curve and several seeds need", usage=True)
    trials = [
        trained_once(each, training, items) if folds is None else cross_validated(each, training, folds)
        for each in track(plan.repeats(seeds), "seeds")
    ]
    results = [] if items.labels is None else [_scored(plan.task, items, trial.run) for trial in trials]
    write_files({path: _content(kind, path, plan, training, items, trials[0]) for kind, path in paths.items()})
    return _report(plan, training, items, trials[0], results, paths)


def _paths(task: Task, inputs: list[Source], **wanted: PathLike | None) -> dict[str, Path]:
    """Checked now, so that an hour of training is not lost to a mistyped output."""
    paths = {kind: Path(path) for kind, path in wanted.items() if path is not None}
    taken = {Path(path).resolve() for path in [*inputs, *task.files] if isinstance(path, str | os.PathLike)}
    for kind, path in paths.items():
        if path.resolve() in taken or path.is_dir():
            raise refuse("is an input, another output or a folder", "Name a file of its own", str(path), usage=True)
        if kind != "run":
            check_plot_path(path)
        taken.add(path.resolve())
    return paths


def _splits(task: Task, name: str | None, train: Source, predict: Source, *, crossed: bool) -> tuple[Split, Split]:
    """What to train on, and what to predict."""
    sample = name == "sample"
    if predict is not None and (crossed or (name and not sample)):
        raise refuse("--predict names the texts to label, so it cannot go with --folds or --split", usage=True)
    if crossed and name not in (None, "train", "sample"):
        raise refuse("--folds divides the training items, so it cannot go with --split", usage=True)
    if train is None and not sample and "train" not in task.splits:
        raise refuse(f"{task.name} has no train split", "Give --train FILE, with texts and labels", usage=True)
    training = load_split(task, "sample-train" if sample else "train") if train is None else _given(task, train, True)
    if crossed:
        return training, training
    items = load_split(task, name or task.split) if predict is None else _given(task, predict, False).unlabelled()
    if items.labels is not None and sorted(post.text for post in posts_of(items)) == sorted(training.texts or ()):
        raise refuse(f"{items.name} is also the training data", "Use --folds to measure a system on it", usage=True)
    return training, items


def _given(task: Task, source: Source, labelled: bool) -> Split:
    """A file to train on or to label. It may have the form of the task's own."""
    spec = task.splits.get("train" if labelled else task.split, SplitSpec()) if task.path else SplitSpec()
    return read_split(task, source, labelled=labelled, layout=spec.layout(), given=True, training=labelled).confirmed()


def _scored(task: Task, items: Split, run: Run) -> Result:
    """The labels are read back from the official file, like anyone's. The scores stay even if it has no room."""
    reading = Reading(align="position" if items.numbered else None)
    checked = read_run(task, items, Blob(run.name, official_bytes(task, items, run)), reading)
    return Result.of(score_run(task, items, replace(run, labels=checked.labels)))


def _content(kind: str, path: Path, plan: Plan, training: Split, items: Split, trial: Trial) -> bytes:
    if kind == "roc":
        return plot_bytes(roc_plot(plan.task, items, trial.run), path)
    if kind == "learning":
        return plot_bytes(learning_plot(plan, training, trial), path)
    content = official_bytes(plan.task, items, trial.run)
    return zipped({official_name(plan.task, items): content}) if path.suffix.lower() == ".zip" else content


def _report(
    plan: Plan, training: Split, items: Split, trial: Trial, results: list[Result], paths: dict[str, Path]
) -> Baseline:
    assert trial.run.labels is not None
    return Baseline(
        task=plan.task.name,
        system=plan.title,
        settings={name: plan.changes.get(name, each.default) for name, each in plan.system.settings.items()},
        substitution=plan.substitution,
        trained_on=training.name,
        split=items.name,
        ids=list(items.ids),
        labels=kind_of(plan.task).values(trial.run.labels),
        scores=np.asarray(trial.run.scores),
        result=results[0] if results else None,
        seeds={plan.seed + step: result.score for step, result in enumerate(results)},
        folds=trial.fold_scores,
        files=tuple(map(str, paths.values())),
        notes=results[0].notes if results else tuple(filter(None, [items.caveat, *items.notes, *trial.run.notes])),
    )
