"""Which metrics a result reports, under which titles, and the counts that come with them."""

import numpy as np
import pytest
from sklearn import metrics

import sharedtask
from tests.making import by_id, refusal, task_of

GOLD = by_id(["a", "a", "b", "b"])
RUN = by_id(["a", "b", "b", "b"])


@pytest.mark.parametrize(
    ("keys", "secondary"),
    [
        ({"kind": "binary", "positive": "a"}, ["accuracy", "macro_f1", "f1", "mcc"]),
        ({"kind": "multiclass"}, ["accuracy", "macro_f1", "weighted_f1", "mcc"]),
        ({"kind": "multilabel"}, ["macro_f1", "micro_f1", "samples_f1", "hamming_loss", "exact_match"]),
    ],
)
def test_the_default_secondary_metrics(keys, secondary):
    task = task_of(labels=["a", "b"], metric="macro_recall", **keys)
    assert list(sharedtask.score(task, RUN, gold=GOLD).metrics) == ["macro_recall", *secondary]


@pytest.mark.parametrize(
    ("kind", "metric", "opening"),
    [
        ("binary", "kappa", "Cohen's kappa 0.5000"),
        ("binary", "precision", "positive-class precision 1.0000"),
        ("multilabel", "exact_match", "exact match 0.7500"),
        ("multilabel", "samples_recall", "per-sample recall 0.7500"),
    ],
)
def test_a_score_is_given_under_its_metrics_title(kind, metric, opening):
    positive = {"positive": "a"} if kind == "binary" else {}
    task = task_of(kind=kind, labels=["a", "b"], metric=metric, **positive)
    assert sharedtask.score(task, RUN, gold=GOLD).render().startswith(opening)


def test_roc_auc_needs_to_know_the_positive_label():
    assert "needs the key positive" in refusal(task_of, kind="binary", labels=["a", "b"], metric="roc_auc")


def test_the_confusion_matrix_has_only_the_cells_that_occur():
    result = sharedtask.score(task_of(labels=["a", "b", "c"]), RUN, gold=GOLD)
    assert result.confusion == {"a": {"a": 1, "b": 1}, "b": {"b": 2}, "c": {}}


@pytest.mark.parametrize("size", [32, 33, 70])
def test_many_labels_on_items_that_repeat(size):
    """Some of the items differ in the very last flag alone."""
    labels = [f"label{n}" for n in range(size)]
    generator = np.random.default_rng(size)
    gold = np.tile(generator.random((3, size)) < 0.5, (20, 1))
    run = np.tile(generator.random((3, size)) < 0.5, (20, 1))
    run[:7, -1] ^= True
    true_sets, run_sets = (by_id(np.extract(row, labels).tolist() for row in flags) for flags in (gold, run))
    result = sharedtask.score(task_of(kind="multilabel", labels=labels), run_sets, gold=true_sets)
    assert result.score == pytest.approx(metrics.f1_score(gold, run, average="macro", zero_division=0))
    assert result.metrics["hamming_loss"] == pytest.approx(metrics.hamming_loss(gold, run))
