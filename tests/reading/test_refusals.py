"""What is ambiguous or broken gets no score, and a message that names the cause."""

import gzip
import json
import pickle
import zipfile

import pandas as pd
import pytest

import sharedtask
from sharedtask.core.files import zipped
from tests.making import refusal, table, task_file, task_of, write
from tests.reading.test_forms import workbook

IDS = [str(1395277604782022659 + n * 1234567890123) for n in range(8)]
LABELS = ["HOF", "NOT", "NOT", "HOF", "NA", "HOF", "NOT", "NA"]
ROWS = list(zip(IDS, LABELS, strict=True))
GOLD, HEAD = dict(ROWS), ("id", "label")
CLEAN = table([HEAD, *ROWS])
CASES = {
    "missing": ([HEAD, *ROWS[1:]], "1 id of the 8 missing"),
    "extra": ([HEAD, *ROWS, ("9", "HOF")], "line 10: 1 extra id"),
    "repeated": ([HEAD, *ROWS, ROWS[0]], "lines 2, 10: 1 id repeated"),
    "unknown label": ([HEAD, (IDS[0], "HATE"), *ROWS[1:]], "line 2: 1 unknown label: 'HATE'"),
    "unknown label first, no header": ([(IDS[0], "HATE"), *ROWS[1:]], "line 1: 1 unknown label"),
    "blank label": ([HEAD, (IDS[0], ""), *ROWS[1:]], "keep_default_na"),
    "blank id": ([HEAD, ("", "HOF"), *ROWS[1:]], "without an id"),
    "numbers for names": ([HEAD, *((i, n % 2) for n, i in enumerate(IDS))], "--map 0=LABEL,1=LABEL"),
    "numbers for names, no header": ([(i, n % 2) for n, i in enumerate(IDS)], "--map"),
    "probabilities": ([HEAD, *((i, n / 9) for n, i in enumerate(IDS))], "probability"),
    "a probability for each label": (
        [("id", "HOF", "NOT", "NA"), *((i, 0.2, 0.3, 0.5) for i in IDS)],
        "no column of labels",
    ),
    "label and prediction": (
        [("id", "label", "pred"), *((*row, "HOF") for row in ROWS)],
        "2 columns could each be the label",
    ),
    "label and coded prediction": ([("id", "label", "pred"), *((*row, 1) for row in ROWS)], "could each be the label"),
    "label and a model's name": (
        [("id", "label", "bert"), *((*r, x) for r, x in zip(ROWS, LABELS[::-1], strict=True))],
        "--label-column",
    ),
    "label and a constant model": (
        [("id", "label", "majority"), *((*row, "HOF") for row in ROWS)],
        "could each be the label",
    ),
    "two label columns, no header": ([(*row, "HOF") for row in ROWS], "could each be the label"),
    "gold and probabilities": ([("id", "gold", "prob"), *((*row, 0.3) for row in ROWS)], "probability"),
    "two id columns": (
        [("id", "tweet_id", "label"), *((i, *r) for i, r in zip(IDS[::-1], ROWS, strict=True))],
        "could each be the id",
    ),
    "exponents": ([HEAD, *((f"{int(i):.2E}", x) for i, x in ROWS)], "8 ids rounded by a spreadsheet"),
    "rounded": ([HEAD, *((i[:15] + "0000", x) for i, x in ROWS)], "8 ids rounded by a spreadsheet"),
    "numeric cells": (workbook([HEAD, *((int(i), x) for i, x in ROWS)]), "rounded by a spreadsheet"),
    "foreign ids": ([HEAD, *enumerate(LABELS)], "another task or split"),
    "no ids": ([("label",), *zip(LABELS)], "--align position"),
    "only a row counter": (pd.DataFrame({"label": LABELS}).to_csv(), "--align position"),
    "surplus field": (CLEAN.replace("NA\n", "NA,HOF\n"), "2 rows with more than 2 fields"),
    "truncated": (CLEAN[:100], "may be truncated"),
    "empty": ("", "is empty"),
    "header only": ([HEAD], "no rows"),
    "binary": (bytes(range(256)) * 9, "binary"),
    "pickle": (pickle.dumps(GOLD), "pickle"),
    "truncated gzip": (gzip.compress(CLEAN.encode())[:-20], "truncated"),
    "truncated zip": (zipped({"a.csv": CLEAN.encode()})[:-30], "truncated"),
    "truncated json": (json.dumps(GOLD)[:-9], "truncated"),
    "repeated json key": (json.dumps(GOLD)[:-1] + f', "{IDS[0]}": "NOT"}}', "repeated"),
    "two files": (
        zipped({"a.csv": CLEAN.encode(), "b.tsv": b"x"}),
        "2 files that could each be the run: 'a.csv', 'b.tsv'",
    ),
    "two sheets": (workbook([HEAD, *ROWS], [HEAD, *ROWS]), "2 sheets"),
}


