"""Published figures, from the real files."""

import numpy as np
import pytest

import sharedtask
from sharedtask.tasks.kinds.registry import kind_of
from tests.making import read_rows, refusal, write


def test_semeval_scores_ranks_and_p_values(imported, shared):
    task, folder = imported("semeval2018-arct"), shared / "semeval2018-arct"
    board = sharedtask.leaderboard(task, folder / "runs", manifest=folder / "manifest.csv")
    published = [row for row in read_rows(shared / "published/semeval2018_arct.csv") if row["official_rank"]]
    assert len(published) == 22
    assert {row.team: (f"{row.score:.3f}", str(row.rank)) for row in board.rows} == {
        row["team"]: (row["official_score"], row["official_rank"]) for row in published
    }
    assert [(each.file, each.reason) for each in board.excluded] == [("436419.txt", "withdrawn")]
    team = {row.file: row.team for row in board.rows}
    theirs = {
        frozenset([r["system_a"], r["system_b"]]): float(r["official_p"])
        for r in read_rows(shared / "published/semeval2018_arct_pvalues.csv")
    }
    exact = sharedtask.leaderboard(task, folder, test="mcnemar").pairs
    assert len(theirs) == len(board.pairs) == 231
    for pair, mcnemar in zip(board.pairs, exact, strict=True):
        assert pair.p == pytest.approx(theirs[frozenset([team[pair.a], team[pair.b]])], abs=0.03)
        assert pair.p == pytest.approx(mcnemar.p, abs=0.03)
    assert sum(pair.p < 0.05 for pair in exact) == 82


@pytest.mark.parametrize(
    ("run", "score", "place"),
    [("coarse_1", 68.29, 28), ("coarse_2", 67.80, 32), ("coarse_3", 70.38, 21), ("fine_1", 39.82, 10)],
)
def test_germeval(imported, shared, run, score, place):
    result = sharedtask.score(imported(f"germeval2018-{run[:-2]}"), shared / f"germeval2018/runs/rug_{run}.txt")
    assert (round(100 * result.score, 2), result.items, result.place.rank) == (score, 3532, place)


def test_the_urduthreat_template(imported, shared):
    result = sharedtask.score(
        imported("urduthreat"), shared / "urduthreat/urdu_abusive_lang_task/submission_template.csv"
    )
    assert (result.part, round(result.score, 6), round(result.parts["public"]["f1"], 6)) == (
        "private",
        0.690365,
        0.653199,
    )
    assert result.metrics["roc_auc"] == 0.5


@pytest.mark.parametrize(("name", "language"), [("hope-en", "english"), ("hope-ta", "tamil"), ("hope-ml", "malayalam")])
def test_hope_confusion_matrices(imported, shared, name, language):
    task, classes = imported(name), ["hope", "nonhope", "notlang"]
    gold = sharedtask.load_split(task).labels
    rows = [
        row
        for row in read_rows(shared / "published/hope_nlp_cuet_confusion_matrices.csv")
        if row["language"] == language
    ]
    assert len(rows) >= 8
    for row in rows:
        run = np.empty(len(gold), dtype=object)
        for code, actual in enumerate(classes):
            run[gold == code] = np.repeat(task.labels, [int(row[f"gold_{actual}_pred_{each}"]) for each in classes])
        metrics = sharedtask.score(task, run).metrics
        for key in ("precision", "recall", "f1"):
            assert metrics[f"weighted_{key}"] == pytest.approx(float(row[key]), abs=0.0005 + 1e-9), (row["model"], key)


def test_tnlp_on_hasoc(imported):
    split = sharedtask.load_split(task := imported("hasoc"))
    run = np.empty(len(split), dtype=object)
    run[split.labels == 0], run[split.labels == 1] = ["HOF"] * 416 + ["NOT"] * 279, ["HOF"] * 226 + ["NONE"] * 427
    result = sharedtask.score(task, dict(zip(split.ids, run, strict=True)))
    assert (round(result.score, 4), result.place.rank, result.unit) == (0.6253, 13, "thread")
    assert "13th" in result.render()


