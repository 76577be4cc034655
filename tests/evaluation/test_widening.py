"""The intervals of scores and differences, against the manual's formula worked out by brute force.

The oracle scores each leave-out set and each enlarged set afresh. It shares no counts or shortcuts with the product.
"""

from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

import sharedtask
from tests.making import by_id, noisy, task_of

ADDED = 3
LABELS = ["x", "y", "z"]
ITEMS = np.arange(30)
THREADS = np.repeat(np.arange(8), [2, 3, 3, 4, 4, 4, 5, 5])
UNITS = {"item": ITEMS, "group": THREADS}
MULTILABEL = {
    "macro_f1": partial(metrics.f1_score, average="macro", zero_division=0),
    "micro_precision": partial(metrics.precision_score, average="micro", zero_division=0),
    "weighted_recall": partial(metrics.recall_score, average="weighted", zero_division=0),
    "samples_f1": partial(metrics.f1_score, average="samples", zero_division=0),
    "hamming_loss": metrics.hamming_loss,
    "exact_match": metrics.accuracy_score,
}
SINGLE_LABEL = {
    "macro_f1": partial(metrics.f1_score, average="macro", labels=[0, 1, 2], zero_division=0),
    "mcc": metrics.matthews_corrcoef,
    "kappa": metrics.cohen_kappa_score,
}


class Evidence(NamedTuple):
    """A score, its value without each unit, and the most that the added items lower and raise it."""

    score: float
    left_out: np.ndarray
    fall: float
    rise: float


def evidence_of(metric, gold, run, units, additions):
    score = metric(gold, run)
    left_out = [metric(gold[units != unit], run[units != unit]) for unit in np.unique(units)]
    moves = [0.0]
    for true, predicted in additions:
        longer_gold = np.concatenate([gold, [true] * ADDED])
        longer_run = np.concatenate([run, [predicted] * ADDED])
        moves.append(metric(longer_gold, longer_run) - score)
    return Evidence(score, np.array(left_out), -min(moves), max(moves))


def difference_of(a, b):
    """The added items could take from one run or give to the other."""
    return Evidence(a.score - b.score, a.left_out - b.left_out, max(a.fall, b.rise), max(a.rise, b.fall))


def interval_of(evidence, units, lowest=0, highest=1):
    sizes = np.bincount(units)
    freedom = sizes.sum() ** 2 / np.square(sizes).sum() - 1
    variance = (len(sizes) - 1) * evidence.left_out.var()
    margin = stats.t.ppf(0.975, freedom) * np.sqrt(variance)
    low = evidence.score - np.hypot(margin, evidence.fall)
    high = evidence.score + np.hypot(margin, evidence.rise)
    return pytest.approx((max(low, lowest), min(high, highest)), abs=1e-9)


def gold_table(labels):
    return {"id": list(by_id(labels)), "label": labels, "thread": THREADS.tolist()}


def made_flags():
    """A gold with a thin label, and two runs."""
    generator = np.random.default_rng(3)
    gold = generator.random((30, 3)) < [0.6, 0.4, 0.15]
    good = gold ^ (generator.random(gold.shape) < 0.15)
    poor = gold ^ (generator.random(gold.shape) < 0.35)
    return gold, {"good": good, "poor": poor}


def label_sets(flags):
    return [[label for label, flag in zip(LABELS, row, strict=True) if flag] for row in flags]


def flag_additions():
    """A true positive, a false positive and a false negative of each label."""
    none = np.zeros(3, dtype=bool)
    for one in np.eye(3, dtype=bool):
        yield from [(one, one), (none, one), (one, none)]


@pytest.mark.parametrize(("metric", "unit"), [("macro_f1", "item"), *product(MULTILABEL, ["group"])])
def test_multilabel_scores_and_their_difference(metric, unit):
    gold, runs = made_flags()
    units = UNITS[unit]
    task = task_of(kind="multilabel", labels=LABELS, metric=metric, format={"group": "thread"})
    sent = {name: by_id(label_sets(run)) for name, run in runs.items()}
    board = sharedtask.compare(task, sent, gold=gold_table(label_sets(gold)), unit=unit, resamples=10)
    a, b = (evidence_of(MULTILABEL[metric], gold, runs[row.file], units, flag_additions()) for row in board.rows)
    assert board.rows[0].interval == interval_of(a, units)
    assert board.rows[1].interval == interval_of(b, units)
    assert board.pairs[0].interval == interval_of(difference_of(a, b), units, lowest=-1)


def test_a_perfect_multilabel_run_has_an_interval_from_the_widening_alone():
    gold = by_id([["x"]] * 20 + [["x", "y"]] * 6 + [["z"]] * 4)
    task = task_of(kind="multilabel", labels=LABELS)
    thinnest_f1 = 2 * 4 / (2 * 4 + ADDED)
    assert sharedtask.score(task, gold, gold=gold).interval == pytest.approx(((2 + thinnest_f1) / 3, 1))


@pytest.mark.parametrize(("metric", "lowest"), [("macro_f1", 0), ("mcc", -1), ("kappa", -1)])
def test_every_difference_of_three_single_label_runs(metric, lowest):
    gold = np.random.default_rng(0).permutation([0] * 16 + [1] * 11 + [2] * 3)
    runs = {f"run{seed}": noisy(gold, [0, 1, 2], skill, seed) for seed, skill in enumerate([0.8, 0.5, 0.1])}
    task = task_of(labels=[0, 1, 2], metric=metric, format={"group": "thread"})
    sent = {name: by_id(run) for name, run in runs.items()}
    board = sharedtask.compare(task, sent, gold=gold_table(gold.tolist()), resamples=10)
    cells = list(product(range(3), repeat=2))
    found = {name: evidence_of(SINGLE_LABEL[metric], gold, np.array(run), THREADS, cells) for name, run in runs.items()}
    for row in board.rows:
        assert row.interval == interval_of(found[row.file], THREADS, lowest)
    for pair in board.pairs:
        difference = difference_of(found[pair.a], found[pair.b])
        assert pair.interval == interval_of(difference, THREADS, lowest - 1, 1 - lowest)


