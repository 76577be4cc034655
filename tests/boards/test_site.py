"""What the site holds, what it must not, and how it is written."""

import csv
import shutil
import subprocess
from pathlib import Path

import pytest

import sharedtask
from sharedtask.evaluator.reports import page
from tests.making import by_id, campaign, noisy, read_rows, refusal, task_file, task_of, write

HOSTILE = [
    "<script>alert(1)</script>", '"><img src=x onerror=alert(1)>', "=cmd|' /C calc'!A0", r"\input{x} 100% & $_#^~",
    "[a](http://x.invalid) *b* | `c`", "فريق الأمل", "සිංහල 🙂", "{{ 7*7 }}\x1b[2J\u202e",
]  # fmt: skip
LABELS = ["HOF", "NOT", "NA"]


def hostile_board(**options):
    gold = LABELS * 30
    runs = {name: by_id(noisy(gold, LABELS, 1 - n / 8, n)) for n, name in enumerate(HOSTILE)}
    for n, run in enumerate(runs.values()):
        write(f"runs/{n}&<b>.csv", [("id", "label"), *run.items()])
    manifest = {"file": [f"{n}&<b>.csv" for n in range(len(runs))], "team": HOSTILE}
    return sharedtask.leaderboard(task_of(), "runs", manifest=manifest, gold=by_id(gold), output="site", **options)


def site(folder="site"):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_names_stay_text(here):
    board = hostile_board(figures=True)
    files = site()
    assert b"<script>alert" not in files["index.html"]
    assert b"<img" not in files["index.html"]
    assert "<img" not in board._repr_html_()
    assert "\x1b" not in board.render()
    assert not any(
        cell.startswith(tuple("=+-@")) for row in csv.reader(files["results.csv"].decode().splitlines()) for cell in row
    )
    assert rb"\[a\](http\://x.invalid) \*b\* \| \`c\`" in files["results.md"]
    assert (files["ranking.pdf"][:4], files["significance.png"][1:4]) == (b"%PDF", b"PNG")
    assert [float(row["macro_f1"]) for row in read_rows("site/results.csv")] == board.to_frame()["macro_f1"].tolist()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(here):
    hostile_board()
    write(
        "site/score.tex",
        sharedtask.score(
            task_of(labels=["[a]", "b_%"]), {"i": "[a]", "j": "b_%"}, gold={"i": "[a]", "j": "[a]"}
        ).render("latex"),
    )
    write(
        "site/paper.tex",
        r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{results}\input{methods}\input{score}\end{document}",
    )
    done = subprocess.run(
        ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper"], cwd="site", capture_output=True
    )
    assert done.returncode == 0, done.stdout[-2000:]


def test_no_item_text_id_or_local_path(here):
    files = campaign(here, {"a.csv": 0.9, "b.csv": 0.5})
    write(
        files["gold"],
        [("id", "text", "label"), *((row["id"], "SECRET words", row["label"]) for row in read_rows(files["gold"]))],
    )
    write("runs/bad.csv", "id,label\ni100,SECRET words\n")
    sharedtask.leaderboard(task_of(), **files, output="site", analysis="private")
    assert not any(word in content for content in site().values() for word in [b"SECRET", b"i100", str(here).encode()])
    assert "SECRET" in Path("private/analysis.md").read_text()
    assert "inside the site" in refusal(
        sharedtask.leaderboard, task_of(), **files, output="site", analysis="site/private"
    )


