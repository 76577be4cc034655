"""`init` writes a task that takes its own gold, and asks where it cannot tell."""

import csv
import json
import os
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer

import sharedtask
from sharedtask.tasks.kinds.registry import kind_of
from tests.making import ROOT, columns, read_rows, refusal, table, write
from tests.reading.test_forms import workbook

N = range(24)
TEXTS = [f"The cart {n} stood beside the old garden gate" for n in N]
OTHERS = [f"Nobody moved rake {n} from the shed last week" for n in N]
IDS = [f"k{n}" for n in N]
TWO, THREE = ["aa", "bb"] * 12, ["aa", "bb", "cc"] * 8


def init(content, **options):
    sharedtask.init_task("t", write("gold.csv", content), **options)
    return sharedtask.load_task("t")


LABEL_SETS = [
    ["0", "1"], ["-1", "0", "1"], ["1", "2", "3", "4", "5"], ["HOF", "NOT"], ["True", "False"], ["NA", "null", "None"],
    ["not hateful", "hateful"], ["Salt, pepper", "Other (misc)", "Fruit"], ["是", "不是"], ["id", "text", "answer"],
]  # fmt: skip
WORDS = ["river", "garden,", "small", '"quiet"', "it's", "a;b", "#tag", "1", "café", "morning", "[ok]", "x|y"]


class Generated:
    """A random table, and the way in which it is saved."""

    def __init__(self, seed):
        draw = self.draw = random.Random(seed)
        size = draw.choice([12, 30, 70])
        self.style = draw.choice(["single", "single", "single", "lists", "flags", "vectors"])
        self.labels = draw.choice(LABEL_SETS if self.style == "single" else [LABEL_SETS[7], ["joy", "anger", "fear"]])
        self.target = draw.choice(["label", "Label", "gold_label", "target", "mood", "chosen_id"])
        self.joint = draw.choice([json.dumps, repr, "|".join, ";".join])
        self.type = draw.choice([",", ",", "\t", ";", "|", "jsonl", "json", "keyed", "xlsx"])
        self.header = draw.random() < 0.7
        self.quoting = draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        self.title = draw.random() < 0.1

        def sentences():
            return [" ".join(draw.choices(WORDS, k=draw.randint(4, 9))) + f" {n}" for n in range(size)]

        makers = [
            (["text", "Tweet", "Satz", "sentence2"], sentences),
            (["premise", "sentence1"], sentences),
            (["Body ID", "lang", "topic"], lambda: [str(100 + draw.randrange(4)) for _ in range(size)]),
        ]
        self.inputs = {draw.choice(names): make() for names, make in makers if draw.random() < 0.55}
        if draw.random() < 0.7 or self.type == "keyed":
            numbers = draw.choice([range(size), range(1, size + 1), draw.sample(range(10**6), size)])
            ids = list(map(draw.choice([str, "t{}".format]), numbers))
            self.inputs = {draw.choice(["id", "ID", "tweet_id", "index", "Nr", ""]): ids} | self.inputs
        self.label_first = draw.random() < 0.2 and self.type != "keyed"
        self.gold, self.run = self.answers(size), self.answers(size)

    def answers(self, size):
        every = self.labels * 2
        if self.style == "single":
            return self.draw.sample(every + self.draw.choices(self.labels, k=size - len(every)), size)
        lists = [[name for name in self.labels if self.draw.random() < 0.4] for _ in range(size - len(every))]
        return self.draw.sample([[name] for name in every] + [each or self.labels[:2] for each in lists], size)

    def saved(self, name, answers):
        is_json = self.type in ("jsonl", "json", "keyed")
        if self.style == "flags":
            own = {label: [int(label in each) for each in answers] for label in self.labels}
        elif self.style == "vectors":
            vectors = [[int(label in each) for label in self.labels] for each in answers]
            own = {self.target: vectors if is_json else list(map(str, vectors))}
        elif self.style == "lists" and not is_json:
            own = {self.target: list(map(self.joint, answers))}
        else:
            own = {self.target: answers}
        header, *rows = columns(**(own | self.inputs if self.label_first else self.inputs | own))
        records = [dict(zip(header, row, strict=True)) for row in rows]
        if self.type == "keyed":
            return write(name, json.dumps({record.pop(header[0]): record for record in records}))
        if is_json:
            return write(name, json.dumps(records) if self.type == "json" else "\n".join(map(json.dumps, records)))
        rows = [("Gold labels",)] * (self.title and self.header) + [header] * self.header + rows
        return write(
            name, workbook(rows) if self.type == "xlsx" else table(rows, delimiter=self.type, quoting=self.quoting)
        )

    def macro_f1(self):
        if self.style == "single":
            return f1_score(self.gold, self.run, average="macro")
        binarizer = MultiLabelBinarizer(classes=self.labels)
        return f1_score(binarizer.fit_transform(self.gold), binarizer.transform(self.run), average="macro")


