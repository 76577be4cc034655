"""Time and peak memory of the other kinds on real campaigns, beside their fields' tools, and at ten times the size.

python -m benchmarks.kinds CORPORA [--only TEXT]
"""

import argparse
import csv
import json
import random
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from tabulate import tabulate

from benchmarks.run import CLI, HERE, Cost, api_seconds, once, peers_text, side_by_side
from sharedtask.core.files import write_files

PEER = [sys.executable, str(HERE / "kind_peers.py")]
HEADER = ("Verb", "Input", "Command, s", "Peak, MB", "API, s", "Peers")
WNUT_TYPES = ["corporation", "creative-work", "group", "location", "person", "product"]


class Campaign(NamedTuple):
    """A task file without its split, its files, and the peers of `score` and of a board."""

    task: str
    gold_name: str
    gold: str
    runs: list[str]
    scorer: str = ""
    tester: str = ""


def read(file: Path) -> str:
    return file.read_text(encoding="utf-8")


def in_folder(folder: Path, pattern: str = "*") -> list[str]:
    return [read(file) for file in sorted(folder.glob(pattern))]


def wnut(corpora: Path, times: int) -> Campaign:
    texts = [read(corpora / "wnut17/gold/emerging.test.annotated"), *in_folder(corpora / "wnut17/runs")]
    gold, *runs = [(text.strip() + "\n\n") * times for text in texts]
    return Campaign(
        f'kind = "tagging"\nlabels = {WNUT_TYPES}\nmetric = "micro_f1"',
        "gold.conll",
        gold,
        runs,
        "seqeval",
        "permutations",
    )


def toxic_spans(corpora: Path, times: int) -> Campaign:
    header, rows = read(corpora / "toxic-spans2021/gold/tsd_test.csv").split("\n", 1)
    runs = []
    for text in in_folder(corpora / "toxic-spans2021/runs"):
        answers = [line.split("\t")[1] for line in text.splitlines()] * times
        runs.append("".join(f"{row}\t{answer}\n" for row, answer in enumerate(answers)))
    task = 'kind = "spans"\nmetric = "char_f1"\nformat.align = "position"'
    return Campaign(task, "gold.csv", f"{header}\n{rows * times}", runs, tester="permutations")


def cqa(corpora: Path, times: int) -> Campaign:
    """In TREC's forms, which both tools read."""

    def rewritten(text: str, line: Callable[[list[str]], str]) -> str:
        rows = [row.split() for row in text.splitlines()]
        return "".join(f"{copy}{row[0]} {line(row)}\n" for copy in range(times) for row in rows)

    gold = rewritten(
        read(corpora / "semeval2016-cqa/gold/subtaskA.relevancy"), lambda row: f"0 {row[1]} {int(row[4] == 'true')}"
    )
    runs = [
        rewritten(text, lambda row: f"Q0 {row[1]} 0 {row[3]} run")
        for text in in_folder(corpora / "semeval2016-cqa/runs/A")
    ]
    return Campaign('kind = "ranking"\nmetric = "map"', "gold.qrels", gold, runs, "ir_measures", "permutations")


def trec(corpora: Path, times: int) -> Campaign:
    """Made up, in the usual size of a TREC track: 50 queries with 1,000 documents each."""
    draw = random.Random(times)
    queries = range(50 * times)
    gold = "".join(f"{query} 0 doc{doc} {int(draw.random() < 0.1)}\n" for query in queries for doc in range(0, 3000, 5))
    run = "".join(
        f"{query} Q0 doc{doc} 1 {draw.random():.5f} run\n"
        for query in queries
        for doc in draw.sample(range(3000), 1000)
    )
    return Campaign('kind = "ranking"\nmetric = "map"', "gold.qrels", gold, [run], "ir_measures")


def quality_estimation(corpora: Path, times: int) -> Campaign:
    """One language pair, without the lines of metadata."""
    folder = corpora / "wmt22-qe"
    with (folder / "expected.csv").open(encoding="utf-8") as file:
        name = next(row["file"] for row in csv.DictReader(file) if "en-cs" in row["file"])
    scores = [line.split()[-1] for line in read(folder / name).splitlines()[3:] if line.strip()]
    gold = read(next((folder / "gold").rglob("*en-cs*"))).split()
    task = 'kind = "regression"\nmetric = "pearson"\nformat.align = "position"'
    return Campaign(task, "gold.txt", "\n".join(gold * times), ["\n".join(scores * times)], "SciPy")


