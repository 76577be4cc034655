"""Which columns give the scores for ROC-AUC."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import sharedtask
from tests.making import refusal, task_of, write

IDS = [f"i{n}" for n in range(40)]
DRAW = np.random.default_rng(0)
TRUTH = DRAW.integers(2, size=len(IDS))
SCORES = (0.3 * TRUTH + 0.7 * DRAW.random(len(IDS))).round(4)
NAMES = ["{}", "score_{}", "prob_{}", "p_{}", "P({})", "{} probability", "{}_conf"]


def score_file(folder, labels, columns, **keys):
    """Scores a CSV on a binary task whose second label is the positive one."""
    task = task_of(**{"kind": "binary", "labels": labels, "positive": labels[1], "metric": "roc_auc"} | keys)
    run = write(folder / "run.csv", [("id", *columns), *zip(IDS, *columns.values(), strict=True)])
    return sharedtask.score(task, run, gold={"id": IDS, "label": [labels[code] for code in TRUTH]})


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("labels", [["NOT", "HOF"], ["non-hate", "hate"], ["0", "1"], ["2", "1"]])
def test_a_column_for_each_label_gives_the_positive_one(tmp_path, name, labels):
    columns = {name.format(labels[0]): 1 - SCORES, name.format(labels[1]): SCORES}
    for order in (columns, dict(reversed(columns.items()))):
        assert score_file(tmp_path, labels, order).score == pytest.approx(roc_auc_score(TRUTH, SCORES))


@pytest.mark.parametrize("name", NAMES[1:])
@pytest.mark.parametrize("labels", [["NOT", "HOF"], ["non-hate", "hate"], ["0", "1"]])
def test_one_column_must_be_the_positive_labels(tmp_path, name, labels):
    result = score_file(tmp_path, labels, {name.format(labels[1]): SCORES})
    assert result.score == pytest.approx(roc_auc_score(TRUTH, SCORES))
    message = refusal(score_file, tmp_path, labels, {name.format(labels[0]): 1 - SCORES})
    assert f"has the score of {labels[0]}, and needs that of {labels[1]}" in message


@pytest.mark.parametrize("name", ["NOT", "p_NOT", "bert NOT conf"])
def test_the_other_labels_score_is_never_used(tmp_path, name):
    columns = {"label": np.where(SCORES > 0.5, "HOF", "NOT"), name: 1 - SCORES}
    assert "has the score of NOT" in refusal(score_file, tmp_path, ["NOT", "HOF"], columns)
    result = score_file(tmp_path, ["NOT", "HOF"], columns, metric="f1", secondary=["roc_auc"])
    assert list(result.metrics) == ["f1"]


def test_scores_that_run_against_the_labels(tmp_path):
    columns = {"label": np.where(SCORES > 0.5, "HOF", "NOT"), "score": 1 - SCORES}
    assert "look like the negative label's" in refusal(score_file, tmp_path, ["NOT", "HOF"], columns)
    result = score_file(tmp_path, ["NOT", "HOF"], columns, metric="f1", secondary=["roc_auc"])
    assert list(result.metrics) == ["f1"]
    assert any("so they are left out" in note for note in result.notes)


def test_a_column_whose_name_says_nothing(tmp_path):
    assert "took column 2 for the scores" in score_file(tmp_path, ["NOT", "HOF"], {"bert": SCORES}).notes[0]
    beside = {"label": np.where(SCORES > 0.5, "HOF", "NOT"), "seconds": SCORES[::-1]}
    assert "has no scores" in refusal(score_file, tmp_path, ["NOT", "HOF"], beside)
    result = score_file(tmp_path, ["NOT", "HOF"], beside | {"conf": SCORES})
    assert result.score == pytest.approx(roc_auc_score(TRUTH, SCORES))


def test_positions_are_not_taken_for_numeric_labels(tmp_path):
    """A classifier's second column is the label 2 here, though it is called prob_1."""
    for columns in ({"prob_0": SCORES, "prob_1": 1 - SCORES}, {"prob_1": 1 - SCORES}):
        assert "Add a column named score" in refusal(score_file, tmp_path, ["2", "1"], columns)
    pd.DataFrame(np.c_[1 - SCORES, SCORES], index=IDS).to_csv(tmp_path / "frame.csv")
    task = task_of(kind="binary", labels=[1, 2], positive=2, metric="roc_auc")
    gold = {"id": IDS, "label": TRUTH + 1}
    assert "could each be the score" in refusal(sharedtask.score, task, tmp_path / "frame.csv", gold=gold)


def test_a_logit_for_each_label_is_not_a_score(tmp_path):
    columns = {"logit_NOT": SCORES[::-1], "logit_HOF": SCORES}
    assert "has no scores" in refusal(score_file, tmp_path, ["NOT", "HOF"], columns)


def test_flags_under_the_labels_names_are_not_scores(tmp_path):
    assert "has no scores" in refusal(score_file, tmp_path, ["NOT", "HOF"], {"NOT": 1 - TRUTH, "HOF": TRUTH})


@pytest.mark.parametrize("labels", [["0", "1"], ["NOT", "HOF"], ["-", "+"]])
def test_a_series_that_pandas_saved(tmp_path, labels):
    task = task_of(kind="binary", labels=labels, positive=labels[1], metric="roc_auc")
    for header in (True, False):
        pd.Series(SCORES, index=IDS).to_csv(tmp_path / "run.csv", header=header)
        result = sharedtask.score(task, tmp_path / "run.csv", gold={"id": IDS, "label": [labels[n] for n in TRUTH]})
        assert result.score == pytest.approx(roc_auc_score(TRUTH, SCORES))


def test_the_mend_for_two_score_columns_names_no_option(tmp_path):
    message = refusal(score_file, tmp_path, ["NOT", "HOF"], {"logit": SCORES * 3, "prob": 1 - SCORES})
    assert "2 columns could each be the score" in message
    assert "--" not in message.partition("run.csv")[2]


@pytest.mark.parametrize("name", NAMES)
def test_several_classes(name):
    task = task_of(metric="roc_auc")
    truth, scores = np.arange(len(IDS)) % 3, np.random.default_rng(1).dirichlet([1, 1, 1], len(IDS))
    run = {"id": IDS} | {name.format(task.labels[code]): scores[:, code] for code in (2, 0, 1)}
    result = sharedtask.score(task, run, gold={"id": IDS, "label": [task.labels[code] for code in truth]})
    assert result.score == pytest.approx(roc_auc_score(truth, scores, multi_class="ovr"))
