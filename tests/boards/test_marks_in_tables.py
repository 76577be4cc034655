"""The ranks, rank intervals and marks of a board, in the terminal and in each file of the site.

Each run is right on the first so many items. Two runs that are k items apart therefore have an exact p of 2 / 2**k:
two items are no evidence, and sixteen are beyond doubt.
"""

import json
import re
from pathlib import Path

import pytest

import sharedtask
from tests.making import by_id, read_rows, run_with, shuffled_labels, task_file, task_of, write

GOLD = by_id(shuffled_labels(100))
FIELD = {"ada": 0.90, "bea": 0.88, "cyd": 0.72, "baselines/strong": 0.70, "dov": 0.50, "baselines/weak": 0.30}
DAGGER = "† not significantly worse than the leader."
STAR = "* significantly better than the best baseline."


@pytest.fixture
def rank(here, cli):
    """Rank runs of these accuracies into site/, and return what the terminal shows."""

    def run(accuracies, *options, **keys):
        task = task_file("task.toml", kind="binary", labels=["HOF", "NOT"], metric="accuracy", **keys)
        gold = write("gold.csv", [("id", "label"), *GOLD.items()])
        for name, accuracy in accuracies.items():
            write(f"runs/{name}.csv", run_with(accuracy, GOLD))
        result = cli("leaderboard", "--task", task, "--gold", gold, "runs", "-o", "site", *options)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run


def site_text(name):
    return Path("site", name).read_text(encoding="utf-8")


def terminal_rows(output):
    """The cells of the ranking, which the dashes under its header delimit."""
    ranking = output.split("\n\n")[1]
    _header, dashes, *lines = ranking.splitlines()
    spans = [match.span() for match in re.finditer("-+", dashes)]
    return [[line[start:end].strip() for start, end in spans] for line in lines]


def markdown_rows():
    lines = [line for line in site_text("results.md").splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines[2:]]


def latex_rows():
    body = site_text("results.tex").split(r"\midrule")[1]
    lines = body.split(r"\\")[:-1]
    return [[cell.strip() for cell in line.split("&")] for line in lines]


def published_rows():
    return json.loads(site_text("results.json"))["rows"]


def test_the_terminal_marks_who_is_level_and_who_beats_the_best_baseline(rank):
    output = rank(FIELD)
    assert [row[:5] for row in terminal_rows(output)] == [
        ["1", "1–2", "ada", "0.9000", "*"],
        ["2", "1–2", "bea", "0.8800", "†*"],
        ["3", "3–4", "cyd", "0.7200", ""],
        ["4", "3–4", "strong [baseline]", "0.7000", ""],
        ["5", "5", "dov", "0.5000", ""],
        ["6", "6", "weak [baseline]", "0.3000", ""],
    ]
    assert f"{DAGGER} {STAR}" in output


def test_the_markdown_table_has_the_same_marks(rank):
    rank(FIELD)
    assert [row[:5] for row in markdown_rows()] == [
        ["1", "1–2", "ada", "0.9000", r"\*"],
        ["2", "1–2", "bea", "0.8800", r"†\*"],
        ["3", "3–4", "cyd", "0.7200", ""],
        ["4", "3–4", r"strong \[baseline\]", "0.7000", ""],
        ["5", "5", "dov", "0.5000", ""],
        ["6", "6", r"weak \[baseline\]", "0.3000", ""],
    ]
    assert f"{DAGGER} \\{STAR}" in site_text("results.md")


def test_the_latex_table_has_the_same_marks(rank):
    rank(FIELD)
    assert [row[:5] for row in latex_rows()] == [
        ["1", "1--2", "ada", "0.9000", "{*}"],
        ["2", "1--2", "bea", "0.8800", r"\dag{}{*}"],
        ["3", "3--4", "cyd", "0.7200", ""],
        ["4", "3--4", "strong {[}baseline{]}", "0.7000", ""],
        ["5", "5", "dov", "0.5000", ""],
        ["6", "6", "weak {[}baseline{]}", "0.3000", ""],
    ]
    assert r"\dag{} not significantly worse than the leader. {*} significantly better" in site_text("results.tex")


