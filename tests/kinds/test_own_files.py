"""Each field's files as teams really send them, and what a bad one is told."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import sharedtask
from tests.making import files_in, refusal, task_file, task_from, write

CONLL = "#tea\tO\nNew\tB-LOC\nTown\tI-LOC\n,\tO\n\nAda\tB-PER\nran\tO\n#\tO\nhome\tO\n\nOk\tO\nBo\tB-PER\n"
TOKENS = [["#tea", "New", "Town", ","], ["Ada", "ran", "#", "home"], ["Ok", "Bo"]]
TAGS = [["O", "B-LOC", "I-LOC", "O"], ["B-PER", "O", "O", "O"], ["O", "O"]]
RUN = CONLL.replace("Bo\tB-PER", "Bo\tO")


def task_of(kind, metric, **keys):
    return task_from({"name": "toy", "kind": kind, "metric": metric, **keys})


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def scored(task, gold, run, gold_name="gold.txt", **options):
    if isinstance(run, str):
        run = write("run.txt", run)
    return sharedtask.score(task, run, gold=write(gold_name, gold), **options)


def tagged(run, gold=CONLL, **keys):
    return scored(task_of("tagging", "micro_f1", labels=["LOC", "PER"], **keys), gold, run)


@pytest.mark.parametrize(
    "run",
    [
        RUN,
        RUN.replace("\t", " ").replace("\n", "\r\n"),
        RUN.replace("\n\n", "\n"),
        RUN.replace("\n\n", "\n\t\n\n"),
        RUN.replace("\t", " NN O "),
        RUN.replace("\t", ","),
        RUN.lower().replace("\to", "\tO"),
        "token\tlabel\n" + RUN,
        "-DOCSTART- O\n\n# id = 1\n" + RUN.replace("\n\n", "\n\n# text = one O\n"),
        "\n\n".join("\n".join(tags) for tags in TAGS),
        "\n".join(" ".join(tags) for tags in TAGS),
        lines(TAGS),
        lines({"tokens": tokens, "ner_tags": tags} for tokens, tags in zip(TOKENS, TAGS, strict=True)),
        pd.DataFrame({"tokens": TOKENS, "tags": TAGS}).to_csv(index=False),
        pd.DataFrame({"sentence_id": [1, 2, 3], "word": TOKENS, "tag": TAGS})
        .explode(["word", "tag"])
        .to_csv(index=False),
        TAGS,
    ],
    ids=lambda _: "",
)
def test_tags_in_any_form(here, run):
    assert tagged(run).score == pytest.approx(0.8)


@pytest.mark.parametrize(
    ("run", "words"),
    [
        (RUN.replace("Ada\tB-PER\n", ""), "line 6: has 9 tokens, and the gold.txt split has 10; from this line"),
        (RUN.replace("Town\tI-LOC\n", "") + ".\tO\n", "line 3: its tokens are shifted or shuffled"),
        ("\n\n".join(reversed(RUN.strip().split("\n\n"))), "shifted or shuffled"),
        (RUN.removesuffix("Bo\tO\n"), "may be truncated"),
        (RUN.replace("B-PER", "B-ORG"), "line 6: 1 tag that the task does not have: 'B-ORG'"),
        (RUN.replace("B-PER", "PER"), "could be one entity or two"),
        (RUN.replace("ran\tO", "ran"), "line 7: 1 tag that"),
        (lines([TAGS[0], TAGS[1] + ["O"], TAGS[2]]), "line 2: 1 sentence with more or fewer tags than tokens"),
        ("O\nO\nO\n\nO\nO\nO\nO\nO\n\nO\nO\n", "line 1: has 10 tags in 3 sentences"),
        (re.sub(r"\t(.+)", r"\tO\t\1", CONLL), "the column that was read is the gold's"),
        ("token\ttag\tpred\n" + RUN.replace("\t", "\tO\t"), "2 columns could each be the tag"),
    ],
    ids=lambda _: "",
)
def test_bad_tags(here, run, words):
    assert words in refusal(tagged, run)


def test_a_named_column_of_tags_and_facts_in_comments(here):
    sentences = [f"# part = {part}\n1\tAda\tB-PER\tO\n2\tran\tO\tB-LOC\n\n" for part in ["public", "private"] * 2]
    write("gold.conll", "".join(sentences))
    form = {"columns": ["number", "token", "label", "inner"]}
    keys = {"name": "toy", "kind": "tagging", "labels": ["LOC", "PER"], "metric": "micro_f1"}
    task_file("task.toml", **keys, splits={"test": {"file": "gold.conll", "format": form}})
    result = sharedtask.score("task.toml", [["B-PER", "O"], ["O", "O"]] * 2)
    assert (result.parts["public"]["micro_f1"], result.parts["private"]["micro_f1"]) == (1, 0)


def test_init_recognises_conll_and_the_kit_has_no_tag(here):
    sharedtask.init_task("toy", write("test.conll", CONLL))
    assert sharedtask.load_task("toy").labels == ("LOC", "PER")
    sharedtask.export_kit("toy", "kit")
    assert Path("kit/test.conll").read_text().split() == [token for tokens in TOKENS for token in tokens]
    sharedtask.pack("kit", TAGS, "run.conll")
    assert Path("run.conll").read_text().strip() == RUN.strip()
    assert "out of step" in refusal(sharedtask.validate, "kit", write("bad.conll", RUN.replace("New\tB-LOC\n", "")))


SPANS = 'id,text,spans\na," \U0001f600 one\r\ntwo","[[8, 11]]"\nb,three,[]\nc,four,"[0, 1, 2, 3]"\n'


def marked(run, **keys):
    return scored(task_of("spans", "char_f1", **keys), SPANS, run)


@pytest.mark.parametrize(
    "run",
    [
        "a\t[8, 9, 10]\nb\t[]\nc\t[1, 0]\n",
        "id,spans\na,[10, 8, 9, 9]\nb,\nc,[0, 1]\n",
        'id,prediction\nc,"[(0, 1), (1, 2)]"\nb,[]\na,[ 8  9 10]\n',
        lines(
            {"id": key, "label": value}
            for key, value in {"a": [{"start": 8, "end": 11}], "b": [], "c": [[0, 2]]}.items()
        ),
        {"a": [[8, 10], [9, 11]], "b": [], "c": np.arange(2)},
    ],
    ids=lambda _: "",
)
def test_spans_in_any_form(here, run):
    assert marked(run).score == pytest.approx((1 + 1 + 2 / 3) / 3)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("[[8, 12]]", "line 1: 1 row with an offset past the end of the text"),
        ("[[8, 8]]", "does not end after its start"),
        ("[-1]", "not a whole number from 0"),
        ('[{"start": 0, "end": 2, "prob": 0}]', "Apply a threshold"),
        ("[NaN]", "not a whole number from 0"),
        ("[3, 7]", "could be two offsets or one span's start and end"),
        ("[[8, 11]", "without a list of spans"),
    ],
)
def test_bad_spans(here, answer, words):
    assert words in refusal(marked, f"a\t{answer}\nb\t[]\nc\t[]\n")


def test_a_task_may_keep_offsets_past_the_text(here):
    assert marked({"a": [[8, 14]], "b": [], "c": []}, format={"invalid": "miss"}).score == pytest.approx(
        (2 / 3 + 1) / 3
    )


def test_a_kit_keeps_every_character_of_a_text_with_spans(here):
    sharedtask.init_task("toy", write("gold.csv", SPANS + 'd,five,"[1, 2, 3]"\n'), kind="spans")
    sharedtask.export_kit("toy", "kit")
    assert sharedtask.load_split("kit").texts[0] == " \U0001f600 one\r\ntwo"


SOFT = "id,text,yes,no\na,first one,0.8,0.2\nb,second one,0.4,0.6\nc,third one,0,1\n"


def softly(run):
    return scored(task_of("soft", "manhattan", labels=["yes", "no"]), SOFT, run)


@pytest.mark.parametrize(
    "run",
    [
        "id,yes,no\na,0.7,0.3\nb,0.4,0.6\nc,0.2,0.8\n",
        "ID;No;Yes\na;0,3;0,7\nb;0,6;0,4\nc;0,8;0,2\n",
        "id,label,prob_no,prob_yes\nc,no,0.8,0.2\na,yes,0.3,0.7\nb,no,0.6,0.4\n",
        "a,[0.7, 0.3]\nb,[0.4, 0.6]\nc,[0.2, 0.8]\n",
        pd.DataFrame([[0.7, 0.3], [0.4, 0.6], [0.2, 0.8]], list("abc")).to_json(),
        "a 0.7 0.3\nb 0.4 0.6\nc 0.2 0.8\n",
        "id,label\na,\"[0.7, 0.3]\"\nb,[0.4 0.6]\nc,\"{'no': 0.8, 'yes': 0.2}\"\n",
        json.dumps({"a": {"no": 0.3, "yes": 0.7}, "b": {"no": 0.6, "yes": 0.4}, "c": {"no": 0.8, "yes": 0.2}}),
        pd.DataFrame([[0.7, 0.3], [0.4, 0.6], [0.2, 0.8]], pd.Index(list("abc"), name="id")),
    ],
    ids=lambda _: "",
)
def test_probabilities_in_any_form(here, run):
    assert softly(run).score == pytest.approx(0.2)


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("0.7,0.7", "line 3: 1 row with probabilities that do not sum to 1"),
        ("nan,0.6", "line 3: 1 row with a probability that is blank, NaN or infinite"),
        (",0.6", "blank, NaN or infinite"),
        ("-1.5,2.5", "not logits"),
        ("high,low", "without a probability for each label"),
    ],
)
def test_bad_probabilities(here, row, words):
    assert words in refusal(softly, f"id,yes,no\na,0.7,0.3\nb,{row}\nc,0.2,0.8\n")


def test_a_sum_above_one_gains_nothing(here):
    task = task_of("soft", "cross_entropy", labels=["yes", "no"])
    fair, padded = (scored(task, SOFT, dict.fromkeys("abc", [share, share])) for share in (0.5, 0.505))  # noqa: RUF024
    assert padded.score == pytest.approx(fair.score)


def test_init_recognises_columns_of_probabilities(here):
    sharedtask.init_task("toy", write("gold.csv", SOFT.replace("yes,no", "p_yes,p_no")))
    assert (sharedtask.load_task("toy").kind, sharedtask.load_task("toy").labels) == ("soft", ("yes", "no"))
    sharedtask.pack("toy", {"a": [0.7, 0.3], "b": [0.4, 0.6], "c": [0.2, 0.8]}, "run.csv")
    assert sharedtask.score("toy", "run.csv", metric="manhattan").score == pytest.approx(0.2)


QRELS = "q1 0 a 1\nq1 0 b 0\nq2 0 a 0\nq2 0 c 2\n"
LISTED = "query,id,relevance\nq1,a,1\nq1,b,0\nq2,a,0\nq2,c,2\n"


def ranked(run, gold=LISTED, **keys):
    return scored(task_of("ranking", "mrr", **keys), gold, run)


@pytest.mark.parametrize("gold", [QRELS, LISTED])
@pytest.mark.parametrize(
    "run",
    [
        "q1 Q0 b 1 2.5 mine\nq1 Q0 a 2 1 mine\nq2\tQ0\tc 1 -1 mine\nq2 Q0 a 2 -3 mine\n",
        "qid,docno,rank,score\nq2,a,1,0.1\nq1,b,2,0.5\n\nq2,c,2,0.2\nq1,a,1,0.5\n",
        "query\tid\trank\nq1\ta\t2\nq1\tb\t1\nq2\tc\t1\nq2\ta\t2\n",
        "q1 b 1 0.5\nq1 a 2 0.3\nq2 c 1 0.5\nq2 a 2 0.3\n",
        "qid,docid,docno,score,query\nq1,7,a,1,green tea\nq1,8,b,2,green tea\nq2,7,a,1,old map\nq2,9,c,2,old map\n",
        "q1;a;0,1\nq1;b;0,2\nq2;a;0,1\nq2;c;0,2\n",
        json.dumps({"q1": {"a": 1, "b": 2}, "q2": {"c": 2, "a": 1}}),
        lines([{"id": "q1", "ranking": ["b", "a"]}, {"id": "q2", "ranking": ["c", "a"]}]),
        pd.DataFrame({"query_id": ["q1", "q1", "q2", "q2"], "doc_id": list("abac"), "score": [1, 2, 1, 2]}),
    ],
    ids=lambda _: "",
)
def test_rankings_in_any_form(here, gold, run):
    assert ranked(run, gold).score == 0.75


@pytest.mark.parametrize(
    ("run", "words"),
    [
        ("q1,a,0.1\nq1,b,NaN\nq2,a,0.1\nq2,c,0.2\n", "line 2: 1 row with a score that is blank, NaN"),
        (
            "q1,a,0.1\nq1,b,0.2\nq2,a,0.1\nq2,c,0.2\nq1,a,0.3\n",
            "lines 1, 5: 2 rows with a candidate that its query has twice",
        ),
        ("q1,a,0.1\nq2,a,0.1\nq2,c,0.2\n", "without all of its query's candidates: 'b'"),
        ("q1,a,0.1\nq1,b,0.2\nq2,a,0.1\nq2,c,0.2\nq2,z,0.3\n", "a candidate that its query does not have: 'z'"),
        ("q1,a,0.1\nq1,b,0.2\n", "1 id of the 2 missing: 'q2'"),
        ("q1,b,1\nq1,a,2\nq2,c,1\nq2,a,2\n", "could be a rank or a score"),
        ("q1,b,1.5,0.5\nq1,a,2,0.3\nq2,c,1,0.5\nq2,a,2,0.3\n", "2 columns could each be the score"),
        ("query,id,label,bm25\nq1,a,1,0.1\nq1,b,0,0.2\nq2,a,0,0.1\nq2,c,2,0.2\n", "'label', 'bm25'"),
        ("q1 Q0 a 9.5 1 x\nq1 Q0 b 3.5 2 x\nq2 Q0 a 9.5 1 x\nq2 Q0 c 1.5 2 x\n", "changed places"),
        ("query,id,label,score\nq1,a,1,0.1\nq1,b,0,0.2\nq2,a,0,0.1\nq2,c,2,0.2\n", "2 columns could each be the score"),
    ],
    ids=lambda _: "",
)
def test_bad_rankings(here, run, words):
    assert words in refusal(ranked, run)


def test_a_trec_run_may_have_what_nobody_judged_and_its_kit_names_no_document(here):
    sharedtask.init_task(
        "toy",
        write("qrels.txt", QRELS.replace(" a ", " secret ")),
        texts=write("topics.tsv", "q1\tgreen tea\nq2\twide river\nq3\told map\n"),
        metric="mrr",
    )
    run = write("run.txt", "q1 Q0 z 1 2 x\nq1 Q0 secret 2 1 x\nq2 Q0 c 1 1 x\nq3 Q0 c 1 1 x\n")
    assert sharedtask.score("toy", run).score == 0.75
    sharedtask.export_kit("toy", "kit")
    assert b"secret" not in b"".join(files_in("kit").values())
    assert sharedtask.load_split("kit").texts == ["green tea", "wide river"]
    sharedtask.pack("kit", run, "packed.zip")
    assert sharedtask.score("toy", "packed.zip").score == 0.75


def test_a_missing_item_is_empty_only_where_the_task_says_so(here):
    task = task_of("ranking", "mrr", format={"missing": "empty"})
    result = scored(task, QRELS, "q2 Q0 c 1 1 x\n")
    assert (result.score, "missing:empty" in result.signature) == (0.5, True)
    sharedtask.pack(task, "run.txt", "packed.zip", gold="gold.txt")
    assert sharedtask.score(task, "packed.zip", gold="gold.txt").score == 0.5


AWKWARD = ["label", "", '"One, two', "# three\tfour", '{"id": 1}', "a\N{LINE SEPARATOR}b", "[1]"]


def test_lines_are_never_sniffed(here):
    task = task_of("text", "exact_match")
    for start in range(len(AWKWARD)):
        gold = [*AWKWARD[start:], *AWKWARD[:start], "last"]
        result = scored(task, "\n".join(gold) + "\n", "\r\n".join([*gold[:-1], "wrong"]))
        assert (result.items, result.score) == (8, 7 / 8)
    assert "has 7 rows, and the gold.txt split has 8" in refusal(
        scored, task, "\n".join(gold), "\n".join(filter(None, gold))
    )


@pytest.mark.parametrize(
    ("name", "gold"),
    [
        ("gold.csv", 'id,question,ref1,ref2\na,Where?,"here, now",there\nb,Who?,me,\n'),
        ("gold.jsonl", lines([{"id": "a", "answers": ["here, now", "there"]}, {"id": "b", "answers": "me"}])),
        (
            "gold.jsonl",
            lines([{"id": "a", "answers": {"text": ["there", "here, now"]}}, {"id": "b", "answers": {"text": ["me"]}}]),
        ),
        ("gold.json", json.dumps({"a": ["here, now", "there"], "b": ["me"]})),
    ],
)
@pytest.mark.parametrize(
    "run", ['id,answer\nb,"you,\nb,me"\na,"here, now"\n', json.dumps({"a": "there", "b": '["me"]'})]
)
def test_tables_of_strings(here, name, gold, run):
    assert scored(task_of("text", "exact_match", format={"id": "id"}), gold, run, name).score == 0.5


@pytest.mark.parametrize(
    ("run", "words"),
    [
        ("id,answer\na,here, now\nb,me\n", "line 2: 1 row with more than 2 fields"),
        ('id,answer\na,"x\nb,y"\n', "line 2: a quote mark could open"),
        (lines({"id": key, "text": "x", "score": 0.7} for key in "ab"), "has no column of answers"),
        ("id,answer\na,['x']\nb,['y']\n", "could be a list"),
        ("id,answer\na\nb,me\n", "line 2: 1 row with fewer than 2 fields"),
        (lines([{"id": "a", "answer": None}, {"id": "b", "answer": ["me", "you"]}]), "2 rows without one string"),
    ],
)
def test_bad_strings(here, run, words):
    assert words in refusal(scored, task_of("text", "exact_match", format={"id": "id"}), "id,answer\na,x\nb,y\n", run)


def test_lines_that_are_out_of_step_are_pointed_out(here):
    gold = [f"item{number} word{number}" for number in range(60)]
    result = scored(task_of("text", "token_f1"), "\n".join(gold), "\n".join([*gold[:20], "", *gold[20:-1]]))
    assert [note.code for note in result.notes] == ["shifted-lines"]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"kind": "multiclass", "labels": [1, 2, 5], "metric": "mae"}, "values or by their positions"),
        ({"kind": "multiclass", "labels": ["a", "b"], "metric": "hierarchical_f1"}, "needs the key hierarchy"),
        ({"kind": "multiclass", "hierarchy": {"a": ["b"], "b": ["a"]}, "metric": "icm"}, "has a cycle"),
        (
            {"kind": "multiclass", "labels": ["direct", "b"], "hierarchy": {"b": ["Direct"]}, "metric": "icm"},
            "Did you mean 'direct'?",
        ),
        ({"kind": "tagging", "labels": ["O", "B-X"], "metric": "micro_f1"}, "types of entity alone"),
        ({"kind": "spans", "metric": "micro_f1"}, "needs the key labels"),
        ({"kind": "spans", "metric": "char_f1", "scoring": {"ties": "trec"}}, "scoring.ties is not for a spans task"),
        ({"kind": "ranking", "metric": "map@0"}, "Did you mean 'map'?"),
        ({"kind": "soft", "labels": ["a", "b"], "metric": "bleu"}, "cannot be 'bleu' in a soft task"),
        ({"kind": "text", "metric": "token_f1", "format": {"type": "conll"}}, "cannot be 'conll' in a text task"),
    ],
)
def test_bad_task_files(keys, words):
    assert words in refusal(task_from, {"name": "toy", **keys})


def test_init_does_not_take_the_alphabet_for_a_scale(here):
    gold = write("gold.csv", "id,label\na,low\nb,high\nc,middle\n")
    assert "needs the labels in order" in refusal(sharedtask.init_task, "toy", gold, metric="qwk", kind="multiclass")
    sharedtask.init_task("toy", gold, metric="mae", labels=["low", "middle", "high"])
    assert sharedtask.score("toy", dict.fromkeys("abc", "low")).score == 1
    sharedtask.init_task("other", gold)
    assert "remove ordered = false" in refusal(sharedtask.score, "other", dict.fromkeys("abc", "low"), metric="qwk")


def test_a_run_in_the_golds_columns_is_read_by_the_golds_tags(here):
    gold = "doc1\tAda\tB-PER\tO\ndoc1\tran\tO\tO\n\ndoc1\tLake\tB-ORG\tB-PER\ndoc1\tClub\tI-ORG\tO\n"
    sharedtask.init_task("toy", write("gold.tsv", gold), label_column="column3", metric="macro_f1")
    assert sharedtask.load_split("toy").texts == ["Ada ran", "Lake Club"]
    assert sharedtask.score("toy", write("run.tsv", gold.replace("Ada\tB-PER", "Ada\tO"))).score == 0.5


def test_no_kit_lists_candidates_that_are_nearly_all_relevant(here):
    rows = "".join(f"q{number},secret{number},1\n" for number in range(20)) + "q0,other,0\n"
    for number, header in enumerate(["query-id,corpus-id,score", "qid,docid,relevance"]):
        sharedtask.init_task(f"toy{number}", write("gold.csv", f"{header}\n{rows}"))
        sharedtask.export_kit(f"toy{number}", f"kit{number}")
        assert b"secret" not in b"".join(files_in(f"kit{number}").values())
    write("toy1/task.toml", Path("toy1/task.toml").read_text() + '[scoring]\ncandidates = "listed"\n')
    assert "list no candidate that is not relevant" in refusal(sharedtask.export_kit, "toy1")


def test_ranks_that_contradict_the_scores_are_pointed_out(here):
    result = ranked("q1 Q0 11.0 1 0.1 x\nq1 Q0 12.0 2 0.9 x\nq2 Q0 13.0 1 0.1 x\n", "q1 0 11 1\nq1 0 12 0\nq2 0 13 1\n")
    assert result.score == 0.75
    assert "its ranks contradict its scores" in result.notes[0]


def test_init_sorts_soft_labels_that_are_numbers_and_sees_that_sums_are_free(here):
    gold = {f"i{number}": {"soft_label": {"-1": 0.9, "-2": number / 10, "0": 0.5}} for number in range(6)}
    sharedtask.init_task("toy", write("gold.json", json.dumps(gold)), kind="soft")
    assert sharedtask.score("toy", {f"i{number}": [number / 10, 0.9, 0.5] for number in range(6)}).score == 0


@pytest.mark.parametrize("line", ["{0}\t{1}", "{0},{1}", '"{1}"', '[{{"summary_text": "{1}"}}]'])
def test_a_table_is_not_scored_as_lines(here, line):
    gold = [f"tea, and {word}" for word in ("bread", "music", "maps")]
    run = "\n".join(line.format(*row) for row in enumerate(gold))
    assert "every answer" in refusal(scored, task_of("text", "bleu"), "\n".join(gold), run)


def test_strings_as_programs_write_them(here):
    task = task_of(
        "text", "exact_match", format={"id": "id", "missing": "empty", "type": "json-by-id", "label": "answers"}
    )
    gold = 'id,answers\na,"""x"\nb,"y"""\n'
    squad = lines(
        {"id": key, "prediction_text": text, "no_answer_probability": 0} for key, text in [("a", '"x'), ("b", 'y"')]
    )
    for run in ['id\tanswer\na\t"x\nb\ty"\n', squad, {"a": [{"summary_text": '"x'}], "b": ['y"']}]:
        assert scored(task, gold, run).score == 1
    sharedtask.pack(task, {"a": '"x'}, "packed.zip", gold="gold.txt")
    assert sharedtask.score(task, "packed.zip", gold="gold.txt").score == 0.5
    assert "has a line break" in refusal(
        sharedtask.pack, task_of("text", "bleu"), ["a-\nb", "c"], gold=write("two.txt", "a\nb\n")
    )


@pytest.mark.parametrize("leaking", ["text", "id"])
def test_no_kit_has_the_answers_in_its_texts_or_ids(here, leaking):
    records = [{"id": f"s{number}", "text": "A long day.", "summary": f"tea at {number} sharp"} for number in range(9)]
    for record in records:
        record[leaking] += " " + record["summary"]
    sharedtask.init_task("toy", write("gold.jsonl", lines(records)), kind="text", id_column="id")
    assert "answers" in refusal(sharedtask.export_kit, "toy")
