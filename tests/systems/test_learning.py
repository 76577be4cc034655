"""Every system learns every kind of task."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

import sharedtask
from sharedtask.experiments.baselines import baseline
from sharedtask.experiments.systems import build_system
from sharedtask.systems.catalog import SYSTEMS
from tests.making import task_of

KINDS = {
    "binary": {"kind": "binary", "labels": ["HOF", "NOT"], "positive": "HOF"},
    "multiclass": {},
    "multilabel": {"kind": "multilabel"},
}
TRIVIAL = ("trivial", "majority", "random")
QUICK = {"learning_rate": 0.01, "epochs": 3, "batch_size": 32}
SETTINGS = {
    "finetune": QUICK | {"freeze_embeddings": False},
    "aggarwal-bert": QUICK,
    "raza-network": {"epochs": 25},
    "fasttext-lstm": {"length": 10, "units": 32, "epochs": 12},
    "strong": {"folds": 3},
}
ENCODERS = {"tnlp-indicbert": ("albert",), "tnlp-xlmr": ("xlm-roberta",), "tnlp-masked-lm": ("bert", True)}
VARIANTS = [
    (name, setting.name, choice)
    for name in ("urduthreat-baseline", "tnlp-indicbert", "cimat-2", "raza-logistic", "aggarwal")
    for setting in SYSTEMS[name].settings.values()
    for choice in setting.choices
    if choice != setting.default
]


@pytest.fixture
def settings_for(request):
    def settings(name):
        found = dict(SETTINGS.get(name, {}))
        if SYSTEMS[name].needs:
            request.getfixturevalue("torch")
        if "vectors" in SYSTEMS[name].settings:
            pytest.importorskip("gensim")
        if "model" in SYSTEMS[name].settings:
            found["model"] = request.getfixturevalue("tiny_model")(*ENCODERS.get(name, ("bert",)))
        return found

    return settings


def sample_run(kind, name, settings=None, **options):
    task = task_of(**KINDS[kind], secondary=["roc_auc"])
    return baseline(task, name, split="sample", settings=settings, **options)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", [name for name in SYSTEMS if name not in TRIVIAL])
def test_each_system_learns(name, kind, settings_for):
    metrics = sample_run(kind, name, settings_for(name)).result.metrics
    assert metrics["macro_f1"] > 0.7
    assert metrics["roc_auc"] > 0.8


@pytest.mark.parametrize(("name", "setting", "choice"), VARIANTS)
def test_each_choice_learns(name, setting, choice, settings_for):
    metrics = sample_run("binary", name, settings_for(name) | {setting: choice}).result.metrics
    assert metrics["macro_f1"] > 0.7
    assert metrics["roc_auc"] > 0.8


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", TRIVIAL)
def test_the_trivial_systems_stay_at_chance(name, kind):
    metrics = sample_run(kind, name).result.metrics
    assert metrics["macro_f1"] < 0.6
    assert metrics["roc_auc"] == pytest.approx(0.5, abs=0.1)


def test_majority_gives_the_commonest_label():
    train = {"text": list("abcd"), "label": ["NA", "NOT", "NOT", "HOF"]}
    assert baseline(task_of(), "majority", train=train, predict={"text": ["a", "d"]}).labels == ["NOT", "NOT"]


@pytest.mark.parametrize("name", ["random", "raza-bagging", "raza-network", "finetune"])
def test_a_seed_fixes_the_run(name, settings_for):
    first, again, other = (sample_run("binary", name, settings_for(name), seed=seed).scores for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("name", ["strong", "aggarwal", "raza-network"])
def test_a_system_is_a_scikit_learn_estimator_of_plain_texts(name, settings_for):
    training = sharedtask.load_split(task_of(), "sample-train")
    model = clone(build_system(task_of(), name, settings=settings_for(name)))
    assert cross_val_score(model, training.texts, training.labels, cv=2).min() > 0.7


@pytest.mark.parametrize("kind", ["multiclass", "multilabel"])
@pytest.mark.parametrize("name", ["strong", "cimat-1", "cimat-2", "aggarwal", "raza-network"])
def test_a_label_with_one_item_and_a_label_with_none(name, kind, settings_for):
    task = task_of(kind=kind, labels=["none", "tea", "rare", "river"])
    labels = ["tea", "river"] * 30 + ["rare"]
    train = {"text": [f"{label} today" for label in labels], "label": labels}
    made = baseline(task, name, train=train, predict={"text": ["river", "tea"]}, settings=settings_for(name))
    assert made.scores.argmax(axis=1).tolist() == [3, 1]
    assert "the training items have no none" in made.notes
