"""The figures of the organisers' analysis: hard items, similar runs, the vote, the oracle and other ranks."""

from functools import partial
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import rankdata
from sklearn import metrics

import sharedtask
from tests.making import by_id, noisy, read_rows, run_with, shuffled_labels, task_of, write

GOLD = by_id(shuffled_labels(100))
LETTERS = {"labels": ["a", "b", "c"], "metric": "accuracy"}
BINARY = {"kind": "binary", "labels": ["HOF", "NOT"], "metric": "accuracy"}


def analyse(task, runs, gold):
    sharedtask.leaderboard(task, runs, gold=gold, analysis="out", resamples=10)


def sheet(name):
    return [tuple(row.values()) for row in read_rows(f"out/analysis-{name}.csv")]


def combinations():
    return {system: float(score) for system, score in sheet("combinations")}


def spelled(**runs):
    """Runs that are written as a letter for each item."""
    return {name: by_id(letters) for name, letters in runs.items()}


def folder_of(accuracies):
    for name, accuracy in accuracies.items():
        write(f"runs/{name}.csv", run_with(accuracy, GOLD))
    return "runs"


def test_two_weaker_runs_outvote_the_best(here):
    runs = spelled(best="aaaaaaaabb", second="baaabbaaac", third="bbbbaacaac")
    analyse(task_of(**LETTERS), runs, by_id("a" * 10))
    assert combinations() == {"best run": 0.8, "majority vote": 0.8, "oracle (right if any run is)": 0.9}
    assert sheet("hard-items") == [("i9", "a", "c", "3", "3", "")]


@pytest.mark.parametrize(("best", "other"), ["bc", "cb"])
def test_a_tied_vote_goes_to_the_better_run(here, best, other):
    analyse(task_of(**LETTERS), spelled(zoe="aaa" + best, abe="abb" + other), by_id("aaaa"))
    assert sheet("hard-items") == [("i3", "a", best, "2", "2", "")]


def test_one_more_vote_outweighs_any_ranks(here):
    better = {f"better{n}": by_id("aab") for n in range(7)}
    worse = {f"worse{n}": by_id("abc") for n in range(8)}
    analyse(task_of(**LETTERS), better | worse, by_id("aaa"))
    assert sheet("hard-items") == [("i2", "a", "c", "15", "15", "")]


def test_a_blank_answer_is_no_vote(here):
    task = task_of(**LETTERS, format={"invalid": "miss"})
    runs = {"ada": by_id([*"aaaaaa", "", ""]), "bea": by_id([*"aaaaab", "c", ""])}
    analyse(task, runs, by_id("a" * 8))
    hard = sheet("hard-items")
    assert hard[0] == ("i6", "a", "c", "2", "2", "")
    assert hard[1][2] not in LETTERS["labels"]
    assert combinations()["majority vote"] == 0.75


def test_a_multilabel_vote_is_taken_for_each_label(here):
    gold = [["x"], ["x"], ["x"], ["x"], ["x", "y"], ["x", "y"]]
    runs = {
        "best": [["x"], ["x"], ["x"], ["x"], ["x", "z"], ["z"]],
        "second": [["x"], ["x"], ["x"], ["y"], ["x", "y", "z"], ["y", "z"]],
        "third": [["x"], ["x"], ["y"], ["y"], ["y"], ["x", "y"]],
        "fourth": [["x"], ["y"], ["y"], ["y"], ["y"], ["y"]],
    }
    task = task_of(kind="multilabel", labels=["x", "y", "z"], metric="exact_match")
    analyse(task, {name: by_id(run) for name, run in runs.items()}, by_id(gold))
    assert sheet("hard-items") == [("i4", "x,y", "x,y,z", "4", "4", "")]
    assert list(combinations().values()) == pytest.approx([4 / 6, 3 / 6, 5 / 6])


def test_a_flag_that_half_the_runs_give_and_the_best_does_not_is_left_out(here):
    runs = {
        "best": [["x"], ["x"], ["x"], ["y"]],
        "second": [["x"], ["x"], ["y"], ["y", "z"]],
        "third": [["x"], ["y"], ["y"], ["y", "z"]],
        "fourth": [["y"], ["y"], ["y"], ["y"]],
    }
    task = task_of(kind="multilabel", labels=["x", "y", "z"], metric="exact_match")
    analyse(task, {name: by_id(run) for name, run in runs.items()}, by_id([["x"]] * 4))
    assert sheet("hard-items") == [("i3", "x", "y", "4", "4", "")]


def test_hard_items_are_those_that_nine_in_ten_miss_with_the_hardest_first(here):
    gold = {"id": ["i0", "i1", "i2", "i3"], "text": ["easy", "tricky", "hard", "hopeless"], "label": list("aaaa")}
    runs = spelled(ada="aaab", bea="aabb") | {f"other{n}": by_id("abbb") for n in range(8)}
    analyse(task_of(**LETTERS), runs, gold)
    assert read_rows("out/analysis-hard-items.csv") == [
        {"id": "i3", "gold": "a", "majority": "b", "missed by": "10", "of": "10", "text": "hopeless"},
        {"id": "i2", "gold": "a", "majority": "b", "missed by": "9", "of": "10", "text": "hard"},
    ]


