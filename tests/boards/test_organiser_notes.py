"""The doubts that a board raises with its organiser, and that it raises none without cause."""

import json
from datetime import date
from pathlib import Path

import pytest

import sharedtask
from tests.making import by_id, columns, run_with, shuffled_labels, task_of, write

GOLD = by_id(shuffled_labels(40))
TASK = {"kind": "binary", "labels": ["HOF", "NOT"], "metric": "accuracy"}


def notes_of(task, **options):
    board = sharedtask.leaderboard(task, "runs", gold=GOLD, **options)
    return tuple(note for note in board.notes if note != "used manifest.csv as the manifest")


def notes_on(files, teams=None, **options):
    """With `teams`, the folder has a manifest."""
    for file in files:
        write(f"runs/{file}", run_with(0.75, GOLD))
    if teams:
        write("runs/manifest.csv", columns(file=files, team=teams))
    return notes_of(task_of(**TASK), **options)


@pytest.mark.parametrize("files", [["ada.csv"], ["ada.csv", "bea.csv"]])
def test_a_plain_campaign_has_no_notes(here, files):
    assert notes_on(files) == ()


def test_a_folder_of_one_teams_runs_is_pointed_out_unless_a_manifest_says_so(here):
    files = ["ada.csv", "ada_run2.csv"]
    assert notes_on(files) == ("all 2 runs belong to one team, ada, by their folder or names",)
    assert notes_on(files, ["ada", "ada"]) == ()


@pytest.mark.parametrize("teams", [None, ["aurora-lab", "aurora_lab", "borealis"]])
def test_teams_with_nearly_one_name_are_pointed_out_unless_every_run_is_ranked(here, teams):
    files = ["aurora-lab/run1.csv", "aurora_lab/run1.csv", "borealis/run1.csv"]
    (note,) = notes_on(files, teams)
    assert note.startswith("these count as different teams: aurora-lab and aurora_lab.")
    assert notes_on(files, teams, all_runs=True) == ()


@pytest.mark.parametrize(("items", "notes"), [(19, 0), (20, 1)])
def test_a_perfect_run_is_doubted_from_twenty_items_on(items, notes):
    gold = by_id((["HOF", "NOT"] * 10)[:items])
    board = sharedtask.leaderboard(task_of(**TASK), {"ada": gold}, gold=gold)
    assert board.notes == ("right on every item, so make sure that it is not the gold: ada",) * notes


def test_a_copy_of_the_gold_is_not_named_on_the_site(here):
    write("runs/ada.csv", run_with(0.75, GOLD))
    write("runs/test_labels.csv", run_with(1, GOLD))
    board = sharedtask.leaderboard(task_of(**TASK), "runs", gold=GOLD, output="site")
    assert [(each.file, each.reason) for each in board.excluded] == [("test_labels.csv", "a copy of the gold file")]
    assert json.loads(Path("site/results.json").read_bytes())["excluded"] == []


def test_the_zone_that_was_assumed_for_a_time_is_named(here):
    phases = [{"name": "Evaluation", "start": date(2020, 3, 1), "timezone": "AoE"}]
    write("runs/ada.csv", run_with(0.75, GOLD))

    def notes(time, **options):
        write("runs/manifest.csv", columns(file=["ada.csv"], team=["ada"], submitted=[time]))
        return notes_of(task_of(**TASK, phases=phases), **options)

    assumed = "times with no offset were read in the phase's zone, AoE; timezone= names another"
    assert notes("2020-03-10 10:00") == (assumed,)
    assert notes("2020-03-10 10:00", timezone="UTC") == ()
    assert notes("2020-03-10 10:00Z") == ()
