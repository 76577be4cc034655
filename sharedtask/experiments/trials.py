"""One seed's work for `baseline`: a run, and what it takes to draw its learning curve."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from sharedtask.evaluator.scoring import score_run
from sharedtask.experiments.curves import Plot
from sharedtask.submissions.run import Run
from sharedtask.systems.plan import Plan
from sharedtask.systems.schedule import Epoch
from sharedtask.systems.validation import folds_of, growing_runs, out_of_fold
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split


@dataclass(frozen=True)
class Trial:
    run: Run
    history: Sequence[Epoch] = ()
    fold_scores: tuple[float, ...] = ()


def trained_once(plan: Plan, training: Split, items: Split) -> Trial:
    trained = plan.fit(training)
    return Trial(trained.run(items.unlabelled()), trained.history)


def cross_validated(plan: Plan, training: Split, number: int) -> Trial:
    folds = folds_of(training, number, plan.seed)
    run = out_of_fold(plan, training, folds)
    return Trial(run, fold_scores=tuple(_score(plan, training.take(held), run.take(held)) for _, held in folds))


def learning_plot(plan: Plan, training: Split, trial: Trial) -> Plot:
    """A network's loss by epoch; otherwise the score by the number of training items. Neither looks at the test set."""
    title = f"{plan.title}\n{plan.task.name}, {training.name}"
    if trial.history:
        losses = {
            "training": [epoch.training_loss for epoch in trial.history],
            "validation": [epoch.validation_loss for epoch in trial.history],
        }
        lines = {name: (range(1, len(ys) + 1), ys) for name, ys in losses.items() if not math.isnan(ys[0])}
        return Plot(title, "epoch", "loss", lines)
    validation, runs = growing_runs(plan, training)
    line = (list(runs), [_score(plan, validation, run) for run in runs.values()])
    return Plot(title, "training items", kind_of(plan.task).metric.title, {f"{len(validation):,} held-out items": line})


def _score(plan: Plan, items: Split, run: Run) -> float:
    return score_run(plan.task, items, run, part="all").score
