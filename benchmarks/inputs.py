"""Synthetic campaigns of any shape."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from sharedtask.core.files import zipped

WORDS = ["river", "garden", "small", "quiet", "morning", "paper", "yellow", "window", "seven", "often", "bread", "tea"]


@dataclass(frozen=True)
class Shape:
    """`form` is the runs' file type. With `numeric`, ids and labels are whole numbers, which pandas reads fastest."""

    items: int
    labels: int = 2
    runs: int = 1
    multilabel: bool = False
    group_size: int = 0
    words: int = 0
    form: str = "csv"
    numeric: bool = False

    def __str__(self) -> str:
        traits = [f"{self.runs} runs" * (self.runs > 1), f"{self.items:,} items", f"{self.labels} labels"]
        traits += ["multi-label" * self.multilabel, "groups" * bool(self.group_size), "numeric" * self.numeric]
        traits += [f"{self.words}-word texts" * bool(self.words), self.form * (self.form != "csv")]
        return ", ".join(filter(None, traits))


def write_campaign(shape: Shape, folder: Path, seed: int) -> None:
    """task.toml, gold.csv, train.csv if there are texts, and runs/ with each run's rows shuffled."""
    generator = np.random.default_rng(seed)
    names = np.array([str(n) if shape.numeric else f"class_{n}" for n in range(shape.labels)])
    prior = generator.dirichlet(np.full(shape.labels, 4.0))

    def labels() -> np.ndarray:
        if shape.multilabel:
            return generator.random((shape.items, shape.labels)) < 2 * prior
        return generator.choice(shape.labels, shape.items, p=prior)

    def frame(codes: np.ndarray) -> pd.DataFrame:
        values = dict(zip(names, codes.T.astype(int), strict=True)) if shape.multilabel else {"label": names[codes]}
        return pd.DataFrame(items | values)

    ids = generator.permutation(shape.items)
    items = {"id": ids if shape.numeric else np.char.add("t", (10**17 + ids * 7919).astype(str))}
    gold = labels()
    if shape.words:
        drawn = generator.choice(WORDS, (shape.items, shape.words)).tolist()
        items["text"] = [f"{n}, {' '.join(words)}" for n, words in enumerate(drawn)]
    (folder / "runs").mkdir(parents=True)
    groups = {"thread": np.arange(shape.items) // shape.group_size} if shape.group_size else {}
    frame(gold).assign(**groups).to_csv(folder / "gold.csv", index=False)
    if shape.words:
        frame(labels()).assign(id=np.arange(shape.items), text=[f"train {text}" for text in items["text"]]).to_csv(
            folder / "train.csv", index=False
        )
    for number in range(shape.runs):
        knows = generator.random(shape.items) < generator.uniform(0.4, 0.7)
        run = frame(np.where(knows[:, None] if shape.multilabel else knows, gold, labels()))
        _save(run.sample(frac=1, random_state=generator), folder / "runs" / f"run{number}.{shape.form}")
    kind = "multilabel" if shape.multilabel else "multiclass"
    lines = ['name = "bench"', f'kind = "{kind}"', f"labels = {json.dumps(names.tolist())}", 'metric = "macro_f1"']
    lines += ['splits.train.file = "train.csv"'] * bool(shape.words)
    lines += ['splits.test.file = "gold.csv"', 'splits.test.group = "thread"' * bool(groups)]
    (folder / "task.toml").write_text("\n".join(lines))


def _save(run: pd.DataFrame, path: Path) -> None:
    if path.suffix == ".xlsx":
        run.to_excel(path, index=False)
    elif path.suffix == ".jsonl":
        run.to_json(path, orient="records", lines=True)
    else:
        content = run.to_csv(index=False).encode()
        path.write_bytes(zipped({"run.csv": content}) if path.suffix == ".zip" else content)