def test_homomex_columns_are_bound_by_header(shared, here):
    gold = shared / "homomex/ids - ids.csv"
    rows = read_rows(gold)

    def score(header, values):
        run = write("run.csv", [("id", *header), *((row["id"], *(row[label] for label in values)) for row in rows)])
        return sharedtask.score("homomex", run, gold=gold)

    assert (score("LGBTO", "LGBTO").score, score("GLBTO", "GLBTO").score, score("LGBTO", "LGBTO").items) == (1, 1, 862)
    assert round(score("LGBTO", "GLBTO").score, 4) == 0.6214


COUNTS = {
    "hasoc": {"train": [2841, 2899], "test": [695, 653]},
    "hasoc21-en-a": {"train": 3843, "test": 1281},
    "hasoc21-en-b": {"train": 3843},
    "hasoc21-hi-a": {"train": 4594},
    "hasoc21-hi-b": {"train": 4594},
    "hasoc21-mr-a": {"train": 1874, "test": 625},
    "homomex": {"train": [72, 714, 10, 79, 64], "heldout": 209},
    "homomex-track1": {"train": 7000, "heldout": 1800},
    "urduthreat-abusive": {"train": [1213, 1187], "test": 1100},
    "urduthreat-threat": {"train": 6000, "test": 3950},
    "hope-en": {"test": [250, 2593, 3]},
    "hope-ta": {"test": 2020},
    "hope-ml": {"test": 1071},
    "sinhala": {"train": 6000, "test": 345},
    "semeval2018-arct": {"test": 444},
    "germeval2018-coarse": {"test": 3532},
    "germeval2018-fine": {"test": 3532},
}


@pytest.mark.parametrize("name", COUNTS)
def test_every_corpus_imports_and_a_perfect_run_is_perfect(imported, name):
    task = imported(name)
    for split_name, expected in COUNTS[name].items():
        split = sharedtask.load_split(task, split_name)
        counts = (split.labels.sum(axis=0) if task.kind == "multilabel" else np.bincount(split.labels)).tolist()
        assert expected == (len(split) if isinstance(expected, int) else counts)
        run = dict(zip(split.ids[::-1], kind_of(task).values(split.labels)[::-1], strict=True))
        result = sharedtask.score(task, run)
        assert (result.split, result.score) == (split_name, 0.8 if (name, split_name) == ("homomex", "heldout") else 1)
        assert (result.place is not None) == (split_name == "test" and name != "sinhala")


def test_sinhala_splits_are_disjoint_and_fixed(imported):
    train, test = (sharedtask.load_split(imported("sinhala"), name) for name in ("train", "test"))
    assert len({*train.ids, *test.ids}) == 6345
    assert (train.labels.sum() + test.labels.sum(), test.ids[0]) == (3455, "1039")
    assert sum("\u200d" in text for text in train.texts + test.texts) == 631


def test_the_other_id_column_of_hindi_is_named(imported, shared):
    run = {row["_id"]: "HOF" for row in read_rows(shared / "hasoc2021/subtask1/hi_Hasoc2021_test_task1.csv")}
    message = refusal(sharedtask.validate, imported("hasoc21-hi-a"), run)
    assert "_id column" in message
    assert "Use its tweet_id column" in message


def test_the_audit_finds_what_is_known(imported):
    def found(name, check):
        return [
            (each.split, each.value) for each in sharedtask.check_task(imported(name)).findings if each.check == check
        ]

    assert found("urduthreat", "shared_texts") == [("test", 213)]
    assert found("homomex", "missing_label") == [("heldout", 0)]
    assert sum(found(f"hope-{language}", "leaked_labels")[0][1] for language in ("en", "ta", "ml")) == 19
    assert round(found("hope-en", "majority_baseline")[0][1], 4) == 0.8687
    assert not any("ope_speech" in text for text in sharedtask.load_split("hope-en").texts)
