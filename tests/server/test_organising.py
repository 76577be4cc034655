"""What organisers do, and what becomes of the boards."""

import io
import json
import re
import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

import sharedtask
from sharedtask.core.files import zipped
from sharedtask.server.rules.definition import read_definition
from sharedtask.server.rules.edition import Edition
from tests.competitions import campaign
from tests.making import columns, write
from tests.server.hosting import (
    GOLD,
    IDS,
    PARTS,
    PASSWORD,
    command,
    oracle,
    period,
    run_of,
    secret_in,
    text_of,
    write_gold,
    write_task,
)

pytestmark = pytest.mark.slow


def ranking(board):
    return [(row["team"], pytest.approx(row["score"])) for row in board["rows"]]


def test_every_act_takes_effect_and_is_logged(host):
    server = host(ranking={"run": "chosen"}, phases=[period("Evaluation", -9999, 9999, max_runs=2)])
    organiser = server.organiser
    aurora, birch, comet = map(server.team, ["aurora", "birch", "comet"])
    for team, seed, skill in [(aurora, 0, 0.9), (aurora, 1, 0.5), (birch, 2, 0.7), (comet, 0, 0.9)]:
        team.upload(run_of(seed, skill))
    aurora.act("/runs/", "choose", id=1)
    assert [team for team, _ in ranking(server.board())] == ["aurora", "comet", "birch"]
    assert re.findall(r"Run (\d) (\w+)", text_of(organiser.get("/organise/identical/"))) == [
        ("1", "aurora"),
        ("4", "comet"),
    ]

    organiser.act(comet.page, "ban")
    organiser.act("/organise/runs/1/", "withdraw", why="trained on the test set")
    assert ranking(server.board()) == [("birch", oracle(2, "public", 0.7)), ("aurora", oracle(1, "public", 0.5))]
    assert "trained on the test set" in aurora.get("/runs/").text
    assert aurora.get("/runs/1/file").content == run_of(0, 0.9)
    assert [aurora.upload(run_of(seed)).status_code for seed in (3, 4)] == [201, 429]
    organiser.act(aurora.page, "grant", runs=1)
    assert [aurora.upload(run_of(seed)).status_code for seed in (4, 5)] == [201, 429]

    assert organiser.act(birch.page, "merge", target=aurora.number, sure="on").status_code == 302
    assert len(birch.runs()) == 4
    assert birch.upload(run_of(6)).status_code == 429
    birch.act("/runs/", "choose", id=3)
    assert "is taken" in organiser.act(aurora.page, "rename", name="Comet").text
    organiser.act(aurora.page, "rename", name="borealis")
    organiser.act("/organise/baselines/", "add", name="guess", files={"file": ("guess.csv", run_of(8, 0))})
    assert ranking(server.tested_board()) == [("borealis", oracle(2, "public", 0.7)), ("guess", oracle(8, "public", 0))]
    assert server.board()["pairs"][0]["significant"]

    colleague = server.visitor()
    colleague.act(
        secret_in(organiser.act("/organise/people/", "invite")), "accept", username="second", password=PASSWORD
    )
    colleague.act("/organise/", "announce", text="The deadline *stands*.")
    assert "<em>stands</em>" in server.visitor().get("/").text

    assert "Evaluation has not ended" in text_of(server.preview())
    assert organiser.act("/organise/results/", "publish", id=1).status_code == 400
    server.after(
        lambda: write_task("toy", ranking={"run": "chosen"}, phases=[period("Evaluation", -9999, -99, max_runs=2)])
    )
    assert aurora.act("/runs/", "choose", id=2).status_code == 403
    later = f"{datetime.now(UTC) + timedelta(hours=1):%Y-%m-%dT%H:%M}"
    organiser.act(aurora.page, "grant", runs=3, until=later)
    late = aurora.upload(run_of(9, 0.8)).json()["id"]
    aurora.act("/runs/", "choose", id=late)
    assert "an extension is still running for borealis" in text_of(server.preview())
    organiser.act(aurora.page, "grant", runs=3)
    server.publish()
    published = server.board()
    assert ranking(published) == [("borealis", oracle(9, "private", 0.8)), ("guess", oracle(8, "private", 0))]
    assert aurora.runs()[-1]["score"] == pytest.approx(oracle(9, "private", 0.8))

    assert command("export", "runs", "--task", "toy", "-o", "runs").returncode == 0
    sharedtask.leaderboard("toy", "runs", final=True, output="final")
    assert json.loads(Path("final/results.json").read_bytes()) == published

    log = text_of(organiser.get("/organise/log/"))
    acts = ["approved the team birch", "banned the team comet", "withdrew run 1", "granted aurora 1 extra run"]
    acts += ["merged birch", "renamed the team aurora", "as the baseline guess", "second became an organiser"]
    acts += ["second announced", "published the final results"]
    assert [act for act in acts if act not in log] == []


