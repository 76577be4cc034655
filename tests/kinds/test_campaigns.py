"""Every figure in the real campaigns' expected.csv that one of our metrics stands for."""

from collections import defaultdict

import pytest

import sharedtask
from sharedtask.tasks.data.store import runs_folder
from tests.making import read_rows, refusal, task_from, write


def figures(folder):
    """Each run's expected values as they were printed, by metric, less the known differences."""
    by_file = defaultdict(dict)
    for row in read_rows(folder / "expected.csv"):
        if "KNOWN DIFFERENCE" not in row["source"]:
            by_file[row["file"]][row["metric"]] = row["value"]
    return by_file


def printed(value):
    decimals = min(len(value.partition(".")[2]), 9)
    return pytest.approx(float(value), abs=0.5 * 10**-decimals + 1e-12)


def test_wnut(shared, imported):
    task = imported("wnut17")
    expected = figures(shared / "wnut17")
    assert len(expected) == 7
    results = {file: sharedtask.score(task, shared / "wnut17" / file) for file in expected}
    for file, values in expected.items():
        assert 100 * results[file].score == printed(values["f1"]), file
    assert "1,283 tokens for edited" in " ".join(results["runs/mic-cis.txt"].notes)
    board = sharedtask.leaderboard(task, runs_folder(task))
    assert [row.team for row in board.rows] == [row.team for row in task.published.rows]


def test_wnut_in_strict_mode(shared):
    labels = list(sharedtask.load_task("wnut17").labels)
    task = task_from(
        {"name": "w", "kind": "tagging", "labels": labels, "metric": "micro_f1", "scoring": {"strict": True}}
    )
    folder = shared / "wnut17"
    result = sharedtask.score(task, folder / "runs/spinningbytes.txt", gold=folder / "gold/emerging.test.annotated")
    assert 100 * result.score == printed("41.31")
    assert "strict:true" in result.signature


def test_toxic_spans(shared, imported):
    folder = shared / "toxic-spans2021"
    expected = figures(folder)
    results = sharedtask.score_each(imported("toxic-spans2021"), [folder / file for file in expected])
    assert [result.score for result in results] == [printed(values["f1"]) for values in expected.values()]
    assert len(results) == 37


@pytest.mark.parametrize(
    ("scoring", "value"), [({}, "0.6573"), ({"both_empty": 0}, "0.5988"), ({"average": "pooled"}, "0.6423")]
)
def test_toxic_spans_with_a_task_file_alone(shared, scoring, value):
    task = task_from(
        {"name": "t", "kind": "spans", "metric": "char_f1", "format": {"align": "position"}, "scoring": scoring}
    )
    folder = shared / "toxic-spans2021"
    assert sharedtask.score(
        task, folder / "runs/spacy_spans-pred.txt", gold=folder / "gold/tsd_test.csv"
    ).score == printed(value)


@pytest.mark.parametrize("subtask", "AB")
def test_cqa(shared, imported, subtask):
    folder = shared / "semeval2016-cqa"
    task = imported(f"semeval2016-cqa-{subtask.lower()}")
    form = {
        "columns": ["query", "id", "rank", "score", "label"],
        "header": False,
        "delimiter": "\t",
        "ignore": ["score"],
    }
    labels = task_from(
        {
            "name": "c",
            "kind": "binary",
            "labels": ["true", "false"],
            "positive": "true",
            "metric": "f1",
            "secondary": ["precision", "recall", "accuracy"],
            "format": form,
        }
    )
    expected = {file: values for file, values in figures(folder).items() if file.startswith(f"runs/{subtask}/")}
    runs = [folder / file for file in expected]
    ranked = sharedtask.score_each(task, runs)
    classified = sharedtask.score_each(labels, runs, gold=folder / f"gold/subtask{subtask}.relevancy")
    for values, ranking, classes in zip(expected.values(), ranked, classified, strict=True):
        assert (ranking.score, 100 * ranking.metrics["mrr@10"]) == (printed(values["map"]), printed(values["mrr"]))
        assert list(classes.metrics.values()) == [printed(values[name]) for name in ("f1", "p", "r", "acc")]
    assert len(runs) == {"A": 32, "B": 28}[subtask]
    assert ranked[0].unit == "query"


