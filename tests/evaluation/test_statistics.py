"""Intervals and tests against SciPy, exact enumeration, and the methods' formulas written out slowly."""

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import f1_score, roc_auc_score

import sharedtask
from sharedtask.evaluator.stats import jackknife, resampling
from sharedtask.evaluator.stats.stepping import Peaks
from sharedtask.evaluator.stats.student import t_quantile
from sharedtask.tasks.kinds.classification import counts
from sharedtask.tasks.kinds.registry import kind_named
from tests.making import by_id, noisy, refusal, task_of

CLASSIFICATION = ("binary", "multiclass", "multilabel")
METRICS = {name: metric for kind in CLASSIFICATION for name, metric in kind_named(kind).metrics.items()}
TASK = task_of(labels=[0, 1, 2])
THREADED = task_of(labels=[0, 1, 2], format={"group": "thread"})


def macro_f1(gold, run, size=3):
    """Vectorised over the leading axes of `run`."""
    gold, run = np.asarray(gold), np.asarray(run)
    each = [
        2 * ((gold == k) & (run == k)).sum(-1) / np.maximum((gold == k).sum(-1) + (run == k).sum(-1), 1)
        for k in range(size)
    ]
    return np.mean(each, axis=0)


def made(items, skills, seed=0, size=3):
    gold = np.random.default_rng(seed + 1000).integers(size, size=items).tolist()
    return gold, [noisy(gold, range(size), skill, seed + n) for n, skill in enumerate(skills)]


def gold_of(gold, groups=None):
    return {"id": list(by_id(gold)), "label": gold} | ({"thread": list(groups)} if groups is not None else {})


def compare(task, gold, runs, groups=None, **options):
    return sharedtask.compare(
        task, {f"r{n}": by_id(run) for n, run in enumerate(runs)}, gold=gold_of(gold, groups), **options
    )


def leave_out(gold, run, groups):
    return np.array([macro_f1(np.array(gold)[groups != u], np.array(run)[groups != u]) for u in np.unique(groups)])


def test_the_oracle_of_this_file():
    gold, (run,) = made(50, [0.5])
    assert macro_f1(gold, run) == pytest.approx(f1_score(gold, run, average="macro"))


@pytest.mark.parametrize("df", [0.3, 1, 2.5, 9.7, 30, 1347, 4e6])
def test_t_quantile(df):
    assert t_quantile(0.975, df) == pytest.approx(stats.t.ppf(0.975, df), rel=1e-6)


@pytest.mark.parametrize("grouped", [False, True])
def test_the_interval_follows_its_formula(grouped, monkeypatch):
    monkeypatch.setattr(jackknife, "BLOCK_CELLS", 30)
    gold, (run,) = made(60, [0.6])
    groups = np.sqrt(np.arange(60)).astype(int) if grouped else np.arange(60)
    score, left, sizes = macro_f1(gold, run), leave_out(gold, run, groups), np.bincount(groups)
    margin = stats.t.ppf(0.975, 60**2 / (sizes**2).sum() - 1) * np.sqrt((len(left) - 1) * left.var())
    moves = [macro_f1(gold + [g] * 3, run + [p] * 3) - score for g, p in product(range(3), repeat=2)]
    result = sharedtask.score(THREADED if grouped else TASK, by_id(run), gold=gold_of(gold, groups))
    assert result.interval == pytest.approx(
        (score - np.hypot(margin, min(moves)), score + np.hypot(margin, max(moves)))
    )
    assert result.unit == ("thread" if grouped else "item")


def test_the_shortcut_for_many_labels_finds_the_same_cells(monkeypatch):
    gold, (run,) = made(400, [0.6], size=70)
    quick = sharedtask.score(task_of(labels=list(range(70))), by_id(run), gold=by_id(gold)).interval
    monkeypatch.setattr(counts, "EVERY_CELL_UP_TO", 100)
    assert quick == pytest.approx(
        sharedtask.score(task_of(labels=list(range(70))), by_id(run), gold=by_id(gold)).interval
    )


