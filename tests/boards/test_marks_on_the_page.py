"""What the page and its figure say about who is better, read without a browser."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from matplotlib.image import imread

import sharedtask
from tests.making import by_id, run_with, shuffled_labels, task_of, write

GOLD = by_id(shuffled_labels(100))
FIELD = {"ada": 0.90, "bea": 0.88, "cyd": 0.72, "dov": 0.70, "eli": 0.50}


def page_of(accuracies, ranking=None, **options):
    task = task_of(kind="binary", labels=["HOF", "NOT"], metric="accuracy", ranking=ranking or {})
    for name, accuracy in accuracies.items():
        write(f"runs/{name}.csv", run_with(accuracy, GOLD))
    sharedtask.leaderboard(task, "runs", gold=GOLD, output="site", **options)
    return Path("site/index.html").read_text(encoding="utf-8")


def painted_cells(page, kind):
    """The (row, column) of each cell that the path of this class strokes, after its transform."""
    path = re.search(rf'<path d="([^"]*)" class="{kind}"(?: transform="matrix\(([^)]*)\)")?', page)
    strokes, transform = path.groups(default="1 0 0 1 0 0")
    a, b, c, d, e, f = map(int, transform.split())
    for start, y, length in re.findall(r"M(\d+) (\d+)\.5h(\d+)", strokes):
        for x in range(int(start), int(start) + int(length)):
            yield b * x + d * int(y) + f, a * x + c * int(y) + e


def matrix_of(page, size):
    """A line for each row, with > where the row is drawn as better and < where it is drawn as worse."""
    grid = [["."] * size for _ in range(size)]
    for row, column in painted_cells(page, "better"):
        grid[row][column] = ">"
    for row, column in painted_cells(page, "worse"):
        grid[row][column] = "<"
    return ["".join(row) for row in grid]


def ranking_rows(page):
    body = page.split("<tbody>")[1].split("</tbody>")[0]
    return re.findall(r"<tr.*?</tr>", body, flags=re.DOTALL)


def picker_data(page):
    script = re.search(r'<script type="application/json"[^>]*>(.*?)</script>', page)
    return json.loads(script[1])


def test_the_matrix_says_that_the_row_is_better(here):
    page = page_of(FIELD)
    assert matrix_of(page, 5) == [
        "..>>>",
        "..>>>",
        "<<..>",
        "<<..>",
        "<<<<.",
    ]
    assert re.findall(r'text-anchor="end">(\w+)</text>', page) == list(FIELD)
    assert '<i class="better"></i> row is better' in page
    assert '<i class="worse"></i> row is worse' in page


def test_the_matrix_favours_the_lower_loss(here):
    task = task_of(kind="multilabel", labels=["x", "y"], metric="hamming_loss")
    gold = by_id([["x"], ["y"]] * 20)
    runs = {
        "careless": by_id([["x", "y"]] * 40),
        "careful": gold | {"i0": ["x", "y"]},
    }
    sharedtask.leaderboard(task, runs, gold=gold, output="site")
    page = Path("site/index.html").read_text(encoding="utf-8")
    assert picker_data(page)["names"] == ["careful", "careless"]
    assert picker_data(page)["lower_is_better"] is True
    assert matrix_of(page, 2) == [".>", "<."]


def test_the_matrix_favours_the_lower_row_where_time_put_the_worse_run_first(here):
    manifest = [
        ("file", "team", "submitted"),
        ("early.csv", "early", "2020-03-01 10:00"),
        ("later.csv", "later", "2020-03-02 10:00"),
    ]
    write("runs/manifest.csv", manifest)
    page = page_of({"early": 0.76, "later": 0.84}, {"decimals": 1, "ties": "ordinal"})
    assert picker_data(page)["names"] == ["early", "later"]
    assert matrix_of(page, 2) == [".<", ">."]


def test_the_figure_has_the_colour_of_better_above_the_diagonal(here):
    page_of({"ada": 0.9, "bea": 0.5}, figures=True)
    pixels = imread("site/significance.png")
    red, blue = pixels[..., 0], pixels[..., 2]
    better = np.median(np.argwhere(blue - red > 0.5), axis=0)
    worse = np.median(np.argwhere(red - blue > 0.5), axis=0)
    assert better[0] < worse[0]
    assert better[1] > worse[1]


def test_runs_that_are_level_with_the_leader_are_tagged_and_coloured(here):
    rows = ranking_rows(page_of(FIELD))
    assert ["≈ leader" in row for row in rows] == [False, True, False, False, False]
    assert [row.startswith('<tr class="level">') for row in rows] == [True, True, False, False, False]


def test_the_ranking_shows_shared_ranks_and_rank_intervals(here):
    page = page_of({"ada": 0.9, "bea": 0.7, "cyd": 0.7, "dov": 0.5})
    assert re.findall(r'<td class="rank"[^>]*>(.*?)</td>', page) == ["1", "2", "2", "4"]
    assert re.findall(r'<td class="span">(.*?)</td>', page) == ["1", "2–3", "2–3", "4"]


def test_only_a_baseline_is_tagged_as_one(here):
    rows = ranking_rows(page_of({"ada": 0.9, "baselines/strong": 0.7, "bea": 0.5}))
    assert [">baseline</span>" in row for row in rows] == [False, True, False]


def test_each_run_lists_the_positions_that_it_cannot_be_told_from(here):
    page = page_of({"ada": 0.90, "bea": 0.89, "cyd": 0.88, "dov": 0.50})
    assert re.findall(r"cannot be told from positions<dd>([^<]*?)\s*<", page) == ["2–3", "1, 3", "1–2", "none"]


def test_the_picker_has_the_figures_of_the_json(here):
    data = picker_data(page_of(FIELD))
    pairs = json.loads(Path("site/results.json").read_bytes())["pairs"]
    figures = {
        "low": [pair["interval"][0] for pair in pairs],
        "high": [pair["interval"][1] for pair in pairs],
        "p": [pair["p"] for pair in pairs],
        "adjusted": [pair["p_adjusted"] for pair in pairs],
    }
    assert data["significant"] == "0111111011"
    for key, values in figures.items():
        assert data[key] == pytest.approx(np.array(values) * 10_000, abs=0.51)
