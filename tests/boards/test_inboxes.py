"""Whose each file is, in folders as they really arrive."""

import json
import shutil
import unicodedata
from pathlib import Path

import openpyxl
import pytest

import sharedtask
from sharedtask.core.files import zipped
from tests.boards.conftest import GOLD
from tests.making import columns, files_in, phase, refusal, run_with, standing, table, write

TWO_TEAMS = [("aurora", 0.9), ("birch", 0.8)]


@pytest.mark.parametrize(
    "files",
    [
        {"submissions/aurora.csv": 0.9, "submissions/birch.csv": 0.8},
        {"Task 2027/aurora/run.csv": 0.9, "Task 2027/birch/run.csv": 0.8},
        {"Ours/round one/aurora/run.csv": 0.9, "Ours/round one/birch/run.csv": 0.8},
        {"March 10/aurora.csv": 0.7, "from email/aurora.csv": 0.9, "resubmissions/birch.csv": 0.8},
        {"aurora/run.csv": 0.9, "aurora/late/run.csv": 0.95, "birch.csv": 0.8, "birch.csv.bak": 0.9},
        {"run - aurora.csv": 0.9, "run (1) - aurora.csv": 0.7, "birch.csv": 0.8, "comet_WITHDRAWN.csv": 0.95},
        {"aurora_run1_bert.csv": 0.9, "run2_aurora.csv": 0.7, "birch_run1.csv": 0.8, "birch_run2_old.csv": 0.9},
        {"aurora/bert.csv": 0.9, "aurora/svm.csv": 0.7, "birch/xlm-r.csv": 0.8, "birch/ensemble.csv": 0.6},
        {"batch1/aurora.csv": 0.7, "batch2/aurora.csv": 0.9, "birch.csv": 0.8},
        {"hate/aurora.csv": 0.9, "hate/birch.csv": 0.8, "irony/aurora.csv": 0.95},
        {"aurora.csv": 0.7, "aurora (1).csv": 0.9, "birch_run1.csv": 0.8, "birch_run2.csv": 0.6},
        {"aurora/1.csv": 0.9, "aurora/2.csv": 0.5, "AURORA/1.csv": 0.7, "Au rora.csv": 0.6, "birch.csv": 0.8},
        {"aurora.csv": 0.9, "birch.csv": 0.8, "late/comet.csv": 0.95, ".old.csv": 0.99, "sample_run.csv": 0.5},
    ],
)
@pytest.mark.parametrize("packed", [False, True])
def test_each_team_stands_once_and_each_file_is_accounted_for(make_task, send, files, packed):
    runs = send(files)
    write("runs/README.txt", "Runs, as they came")
    if packed:
        runs = write("inbox.zip", zipped({f"inbox/{name}": data for name, data in files_in("runs").items()}))
    board = sharedtask.leaderboard(make_task(), runs)
    assert standing(board) == TWO_TEAMS
    assert sorted(each.file for each in board.rows + board.superseded + board.excluded) == sorted(files_in("runs"))


def test_a_lone_folder_is_a_team_or_is_asked_about(make_task, send):
    task = make_task()
    assert standing(sharedtask.leaderboard(task, send({"aurora/run1.csv": 0.9, "aurora/run2.csv": 0.8}))) == [
        ("aurora", 0.9)
    ]
    shutil.rmtree("runs")
    send({"march/aurora.csv": 0.9, "march/birch.csv": 0.8})
    assert "in it could each be a team" in refusal(sharedtask.leaderboard, task, "runs")
    assert standing(sharedtask.leaderboard(task, "runs/march")) == TWO_TEAMS
    assert len(sharedtask.leaderboard(task, "runs", all_runs=True).rows) == 2


def test_a_folder_that_holds_other_teams_names_is_asked_about(make_task, send):
    runs = send({"aurora.csv": 0.7, "birch.csv": 0.8, "second go/aurora.csv": 0.9})
    assert refusal(sharedtask.leaderboard, make_task(), runs).startswith("second go: could be one team's folder")


def test_folders_that_group_teams_are_asked_about(make_task, send):
    runs = send({f"{track}/{team}.csv": 0.8 for track in ("open", "closed") for team in ("aurora", "birch")})
    assert "aurora, birch in it could each be a team" in refusal(sharedtask.leaderboard, make_task(), runs)


