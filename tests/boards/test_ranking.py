"""Teams, manifests and ranking rules."""

import json
import random
import shutil
from datetime import date
from pathlib import Path

import pytest

import sharedtask
from sharedtask.evaluator.ranking import published_place
from tests.making import by_id, campaign, refusal, task_file, task_of, write

GOLD = by_id(["HOF"] * 1000)


def right(number):
    return by_id(["HOF"] * number + ["NOT"] * (1000 - number))


@pytest.mark.parametrize(
    ("ranking", "ranks"),
    [
        ({}, [1, 2, 2, 4, 5]),
        ({"ties": "dense"}, [1, 2, 2, 3, 4]),
        ({"ties": "ordinal"}, [1, 2, 3, 4, 5]),
        ({"ties": "dense", "decimals": 2}, [1, 2, 2, 2, 3]),
    ],
)
def test_tie_rules(ranking, ranks):
    runs = {name: right(number) for name, number in zip("edcba", [700, 801, 803, 803, 900], strict=True)}
    board = sharedtask.leaderboard(task_of(metric="accuracy", ranking=ranking), runs, gold=GOLD, resamples=99)
    assert [(row.team, row.rank) for row in board.rows] == list(zip("abcde", ranks, strict=True))
    assert ("position" in board.render()) == (ranking.get("ties") == "dense")


def test_a_lower_loss_ranks_first():
    task = task_of(kind="multilabel", metric="hamming_loss")
    board = sharedtask.leaderboard(task, {"worse": right(500), "better": right(900)}, gold=GOLD)
    assert [(row.team, row.rank_interval) for row in board.rows] == [("better", (1, 1)), ("worse", (2, 2))]
    assert (
        "better is significantly better than worse"
        in sharedtask.compare(task, {"worse": right(500), "better": right(900)}, gold=GOLD).render()
    )


@pytest.mark.parametrize(
    ("task", "score", "rank"),
    [("hasoc", 0.62534, 13), ("hasoc", 0.62524, 14), ("hasoc", 0.9, 1), ("hope-en", 0.926, 1), ("hope-en", 0.92, None)],
)
def test_the_published_place_uses_the_printed_precision(task, score, rank):
    assert published_place(sharedtask.load_task(task), score).rank == rank


def test_teams_exclusions_and_files_that_are_never_runs(here, cli):
    campaign(here, {"a/1.csv": 0.5, "a/deep/2.csv": 0.9, "b.csv": 0.7, ".hidden/c.csv": 1})
    write("runs/broken.csv", "id,label\ni0,SECRET\n")
    shutil.move("gold.csv", "runs/gold.csv")
    arguments = [
        "leaderboard",
        "--task",
        task_file("runs/t.toml"),
        "runs",
        "--gold",
        "runs/gold.csv",
        "-o",
        "runs/site",
        "--final",
    ]
    assert cli(*arguments).exit_code == cli(*arguments).exit_code == 0
    results = json.loads(Path("runs/site/results.json").read_text())
    assert [(row["team"], row["file"]) for row in results["rows"]] == [("a", "a/deep/2.csv"), ("b", "b.csv")]
    assert [row["file"] for row in results["superseded"]] == ["a/1.csv"]
    assert results["excluded"] == [
        {"file": "broken.csv", "reason": "line 2: 1 unknown label; 119 ids of the 120 missing", "team": "broken"}
    ]
    printed = json.loads(cli(*arguments, "--format", "json").stdout)
    assert printed["rows"] == results["rows"]
    assert [each["file"] for each in printed["excluded"]] == [".hidden/c.csv", "broken.csv"]
    assert len(json.loads(cli(*arguments, "--format", "json", "--all-runs").stdout)["pairs"]) == 3


MANIFEST = [
    ("File", "Team", "Status", "Submitted", "Chosen"),
    ("1.csv", "Red", "", "2027-01-01 10:00", ""),
    ("2.csv", "red ", "", "2027-01-02T10:00Z", "yes"),
    (".\\3.CSV", "Red", "", "2027-01-03 10:00+05:30", ""),
    ("4.csv", "Org", "Baseline", "", ""),
    ("5.csv", "Org", "baseline", "", ""),
    ("6.csv", "Blue", "withdrawn", "", ""),
    ("/home/someone/absent.csv", "Green", "", "", ""),
]
FILES = {"1.csv": 0.9, "2.csv": 0.7, "3.csv": 0.5, "4.csv": 0.35, "5.csv": 0.0, "6.csv": 1, "7.csv": 1}


@pytest.mark.parametrize(
    ("ranking", "options", "file"),
    [
        ({}, {}, "1.csv"),
        ({"run": "last"}, {}, "3.csv"),
        ({"run": "chosen"}, {}, "2.csv"),
        ({"run": "last", "max_runs": 1}, {}, "1.csv"),
        ({"run": "last"}, {"deadline": "2027-01-02 UTC"}, "2.csv"),
        ({"run": "last"}, {"deadline": "2027-01-02 AoE"}, "3.csv"),
    ],
)
def test_a_manifest_and_the_rules(here, ranking, options, file):
    board = sharedtask.leaderboard(
        task_of(ranking=ranking), **campaign(here, FILES), manifest=write("list.csv", MANIFEST), **options
    )
    assert [(row.team, row.file) for row in board.rows] == [("Red", file), ("Org", "4.csv"), ("Org", "5.csv")]
    assert sorted(each.file for each in board.rows + board.superseded + board.excluded) == [*FILES, "absent.csv"]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([("name", "group"), ("1.csv", "a")], "file,team"),
        ([("file", "team"), ("1.csv", "a"), ("1.csv", "b")], "line 3: the file is listed twice"),
        ([("file", "team"), ("1.csv", "")], "team is blank"),
        ([("file", "team", "status"), ("1.csv", "a", "withdrwn")], "'withdrawn'"),
        ([("file", "team", "submitted"), ("1.csv", "a", "soon")], "cannot be read"),
        ([("file", "team"), ("1.csv", "a"), ("2.csv", "a")], "order is not known"),
    ],
)
def test_a_bad_manifest(here, rows, cause):
    task = task_of(ranking={"run": "last"})
    assert cause in refusal(sharedtask.leaderboard, task, **campaign(here, FILES), manifest=write("list.csv", rows))