def tried(seed):
    """Whether init took the table unasked. If it did, all that follows must be right."""
    made = Generated(seed)
    gold, run = made.saved(f"{seed}/gold", made.gold), made.saved(f"{seed}/run", made.run)
    task, kit = f"{seed}/task", f"{seed}/kit"
    try:
        sharedtask.init_task(task, gold)
    except sharedtask.SharedTaskError as error:
        assert not Path(task).exists()
        return "asked" if "--" in error.message.terminal else str(error)
    perfect = sharedtask.score(task, gold)
    assert (perfect.score, perfect.items) == (1, len(made.gold)), seed
    assert sharedtask.score(task, run).score == pytest.approx(made.macro_f1()), seed
    sharedtask.export_kit(task, kit)
    assert sharedtask.validate(task, *Path(kit).glob("sample_run.*"), strict=True).items == len(made.gold), seed
    sharedtask.pack(task, run, f"{seed}/packed.zip")
    assert sharedtask.validate(kit, f"{seed}/packed.zip", strict=True).notes == (), seed
    assert sharedtask.score(task, f"{seed}/packed.zip").score == pytest.approx(made.macro_f1()), seed
    return "taken"


def test_whenever_init_succeeds_the_gold_is_perfect_and_its_form_is_read(here):
    outcomes = Counter(map(tried, range(250)))
    assert set(outcomes) == {"taken", "asked"}
    assert outcomes["taken"] > 170


DOUBTS = {
    "a target beside a stance": (columns(ID=IDS, Target=THREE, Tweet=TEXTS, Stance=TWO), {"label_column": "Stance"}),
    "two label columns": (columns(id=IDS, label=THREE, gold_label=TWO), {"label_column": "gold_label"}),
    "a fact among flags": (columns(id=IDS, joy=[0, 1] * 12, is_reply=[0, 0, 1] * 8), {"label_column": "joy"}),
    "two id columns": (columns(_id=IDS, tweet_id=N, label=TWO), {"id_column": "tweet_id"}),
    "one repeated id": (columns(id=["k1", *IDS[1:]], label=TWO), {"no_ids": True}),
    "two unknown texts": (columns(id=IDS, Satz=TEXTS, Grund=OTHERS, label=TWO), {"text_column": "Satz"}),
    "a slip in a label": (columns(id=IDS, label=["aa", "aa."] * 12), {"labels": ["aa", "aa."]}),
    "a header or a rare label": (columns(mood=TWO), {"header": True}),
    "a list or a name": (columns(id=IDS, label=["yes", "yes, very"] * 12), {"multilabel": False}),
}


