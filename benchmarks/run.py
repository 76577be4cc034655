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
from typing import NamedTuple

from tabulate import tabulate

from benchmarks.cases import CASES, NO_INPUT, Case
from benchmarks.inputs import Shape, write_inputs

HERE = Path(__file__).resolve().parent
CLI = [sys.executable, str(HERE.parent / "cli.py")]
PEERS_SCRIPT = str(HERE / "peers.py")
MOST_ROUNDS = 9
SECONDS_FOR_ROUNDS = 10
HEADER = ("Verb", "Input", "Command, s", "Peak, MB", "API, s", "Peers")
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
# The next two jobs are timed after this, on the input of PRODUCT_SHAPE.
PRODUCT_SETUP = """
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
INFERENCE = "infer(AVERAGES['macro_f1'], runs, None, Settings())"
BARE_PRODUCT = "masks @ counts"
PRODUCT_SHAPE = Shape(50_000, labels=20, runs=50)


class Cost(NamedTuple):
    """A command's time, and its peak memory."""

    seconds: float
    megabytes: float


def once(command: list[str], folder: Path, *, reported: bool = False) -> Cost:
    """Run a command. With `reported`, the seconds are those that it prints."""
    environment = os.environ | {"SHAREDTASK_DATA": str(folder / ".data"), "PYTHONPATH": str(HERE.parent)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode, as the peers do.
    measuring = [sys.executable, "-c", MEASURE, *command]
    done = subprocess.run(measuring, cwd=folder, env=environment, stdout=subprocess.PIPE, check=True)
    seconds, megabytes, *printed = done.stdout.split()
    if reported:
        seconds = printed[0]
    return Cost(float(seconds), float(megabytes))


def script_seconds(script: str, folder: Path) -> float:
    """The seconds that a Python script prints."""
    return once([sys.executable, "-c", script], folder, reported=True).seconds


def api_seconds(call: str, folder: Path) -> float:
    """What a call costs once its modules are loaded."""
    return script_seconds(API.format(call), folder)


def side_by_side(commands: list[list[str]], folder: Path) -> list[Cost]:
    """Each command's median time and highest peak, over rounds in which they take turns."""
    rounds = []
    start = time.monotonic()
    while len(rounds) < MOST_ROUNDS and time.monotonic() - start < SECONDS_FOR_ROUNDS:
        rounds.append([once(command, folder) for command in commands])
    summaries = []
    for costs in zip(*rounds, strict=True):
        seconds = statistics.median(cost.seconds for cost in costs)
        megabytes = max(cost.megabytes for cost in costs)
        summaries.append(Cost(seconds, megabytes))
    return summaries


def timed(case: Case, folder: Path, peers_python: str | None) -> list[object]:
    """A case's row of the table."""
    run = f"runs/run0.{case.shape.form}"
    command = [*CLI, *case.command.replace("RUN", run).split()]
    peers = {}
    if peers_python:
        runs = run if case.verb == "score" else "runs"
        peers = {name: [peers_python, PEERS_SCRIPT, name, "gold.csv", runs] for name in case.peers}
    ours, theirs = costs_beside_peers(command, peers, folder)
    api = None
    if case.call:
        api = api_seconds(case.call.replace("RUN", run), folder)
    shape = "" if case.shape == NO_INPUT else str(case.shape)
    return [f"`{case.verb}`", shape, *ours, api, peers_text(theirs, ours)]


def costs_beside_peers(command: list[str], peers: dict[str, list[str]], folder: Path) -> tuple[Cost, dict[str, Cost]]:
    """The pandas script is quick enough to take turns with ours. Each other peer runs once, and times itself."""
    theirs = {}
    if "pandas" in peers:
        ours, theirs["pandas"] = side_by_side([command, peers["pandas"]], folder)
    else:
        [ours] = side_by_side([command], folder)
    for name, peer in peers.items():
        if name != "pandas":
            theirs[name] = once(peer, folder, reported=True)
    return ours, theirs


def peers_text(peers: dict[str, Cost], ours: Cost) -> str:
    """Each peer's cost, and how many times as long as ours it takes."""
    texts = []
    for name, cost in peers.items():
        decimals = 2 if cost.seconds < 100 else 0
        times = cost.seconds / ours.seconds
        texts.append(f"{name} {cost.seconds:,.{decimals}f} s, {cost.megabytes:,.0f} MB ({times:,.1f}x)")
    return "; ".join(texts)


def urduthreat(corpora: Path, folder: Path, peers_python: str) -> list[list[object]]:
    """The rows for `score` and `reproduce` on a real task's files."""
    task = "urduthreat-threat"
    data = corpora.resolve() / "urduthreat/urdu_threat_lang_task"
    gold = str(data / "test_answ_and_split.csv")
    run = str(data / "submission_template.csv")
    once([*CLI, "data", "import", "-t", task, str(data)], folder)
    peers = {"pandas": [peers_python, PEERS_SCRIPT, "pandas", gold, run]}
    scoring, theirs = costs_beside_peers([*CLI, "score", "-t", task, run], peers, folder)
    scoring_api = api_seconds(f"score({task!r}, {run!r})", folder)
    reproducing = once([*CLI, "reproduce", "-t", task], folder)
    reproducing_api = api_seconds(f"reproduce({task!r})", folder)
    return [
        ["`score`", "UrduThreat B, the real files", *scoring, scoring_api, peers_text(theirs, scoring)],
        ["`reproduce`", "UrduThreat B, the real files", *reproducing, reproducing_api, ""],
    ]


def all_pairs_against_one_product(folder: Path) -> str:
    """All of the inference, against the bare product of resamples x items by items x (runs x 2 counts x labels)."""
    report = "\nprint(time.perf_counter() - start)"
    ours = script_seconds(PRODUCT_SETUP + INFERENCE + report, folder)
    bare = script_seconds(PRODUCT_SETUP + BARE_PRODUCT + report, folder)
    return f"All pairs at {PRODUCT_SHAPE}: {ours:.1f} s. One float32 product: {bare:.1f} s."


def parse_options() -> argparse.Namespace:
    """The command line's options."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--peers", type=os.path.abspath, help="a Python with CompStats, PyEvALL, pandas, openpyxl and scikit-learn"
    )
    parser.add_argument("--corpora", type=Path, help="a folder that holds the UrduThreat download as urduthreat/")
    parser.add_argument("--only", default="", help="only the cases whose command and shape hold this text")
    parser.add_argument("--seed", type=int, default=int(time.time()), help="of the inputs; new each time by default")
    return parser.parse_args()


def table_rows(options: argparse.Namespace, scratch: Path) -> list[list[object]]:
    """Time the chosen cases. Those of one shape share a folder, so `diff` finds the site that `leaderboard` wrote."""
    rows = []
    if options.corpora and options.peers:
        rows += urduthreat(options.corpora, scratch, options.peers)
    for case in CASES:
        if options.only not in f"{case.command} {case.shape}":
            continue
        folder = scratch / str(case.shape)
        if not folder.exists():
            write_inputs(case.shape, folder, options.seed)
        row = timed(case, folder, options.peers)
        print(*row, file=sys.stderr)
        rows.append(row)
    return rows


def main() -> None:
    """Print the table as Markdown, and each row on standard error as soon as it is measured."""
    options = parse_options()
    with tempfile.TemporaryDirectory() as scratch:
        rows = table_rows(options, Path(scratch))
        print(tabulate(rows, HEADER, "github", floatfmt=("", "", ".2f", ".0f", ".3f", "")))
        if options.only in "product":
            print(f"\n{all_pairs_against_one_product(Path(scratch))}")


if __name__ == "__main__":
    main()
