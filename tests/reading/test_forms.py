"""Every ordinary form of a file gives the clean file's result, as a run and as the gold."""

import csv
import gzip
import io
import json
import tarfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.metrics import f1_score

import sharedtask
from sharedtask.core.files import zipped
from tests.making import table, task_file, task_of, write

IDS = ["007", "7", "1395277604782022659", "1395277604782022660", "a5", "a6", "a7", "a8"]
GOLD = ["HOF", "NOT", "NA", "HOF", "NOT", "NA", "HOF", "HOF"]
RUN = ["HOF", "HOF", "NA", "NOT", "NOT", "NA", "NA", "HOF"]
TEXTS = ["café, olé", 'she said "hi"', "two\nlines", "#tag first", "a;b|c", "x" * 200_000, "plain", "1, 2"]
HEAD = ("id", "label")


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def tarred(name, content):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        (entry := tarfile.TarInfo(name)).size = len(content)
        archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def clean(rows):
    return table([HEAD, *rows])


def with_texts(rows, texts=TEXTS):
    return [("id", "text", "label"), *((i, text, label) for (i, label), text in zip(rows, texts, strict=True))]


def unquoted(rows):
    return "".join(",".join(row) + "\n" for row in rows)


def frame(rows):
    return pd.DataFrame(rows, columns=HEAD)


STRAY = ['"opens', "b", 'closes"', '"both" ends', 'in " side', '"never', "g", "h"]
FORMS = {
    **{f"delimiter {mark!r}": lambda r, mark=mark: table([HEAD, *r], delimiter=mark) for mark in "\t;| "},
    **{f"no header {mark!r}": lambda r, mark=mark: table(r, delimiter=mark) for mark in ",\t;| "},
    **{e: lambda r, e=e: table(with_texts(r)).encode(e) for e in ["utf-8", "utf-8-sig", "utf-16", "cp1252"]},
    "arabic code page": lambda r: table(with_texts(r, ["پچ ژ"] * 8)).encode("cp1256"),
    "aligned by spaces": lambda r: "".join(f"  {i:<22}{label}\t\n" for i, label in [HEAD, *r]),
    "crlf": lambda r: clean(r).replace("\n", "\r\n"),
    "cr": lambda r: clean(r).replace("\n", "\r"),
    "doubled cr": lambda r: clean(r).replace("\n", "\r\r\n"),
    "no final newline": lambda r: clean(r).strip(),
    "all quoted": lambda r: table([HEAD, *r], quoting=csv.QUOTE_ALL),
    "space after comma": lambda r: table([HEAD, *r], quoting=csv.QUOTE_ALL).replace(",", ", "),
    "stray quotes": lambda r: unquoted(with_texts(r, STRAY)),
    "stray quotes, text last": lambda r: unquoted((a, c, b) for a, b, c in with_texts(r, STRAY)),
    "unquoted commas": lambda r: unquoted(with_texts(r, ["a, b", "c", "d, e, f", "g", "h", "i", "j", "k"])),
    **{
        f"header {h}": lambda r, h=h: table([h, *r])
        for h in [("Id", "LABEL"), ("tweet_id", "prediction"), ("_id", "target"), ("key", "mood")]
    },
    "reversed": lambda r: table(row[::-1] for row in [HEAD, *r]),
    "reversed, no header": lambda r: table(row[::-1] for row in r),
    "shuffled": lambda r: clean(r[3:] + r[:3]),
    "pandas index": lambda r: frame(r).to_csv(),
    "pandas index, no header": lambda r: frame(r).to_csv(header=False),
    "pandas, no column names": lambda r: pd.DataFrame(r).to_csv(),
    "ids as an unnamed index": lambda r: pd.Series(dict(r), name="label").to_csv(),
    "empty columns": lambda r: table(("", *row, "", "") for row in [HEAD, *r]),
    "comments": lambda r: "# run 1, id and label\n" + clean(r[:4]) + "# more, to, come\n" + table(r[4:]),
    "commented header": lambda r: "#" + clean(r),
    "title": lambda r: "Our predictions\n\n" + clean(r),
    "title, no header": lambda r: "Predictions\n" + table(r),
    "excel separator line": lambda r: "sep=;\n" + table([HEAD, *r], delimiter=";"),
    "empty rows": lambda r: "\n" + clean(r[:3]) + "\n,\n  \n" + table(r[3:]) + ",\n\n",
    "two shards": lambda r: clean(r[:3]) + clean(r[3:]),
    "code fence": lambda r: f"```csv\n{clean(r)}```\n",
    "label case and padding": lambda r: clean((i, f" {label.lower()} ") for i, label in r),
    "xlsx": lambda r: workbook([("Notes",), ("none",)], [("Results",), (), HEAD, *r]),
    "json records": lambda r: frame(r).to_json(orient="records", indent=1),
    "json columns": lambda r: frame(r).to_json(),
    "json split": lambda r: frame(r).to_json(orient="split"),
    "json table": lambda r: frame(r).to_json(orient="table"),
    "json split by id": lambda r: frame(r).set_index("id").to_json(orient="split"),
    "json split series": lambda r: pd.Series(dict(r)).to_json(orient="split"),
    "r write.table": lambda r: (
        '"id" "label"\n' + table(((str(n), *row) for n, row in enumerate(r, 1)), delimiter=" ", quoting=csv.QUOTE_ALL)
    ),
    "other spellings beside": lambda r: table(
        [(*HEAD, "label_id"), *((*row, len(row[1]) + ord(row[1][0])) for row in r)]
    ),
    "json by index": lambda r: frame(r).to_json(orient="index"),
    "json by id": lambda r: json.dumps(dict(r)),
    "json pairs": lambda r: json.dumps(r),
    "json wrapped": lambda r: json.dumps({"team": "x", "predictions": frame(r).to_dict("records")}),
    "json lines": lambda r: frame(r).to_json(orient="records", lines=True),
    "json numbers": lambda r: json.dumps([{"id": int(i) if i[0] == "1" else i, "label": label} for i, label in r]),
    "gzip": lambda r: gzip.compress(clean(r).encode()),
    "tar": lambda r: tarred("x/run.csv", clean(r).encode()),
    "zip with litter": lambda r: zipped(
        {
            "a/b/run.csv": clean(r).encode(),
            "__MACOSX/a/._run.csv": b"x",
            "a/.DS_Store": b"x",
            "README.txt": b"hi",
            "metadata": b"",
        }
    ),
}


