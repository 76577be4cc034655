"""Regression's figures, against SciPy, scikit-learn, exact enumeration and WMT's published tables."""

import csv
from collections import defaultdict
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

import sharedtask
from tests.making import by_id, read_rows, refusal, regression_task

ORACLES = {
    "pearson": lambda gold, run: stats.pearsonr(gold, run).statistic,
    "spearman": lambda gold, run: stats.spearmanr(gold, run).statistic,
    "mae": metrics.mean_absolute_error,
    "mse": metrics.mean_squared_error,
    "rmse": metrics.root_mean_squared_error,
    "r2": metrics.r2_score,
}
TASK = regression_task(secondary=list(ORACLES))


def made(items, noises, seed=0):
    generator = np.random.default_rng(seed)
    gold = generator.normal(size=items)
    return gold, [gold + noise * generator.normal(size=items) for noise in noises]


def score(gold, run, **options):
    return sharedtask.score(TASK, by_id(run), gold=by_id(gold), **options)


def compare(gold, runs, **options):
    named = {f"r{number}": by_id(run) for number, run in enumerate(runs)}
    return sharedtask.compare(TASK, named, gold=by_id(gold), **options)


@given(st.integers(0, 999), st.sampled_from([0, 1, 12]), st.sampled_from([1e-9, 1, 1e9]), st.sampled_from([0, 1e5]))
def test_every_metric_agrees_with_a_library(seed, decimals, scale, offset):
    gold, [run] = made(40, [0.8], seed)
    gold = (gold.round(decimals) + offset) * scale
    run = (run.round(decimals) + offset) * scale
    expected = {name: oracle(gold, run) for name, oracle in ORACLES.items()}
    for name, ours in score(gold, run).metrics.items():
        noise = 0 if name in ("mae", "mse", "rmse") else 1e-9
        assert ours == pytest.approx(expected.pop(name), rel=1e-8, abs=noise), name
    assert not expected


def test_a_run_on_another_scale_is_not_clipped():
    gold, [run] = made(50, [0.5])
    result = score(gold, -1000 * run, metric="r2")
    assert result.score == pytest.approx(metrics.r2_score(gold, -1000 * run))
    assert result.interval[0] < result.score < result.interval[1] < 0
    assert result.metrics["pearson"] < -0.8


@pytest.mark.parametrize("metric", ORACLES)
@pytest.mark.parametrize("decimals", [0, 9])
def test_on_many_items_an_interval_is_the_bootstraps(metric, decimals):
    """With heavy ties too. The widening may only add to it, and not much."""
    gold, [run] = made(4000, [0.8])
    gold = gold.round(decimals)
    run = run.round(decimals)
    draws = np.random.default_rng(1).integers(len(gold), size=(300, len(gold)))
    error = np.std([ORACLES[metric](gold[rows], run[rows]) for rows in draws])
    low, high = score(gold, run, metric=metric).interval
    assert 0.9 < (high - low) / (2 * 1.96 * error) < 1.35


@pytest.mark.parametrize("metric", ["pearson", "mae", "rmse", "r2"])
@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_p_equals_exact_enumeration(metric, scale):
    """The runs agree on half of the items, so many swaps tie, at any scale."""
    gold, [one, other] = made(8, [0.3, 1.5])
    other[:4] = one[:4]
    [pair] = compare(gold * scale, [one * scale, other * scale], metric=metric).pairs
    if metric == "pearson":
        one, other = (stats.zscore(run) / max(abs(stats.pearsonr(gold, run)[0]), 0.25) for run in (one, other))
    oracle = ORACLES[metric]
    gaps = []
    for swapped in product([False, True], repeat=8):
        gaps.append(abs(oracle(gold, np.where(swapped, other, one)) - oracle(gold, np.where(swapped, one, other))))
    assert pair.p == pytest.approx(np.mean(np.array(gaps) >= gaps[0] - 1e-12))


@pytest.mark.parametrize("metric", ["pearson", "spearman"])
def test_a_runs_scale_changes_no_test_of_a_correlation(metric):
    gold, [better, worse] = made(300, [0.75, 1.25])
    [alike] = compare(gold, [better, worse], metric=metric).pairs
    [unlike] = compare(gold, [better, 50 + 100 * worse], metric=metric).pairs
    assert alike.significant
    assert (unlike.p, unlike.p_adjusted) == (alike.p, alike.p_adjusted)
    assert unlike.interval == pytest.approx(alike.interval)


