"""Time and peak memory of every verb, beside its peers.

python -m benchmarks.run [--peers PYTHON] [--corpora FOLDER] [--only TEXT] [--seed N]
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tabulate import tabulate

from benchmarks.cases import CASES, Case
from benchmarks.inputs import Shape, write_campaign

HERE = Path(__file__).resolve().parent
CLI = [sys.executable, str(HERE.parent / "cli.py")]
# A small go-between, because a child's peak memory is never less than that of the process that forked it.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
done = subprocess.run(sys.argv[1:], capture_output=True, text=True)
megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
print(time.perf_counter() - start, megabytes, *done.stdout.split()[-1:])
sys.exit(done.stderr if done.returncode else 0)
"""
# The first call loads the modules, so the second shows what a call costs in a notebook or a training loop.
API = """
import time, sharedtask
sharedtask.{0}
start = time.perf_counter()
sharedtask.{0}
print(time.perf_counter() - start)
"""


def once(command: list[str], folder: Path, *, reported: bool = False) -> tuple[float, float]:
    """Seconds and megabytes. With `reported`, the seconds are those that the command prints."""
    environment = os.environ | {"SHAREDTASK_DATA": str(folder / ".data"), "PYTHONPATH": str(HERE.parent)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode, as the peers do.
    done = subprocess.run(
        [sys.executable, "-c", MEASURE, *command], cwd=folder, env=environment, stdout=subprocess.PIPE, check=True
    )
    seconds, megabytes, *printed = done.stdout.split()
    return float(printed[0] if reported else seconds), float(megabytes)


def side_by_side(commands: list[list[str]], folder: Path) -> list[tuple[float, float]]:
    """The median of each command over rounds in which they take turns: at most 9, and for about 10 seconds."""
    rounds, start = [], time.monotonic()
    while len(rounds) < 9 and time.monotonic() - start < 10:
        rounds.append([once(command, folder) for command in commands])
    return [(statistics.median(t for t, _ in each), max(m for _, m in each)) for each in zip(*rounds, strict=True)]


def timed(case: Case, folder: Path, peers: str | None) -> list[object]:
    run = f"runs/run0.{case.shape.form}"
    given = ["gold.csv", run if case.command.startswith("score") else "runs"]
    others = {name: [peers, str(HERE / "peers.py"), name, *given] for name in case.peers if peers}
    whole = [others.pop("pandas")] if "pandas" in others else []
    (seconds, megabytes), *script = side_by_side([[*CLI, *case.command.replace("RUN", run).split()], *whole], folder)
    theirs = dict(zip(["pandas"], script, strict=False)) | {
        name: once(command, folder, reported=True) for name, command in others.items()
    }
    api = (
        once([sys.executable, "-c", API.format(case.call.replace("RUN", run))], folder, reported=True)[0]
        if case.call
        else None
    )
    verb = " ".join(case.command.split()[: 2 if case.command.startswith(("data", "export")) else 1])
    return [f"`{verb}`", case.shape if case.shape.items > 10 else "", seconds, megabytes, api, beside(theirs, seconds)]


def beside(peers: dict[str, tuple[float, float]], ours: float) -> str:
    return "; ".join(
        f"{name} {seconds:,.{2 if seconds < 100 else 0}f} s, {size:,.0f} MB ({seconds / ours:,.1f}x)"
        for name, (seconds, size) in peers.items()
    )


def urduthreat(corpora: Path, folder: Path, peers: str) -> list[list[object]]:
    data = corpora.resolve() / "urduthreat/urdu_threat_lang_task"
    gold, run = str(data / "test_answ_and_split.csv"), str(data / "submission_template.csv")
    once([*CLI, "data", "import", "-t", "urduthreat-threat", str(data)], folder)
    commands = [[*CLI, "score", "-t", "urduthreat-threat", run], [peers, str(HERE / "peers.py"), "pandas", gold, run]]
    ours, script = side_by_side(commands, folder)
    api = once([sys.executable, "-c", API.format(f"score('urduthreat-threat', {run!r})")], folder, reported=True)[0]
    claims = once([*CLI, "reproduce", "-t", "urduthreat-threat"], folder)
    claims_api = once([sys.executable, "-c", API.format("reproduce('urduthreat-threat')")], folder, reported=True)[0]
    return [
        ["`score`", "UrduThreat B, the real files", *ours, api, beside({"pandas": script}, ours[0])],
        ["`reproduce`", "UrduThreat B, the real files", *claims, claims_api, ""],
    ]


def all_pairs_against_one_product(folder: Path) -> str:
    """All of the inference, against the bare product of resamples x items by items x (runs x 2 counts x labels)."""
    script = """
import time, numpy as np
from sharedtask.tasks.kinds.classification.counts import OneLabelCounts
from sharedtask.tasks.kinds.classification.metrics import AVERAGES
from sharedtask.evaluator.settings import Settings
from sharedtask.evaluator.stats.inference import infer
draw = np.random.default_rng()
gold = np.sort(draw.integers(20, size=50_000))
answers = np.where(draw.random((50, 50_000)) < 0.55, gold, draw.integers(20, size=(50, 50_000)))
runs = [OneLabelCounts(gold, run, 20) for run in answers]
masks, counts = np.ones((10_000, 50_000), np.float32), np.ones((50_000, 50 * 2 * 20), np.float32)
start = time.perf_counter()
"""
    jobs = ["infer(AVERAGES['macro_f1'], runs, None, Settings())", "masks @ counts"]
    ours, bare = (
        once([sys.executable, "-c", f"{script}{job}\nprint(time.perf_counter() - start)"], folder, reported=True)[0]
        for job in jobs
    )
    return f"All pairs at {Shape(50_000, 20, 50)}: {ours:.1f} s. One float32 product: {bare:.1f} s."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--peers", type=os.path.abspath, help="a Python with CompStats, PyEvALL, pandas, openpyxl and scikit-learn"
    )
    parser.add_argument("--corpora", type=Path, help="a folder that holds the UrduThreat download as urduthreat/")
    parser.add_argument("--only", default="", help="only the cases whose command and shape hold this text")
    parser.add_argument("--seed", type=int, default=int(time.time()), help="of the inputs; new each time by default")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        rows = urduthreat(options.corpora, Path(scratch), options.peers) if options.corpora and options.peers else []
        for case in (case for case in CASES if options.only in f"{case.command} {case.shape}"):
            if not (folder := Path(scratch, str(case.shape))).exists():
                write_campaign(case.shape, folder, options.seed)
            rows.append(timed(case, folder, options.peers))
            print(*rows[-1], file=sys.stderr)
        header = ["Verb", "Input", "Command, s", "Peak, MB", "API, s", "Peers"]
        print(tabulate(rows, header, "github", floatfmt=("", "", ".2f", ".0f", ".3f", "")))
        if options.only in "product":
            print(f"\n{all_pairs_against_one_product(Path(scratch))}")


if __name__ == "__main__":
    main()
