"""Measuring a system on its training data alone."""

from collections.abc import Sequence

import numpy as np

from sharedtask.core.errors import SharedTaskError
from sharedtask.core.progress import track
from sharedtask.submissions.run import Run
from sharedtask.systems.parts.folds import Fold, folds, hold_out
from sharedtask.systems.plan import Plan, learnable_labels
from sharedtask.systems.posts import posts_of
from sharedtask.tasks.split import Split

SHARES = (0.1, 0.2, 0.4, 0.7, 1.0)


def folds_of(training: Split, number: int, seed: int) -> list[Fold]:
    return folds(posts_of(training), learnable_labels(training), number, seed)


def out_of_fold(plan: Plan, training: Split, divisions: Sequence[Fold]) -> Run:
    """Each item predicted by a system that was fitted, features and all, without its fold."""
    runs = [plan.fit(training.take(seen)).run(training.take(held)) for seen, held in track(divisions, "folds")]
    labels, scores = (np.concatenate([getattr(run, name) for run in runs]) for name in ("labels", "scores"))
    notes = tuple(dict.fromkeys(note for run in runs for note in run.notes))
    return Run(plan.title, labels, scores, notes).take(np.argsort(np.concatenate([held for _, held in divisions])))


def growing_runs(plan: Plan, training: Split) -> tuple[Split, dict[int, Run]]:
    """A held-out fifth of the items, and its run from each of several numbers of the other items."""
    seen, held = hold_out(posts_of(training), learnable_labels(training), 0.2, plan.seed)
    order, validation, runs = np.random.default_rng(plan.seed).permutation(seen), training.take(held), {}
    for share in track(SHARES, "learning curve"):
        size = round(share * len(order))
        try:
            runs[size] = plan.fit(training.take(order[:size])).run(validation)
        except SharedTaskError:  # A small share may be too little to train on; the curve then starts later.
            if share == SHARES[-1]:
                raise
    return validation, runs