@pytest.mark.parametrize("side", ["run", "gold"])
@pytest.mark.parametrize("form", FORMS)
def test_same_result_as_the_clean_file(here, form, side):
    rows = {"run": list(zip(IDS, RUN, strict=True)), "gold": list(zip(IDS, GOLD, strict=True))}
    files = {name: write(name, FORMS[form](rows[name]) if name == side else clean(rows[name])) for name in rows}
    result = sharedtask.score(task_of(), files["run"], gold=files["gold"])
    assert result.score == pytest.approx(f1_score(GOLD, RUN, average="macro"), abs=1e-12)
    assert result.signature == sharedtask.score(task_of(), dict(rows["run"]), gold=dict(rows["gold"])).signature


@pytest.mark.parametrize(
    "make",
    [
        frame,
        dict,
        list,
        lambda r: io.StringIO(clean(r)),
        lambda r: frame(r).set_index("id"),
        lambda r: pd.Series(dict(r)),
        lambda r: frame(r).to_dict("list"),
    ],
)
def test_runs_in_memory(make):
    run = make(list(zip(IDS, RUN, strict=True))[::-1])
    result = sharedtask.score(task_of(), run, gold=dict(zip(IDS, GOLD, strict=True)))
    assert result.score == pytest.approx(f1_score(GOLD, RUN, average="macro"))


def test_standard_input_and_a_note_on_what_was_loose(here, cli):
    gold, run = (
        write("gold.csv", clean(zip(IDS, GOLD, strict=True))),
        table(zip(IDS, map(str.lower, GOLD), strict=True), delimiter=";"),
    )
    result = cli("score", "--task", task_file("t.toml"), "--gold", gold, "-", stdin=run)
    assert result.stdout.startswith("macro F1 1.0000")
    assert all(words in result.stderr for words in ["semicolons", "no header", "'hof' as HOF"])


@pytest.mark.parametrize(
    "labels", [["NA", "NONE", "null"], ["None", "nan", "N/A"], ["id", "en", "text"], ["a", "A", "b c"]]
)
@pytest.mark.parametrize("header", [[HEAD], []])
def test_awkward_label_names(here, labels, header):
    gold, run = labels * 3, labels[:1] * 2 + (labels * 3)[2:]
    files = [
        write(name, header + list(zip(range(9), values, strict=True))) for name, values in [("r", run), ("g", gold)]
    ]
    assert sharedtask.score(task_of(labels=labels, metric="accuracy"), files[0], gold=files[1]).score == 8 / 9


@pytest.mark.parametrize("spell", [str, float, bool, "{:.18e}".format, lambda n: str(bool(n)).upper()])
def test_spellings_of_zero_and_one(here, spell):
    task = task_of(kind="binary", labels=[0, 1], positive=1, metric="f1")
    run = write(
        "run.csv", [HEAD, *((f"{n:.3e}" if n else "0.0", spell(label)) for n, label in enumerate([1, 1, 0, 0]))]
    )
    assert sharedtask.score(task, run, gold={0: 1, 1: 0, 2: 0, 3: 0}).score == pytest.approx(2 / 3)


