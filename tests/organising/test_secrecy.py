"""Who may see what, in the site, the kit and the scorer's output."""

import json
import random
import shutil
import zipfile
from pathlib import Path

import pytest

import sharedtask
from sharedtask.core.files import zipped
from tests.making import columns, files_in, noisy, phase, refusal, shuffled_labels, table, task_file, write
from tests.organising.worker import run_scorer

SIZE = 90
IDS = [f"t{number}" for number in random.Random(0).sample(range(10_000, 99_999), SIZE)]
NAMES = ["HOF", "NOT", "NA"]
LABELS = shuffled_labels(SIZE, NAMES)
PARTS = shuffled_labels(SIZE, ["public", "private"], seed=1)
SPLITS = {"test": {"file": "gold.csv"}}


def make_task(labels=LABELS, others=(), **keys):
    write("task/gold.csv", columns(id=IDS, text=[f"about {i}" for i in IDS], label=labels, **dict(others)))
    return task_file("task/task.toml", **{"splits": SPLITS} | keys)


@pytest.fixture
def runs(here):
    for seed, file in enumerate(["a/1.csv", "a/2.csv", "b/1.csv", "c/1.csv"]):
        write(f"runs/{file}", columns(id=IDS, label=noisy(LABELS, NAMES, 0.6, seed)))
    write("runs/d/1.csv", columns(id=IDS[5:], label=LABELS[5:]))
    return "runs"


@pytest.mark.parametrize("seed", range(4))
def test_private_labels_and_undeclared_columns_change_no_byte_that_is_released(runs, seed):
    generator = random.Random(seed)
    keys = [
        {"splits": {"test": {"file": "gold.csv", "part": "part"}}},
        {"metric": "accuracy", "secondary": ["mcc"], "ranking": {"ties": "dense", "decimals": 2}},
        {"kind": "multilabel", "format": {"label": "label"}},
        {"phases": [phase("Final", -1, 9, feedback="none")]},
    ][seed]
    uploads = [zipped({"run.csv": Path(runs, file).read_bytes()}) for file in ("a/1.csv", "d/1.csv")]
    uploads.append(zipped({"run.csv": table(columns(id=range(SIZE), label=LABELS)).encode()}))

    def released(labels):
        others = {
            "part": PARTS,
            "category_id": generator.sample(range(SIZE), SIZE),
            "rationale": [f"it is {label}, as rule {generator.random()} of the guidelines says" for label in labels],
            "second_opinion": generator.choices(["fine", "rude", "odd", "?"], k=SIZE),
        }
        task = make_task(labels, others, **keys)
        sharedtask.leaderboard(task, runs, output="out/site", resamples=200)
        sharedtask.export_kit(task, "out/kit")
        sharedtask.export_codabench(task)
        zipfile.ZipFile("bundle.zip").extractall("bundle")
        return files_in("out"), Path("bundle.zip").read_bytes(), list(map(run_scorer, uploads))

    first = released(LABELS)
    for choices in (NAMES, NAMES[:1]):
        changed = [generator.choice(choices) if part == "private" else a for a, part in zip(LABELS, PARTS, strict=True)]
        assert released(changed) == first


@pytest.mark.parametrize(
    ("keys", "options", "is_final"),
    [({}, {}, False), ({}, {"final": True}, True), ({"ended": True}, {}, True), ({}, {"part": "private"}, True)],
)
def test_an_interim_site_has_the_official_metric_alone(runs, keys, options, is_final):
    others = {"part": PARTS} if "part" in options else {}
    board = sharedtask.leaderboard(make_task(others=others, **keys), runs, output="site", **options)
    results = json.loads(Path("site/results.json").read_text())
    everything = b"".join(files_in("site").values())
    assert [row["score"] for row in results["rows"]] == [row.score for row in board.rows]
    assert (results["final"], len(results["pairs"]), bool(board.rows[0].confusion)) == (is_final, 3, True)
    for secret in (b"gold:", b"accuracy", b'"support"', b"Confusion matrix", b'"HOF"'):
        assert (secret in everything) == is_final, secret


def test_a_column_of_parts_is_used_or_asked_about(runs):
    task = make_task(others={"Usage": [part.title() for part in PARTS]})
    corrected = write("corrected.csv", columns(id=IDS, label=LABELS))
    for gold in (None, corrected):
        assert sharedtask.leaderboard(task, runs, gold=gold).items == PARTS.count("public")
    assert "Add --final" in refusal(sharedtask.leaderboard, task, runs, part="all", output="site")
    task = make_task(others={"board": PARTS})
    assert 'part = "board"' in refusal(sharedtask.leaderboard, task, runs)
    assert 'part = "board"' in refusal(sharedtask.export_codabench, task)
    assert sharedtask.leaderboard(make_task(others={"board": PARTS}, format={"ignore": ["board"]}), runs).items == SIZE


def test_a_phase_without_parts_has_a_board(runs):
    write("task/dev.csv", columns(id=IDS, label=LABELS))
    splits = {"test": {"file": "gold.csv", "part": "part"}, "dev": {"file": "dev.csv"}}
    task = make_task(others={"part": PARTS}, splits=splits, phases=[phase("Dev", -2, 2, split="dev"), phase("End", 5)])
    assert sharedtask.leaderboard(task, runs, phase="Dev").items == SIZE


