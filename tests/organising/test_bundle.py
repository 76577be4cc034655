"""What a Codabench bundle asks the platform to do."""

import io
import json
import os
import subprocess
import zipfile
from datetime import datetime
from pathlib import Path

import pytest
import yaml
from PIL import Image

import sharedtask
from sharedtask.core.files import zipped
from tests.making import columns, files_in, phase, refusal, shuffled_labels, table, task_file, write
from tests.organising.worker import run_scorer

IDS = [f"i{n}" for n in range(40)]
LABELS = shuffled_labels(40)


def make_task(**keys):
    for seed, name in enumerate(["test", "dev", "train"]):
        ids = IDS if name == "test" else [f"{name}{n}" for n in range(40)]
        write(f"{name}.csv", columns(id=ids, text=[f"about {i}" for i in ids], label=shuffled_labels(40, seed=seed)))
    splits = {name: {"file": f"{name}.csv"} for name in ("train", "dev", "test")}
    return task_file("t.toml", **{"metric": "accuracy", "splits": splits} | keys)


def export(task, **options):
    sharedtask.export_codabench(task, **options)
    zipfile.ZipFile("bundle.zip").extractall("bundle")
    return yaml.safe_load(Path("bundle/competition.yaml").read_text())


def upload(wrong):
    return zipped({"predictions.csv": table(columns(id=IDS, label=["NA"] * wrong + LABELS[wrong:])).encode()})


def test_a_phase_is_blind_unless_it_has_a_private_part_or_asks_for_scores(here):
    phases = [phase("Dev", -9, 5, split="dev"), phase("Final", 7, 9), phase("After", 11, feedback="score")]
    competition = export(make_task(phases=phases))
    assert [each["tasks"] for each in competition["phases"]] == [[0], [1], [2]]
    assert [each.get("hide_score_output") for each in competition["phases"]] == [None, True, None]
    assert [column["key"] for column in competition["leaderboards"][0]["columns"]] == ["accuracy", "valid"]
    assert run_scorer(upload(4), stage=1) == run_scorer(upload(30), stage=1) == (0, "", "", {"valid": 1})
    assert "39 ids of the 40 missing" in run_scorer(zipped({"a.csv": b"id,label\ni0,HOF"}), stage=1).stderr
    assert not any(b'"labels": [' in content for content in files_in("bundle/reference_data_1").values())
    assert run_scorer(upload(4), stage=2).scores == {"accuracy": 0.9}


def test_only_the_open_or_next_phase_is_released(here):
    final = {"name": "Final", "start": datetime(2099, 7, 1, 18), "timezone": "Europe/Berlin"}
    task = make_task(phases=[phase("Dev", 2, 5, split="dev"), final])
    competition = export(task)
    assert competition["phases"][1]["start"] == "2099-07-01 16:00:00"
    assert ["starting_kit" in each for each in competition["phases"]] == [True, False]
    sharedtask.export_kit(task, "kit")
    for folder in ("kit", "bundle/starting_kit"):
        headers = {name: data.split(b"\n")[0] for name, data in files_in(folder).items() if name.endswith(".csv")}
        assert headers == {"dev.csv": b"id,text", "train.csv": b"id,text,label", "sample_run.csv": b"id,label"}
    assert "Keep it until then" in sharedtask.export_kit(task, phase="Final").render()
    sharedtask.export_kit(make_task(phases=[phase("Dev", -9, -2, split="dev"), final]), "kit")
    assert sorted(path.name for path in Path("kit").glob("*.csv")) == ["sample_run.csv", "test.csv", "train.csv"]


@pytest.mark.parametrize(("rule", "counts"), [("best", 1), ("last", 2)])
@pytest.mark.parametrize("keys", [{}, {"kind": "multilabel", "metric": "hamming_loss", "format": {"label": "label"}}])
def test_codabench_would_count_the_run_that_we_do(here, rule, counts, keys):
    task = make_task(phases=[phase("Final", -1, feedback="score")], ranking={"run": rule}, **keys)
    [board] = export(task)["leaderboards"]
    uploads = [upload(wrong) for wrong in (20, 4, 10)]
    first = board["columns"][0]
    scores = [run_scorer(each).scores[first["key"]] for each in uploads]
    ordered = sorted(range(3), key=scores.__getitem__, reverse=first["sorting"] == "desc")
    theirs = {"Force_Best": ordered[0], "Force_Last": 2}[board["submission_rule"]]
    for number, content in enumerate(uploads):
        write(f"runs/{number}_a_PhaseId1_2099-01-01_00-0{number}_run.zip", content)
    [ours] = sharedtask.leaderboard(task, "runs").rows
    assert (first["index"], ordered, theirs) == (0, [1, 2, 0], counts)
    assert (ours.file[0], ours.score) == (str(counts), scores[counts])


def test_the_logo_is_an_image_that_codabench_takes(here):
    task, image = make_task(), io.BytesIO()
    Image.new("RGB", (50, 50)).save(image, format="JPEG")
    assert export(task, logo=write("misnamed.png", image.getvalue()))["image"] == "logo.jpeg"
    assert Image.open(Path("bundle", export(task)["image"])).format == "PNG"
    for content in (b"<svg></svg>", image.getvalue()[:-30]):
        assert "JPEG, PNG, GIF or WebP" in refusal(sharedtask.export_codabench, task, logo=write("logo.png", content))


@pytest.mark.skipif("SHAREDTASK_WORKER_PYTHON" not in os.environ, reason="CI makes this environment")
def test_the_worker_has_numpy_1_26_and_nothing_else():
    code = "import json, importlib.metadata as m; print(json.dumps({d.name: d.version for d in m.distributions()}))"
    printed = subprocess.check_output([os.environ["SHAREDTASK_WORKER_PYTHON"], "-I", "-c", code])
    assert json.loads(printed) == {"numpy": "1.26.4"}
