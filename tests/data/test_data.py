"""Fetching, importing, exporting, and which gold a run is scored on."""

import hashlib
import json
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import sharedtask
from sharedtask.core.files import zipped
from sharedtask.tasks.data import fetching
from sharedtask.tasks.data.store import runs_folder, task_folder
from tests.making import EXAMPLES, read_rows, refusal, task_file, write

TEST, GOLD = b"id,text\na,one\nb,two\nc,three\n", b"id,label\nc,NA\nb,NOT\na,HOF\n"
TRAIN = b"id,text,label\nx,four,HOF\ny,five,NOT\nz,six,NOT\n"
SPLITS = {"test": {"file": "set/test.csv", "gold": "set/gold.csv", "items": 3}, "train": {"file": "set/train.csv"}}
FILES = {"set/test.csv": TEST, "set/gold.csv": GOLD, "set/train.csv": TRAIN}
PERFECT = {"a": "HOF", "b": "NOT", "c": "NA"}


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@contextmanager
def mirror(folder, monkeypatch, handler=Quiet):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("SHAREDTASK_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield
        server.shutdown()
    monkeypatch.setenv("SHAREDTASK_MIRROR", "nowhere")


def open_task(files):
    digests = {path: hashlib.sha256(content).hexdigest() for path, content in files.items()}
    return task_file("toy.toml", splits=SPLITS, data={"url": "https://data.invalid/toy/c0ffee", "files": digests})


@pytest.fixture
def closed(here):
    return task_file("toy.toml", splits=SPLITS, data={"obtain": "Register first"})


def test_open_data_is_fetched_when_needed_and_then_works_offline(here, monkeypatch):
    for path, content in FILES.items():
        write(f"server/toy/c0ffee/{path}", content)
    task = open_task(FILES)
    assert "data fetch" in refusal(sharedtask.score, task, PERFECT)
    with mirror(here / "server", monkeypatch):
        assert sharedtask.score(task, PERFECT).score == 1
    assert sharedtask.score(task, PERFECT).score == 1

    newer = open_task(FILES | {"set/gold.csv": b"what the task file now expects"})
    with mirror(here / "server", monkeypatch):
        assert "SHA-256" in refusal(sharedtask.fetch_data, newer)
    assert sharedtask.score(task, PERFECT).score == 1


@pytest.mark.parametrize(
    ("failures", "message", "asked"),
    [([503, 0, 429], "", 6), ([503] * 9, "failed 4 times (HTTP 503", 4), ([404], "failed (HTTP 404", 1)],
)
def test_a_fetch_retries_what_may_pass_and_names_the_status(here, monkeypatch, failures, message, asked):
    requests = []

    class Flaky(Quiet):
        def do_GET(self):
            requests.append(self.path)
            if len(requests) > len(failures):
                super().do_GET()
            elif status := failures[len(requests) - 1]:  # With 0, the connection is dropped.
                self.send_error(status)

    for path, content in FILES.items():
        write(f"server/toy/c0ffee/{path}", content)
    monkeypatch.setattr(fetching, "PAUSES", (0, 0, 0))
    with mirror(here / "server", monkeypatch, Flaky):
        if message:
            assert message in refusal(sharedtask.fetch_data, open_task(FILES))
        else:
            assert sharedtask.score(open_task(FILES), PERFECT).score == 1
    assert len(requests) == asked


@pytest.mark.parametrize("name", ["urduthreat-abusive", "urduthreat-threat", "semeval2018-arct", "germeval2018-fine"])
def test_built_in_tasks_fetch_the_pinned_files(here, shared, monkeypatch, cli, name):
    for row in read_rows(shared / "SOURCES.csv"):
        if row["file"].startswith(name[:7]):
            write(Path("server", row["github_repo"], row["commit"], row["path"]), (shared / row["file"]).read_bytes())
    with mirror(here / "server", monkeypatch):
        status = json.loads(cli("data", "fetch", "--task", name, "--format", "json").stdout)
    assert all(split["labels"] for split in status)
    if name == "semeval2018-arct":
        assert len(sharedtask.leaderboard(name, runs_folder(sharedtask.load_task(name))).rows) == 22


def test_closed_data_is_never_fetched(closed):
    assert "Register first. Then run `sharedtask data import" in refusal(sharedtask.score, closed, PERFECT)
    assert "never downloaded" in refusal(sharedtask.fetch_data, "hasoc")


def test_import_from_nested_archives_in_two_releases(closed):
    sharedtask.import_data(closed, write("first.zip", zipped({"Release 1/inner.zip": zipped({"SET/Test.csv": TEST})})))
    assert sharedtask.validate(closed, PERFECT).items == 3
    assert "without its gold labels" in refusal(sharedtask.score, closed, PERFECT)
    sharedtask.import_data(closed, write("later/gold.csv", GOLD))
    sharedtask.import_data(closed, "first.zip")
    assert sharedtask.score(closed, PERFECT).score == 1
    assert sharedtask.load_split(closed).texts == ["one", "two", "three"]


def test_a_failed_import_leaves_the_earlier_data_whole(closed, monkeypatch):
    sharedtask.import_data(closed, write("good.zip", zipped(FILES)))
    folder = task_folder(sharedtask.load_task(closed))
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert "should have 3" in refusal(
        sharedtask.import_data, closed, write("short.zip", zipped({"set/gold.csv": GOLD[:-6]}))
    )
    assert "damaged" in refusal(sharedtask.import_data, closed, write("cut.zip", zipped(FILES)[:-40]))
    assert "looks for set/test.csv" in refusal(sharedtask.import_data, closed, EXAMPLES / "hasoc")

    def interrupted(path, content):
        path.touch()
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "write_bytes", interrupted)
    with pytest.raises(KeyboardInterrupt):
        sharedtask.import_data(closed, "good.zip")
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_users_task_never_shares_gold_with_one_of_the_same_name(closed):
    sharedtask.import_data(closed, write("good.zip", zipped(FILES)))
    other = write("elsewhere/toy.toml", closed.read_text())
    assert "not on this machine" in refusal(sharedtask.score, other, PERFECT)


