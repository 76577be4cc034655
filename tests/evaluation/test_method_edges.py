"""The tests and intervals at their edges: few units, many pairs, the metric's range, and each choice of method."""

import numpy as np
import pytest

import sharedtask
from tests.making import by_id, refusal, run_with, shuffled_labels, task_file, task_of, write

GOLD = by_id(shuffled_labels(100))
BINARY = {"kind": "binary", "labels": ["HOF", "NOT"], "positive": "HOF", "metric": "accuracy"}


def compare(accuracies, **options):
    """Each run is right on the first so many items, so two that are k items apart have an exact p of 2 / 2**k."""
    runs = {f"run{n}": dict(run_with(accuracy, GOLD)[1:]) for n, accuracy in enumerate(accuracies)}
    return sharedtask.compare(task_of(**BINARY), runs, gold=GOLD, **options)


def compare_opposites(threads, **options):
    """A perfect run and one that is always wrong, on four items in each thread."""
    labels = ["HOF", "NOT"] * 2 * threads
    gold = {"id": list(by_id(labels)), "label": labels, "thread": np.arange(len(labels)) // 4}
    runs = {"right": by_id(labels), "wrong": by_id(labels[::-1])}
    return sharedtask.compare(task_of(**BINARY, format={"group": "thread"}), runs, gold=gold, **options)


@pytest.mark.parametrize("test", ["randomisation", "mcnemar"])
@pytest.mark.parametrize("other", [0.90, 0.89])
def test_one_item_or_none_is_no_evidence(test, other):
    assert compare([0.90, other], test=test).pairs[0].p == 1


@pytest.mark.parametrize(("asked", "taken", "is_exact"), [(64, 63, True), (63, 63, True), (62, 62, False)])
def test_every_swap_is_tried_as_soon_as_the_resamples_cover_them(asked, taken, is_exact):
    boards = [compare([0.90, 0.84], resamples=asked, seed=seed) for seed in range(3)]
    assert {board.settings.resamples for board in boards} == {taken}
    assert ({board.pairs[0].p for board in boards} == {2 / 2**6}) == is_exact


def test_holm_takes_twice_the_pairs_over_alpha():
    assert compare([0.9, 0.7, 0.5], correction="holm", resamples=10).settings.resamples == 2 * 3 * 20


def test_each_of_many_pairs_gets_its_own_p():
    board = compare(np.arange(40, 92) / 100)
    gaps = np.array([round(100 * pair.difference) for pair in board.pairs])
    assert len(gaps) == 52 * 51 / 2
    np.testing.assert_allclose([pair.p for pair in board.pairs], 2 / 2.0**gaps, atol=0.02)


@pytest.mark.parametrize("correction", ["max-t", "none"])
def test_the_bootstrap_claims_no_more_than_its_units_can_show(correction):
    board = compare_opposites(4, test="bootstrap", correction=correction, resamples=200)
    assert (board.unit, board.units) == ("thread", 4)
    assert board.pairs[0].p == 2 / 2**4
    assert board.pairs[0].p_adjusted == 2 / 2**4


def test_the_bootstrap_is_adjusted_for_many_pairs():
    pairs = compare([0.9, 0.87, 0.84], test="bootstrap", resamples=500).pairs
    assert any(pair.p_adjusted > pair.p for pair in pairs)


def test_the_test_and_the_interval_are_chosen_apart():
    def figures(**options):
        board = compare([0.9, 0.85], resamples=200, **options)
        return board.pairs[0].p, (board.rows[0].interval, board.pairs[0].interval)

    swapped_p, jackknife_intervals = figures()
    bootstrap_p, percentile_intervals = figures(test="bootstrap", interval="percentile")
    assert swapped_p != bootstrap_p
    assert jackknife_intervals != percentile_intervals
    assert figures(test="bootstrap") == (bootstrap_p, jackknife_intervals)
    assert figures(interval="percentile") == (swapped_p, percentile_intervals)


@pytest.mark.parametrize(("metric", "lowest"), [("accuracy", 0), ("mcc", -1), ("kappa", -1)])
def test_intervals_end_at_the_range_of_the_metric(metric, lowest):
    task = task_of(**BINARY | {"metric": metric})
    gold = by_id(["HOF", "NOT", "HOF"])
    runs = {"one": gold | {"i0": "NOT"}, "other": gold | {"i1": "HOF"}}
    board = sharedtask.compare(task, runs, gold=gold)
    assert board.rows[0].interval == (lowest, 1)
    assert board.pairs[0].interval == (lowest - 1, 1 - lowest)


def test_a_percentile_interval_of_roc_auc_ends_at_one():
    """Its resamples are first-order approximations, which can pass one."""
    task = task_of(**BINARY | {"metric": "roc_auc"}, format={"columns": ["id", "score"]})
    gold = by_id(["NOT"] * 9 + ["HOF", "NOT"] + ["HOF"] * 9)
    run = by_id(np.linspace(0.05, 0.95, 20).tolist())
    options = {"gold": gold, "interval": "percentile", "resamples": 500}
    assert sharedtask.score(task, run, **options).interval[1] == 1
    assert sharedtask.compare(task, [run, run], **options).rows[0].interval[1] == 1


@pytest.mark.parametrize(
    ("options", "mend"),
    [
        ({"resamples": 10**7}, "Give fewer --resamples"),
        ({"correction": "holm", "alpha": 1e-5}, "Use the default max-T correction"),
    ],
)
def test_too_many_resampled_differences_are_refused(options, mend):
    message = refusal(compare, np.arange(50, 83) / 100, **options)
    assert f"5,000,000,000 resampled differences. {mend}" in message


def test_mcnemar_with_another_metric_is_a_usage_error(here, cli):
    task = task_file("task.toml", **BINARY | {"metric": "f1"})
    gold = write("gold.csv", run_with(1, GOLD))
    runs = [write("ada.csv", run_with(0.9, GOLD)), write("bea.csv", run_with(0.8, GOLD))]
    result = cli("compare", "--task", task, "--gold", gold, "--test", "mcnemar", *runs)
    assert result.exit_code == 2
    assert "McNemar" in result.stderr
