"""Outputs and stored data under kills, locked files, threads and rival processes."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import sharedtask
from sharedtask.core import replacing
from sharedtask.core.files import write_files
from sharedtask.core.folders import write_folder
from tests.making import ROOT, files_in, refusal, task_file, write

OLD = {"index.html": b"old page", "a/results.json": b"old results", "gone/figure.png": b"old figure"}
NEW = {"index.html": b"PRIVATE page", "a/results.json": b"PRIVATE results", "b/results.json": b"PRIVATE more"}
MINE = {"CNAME": b"mine", ".git/HEAD": b"ref"}
KILLED = """
import os, signal, sys
from pathlib import Path
from sharedtask.core import files
from sharedtask.core import folders
from sharedtask.core import replacing
import filelock

left = int(sys.argv[1])
def count(event, arguments):
    global left
    if event in ("os.rename", "os.link", "os.remove", "os.mkdir", "ctypes.dlsym"):
        left -= 1
        if left < 0:
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(count)
"""


def python(code, *arguments):
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.Popen([sys.executable, "-c", code, *map(str, arguments)], env=environment)


def shown():
    return {name: content for name, content in files_in("site").items() if name != ".sharedtask-site"}


@pytest.fixture
def site(here):
    write_folder(Path("site"), "site", OLD)
    for name, content in MINE.items():
        write(f"site/{name}", content)
    return Path("site")


@pytest.mark.skipif(sys.platform != "linux", reason="needs SIGKILL and an exchange of folders")
def test_a_build_that_is_killed_at_any_step_leaves_one_whole_site(site):
    outcomes = set()
    for step in range(0, 200, 2):
        code = python(KILLED + f"folders.write_folder(Path('site'), 'site', {NEW!r})", step).wait()
        assert shown() in (OLD | MINE, NEW | MINE)
        assert all(draft.stat().st_mode & 0o077 == 0 for draft in Path().glob(".site*"))
        outcomes.add((code, shown()["index.html"]))
        write_folder(site, "site", OLD)
        assert (shown(), os.listdir()) == (OLD | MINE, ["site"])  # noqa: PTH208
        if code == 0:
            break
    assert outcomes == {(-9, b"old page"), (-9, b"PRIVATE page"), (0, b"PRIVATE page")}


@pytest.mark.skipif(sys.platform != "linux", reason="needs SIGKILL")
def test_the_next_write_removes_the_draft_of_a_killed_one(here):
    write("bundle.zip", "old")
    for step in range(9):
        python(KILLED + "files.write_files({Path('bundle.zip'): b'gold'})", step).wait()
        if list(Path().glob(".*.part")):
            break
    assert sorted(files_in(".").values()) == [b"gold", b"old"]
    write_files({Path("bundle.zip"): b"new"})
    assert files_in(".") == {"bundle.zip": b"new"}


@pytest.mark.parametrize("can_exchange", [True, False])
@pytest.mark.parametrize("locked", OLD)
def test_a_locked_file_changes_nothing(site, monkeypatch, locked, can_exchange):
    before, replace = files_in("."), Path.replace

    def unless_locked(source, target):
        if source.as_posix().endswith(locked):
            raise PermissionError(13, "Permission denied", str(source))
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", unless_locked)
    if not can_exchange:
        monkeypatch.setattr(replacing, "_exchange", lambda *paths: False)
    assert f"cannot write {Path(locked).name}" in refusal(write_folder, site, "site", NEW)
    assert files_in(".") == before


def test_the_folder_stays_the_same_one(site, monkeypatch):
    monkeypatch.chdir(site)
    write_folder(Path(), "site", NEW)
    assert Path("index.html").read_bytes() == NEW["index.html"]
    assert not Path("gone").exists()


def test_a_read_only_subfolder_leaves_no_draft_and_stays_so(site):
    (site / ".git").chmod(0o555)
    write_folder(site, "site", NEW)
    assert ([path.name for path in Path().iterdir()], (site / ".git").stat().st_mode & 0o777) == (["site"], 0o555)


def test_a_file_that_arrives_during_a_build_is_kept(site, monkeypatch):
    change = replacing._change
    monkeypatch.setattr(replacing, "_change", lambda *given: (write("site/new/mine.txt", "x"), change(*given)))
    write_folder(site, "site", NEW)
    assert shown() == NEW | MINE | {"new/mine.txt": b"x"}


def test_threads_write_whole_outputs(here):
    def build(number):
        write_folder(Path("site"), "site", dict.fromkeys("abc", b"%d" % number))
        write_files({Path("kit.zip"): b"%d" % number * 10_000})

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(build, range(10, 50)))
    assert len(set(shown().values())) == 1
    assert Path("kit.zip").read_bytes() == Path("kit.zip").read_bytes()[:2] * 10_000
    assert sorted(path.name for path in Path().iterdir()) == ["kit.zip", "site"]


def test_two_imports_at_once_keep_both_splits(here):
    task = task_file("t.toml", splits={name: {"file": f"{name}.csv"} for name in ("train", "test")})
    slowly = """
import sys, time, pathlib, sharedtask
from sharedtask.tasks.data import store
save = store.save
store.save = lambda *given: (time.sleep(0.5), save(*given))
pathlib.Path(sys.argv[1] + ".ready").touch()
while len(list(pathlib.Path().glob("*.ready"))) < 2:
    time.sleep(0.01)
sharedtask.import_data("t.toml", sys.argv[1])
"""
    for name in ("train", "test"):
        write(f"{name}/{name}.csv", f"id,text,label\n{name},some words,HOF\n")
    imports = [python(slowly, name) for name in ("train", "test")]
    assert [each.wait(60) for each in imports] == [0, 0]
    assert [split["present"] for split in sharedtask.data_status(task).to_dict()] == [True, True]
