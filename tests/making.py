"""Making tasks, files and runs for tests."""

import csv
import io
import re
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pytest
import tomli_w

import sharedtask
from sharedtask.tasks.taskfile import parse_task

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
CORPORA = {
    "hasoc": "hasoc2021",
    "homomex": "homomex",
    "urduthreat": "urduthreat",
    "hope": "hope",
    "sinhala": "sinhala",
    "semeval2016": "semeval2016-cqa",
    "wnut": "wnut17",
    "toxic": "toxic-spans2021",
    "semeval": "semeval2018-arct",
    "germeval": "germeval2018",
}
FLAG = re.compile(r"(?<![\w-])--[a-z]")
ARGUMENT = re.compile(r"\b[a-z_]+=([ ,.]|True|'|$)|sharedtask\.\w+\(")
BASE = {"name": "toy", "kind": "multiclass", "labels": ["HOF", "NOT", "NA"], "metric": "macro_f1"}


def task_from(keys):
    return sharedtask.load_task(parse_task(tomli_w.dumps(keys), "toy.toml"))


def task_of(**keys):
    return task_from(BASE | keys)


def regression_task(**keys):
    return task_from({"name": "toy", "kind": "regression", "metric": "pearson"} | keys)


def task_file(path, **keys):
    return write(path, tomli_w.dumps(BASE | keys))


def write(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(
        content if isinstance(content, bytes) else (content if isinstance(content, str) else table(content)).encode()
    )
    return path


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def columns(**values):
    return [list(values), *zip(*values.values(), strict=True)]


def read_rows(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def files_in(folder):
    """The content of every file under a folder, by its path from there."""
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def by_id(labels):
    return {f"i{n}": label for n, label in enumerate(labels)}


def noisy(gold, labels, skill, seed):
    generator = np.random.default_rng(seed)
    return np.where(generator.random(len(gold)) < skill, gold, generator.choice(labels, len(gold))).tolist()


def refusal(call, *arguments, **options):
    """The error, as the terminal words it. Python's wording must name no flag, and the terminal's no argument."""
    with pytest.raises(sharedtask.SharedTaskError) as caught:
        call(*arguments, **options)
    message = caught.value.message
    assert not FLAG.search(message), message
    assert not ARGUMENT.search(message.terminal), message.terminal
    return message.terminal


def phase(name, first, last=None, **keys):
    """A phase from one day to another, counted from today."""
    days = {"start": first, "end": last}
    dates = {key: date.today() + timedelta(days=number) for key, number in days.items() if number is not None}
    return {"name": name, "timezone": "UTC", **dates, **keys}


def shuffled_labels(items, labels=("HOF", "NOT"), seed=0):
    return np.random.default_rng(seed).choice(labels, items).tolist()


def run_with(accuracy, gold):
    """The rows of a run that is right on exactly this share of the gold, a dict of HOF and NOT."""
    right = round(accuracy * len(gold))
    other = {"HOF": "NOT", "NOT": "HOF"}
    answers = [(item, label if n < right else other[label]) for n, (item, label) in enumerate(gold.items())]
    return [("id", "label"), *answers]


def standing(board):
    return [(row.team, pytest.approx(row.score)) for row in board.rows]


def campaign(folder, teams, items=120, labels=("HOF", "NOT", "NA")):
    """gold.csv, and runs/FILE for each file and skill in `teams`."""
    gold = np.random.default_rng(99).choice(labels, items).tolist()
    write(folder / "gold.csv", [("id", "label"), *by_id(gold).items()])
    for seed, (file, skill) in enumerate(teams.items()):
        write(folder / "runs" / file, [("id", "label"), *by_id(noisy(gold, labels, skill, seed)).items()])
    return {"runs": folder / "runs", "gold": folder / "gold.csv"}
