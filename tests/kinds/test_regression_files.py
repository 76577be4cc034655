"""Numbers as people save them, and tasks of numbers as organisers start them."""

import numpy as np
import pandas as pd
import pytest

import sharedtask
from tests.making import columns, refusal, regression_task, table, task_from, write

GOLD = np.random.default_rng(0).normal(size=40).round(3)
RUN = (GOLD + np.random.default_rng(1).normal(size=40)).round(4)
MAE = np.abs(GOLD - RUN).mean()
IDS = [1000 + 7 * (number * 11 % 40) for number in range(40)]
TEXTS = [f"A synthetic sentence about {word}" for word in np.random.default_rng(2).integers(10**6, size=40)]
OTHER_TEXTS = [f"Another made-up line on {word}" for word in np.random.default_rng(4).integers(10**6, size=40)]
COMMAS = [str(value).replace(".", ",") for value in RUN]
BY_ID = regression_task(metric="mae")
BY_POSITION = regression_task(metric="mae", format={"align": "position"})


def by_id(run, **options):
    return sharedtask.score(BY_ID, write("run.csv", run), gold={"id": IDS, "label": GOLD}, **options).score


def by_position(run):
    return sharedtask.score(BY_POSITION, write("run.csv", run), gold=list(GOLD)).score


def lines(values):
    return "".join(f"{value}\n" for value in values)


READ = {
    "called score": columns(id=IDS, score=RUN),
    "called anything": columns(id=IDS, similarity=RUN),
    "other order": columns(prediction=RUN[::-1], id=IDS[::-1]),
    "no header": columns(id=IDS, label=RUN)[1:],
    "no header, other order": columns(label=RUN, id=IDS)[1:],
    "an index": columns(**{"": range(40)}, id=IDS, pred=RUN),
    "beside the gold": columns(id=IDS, gold=GOLD, pred=RUN),
    "beside a confidence": columns(id=IDS, label=RUN, confidence=np.abs(GOLD)),
    "with texts": columns(id=IDS, text=TEXTS, score=RUN),
    "a title": [["Run 2"], [], *columns(id=IDS, label=RUN)],
    "metadata": "2260735089\n583891109\n6\n" + table(columns(id=IDS, label=RUN)[1:], delimiter="\t"),
    "exponents": columns(id=IDS, label=[f"{value:.6E}" for value in RUN]),
    "minus signs": columns(id=IDS, label=[str(value).replace("-", "−") for value in RUN]),
    "decimal commas": table(columns(id=IDS, label=COMMAS), delimiter=";"),
    "decimal commas, no header": table(columns(id=IDS, label=COMMAS)[1:], delimiter=";"),
    "beside a gold score": columns(id=IDS, gold_score=GOLD, score=RUN),
    "a series by id": pd.Series(RUN, pd.Index(IDS, name="id")).to_csv(),
    "quoted decimal commas": columns(id=IDS, label=COMMAS),
}
REFUSED = {
    "a template's column": (columns(id=IDS, label=GOLD.astype("f4"), pred=RUN), "2 columns could each be the label"),
    "two unnamed": (columns(id=IDS, mean=RUN, sd=np.abs(GOLD)), "2 columns could each be the label"),
    "a named and another": (columns(id=IDS, label=GOLD.round(2), bert=RUN), "2 columns could each be the label"),
    "tensors beside the gold": (
        columns(id=IDS, label=GOLD, output=[f"tensor({value})" for value in RUN]),
        "2 columns could each be the label",
    ),
    "NaN": (columns(id=IDS, label=["nan", *RUN[1:]]), "line 2: 1 row without a number: 'nan'"),
    "infinity": (columns(id=IDS, label=[*RUN[1:], "inf"]), "line 41: 1 row without a number"),
    "a blank": (columns(id=IDS, label=["", *RUN[1:]]), "line 2: 1 row without a number"),
    "an underscore": (columns(id=IDS, label=["1_0", *RUN[1:]]), "1 row without a number"),
    "an overflow": (columns(id=IDS, label=["1e999", *RUN[1:]]), "over the limit"),
    "too large": (columns(id=IDS, label=["1e200", *RUN[1:]]), "over the limit of 1e+30"),
    "thousands": (columns(id=IDS, label=["1,234", *range(39)]), "could mark thousands"),
    "commas and points": (columns(id=IDS, label=["1,5", *RUN[1:]]), "could mark thousands"),
    "unquoted commas": ("id,label\n" + lines(map("{},{}".format, IDS, COMMAS, strict=True)), "more than 2 fields"),
    "unquoted commas before a text": (
        "id,label,text\n" + lines(map("{},{},{}".format, IDS, COMMAS, TEXTS, strict=True)),
        "more than 3 fields",
    ),
    "points between semicolons": (
        table(columns(id=IDS, label=[f"{number}.250" for number in range(1, 41)]), delimiter=";"),
        "could be a decimal point or could mark thousands",
    ),
    "only a circumstance": (columns(id=IDS, seconds=np.abs(RUN)), "has no column of answers"),
    "an empty column and another": (columns(id=IDS, bert=[""] * 40, loss=RUN), "2 columns could each be the label"),
    "unquoted commas, no header": (lines(map("{},{}".format, IDS, COMMAS, strict=True)), "could be a decimal comma"),
}


