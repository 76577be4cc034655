"""What every kind in the registry must do. A new kind is tested here without a line being added."""

import json
import pickle
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import sharedtask
from sharedtask.core.arrays import objects
from sharedtask.reading.source import Blob
from sharedtask.submissions.items import items_bytes
from sharedtask.submissions.official import official_bytes
from sharedtask.submissions.run import Run
from sharedtask.submissions.validation import read_run
from sharedtask.tasks.kinds.registry import KINDS, kind_named, kind_of
from sharedtask.tasks.layouts.expectation import Reading
from sharedtask.tasks.split import Split
from tests.making import refusal, task_file, task_from, write
from tests.organising.worker import run_scorer

ITEMS = 120
pytestmark = pytest.mark.parametrize("name", KINDS)


LABELS = {"binary": ["yes", "no"], "regression": [], "ranking": [], "text": []}


def task_for(name, **keys):
    kind = kind_named(name)
    keys |= {"name": "toy", "kind": name, "metric": next(iter(kind.metrics))}
    if labels := LABELS.get(name, ["blue", "green", "red"]):
        keys["labels"] = labels
    if name == "binary":
        keys["positive"] = "yes"
    return task_from(keys)


def with_every_metric(name):
    keys = {"secondary": list(kind_named(name).metrics)}
    if "hierarchy" in kind_named(name).keys:
        keys["hierarchy"] = {"top": LABELS.get(name, ["blue", "green"])[:2]}
    return task_for(name, **keys)


def sampled(task, seed):
    return kind_of(task).sample(ITEMS, np.random.default_rng(seed))


def split_of(task, name="test"):
    kind = kind_of(task)
    ids = [f"{name}{number}" for number in np.random.default_rng(0).permutation(ITEMS)]
    gold, texts = kind.sample_items(name, ITEMS)
    if not kind.follows_from_texts:
        gold = sampled(task, len(name))
        texts = [f"A synthetic text, {item} of them" for item in ids]
    return kind.sample_split(Split(name, ids, gold, texts))


def partly_right(task, split, share, seed):
    answers = kind_of(task).sample_for(split.unlabelled(), np.random.default_rng(seed))
    knows = np.random.default_rng(seed + 100).random(ITEMS) < share
    answers[knows] = split.labels[knows]
    return answers


def statistics_of(kind, gold, answers):
    scores = None
    if kind.score_columns:
        scores = np.column_stack([kind.has_label(answers, code) for code in kind.score_columns])
    return kind.statistics(gold, answers, scores)


@pytest.mark.parametrize("file_type", ["delimited", "jsonl", "json", "json-by-id", "its own"])
def test_what_is_written_reads_back(name, file_type):
    form = {"type": file_type, "id": "id"}
    if file_type == "its own":
        form = {"type": kind_named(name).own_type or "delimited"}
    task = task_for(name, format=form)
    split = split_of(task)
    answers = partly_right(task, split, 0.5, seed=1)
    written = Blob(task.format.file_name, official_bytes(task, split, Run("run", answers)))
    read = read_run(task, split.unlabelled(), written, Reading(), strict=True)
    assert np.array_equal(read.labels, answers)


def test_a_split_reads_back_from_a_kit(here, name):
    task = task_for(name)
    split = split_of(task)
    file = "gold" + kind_of(task).items_suffix(split)
    write(file, items_bytes(task, split, Path(file).suffix))
    read = sharedtask.load_split(replace(task_for(name, splits={"test": {"file": file}}), path=here / "task.toml"))
    assert (read.ids, read.texts, read.candidates) == (split.ids, split.texts, split.candidates)
    assert np.array_equal(read.labels, split.labels)


def test_stored_values_come_back(name):
    task = task_for(name)
    kind = kind_of(task)
    answers = sampled(task, 0)
    stored = json.dumps(kind.values(answers))
    assert np.array_equal(kind.from_values(json.loads(stored)), answers)


def test_a_perfect_run_is_best_by_every_metric(name):
    task = with_every_metric(name)
    kind = kind_of(task)
    split = split_of(task)
    # Without a cut, these say only what was retrieved, which is everything here.
    names = [f"{each}@2" if name == "ranking" else each for each in kind.metrics]
    kind = kind_of(replace(task, secondary=tuple(names)))
    runs = [statistics_of(kind, split.labels, partly_right(task, split, share, seed=1)) for share in (1, 0.6, 0)]
    for metric in map(kind.metric_named, names):
        unclipped = [metric.formula(metric.totals(run))[0] for run in runs]
        lowest, highest = metric.bounds
        assert all(lowest - 1e-9 <= score <= highest + 1e-9 for score in unclipped), metric.title
        assert unclipped == sorted(set(unclipped), reverse=not metric.lower_is_better), metric.title


