"""What every kind in the registry must do. A new kind is tested here without a line being added."""

import json
import pickle
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import sharedtask
from sharedtask.submissions.items import items_bytes
from sharedtask.submissions.official import official_bytes
from sharedtask.submissions.run import Run
from sharedtask.tasks.kinds.registry import KINDS, kind_named, kind_of
from sharedtask.tasks.split import Split
from tests.making import refusal, task_from, write
from tests.organising.worker import run_scorer

ITEMS = 120
pytestmark = pytest.mark.parametrize("name", KINDS)


def task_for(name, **keys):
    kind = kind_named(name)
    keys |= {"name": "toy", "kind": name, "metric": next(iter(kind.metrics))}
    if kind.has_labels:
        keys["labels"] = ["yes", "no"] if name == "binary" else ["red", "green", "blue"]
    if name == "binary":
        keys["positive"] = "yes"
    return task_from(keys)


def sampled(task, seed):
    return kind_of(task).sample(ITEMS, np.random.default_rng(seed))


def split_of(task, seed=0, name="test"):
    ids = [f"{name}{number}" for number in range(ITEMS)]
    return Split(name, ids, sampled(task, seed), [f"A synthetic text, {item} of them" for item in ids])


def partly_right(task, gold, share, seed):
    answers = sampled(task, seed)
    knows = np.random.default_rng(seed + 100).random(ITEMS) < share
    answers[knows] = gold[knows]
    return answers


def statistics_of(kind, gold, answers):
    scores = None
    if kind.score_columns:
        scores = np.column_stack([kind.has_label(answers, code) for code in kind.score_columns])
    return kind.statistics(gold, answers, scores)


@pytest.mark.parametrize("file_type", ["delimited", "jsonl", "json", "json-by-id"])
def test_what_is_written_reads_back(here, name, file_type):
    task = task_for(name, format={"type": file_type}, splits={"test": {"file": "gold"}})
    split = split_of(task)
    write("gold", official_bytes(task, split, Run("gold", split.labels)))
    read = sharedtask.load_split(replace(task, path=here / "task.toml"))
    assert read.ids == split.ids
    assert np.array_equal(read.labels, split.labels)


def test_stored_values_come_back(name):
    task = task_for(name)
    kind = kind_of(task)
    answers = sampled(task, 0)
    stored = json.dumps(kind.values(answers))
    assert np.array_equal(kind.from_values(json.loads(stored)), answers)


def test_a_perfect_run_is_best_by_every_metric(name):
    task = task_for(name)
    kind = kind_of(task)
    gold = sampled(task, 0)
    runs = [statistics_of(kind, gold, partly_right(task, gold, share, seed=1)) for share in (1, 0.6, 0)]
    for metric in map(kind.metric_named, kind.metrics):
        unclipped = [metric.formula(metric.totals(run))[0] for run in runs]
        lowest, highest = metric.bounds
        assert all(lowest - 1e-9 <= score <= highest + 1e-9 for score in unclipped), metric.title
        assert unclipped == sorted(set(unclipped), reverse=not metric.lower_is_better), metric.title


def test_tallies_add_up(name):
    task = task_for(name)
    kind = kind_of(task)
    gold = sampled(task, 0)
    run = statistics_of(kind, gold, partly_right(task, gold, 0.6, seed=1))
    other = statistics_of(kind, gold, partly_right(task, gold, 0.6, seed=2))
    units = np.arange(ITEMS) // 8
    for metric in kind.metrics.values():
        alike = ~run.differs(other, metric)
        for field, by_item in run.tally(metric.fields).items():
            assert by_item.sum(axis=1, keepdims=True) == pytest.approx(run.totals([field])[field], abs=1e-9)
            by_unit = by_item.reshape(len(by_item), -1, 8).sum(axis=2)
            assert run.tally([field], units)[field] == pytest.approx(by_unit)
            assert run.take(slice(30, 50)).tally([field])[field] == pytest.approx(by_item[:, 30:50])
            others = other.tally([field])[field]
            assert np.array_equal(by_item[:, alike], others[:, alike])
            assert field not in run.shared or np.array_equal(by_item, others)
            assert field not in run.counts or np.array_equal(by_item, by_item.round())