def test_the_csv_has_the_rank_intervals_and_who_is_level(rank):
    rank(FIELD)
    keys = ["rank", "team", "status", "accuracy", "best_rank", "worst_rank", "level_with_leader"]
    assert [[row[key] for key in keys] for row in read_rows("site/results.csv")] == [
        ["1", "ada", "", "0.9", "1", "2", "True"],
        ["2", "bea", "", "0.88", "1", "2", "True"],
        ["3", "cyd", "", "0.72", "3", "4", "False"],
        ["4", "strong", "baseline", "0.7", "3", "4", "False"],
        ["5", "dov", "", "0.5", "5", "5", "False"],
        ["6", "weak", "baseline", "0.3", "6", "6", "False"],
    ]


def test_the_json_has_the_rank_intervals_and_who_is_level(rank):
    rank(FIELD)
    rows = published_rows()
    assert [row["position"] for row in rows] == [1, 2, 3, 4, 5, 6]
    assert [row["rank_interval"] for row in rows] == [[1, 2], [1, 2], [3, 4], [3, 4], [5, 5], [6, 6]]
    assert [row["level_with_leader"] for row in rows] == [True, True, False, False, False, False]


def test_the_json_puts_the_higher_run_of_each_pair_first(rank):
    rank({"zoe": 0.90, "max": 0.88, "abe": 0.50})
    pairs = json.loads(site_text("results.json"))["pairs"]
    assert [(pair["a"], pair["b"], pair["difference"], pair["significant"]) for pair in pairs] == [
        ("zoe.csv", "max.csv", pytest.approx(0.02), False),
        ("zoe.csv", "abe.csv", pytest.approx(0.40), True),
        ("max.csv", "abe.csv", pytest.approx(0.38), True),
    ]


def test_every_table_shows_the_same_intervals(rank):
    output = rank(FIELD)
    intervals = [row["interval"] for row in published_rows()]
    ends = [f"{low:.4f}, {high:.4f}" for low, high in intervals]
    assert [row[5] for row in terminal_rows(output)] == [f"[{each}]" for each in ends]
    assert [row[5] for row in markdown_rows()] == [f"[{each}]" for each in ends]
    assert [row[5] for row in latex_rows()] == ["{[}" + each + "{]}" for each in ends]
    assert [[float(row["low"]), float(row["high"])] for row in read_rows("site/results.csv")] == intervals


def test_a_lead_over_the_baseline_that_is_not_significant_earns_no_star(rank):
    output = rank({"ada": 0.72, "baselines/strong": 0.70, "bea": 0.40})
    assert [row[4] for row in terminal_rows(output)] == ["", "†", ""]
    assert DAGGER in output
    assert STAR not in output


def test_a_baseline_that_leads_gives_nobody_a_mark(rank):
    output = rank({"baselines/strong": 0.90, "ada": 0.60, "baselines/weak": 0.30})
    assert "*" not in output
    assert "†" not in output


def test_level_with_a_run_that_is_level_is_not_level_with_the_leader(rank):
    output = rank({"ada": 0.90, "bea": 0.86, "cyd": 0.82})
    assert [row[:5] for row in terminal_rows(output)] == [
        ["1", "1–2", "ada", "0.9000", ""],
        ["2", "1–3", "bea", "0.8600", "†"],
        ["3", "2–3", "cyd", "0.8200", ""],
    ]


def test_a_run_that_only_the_runner_up_beats_is_level_with_the_leader(rank):
    """The other two err on other items than the leader, which makes their differences from it noisy."""
    backwards = dict(reversed(GOLD.items()))
    write("runs/bea.csv", run_with(0.89, backwards))
    write("runs/cyd.csv", run_with(0.80, backwards))
    output = rank({"ada": 0.90})
    assert [row[:5] for row in terminal_rows(output)] == [
        ["1", "1–3", "ada", "0.9000", ""],
        ["2", "1–2", "bea", "0.8900", "†"],
        ["3", "2–3", "cyd", "0.8000", "†"],
    ]