@pytest.mark.parametrize("metric", ORACLES)
def test_a_run_is_no_different_from_itself(metric):
    gold, [run] = made(60, [0.5])
    board = compare(gold, [run, run], metric=metric)
    assert (board.pairs[0].p, board.pairs[0].p_adjusted) == (1, 1)
    assert [row.rank for row in board.rows] == [1, 1]


@pytest.mark.parametrize("metric", ORACLES)
def test_a_run_without_a_mistake_still_has_an_interval(metric):
    gold = np.arange(60) % 5
    low, high = score(gold, gold, metric=metric).interval
    assert high - low > 0.005


def test_a_heavier_tail_of_errors_widens_the_interval_upwards():
    generator = np.random.default_rng(0)
    gold = generator.normal(size=200)
    reaches = []
    for errors in (generator.uniform(size=200), generator.lognormal(size=200)):
        result = score(gold, gold + errors, metric="mse")
        low, high = result.interval
        reaches.append((high - result.score) / (result.score - low))
    assert reaches[0] < 1.1 < 1.5 < reaches[1]


def test_rare_large_losses_weaken_a_usual_gain():
    """Against a third run with mirrored differences, the evidence is as strong but the tail is on its side."""
    gold = np.zeros(200)
    losses = np.random.default_rng(3).exponential(size=200) ** 2
    steady = np.full(200, 100.0)
    against = steady - 2.9 + losses
    mirrored = 2 * against.mean() - against
    [with_tail_against] = compare(gold, [against, steady], metric="mae").pairs
    [with_tail_along] = compare(gold, [mirrored, steady], metric="mae").pairs
    assert with_tail_against.difference == pytest.approx(with_tail_along.difference)
    assert with_tail_along.significant
    assert not with_tail_against.significant


def test_a_constant_run_has_errors_and_no_correlation():
    gold, _ = made(30, [])
    assert "a constant has no correlation" in refusal(score, gold, [0.1] * 30)
    result = score(gold, [0.1] * 30, metric="mae")
    assert list(result.metrics) == ["mae", "mse", "rmse", "r2"]
    assert "Pearson's r is left out: it needs answers that vary, in the run and in the gold" in result.notes


@pytest.mark.parametrize("metric", ["pearson", "spearman", "r2"])
def test_a_constant_gold_is_refused(metric):
    assert "gold has the same number for every item" in refusal(score, [2] * 9, range(9), metric=metric)


def test_mcnemar_is_refused():
    gold, runs = made(20, [1, 1])
    assert "McNemar's test compares accuracy" in refusal(compare, gold, runs, test="mcnemar")


def wmt_runs(path):
    """A run's answers by language pair. A multilingual run numbers each pair's items apart."""
    answers = defaultdict(list)
    with path.open(encoding="utf-8") as file:
        for row in csv.reader(file, delimiter="\t"):
            if len(row) == 4:
                answers[row[0]].append((int(row[2]), row[3]))
    return {pair: [answer for _, answer in sorted(rows)] for pair, rows in answers.items()}


def test_the_published_figures_of_wmt22_quality_estimation(shared):
    """A run for one pair is read as it was sent, metadata and all. A multilingual figure is the mean over pairs."""
    folder = shared / "wmt22-qe"
    task = regression_task(format={"align": "position"})
    expected = defaultdict(dict)
    for row in read_rows(folder / "expected.csv"):
        expected[row["file"]][row["metric"]] = float(row["value"])
    assert sum(map(len, expected.values())) == 196
    for file, published in expected.items():
        board = file.split("/")[1]
        runs = wmt_runs(folder / file) if board.startswith("multilingual") else {board: folder / file}
        results = [sharedtask.score(task, run, gold=folder / f"gold/{pair}.da_score") for pair, run in runs.items()]
        ours = {name: np.mean([result.metrics[name] for result in results]) for name in published}
        assert ours == pytest.approx(published, abs=0.00005 + 1e-12), file
