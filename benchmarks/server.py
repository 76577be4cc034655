"""The server under a bounded load on loopback. It needs Linux, for the memory.

python -m benchmarks.server [--teams N] [--runs N] [--seed N]
"""

import argparse
import http.client
import re
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np
from tabulate import tabulate

from benchmarks.run import CLI
from sharedtask.server.state import State, open_state
lazy from sharedtask.server.records.models import Results, Version
lazy from sharedtask.server.records.secrets import new_token
lazy from sharedtask.server.records.teams import add_approved

ITEMS = 4_000
LABELS = np.array(["HOF", "NOT", "PRFN"])
CLIENTS = 32
SAMPLES = 100
TASK = """
name = "load"
kind = "multiclass"
labels = ["HOF", "NOT", "PRFN"]
metric = "macro_f1"
splits.test = { file = "gold.csv", part = "part" }
ranking.run = "last"  # So every upload changes the board.
phases = [{ name = "Evaluation", start = 2020-01-01T00:00:00Z, max_runs = 100000 }]
"""
START = b'--x\r\nContent-Disposition: form-data; name="file"; filename="run.csv"\r\n\r\nid,label\n'
END = b"\r\n--x--\r\n"


class Load:
    """A synthetic task, its teams, and a server for it."""

    def __init__(self, folder: Path, teams: int, seed: int | None) -> None:
        self.folder = folder
        self.draw = np.random.default_rng(seed)
        self.ids = self.draw.choice(10**12, ITEMS, replace=False).astype(str)
        self.gold = self.draw.integers(len(LABELS), size=ITEMS)
        self.parts = self.draw.choice(["public", "private"], ITEMS)
        self.lines = np.array([[f"{item},{label}\n".encode() for label in LABELS] for item in self.ids], object)
        self.write_gold()
        (folder / "task.toml").write_text(TASK)
        open_state(State.of(folder, None, None), create=True)
        self.tokens = [new_token(add_approved("the benchmark", f"team {number}")) for number in range(teams)]
        self.process = subprocess.Popen(
            [*CLI, "serve", "--task", folder, "--port", "0"], stdout=subprocess.PIPE, text=True
        )
        serving = next(line for line in self.process.stdout if line.startswith("Serving"))
        self.port = int(re.search(r":(\d+)/", serving)[1])
        self.peak = 0.0
        threading.Thread(target=self._watch_memory, daemon=True).start()

    def write_gold(self) -> None:
        rows = zip(self.ids, LABELS[self.gold], self.parts, strict=True)
        (self.folder / "gold.csv").write_text("id,label,part\n" + "".join(",".join(row) + "\n" for row in rows))

    def _watch_memory(self) -> None:
        """The server and its workers together."""
        while self.process.poll() is None:
            with suppress(OSError, TypeError):
                lists = Path(f"/proc/{self.process.pid}/task").glob("*/children")
                processes = [self.process.pid, *(child for each in lists for child in each.read_text().split())]
                sizes = [
                    re.search(r"\nPss: +(\d+)", Path(f"/proc/{each}/smaps_rollup").read_text()) for each in processes
                ]
                self.peak = max(self.peak, sum(int(size[1]) for size in sizes) / 1024)
            time.sleep(0.1)

    def request(self, path: str, body: bytes | None = None, token: str = "") -> tuple[float, int, bytes]:
        """The milliseconds, the status and the reply."""
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "multipart/form-data; boundary=x"}
        start = time.perf_counter()
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request("POST" if body else "GET", path, body, headers)
        response = connection.getresponse()
        content = response.read()
        connection.close()
        return 1000 * (time.perf_counter() - start), response.status, content

    def upload(self, number: int) -> tuple[float, int]:
        """A new run with its rows shuffled, from the next team."""
        answers = np.where(
            self.draw.random(ITEMS) < self.draw.uniform(0.3, 0.7),
            self.gold,
            self.draw.integers(len(LABELS), size=ITEMS),
        )
        rows = self.draw.permutation(ITEMS)
        body = START + b"".join(self.lines[rows, answers[rows]]) + END
        return self.request("/api/tasks/load/runs", body, self.tokens[number % len(self.tokens)])[:2]

    def is_tested(self) -> bool:
        return b"tests_pending" not in self.request("/api/tasks/load/board")[2]


def spread(milliseconds: list[float]) -> str:
    return f"median {statistics.median(milliseconds):.0f} ms, 95% within {np.quantile(milliseconds, 0.95):.0f} ms"


def seconds_until(condition: Callable[[], bool]) -> str:
    start = time.perf_counter()
    while not condition():
        time.sleep(0.25)
    return f"{time.perf_counter() - start:.1f} s"


def measure(load: Load, runs: int) -> list[tuple[str, str]]:
    rows = [("One upload at a time", spread([load.upload(number)[0] for number in range(SAMPLES)]))]
    start = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        statuses = [status for _, status in pool.map(load.upload, range(SAMPLES, runs))]
    rate = len(statuses) / (time.perf_counter() - start)
    rows.append((f"{CLIENTS} clients", f"{rate:.0f} uploads a second, {len(statuses) - statuses.count(201)} errors"))
    rows.append(
        ("Uploads while the tests are recomputed", spread([load.upload(number)[0] for number in range(SAMPLES)]))
    )
    addresses = {"page": "/board/", "JSON": "/api/tasks/load/board"}
    for name, path in addresses.items():
        times = []
        for number in range(SAMPLES):
            load.upload(number)
            times.append(load.request(path)[0])
        rows.append((f"The board's {name}, just after an upload", spread(times)))
    seconds_until(load.is_tested)
    for name, path in addresses.items():
        rows.append((f"The board's {name}, with its tests", spread([load.request(path)[0] for _ in range(SAMPLES)])))
    load.upload(0)
    rows.append(("From an upload to the board's tests", seconds_until(load.is_tested)))
    rows.append(("Peak memory so far, with workers", f"{load.peak:.0f} MB"))
    load.gold[:100] = 0
    load.write_gold()
    rows.append(("Rescoring after a correction", seconds_until(lambda: Version.objects.count() == 2)))
    rows.append(("Peak memory so far, with workers", f"{load.peak:.0f} MB"))
    Results.objects.create()
    rows.append(("The final results", seconds_until(Results.objects.exclude(key="").exists)))
    assert not Results.objects.get().fault
    rows.append(("Peak memory so far, with workers", f"{load.peak:.0f} MB"))
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--teams", type=int, default=300)
    parser.add_argument("--runs", type=int, default=10_000)
    parser.add_argument("--seed", type=int)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        load = Load(Path(folder), options.teams, options.seed)
        try:
            print(tabulate(measure(load, options.runs), ["", "Measured"], "pipe"))
        finally:
            load.process.terminate()
            load.process.wait()


if __name__ == "__main__":
    main()