def test_cqa_with_the_ties_of_trec_eval(shared):
    form = {"columns": ["query", "id", "rank", "label", "class"], "header": False, "delimiter": "\t", "group": "query"}
    task = task_from({"name": "c", "kind": "ranking", "metric": "map", "format": form, "scoring": {"ties": "trec"}})
    folder = shared / "semeval2016-cqa"
    result = sharedtask.score(task, folder / "runs/B/UniMelb-primary.txt", gold=folder / "gold/subtaskB.relevancy")
    assert result.score == printed("0.6284")


def lewidi(**scoring):
    form = {"align": "position", "label": "soft_label"}
    return task_from(
        {
            "name": "l",
            "kind": "soft",
            "labels": ["0", "1"],
            "metric": "cross_entropy",
            "format": form,
            "scoring": scoring,
        }
    )


def test_lewidi(shared):
    folder = shared / "lewidi2023"
    form = {
        "align": "position",
        "label": "hard_label",
        "columns": ["hard_label", "p0", "p1"],
        "header": False,
        "delimiter": "\t",
    }
    hard = task_from({"name": "l", "kind": "binary", "labels": ["0", "1"], "metric": "micro_f1", "format": form})
    for file, values in figures(folder).items():
        gold = folder / file.replace("runs/", "gold/").replace("results.tsv", "test.json")
        assert sharedtask.score(lewidi(), folder / file, gold=gold).score == printed(values["cross_entropy"])
        assert sharedtask.score(hard, folder / file, gold=gold).score == printed(values["micro_f1"])
    run = folder / "runs/MD-Agreement_results.tsv"
    for scoring, value in [({"added": 0}, "8.869"), ({"added": 0, "epsilon": 1e-3}, "2.35")]:
        assert sharedtask.score(lewidi(**scoring), run, gold=folder / "gold/MD-Agreement_test.json").score == printed(
            value
        )
    message = refusal(
        sharedtask.score, lewidi(), folder / "runs/ConvAbuse_results.tsv", gold=folder / "gold/ConvAbuse_test.json"
    )
    assert "has 1,455 rows" in message


def section(file, name):
    """GermEval puts both subtasks in one file, each under its name."""
    text = file.read_text(encoding="utf-8-sig")
    return text.partition(f"subtask_{name}")[2].partition("subtask_")[0].strip() + "\n"


@pytest.mark.parametrize("subtask", "ab")
def test_germeval_2019(shared, here, subtask):
    folder = shared / "germeval2019-hmc"
    write("hierarchy.txt", (folder / "gold/hierarchy.txt").read_bytes())
    write("gold.txt", section(folder / "gold/blurbs_test_label.txt", subtask))
    write(
        "task.toml",
        """name = "blurbs"
        kind = "multilabel"
        hierarchy = "hierarchy.txt"
        metric = "micro_f1"
        secondary = ["micro_precision", "micro_recall", "hierarchical_f1"]
        format = { columns = ["id", "label"], delimiter = "\\t", header = false, missing = "empty" }
        splits.test.file = "gold.txt"
        """,
    )
    names = {"f1": "micro_f1", "p": "micro_precision", "r": "micro_recall", "hierarchical_f1": "hierarchical_f1"}
    expected = {file: values for file, values in figures(folder).items() if any(name[0] == subtask for name in values)}
    runs = [write(file, section(folder / file, subtask)) for file in expected]
    assert len(runs) == {"a": 17, "b": 16}[subtask]
    for (file, values), result in zip(expected.items(), sharedtask.score_each("task.toml", runs), strict=True):
        for name, value in values.items():
            if name[0] == subtask:
                assert result.metrics[names[name[2:]]] == printed(value), (file, name)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pair", "name", "references"),
    [("liv", "A", "A"), ("liv", "all", "A"), ("cs", "B", "B"), ("cs", "C", "C"), ("cs", "all", "CB")],
)
def test_wmt22(shared, here, pair, name, references):
    folder = shared / "wmt22-mt"
    gold = [str(folder / f"gold/generaltest2022.{pair}-en.ref.{letter}.en") for letter in references]
    write("task.toml", f'name = "mt"\nkind = "text"\nmetric = "bleu"\nsecondary = ["chrf"]\nsplits.test.gold = {gold}')
    expected = {file: values for file, values in figures(folder).items() if f".{pair}-en." in file}
    results = sharedtask.score_each("task.toml", [folder / file for file in expected])
    assert len(results) == {"liv": 5, "cs": 11}[pair]
    for values, result in zip(expected.values(), results, strict=True):
        assert result.metrics == {metric: printed(values[f"{metric}-{name}"]) for metric in ("bleu", "chrf")}
