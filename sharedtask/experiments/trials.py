"""One seed's work for `baseline`: a run, and what it takes to draw its learning curve."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from sharedtask.evaluator.scoring import score_run
from sharedtask.experiments.curves import Curve, Plot
from sharedtask.submissions.run import Run
from sharedtask.systems.plan import Plan
from sharedtask.systems.schedule import Epoch
from sharedtask.systems.validation import folds_of, growing_runs, out_of_fold
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split


@dataclass(frozen=True)
class Trial:
    """A run, with a network's losses by epoch, or with the score on each fold."""

    run: Run
    history: Sequence[Epoch] = ()
    fold_scores: tuple[float, ...] = ()


def trained_once(plan: Plan, training: Split, items: Split) -> Trial:
    """Train on one split, and predict the other."""
    trained = plan.fit(training)
    return Trial(trained.run(items.unlabelled()), trained.history)


def cross_validated(plan: Plan, training: Split, number: int) -> Trial:
    """Predict each training item from the other folds, of which there are `number` in all."""
    folds = folds_of(plan, training, number)
    run = out_of_fold(plan, training, folds)
    scores = [_score(plan, training.take(held), run.take(held)) for _, held in folds]
    return Trial(run, fold_scores=tuple(scores))


def learning_plot(plan: Plan, training: Split, trial: Trial) -> Plot:
    """A network's loss by epoch; otherwise the score by the number of training items. Neither looks at the test set."""
    title = f"{plan.title}\n{plan.task.name}, {training.name}"
    if trial.history:
        return Plot(title, "epoch", "loss", _loss_curves(trial.history))
    validation, runs_by_size = growing_runs(plan, training)
    sizes = list(runs_by_size)
    scores = [_score(plan, validation, run) for run in runs_by_size.values()]
    curves = {f"{len(validation):,} held-out items": (sizes, scores)}
    return Plot(title, "training items", kind_of(plan.task).metric.title, curves)


def _loss_curves(history: Sequence[Epoch]) -> dict[str, Curve]:
    """A loss that was not measured is NaN, and gets no curve."""
    epochs = range(1, len(history) + 1)
    losses = {
        "training": [epoch.training_loss for epoch in history],
        "validation": [epoch.validation_loss for epoch in history],
    }
    return {name: (epochs, values) for name, values in losses.items() if not math.isnan(values[0])}


def _score(plan: Plan, items: Split, run: Run) -> float:
    return score_run(plan.task, items, run, part="all").score
