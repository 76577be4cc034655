"""Times, and the rules that need them."""

from datetime import date, datetime

import openpyxl
import pytest

import sharedtask
from sharedtask.evaluator.reports.matrix import significance_grid
from tests.making import by_id, phase, refusal, shuffled_labels, standing

MARCH = {"name": "Evaluation", "start": date(2027, 3, 1), "end": date(2027, 3, 31), "timezone": "Asia/Kolkata"}


def listed(*times, column="submitted", teams="ABCDEFG"):
    return {"file": [f"{n}.csv" for n in range(len(times))], "team": list(teams[: len(times)]), column: list(times)}


@pytest.mark.parametrize(
    ("last_minute", "too_late"),
    [
        ("2027-03-31 23:59", "2027-04-01 00:00"),
        ("2027-03-31", "2027-04-01"),
        ("2027-03-31T18:29:59.9Z", "2027-03-31 18:30 UTC"),
        ("3/31/2027 23:59:00", "4/1/2027 0:00:01"),
        ("31/03/2027 23:59", "01/04/2027 00:01"),
        ("3/31/27 11:59\u202fPM", "4/1/27 12:01 a. m."),
        ("31.03.2027 23.59", "1.4.2027 0.01"),
        ("2027/03/31 9:29:00 PM GMT+3", "2027/03/31 1:31:00 PM GMT-5"),
        ("2027/03/31 11:59:00 PM GMT+5:30", "2027/04/01 12:00:00 AM IST"),
        ("2027/03/31 2:29:00 pm EDT", "March 31, 2027 at 8:31 PM CEST"),
        ("Wed, 31 Mar 2027 19:29:00 +0100", "Wed Mar 31 2027 19:31:00 GMT+0100 (British Summer Time)"),
        ("2027-03-31 06:29 AoE", "2027-03-31 20:31 Europe/Berlin"),
        ("Wed Mar 31 18:29:00 UTC 2027", "2027年04月01日 00:01"),
        ("46477.999", "46478,001"),
        ("1806517799", "1806517800000"),
    ],
)
def test_times_as_people_and_programs_write_them(make_task, send, last_minute, too_late):
    manifest = listed(last_minute, too_late, column="Timestamp")
    board = sharedtask.leaderboard(make_task(phases=[MARCH]), send({"0.csv": 0.8, "1.csv": 0.9}), manifest=manifest)
    assert standing(board) == [("A", 0.8)]
    assert "after the deadline" in board.excluded[0].reason


@pytest.mark.parametrize(("column", "more"), [("Submitted (UTC)", {}), ("submitted", {"timezone": ["GMT+0", "UTC"]})])
def test_a_list_may_name_its_own_zone(make_task, send, column, more):
    manifest = listed("2027-03-31 18:00", "2027-03-31 19:00", column=column) | more
    board = sharedtask.leaderboard(make_task(phases=[MARCH]), send({"0.csv": 0.8, "1.csv": 0.9}), manifest=manifest)
    assert standing(board) == [("A", 0.8)]


def test_a_workbook_with_a_date_and_a_time(make_task, send):
    book = openpyxl.Workbook()
    book.active.append(["File", "Team", "Date", "Time"])
    for number, hour in enumerate([17, 19]):
        book.active.append([f"{number}.csv", "AB"[number], date(2027, 3, 31), datetime(2027, 1, 1, hour).time()])
    book.save("list.xlsx")
    task = make_task(phases=[MARCH | {"end": datetime(2027, 3, 31, 18)}])
    board = sharedtask.leaderboard(task, send({"0.csv": 0.8, "1.csv": 0.9}), manifest="list.xlsx")
    assert standing(board) == [("A", 0.8)]


@pytest.mark.parametrize(
    ("time", "question", "answer", "counts"),
    [
        ("03/04/2027 10:00", "03 April 2027 (dmy) or 04 March 2027 (mdy)", {"date_order": "mdy"}, True),
        ("03/04/2027 10:00", "--date-order", {"date_order": "dmy"}, False),
        ("2027-03-31 13:00 CST", "--timezone", {"timezone": "Asia/Shanghai"}, True),
        ("", "no time of submission for 1 run: 1.csv", {"allow_untimed": True}, True),
        ("10 March", "cannot be read", None, None),
    ],
)
def test_an_unclear_time_is_asked_about(make_task, send, time, question, answer, counts):
    task, runs = make_task(phases=[MARCH]), send({"0.csv": 0.8, "1.csv": 0.9})
    manifest = listed("2027-03-10 10:00", time)
    assert question in refusal(sharedtask.leaderboard, task, runs, manifest=manifest)
    if answer:
        assert len(sharedtask.leaderboard(task, runs, manifest=manifest, **answer).rows) == 1 + counts
    assert len(sharedtask.leaderboard(make_task(), runs, manifest=manifest).rows) == 2  # No rule needs it.


