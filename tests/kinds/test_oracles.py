"""Each kind against the tools of its field, on seeded random answers, through `score`."""

import json
import re
import string
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics as sk

import sharedtask
from tests.making import by_id, task_from, write

seeds = st.integers(0, 10**6)
a_few = settings(max_examples=20)
TREE = {"outdoors": ["garden", "water"], "water": ["river", "lake"], "indoors": ["music"]}
NESTED = {"outdoors": {"garden": [], "water": ["river", "lake"]}, "indoors": ["music"], "other": []}
PATHS = {
    "garden": ["outdoors", "garden"],
    "water": ["outdoors", "water"],
    "river": ["outdoors", "water", "river"],
    "lake": ["outdoors", "water", "lake"],
    "music": ["indoors", "music"],
    "other": ["other"],
}


def scores(kind, metrics, gold, run, **keys):
    task = task_from({"name": "toy", "kind": kind, "metric": metrics[0], "secondary": metrics[1:], **keys})
    return sharedtask.score(task, run, gold=gold).metrics


@a_few
@given(seeds, st.sampled_from([["1", "2", "3", "4"], ["1", "2", "5", "10"]]))
def test_labels_in_order(seed, labels):
    from imblearn.metrics import macro_averaged_mean_absolute_error

    generator = np.random.default_rng(seed)
    gold = np.r_[labels, generator.choice(labels, 30)]
    run = generator.choice(labels, len(gold))
    given_ = {"gold": by_id(gold.tolist()), "run": by_id(run.tolist()), "labels": labels}
    by_value = scores("multiclass", ["mae", "macro_mae"], **given_, scoring={"distance": "value"})
    assert by_value["mae"] == pytest.approx(sk.mean_absolute_error(gold.astype(int), run.astype(int)))
    assert by_value["macro_mae"] == pytest.approx(macro_averaged_mean_absolute_error(gold.astype(int), run.astype(int)))
    by_position = scores("multiclass", ["qwk"], **given_, scoring={"distance": "position"})
    assert by_position["qwk"] == pytest.approx(sk.cohen_kappa_score(gold, run, labels=labels, weights="quadratic"))


def label_sets(generator, items=25):
    return [generator.choice(list(PATHS), generator.integers(1, 4), replace=False).tolist() for _ in range(items)]


@a_few
@given(seeds)
def test_hierarchical_f1(seed):
    hiclass = pytest.importorskip("hiclass.metrics")
    generator = np.random.default_rng(seed)
    gold, run = label_sets(generator), label_sets(generator)

    def with_ancestors(sets):
        nodes = [sorted({node for label in labels for node in PATHS[label]}) for labels in sets]
        return np.fromiter(nodes, dtype=object)

    ours = scores("multilabel", ["hierarchical_f1"], by_id(gold), by_id(run), labels=list(PATHS), hierarchy=TREE)
    assert ours["hierarchical_f1"] == pytest.approx(hiclass.f1(with_ancestors(gold), with_ancestors(run)))


def test_a_label_with_two_parents_has_both_as_ancestors():
    hierarchy = {"a": ["c"], "b": ["c"]}
    ours = scores("multiclass", ["hierarchical_f1"], by_id("cc"), by_id("ab"), labels=list("abc"), hierarchy=hierarchy)
    assert ours["hierarchical_f1"] == pytest.approx(2 * 2 / (6 + 2))


def pyevall(metric, gold, run, hierarchy):
    evaluation = pytest.importorskip("pyevall.evaluation")
    for name, values in [("gold.json", gold), ("run.json", run)]:
        write(name, json.dumps([{"test_case": "t", "id": key, "value": value} for key, value in by_id(values).items()]))
    options = {"hierarchy": json.loads(json.dumps(hierarchy))} if hierarchy else {}
    report = evaluation.PyEvALLEvaluation().evaluate("run.json", "gold.json", [metric], **options).report
    return report["metrics"][metric]["results"]["average_per_test_case"]


