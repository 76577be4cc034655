"""Unicode is always read as it is. A code page's texts are right, or are not let out."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sharedtask
from sharedtask.reading.source import Blob, decode
from tests.making import campaign, read_rows, refusal, table, task_file, task_of, write

SENTENCES = {
    "windows-1252": "¡Qué día tan bonito, señor! Très agréable",
    "windows-1256": "الحديقة جميلة في الصباح",
    "windows-1250": "Příliš žluťoučký kůň, zażółć",
    "windows-1251": "Сад утром очень красивый",
    "windows-1253": "Ο κήπος είναι όμορφος",
    "windows-1254": "Bahçe sabahları çok güzel ışık",
    "gbk": "今天天气很好，花园很美",
    "cp932": "今日は庭がとても綺麗です",
    "mac-roman": "Très agréable, déjà",
}


def gold_in(encoding, labels=("calm", "loud")):
    rows = [(f"i{n}", f"{SENTENCES[encoding]} {n}", labels[n % 2]) for n in range(12)]
    write("gold.csv", table([("id", "text", "label"), *rows]).encode(encoding))
    return [text for _, text, _ in rows]


@settings(max_examples=400)
@given(st.text(min_size=1) | st.text(st.sampled_from("Ã©Â’â€™\x1b$B+-ا \n"), min_size=1))
def test_valid_utf_8_is_always_utf_8(text):
    text = text.replace("\ufeff", "x")
    for declared in ("", "windows-1251", "gbk"):
        decoded = decode(Blob("file", text.encode()), declared)
        assert (decoded.text, decoded.encoding) == (text, "")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_texts_reach_the_kit(here, encoding):
    rows = [(n, text, ["calm", "loud"][n % 2]) for n, text in enumerate(SENTENCES.values())]
    sharedtask.init_task("t", write("gold.csv", table([("id", "text", "label"), *rows]).encode(encoding)))
    sharedtask.export_kit("t", "kit")
    assert [row["text"] for row in read_rows("kit/test.csv")] == list(SENTENCES.values())


@pytest.mark.parametrize("encoding", SENTENCES)
def test_a_code_page_scores_at_once_and_gives_its_texts_when_declared(here, encoding):
    texts = gold_in(encoding)
    assert "no kit yet" in sharedtask.init_task("t", "gold.csv").render()
    assert sharedtask.score("t", "gold.csv").score == 1
    assert [finding.check for finding in sharedtask.check_task("t").findings].count("undeclared") == 1
    assert "encoding" in refusal(sharedtask.export_kit, "t", "kit")
    assert "encoding" in refusal(sharedtask.export_data, "t", "test", "items.csv")
    assert "encoding" in refusal(sharedtask.baseline, "t", "majority", train="gold.csv", folds=2)

    task = Path("t/task.toml")
    write(task, task.read_text().replace('align = "id"', f'encoding = "{encoding}"', 1))
    sharedtask.init_task("u", "gold.csv", encoding=encoding)
    for folder in "tu":
        sharedtask.export_kit(folder, f"kit-{folder}")
        assert [row["text"] for row in read_rows(f"kit-{folder}/test.csv")] == texts


def test_labels_in_a_code_page_are_asked_about_with_each_reading(here):
    gold_in("windows-1256", labels=("هادئ", "صاخب"))
    message = refusal(sharedtask.init_task, "t", "gold.csv")
    assert "windows-1256: الحديقة" in message
    assert "--encoding" in message
    sharedtask.init_task("t", "gold.csv", ask=lambda question: [1])
    assert set(sharedtask.load_task("t").labels) == {"هادئ", "صاخب"}
    assert sharedtask.score("t", "gold.csv").score == 1


def test_what_every_code_page_reads_alike_needs_no_declaration(here):
    write("gold.csv", table([("id", "text", "label"), (1, "It’s “fine” – so…", "HOF")]).encode("cp1252"))
    task = task_file("t.toml", splits={"test": {"file": "gold.csv"}})
    assert sharedtask.load_split(task).texts == ["It’s “fine” – so…"]


def test_western_labels_in_a_run_vouch_for_their_encoding(here):
    run = write("run.csv", "id,label\n1,négatif\n2,neutre\n".encode("cp1252"))
    assert sharedtask.score(task_of(labels=["négatif", "neutre"]), run, gold={1: "négatif", 2: "neutre"}).score == 1


def test_a_manifest_never_garbles_a_name(here):
    files = campaign(here, {"a.csv": 0.9})
    manifest = write("list.csv", "file,team\na.csv,فريق\n".encode("cp1256"))
    assert "UTF-8" in refusal(sharedtask.leaderboard, task_of(), **files, manifest=manifest)
    write(manifest, "file,team,remark\na.csv,Aurora,déjà vu\n".encode("cp1252"))
    assert sharedtask.leaderboard(task_of(), **files, manifest=manifest).rows[0].team == "Aurora"
