"""A synthetic campaign: subtask b applies under a's label YES, and c under b's label NEAR."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

import sharedtask
from tests.making import write

LABELS = {"a": ["YES", "NO"], "b": ["NEAR", "FAR"], "c": ["RED", "GREEN", "BLUE"]}
WORDS = ["river", "stone", "cloud", "garden", "table", "window", "bread", "music", "train", "paper", "light", "forest"]


def gold_of(items=240, seed=0, **more):
    """Each of `more` is a column that takes these values at random."""
    generator = np.random.default_rng(seed)
    a = generator.choice(LABELS["a"], items, p=[0.7, 0.3])
    b = np.where(a == "YES", generator.choice(LABELS["b"], items, p=[0.7, 0.3]), "NULL")
    c = np.where(b == "NEAR", generator.choice(LABELS["c"], items), "NULL")
    ids = [f"p{number}" for number in generator.choice(10**8, items, replace=False)]
    texts = [" ".join(generator.choice(WORDS, 9)) for _ in range(items)]
    others = {name: generator.choice(values, items) for name, values in more.items()}
    return pd.DataFrame({"id": ids, "text": texts, **others, "task_a": a, "task_b": b, "task_c": c})


def answers(gold, skill=0.6, seed=1):
    generator = np.random.default_rng(seed)
    run = gold[["id"]].copy()
    for name, labels in LABELS.items():
        own = gold[f"task_{name}"]
        is_right = own.isin(labels) & (generator.random(len(gold)) < skill)
        run[f"task_{name}"] = np.where(is_right, own, generator.choice(labels, len(gold)))
    return run


def save(path, frame):
    return write(path, frame.to_csv(index=False))


def oracle(gold, run, subtask):
    """scikit-learn's macro-F1 on those of the gold's rows that the subtask applies to."""
    column = f"task_{subtask}"
    scored = gold[gold[column].isin(LABELS[subtask])]
    return f1_score(scored[column], run.loc[scored.index, column], labels=LABELS[subtask], average="macro")


def expected(gold, run):
    """The score on each task of a competition that `init` drafts, and overall."""
    by_language = {"": gold}
    if "lang" in gold:
        by_language = {f"{language}-": own for language, own in gold.groupby("lang")}
    scores = {start + name: oracle(own, run, name) for start, own in by_language.items() for name in LABELS}
    return pytest.approx(scores | {"overall": np.mean(list(scores.values()))})


def started(gold, **options):
    """Draft the competition c, and return a run for it."""
    sharedtask.init_task("c", save("gold.csv", gold), **options)
    return answers(gold)


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new, 1))


def prepend(path, keys):
    write(path, keys + "\n" + Path(path).read_text())


def append(path, tables):
    write(path, Path(path).read_text() + "\n" + tables)


def boards(runs="runs", task="c", **options):
    ranked = sharedtask.leaderboards(task, runs, **{"resamples": 199, "final": True} | options)
    return {board.task.name: board for board in ranked}


def scores(team="aurora", **options):
    return {name: row.score for name, board in boards(**options).items() for row in board.rows if row.team == team}
