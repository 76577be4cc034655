"""Where a run has two readings it gets no score, and the advice leads to the right one."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, f1_score, roc_auc_score

import sharedtask
from sharedtask.core.files import zipped
from sharedtask.reading.source import Blob
from sharedtask.tasks.kinds import files
from tests.making import by_id, columns, noisy, read_rows, refusal, table, task_file, task_of, write

DRAW = np.random.default_rng(5)
GOLD = DRAW.choice(["HOF", "NOT"], 60).tolist()
RUN = noisy(GOLD, ["HOF", "NOT"], 0.4, 1)
IDS = list(by_id(GOLD))
TEXTS = [f"note {n} on the {word}" for n, word in enumerate(DRAW.choice(["garden", "river", "market"], 60))]
BINARY = {"kind": "binary", "labels": ["HOF", "NOT"], "positive": "HOF", "metric": "accuracy"}
CODINGS = {
    "words": lambda label, n: "hateful" if label == "HOF" else "not hateful",
    "numbers": lambda label, n: int(label == "HOF"),
    "booleans": lambda label, n: label == "HOF",
    "other script": lambda label, n: "是" if label == "HOF" else "不是的",
    "probabilities": lambda label, n: 0.6 + n / 1000 if label == "HOF" else 0.1 + n / 1000,
    "sentences": lambda label, n: f"For {n} reasons I would say {label.lower()} here",
    "a constant": lambda label, n: "harmless",
}


@pytest.fixture
def task(here):
    write("gold.csv", columns(id=IDS, text=TEXTS, label=GOLD))
    return task_file("t.toml", **BINARY, splits={"test": {"file": "gold.csv"}})


@pytest.mark.parametrize("name", ["bert", "class", "target", "prob", "generated_text", "content", "svm_id", ""])
@pytest.mark.parametrize("coding", CODINGS)
def test_a_copy_of_the_gold_is_never_scored_whatever_stands_beside_it(task, coding, name):
    predictions = [CODINGS[coding](label, n) for n, label in enumerate(RUN)]
    run = write("run.csv", columns(id=IDS, text=TEXTS, label=GOLD, **{name: predictions}))
    for verb in (sharedtask.score, sharedtask.validate):
        message = refusal(verb, task, run)
        assert f"'label', '{name or 'column4'}'" in message
        assert "--label-column" in message


def test_the_answers_to_that_question(task):
    words = [CODINGS["words"](label, 0) for label in RUN]
    run = write("run.csv", columns(id=IDS, label=GOLD, bert=words))
    assert "--map" in refusal(sharedtask.score, task, run, label_column="bert")
    chosen = sharedtask.score(task, run, label_column="bert", mapping={"hateful": "HOF", "not hateful": "NOT"})
    assert chosen.score == accuracy_score(GOLD, RUN)
    assert sharedtask.score(task, run, label_column="label").score == 1
    headerless = write("bare.csv", list(zip(IDS, GOLD, RUN, strict=True)))
    assert "'column2', 'column3'" in refusal(sharedtask.score, task, headerless)
    assert sharedtask.score(task, headerless, label_column="column3").score == accuracy_score(GOLD, RUN)


def test_a_placeholder_is_not_scored_beside_the_real_output(task):
    run = write("run.csv", columns(id=IDS, label=["NOT"] * 60, bert=DRAW.random(60)))
    assert "could each be the label" in refusal(sharedtask.score, task, run)


@pytest.mark.parametrize("labels", [GOLD, RUN], ids=["perfect", "ordinary"])
def test_columns_that_explain_themselves_are_passed_over(task, labels):
    others = {
        "model": ["bert"] * 60,
        "lang": ["en"] * 60 if labels is GOLD else ["en", "hi"] * 30,
        "seconds": DRAW.random(60),
        "confidence": DRAW.random(60),
        "prob": [0.7 + n / 999 if label == "HOF" else n / 999 for n, label in enumerate(labels)],
        "coded": [int(label == "HOF") for label in labels],
        "cleaned": [text.upper() for text in TEXTS],
        "true_label": GOLD,
    }
    run = write("run.csv", columns(id=IDS, label=labels, **others))
    assert sharedtask.score(task, run).score == accuracy_score(GOLD, labels)


def test_the_golds_own_columns_are_explained_but_not_a_prediction_in_it(here):
    others = {"topic": ["a", "b"] * 30, "loud": RUN[::-1]}
    write("gold.csv", columns(id=IDS, warm=GOLD, **others))
    task = task_file("t.toml", **BINARY, splits={"test": {"file": "gold.csv", "format": {"label": "warm"}}})
    assert sharedtask.score(task, write("r.csv", columns(id=IDS, warm=RUN, **others))).score == accuracy_score(
        GOLD, RUN
    )
    assert "no column of labels" in refusal(sharedtask.score, task, write("r.csv", columns(id=IDS, loud=RUN)))
    both = write("both.csv", columns(id=IDS, label=GOLD, bert=RUN))
    assert "could each be the label" in refusal(sharedtask.score, task_of(**BINARY), both, gold=both)


def test_predictions_written_over_one_of_the_golds_columns(here):
    def saved(name, spelled):
        return write(name, columns(id=IDS, label=GOLD, label_text=[f"is {label}" for label in spelled]))

    sharedtask.init_task("t", saved("gold.csv", GOLD))
    assert sharedtask.score("t", "gold.csv").score == 1
    assert "'label', 'label_text'" in refusal(sharedtask.score, "t", saved("run.csv", RUN))
    assert sharedtask.score("t", "run.csv", label_column="label").score == 1


def test_the_kits_test_file_with_a_label_added(here):
    write("gold.csv", columns(id=IDS, Target=["cats", "dogs", "dogs"] * 20, Tweet=TEXTS, Stance=GOLD))
    sharedtask.init_task("t", "gold.csv", label_column="Stance", context_column="Target", metric="accuracy")
    sharedtask.export_kit("t", "kit")
    run = [row | {"label": label} for row, label in zip(read_rows("kit/test.csv"), RUN, strict=True)]
    assert sharedtask.score("t", run).score == accuracy_score(GOLD, RUN)


def test_no_message_tells_of_the_private_part(here):
    def outcome(private):
        gold = columns(id=IDS, label=GOLD[:30] + private, part=["public"] * 30 + ["private"] * 30)
        task = task_of(**BINARY, format={"part": "part"})
        return refusal(sharedtask.validate, task, run, gold=write("gold.csv", gold))

    run = write("run.csv", columns(id=IDS, label=GOLD, bert=DRAW.random(60)))
    assert outcome(GOLD[30:]) == outcome(RUN[30:])


PROBABILITY = np.clip(0.35 + 0.3 * (np.array(GOLD) == "HOF") + DRAW.normal(0, 0.2, 60), 0.01, 0.99)
DECIDED = np.where(PROBABILITY > 0.5, "HOF", "NOT")
CONFIDENCE = np.maximum(PROBABILITY, 1 - PROBABILITY)
SCALES = {
    "as it is": lambda p: p,
    "two decimals": lambda p: p.round(2),
    "one decimal": lambda p: p.round(1),
    "percent": lambda p: (100 * p).round(),
    "out of five": lambda p: 5 * p,
    "logarithm": np.log,
    "logit": lambda p: np.log(p / (1 - p)),
    "stretched": lambda p: (p - p.min()) / np.ptp(p),
}


@pytest.mark.parametrize("scale", SCALES)
def test_only_the_positive_labels_score_is_scored_on_any_scale(task, scale):
    def score(values):
        run = write("run.csv", columns(id=IDS, label=DECIDED, score=SCALES[scale](values)))
        return sharedtask.score(task, run, metric="roc_auc").score

    assert score(PROBABILITY) == pytest.approx(roc_auc_score(np.array(GOLD) == "HOF", SCALES[scale](PROBABILITY)))
    assert "negative label's" in refusal(score, 1 - PROBABILITY)
    assert "confidence" in refusal(score, CONFIDENCE)


def test_a_name_vouches_for_loose_scores_but_not_for_wrong_ones(task):
    def score(name, values):
        run = write("run.csv", columns(id=IDS, label=RUN if values is PROBABILITY else DECIDED, **{name: values}))
        return sharedtask.score(task, run, metric="roc_auc").score

    assert "call their column score_HOF" in refusal(score, "score", PROBABILITY)
    assert score("score_HOF", PROBABILITY) == pytest.approx(roc_auc_score(np.array(GOLD) == "HOF", PROBABILITY))
    assert "confidence" in refusal(score, "score_HOF", CONFIDENCE)
    assert "negative label's" in refusal(score, "score_HOF", 1 - PROBABILITY)


def test_scores_beside_labels_that_are_not_plainly_the_runs(task):
    def score(**values):
        return sharedtask.score(task, write("run.csv", columns(id=IDS, **values)), metric="roc_auc")

    beside_the_gold = score(label=GOLD, score=PROBABILITY)
    assert beside_the_gold.metrics == {"roc_auc": pytest.approx(roc_auc_score(np.array(GOLD) == "HOF", PROBABILITY))}
    assert "'verdict'" in refusal(score, verdict=np.where(DECIDED == "HOF", "yes", "no"), prob=CONFIDENCE)
    assert "confidence" in refusal(score, confidence=CONFIDENCE)


def test_a_margin_is_caught_though_one_label_is_the_surer(task):
    margin = np.where(DECIDED == "HOF", 0.5 + DRAW.random(60) / 2, DRAW.random(60) / 2)
    margin[np.argmax(DECIDED == "HOF")] = 0.01
    run = write("run.csv", columns(id=IDS, label=DECIDED, score=margin))
    assert "may be a confidence" in refusal(sharedtask.score, task, run, metric="roc_auc")


def test_scores_in_doubt_do_not_hold_up_a_run_that_is_ranked_by_its_labels(here):
    task = task_of(**BINARY, secondary=["roc_auc"], format={"columns": ["id", "label", "score"]})
    run = write("run.csv", columns(id=IDS, label=DECIDED, score=CONFIDENCE))
    sharedtask.pack(task, run, "packed.csv", gold=by_id(GOLD))
    assert [float(row["score"]) for row in read_rows("packed.csv")] == CONFIDENCE.tolist()
    assert "left out" in sharedtask.validate(task, "packed.csv", gold=by_id(GOLD), strict=True).notes[0]
    assert list(sharedtask.score(task, "packed.csv", gold=by_id(GOLD)).metrics) == ["accuracy"]


def test_distances_are_not_scores_for_several_labels():
    labels, scores = np.array(["HOF", "NOT", "NA"]), DRAW.dirichlet([1, 1, 1], 60)
    run = {"id": IDS, "label": labels[scores.argmax(axis=1)]} | {
        f"score_{x}": -scores[:, n] for n, x in enumerate(labels)
    }
    assert "run against" in refusal(sharedtask.score, task_of(metric="roc_auc"), run, gold=by_id(np.resize(labels, 60)))


MOODS = ["joy", "anger", "fear"]
FLAGS = DRAW.random((60, 3)) < [0.2, 0.5, 0.7]
NAMED = by_id([[name for name, is_set in zip(MOODS, row, strict=True) if is_set] for row in FLAGS])
ALPHABETICAL = by_id(FLAGS[:, [1, 2, 0]].astype(int).tolist())


def test_vectors_need_an_order(here, cli):
    task = task_file("t.toml", kind="multilabel", labels=MOODS)
    files = ["--gold", write("gold.json", json.dumps(NAMED)), write("run.json", json.dumps(ALPHABETICAL))]
    message = cli("score", "-t", task, *files).stderr
    assert "joy,anger,fear if it is the task's" in message
    order = re.search(r"or (\S+) if it is the alphabet's", message)[1]
    assert cli("score", "-t", task, *files, "--flag-order", order).stdout.startswith("macro F1 1.0000")
    declared = task_of(kind="multilabel", labels=MOODS, format={"flag_order": sorted(MOODS)})
    assert sharedtask.score(declared, ALPHABETICAL, gold=NAMED).score == 1
    assert sharedtask.score(declared, NAMED, gold=ALPHABETICAL).score == 1


@pytest.mark.parametrize("official", [{}, {"label": "labels"}], ids=["flags", "lists"])
def test_flags_without_a_header_follow_the_order_that_is_given(here, official):
    task = task_of(kind="multilabel", labels=MOODS, format=official)
    run = write("run.csv", [(item, *flags) for item, flags in ALPHABETICAL.items()])
    numbered = write("frame.csv", [("", 0, 1, 2), *((item, *flags) for item, flags in ALPHABETICAL.items())])
    for file in (run, numbered):
        assert sharedtask.score(task, file, gold=NAMED, flag_order=sorted(MOODS)).score == 1
    if official:
        assert "--flag-order" in refusal(sharedtask.score, task, run, gold=NAMED)


def test_a_second_set_of_flags_can_be_chosen(here):
    task, flags = task_of(kind="multilabel", labels=MOODS), FLAGS.astype(int)
    predicted = {f"pred_{name}": flags[::-1, n] for n, name in enumerate(MOODS)}
    run = write("run.csv", columns(id=IDS, **dict(zip(MOODS, flags.T, strict=True)), **predicted))
    assert "'joy', 'pred_joy'" in refusal(sharedtask.score, task, run, gold=NAMED)
    chosen = sharedtask.score(task, run, gold=NAMED, label_column="pred_anger")
    assert chosen.score == pytest.approx(f1_score(flags, flags[::-1], average="macro"))


def test_lists_as_people_write_them(here):
    task = task_of(kind="multilabel", labels=MOODS)
    worded = {item: names or "none" for item, names in NAMED.items()}
    assert "means no label" in refusal(sharedtask.score, task, worded, gold=NAMED)
    assert sharedtask.score(task, worded, gold=NAMED, mapping={"none": ""}).score == 1
    ragged = write("run.tsv", "".join("\t".join([item, *names]) + "\n" for item, names in NAMED.items()))
    assert sharedtask.score(task, ragged, gold=NAMED).score == 1
    ranked = {item: DRAW.permutation(MOODS).tolist() for item in IDS}
    assert "as a ranking does" in refusal(sharedtask.score, task, ranked, gold=NAMED)


def test_a_gold_of_vectors_in_no_order_meets_only_vectors(here):
    write("gold.json", json.dumps(ALPHABETICAL))
    task = task_file("t.toml", kind="multilabel", labels=MOODS, splits={"test": {"file": "gold.json"}})
    assert sharedtask.score(task, ALPHABETICAL).score == 1
    assert "flag_order" in refusal(sharedtask.score, task, NAMED)
    assert "flag_order" in refusal(sharedtask.export_kit, task)
    assert "length is not 3" in refusal(sharedtask.score, task, {item: [*row, 0] for item, row in ALPHABETICAL.items()})


@pytest.mark.parametrize("nothing", ["null", "NaN", "[null]"])
def test_a_null_is_not_an_empty_list(here, nothing):
    run = write("run.json", json.dumps(NAMED | {"i3": "?"}).replace('"?"', nothing))
    assert "1 " in refusal(sharedtask.score, task_of(kind="multilabel", labels=MOODS), run, gold=NAMED)


AWKWARD = ["Salt, pepper", "Other (misc)", "[none]", "a|b; c", 'it\'s "so"', "Fruit"]
LISTS = [[name for name in AWKWARD if DRAW.random() < 0.4] for _ in IDS]


@pytest.mark.parametrize("spell", [json.dumps, repr, ",".join, "; ".join, "|".join, lambda names: str(np.array(names))])
def test_a_name_is_never_cut_at_its_own_punctuation(here, spell):
    task = task_of(kind="multilabel", labels=AWKWARD)
    gold = LISTS[::-1]
    expected = f1_score(
        *([[name in row for name in AWKWARD] for row in side] for side in (gold, LISTS)), average="macro"
    )
    run = write("run.csv", columns(id=IDS, labels=list(map(spell, LISTS))))
    assert sharedtask.score(task, run, gold=by_id(gold)).score == pytest.approx(expected)


def test_a_list_with_two_readings_is_refused_and_never_written(here):
    task = task_of(kind="multilabel", labels=["a", "b", "a,b"], format={"label": "labels"})
    gold = by_id([["a", "b"], ["a,b"], ["a"]])
    assert "could be one label" in refusal(sharedtask.score, task, by_id(["a,b", "b", "a"]), gold=gold)
    sharedtask.pack(task, gold, "run.csv", gold=gold)
    assert sharedtask.score(task, "run.csv", gold=gold).score == 1


def test_a_map_may_name_a_label_with_a_comma(here, cli):
    task = task_file("t.toml", labels=["yes, very", "no"], metric="accuracy")
    files = ["--gold", write("gold.csv", [("a", "yes, very"), ("b", "no")]), write("run.csv", "id,label\na,1\nb,0\n")]
    assert "1.0000" in cli("score", "-t", task, *files, "--map", "1=yes, very", "--map", "0=no").stdout


@pytest.mark.parametrize("invalid", ["reject", "miss"])
def test_labels_counted_from_zero_must_all_be_mapped(invalid):
    task, gold, run = task_of(labels=[1, 2, 3], format={"invalid": invalid}), by_id([1, 2, 3]), by_id([0, 1, 2])
    assert "--map 0=LABEL,1=LABEL,2=LABEL" in refusal(sharedtask.score, task, run, gold=gold)
    assert sharedtask.score(task, run, gold=gold, mapping={0: 1, 1: 2, 2: 3}).score == 1


@pytest.mark.parametrize(
    ("ours", "other"),
    [
        ("predictions.csv", "toy_baseline.csv"),
        ("predictions.tsv", "sample_run.csv"),
        ("toy.csv", "irony.csv"),
        ("aurora_toy.csv", "aurora_irony.csv"),
        ("toy_run2.csv", "notes.txt"),
    ],
)
def test_the_right_member_of_an_archive(task, ours, other):
    members = {ours: table(by_id(RUN).items()).encode(), other: table(by_id(GOLD).items()).encode()}
    assert sharedtask.score(task, write("run.zip", zipped(members))).score == accuracy_score(GOLD, RUN)


@pytest.mark.parametrize(
    "names",
    [("mine.csv", "toy_baseline.csv"), ("old/predictions.csv", "submission.csv"), ("predictions.csv", "toy.csv")],
)
def test_members_that_could_each_be_the_run(task, names):
    run = write("run.zip", zipped(dict.fromkeys(names, table(by_id(RUN).items()).encode())))
    assert f"'{names[0]}', '{names[1]}'" in refusal(sharedtask.score, task, run)


def test_a_row_too_many_is_not_blamed_on_a_header():
    task = task_of(labels=[0, 1], format={"align": "position"})
    message = refusal(sharedtask.score, task, Blob("r", b"0\n1\n1\n0\n"), gold=[0, 1, 1])
    assert "either a row is one too many, or the first 0 is the header" in message
    assert "Name it" not in message


def test_numbers_that_could_be_ids_or_places(here):
    numbers, task = DRAW.permutation(60).tolist(), task_of(**BINARY)
    shuffled = write("run.csv", [("", "label"), *zip(numbers[::-1], RUN, strict=True)])
    assert "ids or their places" in refusal(
        sharedtask.score, task, shuffled, gold=dict(zip(numbers, GOLD, strict=True))
    )
    write("gold.csv", columns(id=[n + 1 for n in numbers], text=TEXTS, label=GOLD))
    sharedtask.init_task("t", "gold.csv", no_ids=True, metric="accuracy")
    in_order = write("run.csv", columns(id=[n + 1 for n in numbers], label=RUN))
    assert sharedtask.score("t", in_order).score == accuracy_score(GOLD, RUN)


def test_pandas_header_is_no_prediction_when_a_row_is_missing(here):
    task = task_of(format={"align": "position"})
    assert "has 59 rows" in refusal(sharedtask.score, task, write("run.csv", "\n".join(["0", *RUN[1:]])), gold=GOLD)


def test_a_run_in_the_order_of_a_reordered_kit_needs_ids(here):
    ids = [f"i{n * 37 % 61}" for n in range(60)]
    write("gold.csv", columns(id=ids, text=TEXTS, label=sorted(GOLD)))
    task = task_file("t.toml", **BINARY, splits={"test": {"file": "gold.csv"}})
    sharedtask.export_kit(task, "kit")
    labels = dict(zip(ids, sorted(GOLD), strict=True))
    run = write("run.csv", columns(label=[labels[row["id"]] for row in read_rows("kit/test.csv")]))
    assert "--align" not in refusal(sharedtask.score, task, run)
    assert "order of the gold file or of the kit" in refusal(sharedtask.score, task, run, align="position")
    sharedtask.pack("kit", run, "packed.csv", align="position")
    assert sharedtask.score(task, "packed.csv").score == 1


def test_every_run_is_read_once(task, monkeypatch):
    reads, read_table = [], files.read_table
    monkeypatch.setattr(
        files, "read_table", lambda source, *more: reads.append(source.name) or read_table(source, *more)
    )
    other = task_file("other.toml", name="other", labels=["x", "y"], splits={"test": {"file": "other.csv"}})
    write("other.csv", columns(id=["a", "b"], label=["x", "y"]))
    sample = sharedtask.load_split(task, "sample")
    sharedtask.score(task, write("sample.csv", columns(id=sample.ids, label=["HOF"] * len(sample))))
    refusal(sharedtask.score, task, write("short.csv", columns(id=IDS[1:], label=RUN[1:])))
    assert (reads.count("sample.csv"), reads.count("short.csv")) == (1, 1)
    write("runs/a.csv", columns(id=IDS, label=RUN))
    write("runs/b.csv", Path("other.csv").read_text())
    sharedtask.leaderboards([task, other], "runs")
    assert (reads.count("a.csv"), reads.count("b.csv")) == (2, 2)  # Once for each task that it might be for.