def lewidi(corpora: Path, times: int) -> Campaign:
    items = list(json.loads(read(corpora / "lewidi2023/gold/MD-Agreement_test.json")).values()) * times
    task = 'kind = "soft"\nlabels = [0, 1]\nmetric = "cross_entropy"\nformat.align = "position"'
    run = read(corpora / "lewidi2023/runs/MD-Agreement_results.tsv")
    return Campaign(task, "gold.json", json.dumps(dict(enumerate(items, 1))), [run * times])


def wmt(corpora: Path, times: int) -> Campaign:
    gold = read(corpora / "wmt22-mt/gold/generaltest2022.cs-en.ref.B.en")
    runs = [text * times for text in in_folder(corpora / "wmt22-mt/runs", "*cs-en*")]
    return Campaign('kind = "text"\nmetric = "bleu"', "gold.txt", gold * times, runs, "sacrebleu", "sacrebleu")


CAMPAIGNS = {
    "WNUT 2017": wnut,
    "Toxic Spans": toxic_spans,
    "CQA, subtask A": cqa,
    "TREC-sized, made up": trec,
    "WMT22 QE, en-cs": quality_estimation,
    "LeWiDi, MD-Agreement": lewidi,
    "WMT22 cs-en, BLEU": wmt,
}


def written(campaign: Campaign, folder: Path) -> list[str]:
    """Write the campaign's files, and return the paths of its runs."""
    runs = {f"runs/team{number:02}.txt": text for number, text in enumerate(campaign.runs)}
    task = f'name = "bench"\n{campaign.task}\nsplits.test.file = "{campaign.gold_name}"\n'
    files = {"task.toml": task, campaign.gold_name: campaign.gold, **runs}
    write_files({folder / name: text.encode() for name, text in files.items()})
    return list(runs)


def score_row(campaign: Campaign, folder: Path, run: str) -> list[object]:
    commands = [[*CLI, "score", "-t", "task.toml", run]]
    if campaign.scorer == "sacrebleu":
        commands.append([sys.executable, "-m", "sacrebleu", campaign.gold_name, "-i", run, "--confidence"])
    elif campaign.scorer:
        commands.append([*PEER, campaign.scorer, campaign.gold_name, run])
    ours, *theirs = side_by_side(commands, folder)
    peers = peers_text(dict(zip([campaign.scorer], theirs, strict=False)), ours)
    return [*ours, api_seconds(f"score('task.toml', '{run}')", folder), peers]


def board_row(campaign: Campaign, folder: Path, runs: list[str], *, with_peers: bool) -> list[object]:
    [ours] = side_by_side([[*CLI, "leaderboard", "-t", "task.toml", "runs", "-o", "site", "--final"]], folder)
    peers = {}
    if with_peers and campaign.tester == "sacrebleu":  # It tests the first run against each of the others.
        cost = once([sys.executable, "-m", "sacrebleu", campaign.gold_name, "-i", *runs, "--paired-ar"], folder)
        peers["sacrebleu"] = Cost(cost.seconds * len(runs) / 2, cost.megabytes)
    elif with_peers:
        peers["SciPy"] = once([*PEER, campaign.tester, campaign.gold_name, "runs"], folder, reported=True)
    return [
        *ours,
        api_seconds("leaderboard('task.toml', 'runs', output='site', final=True)", folder),
        peers_text(peers, ours),
    ]


def rows_of(name: str, corpora: Path, times: int) -> Iterator[list[object]]:
    campaign = CAMPAIGNS[name](corpora, times)
    title = name if times == 1 else f"{name}, x{times}"
    with tempfile.TemporaryDirectory() as scratch:
        runs = written(campaign, Path(scratch))
        yield ["`score`", title, *score_row(campaign, Path(scratch), runs[0])]
        if campaign.tester:
            row = board_row(campaign, Path(scratch), runs, with_peers=times == 1)
            yield ["`leaderboard`", f"{title}, {len(runs)} runs", *row]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--only", default="")
    options = parser.parse_args()
    rows = []
    for name in CAMPAIGNS:
        for times in (1, 10) if options.only in name else ():
            for row in rows_of(name, options.corpora, times):
                print(*row, file=sys.stderr)
                rows.append(row)
    print(
        tabulate(
            sorted(rows, key=lambda row: row[0], reverse=True),
            HEADER,
            "github",
            floatfmt=("", "", ".2f", ".0f", ".3f", ""),
        )
    )


if __name__ == "__main__":
    main()