@pytest.mark.parametrize(("correction", "marks"), [("holm", ["", "†", "†"]), ("none", ["*", "†", ""])])
def test_marks_follow_the_adjusted_p(rank, correction, marks):
    """Six items apart, p is 1/32, and 3/32 after Holm's correction."""
    accuracies = {"ada": 0.90, "bea": 0.87, "baselines/strong": 0.84}
    output = rank(accuracies, "--test", "mcnemar", "--correction", correction)
    assert [row[4] for row in terminal_rows(output)] == marks


@pytest.mark.parametrize(("ties", "ranks"), [("competition", "1224"), ("dense", "1223"), ("ordinal", "1234")])
def test_every_table_follows_the_rule_for_ties(rank, ties, ranks):
    accuracies = {"ada": 0.9, "bea": 0.7, "cyd": 0.7, "dov": 0.5}
    output = rank(accuracies, "--allow-untimed", ranking={"ties": ties})
    assert [row[0] for row in terminal_rows(output)] == list(ranks)
    assert [row[0] for row in markdown_rows()] == list(ranks)
    assert [row[0] for row in latex_rows()] == list(ranks)
    assert [row["rank"] for row in read_rows("site/results.csv")] == list(ranks)
    assert [str(row["rank"]) for row in published_rows()] == list(ranks)


def test_dense_ranks_come_with_the_position_that_the_interval_bounds(rank):
    output = rank({"ada": 0.9, "bea": 0.9, "cyd": 0.9, "dov": 0.5}, ranking={"ties": "dense"})
    assert [row[:6] for row in terminal_rows(output)] == [
        ["1", "1", "1–3", "ada", "0.9000", ""],
        ["1", "2", "1–3", "bea", "0.9000", "†"],
        ["1", "3", "1–3", "cyd", "0.9000", "†"],
        ["2", "4", "4", "dov", "0.5000", ""],
    ]


def test_a_shared_rounded_rank_does_not_make_a_run_level(rank):
    output = rank({"ada": 0.84, "bea": 0.76}, ranking={"decimals": 1})
    assert [row[:4] for row in terminal_rows(output)] == [["1", "1", "1", "ada"], ["1", "2", "2", "bea"]]
    assert "†" not in output


def test_the_tests_say_who_is_better_where_time_broke_a_tie(rank):
    manifest = [
        ("file", "team", "submitted"),
        ("early.csv", "early", "2020-03-01 10:00"),
        ("later.csv", "later", "2020-03-02 10:00"),
    ]
    write("runs/manifest.csv", manifest)
    output = rank({"early": 0.76, "later": 0.84}, ranking={"decimals": 1, "ties": "ordinal"})
    assert [row[:6] for row in terminal_rows(output)] == [
        ["1", "1", "2", "early", "0.7600", ""],
        ["2", "2", "1", "later", "0.8400", "†"],
    ]
    assert "early ranks first with accuracy 0.7600, as the earliest of the runs that round to its score." in output


def test_the_star_goes_by_the_best_baseline_where_time_put_a_worse_one_first(here):
    gold = by_id(shuffled_labels(200))
    manifest = [("file", "team", "status", "submitted")]
    sent = [("early", 0.76, "baseline"), ("strong", 0.84, "baseline"), ("ada", 0.86, "")]
    for day, (team, accuracy, status) in enumerate(sent, 1):
        write(f"runs/{team}.csv", run_with(accuracy, gold))
        manifest.append((f"{team}.csv", team, status, f"2020-03-0{day}T10:00Z"))
    write("runs/manifest.csv", manifest)
    task = task_of(metric="accuracy", ranking={"ties": "ordinal", "decimals": 1})
    board = sharedtask.leaderboard(task, "runs", gold=gold)
    assert [row.team for row in board.rows] == ["ada", "early", "strong"]
    assert [pair.significant for pair in board.pairs] == [True, False, True]
    assert "*" not in board.render()
