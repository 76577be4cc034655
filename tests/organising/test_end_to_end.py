"""A new task, from its gold file to the final board."""

import io
import json
import subprocess
import sys
import zipfile
from datetime import date, datetime
from pathlib import Path

import pytest
import yaml
from sklearn.metrics import f1_score

import sharedtask
from sharedtask.tasks.files import zipped
from tests.making import EXAMPLES, campaign, read_rows, refusal, task_file, task_of, write

REVIEWS = EXAMPLES / "reviews"
PHASES = '\n[[phases]]\nname = "Final"\nstart = 2027-01-01\nend = 2027-01-31\ntimezone = "AoE"\nmax_runs = 2\n'


def expected(run, part):
    gold = [row for row in read_rows(REVIEWS / "gold.csv") if row["part"] == part]
    answers = {row["id"]: row["label"] for row in read_rows(REVIEWS / f"runs/{run}.csv")}
    return pytest.approx(
        f1_score([row["label"] for row in gold], [answers[row["id"]] for row in gold], average="macro"), abs=1e-12
    )


def run_scorer(submission):
    """As a worker does it. Only the bundle's copy of the package can be imported, and only NumPy beside it."""
    zipfile.ZipFile(io.BytesIO(submission)).extractall("input/res/enclosing")
    write("input/res/metadata", "left by the worker")
    write("input/res/__MACOSX/._predictions.csv", "junk")
    blocked = "import sys; sys.modules.update(dict.fromkeys('click tabulate platformdirs jinja2 tomli_w tqdm'.split()))"
    script = f"{blocked}; sys.path.insert(0, 'bundle/scoring_program'); import score"
    return subprocess.run([sys.executable, "-c", script, "input", "output"], capture_output=True, text=True)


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
    Path("input").mkdir()
    Path("bundle", competition["tasks"][0]["reference_data"]).rename("input/ref")
    assert len(json.loads(Path("input/ref/gold.json").read_text())["labels"]) == 50  # The public part alone.
    failed = run_scorer(zipped({"predictions.csv": b"id,label\ng1,neutral\n"}))
    assert (failed.returncode, failed.stdout, Path("output").exists()) == (1, "", False)
    assert "149 ids of the 150 missing" in failed.stderr
    assert run_scorer(uploads["aurora"]).returncode == 0
    scores = json.loads(Path("output/scores.json").read_text())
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
    for part, options in [("public", []), ("private", ["--part", "private"])]:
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
        "another phase",
        "downloads that failed",
        "not in the download",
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


def test_each_phase_releases_only_its_own_split(here):
    for name in ("train", "dev", "test"):
        write(
            f"{name}.csv",
            [("id", "text", "label"), *((f"{name}{n}", f"text {n}", ["HOF", "NOT"][n % 2]) for n in range(9))],
        )
    phases = [
        {
            "name": "Practice",
            "start": date(2027, 1, 1),
            "end": datetime(2027, 7, 1, 18),
            "timezone": "Europe/Berlin",
            "split": "dev",
        },
        {"name": "Final", "start": date(2027, 7, 2), "timezone": "UTC"},
    ]
    task = task_file(
        "t.toml", phases=phases, splits={name: {"file": f"{name}.csv"} for name in ("train", "dev", "test")}
    )
    sharedtask.export_codabench(task)
    bundle = zipfile.ZipFile("bundle.zip")
    assert yaml.safe_load(bundle.read("competition.yaml"))["phases"][0]["end"] == "2027-07-01 16:00:00"
    headers = {
        name: bundle.read(name).split(b"\n")[0]
        for name in bundle.namelist()
        if name.endswith(".csv") and "sample" not in name
    }
    assert headers == {"starting_kit/dev.csv": b"id,text", "starting_kit/train.csv": b"id,text,label"}
    assert sorted(sharedtask.export_kit(task, phase="Final").to_dict()["files"])[-2:] == ["test.csv", "train.csv"]
    assert "own files" in refusal(sharedtask.export_kit, task, ".")
