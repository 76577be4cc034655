"""The outputs of the other commands of participants and organisers."""

import re
import shutil
import subprocess
import sys
import zipfile
from datetime import date
from pathlib import Path

import pytest

from tests.golden import synthetic
from tests.golden.comparing import assert_golden, files_under, listing, read, readable_json, transcript

DESIGNS = [synthetic.BINARY, synthetic.MULTILABEL, synthetic.ROC_AUC]
# Long open and never closing, so that no output depends on today.
OPEN_PHASE = {"name": "Evaluation", "start": date(2020, 3, 1), "timezone": "AoE", "feedback": "score"}
DATE = re.compile(r"\d{4}-\d\d-\d\d")


@pytest.fixture(params=DESIGNS, ids=lambda design: design.name)
def design(request, here):
    synthetic.write_data(request.param)
    synthetic.write_task(request.param, phases=[OPEN_PHASE])
    return request.param


def write_bad_run(design):
    """It has a repeated id, an unknown id, a value that cannot be read, and missing ids."""
    gold = synthetic.make_items(design, "test", synthetic.TEST_ITEMS)
    rows = synthetic.make_run(design, gold, "careless", 0.5)
    last_column = list(rows[0])[-1]
    rows[3]["id"] = rows[2]["id"]
    rows[5]["id"] = "stranger"
    rows[8][last_column] = "perhaps"
    synthetic.write_rows("bad.csv", rows[:-2])


def write_untidy_run():
    """Birch's run, backwards and with semicolons."""
    header, *rows = read("runs/birch.csv").splitlines(keepends=True)
    backwards = "".join([header, *reversed(rows)])
    Path("untidy.csv").write_text(backwards.replace(",", ";"), encoding="utf-8")


def run_scorer():
    """Score Birch's run with the unpacked bundle, in the folders that a Codabench worker makes."""
    shutil.copytree("bundle/reference_data_0", "input/ref")
    Path("input/res").mkdir()
    shutil.copy("runs/birch.csv", "input/res/predictions.csv")
    command = [sys.executable, "-E", "bundle/scoring_program/score.py", "input", "output"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return f"{done.stdout}--- stderr\n{done.stderr}"


def test_score(cli, design):
    outputs = {
        "text.txt": transcript(cli, "score --task task.toml runs/birch.csv"),
        "json.txt": transcript(cli, "score --task task.toml runs/birch.csv --format json"),
        "several.txt": transcript(cli, "score --task task.toml runs/birch.csv runs/dune.csv"),
    }
    assert_golden(f"{design.name}/score", outputs)


def test_compare(cli, design):
    command = "compare --task task.toml --resamples 200 runs/aurora.csv runs/birch.csv"
    outputs = {
        "two.txt": transcript(cli, command),
        "three.txt": transcript(cli, f"{command} runs/dune.csv"),
    }
    assert_golden(f"{design.name}/compare", outputs)


def test_validate(cli, design):
    write_bad_run(design)
    outputs = {
        "good.txt": transcript(cli, "validate --task task.toml runs/birch.csv"),
        "bad.txt": transcript(cli, "validate --task task.toml bad.csv", exit_code=1),
    }
    assert_golden(f"{design.name}/validate", outputs)


def test_pack(cli, design):
    write_untidy_run()
    outputs = {"terminal.txt": transcript(cli, "pack --task task.toml untidy.csv -o submission.zip")}
    with zipfile.ZipFile("submission.zip") as archive:
        for name in archive.namelist():
            outputs[name] = archive.read(name).decode()
    assert_golden(f"{design.name}/pack", outputs)


def test_check(cli, design):
    outputs = {"terminal.txt": transcript(cli, "check --task task.toml")}
    assert_golden(f"{design.name}/check", outputs)


def test_init(cli, design):
    command = f"init drafted --gold data/test.csv --train data/train.csv --metric {design.metric}"
    if design.kind == "binary":
        command += f" --positive {design.labels[0]}"
    outputs = {"terminal.txt": transcript(cli, command)}
    outputs["files.txt"] = listing(files_under("drafted"))
    outputs["task.toml"] = DATE.sub("<date>", read("drafted/task.toml"))  # Its example phase is next year.
    assert_golden(f"{design.name}/init", outputs)


def test_export_kit(cli, design):
    outputs = {"terminal.txt": transcript(cli, "export kit --task task.toml -o kit")}
    outputs["files.txt"] = listing(files_under("kit"))
    for name in ("README.md", "sample_run.csv", "task.toml"):
        outputs[name] = read(f"kit/{name}")
    assert_golden(f"{design.name}/kit", outputs)


def test_export_codabench(cli, design):
    outputs = {"terminal.txt": transcript(cli, "export codabench --task task.toml -o bundle.zip")}
    shutil.unpack_archive("bundle.zip", "bundle")
    not_source = [name for name in files_under("bundle") if not name.startswith("scoring_program/")]
    outputs["files.txt"] = listing(not_source)
    outputs["competition.yaml"] = read("bundle/competition.yaml")
    outputs["scorer.txt"] = run_scorer()
    outputs["scores.json"] = readable_json(read("output/scores.json"))
    assert_golden(f"{design.name}/codabench", outputs)