@pytest.mark.parametrize("seed", range(3))
def test_icm(here, seed):
    generator = np.random.default_rng(seed)
    gold, run = label_sets(generator, 8), label_sets(generator, 8)
    ours = scores("multilabel", ["icm"], by_id(gold), by_id(run), labels=list(PATHS), hierarchy=TREE)
    assert ours["icm"] == pytest.approx(pyevall("ICM", gold, run, NESTED))
    gold, run = ([labels[0] for labels in sets] for sets in (gold, run))
    for keys, nested in [({"hierarchy": TREE}, NESTED), ({}, None)]:
        ours = scores("multiclass", ["icm"], by_id(gold), by_id(run), labels=list(PATHS), **keys)
        assert ours["icm"] == pytest.approx(pyevall("ICM", gold, run, nested))


def distributions(generator, labels, items=20):
    shares = generator.multinomial(6, generator.dirichlet(np.ones(len(labels)), items)) / 6
    return [dict(zip(labels, row, strict=True)) for row in shares.tolist()]


@pytest.mark.parametrize("seed", range(3))
def test_icm_soft(here, seed):
    generator = np.random.default_rng(seed)
    labels = ["garden", "river", "lake", "music", "other"]
    gold, run = distributions(generator, labels), distributions(generator, labels)
    for keys, nested in [({"hierarchy": TREE}, NESTED), ({}, None)]:
        ours = scores("soft", ["icm_soft"], by_id(gold), by_id(run), labels=labels, **keys)
        assert ours["icm_soft"] == pytest.approx(pyevall("ICMSoft", gold, run, nested))


@a_few
@given(seeds)
def test_distances_between_probabilities(seed):
    generator = np.random.default_rng(seed)
    gold, run = generator.dirichlet(np.ones(4), (2, 15))
    keys = {"labels": [1, 2, 5, 4], "scoring": {"distance": "value", "added": 0}}
    ours = scores(
        "soft", ["cross_entropy", "manhattan", "wasserstein"], by_id(gold.tolist()), by_id(run.tolist()), **keys
    )
    assert ours["cross_entropy"] == pytest.approx(
        np.mean(stats.entropy(gold, axis=1) + stats.entropy(gold, run, axis=1))
    )
    assert ours["manhattan"] == pytest.approx(sk.pairwise.manhattan_distances(gold, run).diagonal().mean())
    moved = [stats.wasserstein_distance([1, 2, 5, 4], [1, 2, 5, 4], *pair) for pair in zip(gold, run, strict=True)]
    assert ours["wasserstein"] == pytest.approx(np.mean(moved))


def tag_lists(generator, prefixes):
    tags = ["O"] * len(prefixes) + [f"{prefix}-{label}" for prefix in prefixes for label in "XY"]
    sure = ["S-X", "S-Y"] * 30 if "S" in prefixes else ["B-X", "O", "B-Y"]
    lengths = generator.integers(1, 9, 15)
    return [[sure, *(generator.choice(tags, length).tolist() for length in lengths)] for _ in range(2)]


@a_few
@given(seeds, st.sampled_from(["BI", "BIES"]), st.booleans())
def test_entities(seed, prefixes, strict):
    seqeval = pytest.importorskip("seqeval.metrics")
    from seqeval.scheme import IOB2, IOBES

    gold, run = tag_lists(np.random.default_rng(seed), prefixes)
    names = [
        f"{average}_{measure}"
        for average in ("micro", "macro", "weighted")
        for measure in ("f1", "precision", "recall")
    ]
    ours = scores("tagging", names, gold, run, labels=["X", "Y"], scoring={"strict": strict})
    mode = {"mode": "strict", "scheme": IOBES if "S" in prefixes else IOB2} if strict else {}
    for name in names:
        average, measure = name.split("_")
        assert ours[name] == pytest.approx(getattr(seqeval, f"{measure}_score")(gold, run, average=average, **mode))


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("tags", ["I-X I-X B-X O I-Y", "B-X E-X S-X O S-Y", "B-X L-X U-X O U-Y", "b-x i-x B_X o B-y"])
def test_every_scheme_spells_the_same_entities(tags, strict):
    gold = [["B-X", "I-X", "B-X", "O", "B-Y"]] * 2
    assert scores("tagging", ["micro_f1"], gold, [tags.split()] * 2, labels=["X", "Y"], scoring={"strict": strict}) == {
        "micro_f1": 1
    }


