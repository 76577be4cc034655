"""A new task, from its gold file to the final board."""

import json
import zipfile
from pathlib import Path

import pytest
import yaml
from sklearn.metrics import f1_score

import sharedtask
from sharedtask.core.files import zipped
from tests.making import EXAMPLES, campaign, read_rows, task_of, write
from tests.organising.worker import run_scorer

REVIEWS = EXAMPLES / "reviews"
PHASES = '\n[[phases]]\nname = "Final"\nstart = 2027-01-01\nend = 2027-01-31\ntimezone = "AoE"\nmax_runs = 2\n'


def expected(run, part):
    gold = [row for row in read_rows(REVIEWS / "gold.csv") if row["part"] == part]
    answers = {row["id"]: row["label"] for row in read_rows(REVIEWS / f"runs/{run}.csv")}
    return pytest.approx(
        f1_score([row["label"] for row in gold], [answers[row["id"]] for row in gold], average="macro"), abs=1e-12
    )


def test_the_same_score_at_every_step(here, cli):
    assert "Guessed" in cli("init", "task", "--gold", REVIEWS / "gold.csv", "--train", REVIEWS / "train.csv").stdout
    write("task/task.toml", Path("task/task.toml").read_text() + PHASES)
    assert "0 errors" in cli("check", "--task", "task").stdout
    assert cli("export", "kit", "--task", "task", "-o", "kit").exit_code == 0
    assert list(read_rows("kit/test.csv")[0]) == ["id", "text"]

    messy = write(
        "messy.txt", (REVIEWS / "runs/aurora.csv").read_text().replace(",", ";").replace("positive", "Positive")
    )
    assert cli("validate", "--task", "kit/task.toml", messy).exit_code == 0
    assert "not public" in cli("score", "--task", "kit/task.toml", messy).stderr
    uploads = {}
    for name, run in [("aurora", messy), ("dune", REVIEWS / "runs/dune.csv"), ("grove", REVIEWS / "runs/grove.csv")]:
        assert cli("pack", "--task", "kit", run, "-o", f"{name}.zip").exit_code == 0
        assert cli("validate", "--task", "kit", "--strict", f"{name}.zip").exit_code == 0
        uploads[name] = Path(f"{name}.zip").read_bytes()
    result = sharedtask.score("task", "aurora.zip")
    assert (result.score, result.parts["public"]["macro_f1"]) == (
        expected("aurora", "private"),
        expected("aurora", "public"),
    )

    assert cli("export", "codabench", "--task", "task").exit_code == 0
    zipfile.ZipFile("bundle.zip").extractall("bundle")
    competition = yaml.safe_load(Path("bundle/competition.yaml").read_text())
    assert {key: competition["phases"][0][key] for key in ("start", "end", "max_submissions")} == {
        "start": "2027-01-01 12:00:00",
        "end": "2027-02-01 11:59:59",
        "max_submissions": 2,
    }
    assert len(json.loads(Path("bundle/reference_data_0/gold.json").read_text())["labels"]) == 50  # The public part.
    failed = run_scorer(zipped({"predictions.csv": b"id,label\ng1,neutral\n"}))
    assert (failed.code, failed.stdout, failed.scores) == (1, "", None)
    assert "149 ids of the 150 missing" in failed.stderr
    scores = run_scorer(uploads["aurora"]).scores
    assert scores["macro_f1"] == expected("aurora", "public")
    assert list(scores) == [column["key"] for column in competition["leaderboards"][0]["columns"]]

    sent = [
        (9, "ann_a", "grove", "2027-01-05T10:00:00.5Z", "Finished", "Final"),
        (10, "ann_b", "aurora", "2027-01-06T10:00:00Z", "Failed", "Final"),
        (11, "ann_b", "dune", "2027-02-01T11:59:59.9Z", "Finished", "Final"),
        (12, "ann_a", "aurora", "2027-02-01T11:59:59.95Z", "Finished", "Final"),
        (13, "bo", "aurora", "2027-01-07T10:00:00Z", "Finished", "Final"),
        (14, "cy", "aurora", "2027-02-01T12:00:00Z", "Finished", "Final"),
        (15, "cy", "aurora", "2026-12-01T12:00:00Z", "Finished", "Practice"),
    ]
    members = {f"{n}_{who}_PhaseId7_{when[:10]}_00-00_my_run.zip": uploads[run] for n, who, run, when, *_ in sent}
    write("bulk_submissions.zip", zipped(members | {"failed.txt": b"16"}))
    listed = [(n, "my_run.zip", who, when, status, phase) for n, who, _, when, status, phase in sent]
    header = ("Submission ID", "File Name", "Owner", "Created When", "Status", "Phase")
    write("submissions.csv", [header, *listed, (16, "x.zip", "dee", "2027-01-09T10:00:00Z", "Finished", "Final")])
    write("teams.csv", [("account", "team"), ("ann_a", "Ann"), ("ANN_B", "Ann")])
    arguments = [
        "leaderboard",
        "--task",
        "task",
        "bulk_submissions.zip",
        "--manifest",
        "submissions.csv",
        "--teams",
        "teams.csv",
    ]
    assert "the download lacks 1 finished submission: 16" in cli(*arguments).stderr
    write("submissions.csv", [header, *listed, (16, "x.zip", "dee", "2027-01-09T10:00:00Z", "Withdrawn", "Final")])
    for part, options in [("public", []), ("private", ["--final"])]:
        assert cli(*arguments, *options, "-o", part).exit_code == 0
        board = json.loads(Path(part, "results.json").read_text())
        assert [(r["team"], r["score"]) for r in board["rows"]] == [
            ("bo", expected("aurora", part)),
            ("Ann", expected("dune", part)),
        ]
    assert [row["file"][:2] for row in board["superseded"]] == ["9_"]
    reasons = [
        "Failed",
        "over the limit",
        "after the deadline",
    ]
    assert all(reason in each["reason"] for reason, each in zip(reasons, board["excluded"], strict=True))
    assert "no hour" in cli(*arguments[:4]).stderr


def test_chosen_submissions_in_an_unpacked_download(here):
    files = campaign(here, {f"{n}_ann_PhaseId1_2027-01-01_{50 - n}-00_run.csv": 0.5 for n in (8, 9, 10)})
    teams = {"account": ["ann"], "team": ["Ann"], "chosen": [9]}
    assert (
        sharedtask.leaderboard(task_of(ranking={"run": "chosen"}), **files, teams=teams).rows[0].file.startswith("9_")
    )
    assert sharedtask.leaderboard(task_of(ranking={"run": "last"}), **files).rows[0].file.startswith("10_")
