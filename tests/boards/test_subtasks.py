"""Which board each file is on."""

import json
from pathlib import Path

import pytest

import sharedtask
from sharedtask.core.files import zipped
from tests.boards.conftest import GOLD
from tests.making import by_id, columns, refusal, run_with, shuffled_labels, standing, table, write

IRONY = by_id(shuffled_labels(100, seed=1))


@pytest.fixture
def tasks(make_task):
    return [make_task("hate"), make_task("irony", IRONY)]


@pytest.mark.parametrize(
    ("file", "team"),
    [
        ("No Hate Lab/irony.csv", "No Hate Lab"),
        ("Hate/irony.csv", "Hate"),
        ("Hate-Busters/Hate-Busters_irony_run1.csv", "Hate-Busters"),
        ("IRONY/Hate-Busters.csv", "Hate-Busters"),
        ("Hate-Busters/task2.csv", None),
        ("Hate-Busters/HateBusters.csv", None),
        ("No Hate.csv", None),
        ("hate/run1.csv", None),
    ],
)
def test_a_teams_name_never_routes_a_file(tasks, send, file, team):
    send({"aurora/hate.csv": 0.8})
    send({"aurora/irony.csv": 0.7, file: 0.9}, IRONY)
    hate, irony = sharedtask.leaderboards(tasks, "runs")
    assert standing(hate) == [("aurora", 0.8)]
    assert standing(irony) == ([(team, 0.9), ("aurora", 0.7)] if team else [("aurora", 0.7)])
    assert [each.file for each in irony.excluded] == ([] if team else [file])


def test_nor_does_it_in_a_manifest_or_inside_a_zip(tasks, send):
    send({"a_hate.csv": 0.8})
    write("runs/7.zip", zipped({"Hate-Busters/final.csv": table(run_with(0.9, IRONY)).encode()}))
    manifest = {"file": ["a_hate.csv", "7.zip"], "team": ["a", "Hate-Busters"]}
    assert [standing(board) for board in sharedtask.leaderboards(tasks, "runs", manifest=manifest)] == [
        [("a", 0.8)],
        [],
    ]
    manifest["task"] = ["", "Irony"]
    assert standing(sharedtask.leaderboards(tasks, "runs", manifest=manifest)[1]) == [("Hate-Busters", 0.9)]


@pytest.mark.parametrize(
    ("names", "first", "second"),
    [
        (("hate", "irony"), "Subtask Hate/aurora/p.csv", "irony_submissions/aurora.csv"),
        (("hate", "irony"), "aurora_hate/predictions.csv", "aurora_irony/predictions.csv"),
        (("hate", "irony"), "aurora_run1 (Hate).csv", "aurora_run1 (Irony).csv"),
        (("hate", "irony"), "aurora/auroraHate.csv", "aurora/irony2.csv"),
        (("task1", "task2"), "aurora/Task 1/run2.csv", "aurora/subtask_2.csv"),
        (("task1-en", "task1-es"), "aurora/task1/en.csv", "aurora/es_task1.csv"),
        (("task1", "task2"), "aurora/NLPTask1Run1.csv", "aurora/NLPTask2Run1.csv"),
        (("review-a", "review-b"), "aurora_A.csv", "aurora_taskB.csv"),
    ],
)
def test_a_subtasks_name_as_people_spell_it(make_task, send, names, first, second):
    send({first: 0.8})
    send({second: 0.7}, IRONY)
    boards = sharedtask.leaderboards([make_task(names[0]), make_task(names[1], IRONY)], "runs")
    assert list(map(standing, boards)) == [[("aurora", 0.8)], [("aurora", 0.7)]]


def test_a_numbered_subtask_takes_no_run_of_another_number(make_task, send):
    runs = send({"task1/aurora.csv": 0.7, "Task 2/aurora.csv": 0.9, "birch/subtask2.csv": 0.9})
    assert standing(sharedtask.leaderboard(make_task("task1"), runs)) == [("aurora", 0.7)]


def test_a_team_named_for_a_subtask_keeps_its_numbered_runs(tasks, send):
    send({"hate-alert_hate_run1.csv": 0.8})
    send({"hate-alert_irony_run1.csv": 0.7}, IRONY)
    assert list(map(standing, sharedtask.leaderboards(tasks, "runs"))) == [[("hate-alert", 0.8)], [("hate-alert", 0.7)]]


def test_a_zip_with_a_folder_for_each_subtask(tasks):
    runs = {"hate": run_with(0.8, GOLD), "irony": run_with(0.7, IRONY)}
    write("runs/a.zip", zipped({f"{name}/predictions.csv": table(rows).encode() for name, rows in runs.items()}))
    assert list(map(standing, sharedtask.leaderboards(tasks, "runs"))) == [[("a", 0.8)], [("a", 0.7)]]