@pytest.fixture
def started(here, cli, name):
    """A task that `init` drafted, and three runs of falling skill."""
    task = task_for(name)
    gold = split_of(task)
    write("gold.csv", items_bytes(task, gold))
    write("train.csv", items_bytes(task, split_of(task, seed=9, name="train")))
    for seed, (team, share) in enumerate({"aurora": 0.9, "birch": 0.6, "comet": 0.1}.items(), 1):
        run = Run(team, partly_right(task, gold.labels, share, seed))
        write(f"runs/{team}.csv", official_bytes(task, gold, run))

    def succeed(*arguments):
        result = cli(*arguments)
        assert result.exit_code == 0, result.stderr
        return result.stdout

    succeed("init", "toy", "--gold", "gold.csv", "--train", "train.csv", "--kind", name)
    return succeed


def test_a_participant_has_every_verb(started, name):
    assert name in started("tasks", "toy")
    started("export", "kit", "-t", "toy", "-o", "kit")
    assert "is a valid run" in started("validate", "-t", "kit", "--strict", "kit/sample_run.csv")
    started("pack", "-t", "kit", "runs/aurora.csv", "-o", "packed.zip")
    result = sharedtask.score("toy", "runs/aurora.csv")
    assert result.interval[0] < result.score < result.interval[1]
    assert json.loads(started("score", "-t", "toy", "packed.zip", "--format", "json"))["score"] == result.score
    assert pickle.loads(pickle.dumps(result)) == result
    verdict = started("compare", "-t", "toy", "runs/comet.csv", "runs/aurora.csv")
    assert "aurora is significantly better than comet." in verdict


def test_an_organiser_has_every_verb(started, name):
    assert "0 errors" in started("check", "-t", "toy")
    started("leaderboard", "-t", "toy", "runs", "-o", "site", "--final", "--analysis", "analysis")
    rows = json.loads(Path("site/results.json").read_bytes())["rows"]
    assert [row["team"] for row in rows] == ["aurora", "birch", "comet"]
    assert "3 did not" in started("diff", "site", "site")
    started("data", "export", "-t", "toy", "--split", "sample", "--labels", "-o", "sample.csv")
    started("data", "import", "-t", "toy", "toy")
    Path("toy/data").rename("moved")
    assert sharedtask.score("toy", "runs/aurora.csv").score == rows[0]["score"]


def test_no_kit_has_ids_in_the_order_of_the_answers(here, cli, name):
    task = task_for(name)
    gold = split_of(task)
    in_order = np.argsort(kind_of(task).classes(gold.labels), kind="stable")
    ids = [str(1000 + place) for place in np.argsort(in_order)]
    write("gold.csv", items_bytes(task, replace(gold, ids=ids)))
    assert cli("init", "toy", "--gold", "gold.csv", "--kind", name).exit_code == 0
    assert "would give its labels away" in refusal(sharedtask.export_kit, "toy")


def test_codabench_gives_the_same_score(started, name):
    with Path("toy/task.toml").open("a") as file:
        file.write('[[phases]]\nname = "Open"\nstart = 2020-01-01\ntimezone = "UTC"\nfeedback = "score"\n')
    started("export", "codabench", "-t", "toy")
    zipfile.ZipFile("bundle.zip").extractall("bundle")
    started("pack", "-t", "toy", "runs/birch.csv")
    result = sharedtask.score("toy", "runs/birch.csv")
    scored = run_scorer(Path("submission.zip").read_bytes())
    assert scored.scores == {result.metric: pytest.approx(result.score, abs=1e-12)}
