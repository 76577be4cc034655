"""Every metric against scikit-learn."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as oracle

import sharedtask
from sharedtask.tasks.kinds.classification.distances import IN_A_HIERARCHY, IN_ORDER
from sharedtask.tasks.kinds.registry import kind_of
from tests.making import by_id, refusal, task_of

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")
AVERAGED = {"f1": oracle.f1_score, "precision": oracle.precision_score, "recall": oracle.recall_score}


def evaluate(task, name, gold, run, scores=None):
    kind = kind_of(task)
    return kind.metric_named(name).score(kind.statistics(gold, run, scores))


def expected(name, gold, run, size):
    average, _, measure = name.rpartition("_")
    averaged = partial(lambda m, **keys: AVERAGED[m](gold, run, zero_division=0, **keys), labels=range(size))
    if name == "harmonic_macro_f1":
        precision, recall = averaged("precision", average="macro"), averaged("recall", average="macro")
        return 2 * precision * recall / (precision + recall) if precision + recall else 0
    if measure in AVERAGED:
        return averaged(measure, average=average) if average else averaged(measure, average=None)[1]
    plain = {"hamming_loss": oracle.hamming_loss, "mcc": oracle.matthews_corrcoef, "kappa": oracle.cohen_kappa_score}
    return np.nan_to_num(plain.get(name, oracle.accuracy_score)(gold, run))


@st.composite
def cases(draw):
    kind = draw(st.sampled_from(["binary", "multiclass", "multilabel"]))
    size, items = 2 if kind == "binary" else draw(st.integers(2, 5)), draw(st.integers(1, 25))
    cell = st.lists(st.booleans(), min_size=size, max_size=size)
    gold, run = (
        np.array(
            draw(st.lists(cell if kind == "multilabel" else st.integers(low, size - 1), min_size=items, max_size=items))
        )
        for low in (0, draw(st.sampled_from([0, -1])))  # -1 is a forgiven miss.
    )
    return task_of(kind=kind, labels=list("abcde"[:size]), **{"positive": "b"} if kind == "binary" else {}), gold, run


@given(cases())
def test_count_metrics(case):
    task, gold, run = case
    for name in kind_of(task).metrics:
        if name not in ("roc_auc", *IN_ORDER, *IN_A_HIERARCHY):
            assert evaluate(task, name, gold, run) == pytest.approx(
                expected(name, gold, run, len(task.labels)), abs=1e-12
            ), name


@given(st.integers(0, 10**6), st.sampled_from(["binary", "multiclass", "multilabel"]), st.sampled_from([2, 1000]))
def test_roc_auc(seed, kind, levels):
    generator, size = np.random.default_rng(seed), 2 if kind == "binary" else 3
    gold = np.r_[np.arange(size), generator.integers(size, size=20)]
    truth, scores = np.eye(size, dtype=bool)[gold], generator.integers(levels, size=(len(gold), size)) - 0.5
    task = task_of(kind=kind, labels=list(range(size)), **{"positive": 0} if kind == "binary" else {})
    columns = slice(1 if kind == "binary" else size)
    labels = truth if kind == "multilabel" else gold
    ours = evaluate(task, "roc_auc", labels, labels, scores[:, columns])
    assert ours == pytest.approx(oracle.roc_auc_score(truth[:, columns], scores[:, columns]), abs=1e-12)


def test_the_per_label_table_and_the_confusion_matrix():
    labels = ["HOF", "NOT", "NA"]
    gold, run = np.random.default_rng(0).choice(labels[:2], (2, 50)).tolist()
    result = sharedtask.score(task_of(), by_id(run), gold=by_id(gold))
    table = oracle.precision_recall_fscore_support(gold, run, labels=labels, zero_division=0)
    assert np.allclose(result.to_frame()[["precision", "recall", "f1", "support"]].to_numpy().T, table)
    matrix = [[result.confusion[row].get(column, 0) for column in labels] for row in labels]
    assert matrix == oracle.confusion_matrix(gold, run, labels=labels).tolist()
    assert any("NA (0)" in note for note in result.notes)


@pytest.mark.parametrize("average", ["macro", "micro", "weighted"])
def test_averages_run_over_the_scored_labels(average):
    gold, run = np.random.default_rng(0).choice(["HOF", "NOT", "NA"], (2, 80)).tolist()
    task = task_of(metric=f"{average}_f1", scored_labels=["NA", "HOF"])
    result = sharedtask.score(task, by_id(run), gold=by_id(gold))
    assert result.score == pytest.approx(oracle.f1_score(gold, run, labels=["HOF", "NA"], average=average))
    assert result.metrics["accuracy"] == pytest.approx(oracle.accuracy_score(gold, run))
    assert result.interval[0] < result.score < result.interval[1]
    assert "|labels:HOF,NA|" in result.signature
    board = sharedtask.compare(task, {"run": by_id(run), "perfect": by_id(gold)}, gold=by_id(gold))
    assert (board.pairs[0].difference, board.pairs[0].significant) == (pytest.approx(1 - result.score), True)


def test_a_task_whose_runs_hold_scores_alone():
    task = task_of(kind="binary", labels=[0, 1], positive=1, metric="roc_auc", format={"columns": ["id", "score"]})
    gold, scores = [0, 1, 1, 0, 1], [-2.5, 0.3, 9.0, 0.4, 0.1]
    result = sharedtask.score(task, by_id(scores), gold=by_id(gold))
    assert result.metrics == {"roc_auc": pytest.approx(oracle.roc_auc_score(gold, scores))}
    assert result.interval[0] < result.score < result.interval[1]
    assert "undefined" in refusal(sharedtask.score, task, by_id(scores), gold=by_id([1] * 5))


def test_many_items_with_few_distinct_outcomes():
    gold, run = np.random.default_rng(0).random((2, 500, 2)) < 0.4
    task = task_of(kind="multilabel", labels=["a", "b"])
    for name in ("macro_f1", "samples_f1", "exact_match", "hamming_loss"):
        assert evaluate(task, name, gold, run) == pytest.approx(expected(name, gold, run, 2), abs=1e-12)