def test_format_1_of_the_store_still_opens(closed):
    stored = """{"format_version": 1, "ids": ["a", "b", "c"], "labels": ["HOF", "NOT", "NA"], "texts": ["x", "y", "z"],
    "contexts": null, "groups": null, "parts": null, "other_ids": {}, "numbered": false}"""
    path = write(task_folder(sharedtask.load_task(closed)) / "splits.zip", zipped({"test.json": stored.encode()}))
    assert sharedtask.score(closed, PERFECT).score == 1
    write(path, b"junk")
    assert "damaged" in refusal(sharedtask.score, closed, PERFECT)


def test_threads_are_flattened_with_their_ancestors(here):
    tree = {
        "tweet_id": "1",
        "tweet": "root",
        "comments": [{"tweet_id": "2", "tweet": "comment", "replies": [{"tweet_id": "3", "tweet": "reply"}]}],
    }
    write("data/test/topic/1/data.json", json.dumps(tree))
    write("data/test/topic/1/labels.json", json.dumps({"3": "HOF", "1": "NOT", "2": "NOT"}))
    spec = {"loader": "threads", "file": "test/*/*/data.json", "gold": "test/*/*/labels.json", "group": "thread"}
    sharedtask.import_data(task := task_file("toy.toml", splits={"test": spec}), "data/test")
    split = sharedtask.load_split(task)
    assert (split.contexts, split.groups, split.labels.tolist()) == (["", "root", "root comment"], ["1"] * 3, [1, 1, 0])


def test_export_keeps_test_labels_back(closed):
    sharedtask.import_data(closed, write("good.zip", zipped(FILES)))
    sharedtask.export_data(closed, "test", "out/test.csv")
    sharedtask.export_data(closed, "train", "out/train.csv")
    assert (Path("out/test.csv").read_bytes(), Path("out/train.csv").read_bytes()) == (TEST, TRAIN)


def test_another_split_is_chosen_only_by_exactly_its_ids(closed):
    sharedtask.import_data(closed, write("good.zip", zipped(FILES)))
    assert sharedtask.score(closed, dict.fromkeys("zyx", "NOT")).split == "train"
    assert "Give --split train" in refusal(sharedtask.score, closed, dict.fromkeys("xy", "NOT"))
    assert "Give --split train" in refusal(sharedtask.score, closed, dict.fromkeys("xyz", "NOT"), split="test")
    sharedtask.import_data(closed, write("more/train.csv", TRAIN.replace(b"z,", b"a,")))
    assert "Give --split train" in refusal(
        sharedtask.score, closed, dict.fromkeys("xya", "NOT")
    )  # It shares "a" with test.


def test_a_split_is_never_chosen_by_its_row_count(here):
    write("test.csv", "HOF\nNOT\n")
    write("dev.csv", "HOF\nNOT\nNA\n")
    task = task_file(
        "toy.toml", format={"align": "position"}, splits={name: {"file": f"{name}.csv"} for name in ("test", "dev")}
    )
    assert "has 3 rows" in refusal(sharedtask.score, task, "dev.csv")
    assert "outside" in refusal(sharedtask.score, task, {1: "HOF", 2: "NOT", 3: "NA"})
    assert sharedtask.score(task, "dev.csv", split="dev").score == 1


@pytest.mark.parametrize(
    ("task", "run"), [("homomex-track1", {"0_Track1": "NR"}), ("hasoc21-hi-b", {"hi_hasoc_2021_5": "NONE"})]
)
def test_a_run_for_a_test_set_without_public_gold_is_told_so(task, run):
    assert "gold labels are not public" in refusal(sharedtask.score, task, run)


@pytest.mark.parametrize(
    ("task", "track", "header", "answer"),
    [("homomex", 2, "sub_id,L,G,B,T,O,NR", "0,1,0,0,0,0"), ("homomex-track1", 1, "sub_id,label", "NR")],
)
def test_a_homomex_2024_run_is_checked_and_packed_in_its_own_layout(here, task, track, header, answer):
    size = sharedtask.load_task(task).splits["test"].items
    ids = [f"{n}_Track{track}" for n in range(size)]
    official = header + "\n" + "".join(f"{item},{answer}\n" for item in ids)
    run = write("run.csv", official)
    assert f"it needs track_{track}_public_test.csv" in refusal(sharedtask.validate, task, run)
    items = write(
        f"track_{track}_public_test.csv",
        [("", "sub_id", "content"), *((n, i, "some words") for n, i in enumerate(ids))],
    )
    assert sharedtask.validate(task, run, gold=items, strict=True).notes == ()
    sharedtask.import_data(task, items)
    assert sharedtask.validate(task, run, strict=True).split == "test"
    loose = write("loose.csv", official.replace("sub_id", "id").replace(",NR\n", ",NA\n" if track == 1 else ",NR\n"))
    assert "not the official form" in refusal(sharedtask.validate, task, loose, strict=True)
    sharedtask.pack(task, loose, "packed.csv")
    assert Path("packed.csv").read_text() == official


def test_a_missing_split_names_every_file_that_it_needs():
    assert "needs track_2_train.csv and track_2_dev.csv" in refusal(sharedtask.load_split, "homomex", "heldout")