def test_loose_files_named_for_team_and_subtask(tasks, send):
    send({"aurora_hate.csv": 0.8, "birch_hate.csv": 0.6})
    send({"aurora_irony.csv": 0.7}, IRONY)
    assert "for another subtask" in refusal(sharedtask.leaderboard, tasks[0], "runs")
    send({"Irony_Maiden.csv": 0.9, "Hate Lab.csv": 0.9, "Irony Lab.csv": 0.9})
    assert list(map(standing, sharedtask.leaderboards(tasks, "runs"))) == [
        [("aurora", 0.8), ("birch", 0.6)],
        [("aurora", 0.7)],
    ]


@pytest.mark.parametrize(("ours", "other"), [("hate.csv", "irony.csv"), ("task1.csv", "task2.csv")])
def test_one_board_does_not_take_another_subtasks_run(make_task, send, ours, other):
    task = make_task(ranking={"run": "last"})
    send({f"a/{ours}": 0.9, f"a/{other}": 0.5})
    manifest = {"file": [f"a/{ours}", f"a/{other}"], "team": ["A", "A"]}
    manifest["submitted"] = ["2027-03-02 10:00", "2027-03-02 10:05"]
    assert "for another subtask" in refusal(sharedtask.leaderboard, task, "runs", manifest=manifest)
    manifest["task"] = ["hate", "irony"]
    assert standing(sharedtask.leaderboard(task, "runs", manifest=manifest)) == [("A", 0.9)]


def test_a_broken_run_is_listed_once_and_an_empty_subtask_stops_nothing(make_task, send):
    other = {f"other{n}": label for n, label in enumerate(IRONY.values())}
    tasks = [make_task("hate"), make_task("irony", other)]
    send({"aurora/run.csv": 0.8})
    write("runs/birch/run.csv", run_with(0.9, other)[:-1])
    write("runs/comet/irony.zip", b"PK\x03\x04 cut short")
    sharedtask.leaderboards(tasks, "runs", output="site", figures=True, analysis="private")
    hate, irony = (json.loads(Path(f"site/{name}/results.json").read_text()) for name in ("hate", "irony"))
    assert ([row["team"] for row in hate["rows"]], hate["excluded"]) == (["aurora"], [])
    assert (irony["rows"], [each["team"] for each in irony["excluded"]]) == ([], ["birch", "comet"])
    assert "No valid run" in Path("site/index.html").read_text()


@pytest.mark.parametrize("options", [{}, {"final": True}, {"part": "private"}, {"part": "public"}])
def test_a_subtask_without_parts_stands_beside_one_with_them(tasks, send, options):
    write("hate/gold.csv", columns(id=GOLD, label=GOLD.values(), part=["public"] * 40 + ["private"] * 60))
    send({"a/hate.csv": 0.7})
    send({"a/irony.csv": 0.6}, IRONY)
    hate, irony = sharedtask.leaderboards(tasks, "runs", output="site", **options)
    assert (hate.rows[0].score, irony.rows[0].score) == (0.5 if hate.final else 1, 0.6)
    assert hate.final == (options not in ({}, {"part": "public"}))


def test_a_map_serves_the_subtask_that_has_its_labels(make_task, send):
    tasks = [make_task("hate"), make_task("mood", {"a": "up", "b": "down"}, labels=["up", "down"])]
    write("runs/a/hate.csv", columns(id=GOLD, label=[int(label == "HOF") for label in GOLD.values()]))
    write("runs/a/mood.csv", columns(id="ab", label=["up", "up"]))
    boards = sharedtask.leaderboards(tasks, "runs", mapping={1: "HOF", 0: "NOT"})
    assert list(map(standing, boards)) == [[("a", 1)], [("a", 0.5)]]


def test_public_ranks_on_the_final_page_are_those_of_the_interim_board(make_task, send):
    task = make_task()
    write("hate/gold.csv", columns(id=GOLD, label=GOLD.values(), part=["public"] * 50 + ["private"] * 50))
    send({"aurora/1.csv": 0.5, "birch/1.csv": 0.4})
    write("runs/aurora/2.csv", run_with(0.5, dict(reversed(GOLD.items()))))
    interim, final = (sharedtask.leaderboard(task, "runs", final=final).rows for final in (False, True))
    assert [(row.file, row.rank) for row in final] == [("aurora/2.csv", 1), ("birch/1.csv", 2)]
    assert [row.parts["public"] for row in final] == [{"score": row.score, "rank": row.rank} for row in interim]