@pytest.mark.parametrize("form", READ)
def test_read_like_a_clean_file(here, form):
    assert by_id(READ[form]) == pytest.approx(MAE)


@pytest.mark.parametrize("form", REFUSED)
def test_refused_with_the_cause(here, form):
    run, words = REFUSED[form]
    assert words in refusal(by_id, run)


def test_the_advice_for_two_columns_leads_to_the_score(here):
    assert by_id(columns(id=IDS, label=GOLD, bert=RUN), label_column="bert") == pytest.approx(MAE)


def test_naming_the_column_does_not_score_the_whole_parts_of_unquoted_numbers(here):
    run = "id,label,sentence1,sentence2\n" + lines(
        map("{},{},{},{}".format, IDS, COMMAS, TEXTS, OTHER_TEXTS, strict=True)
    )
    assert "more than 4 fields" in refusal(by_id, run, label_column="label")


def test_whole_ids_and_whole_answers_are_two_columns(here):
    whole = np.abs(RUN).astype(int)
    assert by_id(columns(id=IDS, label=whole)[1:]) == pytest.approx(np.abs(GOLD - whole).mean())


def test_one_answer_a_line(here):
    for run in (lines(RUN), lines(["score", *RUN]), pd.Series(RUN).to_csv()):
        assert by_position(run) == pytest.approx(MAE)
    assert "could be a decimal comma" in refusal(by_position, lines(COMMAS))
    assert "the header that pandas writes" in refusal(by_position, pd.Series(RUN[1:]).to_csv(index=False))
    assert "39 rows" in refusal(by_position, lines(RUN[1:]))


@pytest.mark.parametrize("run", [list(RUN), RUN, RUN[:, None], pd.Series(RUN), pd.DataFrame({"score": RUN})])
def test_python_objects(run):
    assert sharedtask.score(BY_POSITION, run, gold=GOLD).score == pytest.approx(MAE)


def test_every_digit_is_read_as_python_reads_it(here):
    generator = np.random.default_rng(5)
    gold = generator.normal(size=500) * 10.0 ** generator.integers(-25, 25, size=500)
    task, _ = started(columns(id=range(500), label=gold.tolist()), kind="regression")
    assert sharedtask.load_split(task).labels.tolist() == gold.tolist()


def test_label_stands_for_the_named_column(here):
    task = regression_task(format={"label": "similarity", "columns": ["label", "id"]})
    sharedtask.pack(task, {"id": IDS, "pred": RUN}, "packed.csv", gold={"id": IDS, "similarity": GOLD})
    assert (here / "packed.csv").read_text().startswith(f"similarity,id\n{RUN[0]},{IDS[0]}\n")


def test_what_is_for_labels_is_refused(here):
    assert "--map is for labels" in refusal(by_id, columns(id=IDS, label=RUN), mapping={"1": "2"})
    assert "labels is not for a regression task" in refusal(regression_task, labels=["a", "b"])
    assert '"miss" is not for a regression task' in refusal(regression_task, format={"invalid": "miss"})
    assert "'macro_f1' in a regression task" in refusal(regression_task, metric="macro_f1")
    assert "the key labels is missing" in refusal(task_from, {"name": "toy", "kind": "binary", "metric": "mcc"})
    assert "Use trivial or linear" in refusal(sharedtask.baseline, BY_ID, "strong", split="sample")


def started(gold, **options):
    report = sharedtask.init_task("toy", write("gold.csv", gold), **options)
    return sharedtask.load_task("toy"), report.render()


@pytest.mark.parametrize("name", ["label", "score", "z_mean"])
def test_init_recognises_numbers(here, name):
    task, said = started(columns(id=IDS, text=TEXTS, **{name: GOLD}))
    assert (task.kind, task.metric, task.format.columns) == ("regression", "pearson", ("id", name))
    assert f"a regression task: the column {name!r} holds a number" in said
    assert np.array_equal(sharedtask.load_split(task).labels, GOLD)


