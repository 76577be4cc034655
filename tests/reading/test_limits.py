"""Input past a limit is refused under a cap on memory and time."""

import gzip
import io
import subprocess
import sys
import zipfile

import openpyxl
import pytest

import sharedtask
from sharedtask.core import limits
from sharedtask.core.files import zipped
from tests.making import ROOT, refusal, task_of, write

resource = pytest.importorskip("resource")


def large_file(path):
    with path.open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)


def zip_bomb(path):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("run.csv", "w") as member,
    ):
        for _ in range(limits.FILE_BYTES // 2**20 + 1):
            member.write(b"0" * 2**20)


def nested(path):
    content = b"id,label\n"
    for _ in range(limits.NESTING + 1):
        content = zipped({"run.zip": content})
    write(path, content)


def far_cell(path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(buffer := io.BytesIO())
    write(path, buffer.getvalue())


MAKERS = {
    "bytes": large_file,
    "unpacked bytes": zip_bomb,
    "gzip bytes": lambda path: write(path, gzip.compress(b"0" * 2**20) * 3000),
    "rows": lambda path: write(path, b"1\n" * (limits.ROWS + 2)),
    "cells": lambda path: write(path, b"," * (limits.CELLS + 1)),
    "columns": lambda path: write(path, b"1," * (limits.COLUMNS + 1) + b"HOF"),
    "archive members": lambda path: write(path, zipped({f"{n}.csv": b"" for n in range(limits.MEMBERS + 1)})),
    "inside one another": nested,
    "workbook cells": far_cell,
    "characters": lambda path: write(
        path, "id,label\n" + "9" * 10**6 + ",HOF\n" + "".join(f"{n},HOF\n" for n in range(20_000))
    ),
}


@pytest.mark.parametrize("limit", MAKERS)
def test_refused_within_the_caps(here, monkeypatch, limit):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    MAKERS[limit](here / "run")
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    command = [sys.executable, ROOT / "cli.py", "score", "--task", "hasoc", "--split", "sample", "run"]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap if sys.platform == "linux" else None)
    assert done.returncode == 1
    assert "over the limit" in done.stderr
    assert limit.removeprefix("gzip ") in done.stderr


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_bzip2_and_lzma_zips_are_read_and_cannot_outgrow_their_stated_size(here, method):
    with zipfile.ZipFile("run.zip", "w", method) as archive:
        archive.writestr("run.csv", "id,label\na,HOF\nb,NOT\n")
    assert sharedtask.score(task_of(metric="accuracy"), "run.zip", gold={"a": "HOF", "b": "NA"}).score == 0.5
    with zipfile.ZipFile("lying.zip", "w", method) as archive:
        archive.writestr("run.csv", "a" * 100_000)
        archive.filelist[0].file_size = 10
    assert "over the limit of 10 bytes" in refusal(sharedtask.score, task_of(), "lying.zip", gold={"a": "HOF"})
