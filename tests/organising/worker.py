"""Running a bundle's scorer as a Codabench worker does."""

import io
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import NamedTuple

from tests.making import write

ABSENT = "click tabulate platformdirs jinja2 tomli_w tqdm filelock dateutil"


class Scoring(NamedTuple):
    """All that a participant can see."""

    code: int
    stdout: str
    stderr: str
    scores: dict | None


def run_scorer(submission, stage=0):
    """With the bundle unpacked in bundle/. CI names a Python that has NumPy 1.26 and nothing else."""
    for folder in ("input", "output"):
        shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(f"bundle/reference_data_{stage}", "input/ref")
    zipfile.ZipFile(io.BytesIO(submission)).extractall("input/res/enclosing")
    write("input/res/metadata", "left by the worker")
    write("input/res/__MACOSX/._predictions.csv", "junk")
    python = os.environ.get("SHAREDTASK_WORKER_PYTHON", sys.executable)
    blocked = f"import sys; sys.modules.update(dict.fromkeys({ABSENT.split()}))"
    script = f"{blocked}; sys.path.insert(0, 'bundle/scoring_program'); import score"
    done = subprocess.run([python, "-I", "-c", script, "input", "output"], capture_output=True, text=True)
    written = sorted(Path().glob("output/*"))
    assert [path.name for path in written] in ([], ["scores.json"])
    return Scoring(done.returncode, done.stdout, done.stderr, json.loads(written[0].read_text()) if written else None)