SETS = [["L"], [], ["G", "B"], ["L", "G", "B"], ["G"], []]
MULTI = {
    "flags": lambda: table([("id", *"LGB"), *((n, *(int(x in s) for x in "LGB")) for n, s in enumerate(SETS))]),
    "flags, other order": lambda: table(
        [(*"bgl", "NR", "sub_id"), *((*(x in s for x in "BGL"), 0, n) for n, s in enumerate(SETS))]
    ),
    "flags, no header": lambda: table((n, *(int(x in s) for x in "LGB")) for n, s in enumerate(SETS)),
    "flags, commented header": lambda: (
        "# id G L B\n" + table(((n, *(int(x in s) for x in "GLB")) for n, s in enumerate(SETS)), delimiter=" ")
    ),
    "flags, numpy's header": lambda: (
        "# " + table([(*"GLB", "id"), *((*(int(x in s) for x in "GLB"), n) for n, s in enumerate(SETS))])
    ),
    "python lists": lambda: table([HEAD, *enumerate(SETS)]),
    "numpy arrays": lambda: table([HEAD, *enumerate(map(np.array, SETS))]),
    "numpy strings": lambda: table([HEAD, *((n, list(np.array(s))) for n, s in enumerate(SETS))]),
    "flags and texts, no header": lambda: table(
        (n, "a text", *(int(x in s) for x in "LGB")) for n, s in enumerate(SETS)
    ),
    "python sets": lambda: table([HEAD, *enumerate(map(set, SETS))]),
    **{
        f"names {j!r}": lambda j=j: table([("id", "labels"), *enumerate(map(j.join, SETS))])
        for j in [",", ";", "|", " ", ", "]
    },
    "names, unquoted": lambda: "id,labels\n" + "".join(f"{n},{','.join(s)}\n" for n, s in enumerate(SETS)),
    "names, no header": lambda: "".join(f"{n}\t{','.join(s)}\n" for n, s in enumerate(SETS)),
    "names, unquoted, no header": lambda: "".join(f"{n},{','.join(s)}\n" for n, s in enumerate(SETS)),
    "json": lambda: json.dumps(dict(enumerate(SETS))),
    "json flags": lambda: json.dumps({n: {x: x in s for x in "GLB"} for n, s in enumerate(SETS)}),
}


@pytest.mark.parametrize("form", MULTI)
def test_multilabel_forms(here, form):
    gold = [["L"], ["B"], ["G"], ["L", "G", "B"], [], []]
    flags = [np.array([[x in s for x in "LGB"] for s in sets]) for sets in (gold, SETS)]
    result = sharedtask.score(
        task_of(kind="multilabel", labels=list("LGB")), write("run", MULTI[form]()), gold=dict(enumerate(gold))
    )
    assert [each["f1"] for each in result.per_label.values()] == pytest.approx(f1_score(*flags, average=None))


def test_ids_that_start_with_a_hash_are_not_comments(here):
    gold = write("gold.csv", "id,label\n#1,HOF\nb,NOT\n# a remark\n#3,NA\n")
    result = sharedtask.score(task_of(metric="accuracy"), write("run.csv", "#3,NA\n#1,NOT\nb,NOT\n"), gold=gold)
    assert (result.items, result.score) == (3, 2 / 3)


def test_a_copy_of_the_gold_beside_the_predictions_is_not_scored(here):
    run = write("run.csv", [("id", "true_label", "pred"), *zip(IDS, GOLD, RUN, strict=True)])
    assert sharedtask.score(task_of(metric="accuracy"), run, gold=dict(zip(IDS, GOLD, strict=True))).score == 5 / 8


def test_run_and_gold_of_one_name(here):
    gold, run = (
        write(f"{name}/test.csv", clean(zip(IDS, labels, strict=True))) for name, labels in [("g", GOLD), ("r", RUN)]
    )
    assert sharedtask.score(task_of(metric="accuracy"), run, gold=gold).score == 5 / 8


def test_counted_ids_and_texts_without_a_header(here):
    run, gold = (
        write(name, [(n, f"text {n}", x) for n, x in enumerate(labels, 1)])
        for name, labels in [("r", RUN), ("g", GOLD)]
    )
    assert sharedtask.score(task_of(metric="accuracy"), run, gold=gold).score == 5 / 8
    assert sharedtask.score(task_of(metric="accuracy"), run, gold=dict(enumerate(GOLD, 1))).score == 5 / 8
