"""The leak audit: `check` reports each leak, every export stops at it, and harmless data passes."""

import random

import pytest

import sharedtask
from tests.making import columns, phase, read_rows, refusal, shuffled_labels, task_file, write

SIZE = 120
LABELS = shuffled_labels(SIZE, ["praise", "blame"])
WORDS = "river cake town bread garden music film road hotel rain chair song window market park staff".split()  # noqa: SIM905


def sentences(seed):
    generator = random.Random(seed)
    return [" ".join(generator.choices(WORDS, k=9)) for _ in range(SIZE)]


IDS = [f"t{number}" for number in random.Random(0).sample(range(10_000, 99_999), SIZE)]
TEXTS = sentences("test")
TEST = {"id": IDS, "text": TEXTS, "label": LABELS}
TRAIN = {"id": [f"r{n}" for n in range(SIZE)], "text": sentences("train"), "label": LABELS}
DEV = {"id": [f"d{n}" for n in range(SIZE)], "text": sentences("dev"), "label": LABELS}
TURNS = ["praise", "blame"] * (SIZE // 2)


def marked(values, praise, blame="{}"):
    return [(praise if label == "praise" else blame).format(v) for v, label in zip(values, LABELS, strict=True)]


def make_task(test=(), train=(), dev=(), spec=(), **keys):
    """The test split is for a later phase, so no export holds it yet."""
    for name, base, changes in [("test", TEST, test), ("train", TRAIN, train), ("dev", DEV, dev)]:
        write(f"{name}.csv", columns(**{name: cells for name, cells in (base | dict(changes)).items() if cells}))
    splits = {name: {"file": f"{name}.csv"} for name in ("train", "dev", "test")}
    splits["test"] |= dict(spec)
    keys = {"phases": [phase("Dev", -2, 5, split="dev"), phase("Final", 9)]} | keys
    return task_file("t.toml", kind="binary", labels=["praise", "blame"], splits=splits, **keys)


LEAKS = {
    "label in the id": ("ids", {"test": {"id": marked(IDS, "{}_PRAISE", "{}_BLAME")}}),
    "prefix of the id": ("ids", {"test": {"id": marked(IDS, "a{}", "b{}")}}),
    "last digit of the id": ("ids", {"test": {"id": marked(IDS, "{}1", "{}0")}}),
    "length of the id": ("ids", {"test": {"id": marked(range(100, 100 + SIZE), "{0}{0}")}}),
    "ids that take turns": ("ids", {"test": {"id": range(SIZE), "label": TURNS}}),
    "rows that take turns": ("order", {"test": {"id": None, "label": TURNS}, "format": {"align": "position"}}),
    "label after the text": ("texts", {"test": {"text": marked(TEXTS, "{} praise", "{} blame")}}),
    "label before the text": ("texts", {"test": {"text": marked(TEXTS, "[Praise] {}", "[Blame] {}")}}),
    "tag of one label": ("texts", {"test": {"text": marked(TEXTS, "well #praise {}")}}),
    "code after the text": ("texts", {"test": {"text": marked(TEXTS, "{},1", "{},0")}}),
    "code before the text": ("texts", {"test": {"text": marked(TEXTS, "p|{}", "b|{}")}}),
    "scores before a blind phase": (
        "overlap",
        {"phases": [phase("Dev", -2, 3, split="dev"), phase("Practice", 5, 7, feedback="score"), phase("Final", 9)]},
    ),
    "space after one label": ("texts", {"test": {"text": marked(TEXTS, "{} ")}}),
    "names of groups": ("groups", {"test": {"thread": marked(IDS, "good/{}", "bad/{}")}, "spec": {"group": "thread"}}),
    "test in train": ("overlap", {"train": {"text": TEXTS}}),
    "a tenth of test in train": ("overlap", {"train": {"text": TEXTS[:12] + TRAIN["text"][12:]}}),
    "one item in train": ("overlap", {"train": {key: TEST[key][:1] + TRAIN[key][1:] for key in TEST}}),
    "cleaned copies": ("overlap", {"train": {"text": [f"RT @a: {text.upper()}! http://a.invalid" for text in TEXTS]}}),
    "shortened copies": ("overlap", {"train": {"text": [text.rsplit(" ", 2)[0] for text in TEXTS]}}),
    "the same ids in train": ("overlap", {"train": {"id": IDS}}),
    "scores on the same items": ("overlap", {"dev": {"text": TEXTS}}),
}


@pytest.mark.parametrize("name", LEAKS)
def test_a_leak_is_reported_and_stops_every_export_unless_it_is_accepted(here, name):
    through, arguments = LEAKS[name]
    task = make_task(**arguments)
    assert [each.split for each in sharedtask.check_task(task).findings if each.check == "giveaway"][-1:] == ["test"]
    for export in (sharedtask.export_kit, sharedtask.export_codabench):
        assert f'accepted_leaks = ["{through}"]' in refusal(export, task)
    assert "give its labels away" in refusal(sharedtask.export_data, task, "train", "out.csv")
    assert sorted(path.suffix for path in here.iterdir()) == [".csv", ".csv", ".csv", ".toml"]
    accepting = arguments | {"spec": arguments.get("spec", {}) | {"accepted_leaks": [through]}}
    assert "dev.csv" in sharedtask.export_kit(make_task(**accepting)).render()


HARMLESS = {
    "as it is": {},
    "a few repeated texts": {"train": {"text": TEXTS[:4] + TRAIN["text"][4:]}},
    "the same texts with unrelated labels": {"train": {"text": TEXTS, "label": LABELS[::-1]}},
    "label words in any text": {"test": {"text": [f"{t} {word}" for t, word in zip(TEXTS, TURNS, strict=True)]}},
    "both count their rows": {"test": {"id": range(SIZE)}, "train": {"id": range(SIZE), "label": LABELS[::-1]}},
    "threads with one label each": {
        "test": {
            "id": [f"t{n // 6}_{n}" for n in range(SIZE)],
            "thread": [n // 6 for n in range(SIZE)],
            "label": [LABELS[n // 6] for n in range(SIZE)],
        },
        "spec": {"group": "thread"},
    },
}


@pytest.mark.parametrize("name", HARMLESS)
def test_harmless_data_is_released(here, name):
    assert "test.csv" in sharedtask.export_kit(make_task(**HARMLESS[name]), phase="Final").render()


@pytest.mark.parametrize("labels", [TURNS, sorted(LABELS), sorted(LABELS[:60]) + sorted(LABELS[60:])])
def test_rows_in_a_telling_order_are_released_in_another(here, labels):
    task = make_task({"label": labels}, phases=[])
    sharedtask.export_kit(task, "kit")
    sharedtask.export_data(task, "test", "items.csv")
    gold = dict(zip(IDS, labels, strict=True))
    for file in ("kit/test.csv", "kit/sample_run.csv", "items.csv"):
        released = [gold[row["id"]] for row in read_rows(file)]
        assert 40 < sum(map(str.__eq__, released, labels, strict=True)) < 80


@pytest.mark.parametrize(
    ("others", "cause"),
    [
        ({"headline": TEXTS, "aside": [f"{text} and so on" for text in sentences(1)]}, "could each be the text"),
        ({"headline": TEXTS, "comment": sentences(1)}, "could each be the text"),
        ({"rationale": sentences(1)}, "may be a remark"),
    ],
)
def test_a_kit_has_no_column_that_was_guessed(here, others, cause):
    gold = {"text": None, "headline": None} | others
    assert cause in refusal(sharedtask.export_kit, make_task(gold, phases=[]))
    sharedtask.export_kit(make_task(gold | {"headline": TEXTS}, phases=[], format={"text": "headline"}), "kit")
    assert [row["text"] for row in read_rows("kit/test.csv")] == TEXTS