def test_a_zip_of_tables_that_could_each_be_the_run_is_listed_on_the_site(make_task, send):
    write("runs/birch.zip", zipped({f"output{n}.csv": table(run_with(0.9, GOLD)).encode() for n in (1, 2)}))
    sharedtask.leaderboard(make_task(), send({"aurora.csv": 0.8}), output="site")
    assert [each["team"] for each in json.loads(Path("site/results.json").read_text())["excluded"]] == ["birch"]


@pytest.mark.parametrize("names", [["NLP-Lab", "NLP_Lab_run2"], ["aurora_1", "aurora_2", "birch_1", "birch_2"]])
def test_files_that_could_be_one_teams_or_several_are_asked_about(make_task, send, names):
    runs = send({f"{name}.csv": 0.8 for name in names})
    assert "could be one team's runs, or a team each" in refusal(sharedtask.leaderboard, make_task(), runs)
    assert len(sharedtask.leaderboard(make_task(), runs, all_runs=True).rows) == len(names)


def test_a_zip_of_several_teams_is_a_folder(make_task, send):
    send({"aurora/run.csv": 0.9, "birch/run.csv": 0.8})
    write("inbox/drive-download-20270321T101010Z-001.zip", zipped(files_in("runs")))
    assert standing(sharedtask.leaderboard(make_task(), "inbox")) == TWO_TEAMS


@pytest.mark.parametrize(
    ("column", "cell", "advice"),
    [
        ("file", "brich.csv", "Did you mean 'birch.csv'"),
        ("task", "haate", "Did you mean 'hate'"),
        ("phase", "Eval", "no such phase"),
        ("Official run", "yes", "Did you mean 'chosen'"),
    ],
)
def test_a_slip_in_the_manifest_drops_no_run(make_task, send, column, cell, advice):
    task = make_task(phases=[phase("Evaluation", -2)])
    manifest = {"file": ["aurora.csv", "birch.csv"], "team": ["aurora", "birch"], "phase": ["Evaluation"] * 2}
    manifest.setdefault(column, ["", ""])[1] = cell
    assert advice in refusal(
        sharedtask.leaderboard, task, send({"aurora.csv": 0.9, "birch.csv": 0.8}), manifest=manifest
    )


def test_a_team_may_have_an_ordinary_word_for_its_name(make_task, send):
    runs = send({"Mail/run1.csv": 0.9, "Mail/hate.csv": 0.7, "Final/predictions.csv": 0.8})
    assert standing(sharedtask.leaderboard(make_task(), runs)) == [("Mail", 0.9), ("Final", 0.8)]


def test_links_are_followed_or_listed(make_task, send, here):
    send({"birch/run.csv": 0.8})
    write("elsewhere/run.csv", run_with(0.9, GOLD))
    for name, target in [("aurora", "elsewhere"), ("gone", "nowhere"), ("birch/up", "runs")]:
        Path("runs", name).symlink_to(here / target)
    board = sharedtask.leaderboard(make_task(), "runs")
    assert standing(board) == TWO_TEAMS
    assert [each.file for each in board.excluded] == ["birch/up", "gone"]


def test_names_in_a_zip_from_macos(make_task):
    task, run = make_task(), table(run_with(0.9, GOLD)).encode()
    decomposed = write("a.zip", zipped({unicodedata.normalize("NFD", "Équipe/run.csv"): run, "b/run.csv": run}))
    manifest = {"file": ["Équipe/run.csv"], "team": ["Équipe"]}
    assert standing(sharedtask.leaderboard(task, decomposed, manifest=manifest)) == [("Équipe", 0.9)]
    unflagged = zipped({"XXquipe/run.csv": run, "b/run.csv": run}).replace(b"XXquipe", "Équipe".encode())
    assert {row.team for row in sharedtask.leaderboard(task, write("b.zip", unflagged)).rows} == {"Équipe", "b"}


@pytest.mark.parametrize(
    ("file", "accuracy", "is_ranked"),
    [
        ("test_labels.csv", 1, False),
        ("gold_v1.csv", 0.95, False),
        ("misc/gold.csv", 1, False),
        ("comet/run.csv", 1, True),
        ("comet/test_labels.csv", 1, True),
        ("gold_v1_do_not_share.csv", 1, False),
        ("Gold Diggers.csv", 0.95, True),
        ("Gold Diggers/run.csv", 1, True),
        ("gold.csv", 0.85, True),
    ],
)
def test_the_gold_is_not_ranked_but_a_perfect_team_is(make_task, send, file, accuracy, is_ranked):
    task = make_task()
    send({"aurora.csv": 0.7, file: accuracy})
    shutil.copy("hate/gold.csv", "runs/untitled.csv")
    board = sharedtask.leaderboard(task, "runs")
    assert [row.file for row in board.rows] == ([file, "aurora.csv"] if is_ranked else ["aurora.csv"])


