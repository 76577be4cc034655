"""Small synthetic tasks and runs. Only `random.Random.random` is drawn from, since Python keeps its sequence stable."""

import csv
import random
from dataclasses import dataclass
from pathlib import Path

import tomli_w

WORDS = ("apple", "river", "cloud", "stone", "garden", "window", "music", "paper", "bridge", "lamp", "field", "boat")
SKILLS = {"aurora": 0.9, "birch": 0.8, "comet": 0.6, "dune": 0.45, "ember": 0.15}
TEST_ITEMS = 120
TRAIN_ITEMS = 60
GROUPS = 24
PUBLIC_SHARE = 0.4


@dataclass(frozen=True)
class Design:
    """A task to generate. `shares` gives each label's chance. A binary task's first label is the positive one."""

    name: str
    kind: str
    metric: str
    shares: dict
    grouped: bool = False
    parted: bool = False

    @property
    def labels(self):
        return list(self.shares)


BINARY = Design("binary", "binary", "f1", {"question": 0.35, "statement": 0.65})
MULTICLASS = Design("multiclass", "multiclass", "macro_f1", {"news": 0.5, "sport": 0.3, "arts": 0.17, "chess": 0.03})
MULTILABEL = Design("multilabel", "multilabel", "macro_f1", {"food": 0.45, "price": 0.3, "service": 0.2})
ROC_AUC = Design("roc-auc", "binary", "roc_auc", BINARY.shares)
GROUPED = Design("grouped", "multiclass", "macro_f1", {"news": 0.45, "sport": 0.3, "arts": 0.25}, grouped=True)
HAMMING = Design("hamming", "multilabel", "hamming_loss", MULTILABEL.shares)
PARTED = Design("parted", "binary", "macro_f1", BINARY.shares, parted=True)


def write_rows(path, rows):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def pick(generator, choices):
    position = int(generator.random() * len(choices))
    return choices[position]


def draw_label(design, generator):
    point = generator.random()
    for label, share in design.shares.items():
        point -= share
        if point < 0:
            return label
    return design.labels[-1]


def draw_answer(design, generator):
    """The label columns of one row."""
    if design.kind == "multilabel":
        return {label: int(generator.random() < share) for label, share in design.shares.items()}
    return {"label": draw_label(design, generator)}


def make_items(design, split, count):
    generator = random.Random(f"{design.name} {split}")
    items = []
    for number in range(count):
        words = [pick(generator, WORDS) for _ in range(6)]
        item = {"id": f"{split}-{number:03}", "text": " ".join(words)}
        item |= draw_answer(design, generator)
        if design.grouped:
            thread = pick(generator, range(GROUPS))
            item["thread"] = f"{split}-thread-{thread:02}"
        if design.parted and split == "test":
            is_public = generator.random() < PUBLIC_SHARE
            item["part"] = "public" if is_public else "private"
        items.append(item)
    return items


def predict_labels(design, item, skill, generator):
    guess = draw_answer(design, generator)
    answer = {}
    for column in guess:
        knows = generator.random() < skill
        answer[column] = item[column] if knows else guess[column]
    return answer


def predict_score(design, item, skill, generator):
    """Scores have two decimals, so that some are tied."""
    positive, negative = design.labels
    truth = float(item["label"] == positive)
    weight = skill / 2
    noise = generator.random()
    score = round(weight * truth + (1 - weight) * noise, 2)
    label = positive if score >= 0.5 else negative
    return {"label": label, "score": score}


def make_run(design, gold, team, skill):
    generator = random.Random(f"{design.name} {team}")
    predict = predict_score if design.metric == "roc_auc" else predict_labels
    return [{"id": item["id"]} | predict(design, item, skill, generator) for item in gold]


def write_data(design):
    """Write data/test.csv, data/train.csv and runs/TEAM.csv in the working folder, and return the gold."""
    gold = make_items(design, "test", TEST_ITEMS)
    train = make_items(design, "train", TRAIN_ITEMS)
    write_rows("data/test.csv", gold)
    write_rows("data/train.csv", train)
    for team, skill in SKILLS.items():
        run = make_run(design, gold, team, skill)
        write_rows(f"runs/{team}.csv", run)
    return gold


def write_task(design, **more_keys):
    """Write task.toml in the working folder."""
    splits = {"test": {"file": "data/test.csv"}, "train": {"file": "data/train.csv"}}
    keys = {"name": design.name, "kind": design.kind, "labels": design.labels, "metric": design.metric}
    if design.kind == "binary":
        keys["positive"] = design.labels[0]
    if design.metric == "roc_auc":
        keys["format"] = {"columns": ["id", "label", "score"]}
    if design.grouped:
        splits["test"]["group"] = "thread"
    if design.parted:
        splits["test"]["part"] = "part"
    keys["splits"] = splits
    text = tomli_w.dumps(keys | more_keys)
    Path("task.toml").write_text(text, encoding="utf-8")
