"""Overall boards, against exact enumeration and SciPy."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest
import tomli_w
from scipy import stats

import sharedtask
from tests.competitions.campaign import answers, boards, edit, expected, gold_of, oracle, prepend, save, started
from tests.making import columns, refusal, task_file, write


def two_tasks(right, *, shared):
    """Tasks x and y, ranked by accuracy. `right[team][task]` says which items the team gets right."""
    for number, name in enumerate("xy"):
        items = len(right["aurora"][number])
        ids = [f"{'' if shared else name}i{item}" for item in range(items)]
        gold = np.random.default_rng(number).integers(2, size=items)
        write(f"c/{name}/gold.csv", columns(id=ids, label=gold))
        splits = {"test": {"file": "gold.csv"}}
        task_file(f"c/{name}/task.toml", name=name, labels=["0", "1"], metric="accuracy", splits=splits)
        for team, own in right.items():
            write(f"runs/{team}/{name}.csv", columns(id=ids, label=np.where(own[number], gold, 1 - gold)))
    overall = [{"name": "both", "tasks": ["x", "y"]}]
    write("c/competition.toml", tomli_w.dumps({"name": "c", "tasks": ["x", "y"], "overall": overall}))


@pytest.mark.parametrize("shared", [True, False])
def test_the_p_value_swaps_an_item_in_all_its_tasks_at_once(here, shared):
    aurora = np.array([[1, 1, 1, 1, 1, 0, 1, 0]] * 2)
    birch = np.array([[0, 0, 0, 0, 1, 1, 1, 0]] * 2)
    two_tasks({"aurora": aurora, "birch": birch}, shared=shared)
    gaps = (aurora - birch).sum(axis=0) if shared else (aurora - birch).ravel()
    swapped = np.array(list(product([1, -1], repeat=len(gaps)))) @ gaps
    exact = np.mean(np.abs(swapped) >= abs(gaps.sum()))
    [pair] = boards(resamples=20_000)["both"].pairs
    assert pair.p == pytest.approx(exact, abs=0.012)


@pytest.mark.parametrize("shared", [True, False])
def test_the_interval_is_scipys(here, shared):
    right = np.random.default_rng(0).random(1500) < 0.6
    two_tasks({"aurora": [right, right]}, shared=shared)
    samples = (right, right)
    theirs = stats.bootstrap(
        samples, lambda x, y, axis: (x.mean(axis) + y.mean(axis)) / 2, paired=shared, n_resamples=4000, rng=0
    )
    [row] = boards(resamples=4000)["both"].rows
    assert row.interval == pytest.approx(tuple(theirs.confidence_interval), abs=0.003)


@pytest.fixture
def one_team_skips(here):
    gold = gold_of()
    run = started(gold)
    save("runs/aurora/run.csv", run)
    partial = answers(gold, 0.9, seed=2)
    save("runs/birch/run.csv", partial[["id", "task_a", "task_b"]])
    return gold, run, partial


def test_a_team_that_skips_a_task_is_listed_without_a_rank(one_team_skips):
    overall = boards()["overall"]
    assert [row.team for row in overall.rows] == ["aurora"]
    assert [(each.team, each.reason) for each in overall.excluded] == [("birch", "no ranked run for c")]


def test_or_gets_a_zero(one_team_skips):
    gold, _, partial = one_team_skips
    edit("c/competition.toml", 'missing = "unranked"', 'missing = "zero"')
    [row] = [row for row in boards()["overall"].rows if row.team == "birch"]
    assert row.score == pytest.approx((oracle(gold, partial, "a") + oracle(gold, partial, "b")) / 3)
    assert row.interval[0] < row.score < row.interval[1] < 2 / 3


def test_score_gives_the_boards_figures(one_team_skips):
    gold, run, _ = one_team_skips
    results = {each.task: each for each in sharedtask.score_each("c", ["runs/aurora"], resamples=199)}
    assert {name: each.score for name, each in results.items()} == expected(gold, run)
    assert results["overall"].interval == pytest.approx(boards()["overall"].rows[0].interval)
    assert "Call score_each()" in refusal(sharedtask.score, "c", "runs/aurora")


def test_public_and_private_scores_are_not_averaged_while_one_task_has_ended(here):
    save("runs/aurora/run.csv", started(gold_of(part=["public", "private"])))
    prepend("c/a/task.toml", "ended = true")
    assert not boards(final=False, output="site")["overall"].rows
    assert "No mean is taken until all its tasks have ended" in Path("site/index.html").read_text()


def test_the_paper_waits_for_the_end(one_team_skips):
    assert "Add --final" in refusal(boards, final=False, paper="paper", output="site")
    assert not Path("site").exists()