def test_tallies_add_up(name):
    task = with_every_metric(name)
    kind = kind_of(task)
    split = split_of(task)
    run = statistics_of(kind, split.labels, partly_right(task, split, 0.6, seed=1))
    other = statistics_of(kind, split.labels, partly_right(task, split, 0.6, seed=2))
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
    suffix = kind_of(task).items_suffix(gold)
    write(f"gold{suffix}", items_bytes(task, gold, suffix))
    write(f"train{suffix}", items_bytes(task, split_of(task, name="train"), suffix))

    def succeed(*arguments):
        result = cli(*arguments)
        assert result.exit_code == 0, result.stderr
        return result.stdout

    succeed("init", "toy", "--gold", f"gold{suffix}", "--train", f"train{suffix}", "--kind", name)
    drafted = sharedtask.load_task("toy")
    for seed, (team, share) in enumerate({"aurora": 0.9, "birch": 0.6, "comet": 0.1}.items(), 1):
        answers = kind_of(task).values(partly_right(task, gold, share, seed))
        write(f"runs/{team}.txt", official_bytes(drafted, gold, Run(team, kind_of(drafted).from_values(answers))))
    return succeed


def with_an_open_phase(file):
    with Path(file).open("a") as stream:
        stream.write('[[phases]]\nname = "Open"\nstart = 2020-01-01\ntimezone = "UTC"\nfeedback = "score"\n')


def test_a_participant_has_every_verb(started, name):
    assert name in started("tasks", "toy")
    started("export", "kit", "-t", "toy", "-o", "kit")
    assert "is a valid run" in started("validate", "-t", "kit", "--strict", *Path("kit").glob("sample_run.*"))
    started("pack", "-t", "kit", "runs/aurora.txt", "-o", "packed.zip")
    result = sharedtask.score("toy", "runs/aurora.txt")
    assert result.interval[0] < result.score < result.interval[1]
    assert json.loads(started("score", "-t", "toy", "packed.zip", "--format", "json"))["score"] == result.score
    assert pickle.loads(pickle.dumps(result)) == result
    verdict = started("compare", "-t", "toy", "runs/comet.txt", "runs/aurora.txt")
    assert "aurora is significantly better than comet." in verdict


def test_an_organiser_has_every_verb(started, name):
    assert "0 errors" in started("check", "-t", "toy")
    started("leaderboard", "-t", "toy", "runs", "-o", "site", "--final", "--analysis", "analysis")
    rows = json.loads(Path("site/results.json").read_bytes())["rows"]
    assert [row["team"] for row in rows] == ["aurora", "birch", "comet"]
    assert "3 did not" in started("diff", "site", "site")
    started("data", "export", "-t", "toy", "--split", "sample", "--labels", "-o", "sample.jsonl")
    started("data", "import", "-t", "toy", "toy")
    Path("toy/data").rename("moved")
    assert sharedtask.score("toy", "runs/aurora.txt").score == rows[0]["score"]


def test_no_kit_has_ids_in_the_order_of_the_answers(here, cli, name):
    task = task_for(name)
    gold = split_of(task)
    if name == "text":
        gold = replace(gold, labels=kind_of(task).from_values([answer.split()[0] for answer in gold.labels]))
    in_order = np.argsort(kind_of(task).classes(gold.labels), kind="stable")
    gold = replace(gold, ids=[str(1000 + place) for place in np.argsort(in_order)])
    if name == "ranking":
        gold = replace(gold, labels=objects([(names, tuple(sorted(grades))) for names, grades in gold.labels]))
    write("gold.jsonl", items_bytes(task, gold, ".jsonl"))
    assert cli("init", "toy", "--gold", "gold.jsonl", "--kind", name).exit_code == 0
    assert "would give its labels away" in refusal(sharedtask.export_kit, "toy")


def test_the_baselines_give_valid_runs_and_the_learned_one_learns(here, name):
    task = task_for(name)
    scores = {
        system: sharedtask.baseline(task, system, f"{system}.zip", split="sample")
        for system in ("trivial", "linear")
        if (name, system) != ("regression", "trivial")
    }
    assert sharedtask.score(task, "linear.zip", split="sample").score == scores["linear"].score
    if "trivial" in scores:
        gain = scores["linear"].score - scores["trivial"].score
        assert (-gain if kind_of(task).metric.lower_is_better else gain) > 0.02


def test_it_can_be_a_task_of_a_competition(started, name):
    labels = [("id", "label"), *((f"other{number}", ["HOF", "NOT", "NA"][number % 3]) for number in range(30))]
    write("other/gold.csv", labels)
    task_file("other/task.toml", name="other", splits={"test": {"file": "gold.csv"}})
    write("competition.toml", 'name = "both"\ntasks = ["toy", "other"]\n')
    write("team/first.txt", Path("runs/aurora.txt").read_bytes())
    write("team/second.csv", labels)
    results = sharedtask.score_each("competition.toml", ["team/first.txt", "team/second.csv"])
    alone = sharedtask.score("toy", "runs/aurora.txt")
    assert {result.task: result.score for result in results} == {"toy": alone.score, "other": 1}
    started("pack", "-t", "competition.toml", "team", "-o", "sent/aurora.zip")
    started("leaderboard", "-t", "competition.toml", "sent", "-o", "site", "--final")
    assert json.loads(Path("site/toy/results.json").read_bytes())["rows"][0]["score"] == alone.score


def test_codabench_gives_the_same_score(started, name):
    with_an_open_phase("toy/task.toml")
    started("export", "codabench", "-t", "toy")
    zipfile.ZipFile("bundle.zip").extractall("bundle")
    started("pack", "-t", "toy", "runs/birch.txt")
    result = sharedtask.score("toy", "runs/birch.txt")
    scored = run_scorer(Path("submission.zip").read_bytes())
    assert scored.scores == {result.metric: pytest.approx(result.score, abs=1e-12)}