def test_the_difference_of_identical_runs_has_an_interval_from_the_widening_alone():
    gold = [0, 1] * 15
    run = by_id([1, 0] * 3 + gold[6:])
    task = task_of(labels=[0, 1], metric="accuracy")
    board = sharedtask.compare(task, {"one": run, "copy": run}, gold=by_id(gold))
    fall = 24 / 30 - 24 / (30 + ADDED)
    assert board.pairs[0].interval == pytest.approx((-fall, fall))


def pseudo_values(truth, scores):
    """From DeLong's placements, which come from comparing every positive item with every negative one."""
    wins = (np.sign(scores[truth, None] - scores[~truth]) + 1) / 2
    auc = metrics.roc_auc_score(truth, scores)
    values = np.empty(len(truth))
    values[truth] = auc + (wins.mean(axis=1) - auc) / truth.mean()
    values[~truth] = auc + (wins.mean(axis=0) - auc) / (~truth).mean()
    return values


def auc_moves(truth, scores):
    """How one label's AUC moves when the added items join either class, above or below all the others."""
    auc = metrics.roc_auc_score(truth, scores)
    for side, extreme in product([True, False], [scores.min() - 1, scores.max() + 1]):
        yield metrics.roc_auc_score([*truth, *[side] * ADDED], [*scores, *[extreme] * ADDED]) - auc


def auc_evidence_of(truths, scores, units):
    """`truths` and `scores` have a row for each label."""
    labels = list(zip(truths, scores, strict=True))
    values = np.mean([pseudo_values(*label) for label in labels], axis=0)
    left_out = [values[units != unit].mean() for unit in np.unique(units)]
    moves = [move / len(labels) for label in labels for move in auc_moves(*label)]
    return Evidence(values.mean(), np.array(left_out), -min(moves), max(moves))


@pytest.mark.parametrize("unit", UNITS)
@pytest.mark.parametrize("positives", [8, 21])
def test_binary_roc_auc_and_its_difference(positives, unit):
    generator = np.random.default_rng(positives)
    truth = generator.permutation(30) < positives
    runs = {
        "tied": np.round(truth + generator.normal(size=30)) / 10,
        "rescaled": 100 * (0.5 * truth + generator.normal(size=30)),
    }
    units = UNITS[unit]
    form = {"columns": ["id", "score"], "group": "thread"}
    task = task_of(kind="binary", labels=[0, 1], positive=1, metric="roc_auc", format=form)
    sent = {name: by_id(scores.tolist()) for name, scores in runs.items()}
    board = sharedtask.compare(task, sent, gold=gold_table(truth.astype(int).tolist()), unit=unit, resamples=10)
    a, b = (auc_evidence_of([truth], [runs[row.file]], units) for row in board.rows)
    assert board.rows[0].interval == interval_of(a, units)
    assert board.rows[1].interval == interval_of(b, units)
    assert board.pairs[0].interval == interval_of(difference_of(a, b), units, lowest=-1)


@pytest.mark.parametrize(
    ("kind", "spans"),
    [
        ("multiclass", [range(6), range(6, 15), range(15, 30)]),
        ("multilabel", [range(6), range(3, 15), range(15, 30)]),
        ("multilabel", [range(24), range(6, 15)]),
    ],
)
def test_roc_auc_over_labels_moves_by_one_labels_share(kind, spans):
    """`spans` are the items of each label. All have one AUC, so the rarest or commonest moves the mean most."""
    names = LABELS[: len(spans)]
    truths = np.array([np.isin(ITEMS, span) for span in spans])
    scores = [np.where(truth, np.tile([1.0, 1.0, 0.0], 10), 0.5) for truth in truths]
    gold = [np.extract(flags, names).tolist() for flags in truths.T]
    if kind == "multiclass":
        gold = [label for (label,) in gold]
    run = {"id": list(by_id(gold)), "label": gold}
    run |= {f"score_{name}": column for name, column in zip(names, scores, strict=True)}
    result = sharedtask.score(task_of(kind=kind, labels=names, metric="roc_auc"), run, gold=by_id(gold))
    assert result.score == pytest.approx(2 / 3)
    assert result.interval == interval_of(auc_evidence_of(truths, scores, ITEMS), ITEMS)


def test_roc_auc_over_labels_falls_by_the_thin_labels_own():
    """Three more items of the rare label, ranked last, would take its AUC from 1 to a half, and the mean to a half."""
    common = ITEMS % 2 == 0
    rare = ITEMS < 3
    gold = [np.extract(flags, LABELS[:2]).tolist() for flags in zip(common, rare, strict=True)]
    run = {"id": list(by_id(gold)), "label": gold, f"score_{LABELS[0]}": [0.5] * 30, f"score_{LABELS[1]}": rare / 2}
    result = sharedtask.score(task_of(kind="multilabel", labels=LABELS[:2], metric="roc_auc"), run, gold=by_id(gold))
    assert result.score == pytest.approx(0.75)
    assert result.interval[0] == pytest.approx(0.5)
