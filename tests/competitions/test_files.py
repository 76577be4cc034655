"""The competition file, how `init` drafts it, and the built-in ones."""

import pandas as pd
import pytest
import tomli_w

import sharedtask
from tests.competitions.campaign import boards, expected, gold_of, save, scores, started
from tests.making import CORPORA, refusal, task_file, write


def competition(a=None, b=None, **keys):
    task_file("c/a/task.toml", **{"name": "a"} | (a or {}))
    task_file("c/b/task.toml", **{"name": "b"} | (b or {}))
    return write("c/competition.toml", tomli_w.dumps({"name": "c", "tasks": ["a", "b/task.toml"]} | keys))


def test_a_task_has_the_shared_keys_unless_it_sets_them(here):
    competition(b={"ranking": {"max_runs": 5}}, ranking={"max_runs": 2, "run": "last"})
    for a, b in [sharedtask.load_competition("c").tasks, map(sharedtask.load_task, ["c/a", "c/b/task.toml"])]:
        assert (a.ranking.max_runs, a.ranking.run, b.ranking.max_runs, b.ranking.run) == (2, "last", 5, "last")


ERRORS = {"kind": "regression", "labels": [], "metric": "rmse"}


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"tasks": []}, "tasks is empty"),
        ({"overal": []}, "overall"),
        ({"b": {"name": "A"}}, "used twice"),
        ({"overall": [{"name": "../up", "tasks": ["a"]}]}, "usable as a folder's"),
        ({"overall": [{"name": "all", "tasks": ["a", "z"]}]}, "'z', which is not the name of a task"),
        ({"overall": [{"name": "all", "tasks": ["a", "a"]}]}, "each once"),
        ({"overall": [{"name": "all", "tasks": ["a", "b"]}], "b": ERRORS}, "where lower is better"),
        ({"overall": [{"name": "all", "tasks": ["b"], "missing": "zero"}], "b": ERRORS}, "reward skipping"),
        ({"b": {"only_where": {"task": "a", "label": "HOFF"}}}, "not a label of a"),
        ({"b": {"only_where": {"task": "b", "label": "HOF"}}}, "leads back to b"),
        ({"splits": {"tset": {"exclude": "ids.txt"}}}, "no task has the split 'tset'"),
    ],
)
def test_faults_are_named(here, keys, words):
    assert words in refusal(sharedtask.load_competition, competition(**keys))


@pytest.mark.parametrize("placeholder", ["NULL", "", "n/a", "-"])
def test_init_finds_the_conditions(here, placeholder):
    started(gold_of().replace("NULL", placeholder))
    conditions = [task.only_where and vars(task.only_where) for task in sharedtask.load_competition("c").tasks]
    assert conditions == [None, {"task": "a", "label": "YES"}, {"task": "b", "label": "NEAR"}]


def test_translations_may_share_ids(here):
    english = gold_of().assign(lang="en")
    gold = pd.concat([english, english.assign(lang="हिन्दी", text=english.text.str[::-1])], ignore_index=True)
    run = started(gold)
    save("runs/aurora/run.csv", run.assign(lang=gold.lang))
    assert scores() == expected(gold, run)
    sharedtask.export_kit("c", "kit")
    assert len(sharedtask.validate_each("kit", ["runs/aurora"])) == 6


def test_texts_need_no_language_of_their_own(here):
    gold = gold_of(lang=["en", "de"])
    started(gold.drop(columns="text"), texts=save("texts.csv", gold[["id", "text"]][::-1]))
    german = sharedtask.load_split("c/de-a", "test")
    assert dict(zip(german.ids, german.texts, strict=True)) == dict(gold[gold.lang == "de"][["id", "text"]].values)


def test_a_label_that_one_language_lacks_is_still_an_answer(here):
    gold = gold_of(400, lang=["en", "de"])
    gold.loc[(gold.lang == "de") & (gold.task_c == "BLUE"), "task_c"] = "RED"
    save("runs/aurora.csv", started(gold))
    german = boards()["de-c"]
    assert german.rows and german.task.scored_labels == ("GREEN", "RED")


def test_each_binary_subtask_gets_its_positive_label(here):
    file = save("gold.csv", gold_of().drop(columns="task_c"))
    assert "no label of a binary subtask" in refusal(sharedtask.init_task, "c", file, positive=["NEAR", "NEER"])
    sharedtask.init_task("c", file, metric="f1", positive=["NO", "NEAR"])
    assert [task.positive for task in sharedtask.load_competition("c").tasks] == ["NO", "NEAR"]


def test_a_placeholder_where_a_label_is_due_names_the_condition(here):
    gold = gold_of()
    gold.loc[gold.index[gold.task_b == "FAR"][0], "task_b"] = "NULL"
    assert "Every item with the label YES in a needs a label of b" in refusal(started, gold)


def test_check_finds_rows_that_no_split_takes(here):
    gold = gold_of(split=["train", "test"])
    started(gold)
    assert "no split takes" not in str(sharedtask.check_task("c"))
    gold.loc[:2, "split"] = "tset"
    save("c/data/gold.csv", gold)
    assert "no split takes 3 rows of gold.csv, whose split is 'tset'" in str(sharedtask.check_task("c"))


@pytest.mark.parametrize(("name", "corpus"), [("hasoc21", "hasoc"), ("urduthreat21", "urduthreat"), ("hope21", "hope")])
def test_a_built_in_competition_ranks_as_its_tasks_do(shared, here, name, corpus):
    sharedtask.import_data(name, shared / CORPORA[corpus])
    alone = {}
    for task in sharedtask.load_competition(name).tasks:
        try:
            split = sharedtask.load_split(task.name, "test")
        except sharedtask.SharedTaskError:
            continue
        if split.labels is not None:
            file = write(f"runs/aurora/{task.name}.csv", [("id", "label"), *((id, task.labels[0]) for id in split.ids)])
            alone[task.name] = sharedtask.score(task.name, file, resamples=199).score
    assert alone and scores(task=name) == alone
