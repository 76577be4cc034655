"""The sentences in which a board states its verdicts.

Each run is right on the first so many items, so two runs that are k items apart have an exact p of 2 / 2**k.
"""

import json
import re
from pathlib import Path

import pytest

import sharedtask
from tests.making import by_id, run_with, shuffled_labels, task_file, task_of, write

GOLD = by_id(shuffled_labels(100))
TASK = {"kind": "binary", "labels": ["HOF", "NOT"], "metric": "accuracy"}
HEADLINES = {
    "alone": ({"ada": 0.9}, "ada is the only run, with accuracy 0.9000."),
    "beats its rival": (
        {"ada": 0.5, "bea": 0.9},
        "bea leads with accuracy 0.9000, and is significantly better than ada.",
    ),
    "beats all": (
        {"ada": 0.9, "bea": 0.6, "cyd": 0.58},
        "ada leads with accuracy 0.9000, and is significantly better than every other run. "
        "Of 3 pairs, 2 differ significantly.",
    ),
    "level with one": (
        {"ada": 0.9, "bea": 0.86, "cyd": 0.82},
        "ada has the best score, accuracy 0.9000, but this test set cannot tell it from bea. "
        "Of 3 pairs, 1 differs significantly.",
    ),
    "level with three": (
        {"ada": 0.9, "bea": 0.89, "cyd": 0.88, "dov": 0.87},
        "ada has the best score, accuracy 0.9000, but this test set cannot tell it from bea or cyd or dov. "
        "Of 6 pairs, 0 differ significantly.",
    ),
    "level with many": (
        {"ada": 0.9, "bea": 0.89, "cyd": 0.89, "dov": 0.88, "eli": 0.88, "fay": 0.5},
        "ada has the best score, accuracy 0.9000, but this test set cannot tell it from 4 of the other 5 runs. "
        "Of 15 pairs, 5 differ significantly.",
    ),
    "tied": (
        {"ada": 0.9, "bea": 0.9},
        "ada shares the best score, accuracy 0.9000, but this test set cannot tell it from bea.",
    ),
}


def runs_of(accuracies):
    return {name: dict(run_with(accuracy, GOLD)[1:]) for name, accuracy in accuracies.items()}


@pytest.mark.parametrize("case", HEADLINES)
def test_the_headline_in_the_terminal_the_json_and_the_page(here, cli, case):
    accuracies, headline = HEADLINES[case]
    task = task_file("task.toml", **TASK)
    gold = write("gold.csv", [("id", "label"), *GOLD.items()])
    for name, accuracy in accuracies.items():
        write(f"runs/{name}.csv", run_with(accuracy, GOLD))
    output = cli("leaderboard", "--task", task, "--gold", gold, "runs", "-o", "site").stdout
    results = json.loads(Path("site/results.json").read_bytes())
    page = Path("site/index.html").read_text(encoding="utf-8")
    page_without_isolates = re.sub("[\u2068\u2069]", "", page)
    assert output.splitlines()[1] == headline
    assert results["summary"] == headline
    assert f'<p class="headline">{headline}</p>' in page_without_isolates


@pytest.mark.parametrize("output_format", ["text", "markdown", "latex"])
def test_a_comparison_names_the_better_run_first(output_format):
    runs = runs_of({"abe": 0.84, "max": 0.91, "zoe": 0.93})
    board = sharedtask.compare(task_of(**TASK), runs, gold=GOLD, test="mcnemar")
    lines = board.render(output_format).splitlines()
    verdicts = [line for line in lines if re.search(r"\+0\.\d{4}", line)]
    sentences = [re.search(r"\w[^.]*\.", line)[0] for line in verdicts]
    figures = [re.findall(r"[-+]?\d\.\d{4}", line) for line in verdicts]
    assert sentences == [
        "This test set cannot tell zoe from max.",
        "zoe is significantly better than abe.",
        "max is significantly better than abe.",
    ]
    assert [(difference, p, adjusted) for difference, _low, _high, p, adjusted in figures] == [
        ("+0.0200", "0.5000", "0.5000"),
        ("+0.0900", "0.0039", "0.0117"),
        ("+0.0700", "0.0156", "0.0312"),
    ]


def test_the_lower_loss_is_called_better():
    task = task_of(kind="multilabel", labels=["x", "y"], metric="hamming_loss")
    gold = by_id([["x"], ["y"]] * 20)
    runs = {"careless": by_id([["x", "y"]] * 40), "careful": gold}
    text = sharedtask.compare(task, runs, gold=gold).render()
    assert "careful leads with Hamming loss 0.0000, and is significantly better than careless." in text
    assert re.search(r"careful is significantly better than careless\. +-0\.5000", text)


def test_the_better_run_is_named_first_even_where_it_ranks_second():
    task = task_of(**TASK, ranking={"ties": "ordinal", "decimals": 1})
    board = sharedtask.compare(task, runs_of({"ada": 0.76, "bea": 0.84}), gold=GOLD)
    assert [row.team for row in board.rows] == ["ada", "bea"]
    assert "bea is significantly better than ada." in board.render()


@pytest.mark.parametrize(
    ("alpha", "verdict"),
    [(0.0625, "ada is significantly better than bea."), (0.0624, "This test set cannot tell ada from bea.")],
)
def test_a_p_that_equals_alpha_is_significant(alpha, verdict):
    board = sharedtask.compare(task_of(**TASK), runs_of({"ada": 0.90, "bea": 0.85}), gold=GOLD, alpha=alpha)
    assert board.pairs[0].p_adjusted == 0.0625
    assert verdict in board.render()


def test_no_verdict_is_given_where_nothing_was_tested():
    task = task_of(**TASK, format={"group": "thread"})
    text = sharedtask.compare(task, runs_of({"ada": 0.9, "bea": 0.5}), gold=GOLD).render()
    assert "ada has the best score, accuracy 0.9000. No differences were tested." in text
    assert "significantly" not in text
