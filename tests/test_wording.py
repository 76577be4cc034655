"""A message names options as its reader types them, and programs can go by its code."""

import ast
import copy
import inspect
import json
import pickle
import re
from pathlib import Path

import pytest

import sharedtask
from sharedtask.api.board_options import BoardOptions
from tests.making import FLAG, ROOT, by_id, columns, task_file, write

ROOMS = ["tasks", "submissions", "evaluator", "systems"]
ROOMS += [f"sharedtask/{room}" for room in ("core", "reading", "organising", "experiments", "api")]
GOLD = by_id(["HOF", "NOT"] * 10)


def calls_of(name):
    for room in ROOMS:
        for path in (ROOT / room).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Call) and getattr(node.func, "id", "") == name:
                    yield node


def test_one_problem_in_python_and_in_a_terminal(here, cli):
    task = task_file("task.toml")
    gold = write("gold.csv", columns(id=GOLD, label=GOLD.values()))
    run = write("run.csv", columns(label=GOLD.values()))
    with pytest.raises(sharedtask.SharedTaskError) as caught:
        sharedtask.score(task, run, gold=gold)
    [problem] = caught.value.problems
    assert problem.code == "no-ids"
    assert str(caught.value).endswith("give align='position'")
    assert cli("score", "-t", task, run, "--gold", gold).stderr.endswith("give --align position\n")
    printed = json.loads(cli("validate", "-t", task, run, "--gold", gold, "--format", "json").stdout)
    assert printed["problems"][0]["mend"].endswith("give --align position")


def test_one_note_in_python_in_a_terminal_and_on_a_site(here, cli):
    task = task_file("task.toml", format={"group": "thread"})
    gold = write("gold.csv", columns(id=GOLD, label=GOLD.values()))
    write("runs/aurora.csv", columns(id=GOLD, label=["HOF"] * 20))
    board = sharedtask.leaderboard(task, "runs", gold=gold)
    [note] = [note for note in board.notes if note.code == "unknown-groups"]
    assert note.endswith("give unit='item'")
    for same in (copy.deepcopy(note), pickle.loads(pickle.dumps(note))):
        assert (same, same.code, same.terminal) == (note, note.code, note.terminal)
    assert "give --unit item" in cli("leaderboard", "-t", task, "runs", "--gold", gold, "-o", "site").stderr
    [public] = json.loads(Path("site/results.json").read_bytes())["notes"]
    assert public.endswith("does not say which they are")


def test_advice_inside_a_report_follows_its_reader(cli):
    assert "sharedtask data import --task hasoc" in cli("data", "status", "-t", "hasoc").stdout
    assert "sharedtask data import --task hasoc" in cli("check", "-t", "hasoc").stdout
    for report in (sharedtask.data_status("hasoc"), sharedtask.check_task("hasoc")):
        assert "sharedtask.import_data(" in report.render()
        assert not FLAG.search(report.render())


def test_every_option_that_a_message_names_exists(cli):
    functions = [getattr(sharedtask, name) for name in sharedtask.__all__ if name.islower()]
    arguments = {name for function in functions for name in inspect.signature(function).parameters}
    arguments |= BoardOptions.__annotations__.keys()
    named = {call.args[0].value for call in calls_of("option") if isinstance(call.args[0], ast.Constant)}
    assert len(named) > 20
    assert named <= arguments


def test_codes_are_short_names():
    codes = []
    for name in ("refuse", "Problem", "Note"):
        given = [keyword.value for call in calls_of(name) for keyword in call.keywords if keyword.arg == "code"]
        codes += [code.value for code in given if isinstance(code, ast.Constant)]
    assert len(codes) > 200
    assert [code for code in codes if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", code)] == []
