"""Synthetic tasks and runs of any shape."""

import json
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

import sharedtask
from sharedtask.core.files import zipped

WORDS = ["river", "garden", "small", "quiet", "morning", "paper", "yellow", "window", "seven", "often", "bread", "tea"]
FIRST_LONG_ID = 10**17
LONG_ID_STEP = 7919
"""With these, ids look like those of tweets: 18 digits, and not consecutive."""
EVENNESS = 4.0
"""Of the labels' shares, as a Dirichlet's concentration."""
LABELS_PER_ITEM = 2
"""On average, in a multi-label task."""
RUNS_OF_A_TEAM = 3
SUBTASKS = ("a", "b")
SKILLS = (0.4, 0.7)
"""The range of the share of items that a run knows."""


@dataclass(frozen=True)
class Shape:
    """`form` is the runs' file type. With `numeric`, ids and labels are whole numbers, which pandas reads fastest.

    With `tasks` it is a competition, in which `runs` counts the teams. A `wide` run answers every task in one file.
    """

    items: int
    labels: int = 2
    runs: int = 1
    multilabel: bool = False
    group_size: int = 0
    words: int = 0
    form: str = "csv"
    numeric: bool = False
    regression: bool = False
    tasks: int = 0
    wide: bool = False

    def __str__(self) -> str:
        traits = []
        if self.tasks:
            traits.append(f"{self.tasks} tasks x {self.runs} teams x {RUNS_OF_A_TEAM} runs")
        elif self.runs > 1:
            traits.append(f"{self.runs} runs")
        traits.append(f"{self.items:,} items")
        traits.append("regression" if self.regression else f"{self.labels} labels")
        if self.multilabel:
            traits.append("multi-label")
        if self.group_size:
            traits.append("groups")
        if self.numeric:
            traits.append("numeric")
        if self.words:
            traits.append(f"{self.words}-word texts")
        if self.wide:
            traits.append("one file for all tasks")
        if self.form != "csv":
            traits.append(self.form)
        return ", ".join(traits)

    @property
    def label_names(self) -> list[str]:
        """The task's labels."""
        prefix = "" if self.numeric else "class_"
        return [f"{prefix}{number}" for number in range(self.labels)]


def write_inputs(shape: Shape, folder: Path, seed: int) -> None:
    """task.toml, gold.csv, train.csv if there are texts, and runs/ with each run's rows shuffled."""
    generator = np.random.default_rng(seed)
    prior = generator.dirichlet(np.full(shape.labels, EVENNESS))
    if shape.tasks:
        _write_competition(shape, folder, prior, generator)
        return
    items = pd.DataFrame({"id": _ids(shape, generator)})
    gold = _random_labels(shape, prior, generator)
    if shape.words:
        items["text"] = _texts(shape, generator)
    (folder / "runs").mkdir(parents=True)

    test = _labelled(shape, items, gold)
    if shape.group_size:
        test["thread"] = np.arange(shape.items) // shape.group_size
    test.to_csv(folder / "gold.csv", index=False)

    if shape.words:
        training_items = pd.DataFrame({"id": np.arange(shape.items), "text": "train " + items["text"]})
        training = _labelled(shape, training_items, _random_labels(shape, prior, generator))
        training.to_csv(folder / "train.csv", index=False)

    for number in range(shape.runs):
        run = _labelled(shape, items, _partly_right(shape, gold, prior, generator))
        shuffled = run.sample(frac=1, random_state=generator)
        _save(shuffled, folder / "runs" / f"run{number}.{shape.form}")
    (folder / "task.toml").write_text(_task_text(shape))