@pytest.mark.parametrize("grouped", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_tiny_cases_equal_exact_enumeration(seed, grouped):
    """Raw p-values, and the guarded max-T step-down written out from its definition."""
    groups = np.arange(36) // 4 if grouped else np.arange(11)
    gold, runs = made(len(groups), [1.0, 0.6, 0.3, 0.0], seed)
    board = compare(THREADED if grouped else TASK, gold, runs, groups)
    masks = np.array(list(product([False, True], repeat=groups.max() + 1)))[:, groups]
    raw, observed, drawn = [], [], []
    for pair in board.pairs:
        a, b = (runs[int(name[1:])] for name in (pair.a, pair.b))
        null = np.abs(macro_f1(gold, np.where(masks, b, a)) - macro_f1(gold, np.where(masks, a, b)))
        left = leave_out(gold, a, groups) - leave_out(gold, b, groups)
        spread = np.sqrt((null**2).mean())
        raw.append((null >= null[0] - 1e-12).mean())
        observed.append(null[0] / max(spread, np.sqrt((len(left) - 1) * left.var())))
        drawn.append(null / spread)
    order, adjusted, highest = np.argsort(observed)[::-1], {}, 0
    for k, pair in enumerate(order):
        highest = max(highest, (np.array(drawn)[order[k:]].max(axis=0) >= observed[pair] - 1e-9).mean())
        adjusted[pair] = highest
    assert [pair.p for pair in board.pairs] == pytest.approx(raw, abs=1e-12)
    assert [pair.p_adjusted for pair in board.pairs] == pytest.approx([adjusted[n] for n in range(6)], abs=1e-12)


def test_few_disagreements_among_many_items_are_tested_exactly():
    gold = [0, 1] * 200
    pair = compare(task_of(labels=[0, 1], metric="accuracy"), gold, [gold, [1, 0] * 3 + gold[6:]]).pairs[0]
    assert pair.p == 2 / 2**6


@pytest.mark.parametrize("seed", range(3))
def test_macro_f1_agrees_with_scipy(seed):
    gold, runs = made(150, [0.6, 0.5], seed)

    def statistic(a, b, axis):
        return macro_f1(gold, a) - macro_f1(gold, b)

    theirs = stats.permutation_test(runs, statistic, permutation_type="samples", vectorized=True, random_state=0).pvalue
    assert compare(TASK, gold, runs).pairs[0].p == pytest.approx(theirs, abs=0.025)


def test_the_bootstrap_agrees_with_scipy():
    gold, runs = made(200, [0.6, 0.5])
    board = compare(TASK, gold, runs, test="bootstrap", interval="percentile")
    pair, (a, b) = board.pairs[0], (runs[int(row.file[1:])] for row in board.rows)
    options = {"paired": True, "method": "percentile", "random_state": 0}
    one = stats.bootstrap((gold, a), lambda g, a, axis: macro_f1(g, a), **options)
    two = stats.bootstrap((gold, a, b), lambda g, a, b, axis: macro_f1(g, a) - macro_f1(g, b), **options)
    assert board.rows[0].interval == pytest.approx(tuple(one.confidence_interval), abs=0.005)
    assert pair.interval == pytest.approx(tuple(two.confidence_interval), abs=0.006)
    assert pair.p == pytest.approx(
        (abs(two.bootstrap_distribution - pair.difference) >= pair.difference).mean(), abs=0.02
    )
    assert sharedtask.score(TASK, by_id(a), gold=by_id(gold), interval="percentile").interval == board.rows[0].interval


def test_mcnemar_with_holm():
    gold, runs = made(200, [0.7, 0.6, 0.5, 0.45])
    board = compare(TASK, gold, runs, test="mcnemar", metric="accuracy")
    for pair in board.pairs:
        a, b = (np.equal(runs[int(name[1:])], gold) for name in (pair.a, pair.b))
        assert pair.p == pytest.approx(stats.binomtest((a & ~b).sum(), (a != b).sum()).pvalue)
    ordered = sorted(board.pairs, key=lambda pair: pair.p)
    holm = [min(1, max((6 - j) * ordered[j].p for j in range(k + 1))) for k in range(6)]
    assert [pair.p_adjusted for pair in ordered] == pytest.approx(holm)
    assert "McNemar" in refusal(compare, TASK, gold, runs, test="mcnemar")


def test_holm_takes_enough_resamples_to_reject():
    gold, runs = made(80, [1.0, *[0.1] * 9])
    board = compare(TASK, gold, runs, correction="holm", resamples=200)
    assert board.rows[0].rank_interval == (1, 1)
    assert f"resamples:{board.settings.resamples}|" in board.signature
    assert board.settings.resamples > 45 / 0.05


def test_roc_auc_agrees_with_a_bootstrap_of_scikit_learn():
    generator = np.random.default_rng(0)
    gold = generator.integers(2, size=600)
    a, b = gold * 1.25 + generator.normal(size=600), 100 * (gold + generator.normal(size=600))
    task = task_of(kind="binary", labels=[0, 1], positive=1, metric="roc_auc", format={"columns": ["id", "score"]})
    pair = compare(task, gold.tolist(), [a, b]).pairs[0]
    drawn = [
        roc_auc_score(gold[rows], a[rows]) - roc_auc_score(gold[rows], b[rows])
        for rows in generator.integers(600, size=(400, 600))
    ]
    assert pair.p == pytest.approx(2 * stats.norm.sf(pair.difference / np.std(drawn)), abs=0.03)
    assert np.diff(pair.interval)[0] == pytest.approx(2 * 1.96 * np.std(drawn), rel=0.12)


@settings(max_examples=120)
@given(st.sampled_from(list(METRICS)), st.data())
def test_what_holds_for_every_metric(metric, data):
    kinds = [kind for kind in CLASSIFICATION if metric in kind_named(kind).metrics]
    kind, seed = data.draw(st.sampled_from(kinds)), data.draw(st.integers(0, 999))
    size, generator = 2 if kind == "binary" else 3, np.random.default_rng(seed)
    gold, runs = made(30, [0.9, 0.5, 0.2], seed, size)
    cell = (lambda label: [label, 2][: 1 + label % 2]) if kind == "multilabel" else int
    names = ["score"] if kind == "binary" else [f"score_{k}" for k in range(size)]
    tables = [gold_of(list(map(cell, run))) | {name: generator.random(30) + run for name in names} for run in runs]
    grouping = data.draw(st.sampled_from([{}, {"group": "thread"}]))
    task = task_of(
        kind=kind,
        labels=list(range(size)),
        metric=metric,
        format=grouping,
        hierarchy={"top": [0, 1]},
        **{"positive": 1} if size == 2 else {},
    )
    options = {"test": data.draw(st.sampled_from(["randomisation", "bootstrap"])), "resamples": 300}
    options["correction"] = data.draw(st.sampled_from(["max-t", "holm", "none"]))
    board = sharedtask.compare(
        task, [*tables, tables[0]], gold=gold_of(list(map(cell, gold)), np.arange(30) // 2), **options
    )
    scores = [row.score for row in board.rows]
    assert scores == pytest.approx(sorted(scores, reverse=not METRICS[metric].lower_is_better), abs=1e-12)
    for row in board.rows:
        assert METRICS[metric].bounds[0] <= row.interval[0] <= row.score <= row.interval[1] <= METRICS[metric].bounds[1]
        assert row.rank_interval[0] <= row.position <= row.rank_interval[1]
    for pair, (a, b) in zip(board.pairs, combinations(board.rows, 2), strict=True):
        assert 0 < pair.p <= pair.p_adjusted <= 1
        assert pair.interval[0] <= pair.difference == pytest.approx(a.score - b.score)
        assert {pair.a, pair.b} != {"run 1", "run 4"} or pair.p == 1


def test_block_sizes_and_memory_budgets_change_nothing(monkeypatch):
    gold, runs = made(300, [0.7, 0.6, 0.6, 0.5])
    whole = compare(TASK, gold, runs, resamples=999).pairs
    monkeypatch.setattr(resampling, "BLOCK_CELLS", 7_000)
    monkeypatch.setattr(resampling, "PRODUCT_CELLS", 2_000)
    assert compare(TASK, gold, runs, resamples=999).pairs == whole
    assert compare(TASK, gold, runs, resamples=999, seed=1).pairs != whole


def test_groups_that_a_flat_gold_lacks():
    gold, runs = made(40, [0.9, 0.2])
    board = compare(THREADED, gold, runs)
    assert (board.pairs, board.rows[0].interval) == ((), None)
    assert "unit='item'" in " ".join(board.notes)
    assert compare(THREADED, gold, runs, unit="item").pairs == compare(TASK, gold, runs).pairs


def test_a_flat_gold_takes_its_groups_and_parts_from_the_stored_split():
    for name, unit, part in [("hasoc", "thread", None), ("urduthreat", "item", "private")]:
        task, split = sharedtask.load_task(name), sharedtask.load_split(name, "sample")
        flat = dict(zip(split.ids[::-1], np.array(task.labels)[split.labels[::-1]], strict=True))
        result = sharedtask.score(task, flat, gold=flat)
        assert (result.unit, result.part, result.place) == (unit, part, None)
        assert result.interval == sharedtask.score(task, flat).interval


def test_work_past_the_limit_is_refused():
    gold, runs = made(400, [0.5] * 5)
    assert "fewer --resamples" in refusal(compare, TASK, gold, runs, resamples=10**7)
    assert "resamples must be" in refusal(compare, TASK, gold, runs, resamples=10**9)


def test_the_sparse_product_for_many_labels_changes_nothing(monkeypatch):
    gold, runs = made(2000, [0.6, 0.58], size=300)
    sparse = compare(task_of(labels=list(range(300))), gold, runs, resamples=200).pairs
    monkeypatch.setattr(resampling, "SPARSE_SHARE", 0)
    assert compare(task_of(labels=list(range(300))), gold, runs, resamples=200).pairs == sparse


@pytest.mark.parametrize("seed", range(5))
def test_the_step_down_in_one_pass_is_that_of_its_definition(seed):
    generator = np.random.default_rng(seed)
    t = generator.integers(12, size=40) / 4
    statistics = (generator.geometric(0.5, size=(40, 199)) / 4).astype(np.float32)
    peaks = Peaks(199)
    for pair in generator.permutation(40).tolist():
        peaks.add(pair, t[pair], statistics[pair])
    own = np.array([(1 + (statistics[t <= value].max(axis=0) >= value).sum()) / 200 for value in t])
    assert peaks.stepped_down(t, np.zeros(40)).tolist() == [own[t >= value].max() for value in t]
