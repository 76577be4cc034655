"""Deadlines, quotas and ties at their edges: which runs count, and when the command must ask."""

from datetime import date, datetime

import pytest

import sharedtask
from tests.making import by_id, phase, refusal, run_with, shuffled_labels, task_file, task_of, write

GOLD = by_id(shuffled_labels(100))
MARCH = {"name": "Evaluation", "start": date(2020, 3, 1), "end": date(2020, 3, 31), "timezone": "UTC"}
ORDINAL = {"ties": "ordinal"}


def task_with(*phases, **ranking):
    return task_of(kind="binary", labels=["HOF", "NOT"], metric="accuracy", phases=list(phases), ranking=ranking)


def listed(*rows, more=()):
    """A folder with a manifest. Each row is a file's stem, whose first letter is the team, its accuracy and time."""
    manifest = [("file", "team", "submitted", *more)]
    for stem, accuracy, *cells in rows:
        write(f"runs/{stem}.csv", run_with(accuracy, GOLD))
        manifest.append((f"{stem}.csv", stem[0], *cells))
    write("runs/manifest.csv", manifest)
    return "runs"


def downloaded(*submissions):
    """Codabench's files. Each submission is an id, an account, the day of its upload, its phase and its accuracy."""
    for number, account, day, phase_id, accuracy in submissions:
        write(f"runs/{number}_{account}_PhaseId{phase_id}_{day}_15-30_run.csv", run_with(accuracy, GOLD))
    return "runs"


def submissions_list(*rows):
    """Codabench's list. Each row is an id, an account and the time at which the submission was made."""
    header = ("Submission ID", "Owner", "Created When", "File Name", "Status", "Phase")
    return write("list.csv", [header, *((*row, "run.csv", "Finished", "Evaluation") for row in rows)])


def rank(task, runs, **options):
    return sharedtask.leaderboard(task, runs, gold=GOLD, resamples=10, **options)


def counted(board):
    return [row.file.removesuffix(".csv") for row in board.rows]


def reasons(board):
    return {each.file.removesuffix(".csv"): each.reason for each in board.excluded}


def test_a_phase_holds_its_first_and_its_last_second(here):
    runs = listed(
        ("a", 0.9, "2020-02-29 23:59:59"),
        ("b", 0.8, "2020-03-01 00:00:00"),
        ("c", 0.7, "2020-03-31 23:59:59.900"),
        ("d", 0.6, "2020-04-01 00:00:00"),
    )
    board = rank(task_with(MARCH), runs)
    assert counted(board) == ["b", "c"]
    assert reasons(board) == {
        "a": "sent before Evaluation opened",
        "d": "sent after the deadline, 2020-03-31 23:59 UTC",
    }


@pytest.mark.parametrize(
    ("deadline", "in_time"),
    [
        ("2020-03-10", ["a", "b"]),
        ("2020-03-10 AoE", ["a", "b", "c"]),
        ("2020-03-10 18:00 Asia/Kolkata", ["a"]),
        ("20200310T13", ["a"]),
        ("2020-03-11T01:00+01:00", ["a", "b"]),
    ],
)
def test_a_given_deadline_replaces_the_end_of_the_phase(here, deadline, in_time):
    runs = listed(("a", 0.9, "2020-03-10 12:30"), ("b", 0.8, "2020-03-10 17:00"), ("c", 0.7, "2020-03-11 11:00"))
    assert counted(rank(task_with(MARCH), runs, deadline=deadline)) == in_time


def test_a_deadline_needs_a_zone_where_no_phase_has_one(here):
    runs = listed(("a", 0.9, "2020-03-01 12:00"))
    assert "no time zone" in refusal(rank, task_with(), runs, deadline="2020-03-10")


def test_a_phase_with_no_end_has_no_deadline(here):
    endless = {"name": "Evaluation", "start": date(2020, 3, 1), "timezone": "UTC"}
    assert counted(rank(task_with(endless), listed(("a", 0.9, "2025-01-01 10:00"), ("b", 0.8, "")))) == ["a", "b"]


def test_a_day_alone_is_asked_about_where_two_phases_share_it(here):
    practice = MARCH | {"name": "Practice", "end": datetime(2020, 3, 10, 0, 0)}
    evaluation = MARCH | {"start": datetime(2020, 3, 10, 12, 0)}
    runs = listed(("a", 0.9, "2020-03-10"))
    assert "on the day that Evaluation opened" in refusal(rank, task_with(practice, evaluation), runs)
    assert counted(rank(task_with(evaluation), runs)) == ["a"]
    runs = listed(("a", 0.9, "2020-03-10", "Evaluation"), more=["phase"])
    assert counted(rank(task_with(practice, evaluation), runs)) == ["a"]


