"""What a board of numbers says, whatever the size and the direction of its metric."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

import sharedtask
from tests.making import columns, regression_task, write

ITEMS = 150
IDS = [f"i{number}" for number in range(ITEMS)]
PARTS = np.random.default_rng(1).choice(["public", "private"], ITEMS)
NOISES = {"aurora": 0.3, "birch": 0.31, "comet": 2.0}


def inputs(scale=1.0, **more):
    generator = np.random.default_rng(0)
    gold = generator.normal(size=ITEMS)
    runs = {team: gold + noise * generator.normal(size=ITEMS) for team, noise in NOISES.items()}
    for team, run in (runs | more).items():
        write(f"runs/{team}.csv", columns(id=IDS, label=run * scale))
    return {"runs": "runs", "gold": write("gold.csv", columns(id=IDS, label=gold * scale, part=PARTS))}


def site(metric, final=True, **given):
    board = sharedtask.leaderboard(regression_task(metric=metric), output="site", final=final, **given)
    return board, Path("site/index.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("metric", ["mse", "mae", "r2", "pearson"])
@pytest.mark.parametrize("scale", [1e-9, 1e-2, 1, 1e9])
def test_the_board_is_the_same_at_any_scale(here, metric, scale):
    board, page = site(metric, **inputs(scale))
    assert [row.rank for row in board.rows] == [1, 2, 3]
    assert board.rows[-1].team == "comet"
    assert [pair.significant for pair in board.pairs] == [False, True, True]

    printed = re.findall(r'class="score"[^>]*><b>(.*?)</b>', page)
    assert list(map(float, printed)) == pytest.approx([row.score for row in board.rows], rel=0.005)
    assert all(text in board.render() for text in printed)

    ticks = np.array(re.findall(r'<span style="left:([\d.]+)%">(.*?)</span>', page), dtype=float)
    dots = re.findall(r'<b style="left:([\d.]+)%">', page)
    assert 2 <= len(ticks) <= 8
    slope, start = np.polyfit(ticks[:, 1], ticks[:, 0], 1)
    expected = [start + slope * row.score for row in board.rows]
    assert all(-0.1 < start + slope * end < 100.1 for row in board.rows for end in row.interval)
    assert list(map(float, dots)) == pytest.approx(expected, abs=0.15)


def test_a_constant_run_is_never_ranked_by_a_correlation(here):
    given = inputs(mean=np.full(ITEMS, 0.1))
    board, page = site("pearson", **given)
    assert [each.file for each in board.excluded] == ["mean.csv"]
    assert "a constant has no correlation" in page
    board, _ = site("rmse", **given)
    assert [row.team for row in board.rows][2] == "mean"
    assert "pearson" not in board.rows[2].metrics


@pytest.mark.parametrize("constant_on", ["public", "private"])
def test_a_run_that_is_constant_on_one_part(here, constant_on):
    board, _ = site("pearson", **inputs(half=np.where(constant_on == PARTS, 0.0, np.arange(ITEMS))))
    if constant_on == "private":
        assert board.excluded[0].reason.startswith("on the private part, gives every item the same number")
    else:
        assert [list(row.parts) for row in board.rows if row.team == "half"] == [["private"]]


def test_details_wait_until_the_board_is_final(here):
    given = inputs()
    for final in (False, True):
        _, page = site("mae", final=final, **given)
        row = json.loads(Path("site/results.json").read_bytes())["rows"][0]
        assert ("details" in row) == ("Answers against gold" in page) == ("pearson" in row["metrics"]) == final


def test_details_break_the_error_down_by_gold():
    gold = {"a": 1, "b": 1, "c": 2, "d": 5}
    result = sharedtask.score(regression_task(), {"a": 0, "b": 3, "c": 2, "d": 4.5}, gold=gold)
    assert result.to_frame().to_numpy().tolist() == [["1", 2, 1, 1.5, 1.5], ["2", 1, 2, 2, 0], ["5", 1, 5, 4.5, 0.5]]


def test_diff_sees_a_change_of_any_size(here):
    site("mse", **inputs(1e-9))
    Path("site").rename("old")
    site("mse", **inputs(2e-9))
    assert "3 rows changed" in sharedtask.diff("old", "site").render()
