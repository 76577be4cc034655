"""The same jobs done with other tools. Run by the peers' own Python: `peers.py NAME GOLD RUN_OR_FOLDER`.

A peer that would take minutes does a part of the job, and prints the seconds that the whole would take.
"""

import sys
import time
from pathlib import Path

STARTED = time.perf_counter()
RESAMPLES = 10_000


def joined(gold_file: str, run_file: Path) -> tuple:
    import pandas as pd

    readers = {".xlsx": pd.read_excel, ".jsonl": lambda path: pd.read_json(path, lines=True)}
    gold, run = pd.read_csv(gold_file), readers.get(run_file.suffix, pd.read_csv)(run_file)
    labels = [name for name in gold.columns if name not in ("id", "text", "thread", "split")]
    both = gold.merge(run, on="id", suffixes=("", "_run"))
    return both[labels].squeeze(), both[[f"{name}_run" for name in labels]].squeeze()


def pandas_script(gold_file: str, run_file: Path) -> None:
    from sklearn.metrics import f1_score

    print(f1_score(*joined(gold_file, run_file), average="macro"), file=sys.stderr)


def pyevall(gold_file: str, run_file: Path) -> None:
    """PyEvALL reads a format of its own. The time to convert the files is not counted."""
    import csv
    import json

    started = time.perf_counter()
    for name, file in [("gold.json", gold_file), ("run.json", run_file)]:
        rows = csv.DictReader(Path(file).read_text().splitlines())
        Path(name).write_text(json.dumps([{"test_case": "t", "id": row["id"], "value": row["label"]} for row in rows]))
    converting = time.perf_counter() - started
    from pyevall.evaluation import PyEvALLEvaluation

    print(PyEvALLEvaluation().evaluate("run.json", "gold.json", ["FMeasure"]).report["metrics"], file=sys.stderr)
    print(time.perf_counter() - STARTED - converting)


def coded_runs(gold_file: str, folder: Path) -> tuple:
    """Integer codes, which both peers handle faster than names."""
    import numpy as np

    pairs = [joined(gold_file, file) for file in sorted(folder.iterdir())]
    names = np.unique(pairs[0][0])
    return np.searchsorted(names, pairs[0][0]), [np.searchsorted(names, run) for _, run in pairs], len(names)


def compstats(gold_file: str, folder: Path) -> None:
    """Its bootstrap on both cores, with 200 resamples, after a first call that starts its workers."""
    from CompStats.metrics import f1_score

    gold, runs, _ = coded_runs(gold_file, folder)

    def all_pairs(resamples: int) -> None:
        performance = f1_score(gold, *runs, average="macro", num_samples=resamples, use_tqdm=False)
        for name in performance.predictions:
            performance.difference(wrt=name).p_value()

    all_pairs(2)
    start = time.perf_counter()
    all_pairs(200)
    print(start - STARTED + (time.perf_counter() - start) * RESAMPLES / 200)


def scipy(gold_file: str, folder: Path) -> None:
    """permutation_test with a vectorised macro F1, on two pairs with 2,000 resamples."""
    import numpy as np
    from scipy.stats import permutation_test

    gold, runs, size = coded_runs(gold_file, folder)

    def macro_f1(run: np.ndarray) -> np.ndarray:
        rows = np.atleast_2d(run)
        cells = (np.arange(len(rows))[:, None] * size + gold) * size + rows
        matrix = np.bincount(cells.ravel(), minlength=len(rows) * size**2).reshape(-1, size, size)
        each = 2 * matrix.diagonal(axis1=1, axis2=2) / np.maximum(matrix.sum(1) + matrix.sum(2), 1)
        return each.mean(axis=1).reshape(run.shape[:-1])

    def difference(a: np.ndarray, b: np.ndarray, axis: int) -> np.ndarray:
        return macro_f1(a) - macro_f1(b)

    start = time.perf_counter()
    for other in runs[1:3]:
        permutation_test(
            (runs[0], other), difference, permutation_type="samples", vectorized=True, n_resamples=2000, batch=500
        )
    pairs = len(runs) * (len(runs) - 1) / 2
    print(start - STARTED + (time.perf_counter() - start) * RESAMPLES / 2000 * pairs / 2)


PEERS = {"pandas": pandas_script, "PyEvALL": pyevall, "CompStats": compstats, "SciPy": scipy}

if __name__ == "__main__":
    PEERS[sys.argv[1]](sys.argv[2], Path(sys.argv[3]))
