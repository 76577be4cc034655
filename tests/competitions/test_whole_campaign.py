"""From one gold file to the paper, on the command line alone."""

import json
import re
import shlex
import shutil
import subprocess
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from sharedtask.core.files import zipped
from tests.competitions.campaign import answers, append, expected, gold_of, save
from tests.making import files_in, write
from tests.organising.worker import run_scorer

LANGUAGES = ["en", "hi", "mr"]
PHASES = """
[[phases]]
name = "Development"
split = "dev"
start = 2020-02-01
end = 2020-02-28
timezone = "AoE"

[[phases]]
name = "Evaluation"
start = 2020-03-01
end = 2020-03-31
timezone = "AoE"
"""
COMMANDS = """
init c --gold gold.csv
check --task c
export kit --task c -o kit
export codabench --task c -o bundle.zip
pack --task kit runs/birch -o upload.zip
leaderboard --task c runs -o interim --resamples 199
leaderboard --task c runs -o before --resamples 199 --final
leaderboard --task c runs -o final --resamples 199 --final --gold corrected.csv --paper paper
diff before final
"""


def site_scores(site, team):
    results = {path.parent.name: json.loads(path.read_text()) for path in Path(site).glob("*/results.json")}
    return {name: row["score"] for name, board in results.items() for row in board["rows"] if row["team"] == team}


def test_three_subtasks_in_three_languages_over_two_phases(here, cli):
    gold = gold_of(2400, lang=LANGUAGES, split=["train", "dev", "test", "test"], part=["public", "private"])
    gold.loc[gold.split != "test", "part"] = ""
    test = gold[gold.split == "test"]
    runs = {"aurora": answers(test, 0.8, 1), "birch": answers(test, 0.5, 2), "comet": answers(test, 0.3, 3)}
    save("gold.csv", gold)
    save("runs/aurora/everything.csv", runs["aurora"])
    save("runs/aurora/development.csv", answers(gold[gold.split == "dev"]))
    for language in LANGUAGES:
        save(f"runs/birch/{language}.csv", runs["birch"][test.lang == language])
    only_a = runs["comet"][["id", "task_a"]].to_csv(index=False).encode()
    write("runs/comet.zip", zipped({"run1.csv": only_a}))
    sent = [(name, name.split("/")[0].removesuffix(".zip")) for name in files_in("runs")]
    days = ["2020-02-10" if "development" in name else "2020-03-10" for name, _ in sent]
    write(
        "runs/manifest.csv",
        [("file", "team", "submitted"), *((*run, day) for run, day in zip(sent, days, strict=True))],
    )
    corrected = gold.copy()
    mistaken = test.index[(test.task_a == "YES") & (test.part == "private")][:30]
    corrected.loc[mistaken, ["task_a", "task_b", "task_c"]] = ["NO", "NULL", "NULL"]
    save("corrected.csv", corrected)
    withdrawn = test.id[-40:]

    printed = []
    for command in COMMANDS.strip().splitlines():
        if "corrected.csv" in command:
            write("c/withdrawn.txt", "\n".join(withdrawn))
        done = cli(*shlex.split(command))
        assert done.exit_code == 0, (command, done.output)
        printed.append(done.stdout)
        if command.startswith("init"):
            append("c/competition.toml", PHASES)
    assert len(printed) <= 10

    for name, content in files_in("kit").items():
        if name.endswith("test.csv"):
            assert list(pd.read_csv(f"kit/{name}")) == ["id", "text"]
            assert content == Path(f"kit/{name[:2]}-a/test.csv").read_bytes()

    public = test[test.part == "public"]
    zipfile.ZipFile("bundle.zip").extractall("bundle")
    assert run_scorer(Path("upload.zip").read_bytes(), stage=1).scores == expected(public, runs["birch"])
    assert site_scores("interim", "aurora") == expected(public, runs["aurora"])
    assert site_scores("before", "aurora") == expected(test[test.part == "private"], runs["aurora"])

    counted = corrected[(corrected.part == "private") & ~corrected.id.isin(withdrawn)]
    for team in ("aurora", "birch"):
        assert site_scores("final", team) == expected(counted, runs[team])
    assert sorted(site_scores("final", "comet")) == ["en-a", "hi-a", "mr-a"]
    assert json.loads(Path("final/en-a/results.json").read_text())["excluded"] == []
    methods = Path("final/en-b/methods.md").read_text()
    assert "withdrawn" in methods and "YES" in methods

    overall = site_scores("final", "aurora")["overall"]
    for text in (printed[-1], *(Path(file).read_text() for file in ("paper/overview.md", "final/index.html"))):
        assert f"{overall:.4f}" in text
    source = Path("paper/overview.tex").read_text()
    inputs = re.findall(r"\\input\{(.+?)(?:\.tex)?\}", source)
    assert f"{overall:.4f}" in "".join(Path(f"paper/{name}.tex").read_text() for name in inputs)
    assert len(list(Path("paper/figures").glob("*.pdf"))) == 9
    if shutil.which("pdflatex") is None:
        pytest.skip("all but compiling the paper has passed, which needs pdflatex")
    compiling = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "overview"]
    compiled = subprocess.run(compiling, cwd="paper", capture_output=True, text=True, errors="replace")
    assert compiled.returncode == 0, compiled.stdout[-2000:]
    assert "Overfull" not in compiled.stdout