@a_few
@given(seeds, st.sampled_from([("type", "ent_type"), ("partial", "partial")]))
def test_overlaps(seed, scheme):
    nervaluate = pytest.importorskip("nervaluate")
    gold, run = tag_lists(np.random.default_rng(seed), "BI")
    ours = scores("tagging", ["overlap_f1"], gold, run, labels=["X", "Y"], scoring={"overlap": scheme[0]})
    from seqeval.metrics.sequence_labeling import get_entities

    spans = [
        [[{"label": label, "start": a, "end": b} for label, a, b in get_entities(tags)] for tags in lists]
        for lists in (gold, run)
    ]
    theirs = nervaluate.Evaluator(*spans, tags=["X", "Y"], loader="dict").evaluate()["overall"][scheme[1]]
    assert ours["overlap_f1"] == pytest.approx(theirs.f1)


@a_few
@given(seeds)
def test_characters_and_labelled_spans(seed):
    generator = np.random.default_rng(seed)

    def spans():
        starts = generator.integers(20, size=generator.integers(4)).tolist()
        return [[start, start + int(generator.integers(1, 5)), str(generator.choice(["X", "Y"]))] for start in starts]

    gold, run = ([spans() for _ in range(15)] + [[[0, 1, "X"]]] for _ in range(2))
    for labels in (["X", "Y"], []):
        sets = [
            [{(at, label if labels else "") for a, b, label in own for at in range(a, b)} for own in side]
            for side in (gold, run)
        ]
        pairs = list(zip(*sets, strict=True))
        ours = scores("spans", ["char_f1", "char_iou"], by_id(gold), by_id(run), labels=labels)
        assert ours["char_f1"] == pytest.approx(
            np.mean([2 * len(a & b) / (len(a) + len(b)) if a | b else 1 for a, b in pairs])
        )
        assert ours["char_iou"] == pytest.approx(np.mean([len(a & b) / len(a | b) if a | b else 1 for a, b in pairs]))
    theirs, mine = ({(item, *span) for item, own in enumerate(side) for span in own} for side in (gold, run))
    ours = scores("spans", ["micro_f1"], by_id(gold), by_id(run), labels=["X", "Y"])
    assert ours["micro_f1"] == pytest.approx(2 * len(theirs & mine) / (len(theirs) + len(mine)))


@a_few
@given(seeds, st.sampled_from([1, 2]))
def test_rankings(tmp_path_factory, seed, least):
    measures = pytest.importorskip("ir_measures")
    generator = np.random.default_rng(seed)
    qrels = ["q0 0 sure 2"]
    run = []
    for query in range(8):
        qrels += [f"q{query} 0 d{doc} {generator.integers(-1, 4)}" for doc in generator.choice(20, 6, replace=False)]
        found = generator.choice(20, generator.integers(1, 15), replace=False)
        run += [f"q{query} Q0 d{doc} 1 {generator.integers(5) / 2} tag" for doc in found]
    folder = tmp_path_factory.mktemp("trec")
    gold, run = (
        write(folder / name, "\n".join(generator.permutation(lines)))
        for name, lines in [("qrels", qrels), ("run", run)]
    )
    ap, precision, recall = measures.AP(rel=least), measures.P(rel=least), measures.R(rel=least)
    theirs = {
        "map": ap,
        "map@5": ap @ 5,
        "mrr": measures.RR(rel=least),
        "ndcg": measures.nDCG,
        "ndcg@5": measures.nDCG @ 5,
    }
    theirs |= {"precision": measures.SetP(rel=least), "precision@10": precision @ 10, "recall@3": recall @ 3}
    theirs |= {"recall": measures.SetR(rel=least), "success@2": measures.Success(rel=least) @ 2}
    ours = scores("ranking", list(theirs), gold, run, scoring={"ties": "trec", "relevant_from": least})
    judged, ranked = list(measures.read_trec_qrels(str(gold))), list(measures.read_trec_run(str(run)))
    for name, measure in theirs.items():
        assert ours[name] == pytest.approx(measure.calc_aggregate(judged, ranked)), name