@pytest.mark.parametrize("case", DOUBTS)
def test_a_doubt_stops_init_and_its_option_settles_it(here, case):
    content, options = DOUBTS[case]
    [option] = options
    assert "--" + option.replace("_", "-") in refusal(init, content)
    assert not Path("t").exists()
    assert (init(content, **options).kind, sharedtask.score("t", "gold.csv").items) == ("binary", 24)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_on_a_terminal_it_asks(here):
    write("gold.csv", columns(ID=IDS, Target=THREE, Tweet=TEXTS, Stance=TWO))
    ours, theirs = os.openpty()
    os.write(ours, b"7\n2\n2\n")
    command = [sys.executable, ROOT / "cli.py", "init", "t", "--gold", "gold.csv", "--metric", "f1"]
    subprocess.run(command, stdin=theirs, stderr=theirs, stdout=subprocess.PIPE, check=True, timeout=60)
    shown = os.read(ours, 10_000).decode()
    assert all(words in shown for words in ["1. Target", "2. Stance", "from 1 to 2", "positive label"])
    assert (sharedtask.load_task("t").labels, sharedtask.load_task("t").positive) == (("aa", "bb"), "bb")


@pytest.mark.parametrize(
    "labels",
    [
        ("T", "F"),
        ("1", "0"),
        ("HOF", "NOT"),
        ("Yes", "no"),
        ("OFFENSE", "OTHER"),
        ("hate", "non-hate"),
        ("ironic", "not ironic"),
    ],
)
@pytest.mark.parametrize("commoner", [0, 1])
def test_conventions_settle_the_positive_label_and_counts_do_not(here, labels, commoner):
    assert init(columns(id=IDS, label=[*labels, labels[commoner]] * 8), metric="f1").positive == labels[0]


def test_the_positive_label_is_in_doubt_only_if_the_metric_needs_one(here):
    content = columns(id=IDS, label=["fake", "real", "real"] * 8)
    assert "'fake', 'real'. Give --positive" in refusal(init, content, metric="f1")
    assert "--metric" in refusal(init, columns(id=IDS, label=THREE), metric="f1")
    assert init(content).positive == ""


@pytest.mark.parametrize(
    "header", [("text_0", "text_1", "chosen_id"), ("premise", "hypothesis", "gold_label"), ("s1", "s2", "same")]
)
def test_pairs_of_texts_reach_the_kit(here, header):
    task = init([header, *zip(TEXTS, OTHERS, [0, 1] * 12, strict=True)])
    sharedtask.export_kit(task, "kit")
    assert task.labels == ("0", "1")
    assert [(row["context"], row["text"]) for row in read_rows("kit/test.csv")] == list(zip(TEXTS, OTHERS, strict=True))


def test_an_explanation_does_not_reach_the_kit(here):
    sharedtask.export_kit(init(columns(id=IDS, text=TEXTS, rationale=OTHERS, label=TWO)), "kit")
    assert list(read_rows("kit/test.csv")[0].values()) == [IDS[0], TEXTS[0]]


def test_a_column_of_splits(here):
    splits = ["train"] * 12 + ["Valid"] * 4 + ["test"] * 8
    task = init(columns(id=[*range(12), *range(4), *range(8)], text=TEXTS, label=TWO, split=splits))
    assert {name: sharedtask.load_split(task, name).texts for name in task.splits} == {
        "test": TEXTS[16:], "train": TEXTS[:12], "dev": TEXTS[12:16],
    }  # fmt: skip
    assert sharedtask.score(task, "gold.csv", gold="gold.csv").items == 8
    sharedtask.export_kit(task, "kit")
    assert not any(text in Path("kit/train.csv").read_text() + Path("kit/dev.csv").read_text() for text in TEXTS[16:])
    assert "no test row" in refusal(init, columns(id=IDS, label=TWO, split=["train", "train", "dev"] * 8))