def test_the_private_part_leaves_no_trace_until_it_is_asked_for(here):
    files = campaign(here, {"a/1.csv": 0.9, "a/2.csv": 0.85, "b.csv": 0.5})
    rows, task = read_rows(files["gold"]), task_of(format={"part": "part"})

    def build(private_label, task=task, **options):
        gold = [
            (r["id"], *((r["label"], "public") if n % 2 else (private_label or r["label"], "private")))
            for n, r in enumerate(rows)
        ]
        write(files["gold"], [("id", "label", "part"), *gold])
        return sharedtask.leaderboard(task, **files, output="site", **options)

    final = build(None, part="private", figures=True)
    assert (final.part, set(final.rows[0].parts)) == ("private", {"public", "private"})
    assert b"Public against private" in site()["index.html"]
    assert build(None).part == "public"
    public = site()
    assert "ranking.png" not in public
    build("NA")
    assert site() == public
    assert build(None, task_of(format={"part": "part"}, ended=True)).rows == final.rows
    assert "--part all" in refusal(
        sharedtask.leaderboard, task, files["runs"], gold={r["id"]: r["label"] for r in rows}
    )


def test_a_build_keeps_what_is_not_its_own_and_a_failed_one_changes_nothing(here, monkeypatch):
    files = campaign(here, {"a.csv": 0.9, "b.csv": 0.5})
    write("site/CNAME", "mine")
    write("site/index.html", "my own page")
    assert "not written by an earlier site" in refusal(sharedtask.leaderboard, task_of(), **files, output="site")
    Path("site/index.html").unlink()
    sharedtask.leaderboard(task_of(), **files, output="site")
    before = site()
    assert before["CNAME"] == b"mine"
    assert "no valid run" in refusal(sharedtask.leaderboard, task_of(), files["runs"], gold={"x": "HOF"}, output="site")
    monkeypatch.setattr(page, "render_page", lambda *arguments, **options: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        sharedtask.leaderboard(task_of(), **files, output="site", metric="accuracy")
    assert site() == before


def test_published_rows_are_shown_and_not_tested(here):
    files = campaign(here, {"a.csv": 0.9, "b.csv": 0.3})
    rows = [{"rank": 1, "team": "Old winner", "score": 0.99}, {"rank": 2, "team": "Old second", "score": 0.7}]
    task = task_file("t.toml", splits={"test": {"file": "gold.csv"}}, published={"rows": rows})
    board = sharedtask.leaderboard(task, files["runs"], published=True, output="site")
    assert ([row.place.rank for row in board.rows], len(board.pairs)) == ([2, 3], 1)
    assert [line.split("|")[1].strip() for line in site()["results.md"].decode().splitlines()[2:6]] == [
        "1",
        "(2)",
        "2",
        "(3)",
    ]
    assert site()["index.html"].count(b'<tr class="published">') == 2
    assert "other gold" in refusal(sharedtask.leaderboard, task, **files, published=True)


def test_the_analysis(here):
    gold = ["HOF", "NOT", "NA", "HOF", "NOT"]
    runs = {
        "a": ["HOF", "NOT", "NA", "NOT", "NA"],
        "twin": ["HOF", "NOT", "NA", "NOT", "NA"],
        "c": ["NOT", "NOT", "NOT", "HOF", "NA"],
    }
    sharedtask.leaderboard(
        task_of(metric="accuracy"), {name: by_id(run) for name, run in runs.items()}, gold=by_id(gold), analysis="out"
    )
    assert [(r["id"], r["gold"], r["majority"]) for r in read_rows("out/analysis-hard-items.csv")] == [
        ("i4", "NOT", "NA")
    ]
    assert [(r["run"], r["other run"], r["agreement"]) for r in read_rows("out/analysis-similar-runs.csv")] == [
        ("a", "twin", "1.0")
    ]
    assert [float(r["accuracy"]) for r in read_rows("out/analysis-combinations.csv")] == [0.6, 0.6, 0.8]
    assert [r["accuracy"] for r in read_rows("out/analysis-other-ranks.csv")] == ["1", "1", "3"]


def test_a_page_of_300_runs_is_under_3_mb(here):
    labels = [f"label_{n}" for n in range(20)]
    runs = {f"team_number_{n}": by_id(noisy(labels * 10, labels, n / 300, n)) for n in range(300)}
    sharedtask.leaderboard(task_of(labels=labels), runs, gold=by_id(labels * 10), resamples=99, output="site")
    assert Path("site/index.html").stat().st_size < 3_000_000
