"""Which split and part a board scores, and what it says where it can score nothing."""

import json
from pathlib import Path

import pytest

import sharedtask
from tests.making import by_id, columns, run_with, shuffled_labels, standing, task_file, write

GOLD = by_id(shuffled_labels(40))
PARTS = ["public"] * 20 + ["private"] * 20
INTERIM = "the task has not ended, so this board uses the public part alone; final=True makes the final one"


def task_with(name, parts=None, **keys):
    table = {"id": list(GOLD), "label": list(GOLD.values())}
    split = {"file": "gold.csv"}
    if parts:
        table["part"] = parts
        split["part"] = "part"
    write(f"{name}/gold.csv", columns(**table))
    return task_file(f"{name}/task.toml", name=name, metric="accuracy", splits={"test": split}, **keys)


def send(*files):
    """Each run is right on all the public items and on half the private ones."""
    for file in files:
        write(f"runs/{file}", run_with(0.75, GOLD))
    return "runs"


@pytest.mark.parametrize(
    ("options", "score", "is_final", "is_noted"),
    [
        ({}, 1.0, False, True),
        ({"part": "public"}, 1.0, False, False),
        ({"part": "all"}, 0.75, False, False),
        ({"part": "private"}, 0.5, True, False),
        ({"final": True}, 0.5, True, False),
    ],
)
def test_the_part_that_is_scored(here, options, score, is_final, is_noted):
    board = sharedtask.leaderboard(task_with("hate", PARTS), send("ada.csv"), **options)
    assert standing(board) == [("ada", score)]
    assert board.final == is_final
    assert (INTERIM in board.notes) == is_noted


def test_a_final_board_uses_the_part_that_the_task_names(here):
    task = task_with("hate", PARTS, ranking={"part": "public"})
    assert sharedtask.leaderboard(task, send("ada.csv"), final=True).part == "public"


def test_an_interim_site_shows_scores_even_where_teams_get_no_feedback(here):
    sharedtask.leaderboard(task_with("hate"), send("ada.csv"), output="site")
    results = json.loads(Path("site/results.json").read_bytes())
    assert results["rows"][0]["metrics"] == {"accuracy": 0.75}


def test_beside_others_a_subtask_with_no_parts_is_scored_whole(here):
    tasks = [task_with("hate", PARTS), task_with("irony")]
    boards = sharedtask.leaderboards(tasks, send("hate/ada.csv", "irony/ada.csv"), part="private")
    assert [standing(board) for board in boards] == [[("ada", 0.5)], [("ada", 0.75)]]


def test_alone_a_task_with_no_parts_has_no_private_part(here, cli):
    result = cli("leaderboard", "--task", task_with("irony"), send("ada.csv"), "--part", "private")
    assert result.exit_code == 1
    assert "does not say which items are private" in result.stderr


def test_an_interim_site_cannot_score_all_the_items(here, cli):
    result = cli("leaderboard", "--task", task_with("hate", PARTS), send("ada.csv"), "--part", "all", "-o", "site")
    assert result.exit_code == 2
    assert "--part all scores the private part too" in result.stderr


def test_a_subtask_that_cannot_be_scored_says_why_and_publishes_no_file(here):
    tasks = [task_with("hate", PARTS), task_with("irony", ["private"] * 40)]
    sharedtask.leaderboards(tasks, send("hate/ada.csv", "irony/ada.csv"), output="site", analysis="out")
    results = json.loads(Path("site/irony/results.json").read_bytes())
    assert results["summary"] == "Nothing was scored: test has no item in the public part."
    assert results["rows"] == []
    assert results["excluded"] == []
    assert not Path("out/irony").exists()


def test_an_excluded_run_does_not_choose_the_split(here):
    dev = {f"dev-{item}": label for item, label in GOLD.items()}
    write("test.csv", run_with(1, GOLD))
    write("dev.csv", run_with(1, dev))
    splits = {"test": {"file": "test.csv"}, "dev": {"file": "dev.csv"}}
    write("runs/ada.csv", run_with(0.75, dev))
    write("runs/bea.csv", run_with(0.75, GOLD))
    write("runs/manifest.csv", columns(file=["ada.csv", "bea.csv"], team=["ada", "bea"], status=["", "withdrawn"]))
    board = sharedtask.leaderboard(task_file("task.toml", metric="accuracy", splits=splits), "runs")
    assert board.split == "dev"
    assert standing(board) == [("ada", 0.75)]
