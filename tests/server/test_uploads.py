"""What a team gets for an upload."""

import gzip
import io
import json
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pandas as pd
import pytest

import sharedtask
from sharedtask.core.files import zipped
from sharedtask.server.rules.definition import read_definition
from sharedtask.server.rules.edition import Edition
from sharedtask.server.rules.quota import quota_of
from sharedtask.server.rules.stages import Grant
from tests.making import ARGUMENT, FLAG, columns, refusal, table, write
from tests.server.hosting import GOLD, IDS, answers, oracle, period, run_of, text_of, write_task


def test_receipts_forms_and_faults(host, cli, monkeypatch):
    server = host()
    team = server.team("aurora")
    first = team.upload(run_of(0))
    assert first.status_code == 201
    assert first.json()["score"] == pytest.approx(oracle(0, "public"))
    assert first.json()["remaining"] == 4

    frame = pd.DataFrame({"id": IDS, "label": answers(0)})[::-1]
    workbook = io.BytesIO()
    frame.to_excel(workbook, index=False)
    same = {
        "run.xlsx": workbook.getvalue(),
        "run.jsonl": frame.to_json(orient="records", lines=True),
        "run.txt": frame.to_csv(index=False, sep=";").encode("utf-16"),
        "run.csv.gz": gzip.compress(run_of(0)),
        "run.zip": zipped({"folder/predictions.csv": run_of(0), "README.md": b"notes"}),
    }
    for name, content in same.items():
        again = team.upload(content, name)
        assert (again.status_code, again.json()["id"], again.json()["remaining"]) == (200, 1, 4), name

    faulty = {
        "no-ids": table(columns(label=GOLD)),
        "unknown-label": table(columns(id=IDS, label=["HATE", *GOLD[1:]])),
        "numbered-labels": table(columns(id=IDS, label=[7, 8] * 120)),
        "ambiguous-column": table(columns(id=IDS, one=answers(1), other=answers(2))),
        "unrelated-ids": table(columns(id=[f"x{item}" for item in IDS], label=GOLD)),
        "missing-ids": table(columns(id=IDS[1:], label=GOLD[1:])),
    }
    for code, content in faulty.items():
        reply = team.upload(content)
        assert (reply.status_code, reply.json()["problems"][0]["code"]) == (422, code)
        assert not FLAG.search(reply.text) and not ARGUMENT.search(reply.text), reply.text
        assert "sample run" not in reply.text
    for content in (b"", b"\x00\xff" * 99, b"PK\x03\x04 broken", b"toy/gold.csv"):
        assert team.upload(content).status_code == 422
    assert team.upload(b"x" * 2_000_000).status_code == 413
    assert team.upload(zipped({"run.csv": b"0,HOF\n" * 5_000_000}), "run.zip").status_code == 413
    assert team.upload(run_of(1), task="other").status_code == 404

    both = table(columns(id=IDS[1:], label=["HATE", *GOLD[2:]]))
    page = team.act("/runs/", "send", files={"file": ("both.csv", both)})
    assert page.status_code == 422
    assert "1 unknown label" in text_of(page) and "1 id of the 240 missing" in text_of(page)
    assert "4 runs left today" in text_of(page)

    monkeypatch.setenv("SHAREDTASK_SERVER", server.address)
    monkeypatch.setenv("SHAREDTASK_TOKEN", team.token)
    sent = cli("submit", write("second.csv", run_of(1)))
    assert f"Its macro_f1 is {oracle(1, 'public'):.4f}" in sent.stdout and "3 more runs" in sent.stdout
    assert json.loads(cli("submit", "second.csv", "--task", "toy", "--format", "json").stdout)["new"] is False
    assert "1 id of the 240 missing" in refusal(sharedtask.submit, write("both.csv", both))
    assert "larger than the server takes" in refusal(sharedtask.submit, write("large.csv", b"x" * 20_000_000))
    assert "wrong or revoked" in refusal(sharedtask.submit, "second.csv", token="st_other")

    assert [team.upload(run_of(seed)).status_code for seed in range(2, 6)] == [201, 201, 201, 429]
    assert team.upload(run_of(4)).status_code == 200
    best = max(range(5), key=lambda seed: oracle(seed, "public"))
    assert [run["counts"] for run in team.runs()] == [seed == best for seed in range(5)]
    assert server.board()["rows"][0]["score"] == pytest.approx(oracle(best, "public"))


def test_a_blind_phase_shows_only_how_many_runs_came(host):
    server = host(phases=[period("Evaluation", -99, 9999, feedback="none", max_runs=2)])
    team = server.team("aurora")
    replies = [team.upload(run_of(seed)) for seed in range(3)]
    assert [reply.status_code for reply in replies] == [201, 201, 429]
    assert [(run["score"], run["interval"], run["counts"]) for run in team.runs()] == [(None, None, None)] * 2
    board = server.board()
    assert (board["rows"], board["runs_sent"]) == ([], [{"team": "aurora", "runs": 2}])
    assert "0." not in text_of(team.get("/board/")) + text_of(team.get("/runs/"))


@pytest.mark.parametrize(
    ("keys", "days_ago", "granted", "left"),
    [
        ({}, [0, 0, 1], 0, (97, 3)),
        ({"feedback": "none"}, [0, 3], 0, (3, None)),
        ({"max_runs": 3}, [0, 1, 2], 1, (1, None)),
        ({"max_runs_per_day": 2}, [0, 0], 2, (None, 2)),
        ({"max_runs_per_day": 2}, [1, 1, 1], 2, (None, 3)),
    ],
)
def test_quotas_count_days_in_the_zone_of_the_phase(here, keys, days_ago, granted, left):
    phase = {"name": "Evaluation", "start": datetime(2020, 1, 1), "timezone": "Asia/Kolkata"} | keys
    [stage] = Edition(read_definition(write_task("toy", phases=[phase]))).every_stage
    after_midnight = datetime(2027, 3, 9, 18, 31, tzinfo=UTC)
    sent = [after_midnight - timedelta(days=days) + timedelta(hours=23) for days in days_ago]
    quota = quota_of(stage, "aurora", Grant(granted), sent, after_midnight)
    assert (quota.total, quota.today) == left
    assert quota.resets in (None, datetime(2027, 3, 11, tzinfo=ZoneInfo("Asia/Kolkata")))
