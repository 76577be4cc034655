"""The task files, stores and results that release 0.1.0 wrote still open, and mean the same."""

import csv
import json
import shutil
from pathlib import Path

import pytest

import sharedtask
from tests.released.store import store_folder_name

FIXTURES = Path(__file__).parent / "0.1.0"
TOPICS = ["arts", "news", "sport"]
SENTENCES = ["question", "statement"]
TASKS = {
    "binary": {"kind": "binary", "labels": SENTENCES, "metric": "f1"},
    "grouped": {"kind": "multiclass", "labels": TOPICS, "metric": "macro_f1"},
    "multilabel": {"kind": "multilabel", "labels": ["food", "price", "service"], "metric": "macro_f1"},
    "roc-auc": {"kind": "binary", "labels": SENTENCES, "metric": "roc_auc"},
}
LEADERBOARD = ("leaderboard", "--task", "task.toml", "runs", "-o", "site", "--resamples", 200, "--final")


@pytest.fixture(params=TASKS)
def name(request, here, data_home):
    """The task's files are in the working folder, and its store is in the data folder."""
    fixture = FIXTURES / request.param
    shutil.copy(fixture / "task.toml", here)
    shutil.copytree(fixture / "runs", here / "runs")
    store = data_home / store_folder_name(request.param, here / "task.toml")
    shutil.copytree(fixture / "store", store)
    return request.param


def read_json(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def read_rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def printed_json(cli, *arguments):
    result = cli(*arguments, "--format", "json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def without_version(signature):
    fields = signature.split("|")
    return [field for field in fields if not field.startswith("sharedtask:")]


def assert_kept(old, new, place="top"):
    """Every old value is still there. Keys may be added, and the wording of prose may change."""
    if isinstance(old, dict):
        for key in old.keys() - {"notes", "summary"}:
            assert key in new, f"{place}.{key}"
            assert_kept(old[key], new[key], f"{place}.{key}")
    elif isinstance(old, list):
        assert len(new) == len(old), place
        for position, member in enumerate(old):
            assert_kept(member, new[position], f"{place}[{position}]")
    elif isinstance(old, float):
        assert new == pytest.approx(old, rel=1e-9, abs=1e-12), place
    elif place.endswith(".signature"):
        assert without_version(new) == without_version(old)  # The gold's hash is one of its fields.
    else:
        assert new == old, place


def coded_labels(task, rows):
    if task.kind == "multilabel":
        return [[row[label] == "1" for label in task.labels] for row in rows]
    return [task.labels.index(row["label"]) for row in rows]


def test_the_task_file_opens(name):
    task = sharedtask.load_task("task.toml")
    assert task.name == name
    assert {"kind": task.kind, "labels": list(task.labels), "metric": task.metric} == TASKS[name]


@pytest.mark.parametrize(("split_name", "file"), [("test", "gold.csv"), ("train", "train.csv")])
def test_the_store_opens_whole(name, split_name, file):
    rows = read_rows(FIXTURES / name / "imported" / file)
    task = sharedtask.load_task("task.toml")
    split = sharedtask.load_split(task, split_name)
    assert list(split.ids) == [row["id"] for row in rows]
    assert list(split.texts) == [row["text"] for row in rows]
    assert split.labels.tolist() == coded_labels(task, rows)
    if name == "grouped" and split_name == "test":
        assert list(split.groups) == [row["thread"] for row in rows]


@pytest.mark.parametrize("source", ["store", "files"])
def test_a_run_has_the_same_score_and_signature(cli, name, source, data_home):
    if source == "files":
        shutil.rmtree(data_home)
        shutil.copytree(FIXTURES / name / "imported", "data")
    old = read_json(FIXTURES / name / "score.json")
    new = printed_json(cli, "score", "--task", "task.toml", "runs/birch.csv")
    assert "|gold:" in old["signature"]
    assert_kept(old, new)


def test_a_board_has_the_same_figures_and_signature(cli, name):
    assert cli(*LEADERBOARD).exit_code == 0
    old = read_json(FIXTURES / name / "results.json")
    new = read_json("site/results.json")
    assert_kept(old, new)


def test_diff_finds_no_change_since_the_old_results(cli, name):
    assert cli(*LEADERBOARD).exit_code == 0
    report = printed_json(cli, "diff", FIXTURES / name / "results.json", "site/results.json")
    assert report["changes"] == []
    assert report["unchanged"] == 3


def test_diff_finds_the_run_that_changed_since_the_old_results(cli, name):
    shutil.copy("runs/birch.csv", "runs/dune.csv")
    assert cli(*LEADERBOARD).exit_code == 0
    report = printed_json(cli, "diff", FIXTURES / name / "results.json", "site/results.json")
    rescored = [change["old"]["team"] for change in report["changes"]]
    assert rescored == ["dune"]