@pytest.mark.parametrize("name", ["manifest.tsv", "Manifest.xlsx"])
def test_a_manifest_in_any_form_is_used(make_task, send, name):
    send({"a.csv": 0.8, "cheat.csv": 0.99})
    rows = [("file", "team", "status"), ("a.csv", "Aurora", ""), ("cheat", "Gone", "withdrawn")]
    if name.endswith("xlsx"):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(f"runs/{name}")
    else:
        write(f"runs/{name}", table(rows, delimiter="\t"))
    assert standing(sharedtask.leaderboard(make_task(), "runs")) == [("Aurora", 0.8)]
    Path("runs", name).rename(f"runs/who sent what{Path(name).suffix}")
    assert "could be the manifest" in refusal(sharedtask.leaderboard, make_task(), "runs")


def test_a_manifest_beside_the_runs_is_found_below_other_files(make_task, send):
    send({"submissions/a.csv": 0.8, "submissions/cheat.csv": 0.99})
    write("runs/budget.csv", "name,cost\nhall,300\n")
    write("runs/submissions/manifest.csv", "file,team,status\na.csv,A,\ncheat.csv,B,withdrawn\n")
    assert standing(sharedtask.leaderboard(make_task(), "runs")) == [("A", 0.8)]


def test_one_file_named_as_codabench_does_makes_no_strays_of_the_rest(make_task, send):
    runs = send({"a/run.csv": 0.8, "b/run.csv": 0.9, "c/7_c_PhaseId1_2027-03-10_15-30_run.csv": 0.5})
    assert "Keep a download in a folder of its own" in refusal(sharedtask.leaderboard, make_task(), runs)


def test_a_column_that_withdraws_a_run_is_read(make_task, send):
    manifest = {"file": ["a.csv", "b.csv"], "team": ["A", "B"], "Disqualified": ["", "yes"]}
    assert standing(sharedtask.leaderboard(make_task(), send({"a.csv": 0.8, "b.csv": 0.9}), manifest=manifest)) == [
        ("A", 0.8)
    ]


def test_a_map_belongs_to_a_run_and_is_recorded(make_task, send):
    task, mapping = make_task(), {"1": "HOF", "0": "NOT"}
    send({"comet.csv": 0.3})
    for file, accuracy, hof in [("aurora.csv", 0.75, 1), ("birch.csv", 0.8, 0), ("dune.csv", 0.45, 1)]:
        rows = run_with(accuracy, GOLD)[1:]
        write(f"runs/{file}", columns(id=GOLD, label=[hof if label == "HOF" else 1 - hof for _, label in rows]))
    assert refusal(sharedtask.leaderboard, task, "runs", mapping=mapping).startswith(
        "birch.csv: would do far better read as 1=NOT,0=HOF"
    )
    teams = ["aurora", "birch", "comet", "dune"]
    manifest = {"file": [f"{team}.csv" for team in teams], "team": teams, "map": ["", "0=HOF; 1=NOT", "", ""]}
    sharedtask.leaderboard(task, "runs", mapping=mapping, manifest=manifest, output="site")
    assert [(r["score"], r["mapping"]) for r in json.loads(Path("site/results.json").read_text())["rows"]] == [
        (0.8, {"0": "HOF", "1": "NOT"}),
        (0.75, mapping),
        (0.45, mapping),
        (0.3, {}),
    ]
    manifest["map"][1] = "1=HOF,0=NOT"
    assert sharedtask.leaderboard(task, "runs", mapping=mapping, manifest=manifest).rows[-1].score == 0.2


def test_a_run_of_scores_alone_stands_beside_one_with_labels(make_task):
    scores = [0.9 if label == "HOF" else 0.1 for label in GOLD.values()]
    write("runs/scores.csv", columns(id=GOLD, score=scores))
    write("runs/both.csv", columns(id=GOLD, label=["HOF", "NOT"] * 50, score=[0.8, 0.2] * 50))
    sharedtask.leaderboard(make_task(metric="roc_auc", positive="HOF"), "runs", output="site", final=True)
    heat_map = Path("site/index.html").read_text().partition('<table class="heat">')[2].partition("</table>")[0]
    assert ("both" in heat_map, "scores" in heat_map) == (True, False)
