"""What the audit says that a test set can show: the majority baseline and the smallest detectable difference."""

import numpy as np
import pytest
from scipy import stats

import sharedtask
from tests.making import columns, task_file, write

BINARY = {"kind": "binary", "labels": ["no", "yes"], "positive": "yes", "metric": "accuracy"}


def facts_of(gold, train=None, **keys):
    splits = {}
    for name, answers in {"test": gold, "train": train}.items():
        if answers:
            ids = [f"{name}{n}" for n in range(len(answers))]
            write(f"{name}.csv", columns(id=ids, label=answers))
            splits[name] = {"file": f"{name}.csv"}
    audit = sharedtask.check_task(task_file("task.toml", splits=splits, **keys))
    return {finding.check: finding for finding in audit.findings if finding.split == "test"}


def balanced(items):
    return np.random.default_rng(0).permutation(["no", "yes"] * (items // 2)).tolist()


def test_the_majority_label_comes_from_the_training_split(here):
    fact = facts_of(["no"] * 7 + ["yes"] * 3, train=["yes", "yes", "no"], **BINARY)["majority_baseline"]
    assert fact.value == pytest.approx(0.3)
    assert "always yes" in fact.message


def test_the_multilabel_majority_has_the_labels_of_over_half_the_items(here):
    gold = ["x;y", "x;y", "x", "z"]
    keys = {"kind": "multilabel", "labels": ["x", "y", "z"], "metric": "exact_match"}
    fact = facts_of(gold, format={"columns": ["id", "label"]}, **keys)["majority_baseline"]
    assert fact.value == 0.25
    assert "(always x)" in fact.message


@pytest.mark.parametrize("metric", ["accuracy", "roc_auc"])
def test_the_detectable_difference_agrees_with_the_textbook(here, metric):
    """Each run is right on 80% of the items. They answer half of them apart, and so disagree on 16%.

    With two balanced classes and scores of 0 or 1, the ROC-AUC is the accuracy.
    """
    facts = facts_of(balanced(2000), **BINARY | {"metric": metric})
    quantiles = stats.norm.ppf(0.975) + stats.norm.ppf(0.8)
    assert facts["detectable_difference"].value == pytest.approx(quantiles * np.sqrt(0.16 / 2000), rel=0.03)
    assert "disagree on 16% of the items" in facts["detectable_difference"].message
    assert facts["majority_baseline"].value == pytest.approx(0.5)


def test_the_detectable_difference_is_the_same_on_every_audit(here):
    """The figure was recorded from the seeded simulation, which the test above checks."""
    fact = facts_of(balanced(100), **BINARY)["detectable_difference"]
    assert fact.value == pytest.approx(0.1183113, abs=1e-6)


def test_no_difference_is_beyond_the_range_of_the_metric(here):
    assert facts_of(["no", "yes"], **BINARY)["detectable_difference"].value == 1