def test_the_other_choices_of_a_ranking():
    gold = {"q1": {"a": 2, "b": 1, "c": 0}, "q2": {"a": 0, "b": 0}}
    run = {"q1": {"c": 3, "b": 2, "a": 1}, "q2": {"a": 1, "b": 2}}
    ours = scores(
        "ranking", ["ndcg", "mrr@1", "mrr@2"], gold, run, scoring={"gain": "exponential", "nothing_relevant": "skip"}
    )
    assert ours == pytest.approx({"ndcg": sk.ndcg_score([[3, 1, 0]], [[1, 2, 3]]), "mrr@1": 0, "mrr@2": 0.5})


def sentences(generator, items=12):
    words = ["The", "a", "river", "River,", "garden", "tea.", "an", "bread", "runs"]
    return [" ".join(generator.choice(words, generator.integers(1, 9))) for _ in range(items)]


@a_few
@given(seeds)
def test_strings(seed):
    generator = np.random.default_rng(seed)
    first, second, run = sentences(generator), sentences(generator), sentences(generator)
    run[:3] = [text.upper() for text in second[:3]]

    def words(text):
        bare = re.sub(f"[{re.escape(string.punctuation)}]", "", text.lower())
        return [word for word in bare.split() if word not in ("a", "an", "the")]

    def f1(ours, theirs):
        shared = sum((Counter(ours) & Counter(theirs)).values())
        return 2 * shared / (len(ours) + len(theirs)) if ours or theirs else 1

    gold = [list(pair) for pair in zip(first, second, strict=True)]
    ours = scores("text", ["exact_match", "token_f1"], by_id(gold), by_id(run), scoring={"normalise": "squad"})
    pairs = list(zip(run, gold, strict=True))
    assert ours["exact_match"] == pytest.approx(np.mean([words(text) in map(words, own) for text, own in pairs]))
    assert ours["token_f1"] == pytest.approx(
        np.mean([max(f1(words(text), words(each)) for each in own) for text, own in pairs])
    )


@a_few
@given(seeds)
def test_bleu_and_chrf(seed):
    import sacrebleu

    generator = np.random.default_rng(seed)
    first, second, run = sentences(generator), sentences(generator), sentences(generator)
    run[0] = ""
    ours = scores("text", ["bleu", "chrf", "chrf_plus"], by_id(map(list, zip(first, second, strict=True))), by_id(run))
    assert ours["bleu"] == pytest.approx(sacrebleu.corpus_bleu(run, [first, second]).score)
    assert ours["chrf"] == pytest.approx(sacrebleu.corpus_chrf(run, [first, second]).score)
    assert ours["chrf_plus"] == pytest.approx(sacrebleu.corpus_chrf(run, [first, second], word_order=2).score)


@a_few
@given(seeds)
def test_the_bleu_of_resamples(seed):
    import sacrebleu

    from sharedtask.tasks.kinds.plugins.translation import bleu

    generator = np.random.default_rng(seed)
    totals = generator.integers(40, size=(4, 50))
    sums = np.vstack([generator.integers(60, size=(2, 50)), generator.binomial(totals, 0.3), totals])
    theirs = [
        sacrebleu.BLEU.compute_bleu(row[2:6], row[6:], *row[:2], smooth_method="exp").score for row in sums.T.tolist()
    ]
    assert bleu.of_the_sums(sums.astype(float)) == pytest.approx(theirs, abs=1e-10)
