"""A user's own metric gets what ours get, and never runs unless it was installed or named."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import sharedtask
from sharedtask.tasks.kinds.plugins import finding
from tests.making import EXAMPLES, ROOT, campaign, phase, refusal, task_file, write

SOURCE = """
import pathlib, sharedtask
pathlib.Path("it-ran").touch()

@sharedtask.item_metric(title="agreement", bounds=(0, 1))
def agreement(gold, answer):
    return gold == answer

def counts(gold, answer):
    return gold == answer == "HOF", (gold == "HOF") + (answer == "HOF")

hof = sharedtask.summed_metric(counts, lambda sums: 2 * sums[0] / sums[1], bounds=(0, 1))
quick_hof = sharedtask.summed_metric(counts, lambda sums: 2 * sums[0] / sums[1], bounds=(0, 1), vectorised=True)
"""


@pytest.fixture(autouse=True)
def forgotten(monkeypatch):
    monkeypatch.setattr(finding, "_from_the_user", {})
    monkeypatch.setattr(finding, "files_in_use", [])


@pytest.fixture
def runs(here):
    write("mine.py", SOURCE)
    campaign(here, {"aurora.csv": 0.8, "birch.csv": 0.7, "comet.csv": 0.3})
    task_file("task.toml", metric="agreement", splits={"test": {"file": "gold.csv"}})
    return sorted(Path("runs").iterdir())


@pytest.mark.parametrize(
    ("plugin", "ours"), [("agreement", "accuracy"), ("hof", "macro_f1"), ("quick_hof", "macro_f1")]
)
def test_it_gets_the_scores_and_tests_of_the_same_metric_of_ours(runs, plugin, ours):
    assert sharedtask.use_plugin("mine.py") == ["agreement", "hof", "quick_hof"]
    task = task_file("hof.toml", scored_labels=["HOF"], splits={"test": {"file": "gold.csv"}})
    theirs, expected = (sharedtask.compare(task, runs, metric=name, resamples=500) for name in (plugin, ours))
    for row, other in zip(theirs.rows, expected.rows, strict=True):
        assert row.score == pytest.approx(other.score)
        assert row.interval == pytest.approx(other.interval, abs=0.005)
    assert [pair.p for pair in theirs.pairs] == pytest.approx([pair.p for pair in expected.pairs])


def test_a_task_file_and_a_kit_run_nothing(runs, cli):
    assert "give --plugin FILE" in cli("score", "-t", "task.toml", runs[0]).stderr
    assert not Path("it-ran").exists()
    assert cli("export", "kit", "-t", "task.toml", "--plugin", "mine.py", "-o", "kit").exit_code == 0
    before = sharedtask.score("task.toml", runs[0]).signature
    sharedtask.use_plugin(write("mine.py", SOURCE + "# changed"))
    assert sharedtask.score("task.toml", runs[0]).signature != before
    finding._from_the_user.clear()
    assert sharedtask.pack("kit", runs[0]).items == 120
    assert "comes from a plug-in that is not here" in refusal(sharedtask.score, "kit", runs[0], gold="gold.csv")


def test_an_installed_package_gives_its_entry_points(runs):
    write("site/mine.py", SOURCE)
    write("site/mine-1.dist-info/METADATA", "Name: mine\nVersion: 1\n")
    write("site/mine-1.dist-info/entry_points.txt", "[sharedtask.metrics]\nagreement = mine:agreement\n")
    command = [sys.executable, ROOT / "cli.py", "score", "-t", "task.toml", runs[0], "--format", "json"]
    printed = subprocess.run(command, env=os.environ | {"PYTHONPATH": "site"}, capture_output=True, check=True).stdout
    metrics = json.loads(printed)["metrics"]
    assert metrics["agreement"] == metrics["accuracy"]


def test_a_bundle_says_what_it_cannot_carry(runs):
    sharedtask.use_plugin("mine.py")
    phases = [phase("Open", -1, feedback="score")]
    task_file("task.toml", metric="agreement", splits={"test": {"file": "gold.csv"}}, phases=phases)
    assert "which a Codabench bundle cannot carry" in refusal(sharedtask.export_codabench, "task.toml")
    task_file("task.toml", secondary=["agreement"], ended=True, splits={"test": {"file": "gold.csv"}}, phases=phases)
    assert "cannot carry the plug-in agreement" in sharedtask.export_codabench("task.toml").render()
    assert b"agreement" not in zipfile.ZipFile("bundle.zip").read("competition.yaml")


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda gold, answer: {}[gold], "raised KeyError on an item"),
        (lambda gold, answer: float("nan"), "no finite number"),
        (lambda gold, answer: 2, "outside its bounds"),
        (lambda gold, answer: (1, 1), "must give one number"),
    ],
)
def test_a_broken_one_gives_no_score_and_quotes_no_gold(runs, function, words):
    sharedtask.use_plugin(agreement=sharedtask.item_metric(bounds=(0, 1))(function))
    message = refusal(sharedtask.score, "task.toml", runs[0])
    assert words in message
    assert "HOF" not in message


def test_it_cannot_take_the_name_of_one_of_ours(runs):
    sharedtask.use_plugin(accuracy=sharedtask.item_metric()(lambda gold, answer: 1))
    assert "ours or the plug-in's" in refusal(sharedtask.load_task, task_file("other.toml", metric="accuracy"))


def test_the_worked_examples(cli):
    assert len((ROOT / "tasks/kinds/plugins/translation.py").read_text().splitlines()) < 60
    text = EXAMPLES / "kinds/text"
    arguments = [
        "-t",
        text,
        text / "runs/aurora.txt",
        "--plugin",
        EXAMPLES / "kinds/plugin.py",
        "--metric",
        "first_word",
    ]
    assert cli("score", *arguments).stdout.startswith("first word 0.9")
