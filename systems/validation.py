"""Measuring a system on its training data alone."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import SharedTaskError
from sharedtask.core.progress import track
from sharedtask.submissions.run import Run
from sharedtask.systems.parts.folds import Fold, folds, hold_out
from sharedtask.systems.plan import Plan, learnable_labels
from sharedtask.systems.posts import posts_of
from sharedtask.tasks.split import Split

CURVE_SHARES = (0.1, 0.2, 0.4, 0.7, 1.0)
"""The points of a learning curve, as shares of the items that are not held out."""
CURVE_HELD_OUT = 0.2


def folds_of(plan: Plan, training: Split, number: int) -> list[Fold]:
    """Divide a training split for cross-validation."""
    return folds(posts_of(training), _strata(plan, training), number, plan.seed)


def _strata(plan: Plan, training: Split) -> Array:
    if plan.method:
        return np.zeros(len(training), dtype=int)
    return learnable_labels(training)


def out_of_fold(plan: Plan, training: Split, divisions: Sequence[Fold]) -> Run:
    """Each item predicted by a system that was fitted, features and all, without its fold."""
    runs = []
    for seen, held in track(divisions, "folds"):
        trained = plan.fit(training.take(seen))
        runs.append(trained.run(training.take(held)))
    in_fold_order = _concatenated(plan.title, runs)
    held_rows = np.concatenate([held for _, held in divisions])
    return in_fold_order.take(np.argsort(held_rows))


def _concatenated(name: str, runs: Sequence[Run]) -> Run:
    """A system's runs end to end, with each note once."""
    labels = np.concatenate([np.asarray(run.labels) for run in runs])
    scores = None if runs[0].scores is None else np.concatenate([np.asarray(run.scores) for run in runs])
    notes = chain.from_iterable(run.notes for run in runs)
    return Run(name, labels, scores, tuple(dict.fromkeys(notes)))


def growing_runs(plan: Plan, training: Split) -> tuple[Split, dict[int, Run]]:
    """A held-out fifth of the items, and its run from each of several numbers of the other items."""
    seen, held = hold_out(posts_of(training), _strata(plan, training), CURVE_HELD_OUT, plan.seed)
    order = np.random.default_rng(plan.seed).permutation(seen)
    validation = training.take(held)
    runs = {}
    for share in track(CURVE_SHARES, "learning curve"):
        size = round(share * len(order))
        try:
            trained = plan.fit(training.take(order[:size]))
            runs[size] = trained.run(validation)
        except SharedTaskError:  # A small share may be too little to train on; the curve then starts later.
            if share == CURVE_SHARES[-1]:
                raise
    return validation, runs
