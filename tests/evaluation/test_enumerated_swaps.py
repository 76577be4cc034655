"""Raw and adjusted p-values against every possible swap, for metrics that are a mean of one value for each item."""

from itertools import product

import numpy as np
import pytest
from sklearn import metrics

import sharedtask
from tests.making import by_id, task_of

LABELS = list("uvwxyz")


def exact_p_values(board, values):
    """The raw and the guarded max-T p-values of the board's pairs, from each run's value on each item."""
    items = board.items
    signs = np.array(list(product([1, -1], repeat=items)))
    raw, observed, drawn = [], [], []
    for pair in board.pairs:
        gaps = values[pair.a] - values[pair.b]
        null = np.abs(signs @ gaps) / items
        spread = np.sqrt(np.square(null).mean()) or 1
        error = gaps.std(ddof=1) / np.sqrt(items)
        raw.append(np.mean(null >= null[0] - 1e-12))
        observed.append(null[0] / max(spread, error))
        drawn.append(null / spread)
    order = np.argsort(observed)[::-1]
    adjusted = np.empty(len(order))
    highest = 0
    for step, pair in enumerate(order):
        maxima = np.array(drawn)[order[step:]].max(axis=0)
        highest = max(highest, np.mean(maxima >= observed[pair] - 1e-9))
        adjusted[pair] = highest
    return raw, adjusted


def assert_exact(board, values):
    raw, adjusted = exact_p_values(board, values)
    assert [pair.p for pair in board.pairs] == pytest.approx(raw)
    assert [pair.p_adjusted for pair in board.pairs] == pytest.approx(adjusted)


def label_sets(flags):
    return by_id([label for label, flag in zip(LABELS, row, strict=True) if flag] for row in flags)


@pytest.mark.parametrize(("items", "seed"), [(4, 4), (4, 7), (5, 5), (6, 6), (9, 9)])
@pytest.mark.parametrize("measure", ["precision", "recall", "f1"])
def test_per_sample_metrics_count_their_ties(measure, items, seed):
    """Thirds and fifths tie often, and only if they are summed with enough digits. One run is sent twice."""
    generator = np.random.default_rng(seed)
    gold = generator.random((items, 6)) < 0.7
    runs = {f"run{n}": generator.random((items, 6)) < 0.6 for n in range(4)}
    runs["copy"] = runs["run0"]
    oracle = getattr(metrics, f"{measure}_score")
    values = {name: oracle(gold.T, run.T, average=None, zero_division=0) for name, run in runs.items()}
    task = task_of(kind="multilabel", labels=LABELS, metric=f"samples_{measure}")
    sent = {name: label_sets(run) for name, run in runs.items()}
    assert_exact(sharedtask.compare(task, sent, gold=label_sets(gold)), values)


def pseudo_values(truth, scores):
    wins = scores[truth, None] > scores[~truth]
    auc = metrics.roc_auc_score(truth, scores)
    values = np.empty(len(truth))
    values[truth] = auc + (wins.mean(axis=1) - auc) / truth.mean()
    values[~truth] = auc + (wins.mean(axis=0) - auc) / (~truth).mean()
    return values


def test_roc_auc_swaps_every_item_even_where_the_labels_agree():
    generator = np.random.default_rng(0)
    truth = np.arange(10) < 3
    scores = {f"run{n}": generator.random(10) for n in range(4)}
    runs = {}
    for name, own in scores.items():
        labels = (own == own.max()).astype(int)
        runs[name] = {"id": list(by_id(truth)), "label": labels, "score": own}
    task = task_of(kind="binary", labels=[0, 1], positive=1, metric="roc_auc")
    board = sharedtask.compare(task, runs, gold=by_id(truth.astype(int).tolist()))
    assert_exact(board, {name: pseudo_values(truth, own) for name, own in scores.items()})