@pytest.mark.parametrize(("options", "kind"), [({}, "multiclass"), ({"kind": "regression"}, "regression")])
def test_a_few_grades_are_labels_unless_init_is_told(here, options, kind):
    task, _ = started(columns(id=IDS, text=TEXTS, label=np.arange(40) % 5), **options)
    assert task.kind == kind


def test_a_metric_of_numbers_names_the_kind_and_the_column(here):
    gold = columns(id=IDS, text=TEXTS, genre=["news", "forum"] * 20, score=GOLD)
    task, _ = started(gold, metric="spearman")
    assert (task.kind, task.format.label) == ("regression", "score")


def test_init_asks_which_of_two_numbers(here):
    message = refusal(started, columns(id=IDS, text=TEXTS, valence=GOLD, arousal=RUN))
    assert "several columns could hold the answers: 'valence', 'arousal'" in message


def test_init_asks_between_categories_and_numbers(here):
    gold = columns(id=IDS, text=TEXTS, genre=["news", "forum"] * 20, relatedness=GOLD)
    assert "'genre', 'relatedness'" in refusal(started, gold)
    task, _ = started(gold, label_column="relatedness")
    assert task.kind == "regression"


def test_init_names_the_kind_for_many_whole_numbers(here):
    gold = columns(id=range(400), label=np.random.default_rng(0).permutation(400) * 3)
    assert "--kind regression" in refusal(started, gold)


LEAKS = {
    "ids in the order of the answers": ({"id": np.argsort(np.argsort(GOLD))}, "sorting by id"),
    "ids that say high or low": (
        {
            "id": [
                f"{'high' if value > np.median(GOLD) else 'low'}{item}" for value, item in zip(GOLD, IDS, strict=True)
            ]
        },
        "tell the label",
    ),
    "answers at the ends of texts": (
        {"text": list(map("{}\t{}".format, TEXTS, GOLD, strict=True))},
        "with a label at the end",
    ),
    "rounded answers inside texts": (
        {"text": list(map("Rated {:.2f}: {}".format, GOLD, TEXTS, strict=True))},
        "spell out",
    ),
}


@pytest.mark.parametrize("leak", LEAKS)
def test_no_kit_gives_the_numbers_away(here, leak):
    changed, words = LEAKS[leak]
    task, _ = started(columns(**{"id": IDS, "text": TEXTS, "label": GOLD} | changed))
    assert words in refusal(sharedtask.export_kit, task)


@pytest.mark.parametrize("context", [(GOLD * 20 + 50).round(), np.digitize(GOLD, [-0.8, -0.3, 0.2, 0.7])])
def test_no_kit_has_the_answers_on_another_scale(here, context):
    gold = columns(id=IDS, text=TEXTS, hint=context, label=GOLD)
    task, _ = started(gold, label_column="label", context_column="hint")
    assert "its context" in refusal(sharedtask.export_kit, task)


@pytest.mark.parametrize(
    "train",
    [
        {"sentence1": TEXTS, "sentence2": OTHER_TEXTS, "label": GOLD / 5},
        {"sentence1": OTHER_TEXTS, "sentence2": TEXTS, "label": GOLD},
    ],
)
def test_no_kit_trains_on_rescaled_or_swapped_test_pairs(here, train):
    gold = columns(id=IDS, sentence1=TEXTS, sentence2=OTHER_TEXTS, label=GOLD)
    task, _ = started(gold, train=write("train.csv", columns(id=range(40), **train)))
    assert '["overlap"]' in refusal(sharedtask.export_kit, task)


def test_a_kit_shuffles_a_gold_that_is_sorted_by_answer(here):
    task, _ = started(columns(id=np.random.default_rng(3).permutation(IDS), text=TEXTS, label=np.sort(GOLD)))
    sharedtask.export_kit(task, "kit")
    released = pd.read_csv("kit/test.csv")
    assert list(released.columns) == ["id", "text"]
    assert sorted(released.text) == sorted(TEXTS)
    assert list(released.text) != TEXTS


def test_a_kind_that_the_data_contradicts_is_refused(here):
    gold = columns(id=IDS, text=TEXTS, label=np.arange(40) % 3)
    assert "has 3 labels, and a binary task has two" in refusal(started, gold, kind="binary")
    assert "has no labels" in refusal(started, gold, kind="regression", positive="1")
    assert "Did you mean 'regression'?" in refusal(started, gold, kind="regresion")
