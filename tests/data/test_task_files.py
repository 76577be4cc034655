"""Task files, built in and the user's own."""

import json
from dataclasses import replace
from datetime import date

import pytest

import sharedtask
from sharedtask.organising.drafting import task_text
from sharedtask.tasks.index import task_names
from sharedtask.tasks.taskfile import parse_task
from tests.making import EXAMPLES, read_rows, refusal, task_file, task_of, write

PHASE = {"name": "a", "start": date(2027, 1, 1), "timezone": "AoE"}


@pytest.mark.parametrize("name", task_names())
def test_every_task_works_offline(cli, name):
    task = sharedtask.load_task(name)
    assert task.name == name
    assert task.citation
    assert task.data.licence
    assert parse_task(task_text(task), "") == task
    described = cli("tasks", name).stdout
    assert ("Inferred, not official" in described) == bool(task.inferred)
    assert json.loads(cli("tasks", name, "--format", "json").stdout)["labels"] == list(task.labels)
    result = json.loads(cli("score", "--task", name, *(EXAMPLES / name).glob("sub.*"), "--format", "json").stdout)
    assert (result["split"], result["place"]) == ("sample", None)
    assert "synthetic" in result["notes"][0]
    assert 0.6 < result["interval"][0] < result["score"] < 1


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"lables": ["a"]}, ["unknown key lables", "Did you mean 'labels'?"]),
        ({"format": {"delimeter": ";"}}, ["format.delimeter", "'delimiter'"]),
        ({"kind": "multi-class"}, ["kind cannot be", "'multiclass'"]),
        ({"metric": "macro-F1"}, ["metric cannot be", "'macro_f1'"]),
        ({"metric": "f1"}, ["in a multiclass task", "'macro_f1'"]),
        ({"secondary": ["acuracy"]}, ["secondary", "'accuracy'"]),
        ({"kind": "binary", "labels": ["a", "b"], "metric": "f1"}, ["needs the key positive"]),
        ({"kind": "binary"}, ["two labels"]),
        ({"labels": "a, b"}, ["labels must be a list"]),
        ({"labels": ["a", "a"]}, ["twice"]),
        ({"aliases": {"x": "HOFF"}}, ["aliases.x", "'HOF'"]),
        ({"ranking": {"ties": "dence", "decimals": "2"}}, ["'dense'", "ranking.decimals must be a whole number"]),
        ({"format": {"delimiter": "tab"}}, ["format.delimiter"]),
        ({"format": {"columns": ["text", "label"]}}, ["no id column"]),
        ({"name": "../up"}, ["name must be usable"]),
        ({"inferred": {"ranking.tie": "why"}}, ["'ranking.ties'"]),
        ({"phases": [PHASE | {"timezone": "Asia/Kolkatta"}]}, ["'Asia/Kolkata'"]),
        ({"phases": [PHASE | {"timezone": ""}]}, ["no time zone"]),
        ({"phases": [PHASE, PHASE]}, ["must end before"]),
        ({"format": {"encoding": "arabic-ish"}}, ["format.encoding", "windows-1252"]),
        ({"format": {"flag_order": ["HOF"]}}, ["format.flag_order"]),
        ({"format": {"spellings": {"NA": "NR"}}}, ["format.spellings.NA", "[aliases]"]),
        ({"splits": {"test": {"run_format": {"columns": ["sub_id"]}}}}, ["run_format.columns has no label column"]),
        ({"scored_labels": ["HOFF"]}, ["scored_labels", "'HOF'"]),
        ({"format_version": 2}, ["newer"]),
    ],
)
def test_a_mistake_gets_its_key_and_a_suggestion(keys, words):
    message = refusal(task_of, **keys)
    assert all(word in message for word in words), message


def test_names_paths_and_exit_codes(here, cli):
    assert "Did you mean 'homomex'?" in (result := cli("tasks", "homomx")).stderr
    assert result.exit_code == 2
    assert "line 1" in (result := cli("tasks", write("bad.toml", "name = " + "\n"))).stderr
    assert result.exit_code == 1
    task_file("mine/task.toml")
    assert replace(sharedtask.load_task("mine"), path=None) == task_of()


def test_published_boards_equal_their_sources(shared):
    boards = {
        "hasoc": "2_ichcl",
        "hasoc21-en-a": "1a_english",
        "hasoc21-en-b": "1b_english",
        "hasoc21-mr-a": "1a_marathi",
    }
    for name, file in (boards | {"hasoc21-hi-a": "1a_hindi", "hasoc21-hi-b": "1b_hindi"}).items():
        source = [
            (int(r["rank"]), r["team"], float(r["macro_f1"]))
            for r in read_rows(shared / f"published/hasoc2021_{file}.csv")
        ]
        assert [(row.rank, row.team, row.score) for row in sharedtask.load_task(name).published.rows] == source