def test_corrections_rescore_and_broken_files_change_nothing(host):
    server = host()
    team = server.team("aurora")
    team.upload(run_of(0))
    corrected = ["NOT"] * 30 + GOLD[30:]
    server.after(lambda: write_gold("toy", corrected))
    score = oracle(0, "public", gold=corrected)
    assert team.runs()[0]["score"] == pytest.approx(score)
    assert ranking(server.tested_board()) == [("aurora", score)]
    link = re.search(r"/organise/log/\d+/", server.organiser.get("/organise/").text)[0]
    assert f"aurora {oracle(0, 'public'):.4f} rank 1 {score:.4f} rank 1" in text_of(server.organiser.get(link))

    server.after(lambda: write("toy/gold.csv", columns(id=IDS[1:], label=GOLD[1:], part=PARTS[1:])))
    assert "run 1: line 2: 1 extra id" in text_of(server.organiser.get("/organise/"))
    server.after(lambda: write("toy/task.toml", "name = "))
    server.restart()
    assert "the last good ones are in force" in server.said
    assert team.upload(run_of(1)).json()["score"] == pytest.approx(oracle(1, "public", gold=corrected))
    assert team.get("/kit.zip").status_code == 200

    write_gold("toy", corrected)
    server.after(lambda: write_task("toy"))
    assert "cannot be used" not in server.organiser.get("/organise/").text
    server.publish()
    assert team.upload(run_of(2)).status_code == 403
    published = server.board()
    server.after(lambda: write_gold("toy"))
    assert server.board() == published
    assert "has been corrected since" in team.get("/board/").text
    server.publish()
    assert ranking(server.board()) == [("aurora", max(oracle(seed, "private") for seed in (0, 1)))]
    assert "has been corrected since" not in team.get("/board/").text


def test_a_competition_from_its_kit_to_its_export(serve):
    gold = campaign.gold_of(600, lang=["en", "hi"], part=["public", "private"])
    campaign.started(gold)
    server = serve("--task", "c").set_up()
    runs = {name: campaign.answers(gold, skill, seed) for name, skill, seed in [("aurora", 0.8, 1), ("birch", 0.4, 2)]}
    for name, run in runs.items():
        team = server.team(name)
        assert team.upload(run[1:].to_csv(index=False), task=None).status_code == 422
        assert team.runs("en-a") == team.runs("hi-a") == []
        receipts = team.upload(run.to_csv(index=False), task=None).json()["runs"]
        scores = {receipt["task"]: receipt["score"] for receipt in receipts}
        [mean] = [row["score"] for row in server.board("overall")["rows"] if row["team"] == name]
        assert scores | {"overall": mean} == campaign.expected(gold[gold.part == "public"], run)
    many = zipped(
        {f"en-a_run{seed}.csv": campaign.answers(gold, seed=seed).to_csv(index=False).encode() for seed in range(3, 8)}
    )
    over = team.upload(many, "runs.zip", task=None)
    assert over.status_code == 429 and "than the 4 that your team has left" in over.json()["error"]
    team.act("/team/", "describe", description="A *bag* of words")
    assert "bag" not in server.visitor().get("/systems/").text
    zipfile.ZipFile(io.BytesIO(team.get("/kit.zip").content)).extractall("kit")
    assert len(sharedtask.validate_each("kit", [campaign.save("run.csv", runs["birch"])])) == 6

    server.publish()
    assert "<em>bag</em>" in server.visitor().get("/systems/").text
    zipfile.ZipFile(io.BytesIO(server.organiser.get("/organise/runs.zip").content)).extractall("runs")
    assert "A *bag* of words" in Path("runs/README.md").read_text()
    sharedtask.leaderboards("c", "runs", final=True, output="final")
    published = {name: server.board(name) for name in [*scores, "overall"]}
    assert published == {name: json.loads(Path("final", name, "results.json").read_bytes()) for name in published}
    best = {name: board["rows"][0]["score"] for name, board in published.items()}
    assert best == campaign.expected(gold[gold.part == "private"], runs["aurora"])


def test_an_act_never_undoes_a_choice_or_a_rule(host):
    def rules(**more):
        phases = [period("Development", -9999, -999), period("Evaluation", -99, 9999)]
        teams = {"birch": {"disqualified": True}, "aurora": {"phase": "Development", "deadline": phases[1]["end"]}}
        return {"ranking": {"run": "chosen"}, "phases": phases, "teams": teams} | more

    server = host(**rules())
    organiser = server.organiser
    aurora, birch = map(server.team, ["aurora", "birch"])
    assert [aurora.upload(run_of(seed)).json()["phase"] for seed in (0, 1)] == ["Evaluation"] * 2
    aurora.act("/runs/", "choose", id=1)
    organiser.act("/organise/runs/1/", "withdraw", why="a doubt")
    assert ranking(server.board()) == [("aurora", oracle(1, "public"))]
    organiser.act("/organise/runs/1/", "reinstate")
    assert ranking(server.board()) == [("aurora", oracle(0, "public"))]

    assert "under [teams]" in organiser.act(birch.page, "rename", name="beech").text
    assert "under [teams]" in organiser.act(birch.page, "merge", target=aurora.number, sure="on").text
    soon = f"{datetime.now(UTC) + timedelta(hours=1):%Y-%m-%dT%H:%M}"
    assert "cannot be extended" in organiser.act(aurora.page + "?phase=Development", "grant", runs=0, until=soon).text
    server.after(lambda: write_task("toy", **rules(ended=True)))
    assert aurora.upload(run_of(2)).json().get("phase") != "Evaluation"


@pytest.mark.parametrize(
    ("has_ids", "align", "moved"), [(False, "position", True), (True, "position", True), (True, "id", False)]
)
def test_sorting_the_gold_moves_the_items_of_a_task_by_position(here, has_ids, align, moved):
    def stage(rows):
        write("toy/gold.csv", [row[not has_ids :] for row in [("id", "text", "label", "part"), *rows]])
        return Edition(read_definition(write_task("toy", format={"align": align}))).every_stage[0]

    rows = [(item, f"synthetic post {item}", label, part) for item, label, part in zip(IDS, GOLD, PARTS, strict=True)]
    before = stage(rows)
    assert stage(sorted(rows)).has_moved_items(before) == moved
    assert not stage([(IDS[0], "a corrected text", "NOT", "public"), *rows[1:]]).has_moved_items(before)
