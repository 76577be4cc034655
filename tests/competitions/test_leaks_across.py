"""What is released for one task must not tell another's answers."""

import zipfile
from pathlib import Path

import numpy as np
import pytest

import sharedtask
from sharedtask.core.files import zipped
from tests.competitions.campaign import answers, append, boards, edit, gold_of, save, started
from tests.making import files_in, refusal, write
from tests.organising.worker import run_scorer

EXPORTS = [sharedtask.export_kit, sharedtask.export_codabench]


def test_a_kit_is_the_same_whatever_the_gold_says(here):
    gold = gold_of(part=["public", "private"])
    started(gold)
    append("c/competition.toml", "[teams.aurora]\ndisqualified = true")
    sharedtask.export_kit("c", "first")
    other = gold_of(seed=1, part=["public", "private"]).assign(id=gold.id, text=gold.text)
    save("c/data/gold.csv", other)
    sharedtask.export_kit("c", "second")
    assert files_in("first") == files_in("second")
    assert not any(b"aurora" in content for content in files_in("first").values())


@pytest.mark.parametrize("export", EXPORTS)
@pytest.mark.parametrize("task", ["c", "c/a", "c/b"])
def test_a_subtask_that_lists_only_its_items_is_stopped(here, export, task):
    gold = gold_of().drop(columns="task_c")
    started_alone = {"a": gold.drop(columns="task_b"), "b": gold[gold.task_a == "YES"].drop(columns="task_a")}
    for name, frame in started_alone.items():
        sharedtask.init_task(f"c/{name}", save(f"{name}.csv", frame))
    write("c/competition.toml", 'name = "c"\ntasks = ["a", "b"]')
    assert "which they are tells their labels" in refusal(export, task, "out.zip")
    assert not Path("out.zip").exists()


@pytest.mark.parametrize("export", EXPORTS)
@pytest.mark.parametrize("column", ["id", "text"])
def test_a_lone_task_is_audited_for_the_labels_of_the_others(here, export, column):
    gold = gold_of()
    started(gold.assign(**{column: gold[column] + " " + gold.task_a}))
    assert "the kit of b tells of a" in refusal(export, "c/b", "out.zip")
    assert "tells of a" in str(sharedtask.check_task("c/b"))


def test_one_languages_training_data_may_hold_anothers_test_items(here):
    gold = gold_of(600, lang=["en", "de"], split=["train", "test"])
    copies = gold.query("lang == 'en' and split == 'test'").assign(lang="de", split="train")
    started(gold)
    write("c/data/gold.csv", gold.to_csv(index=False) + copies.to_csv(index=False, header=False))
    assert "the train split of de-a holds" in refusal(sharedtask.export_kit, "c", "kit")


def test_a_subtask_with_no_public_item_has_no_interim_score(here):
    gold = gold_of(part=["public", "private"])
    gold.loc[gold.task_b == "NEAR", "part"] = "private"
    save("runs/aurora.csv", started(gold))
    assert boards()["c"].rows
    interim = boards(final=False, output="site")
    assert interim["a"].rows and not interim["c"].rows


def test_a_failed_upload_does_not_tell_which_items_are_scored(here):
    gold = gold_of(part=["public", "private"]).drop(columns="task_c")
    ratings = np.random.default_rng(0).random(len(gold)).round(3).astype(str)
    gold["task_b"] = np.where(gold.task_a == "YES", ratings, "NULL")
    sharedtask.init_task("c", save("gold.csv", gold))
    sharedtask.export_codabench("c", "bundle.zip")
    zipfile.ZipFile("bundle.zip").extractall("bundle")
    for label in ("YES", "NO"):
        probed = gold.index[(gold.task_a == label) & (gold.part == "public")][0]
        run = gold[["id"]].assign(task_b=np.where(gold.index == probed, 0.9, 0.5))
        assert run_scorer(zipped({"b.csv": run.to_csv(index=False).encode()})).code == 0


def test_an_upload_has_one_run_for_a_task(here):
    gold = gold_of(part=["public", "private"])
    started(gold)
    sharedtask.export_codabench("c", "bundle.zip")
    zipfile.ZipFile("bundle.zip").extractall("bundle")
    members = {f"run{seed}.csv": answers(gold, seed=seed).to_csv(index=False).encode() for seed in (1, 2)}
    scoring = run_scorer(zipped(members))
    assert scoring.scores is None and "holds 2 runs for a" in scoring.stderr


def test_no_export_replaces_another_tasks_file(here):
    gold = gold_of()
    started(gold)
    edit("c/b/task.toml", "[splits.test]", '[splits.test]\nexclude = "../gone.csv"')
    write("c/gone.csv", gold.id[0])
    assert "overwrite" in refusal(sharedtask.export_data, "c/a", "test", "c/gone.csv")
    assert Path("c/gone.csv").read_text() == gold.id[0]
