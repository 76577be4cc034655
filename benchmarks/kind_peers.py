"""The jobs of `benchmarks.kinds`, done with each field's usual tool: `kind_peers.py NAME GOLD RUN`.

For `permutations`, RUN is a folder. It tests one pair, and prints the seconds that all pairs would take.
"""

import json
import sys
import time
from pathlib import Path

STARTED = time.perf_counter()
RESAMPLES = 10_000


def tags(file: Path) -> list[list[str]]:
    sentences = file.read_text(encoding="utf-8").strip().split("\n\n")
    return [[line.split()[-1] for line in sentence.split("\n")] for sentence in sentences]


def seqeval(gold: Path, run: Path) -> None:
    from seqeval.metrics import f1_score

    print(f1_score(tags(gold), tags(run)), file=sys.stderr)


def numbers(file: Path) -> list[float]:
    return [float(line.split()[-1]) for line in file.read_text().splitlines()]


def correlations(gold: Path, run: Path) -> None:
    from scipy.stats import pearsonr, spearmanr

    print(pearsonr(numbers(gold), numbers(run)), spearmanr(numbers(gold), numbers(run)), file=sys.stderr)


def ir_measures(gold: Path, run: Path) -> None:
    from ir_measures import AP, RR, calc_aggregate, read_trec_qrels, read_trec_run

    print(calc_aggregate([AP, RR], read_trec_qrels(str(gold)), read_trec_run(str(run))), file=sys.stderr)


def counts_of_entities(gold: Path, run: Path) -> list[tuple[int, int]]:
    from seqeval.metrics.sequence_labeling import get_entities

    pairs = [
        (set(get_entities(one)), set(get_entities(other))) for one, other in zip(tags(gold), tags(run), strict=True)
    ]
    return [(2 * len(one & other), len(one) + len(other)) for one, other in pairs]


def character_f1s(gold: Path, run: Path) -> list[tuple[float, int]]:
    import pandas

    theirs = [set(json.loads(cell)) for cell in pandas.read_csv(gold)["spans"]]
    ours = [set(json.loads(line.split("\t")[1])) for line in run.read_text().splitlines()]
    return [(2 * len(a & b) / (len(a) + len(b)) if a or b else 1, 1) for a, b in zip(ours, theirs, strict=True)]


def average_precisions(gold: Path, run: Path) -> list[tuple[float, int]]:
    from ir_measures import AP, iter_calc, read_trec_qrels, read_trec_run

    return [(each.value, 1) for each in sorted(iter_calc([AP], read_trec_qrels(str(gold)), read_trec_run(str(run))))]


def permutations(gold: Path, folder: Path) -> None:
    """SciPy's test at its quickest: vectorised, on each item's numerator and denominator, worked out once."""
    import numpy as np
    from scipy.stats import permutation_test

    of_items = {".conll": counts_of_entities, ".csv": character_f1s, ".qrels": average_precisions}[gold.suffix]
    runs = [np.array(of_items(gold, file)) for file in sorted(folder.iterdir())]
    tops, bottoms = np.concatenate(runs[:2]).T
    places = np.arange(len(tops)).reshape(2, -1)

    def difference(a: np.ndarray, b: np.ndarray, axis: int) -> np.ndarray:
        a, b = a.astype(int), b.astype(int)
        return tops[a].sum(axis) / bottoms[a].sum(axis) - tops[b].sum(axis) / bottoms[b].sum(axis)

    start = time.perf_counter()
    permutation_test(places, difference, permutation_type="samples", vectorized=True, n_resamples=RESAMPLES, batch=500)
    pairs = len(runs) * (len(runs) - 1) / 2
    print(start - STARTED + (time.perf_counter() - start) * pairs)


PEERS = {"seqeval": seqeval, "SciPy": correlations, "ir_measures": ir_measures, "permutations": permutations}

if __name__ == "__main__":
    PEERS[sys.argv[1]](Path(sys.argv[2]), Path(sys.argv[3]))
