"""The place that a score would have had on a competition's published board."""

import pytest

import sharedtask
from tests.making import by_id, run_with, shuffled_labels, task_file, write

GOLD = by_id(shuffled_labels(100))
BOARD = {"ada": 0.9, "bea": 0.8, "cyd": 0.8, "dov": 0.6}


def task_with(scores=BOARD, ties="competition", complete=True):
    rows = [{"team": team, "rank": rank, "score": score} for rank, (team, score) in enumerate(scores.items(), 1)]
    write("gold.csv", [("id", "label"), *GOLD.items()])
    return task_file(
        "task.toml",
        metric="accuracy",
        splits={"test": {"file": "gold.csv"}},
        ranking={"ties": ties},
        published={"rows": rows, "complete": complete},
    )


def result_of(accuracy, **options):
    return sharedtask.score(task_with(**options), write("run.csv", run_with(accuracy, GOLD)))


@pytest.mark.parametrize(
    ("accuracy", "options", "words"),
    [
        (0.95, {}, "1st on the published board of 4"),
        (0.80, {}, "2nd on the published board of 4, level with bea, cyd"),
        (0.70, {}, "4th on the published board of 4"),
        (0.70, {"ties": "dense"}, "3rd on the published board of 4"),
        (0.50, {}, "5th on the published board of 4"),
        (0.60, {"complete": False}, "4th on the published board, level with dov"),
        (0.50, {"complete": False}, "behind the best published score, 0.9; the rest of the board is not known"),
    ],
)
def test_the_place_in_words(here, accuracy, options, words):
    assert str(result_of(accuracy, **options).place) == words


@pytest.mark.parametrize("ordinal", ["10th", "11th", "12th", "13th", "14th", "21st", "22nd", "23rd", "101st", "111th"])
def test_places_are_english_ordinals(here, ordinal):
    ahead = int(ordinal[:-2]) - 1
    scores = {f"team{n}": 0.9 for n in range(ahead)}
    assert str(result_of(0.5, scores=scores).place).startswith(f"{ordinal} on the published board")


def test_each_row_of_a_board_has_its_place(here):
    runs = [write("good.csv", run_with(0.85, GOLD)), write("poor.csv", run_with(0.7, GOLD))]
    board = sharedtask.leaderboard(task_with(), runs)
    assert [row.place.rank for row in board.rows] == [2, 4]
