import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import sharedtask
from sharedtask.experiments.baselines import baseline
from sharedtask.experiments.systems import plan_for
from sharedtask.systems import system
from sharedtask.systems.catalog import SYSTEMS
from sharedtask.tasks.index import task_names
from sharedtask.tasks.kinds.registry import kind_of
from tests.making import ROOT, read_rows, refusal, task_file, task_of, write

SAMPLE = ("baseline", "--task", "urduthreat", "--system", "raza-logistic", "--split", "sample")
TRAIN = [("text", "label"), *[("green tea", "HOF"), ("wide river", "NOT")] * 10]


@pytest.mark.parametrize("task", task_names())
def test_the_run_is_official_and_scores_as_printed(task, here):
    system = "cimat-2" if kind_of(sharedtask.load_task(task)).classifies else "linear"
    made = baseline(task, system, "run.txt", split="sample")
    assert sharedtask.validate(task, "run.txt", split="sample", strict=True).items == 200
    assert sharedtask.score(task, "run.txt", split="sample").score == made.score > 0.7


def test_json_has_the_score_and_how_it_was_made(cli, here):
    printed = json.loads(
        cli(*SAMPLE, "--set", "features=tfidf", "--seed", 3, "--seeds", 2, "-o", "run.zip", "--format", "json").stdout
    )
    assert printed["system"] == "raza-logistic (features=tfidf)"
    assert printed["settings"] == {"features": "tfidf", "words": 3000}
    assert [each["seed"] for each in printed["seeds"]] == [3, 4]
    assert printed["metrics"] == sharedtask.score("urduthreat", "run.zip", split="sample").metrics


def test_the_run_is_the_first_seeds_not_the_best():
    made = baseline(task_of(), "random", split="sample", seeds=6)
    assert made.score == made.seeds[0] == baseline(task_of(), "random", split="sample").score < max(made.seeds.values())


def test_the_list_and_the_manual_name_every_system_and_setting(cli):
    listed, manual = (
        json.loads(cli("baseline", "--list", "--format", "json").stdout),
        (ROOT / "docs/systems.md").read_text("utf-8"),
    )
    assert [each["name"] for each in listed] == list(SYSTEMS)
    assert [name for each in listed for name in (each["name"], *each["settings"]) if f"`{name}" not in manual] == []
    assert "classifier=vote|logistic|svm|network" in cli("baseline", "--list").stdout


def test_a_users_own_task_training_file_and_texts(cli, here):
    files = (
        "--train",
        write("train.csv", TRAIN),
        "--predict",
        write("texts.csv", [("id", "text"), ("a", "river"), ("b", "tea")]),
    )
    done = cli("baseline", "--task", task_file("toy.toml"), "--system", "strong", *files, "-o", "run.csv")
    assert read_rows("run.csv") == [{"id": "a", "label": "NOT"}, {"id": "b", "label": "HOF"}]
    assert "no gold" in done.stdout


def test_predictions_as_a_frame_are_a_run():
    made = baseline("homomex", "cimat-2", split="sample")
    assert sharedtask.score("homomex", made.to_frame(), split="sample").score == made.score


@pytest.mark.parametrize("name", ["strong", "aggarwal", "hasoc-baseline"])
def test_a_prediction_depends_on_neither_the_gold_nor_the_other_items(name):
    task = task_of()
    trained, items = (
        plan_for(task, name, {}, 0).fit(sharedtask.load_split(task, "sample-train")),
        sharedtask.load_split(task, "sample"),
    )
    few = replace(items.take(range(9)), labels=np.zeros(9, dtype=int))
    np.testing.assert_allclose(trained.run(few).scores, trained.run(items).scores[:9])


def test_cross_validation_never_predicts_what_it_trained_on():
    labels = np.random.default_rng(0).choice(["HOF", "NOT"], 200).tolist()
    memorable = {"text": [f"w{chr(97 + n // 20)}{chr(97 + n % 20)}" for n in range(200)], "label": labels}
    task = task_of(metric="accuracy")
    assert baseline(task, "raza-tree", train=memorable, predict=memorable).labels == labels
    assert baseline(task, "raza-tree", train=memorable, folds=4).score < 0.6