def test_the_same_bytes_whatever_the_order_of_rows(here):
    files = campaign(here, {"a.csv": 0.7, "b.csv": 0.6, "c.csv": 0.6})
    sharedtask.leaderboard(task_of(), **files, output="one")
    for path in [files["gold"], *files["runs"].iterdir()]:
        header, *rows = path.read_text().splitlines(keepends=True)
        write(path, header + "".join(random.Random(path.name).sample(rows, len(rows))))
    sharedtask.leaderboard(task_of(), **files, output="two")
    assert {p.name: p.read_bytes() for p in Path("one").iterdir()} == {
        p.name: p.read_bytes() for p in Path("two").iterdir()
    }
    paths = sorted(files["runs"].iterdir())
    assert (
        len({sharedtask.compare(task_of(), order, gold=files["gold"]).render("json") for order in (paths, paths[::-1])})
        == 1
    )


def test_diff_after_a_correction(here, cli):
    runs = {"a": by_id(["HOF", "HOF", "NOT"]), "b": by_id(["HOF", "NOT", "NA"]), "c": by_id(["NA"] * 3)}
    sharedtask.leaderboard(
        task_of(metric="accuracy"), runs, gold=by_id(["HOF", "HOF", "HOF"]), output="old", final=True
    )
    sharedtask.leaderboard(
        task_of(metric="accuracy"), runs, gold=by_id(["HOF", "NOT", "HOF"]), output="new", final=True
    )
    changes = json.loads(cli("diff", "old/results.json", "new", "--format", "json").stdout)
    assert [(c["new"]["team"], c["old"]["rank"], c["new"]["rank"]) for c in changes["changes"]] == [
        ("b", 2, 1),
        ("a", 1, 2),
    ]
    assert (changes["unchanged"], list(changes["conditions"])) == (1, ["gold"])
    minimal = write("v1.json", '{"format_version": 1, "rows": [{"team": "z", "file": "z", "score": 0.5, "rank": 1}]}')
    assert "z left" in cli("diff", minimal, "new").stdout
    assert cli("diff", "old/results.csv", "new").exit_code == 1


def test_subtasks_share_a_site(here):
    tasks = [task_of(name="coarse"), task_of(name="fine"), task_of(name="other", labels=["x", "y"])]
    golds = [by_id(["HOF", "NOT"]), by_id(["NA", "NOT"]), by_id(["x", "y"])]
    for file, gold in [
        ("coarse/red.csv", 0),
        ("blue/fine_run1.csv", 1),
        ("blue/unnamed.csv", 2),
        ("green/unclear.csv", 0),
    ]:
        write(f"runs/{file}", [("id", "label"), *golds[gold].items()])
    boards = sharedtask.leaderboards(tasks, "runs", gold=golds, output="site")
    assert [[(row.team, row.metrics["accuracy"]) for row in board.rows] for board in boards] == [
        [("red", 1)],
        [("blue", 1)],
        [("blue", 1)],
    ]
    assert "coarse or fine" in boards[0].excluded[0].reason
    assert Path("site/index.html").read_text().count('<article class="board"') == 3
    assert json.loads(Path("site/fine/results.json").read_text())["task"] == "fine"


def test_runs_from_before_the_phase_use_no_quota(here):
    task = task_of(phases=[{"name": "Final", "start": date(2027, 1, 2), "timezone": "UTC", "max_runs": 1}])
    board = sharedtask.leaderboard(task, **campaign(here, FILES), manifest=write("list.csv", MANIFEST[:3]))
    assert ([row.file for row in board.rows], board.excluded[0].reason) == (["2.csv"], "sent before Final opened")


def test_odd_names_are_neither_lost_nor_mixed_up(here):
    files = campaign(here, {"MetaData/a.csv": 0.5, "#1.csv": 0.6, "run1.csv": 0.7})
    rows = [
        ("file", "team", "status"),
        ("runs/MetaData/a.csv", "A", "NA"),
        ("#1.csv", "B", "NA"),
        ("c/run1.csv", "C", ""),
        ("~/x/y.csv", "D", ""),
    ]
    board = sharedtask.leaderboard(task_of(), **files, manifest=write("list.csv", rows))
    assert ({row.team for row in board.rows}, [each.file for each in board.excluded]) == (
        {"A", "B"},
        ["c/run1.csv", "run1.csv", "y.csv"],
    )
    assert "'status'" in refusal(
        sharedtask.leaderboard, task_of(), **files, manifest=write("list.csv", [("file", "team", "staus"), rows[2]])
    )


def test_only_a_whole_copy_of_the_gold_is_excluded(here):
    write("gold.csv", "id,label,part\n1,HOF,public\n2,NOT,public\n3,NA,private\n")
    write("runs/gold.csv", Path("gold.csv").read_text())
    write("runs/a/gold.csv", "id,label\n1,HOF\n2,NOT\n3,HOF\n")
    board = sharedtask.leaderboard(task_of(format={"part": "part"}), "runs", gold="gold.csv")
    assert ([row.team for row in board.rows], [each.file for each in board.excluded]) == (["a"], ["gold.csv"])