@pytest.mark.parametrize("case", CASES)
def test_refused_with_the_cause(here, case):
    content, cause = CASES[case]
    assert cause in refusal(sharedtask.score, task_of(), write("run", content), gold=GOLD)


def test_all_problems_come_at_once_and_nothing_is_scored(here, cli):
    write("gold.csv", CLEAN)
    write("run.csv", [HEAD, ROWS[0], ROWS[0], ("x", "HOF"), (IDS[1], "??"), *ROWS[4:]])
    result = cli("score", "--task", task_file("t.toml"), "--gold", "gold.csv", "run.csv")
    assert (result.exit_code, result.stdout) == (1, "")
    assert all(
        words in result.stderr for words in ["1 unknown label", "1 id repeated", "1 extra id", "2 ids of the 8 missing"]
    )
    as_json = json.loads(
        cli("validate", "--task", "t.toml", "--gold", "gold.csv", "run.csv", "--format", "json").stdout
    )
    assert (as_json["valid"], len(as_json["problems"])) == (False, 4)


def test_the_mends_work(here):
    task, codes = task_of(), {"HOF": 1, "NOT": 0, "NA": 2}
    coded = write("coded.csv", [HEAD, *((i, float(codes[x])) for i, x in ROWS)])
    both = write("both.csv", [("id", "label", "pred"), *((i, "HOF", x) for i, x in ROWS)])
    ruined = write("ruined.csv", [HEAD, *((f"{int(i):.2E}", x) for i, x in ROWS)])
    assert sharedtask.score(task, coded, gold=GOLD, mapping={n: x for x, n in codes.items()}).score == 1
    assert sharedtask.score(task, both, gold=GOLD, label_column="pred").score == 1
    assert sharedtask.score(task, LABELS, gold=GOLD, align="position").score == 1
    assert sharedtask.score(task, ruined, gold=GOLD, align="position").score == 1


def test_position_never_overrides_ids_that_contradict_it():
    assert sharedtask.score(task_of(), dict(ROWS[::-1]), gold=GOLD, align="position").score == 1
    assert "extra id" in refusal(
        sharedtask.score, task_of(), dict([("x", "NA"), *ROWS[-2::-1]]), gold=GOLD, align="position"
    )


def test_a_row_counter_is_not_taken_for_shuffled_numeric_ids():
    gold = dict(zip([3, 1, 0, 2], LABELS, strict=False))
    assert "--align position" in refusal(sharedtask.score, task_of(), pd.Series(LABELS[:4]), gold=gold)


def test_lost_leading_zeros_are_named():
    assert "leading zeros" in refusal(
        sharedtask.score, task_of(), {7: "HOF", 8: "NOT"}, gold={"007": "HOF", "008": "NOT"}
    )


@pytest.mark.parametrize(
    "header",
    [
        ("id", "L", "G"),
        ("id", "L", "G", "B", "pred_L"),
        ("id", "gay", "lesbian", "bi"),
        ("key", "p", "q", "r"),
        ("id", "L", "G", "B", "L"),
    ],
)
def test_flags_are_never_guessed_under_a_header(here, header):
    run = write("run.csv", [header, *((f"i{n}", *([n % 2] * (len(header) - 2)), 1) for n in range(4))])
    gold = {f"i{n}": ["L"] for n in range(4)}
    assert "column" in refusal(sharedtask.score, task_of(kind="multilabel", labels=list("LGB")), run, gold=gold)


@pytest.mark.parametrize("rows", [[*ROWS, ROWS[0]], [(IDS[0], "SECRET"), *ROWS[1:]], [(IDS[0], ""), *ROWS[1:]], []])
def test_a_broken_gold_is_blamed_and_no_label_is_shown(here, rows):
    message = refusal(sharedtask.score, task_of(), write("run.csv", CLEAN), gold=write("key.csv", [HEAD, *rows]))
    assert "the gold file key.csv" in message
    assert not any(word in message for word in ["run.csv", "SECRET", "HOF"])


def test_an_encrypted_archive_asks_for_the_key(here):
    content = bytearray(zipped({"run.csv": CLEAN.encode()}))
    content[content.index(b"PK\x01\x02") + 8] |= 1
    assert "key" in refusal(sharedtask.score, task_of(), write("run.zip", bytes(content)), gold=GOLD)


def test_a_member_that_names_a_path_is_read_and_never_written(here):
    with zipfile.ZipFile(write("inner/run.zip", b""), "w") as archive:
        archive.writestr("../escaped.csv", CLEAN)
    assert sharedtask.score(task_of(), "inner/run.zip", gold=GOLD).score == 1
    assert not list(here.parent.rglob("escaped.csv"))