def test_a_baseline_needs_no_time_and_keeps_no_deadline(here):
    runs = listed(
        ("a", 0.9, "2020-03-10 10:00", ""),
        ("b1", 0.8, "2020-05-01 10:00", "baseline"),
        ("b2", 0.7, "", "baseline"),
        more=["status"],
    )
    assert counted(rank(task_with(MARCH, max_runs=1), runs)) == ["a", "b1", "b2"]


def test_a_folder_needs_no_times_while_the_deadline_is_to_come(here):
    task = task_with(phase("Evaluation", -5, 5))
    write("runs/a.csv", run_with(0.9, GOLD))
    assert counted(rank(task, "runs")) == ["a"]
    assert "no time of submission" in refusal(rank, task, "runs", deadline="2199-01-01")
    assert "no time of submission" in refusal(rank, task, listed(("a", 0.9, "")))


@pytest.mark.parametrize(
    ("ranking", "options"),
    [
        (ORDINAL, {}),
        ({"run": "last"}, {}),
        ({"run": "chosen"}, {}),
        ({"max_runs": 2}, {}),
        ({}, {"deadline": "2020-03-31 UTC", "allow_untimed": True}),
    ],
)
def test_an_unreadable_time_stops_only_a_rule_that_needs_times(here, ranking, options):
    runs = listed(("a", 0.9, "some day"))
    assert counted(rank(task_with(), runs)) == ["a"]
    assert "some day" in refusal(rank, task_with(**ranking), runs, **options)


def test_each_limit_names_itself_and_all_runs_lifts_both(here):
    task = task_with(MARCH | {"max_runs_per_day": 1, "max_runs": 2})
    runs = listed(
        ("a1", 0.6, "2020-03-01 10:00"),
        ("a2", 0.9, "2020-03-01 11:00"),
        ("a3", 0.7, "2020-03-02 10:00"),
        ("a4", 0.8, "2020-03-03 10:00"),
    )
    board = rank(task, runs)
    assert counted(board) == ["a3"]
    assert reasons(board) == {"a2": "over the limit of 1 run a day", "a4": "over the limit of 2 runs for each team"}
    assert counted(rank(task, runs, all_runs=True)) == ["a2", "a4", "a3", "a1"]


def test_the_daily_limit_needs_days_only_from_a_team_that_could_be_over_it(here):
    endless = {"name": "Evaluation", "start": date(2020, 3, 1), "timezone": "UTC", "max_runs_per_day": 2}
    rows = [("a1", 0.6, ""), ("a2", 0.7, "")]
    assert counted(rank(task_with(endless), listed(*rows))) == ["a2"]
    runs = listed(*rows, ("a3", 0.8, ""))
    assert "the day of a1.csv is not known" in refusal(rank, task_with(endless), runs)
    assert counted(rank(task_with(endless), runs, allow_untimed=True)) == ["a3"]


@pytest.mark.parametrize("times", [("2020-03-10 10:00", "2020-03-10 10:00"), ("2020-03-10 10:00", ""), ("", "")])
def test_the_last_run_is_never_guessed(here, times):
    runs = listed(("a1", 0.9, times[0]), ("a2", 0.8, times[1]))
    message = refusal(rank, task_with(run="last"), runs, allow_untimed=True)
    assert "their order is not known" in message
    assert "--all-runs" in message


def test_a_team_that_chose_no_run_gets_its_last(here):
    runs = listed(
        ("a1", 0.9, "2020-03-01 10:00", ""),
        ("a2", 0.8, "2020-03-02 10:00", ""),
        ("b1", 0.6, "2020-03-01 10:00", "yes"),
        ("b2", 0.7, "2020-03-02 10:00", ""),
        ("c1", 0.5, "2020-03-01 10:00", ""),
        more=["chosen"],
    )
    board = rank(task_with(run="chosen"), runs)
    assert counted(board) == ["a2", "b1", "c1"]
    assert "the last run counts for teams with no valid chosen run: a" in board.notes
    assert counted(rank(task_with(run="last"), runs)) == ["a2", "b2", "c1"]


def test_a_team_cannot_choose_two_runs(here):
    runs = listed(("a1", 0.9, "", "yes"), ("a2", 0.8, "", "yes"), more=["chosen"])
    assert "team a has 2 chosen runs" in refusal(rank, task_with(run="chosen"), runs)


def test_a_tie_goes_by_time_then_by_name_and_a_baseline_comes_last(here):
    runs = listed(
        ("a", 0.8, "", "baseline"),
        ("c", 0.8, "2020-03-02 10:00", ""),
        ("b", 0.8, "2020-03-02 10:00", ""),
        ("d", 0.8, "2020-03-01 10:00", ""),
        more=["status"],
    )
    assert counted(rank(task_with(**ORDINAL), runs)) == ["d", "b", "c", "a"]


