"""`init`, `check` and the kit."""

from pathlib import Path

import pytest

import sharedtask
from tests.making import read_rows, refusal, shuffled_labels, table, task_file, write

N = range(24)
MOODS = ["good", "bad", "good", "so-so"]
GOLDS = {
    "usual": (
        [("id", "text", "label"), *((n, f"a {n}", MOODS[n % 4]) for n in N)],
        "multiclass",
        ("bad", "good", "so-so"),
    ),
    "own names": (
        table([("Nr", "Satz", "Klasse"), *((f"s{n}", f"a {n}", MOODS[n % 2]) for n in N)], delimiter=";"),
        "binary",
        ("bad", "good"),
    ),
    "no header": (
        table(((f"a {n}, b", MOODS[n % 4]) for n in N), delimiter="\t"),
        "multiclass",
        ("bad", "good", "so-so"),
    ),
    "no ids": ([("tweet", "target"), *((f"a {n}", float(n % 2)) for n in N)], "binary", ("0", "1")),
    "title and case": (
        "Gold\n\n" + table([("ID", "Label"), *((n, ["NA", "yes", "yes", "Yes"][n % 4]) for n in N)]),
        "binary",
        ("NA", "yes"),
    ),
    "flags": (
        [("id", "text", "joy", "fear"), *((n, f"a {n}", n % 2, int(n % 3 == 0)) for n in N)],
        "multilabel",
        ("joy", "fear"),
    ),
    "lists": ([("id", "labels"), *((n, ["a", "a|b", "", "b"][n % 4]) for n in N)], "multilabel", ("a", "b")),
    "commas in a label": (
        [("id", "label"), *((n, ["yes, very", "no"][n % 2]) for n in N)],
        "binary",
        ("no", "yes, very"),
    ),
    "a comma in every label": (
        [("id", "label"), *((n, ["bad, mild", "bad, very"][n % 2]) for n in N)],
        "binary",
        ("bad, mild", "bad, very"),
    ),
    "a rare first label": (
        [(f"s{n}", f"a {n}", MOODS[n % 2] if n else "answer") for n in N],
        "multiclass",
        ("answer", "bad", "good"),
    ),
    "signed numbers": ([("idx", "label"), *((n, n % 3 - 1.0) for n in N)], "multiclass", ("-1", "0", "1")),
    "threads": (
        [("tweet_id", "thread_id", "label"), *((n, n // 4, MOODS[n % 2]) for n in N)],
        "binary",
        ("bad", "good"),
    ),
}


@pytest.mark.parametrize("form", GOLDS)
def test_init_gives_a_working_task(here, form):
    content, kind, labels = GOLDS[form]
    sharedtask.init_task("my task", write("gold.csv", content))
    task = sharedtask.load_task("my task")
    assert (task.kind, task.labels, bool(task.group)) == (kind, labels, form == "threads")
    sharedtask.export_data(task, "test", "perfect.csv", labels=True)
    assert (sharedtask.score(task, "perfect.csv").score, len(read_rows("perfect.csv"))) == (1, 24)
    sharedtask.export_kit(task, "kit")
    assert sharedtask.validate("kit", *Path("kit").glob("sample_run.*"), strict=True).items == 24
    assert sharedtask.check_task(task).usable


def test_contradicting_options_of_init_are_named_as_they_were_typed(here, cli):
    gold = write("gold.csv", [("id", "lang", "label"), *((n, ("en", "hi")[n % 3 % 2], MOODS[n % 4]) for n in N)])
    result = cli("init", "task", "--gold", gold, "--single-task", "--language-column", "lang")
    assert "Leave out --single-task" in result.output
    with pytest.raises(sharedtask.SharedTaskError, match="Leave out competition=False"):
        sharedtask.init_task("task", gold, competition=False, language_column="lang")


def test_init_asks_where_it_cannot_tell_and_overwrites_nothing(here):
    gold = write("gold.csv", [("id", "task_1", "task_2"), *((n, MOODS[n % 2], MOODS[n % 4]) for n in N)])
    assert "--label-column" in refusal(sharedtask.init_task, "task", gold, competition=False)
    assert not Path("task").exists()
    sharedtask.init_task("task", gold, label_column="task_2")
    assert "exists already" in refusal(sharedtask.init_task, "task", gold, label_column="task_1")
    assert len(sharedtask.load_task("task").labels) == 3


def make_task(test, train=(("t", "other", "HOF"),), **spec):
    for name, rows in [("test", test), ("train", train)]:
        write(f"{name}.csv", [("id", "text", "label"), *rows])
    return task_file("t.toml", splits={"test": {"file": "test.csv", **spec}, "train": {"file": "train.csv"}})


def test_the_audit(here, cli):
    test = [
        ("007", "same ", "HOF"),
        ("1395277604782022659", "same", "NOT"),
        ("t", "other", "NOT"),
        ("d", "fine;HOF", "HOF"),
    ]
    findings = sharedtask.check_task(make_task(test)).findings
    assert {each.check: each.value for each in findings if each.split == "test" and each.level == "warning"} == {
        "fragile_ids": 2, "missing_label": 0, "rare_label": 2, "two_labels": 2, "leaked_labels": 1,
        "shared_texts": 1, "two_labels_across": 1, "shared_ids": 1,
    }  # fmt: skip
    result = cli("check", "--task", make_task([*test, test[0]]))
    assert result.exit_code == 1
    assert "repeated id" in result.stdout


def test_the_detectable_difference_matches_the_formula_for_accuracy(here):
    write("test.csv", [("id", "label"), *((n, ["HOF", "NOT"][n % 2]) for n in range(4000))])
    findings = sharedtask.check_task(
        task_file("t.toml", metric="accuracy", splits={"test": {"file": "test.csv"}})
    ).findings
    disagreement = 0.5 * 2 * 0.8 * 0.2
    assert findings[-1].value == pytest.approx((1.96 + 0.84) * (disagreement / 4000) ** 0.5, rel=0.05)


def test_the_kit_gives_no_label_away(here):
    leaky = [("a", "fine;HOF", "HOF"), ("b", "good", "NOT")]
    assert "leaks_labels" in refusal(sharedtask.export_kit, make_task(leaky), "kit")
    sharedtask.export_kit(make_task(leaky, leaks_labels=True), "kit")
    assert [row["text"] for row in read_rows("kit/test.csv")] == ["fine", "good"]

    def kit(labels):
        sharedtask.export_kit(make_task([(f"i{n}", "text", label) for n, label in enumerate(labels)]), "kit")
        return {path.name: path.read_bytes() for path in Path("kit").iterdir()}

    assert kit(shuffled_labels(60)) == kit(shuffled_labels(60, ["NA", "HOF", "NOT"], seed=1))
    assert "sorting by id" in refusal(kit, ["HOF"] * 30 + ["NOT"] * 30)
    ids = [f"i{n * 37 % 61}" for n in range(60)]
    sharedtask.export_kit(make_task([(i, "text", ["HOF", "NOT"][n // 30]) for n, i in enumerate(ids)]), "kit")
    assert 5 < sum(row["id"] in ids[:30] for row in read_rows("kit/test.csv")[:30]) < 25
    assert "under another name" in refusal(
        sharedtask.export_kit, make_task([(n, *[("yes", "HOF"), ("no", "NOT")][n % 2]) for n in N])
    )
    assert "holds most of test" in refusal(sharedtask.export_kit, make_task(leaky[1:], train=leaky))


def test_removing_leaks_leaves_language_alone(here):
    texts = ["born in 1990", "costs 2,1", "I play piano", "so no", "fine;1", "odd\tno"]
    write("test.csv", [("id", "text", "label"), *((n, text, "1") for n, text in enumerate(texts))])
    task = task_file("t.toml", labels=["0", "1", "no"], splits={"test": {"file": "test.csv", "leaks_labels": True}})
    assert sharedtask.load_split(task).texts == [*texts[:4], "fine", "odd"]


@pytest.mark.parametrize(
    "keys", [{"part": "subsett"}, {"group": "thred"}, {"format": {"label": "label_2"}}, {"format": {"text": "txt"}}]
)
def test_a_declared_column_must_be_there(here, keys):
    task = make_task([("a", "one", "HOF"), ("b", "two", "NOT")], **keys)
    assert "has no column" in refusal(sharedtask.export_codabench, task)


def test_a_corrected_gold_is_read_like_the_splits_own(here):
    write("g.csv", "id,label,label2\n1,HOF,NOT\n2,NOT,HOF\n")
    task = task_file("t.toml", metric="accuracy", splits={"test": {"file": "g.csv", "format": {"label": "label2"}}})
    assert sharedtask.score(task, {1: "NOT", 2: "HOF"}, gold="g.csv").score == 1


def test_a_second_input_reaches_the_kit_and_edits_are_kept(here):
    write(
        "test.csv",
        [("id", "premise", "hypothesis", "label"), ("a", "It rains", "It is wet", "HOF"), ("b", "It is", "No", "NOT")],
    )
    task = task_file(
        "t.toml", splits={"test": {"file": "test.csv", "format": {"text": "hypothesis", "context": "premise"}}}
    )
    sharedtask.export_kit(task, "kit")
    assert sharedtask.load_split("kit").contexts == ["It rains", "It is"]
    write("kit/README.md", "my words")
    assert "edited since" in refusal(sharedtask.export_kit, task, "kit")


@pytest.mark.parametrize(
    ("header", "text"),
    [
        (("id", "label_text", "text", "label"), "text"),
        (("id", "comment", "tweet", "label"), "tweet"),
        (("id", "x", "句子", "label"), "句子"),
    ],
)
def test_init_picks_the_items_own_text(here, header, text):
    sharedtask.init_task(
        "task", write("gold.csv", [header, *((n, MOODS[n % 2], f"今天天气很好{n}", n % 2) for n in N)])
    )
    assert sharedtask.load_task("task").splits["test"].format.text == text