def test_training_rows_that_a_subtask_does_not_apply_to(here):
    train = write("train.csv", columns(id=N, text=OTHERS, label=["aa", "bb", "NULL"] * 8))
    gold = write("gold.csv", columns(id=IDS, text=TEXTS, label=TWO))
    assert "8 rows marked 'NULL'" in sharedtask.init_task("t", gold, train, labels=["aa", "bb"]).render()
    assert (sharedtask.load_task("t").kind, len(sharedtask.load_split("t", "train"))) == ("binary", 16)
    assert "does not name: 'bb'" in refusal(sharedtask.init_task, "u", gold, labels=["aa", "cc"])


def test_a_finer_label_is_no_context_and_an_annotation_no_group(here):
    labels, finer = ["aa", "bb", "bb", "aa"] * 12, ["none", "x", "y", "none"] * 12
    texts = [f"{text} again" for text in TEXTS + OTHERS]
    task = init(columns(id=range(48), text=texts, label=labels, kind=finer, group=THREE * 2), context_column="kind")
    assert task.group == ""
    assert "context column is the label under another name" in refusal(sharedtask.export_kit, task)


def test_a_dev_run_with_the_same_row_numbers_is_not_scored_as_the_test(here):
    task = init(columns(id=N, text=TEXTS, label=TWO))
    dev = write("dev.csv", columns(id=N, text=OTHERS, label=TWO))
    assert "not those of the same rows" in refusal(sharedtask.score, task, dev)


def test_pairs_keep_their_order_by_both_texts(here):
    hypotheses = [text for text in TEXTS[:8] for _ in range(3)]
    task = init(columns(premise=OTHERS, hypothesis=hypotheses, label=THREE))
    swapped = [OTHERS[1], OTHERS[0], *OTHERS[2:]]
    run = write("run.csv", columns(premise=swapped, hypothesis=hypotheses, label=THREE))
    assert "shifted or shuffled" in refusal(sharedtask.score, task, run)
    assert "two_labels" not in [finding.check for finding in sharedtask.check_task(task).findings]


def test_columns_without_names_are_shown_by_their_cells(here):
    rows = list(zip(IDS, TWO, TEXTS, [n * n % 7 + 0.5 for n in N], OTHERS, ["a rare remark", *[""] * 23], strict=True))
    message = refusal(init, rows)
    assert "'column3 (The cart 0 stood bes)', 'column5 (Nobody moved rake 0 )'. Name" in message
    assert "scores, not labels" in refusal(init, columns(id=IDS, label=[n % 12 / 13 for n in N]), metric="mcc")


def test_rows_in_no_split_are_counted(here):
    gold = write("gold.csv", columns(id=IDS, label=TWO, split=["train", "test", "eval"] * 8))
    assert "no split has the 8 rows marked 'eval'" in sharedtask.init_task("t", gold).render()


def test_train_and_dev_files_in_forms_of_their_own(here, cli):
    write("gold.tsv", table(columns(id=IDS, text=TEXTS, label=TWO), delimiter="\t"))
    write("train.csv", columns(id=["x", "x", *N[2:]], tweet=OTHERS, topic=["p", "q"] * 12, mood=THREE))
    write("dev.jsonl", "\n".join(json.dumps({"text": text.upper(), "label": "aa"}) for text in OTHERS))
    printed = cli("init", "t", "--gold", "gold.tsv", "--train", "train.csv", "--dev", "dev.jsonl").stdout
    assert "warning: train has 2 items with a repeated id" in printed
    assert kind_of(sharedtask.load_task("t")).values(sharedtask.load_split("t", "train").labels) == THREE
    assert (sharedtask.load_task("t").scored_labels, sharedtask.score("t", "gold.tsv").score) == (("aa", "bb"), 1)
    audit = sharedtask.check_task("t")
    assert audit.usable
    assert [(each.split, each.value) for each in audit.findings if each.check == "repeated_ids"] == [("train", 2)]
    assert "repeats an id" in refusal(sharedtask.score, "t", "train.csv", split="train")
    coded = write("coded.csv", columns(id=IDS, text=OTHERS, label=[0, 1] * 12))
    assert "shares no label" in refusal(sharedtask.init_task, "u", "gold.tsv", coded)


