"""Ranking what Codabench lets an organiser download."""

import io
import warnings
import zipfile
from datetime import date

import pytest

import sharedtask
from sharedtask.core.files import zipped
from tests.boards.conftest import GOLD
from tests.making import refusal, run_with, standing, table, write

MARCH = {"name": "Evaluation", "start": date(2027, 3, 1), "end": date(2027, 3, 31), "timezone": "AoE"}


def upload(accuracy):
    return zipped({"predictions.csv": table(run_with(accuracy, GOLD)).encode()})


def download(*submissions):
    """Each is an id, an account, the day of its upload in March, and the run or its accuracy."""
    members = {}
    for number, account, day, run in submissions:
        name = f"{number}_{account}_PhaseId7_2027-03-{day:02}_15-30_run.zip"
        members[name] = run if isinstance(run, bytes) else upload(run)
    return zipped(members)


def listing(path, *submissions):
    """Each is an id, an account, when it was made, and its status."""
    rows = [(n, "run.zip", who, f"2027-{when}:15:30Z", status, "Evaluation") for n, who, when, status in submissions]
    return write(path, [("Submission ID", "File Name", "Owner", "Created When", "Status", "Phase"), *rows])


@pytest.mark.parametrize("ranking", [{"max_runs": 2}, {"run": "last"}])
@pytest.mark.parametrize("first_status", ["Finished", "Failed"])
def test_a_rerun_is_the_same_upload(make_task, ranking, first_status):
    runs = write("all.zip", download((1, "a", 10, 0.7), (2, "a", 10, 0.7), (3, "a", 12, 0.9), (4, "a", 10, 0.7)))
    made = [(1, "03-10T09", first_status), (2, "03-11T09", "Finished"), (3, "03-12T09", "Finished")]
    manifest = listing("list.csv", *((n, "a", *rest) for n, *rest in made), (4, "a", "04-20T09", "Finished"))
    board = sharedtask.leaderboard(make_task(ranking=ranking, phases=[MARCH]), runs, manifest=manifest)
    assert (standing(board), [row.file[0] for row in board.superseded]) == ([("a", 0.9)], ["1"])
    assert {each.reason for each in board.excluded} == {"a re-run of submission 1"}
    assert not any("official form" in note for note in board.notes)


def test_a_rerun_after_the_deadline_keeps_the_day_of_its_upload_and_the_teams_choice(make_task):
    task = make_task(phases=[MARCH], ranking={"run": "chosen"})
    runs = write("all.zip", download((3, "a", 12, 0.9), (4, "a", 10, 0.7), (5, "a", 10, 0.7)))
    made = [(3, "a", "03-12T09", "Finished"), (4, "a", "04-20T09", "Finished"), (5, "a", "04-21T09", "Finished")]
    manifest = listing("list.csv", *made)
    assert standing(sharedtask.leaderboard(task, runs, manifest=manifest)) == [("a", 0.9)]
    teams = {"account": ["a"], "team": ["Ann"], "chosen": [5]}
    assert standing(sharedtask.leaderboard(task, runs, manifest=manifest, teams=teams)) == [("Ann", 0.7)]
    teams["chosen"] = [6]
    assert "no submission with this id" in refusal(sharedtask.leaderboard, task, runs, manifest=manifest, teams=teams)


def test_a_download_may_be_several_zips_and_must_be_whole(make_task, cli):
    task = make_task(ranking={"max_runs": 1})
    write("runs/page one.zip", download((1, "a", 10, 0.7), (2, "b", 10, 0.8)))
    made = [(number, account, "03-10T09", "Finished") for number, account in enumerate("abc", 1)]
    listing("runs/list.csv", *made, (4, "d", "03-10T09", "Failed"))
    assert "lacks 1 finished submission: 3" in refusal(sharedtask.leaderboard, task, "runs")
    write("runs/more.zip", download((2, "b", 10, 0.8), (3, "c", 10, 0.9)))
    assert standing(sharedtask.leaderboard(task, "runs")) == [("c", 0.9), ("b", 0.8), ("a", 0.7)]
    assert "3 counted" in cli("leaderboard", "-t", task, "runs/page one.zip", "runs/more.zip").stdout
    listing("runs/list.csv", *made[:2])
    assert "list of submissions lacks 1" in refusal(sharedtask.leaderboard, task, "runs")


def test_the_list_of_teams_is_found_and_withdraws_whom_it_means(make_task):
    write("runs/all.zip", download((1, "ann", 10, 0.7), (2, "bob", 10, 0.8), (3, "zephyr", 10, 0.9)))
    write("runs/baselines/majority.csv", run_with(0.5, GOLD))
    rows = [("Team name", "Codabench username", "status"), ("Lab", "ann, bob", "")]
    write("runs/teams.csv", [*rows, ("Z", "zephir", "withdrawn")])
    assert "Did you mean 'zephyr'" in refusal(sharedtask.leaderboard, make_task(), "runs")
    write("runs/teams.csv", [*rows, ("Z", "zephyr", "withdrawn")])
    assert standing(sharedtask.leaderboard(make_task(), "runs")) == [("Lab", 0.8), ("majority", 0.5)]


def test_withdrawing_a_rerun_withdraws_the_upload(make_task):
    runs = write("all.zip", download((1, "a", 10, 0.9), (2, "a", 10, 0.9), (3, "a", 11, 0.7)))
    made = [(1, "a", "03-10T09", "Finished"), (2, "a", "03-12T09", "withdrawn"), (3, "a", "03-11T09", "Finished")]
    assert standing(sharedtask.leaderboard(make_task(), runs, manifest=listing("list.csv", *made))) == [("a", 0.7)]


def test_a_download_that_failed_stops_the_board(make_task):
    write("runs/1_a_PhaseId7_2027-03-10_15-30_run.zip", upload(0.7))
    write("runs/failed.txt", "2_b_PhaseId7_2027-03-10:15-30_run.zip (Failed to fetch)")
    assert "lacks 1 finished submission: 2" in refusal(sharedtask.leaderboard, make_task(), "runs")


def test_what_the_worker_unpacks_we_do(make_task):
    def packed(method, *accuracies):
        with zipfile.ZipFile(content := io.BytesIO(), "w", method) as archive, warnings.catch_warnings(action="ignore"):
            for accuracy in accuracies:
                archive.writestr("predictions.csv", table(run_with(accuracy, GOLD)))
        return content.getvalue()

    uploads = {
        "bzip": packed(zipfile.ZIP_BZIP2, 0.9),
        "lzma": packed(zipfile.ZIP_LZMA, 0.8),
        "twice": packed(zipfile.ZIP_STORED, 0.1, 0.7),
        "stub": b"#!/bin/sh\n" + upload(0.6),
        "nested": zipped({"a.zip": zipped({"b.zip": upload(0.5)})}),
    }
    runs = write("all.zip", download(*((n, name, 10, run) for n, (name, run) in enumerate(uploads.items()))))
    assert standing(sharedtask.leaderboard(make_task(), runs)) == list(
        zip(uploads, [0.9, 0.8, 0.7, 0.6, 0.5], strict=True)
    )


def test_the_daily_limit_goes_by_codabenchs_own_days(make_task):
    task = make_task(phases=[MARCH | {"max_runs_per_day": 1}])
    runs = write("all.zip", download((1, "a", 10, 0.7), (2, "a", 11, 0.9)))
    manifest = listing("list.csv", (1, "a", "03-10T23", "Finished"), (2, "a", "03-11T01", "Finished"))
    assert standing(sharedtask.leaderboard(task, runs, manifest=manifest)) == [("a", 0.9)]