def test_baselines_and_superseded_runs_have_no_vote(here):
    runs = folder_of({"ada/run1": 0.8, "ada/run2": 0.5, "baselines/strong": 0.9})
    analyse(task_of(**BINARY), runs, GOLD)
    assert list(combinations().values())[1:] == [0.8, 0.8]
    assert {row[3:5] for row in sheet("hard-items")} == {("1", "1")}


def test_baselines_vote_where_there_is_nothing_else(here):
    analyse(task_of(**BINARY), folder_of({"baselines/strong": 0.9, "baselines/weak": 0.5}), GOLD)
    assert list(combinations().values()) == [0.9, 0.9, 0.9]


def test_similar_runs_agree_on_98_items_in_100_with_the_closest_first(here):
    runs = folder_of({"ada/run1": 0.90, "bea/run1": 0.88, "cyd/run1": 0.70, "cyd/run2": 0.69, "dov/run1": 0.66})
    analyse(task_of(**BINARY), runs, GOLD)
    assert read_rows("out/analysis-similar-runs.csv") == [
        {"run": "cyd/run1.csv", "other run": "cyd/run2.csv", "agreement": "0.99", "same team": "True"},
        {"run": "ada/run1.csv", "other run": "bea/run1.csv", "agreement": "0.98", "same team": "False"},
    ]


@pytest.mark.parametrize(("hard", "title"), [(50, "misses**"), (51, "misses (the first 50 of 51)**")])
def test_the_summary_shows_fifty_hard_items_and_the_csv_all(here, hard, title):
    analyse(task_of(**BINARY), folder_of({"ada": 1 - hard / 100}), GOLD)
    summary = Path("out/analysis.md").read_text(encoding="utf-8")
    shown = [line for line in summary.splitlines() if "HOF" in line]
    assert len(sheet("hard-items")) == hard
    assert len(shown) == 50
    assert title in summary
    assert "Identical and near-identical runs: none." in summary


def harmonic_macro_f1(gold, run):
    precision, recall, _, _ = metrics.precision_recall_fscore_support(gold, run, average="macro")
    return 2 * precision * recall / (precision + recall)


def test_ranks_under_other_metrics(here):
    generator = np.random.default_rng(0)
    gold = generator.choice(2, 60, p=[0.75, 0.25])
    labels = {f"run{seed}": noisy(gold, [0, 1, 1][: 2 + seed % 2], 0.4, seed) for seed in range(5)}
    scores = {name: (generator.random(60) + np.array(run)) / 2 for name, run in labels.items()}
    runs = {name: {"id": list(by_id(gold)), "label": labels[name], "score": scores[name]} for name in labels}
    task = task_of(kind="binary", labels=[0, 1], positive=1, metric="recall", secondary=["roc_auc"])
    analyse(task, runs, by_id(gold.tolist()))
    oracles = {
        "positive-class recall": (metrics.recall_score, labels),
        "accuracy": (metrics.accuracy_score, labels),
        "macro F1": (partial(metrics.f1_score, average="macro"), labels),
        "weighted F1": (partial(metrics.f1_score, average="weighted"), labels),
        "micro F1": (partial(metrics.f1_score, average="micro"), labels),
        "harmonic macro F1": (harmonic_macro_f1, labels),
        "MCC": (metrics.matthews_corrcoef, labels),
        "positive-class F1": (metrics.f1_score, labels),
        "ROC-AUC": (metrics.roc_auc_score, scores),
    }
    rows = read_rows("out/analysis-other-ranks.csv")
    assert list(rows[0]) == ["team", "file", *oracles]
    for title, (oracle, answers) in oracles.items():
        values = np.array([oracle(gold, answers[row["file"]]) for row in rows])
        ranks = rankdata(-values.round(10), method="min")
        assert [int(row[title]) for row in rows] == ranks.tolist()


def test_a_loss_ranks_upwards_and_the_other_metrics_downwards(here):
    gold = by_id([["x"], ["y"]] * 3)
    task = task_of(kind="multilabel", labels=["x", "y"], metric="hamming_loss")
    analyse(task, {"careless": by_id([["x", "y"]] * 6), "careful": gold}, gold)
    ranks = {team: set(ranks) for team, _file, *ranks in sheet("other-ranks")}
    assert ranks == {"careful": {"1"}, "careless": {"2"}}


@pytest.mark.parametrize("has_labels", [False, True])
def test_a_vote_has_no_roc_auc(here, has_labels):
    run = {"id": ["i0", "i1", "i2", "i3"], "score": [0.1, 0.4, 0.3, 0.8]}
    if has_labels:
        run["label"] = [0, 0, 0, 1]
    task = task_of(kind="binary", labels=[0, 1], positive=1, metric="roc_auc", format={"columns": list(run)})
    analyse(task, {"ada": run}, by_id([0, 0, 1, 1]))
    (ranks,) = read_rows("out/analysis-other-ranks.csv")
    assert combinations() == {}
    assert len(sheet("hard-items")) == int(has_labels)
    assert ranks["ROC-AUC"] == "1"
    assert ("accuracy" in ranks) == has_labels


def test_a_tied_vote_goes_to_the_side_of_the_best_run(here):
    runs = spelled(first="ccccc", second="acccb", third="accbb", fourth="cbbbb")
    analyse(task_of(**LETTERS), runs, by_id("ccccc"))
    assert combinations()["majority vote"] == 0.8
