"""Order, dialect and round trips change nothing, and no input raises anything but our own error."""

import csv
import gzip
import json
import random
from contextlib import suppress

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import sharedtask
from sharedtask.core.files import zipped
from sharedtask.reading.ids import IdIndex
from sharedtask.reading.source import Blob
from sharedtask.submissions.official import official_bytes
from sharedtask.submissions.samples import random_run
from sharedtask.submissions.validation import read_run
from sharedtask.tasks.data.gold import read_split
from sharedtask.tasks.index import task_names
from sharedtask.tasks.layouts.expectation import Reading
from tests.making import table, task_of
from tests.reading.test_forms import workbook

LABELS = ["HOF", "NOT", "NA"]
label = st.sampled_from(LABELS)
texts = st.text(st.sampled_from(list("ab ,;|\t\"\n#é€'[]{}1")), max_size=12)
items = st.dictionaries(
    st.from_regex(r"[a-c]?[0-9]{1,20}", fullmatch=True), st.tuples(label, label, texts), min_size=2, max_size=25
)


@given(
    items,
    st.permutations([0, 1, 2]),
    st.sampled_from(",\t;|"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.randoms(),
)
def test_order_and_dialect_change_nothing(items, order, delimiter, ending, quoting, encoding, shuffler):
    def saved(side):
        rows = [(i, values[2], values[side]) for i, values in items.items()]
        shuffler.shuffle(rows)
        rows = [[row[n] for n in order] for row in [("id", "text", "label"), *rows]]
        return Blob("file", table(rows, delimiter=delimiter, lineterminator=ending, quoting=quoting).encode(encoding))

    gold, run = ({i: values[side] for i, values in items.items()} for side in (0, 1))
    clean, messy = sharedtask.score(task_of(), run, gold=gold), sharedtask.score(task_of(), saved(1), gold=saved(0))
    assert (messy.metrics, messy.interval, messy.signature) == (clean.metrics, clean.interval, clean.signature)
    assert messy.metrics["accuracy"] == sum(a == b for a, b, _ in items.values()) / len(items)


@given(
    st.lists(st.text(st.characters(exclude_characters="\0"), min_size=1, max_size=20), min_size=1, unique=True),
    st.randoms(),
)
def test_the_quick_join_equals_a_dict(ids, shuffler):
    other = shuffler.sample(ids, len(ids))
    assert IdIndex(ids).rows_in(IdIndex(other)).tolist() == [other.index(value) for value in ids]
    assert IdIndex(ids).rows_in(IdIndex([other[0] + "x", *other[1:]])) is None


def test_every_official_file_reads_back_strictly():
    for task in map(sharedtask.load_task, task_names()):
        split = sharedtask.load_split(task, "sample")
        run = random_run(task, split)
        again = read_run(task, split, Blob("run", official_bytes(task, split, run)), Reading(), strict=True)
        assert np.array_equal(again.labels, run.labels), task.name


def mutated(content, draw):
    content = bytearray(content)
    for _ in range(draw.randint(1, 5)):
        at = draw.randrange(len(content) + 1)
        junk = [
            b"",
            b'"',
            b",",
            b"\n",
            b"\t",
            b"#",
            b" ",
            b"[",
            b"{",
            b"id",
            b"L",
            b"1",
            b"\\ud800",
            b"null",
            b"\r",
            draw.randbytes(2),
        ]
        content[at : at + draw.choice([0, 0, 1, 3, 30, 10_000])] = draw.choice(junk)
    return bytes(content)


def fuzz(rounds, seed):
    """How many mutants were read. The rest were refused."""
    tasks = [
        task_of(labels=list("LGB")),
        task_of(kind="multilabel", labels=list("LGB")),
        task_of(kind="binary", labels=[0, 1], positive=1, metric="roc_auc", format={"group": "thread", "part": "part"}),
        task_of(labels=list("LGB"), format={"align": "position", "columns": ["text", "label"], "invalid": "miss"}),
    ]
    golds = [
        {"id": [1, 2, 3], "text": ["a b", "c d", "e"], "label": [0, 1, 1] if t.kind == "binary" else list("LGB")}
        for t in tasks
    ]
    rows = [("id", "text", "label"), (1, "a b", "L"), (2, 'c, "d"', "G"), (3, "e\nf", "B")]
    plain = [
        table(rows),
        table(rows[1:], delimiter="\t"),
        "1 L\n2 G\n3 B\n",
        "L\nG\nB\n",
        "id,L,G,B\n1,0,1,0\n2,1,1,0\n3,0,0,0\n",
    ]
    plain += [
        "id,label,score\n1,0,.2\n2,1,.9\n3,1,.4\n",
        json.dumps(golds[0]),
        json.dumps(rows),
        '{"1":["L"],"2":[],"3":{"a":1}}',
    ]
    seeds = [text.encode() for text in plain * 3] + [
        gzip.compress(plain[0].encode()),
        zipped({"r.csv": plain[0].encode()}),
        workbook(rows),
    ]
    draw, read = random.Random(seed), 0
    for _ in range(rounds):
        blob, n = Blob("run", mutated(draw.choice(seeds), draw)), draw.randrange(len(tasks))
        with suppress(sharedtask.SharedTaskError):
            read_split(tasks[n], blob, labelled=draw.random() < 0.7)
        with suppress(sharedtask.SharedTaskError):
            read += bool(
                sharedtask.score(tasks[n], blob, gold=golds[n], align=draw.choice([None, "position"])).render()
            )
    return read


def test_fuzzed_files_raise_only_our_error():
    assert 0 < fuzz(1500, seed=0) < 1500
