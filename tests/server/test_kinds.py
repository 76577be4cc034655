"""The contract of a kind, on the server: its kit, an upload, a refusal and the tested board."""

from pathlib import Path

import pytest

import sharedtask
from sharedtask.tasks.kinds.registry import KINDS
from tests.kinds.test_contract import started, with_an_open_phase  # noqa: F401
from tests.kinds.test_plugins import SOURCE
from tests.making import write
from tests.server.hosting import run_of, write_task

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", KINDS)
def test_every_kind_can_be_hosted(started, serve, name):  # noqa: F811
    with_an_open_phase("toy/task.toml")
    server = serve("--task", "toy").set_up()
    for team in ("aurora", "comet"):
        member = server.team(team)
        run = Path(f"runs/{team}.txt").read_bytes()
        assert member.upload(run[: len(run) // 2], "run.txt").status_code == 422
        assert member.upload(run, "run.txt").status_code == 201
    board = server.tested_board()
    expected = sharedtask.compare("toy", ["runs/aurora.txt", "runs/comet.txt"])
    assert [row["score"] for row in board["rows"]] == [row.score for row in expected.rows]
    assert board["pairs"][0]["significant"]
    assert "Traceback" not in server.preview().text


def test_a_plugin_reaches_the_workers(serve):
    server = serve("--task", write_task("toy", metric="hof"), "--plugin", write("mine.py", SOURCE)).set_up()
    for seed, skill in enumerate([0.9, 0.2]):
        assert server.team(f"team{seed}").upload(run_of(seed, skill)).status_code == 201
    board = server.tested_board()
    assert board["metric"] == "hof"
    assert board["pairs"][0]["significant"]
    server.publish()
    assert server.tested_board()["final"]