def test_misses_are_scored_only_where_the_task_says_so():
    run = GOLD | {IDS[0]: "", IDS[1]: "??"}
    lenient = task_of(metric="accuracy", format={"invalid": "miss"})
    result = sharedtask.score(lenient, run, gold=GOLD)
    assert result.score == 6 / 8
    assert result.per_label["HOF"]["precision"] == 1
    assert sum("rewards abstaining" in note for note in result.notes) == 2
    assert "--map" in refusal(sharedtask.score, lenient, dict.fromkeys(IDS, 1), gold=GOLD)
    assert "missing" in refusal(sharedtask.score, lenient, dict(ROWS[1:]), gold=GOLD)


LOOSE = [
    CLEAN.replace(",", ";"), table(ROWS), CLEAN.replace("id", "Id"), CLEAN.lower(), "\ufeff" + CLEAN, CLEAN + "\n",
    "# hello\n" + CLEAN, CLEAN.replace(",", ", "), CLEAN.replace("\n", ",\n"),
    json.dumps(GOLD), gzip.compress(CLEAN.encode()),
    zipped({"folder/run.csv": CLEAN.encode()}), table(row[::-1] for row in [HEAD, *ROWS]),
]  # fmt: skip


@pytest.mark.parametrize("content", LOOSE, ids=range(len(LOOSE)))
def test_strict_takes_only_the_official_form_and_pack_makes_it(here, content):
    run = write("run", content)
    assert "not the official form" in refusal(sharedtask.validate, task_of(), run, gold=GOLD, strict=True)
    sharedtask.pack(task_of(), run, "out", gold=GOLD)
    assert (here / "out/predictions.csv").read_text() == CLEAN
    assert sharedtask.validate(task_of(), "out/submission.zip", gold=GOLD, strict=True).notes == ()


@pytest.mark.parametrize(
    ("header", "other"),
    [
        ("true_label,pred_id", "0"),
        ("label,output", "LABEL_0"),
        ("label,y_hat", "0"),
        ("label,predicted_class_id", "0"),
        ("label,bert", "{}"),
    ],
)
def test_a_copy_of_the_gold_is_not_scored_beside_coded_predictions(here, header, other):
    run = write(
        "run.csv", f"id,{header}\n" + "".join(f"{i},{x},{other.format(n % 2)}\n" for n, (i, x) in enumerate(ROWS))
    )
    assert any(word in refusal(sharedtask.score, task_of(), run, gold=GOLD) for word in ["--label-column", "--map"])


@pytest.mark.parametrize(
    ("run", "cause"),
    [
        ("id,hate_speech,spam,hate_speech_model,spam_model\n1,1,1,0,0\n2,0,1,0,0\n", "more columns"),
        ("id,hate_speech,spam,prediction\n1,1,1,\n2,0,1,\n", "more columns"),
        ("id,labels,\n1,hate_speech,spam\n2,spam,\n", "could each be the label"),
        ('{"id": 1, "labels": ["spam"]}\n{"id": 2, "error": "timeout"}\n', "null or absent"),
        ("id,labels\n1,spam\n2", "truncated"),
    ],
)
def test_multilabel_runs_that_could_be_misread(here, run, cause):
    task, gold = task_of(kind="multilabel", labels=["hate_speech", "spam"]), {1: ["hate_speech", "spam"], 2: ["spam"]}
    assert cause in refusal(sharedtask.score, task, write("run", run), gold=gold)


def test_a_bad_first_row_of_a_gold_is_not_taken_for_a_header(here):
    message = refusal(
        sharedtask.score, task_of(), {"y": "NOT", "z": "HOF"}, gold=write("key.csv", "x,HOFF\ny,NOT\nz,HOF\n")
    )
    assert message.startswith("the gold file key.csv, line 1")


def test_a_reset_index_is_caught_by_the_texts():
    gold = pd.DataFrame({"id": range(4), "text": ["one fish", "two fish", "red cat", "blue dog"], "label": LABELS[:4]})
    assert "shuffled" in refusal(
        sharedtask.score, task_of(), gold[::-1].reset_index(drop=True)[["text", "label"]], gold=gold
    )


def test_scores_come_from_the_right_column():
    task, gold = (
        task_of(kind="binary", labels=[0, 1], positive=1, metric="roc_auc"),
        {"id": [1, 2, 3, 4], "label": [1, 0, 1, 0]},
    )
    assert sharedtask.score(task, {"id": gold["id"], "probability": [0.1, 0.9, 0.2, 0.8]}, gold=gold).score == 0
    assert sharedtask.score(task, {1: 0.9, 2: 0.1, 3: 0.6, 4: 0.7}, gold=gold).score == 0.75
    assert "confidence" in refusal(sharedtask.score, task, gold | {"score": [0.6, 0.9, 0.7, 0.8]}, gold=gold)
    assert "probability" in refusal(
        sharedtask.score, task, {"id": [1, 2, 3, 4], "score": [0.9, 0.1, 0.6, 0.7]}, gold=gold, metric="f1"
    )