@pytest.mark.parametrize(
    ("texts", "labels"),
    [
        ("".join(f'"{text}, then\n' for text in TEXTS), "\n".join(TWO)),
        (
            table(columns(id=IDS[::-1], tweet=[f'"{text}, then' for text in TEXTS[::-1]])),
            table(zip(IDS, TWO, strict=True)),
        ),
    ],
    ids=["by line", "by id"],
)
def test_texts_and_labels_in_separate_files(here, texts, labels):
    task = init(labels, texts=write("texts.txt", texts))
    split = sharedtask.load_split(task)
    assert dict(zip(split.texts, kind_of(task).values(split.labels), strict=True)) == {
        f'"{text}, then': label for text, label in zip(TEXTS, TWO, strict=True)
    }
    assert sharedtask.validate(task, "gold.csv", strict=True).items == 24
    short = write("short.txt", "\n".join(TEXTS[1:]))
    assert "23 and 24 rows" in refusal(sharedtask.init_task, "u", "gold.csv", texts=short)


def test_a_foreign_key_is_no_id(here):
    def saved(name, labels):
        return write(name, columns(Headline=TEXTS, **{"Body ID": [100, 101, 102] * 8}, Stance=labels))

    sharedtask.init_task("t", saved("gold.csv", TWO))
    run = saved("run.csv", ["bb", *TWO[1:]])
    by_hand = write(
        "p.toml", 'name = "p"\nkind = "binary"\nlabels = ["aa", "bb"]\nmetric = "accuracy"\nformat.align = "position"'
    )
    assert sharedtask.score("t", run, metric="accuracy").score == 23 / 24
    assert sharedtask.score(by_hand, run, gold="gold.csv").score == 23 / 24


def test_json_keyed_by_id(here):
    gold = {item: {"Section_id": f"s{n}", "Statement": TEXTS[n], "Label": TWO[n]} for n, item in enumerate(IDS)}
    task = init(json.dumps(gold), metric="accuracy")
    run = write("run.json", json.dumps({item: {"Prediction": "aa"} for item in IDS[::-1]}))
    assert (sharedtask.load_split(task).ids, sharedtask.score(task, run).score) == (IDS, 0.5)


def test_an_index_is_an_id_once_init_has_said_so(here):
    task = init(table(columns(index=N, sentence=TEXTS, label=TWO), delimiter="\t"))
    run = write("run.tsv", table(columns(index=range(27), prediction=["aa"] * 27), delimiter="\t"))
    assert "3 extra ids, not in the test split: '24', '25', '26'" in refusal(sharedtask.score, task, run)


def test_what_marks_a_row_is_no_label(here):
    flags = {"joy": [0, 1] * 12, "fear": [0, 0, 1] * 8, "is_private": [0, 0, 0, 1] * 6}
    assert init(columns(id=IDS, text=TEXTS, **flags)).labels == ("joy", "fear")


def test_vectors_get_places_or_the_organisers_names(here):
    content = columns(id=IDS, label=[[n % 2, n % 3 // 2, 1 - n % 2] for n in N])
    assert init(content).format.flag_order == ("label_1", "label_2", "label_3")
    sharedtask.init_task("u", "gold.csv", labels=["joy", "anger", "fear"])
    assert kind_of(sharedtask.load_task("u")).values(sharedtask.load_split("u").labels)[:2] == [["fear"], ["joy"]]


def test_a_name_with_a_comma_is_not_cut_unasked(here):
    content = columns(id=IDS, labels=["Fruit", "Salt, pepper", "Fruit, Salt, pepper"] * 8)
    assert "'Salt, pepper' could be one label or two" in refusal(init, content, multilabel=True)
    assert init(content, labels=["Fruit", "Salt, pepper"]).kind == "multilabel"
    assert sharedtask.score("t", "gold.csv").per_label["Salt, pepper"]["support"] == 16