def test_a_deadline_is_applied_or_the_command_stops(make_task, send):
    runs = send({"0.csv": 0.8, "1.csv": 0.9})
    manifest = listed("2027-03-10", "2027-04-20", column="Eingang")
    assert "one of Eingang" in refusal(sharedtask.leaderboard, make_task(phases=[MARCH]), runs, manifest=manifest)
    assert "no time of submission" in refusal(sharedtask.leaderboard, make_task(phases=[phase("Over", -9, -2)]), runs)
    assert len(sharedtask.leaderboard(make_task(phases=[phase("Open", -9, 2)]), runs).rows) == 2
    options = {"manifest": listed("2027-03-10", "2027-03-31"), "deadline": "2027-03-31 18:00 UTC"}
    assert "has no hour" in refusal(sharedtask.leaderboard, make_task(), runs, **options)
    options = {"manifest": listed("2027-03-10 10:00", "2027-03-31 17:00"), "deadline": "2027-03-31 18:00 Asia/Kolkata"}
    assert "--timezone" in refusal(sharedtask.leaderboard, make_task(), runs, **options)
    assert len(sharedtask.leaderboard(make_task(), runs, **options, timezone="Asia/Kolkata").rows) == 2


def test_the_daily_limit_goes_by_the_phases_days_and_comes_before_the_total(make_task, send):
    task = make_task(phases=[MARCH | {"max_runs_per_day": 1, "max_runs": 2}])
    runs = send({"0.csv": 0.6, "1.csv": 0.9, "2.csv": 0.7, "3.csv": 0.95})
    times = ["2027-03-10 10:00Z", "2027-03-10 18:00Z", "2027-03-10 19:00Z", "2027-03-12 10:00Z"]
    board = sharedtask.leaderboard(task, runs, manifest=listed(*times, teams="AAAA"))
    assert standing(board) == [("A", 0.7)]
    assert [each.reason for each in board.excluded] == [
        "over the limit of 1 run a day",
        "over the limit of 2 runs for each team",
    ]
    days = listed("2027-03-10", "2027-03-10", teams="AA")
    assert "order is not known" in refusal(sharedtask.leaderboard, task, runs, manifest=days)


@pytest.mark.parametrize(
    ("names", "ranking", "decides"),
    [
        (["Evaluation", "Post-evaluation"], {}, "Evaluation"),
        (["Practice", "Competition"], {}, "Competition"),
        (["Phase 1", "Phase 2"], {"phase": "phase 1"}, "Phase 1"),
        (["Phase 1", "Phase 2"], {}, None),
    ],
)
def test_the_default_phase_is_the_one_that_decides(make_task, send, names, ranking, decides):
    later = {"name": names[1], "start": date(2027, 4, 1), "timezone": "UTC"}
    task = make_task(phases=[MARCH | {"name": names[0]}, later], ranking=ranking)
    arguments = {"runs": send({"0.csv": 0.8, "1.csv": 0.9}), "manifest": listed("2027-03-10", "2027-05-10")}
    if decides is None:
        assert "Give --phase" in refusal(sharedtask.leaderboard, task, **arguments)
        return
    board = sharedtask.leaderboard(task, **arguments)
    assert [row.team for row in board.rows] == ["AB"[names.index(decides)]]
    assert f"phase {decides}" in board.render()


def test_time_breaks_a_tie_of_rounded_scores_and_the_tests_still_say_who_is_better(make_task, send):
    gold = by_id(shuffled_labels(1000))
    task = make_task(gold=gold, ranking={"ties": "ordinal", "decimals": 1})
    runs = send({"0.csv": 0.76, "1.csv": 0.84}, gold)
    assert "the earlier wins" in refusal(sharedtask.leaderboard, task, runs)
    board = sharedtask.leaderboard(task, runs, manifest=listed("2027-03-01 10:00", "2027-03-20 10:00"))
    assert [(row.team, row.rank, row.rank_interval) for row in board.rows] == [("A", 1, (2, 2)), ("B", 2, (1, 1))]
    assert significance_grid(board) == [[0, -1], [1, 0]]
    assert board.render().index(" A ") < board.render().index(" B ")
    assert "A ranks first" in board.render()
