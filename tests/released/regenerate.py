"""Have release 0.1.0 write the fixtures again. From the root of a clone: python -m tests.released.regenerate"""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.golden import synthetic
from tests.released.store import store_folder_name

COMMIT = "e6e54e5"
ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "tests" / "released" / "0.1.0"
DESIGNS = [synthetic.BINARY, synthetic.GROUPED, synthetic.MULTILABEL, synthetic.ROC_AUC]
UNUSED_TEAMS = ("comet", "ember")


def check_out(folder):
    folder.mkdir()
    archive = subprocess.run(["git", "archive", COMMIT], cwd=ROOT, check=True, stdout=subprocess.PIPE)
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)


def run_release(release, command):
    environment = os.environ | {"SHAREDTASK_DATA": str(Path("store").resolve())}
    arguments = [sys.executable, release / "cli.py", *command.split()]
    done = subprocess.run(arguments, env=environment, check=True, stdout=subprocess.PIPE)
    return done.stdout


def write_fixture(release, design):
    """The working folder is empty, and is thrown away afterwards."""
    synthetic.write_data(design)
    for team in UNUSED_TEAMS:
        Path(f"runs/{team}.csv").unlink()
    task_file = Path(design.name, "task.toml")
    run_release(release, f"init {design.name} --gold data/test.csv --train data/train.csv --metric {design.metric}")
    run_release(release, f"data import --task {task_file} {design.name}")
    Path(design.name, "data").rename("imported")  # From here on, the store is the only source.
    run_release(release, f"leaderboard --task {task_file} runs -o site --resamples 200")
    scores = run_release(release, f"score --task {task_file} runs/birch.csv --format json")

    target = FIXTURES / design.name
    store = Path("store", store_folder_name(design.name, task_file))
    shutil.copytree("runs", target / "runs")
    shutil.copytree("imported", target / "imported")
    shutil.copytree(store, target / "store")
    shutil.copy(task_file, target)
    shutil.copy("site/results.json", target)
    (target / "score.json").write_bytes(scores)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        release = Path(scratch, "release")
        check_out(release)
        for design in DESIGNS:
            shutil.rmtree(FIXTURES / design.name, ignore_errors=True)
            folder = Path(scratch, design.name)
            folder.mkdir()
            with contextlib.chdir(folder):
                write_fixture(release, design)


if __name__ == "__main__":
    main()