def test_cross_validation_reports_each_fold():
    made = baseline(task_of(metric="accuracy"), "raza-logistic", split="sample", folds=4)
    assert (made.split, len(made.folds)) == ("sample-train", 4)
    assert made.score == pytest.approx(np.mean(made.folds))
    assert made.score > 0.8


def test_strong_tunes_for_the_tasks_metric():
    def positives(metric):
        task = task_of(kind="binary", labels=["HOF", "NOT"], positive="HOF", metric=metric)
        return baseline(task, "strong", split="sample").labels.count("HOF")

    assert positives("recall") > positives("precision")


def test_strong_tunes_downwards_for_a_loss():
    assert baseline(task_of(kind="multilabel", metric="hamming_loss"), "strong", split="sample").score < 0.1


def test_plots(cli, here):
    printed = json.loads(cli(*SAMPLE, "--roc", "roc.svg", "--learning-curve", "curve.png", "--format", "json").stdout)
    assert f"AUC {printed['metrics']['roc_auc']:.3f}" in (here / "roc.svg").read_text()
    assert (here / "curve.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--system", "strogn"], "Did you mean 'strong'?"),
        (["--set", "word=5"], "Did you mean 'words'?"),
        (["--set", "words=0"], "whole number above 0"),
        (["--set", "words=many"], "whole number above 0"),
        (["--set", "features=tf-idf"], "Did you mean 'tfidf'?"),
        (["--set", "words"], "NAME=VALUE"),
        (["--model", "bert"], "unknown setting 'model'"),
        (["--system", "majority", "--set", "a=1"], "has no settings"),
        (["--roc", "roc.gif"], "kind of plot file"),
        (["-o", "."], "a file of its own"),
        (["--train", "train.csv", "-o", "train.csv"], "a file of its own"),
        (["--predict", "train.csv"], "Give -o FILE"),
        (["--split", "test", "--folds", 3], "cannot go with --split"),
        (["--task", "germeval2018-coarse", "--split", "test"], "Give --train FILE"),
    ],
)
def test_bad_usage(cli, here, options, message):
    usual = [word for pair in zip(SAMPLE[1::2], SAMPLE[2::2], strict=True) if pair[0] not in options for word in pair]
    done = cli("baseline", *usual, *options)
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr


def test_the_training_data_cannot_be_the_test(here):
    task = task_file(
        "toy.toml", splits={"train": {"file": write("train.csv", TRAIN).name}}, format={"align": "position"}
    )
    assert "is also the training data" in refusal(baseline, task, "majority", split="train")


@pytest.mark.parametrize(
    ("train", "options", "message"),
    [
        ({"text": ["a", "b"], "label": ["HOF", "HOF"]}, {}, "has the same label"),
        ({"id": ["a", "b"], "label": ["HOF", "NOT"]}, {}, "has no texts"),
        ({"text": ["!", "?"], "label": ["HOF", "NOT"]}, {}, "cannot be trained on the 2 items"),
        ({"text": ["a", "b"], "label": ["HOF", "NOT"]}, {"folds": 3}, "cannot divide 2 items into 3 folds"),
    ],
)
def test_data_that_cannot_be_learned_from(train, options, message):
    assert message in refusal(baseline, task_of(), "raza-logistic", split="sample", train=train, **options)


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setattr(system, "find_spec", lambda name: None)
    assert "pip install '.[neural]'" in refusal(baseline, "hasoc", "tnlp-xlmr")


def test_help_is_light_and_strong_needs_no_torch():
    script = (
        "import sys, sharedtask.commands.baseline, sharedtask.commands.reproduce; print('sklearn' in sys.modules);"
        "from sharedtask.experiments.baselines import baseline; baseline('sinhala', 'strong', split='sample');"
        "print('torch' in sys.modules)"
    )
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=ROOT).stdout.split()
        == ["False"] * 2
    )