@pytest.mark.parametrize("final", [False, True])
def test_the_site_names_no_stray_file_or_withdrawn_team(runs, final):
    task = make_task()
    for stray in ("SECRET notes.txt", "SECRET/budget.csv", "a/SECRET paper.pdf", ".SECRET.csv", "old/SECRET.csv"):
        write(f"runs/{stray}", "name,cost\nhall,300\n")
    shutil.copy("task/gold.csv", "runs/SECRET.csv")
    board = sharedtask.leaderboard(task, runs, output="site", final=final)
    assert (len(board.excluded), board.render().count("not on the site")) == (7, 6)
    assert [each["file"] for each in json.loads(Path("site/results.json").read_text())["excluded"]] == ["d/1.csv"]
    assert not any(b"SECRET" in content for content in files_in("site").values())
    rows = [("a/1.csv", "A", ""), ("b/1.csv", "SECRET", "withdrawn"), ("SECRET and absent.zip", "A", "")]
    write("runs/manifest.csv", [("file", "team", "status", "SECRET remarks"), *rows])
    assert any("SECRET" in note for note in sharedtask.leaderboard(task, runs, output="site", final=final).notes)
    assert not any(b"SECRET" in content or b"manifest" in content for content in files_in("site").values())


@pytest.mark.parametrize("kind", ["site", "kit"])
@pytest.mark.parametrize("secret", ["gold", "copy", "some rows", "analysis", "bundle"])
def test_nothing_is_published_from_a_folder_that_holds_labels(runs, kind, secret):
    task, folder = make_task(), "task" if secret == "gold" else "out"
    if secret == "copy":
        write("out/data/answers.tsv", table(columns(label=LABELS[::-1], id=IDS[::-1]), delimiter="\t"))
    elif secret == "some rows":
        write("out/old.csv.bak", columns(id=IDS[:40], label=["NA", "NA", *LABELS[2:40]], why=LABELS[::-1][:40]))
    elif secret == "analysis":
        sharedtask.leaderboard(task, runs, analysis="out/more")
    elif secret == "bundle":
        sharedtask.export_codabench(task, "out/upload.zip")
    before = files_in(".")
    if kind == "site":
        assert "would be published" in refusal(sharedtask.leaderboard, task, runs, output=folder)
    else:
        assert "folder" in refusal(sharedtask.export_kit, task, folder)
    assert files_in(".") == before


def test_labels_are_not_put_into_a_site_or_kit_later(runs):
    task = make_task()
    sharedtask.leaderboard(task, runs, output="site")
    sharedtask.export_kit(task, "site/kit")
    sharedtask.leaderboard(task, runs, output="site")
    assert "cannot go inside" in refusal(sharedtask.leaderboard, task, runs, analysis="site/more")
    assert "cannot go inside" in refusal(sharedtask.export_codabench, task, "site/kit/bundle.zip")
    assert "cannot go inside" in refusal(sharedtask.export_data, task, "test", "site/all.csv", labels=True)


def test_a_corrected_gold_without_parts_makes_no_interim_site(runs):
    task = make_task(others={"part": PARTS})
    gold = write("fixed.csv", columns(id=[*IDS, "new"], label=[*LABELS, "NA"]))
    write("runs/e.csv", columns(id=[*IDS, "new"], label=["NA"] * (SIZE + 1)))
    assert "Add a column part" in refusal(sharedtask.leaderboard, task, runs, gold=gold, output="site")
    assert "Add --final" in refusal(sharedtask.leaderboard, task, runs, gold=gold, output="site", part="all")


@pytest.mark.parametrize(
    ("name", "values"), [("subset", ["public_test", "private_test"]), ("is_private", [0, 1]), ("x", ["Pub", "hidden"])]
)
def test_init_knows_a_part_by_other_words_and_takes_no_remark_for_the_text(runs, name, values):
    parts = {name: [values[part == "private"] for part in PARTS]}
    remarks = [f"as the guidelines say of item {item}" for item in IDS]
    sharedtask.init_task("task", write("gold.csv", columns(id=IDS, label=LABELS, rationale=remarks, **parts)))
    assert sharedtask.leaderboard("task", runs).items == PARTS.count("public")
    assert sharedtask.load_split("task").texts is None


@pytest.mark.parametrize(("parts", "is_told"), [(PARTS, False), (sorted(PARTS), True)])
def test_check_says_if_the_private_items_can_be_told(here, parts, is_told):
    findings = sharedtask.check_task(make_task(others={"part": parts})).findings
    assert any(each.check == "telling_parts" for each in findings) == is_told


def test_training_rows_need_no_part(here):
    rows = {"id": [*IDS, "a", "b"], "label": [*LABELS, "HOF", "NA"], "part": [*PARTS, "", ""]}
    sharedtask.init_task("task", write("all.csv", columns(**rows, split=["test"] * SIZE + ["train"] * 2)))
    assert (len(sharedtask.load_split("task", "train")), sharedtask.load_split("task").parts) == (2, PARTS)
