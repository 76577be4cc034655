"""Tasks whose rows are paired by position."""

import pytest

import sharedtask
from tests.making import refusal, task_of, write

TEXTS = [f"{'#' * (n % 4 == 0)}{chr(34) * (n % 7 == 0)}note{n} about thing{n}, and word{n}" for n in range(40)]
GOLD = ["HOF", "NOT", "NA", "NOT"] * 10
RUN = ["NOT", *GOLD[1:]]
LAYOUT = {"align": "position", "columns": ["text", "label"], "delimiter": "\t", "quoting": False, "header": False}
ROWS = list(zip(TEXTS, RUN, strict=True))


def tsv(rows):
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


@pytest.fixture
def score(here):
    gold = write("gold.tsv", tsv(zip(TEXTS, GOLD, strict=True)))
    return lambda run, **layout: (
        sharedtask.score(task_of(metric="accuracy", format=LAYOUT | layout), write("run", run), gold=gold).score
    )


@pytest.mark.parametrize(
    "run",
    [
        tsv(ROWS),
        tsv(ROWS) + "\n\n",
        tsv(zip(RUN)),
        "prediction\n" + tsv(zip(RUN)),
        "mood\n" + tsv(zip(RUN)),
        [("text", "label"), *ROWS],
        tsv([("edited entirely", RUN[0]), ("", RUN[1]), *ROWS[2:]]),
        tsv((text.upper().replace(" AND", ""), label) for text, label in ROWS),
        tsv([(f"eng_sent_{n}", *row) for n, row in enumerate(ROWS, 1)][::-1]),
        tsv([("id", "label"), *list(enumerate(RUN, 1))[::-1]]),
    ],
    ids=range(10),
)
def test_ordinary_forms(score, run):
    assert score(run) == 39 / 40


@pytest.mark.parametrize(
    ("run", "cause"),
    [
        (tsv(ROWS[1:] + ROWS[:1]), "shifted or shuffled"),
        (tsv([ROWS[1], ROWS[0], *ROWS[2:]]), "lines 1, 2: 2 rows with another row's text"),
        (
            tsv((text.replace(" about", "").replace(" and", ""), label) for text, label in ROWS[::-1]),
            "not those of the same rows",
        ),
        (tsv((n, *row) for n, row in enumerate(ROWS[::-1], 1)), "shifted or shuffled"),
        (tsv(ROWS[:20] + ROWS[21:]), "line 21: has 39 rows"),
        (tsv(zip([*RUN[:5], "", *RUN[5:]])), "has 41 rows"),
        (tsv(zip([*RUN[:5], "", *RUN[6:]])), "line 6: 1 blank label"),
        (tsv(zip(["", *RUN[1:]])), "line 1: 1 blank label"),
        (
            tsv([("id", "label"), *((n + (n > 9), label) for n, label in enumerate(RUN, 1))]),
            "1 id of the 40 missing: '10'",
        ),
        (tsv([("", "label"), *list(enumerate(RUN))[::-1]]), "index that is out of order"),
    ],
    ids=range(10),
)
def test_refused(score, run, cause):
    assert cause in refusal(score, run)


@pytest.mark.parametrize("row", [0, 5, 39])
@pytest.mark.parametrize("bad", ["", "??"])
def test_a_miss_keeps_its_place(score, row, bad):
    assert score(tsv(zip([*GOLD[:row], bad, *GOLD[row + 1 :]])), invalid="miss") == 39 / 40


def test_a_gold_without_ids_in_a_task_that_joins_on_them():
    assert "--align position" in refusal(sharedtask.score, task_of(), dict(enumerate(RUN, 1)), gold=GOLD)
    assert sharedtask.score(task_of(), {"text": TEXTS, "label": GOLD}, gold={"text": TEXTS, "label": GOLD}).score == 1


def test_a_shuffled_index_in_both_files_is_joined(here):
    path = write("both.csv", ",label\n3,HOF\n0,HOF\n2,NOT\n1,NOT\n")
    assert sharedtask.score(task_of(metric="accuracy", format={"align": "position"}), path, gold=path).score == 1
    counted = write("run.csv", "0,HOF\n1,HOF\n2,NOT\n3,NOT\n")
    assert sharedtask.score(task_of(metric="accuracy"), counted, gold=path, align="position").score == 1
