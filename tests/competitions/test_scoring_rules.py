"""scored_labels, mean_over, only_where and exclude, against scikit-learn and published figures."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import tomli_w
from sklearn.metrics import f1_score

import sharedtask
from tests.competitions.campaign import answers, boards, edit, expected, gold_of, oracle, prepend, save, scores, started
from tests.making import columns, read_rows, refusal, task_file, write


def test_all_four_rules_together(here):
    gold = gold_of(600, target=["sea", "sky", "soil"])
    gold.loc[gold.task_a == "NO", "target"] = ""
    run = started(gold)
    prepend("c/c/task.toml", 'mean_over = "target"\nscored_labels = ["RED", "BLUE"]')
    write("c/withdrawn.txt", "# deleted posts\n" + "\n".join(gold.id[:50]))
    save("runs/aurora/run.csv", run[25:])
    counted = gold[50:].query("task_b == 'NEAR'")
    each = [
        f1_score(own.task_c, run.task_c[own.index], labels=["RED", "BLUE"], average="macro")
        for _, own in counted.groupby("target")
    ]
    board = boards(output="site")["c"]
    [row] = board.rows
    assert row.score == pytest.approx(np.mean(each))
    assert row.interval[0] < row.score < row.interval[1]
    for text in (board.signature, Path("site/c/methods.md").read_text()):
        assert all(word in text for word in ("RED", "target", "NEAR", "50"))


def test_a_run_must_answer_items_that_are_not_scored(here):
    gold = gold_of()
    run = started(gold)[["id", "task_b"]]
    assert "missing" in refusal(sharedtask.score, "c/b", save("b.csv", run[gold.task_a == "YES"]))
    assert "which items are scored is secret" in refusal(sharedtask.score, "c/b", save("b.csv", gold[["id", "task_b"]]))


def test_a_dev_run_may_answer_items_that_training_leaves_out(here):
    dev = gold_of(seed=5)
    started(gold_of(), dev=save("dev.csv", dev))
    run = answers(dev)
    for rows in (run, run[dev.task_a == "YES"]):
        result = sharedtask.score("c/b", save("b.csv", rows[["id", "task_b"]]), split="dev")
        assert result.score == pytest.approx(oracle(dev, run, "b"))


def test_a_withdrawn_item_needs_no_label(here):
    gold = gold_of()
    run = started(gold)
    save("runs/aurora/run.csv", run)
    blanked = gold.copy()
    blanked.loc[:9, ["task_a", "task_b", "task_c"]] = ""
    save("c/data/gold.csv", blanked)
    assert "label" in refusal(boards)
    write("c/withdrawn.txt", "\n".join(gold.id[:10]))
    assert scores() == expected(gold[10:], run)


def test_a_mistyped_withdrawn_id_is_refused(here):
    save("runs/aurora/run.csv", started(gold_of()))
    write("c/withdrawn.txt", "p0")
    assert "1 id that no task has: 'p0'" in refusal(boards)


def test_a_subtask_with_nothing_left_is_an_error_of_its_own(here):
    gold = gold_of()
    started(gold)
    write("c/withdrawn.txt", "\n".join(gold.id[gold.task_b == "NEAR"]))
    usable = {audit.task: audit.usable for audit in sharedtask.check_task("c").audits}
    assert usable["a"] and not usable["c"]


def test_a_corrected_gold_without_its_languages_is_not_pooled(here):
    gold = gold_of(lang=["en", "de"])
    run = started(gold)
    english = save("en.csv", run[gold.lang == "en"][["id", "task_a"]])
    without = gold.drop(columns="lang")
    assert "no column 'lang'" in refusal(sharedtask.score, "c/en-a", english, gold=save("new.csv", without))
    result = sharedtask.score("c/en-a", english, gold=save("new.csv", without[gold.lang == "en"]))
    assert result.score == pytest.approx(oracle(gold[gold.lang == "en"], run, "a"))


def test_imported_data_is_not_used_under_other_keys(here):
    gold = gold_of(target=["sea", "sky"], source=["web", "mail"])
    run = started(gold)
    file = save("a.csv", run[["id", "task_a"]])
    prepend("c/a/task.toml", 'mean_over = "target"')
    shutil.move("c/data", "download")
    sharedtask.import_data("c", "download")
    edit("c/a/task.toml", 'mean_over = "target"', 'mean_over = "source"')
    assert "mean_over has changed" in refusal(sharedtask.score, "c/a", file)
    sharedtask.import_data("c", "download")
    each = [oracle(own, run, "a") for _, own in gold.groupby("source")]
    assert sharedtask.score("c/a", file).score == pytest.approx(np.mean(each))


def test_an_imported_subtask_notices_a_new_gold_above_it(here):
    gold = gold_of()
    file = save("b.csv", started(gold)[["id", "task_b"]])
    shutil.move("c/data", "download")
    sharedtask.import_data("c", "download")
    save("download/gold.csv", gold.assign(task_a=np.where(gold.index < 20, "NO", gold.task_a)))
    sharedtask.import_data("c/a", "download")
    assert "Import its files again" in refusal(sharedtask.score, "c/b", file)


@pytest.mark.parametrize(("rule", "published"), [({}, 0.7244), ({"mean_over": "target"}, 0.6279)])
def test_semeval_2016_stance(shared, here, rule, published):
    folder = shared / "semeval2016-stance"
    gold, run, targets = [], [], []
    for path in sorted(folder.glob("runs/roberta-retrained/*.txt")):
        own = (folder / "gold" / path.name).read_text().split()
        gold += own
        targets += [path.stem] * len(own)
        run += path.read_text().split()
    write("gold.csv", columns(id=range(len(gold)), target=targets, label=gold))
    keys = {"labels": ["0", "1", "2"], "scored_labels": ["1", "2"], "splits": {"test": {"file": "gold.csv"}}}
    result = sharedtask.score(task_file("task.toml", **keys, **rule), dict(enumerate(run)))
    assert round(result.score, 4) == published


def wmt_board(folder):
    rows = [row for row in read_rows(folder / "expected.csv") if row["file"].startswith("runs/multilingual/")]
    board = {Path(row["file"]).stem: float(row["value"]) for row in rows if row["metric"] == "spearman"}
    return sorted(board.items(), key=lambda entry: -entry[1])


def wmt_gold(folder):
    frames = [pd.read_csv(path, names=["label"]).assign(lp=path.stem) for path in sorted(folder.glob("gold/*"))]
    return pd.concat(frames).reset_index(names="segment")


def test_wmt_2022_as_an_overall_board_of_the_files_that_teams_sent(shared, here):
    folder = shared / "wmt22-qe"
    gold = wmt_gold(folder)
    for pair, own in gold.groupby("lp"):
        save(f"c/{pair}/gold.csv", own[["segment", "label"]])
        form = {"columns": ["lp", "method", "segment", "label"], "delimiter": "\t", "header": False, "id": "segment"}
        keys = {"name": pair, "kind": "regression", "metric": "spearman", "format": form | {"where": {"lp": [pair]}}}
        splits = {"test": {"file": "gold.csv", "format": {"id": "segment", "label": "label"}}}
        write(f"c/{pair}/task.toml", tomli_w.dumps(keys | {"splits": splits}))
    pairs = sorted(set(gold.lp))
    overall = [{"name": "multilingual", "tasks": pairs}]
    write("c/competition.toml", tomli_w.dumps({"name": "wmt22", "tasks": pairs, "overall": overall}))
    for path in folder.glob("runs/multilingual/*.txt"):
        write(f"runs/{path.stem}/predictions.txt", path.read_bytes())
    assert [(row.team, round(row.score, 4)) for row in boards()["multilingual"].rows] == wmt_board(folder)


def test_wmt_2022_as_a_mean_over_language_pairs(shared, here):
    folder = shared / "wmt22-qe"

    def with_ids(frame):
        return frame.assign(id=frame.lp + "/" + frame.segment.astype(str))

    save("gold.csv", with_ids(wmt_gold(folder))[["id", "lp", "label"]])
    for path in folder.glob("runs/multilingual/*.txt"):
        run = pd.read_csv(path, sep="\t", skiprows=3, names=["lp", "method", "segment", "label"])
        save(f"runs/{path.stem}/predictions.csv", with_ids(run)[["id", "label"]])
    keys = {"name": "qe", "kind": "regression", "metric": "spearman", "mean_over": "lp"}
    write("task.toml", tomli_w.dumps(keys | {"splits": {"test": {"file": "gold.csv"}}}))
    assert [(row.team, round(row.score, 4)) for row in boards(task="task.toml")["qe"].rows] == wmt_board(folder)


def test_a_corrected_gold_may_have_lost_the_withdrawn_items(here):
    gold = gold_of(400, lang=["en", "de"])
    run = started(gold)
    save("runs/aurora.csv", run)
    write("c/withdrawn.txt", "\n".join(gold.id[:20]))
    assert scores(gold=save("new.csv", gold[20:])) == expected(gold[20:], run)
