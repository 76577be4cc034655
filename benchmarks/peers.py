"""The same jobs done with other tools. Run by the peers' own Python: `peers.py NAME GOLD RUN_OR_FOLDER`.

A peer that would take minutes does a part of the job, and prints the seconds that the whole would take.
"""

import sys
import time
from pathlib import Path

STARTED = time.perf_counter()
RESAMPLES = 10_000
"""Those of the whole job. The next three are the part that is timed."""
COMPSTATS_RESAMPLES = 200
SCIPY_RESAMPLES = 2000
SCIPY_PAIRS = 2


def joined(gold_file: str, run_file: Path) -> tuple:
    """The gold's labels and the run's, paired by id."""
    import pandas as pd

    readers = {".xlsx": pd.read_excel, ".jsonl": lambda path: pd.read_json(path, lines=True)}
    read_run = readers.get(run_file.suffix, pd.read_csv)
    gold = pd.read_csv(gold_file)
    run = read_run(run_file)
    labels = [name for name in gold.columns if name not in ("id", "text", "thread", "split")]
    both = gold.merge(run, on="id", suffixes=("", "_run"))
    run_labels = [f"{name}_run" for name in labels]
    return both[labels].squeeze(), both[run_labels].squeeze()


def holds_numbers(gold) -> bool:
    """Whether the task is one of regression."""
    return gold.ndim == 1 and gold.dtype.kind == "f"


def pandas_script(gold_file: str, run_file: Path) -> None:
    """What a participant would write: a merge, and scikit-learn's macro F1, or its MAE and Pearson's r."""
    from sklearn.metrics import f1_score, mean_absolute_error

    gold, run = joined(gold_file, run_file)
    if holds_numbers(gold):
        print(gold.corr(run), mean_absolute_error(gold, run), file=sys.stderr)
    else:
        print(f1_score(gold, run, average="macro"), file=sys.stderr)


def pyevall(gold_file: str, run_file: Path) -> None:
    """PyEvALL reads a format of its own. The time to convert the files is not counted."""
    import csv
    import json

    started = time.perf_counter()
    for name, file in [("gold.json", gold_file), ("run.json", run_file)]:
        rows = csv.DictReader(Path(file).read_text().splitlines())
        records = [{"test_case": "t", "id": row["id"], "value": row["label"]} for row in rows]
        Path(name).write_text(json.dumps(records))
    converting = time.perf_counter() - started
    from pyevall.evaluation import PyEvALLEvaluation

    evaluation = PyEvALLEvaluation().evaluate("run.json", "gold.json", ["FMeasure"])
    print(evaluation.report["metrics"], file=sys.stderr)
    print(time.perf_counter() - STARTED - converting)


def coded_runs(gold_file: str, folder: Path) -> tuple:
    """The gold, the runs and the number of labels. Both peers handle integer codes faster than names."""
    import numpy as np

    pairs = [joined(gold_file, file) for file in sorted(folder.iterdir())]
    gold, _ = pairs[0]
    if holds_numbers(gold):
        return gold.to_numpy(), [run.to_numpy() for _, run in pairs], 0
    names = np.unique(gold)
    runs = [np.searchsorted(names, run) for _, run in pairs]
    return np.searchsorted(names, gold), runs, len(names)


def print_estimate(start: float, times: float) -> None:
    """Print the seconds of the whole job: the setting up before `start`, and so many `times` the work since."""
    setting_up = start - STARTED
    work = time.perf_counter() - start
    print(setting_up + work * times)


def compstats(gold_file: str, folder: Path) -> None:
    """Its bootstrap on both cores, with a few resamples, after a first call that starts its workers."""
    from CompStats.metrics import f1_score

    gold, runs, _ = coded_runs(gold_file, folder)

    def all_pairs(resamples: int) -> None:
        performance = f1_score(gold, *runs, average="macro", num_samples=resamples, use_tqdm=False)
        for name in performance.predictions:
            performance.difference(wrt=name).p_value()

    all_pairs(2)
    start = time.perf_counter()
    all_pairs(COMPSTATS_RESAMPLES)
    print_estimate(start, RESAMPLES / COMPSTATS_RESAMPLES)


def scipy(gold_file: str, folder: Path) -> None:
    """permutation_test with a vectorised macro F1 or Pearson's r, on a few pairs with a few resamples."""
    import numpy as np
    from scipy.stats import permutation_test

    gold, runs, size = coded_runs(gold_file, folder)

    def macro_f1(run: np.ndarray) -> np.ndarray:
        """Of each resample, from one count that fills all their confusion matrices."""
        rows = np.atleast_2d(run)
        cells = (np.arange(len(rows))[:, None] * size + gold) * size + rows
        matrix = np.bincount(cells.ravel(), minlength=len(rows) * size**2).reshape(-1, size, size)
        right = matrix.diagonal(axis1=1, axis2=2)
        predicted_and_gold = matrix.sum(axis=1) + matrix.sum(axis=2)
        by_label = 2 * right / np.maximum(predicted_and_gold, 1)
        return by_label.mean(axis=1).reshape(run.shape[:-1])

    def pearson(run: np.ndarray) -> np.ndarray:
        return run @ (gold - gold.mean()) / (len(gold) * gold.std() * run.std(axis=-1))

    metric = pearson if holds_numbers(gold) else macro_f1

    def difference(a: np.ndarray, b: np.ndarray, axis: int) -> np.ndarray:
        return metric(a) - metric(b)

    start = time.perf_counter()
    for other in runs[1 : 1 + SCIPY_PAIRS]:
        permutation_test(
            (runs[0], other),
            difference,
            permutation_type="samples",
            vectorized=True,
            n_resamples=SCIPY_RESAMPLES,
            batch=500,
        )
    pairs = len(runs) * (len(runs) - 1) / 2
    print_estimate(start, RESAMPLES / SCIPY_RESAMPLES * pairs / SCIPY_PAIRS)


PEERS = {"pandas": pandas_script, "PyEvALL": pyevall, "CompStats": compstats, "SciPy": scipy}

if __name__ == "__main__":
    peer = PEERS[sys.argv[1]]
    peer(sys.argv[2], Path(sys.argv[3]))