def _write_competition(shape: Shape, folder: Path, prior: np.ndarray, generator: np.random.Generator) -> None:
    """Two subtasks in each of several languages, from one gold file, with an overall board of them all."""
    languages = ["en", "hi", "mr", "ta", "ur", "si", "de", "es"][: shape.tasks // len(SUBTASKS)]
    whole = replace(shape, items=shape.items * len(languages))
    items = pd.DataFrame({"id": _ids(whole, generator), "lang": np.repeat(languages, shape.items)})
    names = np.array(shape.label_names)
    golds = {f"task_{subtask}": _random_labels(whole, prior, generator) for subtask in SUBTASKS}
    folder.mkdir(parents=True)
    items.assign(**{column: names[gold] for column, gold in golds.items()}).to_csv(folder / "gold.csv", index=False)
    sharedtask.init_task(folder / "bench", folder / "gold.csv")
    for team, number in product(range(shape.runs), range(1, RUNS_OF_A_TEAM + 1)):
        answers = {column: names[_partly_right(whole, gold, prior, generator)] for column, gold in golds.items()}
        run = items.assign(**answers).sample(frac=1, random_state=generator)
        own = folder / "runs" / f"team{team}"
        own.mkdir(parents=True, exist_ok=True)
        if shape.wide:
            _save(run.drop(columns="lang"), own / f"run{number}.csv")
            continue
        for language, subtask in product(languages, SUBTASKS):
            _save(
                run.loc[run["lang"] == language, ["id", f"task_{subtask}"]],
                own / f"{language}-{subtask}_run{number}.csv",
            )


def _ids(shape: Shape, generator: np.random.Generator) -> np.ndarray:
    numbers = generator.permutation(shape.items)
    if shape.numeric:
        return numbers
    long_numbers = FIRST_LONG_ID + numbers * LONG_ID_STEP
    return np.char.add("t", long_numbers.astype(str))


def _texts(shape: Shape, generator: np.random.Generator) -> list[str]:
    """Each has a number, which makes it unique, and a comma, which makes it need quotes."""
    drawn = generator.choice(WORDS, (shape.items, shape.words)).tolist()
    return [f"{number}, {' '.join(words)}" for number, words in enumerate(drawn)]


def _random_labels(shape: Shape, prior: np.ndarray, generator: np.random.Generator) -> np.ndarray:
    """For each item a label's code, a row of flags or a number."""
    if shape.regression:
        return generator.normal(size=shape.items)
    if shape.multilabel:
        return generator.random((shape.items, shape.labels)) < LABELS_PER_ITEM * prior
    return generator.choice(shape.labels, shape.items, p=prior)


def _partly_right(shape: Shape, gold: np.ndarray, prior: np.ndarray, generator: np.random.Generator) -> np.ndarray:
    """A run's labels: the gold where it knows the item, and a guess elsewhere."""
    difficulty = generator.random(shape.items)
    skill = generator.uniform(*SKILLS)
    knows = difficulty < skill
    if shape.multilabel:
        knows = knows[:, None]
    return np.where(knows, gold, _random_labels(shape, prior, generator))


def _labelled(shape: Shape, items: pd.DataFrame, labels: np.ndarray) -> pd.DataFrame:
    """The items with a column of labels, or with a column of flags for each label."""
    if shape.regression:
        return items.assign(label=labels)
    if shape.multilabel:
        flags = dict(zip(shape.label_names, labels.T.astype(int), strict=True))
        return items.assign(**flags)
    return items.assign(label=np.array(shape.label_names)[labels])


def _task_text(shape: Shape) -> str:
    kind = "multilabel" if shape.multilabel else "multiclass"
    lines = ['name = "bench"', f'kind = "{kind}"', f"labels = {json.dumps(shape.label_names)}", 'metric = "macro_f1"']
    if shape.regression:
        lines = ['name = "bench"', 'kind = "regression"', 'metric = "pearson"']
    if shape.words:
        lines.append('splits.train.file = "train.csv"')
    lines.append('splits.test.file = "gold.csv"')
    if shape.group_size:
        lines.append('splits.test.group = "thread"')
    return "\n".join(lines) + "\n"


def _save(run: pd.DataFrame, path: Path) -> None:
    if path.suffix == ".xlsx":
        run.to_excel(path, index=False)
    elif path.suffix == ".jsonl":
        run.to_json(path, orient="records", lines=True)
    else:
        content = run.to_csv(index=False).encode()
        if path.suffix == ".zip":
            content = zipped({"run.csv": content})
        path.write_bytes(content)