@pytest.mark.parametrize("times", [("2020-03-10", "2020-03-10"), ("2020-03-10", "2020-03-10 10:00"), ("", "")])
def test_a_tie_that_time_cannot_break_stops_the_board(here, times):
    runs = listed(("a", 0.8, times[0]), ("b", 0.8, times[1]))
    message = refusal(rank, task_with(**ORDINAL), runs)
    assert "a.csv and b.csv have equal scores" in message
    assert "--allow-untimed" in message


def test_codabenchs_ids_order_the_runs_of_one_day(here):
    runs = downloaded((10, "ann", "2020-03-10", 7, 0.8), (9, "bob", "2020-03-10", 7, 0.8))
    assert [row.team for row in rank(task_with(**ORDINAL), runs).rows] == ["bob", "ann"]


def test_codabenchs_daily_limit_goes_by_days_in_utc(here):
    task = task_with(MARCH | {"timezone": "AoE", "max_runs_per_day": 1})
    runs = downloaded(
        (1, "ann", "2020-03-10", 7, 0.7), (2, "ann", "2020-03-10", 7, 0.9), (3, "ann", "2020-03-11", 7, 0.8)
    )
    assert [row.score for row in rank(task, runs).rows] == [0.8]


def test_a_download_of_two_phases_needs_a_choice(here):
    runs = downloaded((1, "ann", "2020-03-10", 7, 0.7), (2, "bob", "2020-03-10", 8, 0.9))
    assert "the runs are of 2 phases: 7, 8" in refusal(rank, task_with(MARCH), runs)
    assert "there is no phase '9'" in refusal(rank, task_with(MARCH), runs, phase="9")
    assert [row.team for row in rank(task_with(MARCH), runs, phase="7").rows] == ["ann"]


def test_only_codabenchs_list_can_say_that_an_early_upload_was_carried_into_the_phase(here):
    runs = downloaded((1, "ann", "2020-02-20", 7, 0.9), (2, "bob", "2020-03-10", 7, 0.7))
    assert [row.team for row in rank(task_with(MARCH), runs).rows] == ["bob"]
    manifest = submissions_list((1, "ann", "2020-03-01T00:15:30Z"), (2, "bob", "2020-03-10T09:15:30Z"))
    board = rank(task_with(MARCH), runs, manifest=manifest)
    assert [row.team for row in board.rows] == ["ann", "bob"]


def test_the_id_of_a_rerun_does_not_tell_when_it_was_uploaded(here):
    runs = downloaded((1, "ann", "2020-03-10", 7, 0.9), (2, "ann", "2020-03-10", 7, 0.7))
    manifest = submissions_list((1, "ann", "2020-03-10T09:15:30Z"), (2, "ann", "2020-03-20T09:15:30Z"))
    assert "their order is not known" in refusal(rank, task_with(MARCH, run="last"), runs, manifest=manifest)


def test_a_phase_with_offsets_gives_its_zone_to_a_time_that_has_none(here):
    start, end = datetime.fromisoformat("2020-03-01T00:00+05:00"), datetime.fromisoformat("2020-03-31T12:00+05:00")
    runs = listed(("a", 0.9, "2020-03-31 12:30"), ("b", 0.8, "2020-03-31 11:30"))
    assert counted(rank(task_with({"name": "Evaluation", "start": start, "end": end}), runs)) == ["b"]


def test_a_board_with_no_run_in_its_phase_points_to_the_other_phases(here):
    practice = MARCH | {"name": "Practice", "start": date(2020, 2, 1), "end": date(2020, 2, 28)}
    runs = listed(("a", 0.9, "2020-02-10 10:00"))
    message = refusal(rank, task_with(practice, MARCH), runs)
    assert "no valid run among 1 file for the phase Evaluation. --phase chooses another" in message
    assert "a.csv: sent in another phase" in message
    assert "--phase" not in refusal(rank, task_with(MARCH), runs)


@pytest.mark.parametrize("option", ["--deadline", "--phase"])
def test_an_unknown_deadline_or_phase_is_a_usage_error(here, cli, option):
    task = task_file("task.toml", phases=[MARCH])
    gold = write("gold.csv", run_with(1, GOLD))
    runs = listed(("a", 0.9, "2020-03-10 10:00"))
    result = cli("leaderboard", "--task", task, "--gold", gold, runs, option, "soon")
    assert result.exit_code == 2
    assert "'soon'" in result.stderr
