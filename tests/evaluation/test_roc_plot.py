"""The curves and areas that a baseline's ROC plot shows."""

import re
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import sharedtask
from tests.making import columns, refusal, task_file, write

LABELS = ["a", "b", "c"]


def draw(gold, names=LABELS):
    """Plot the random baseline on items with these labels."""
    splits = {}
    for name, labels in {"train": names * 4, "test": gold}.items():
        ids = [f"{name}{n}" for n in range(len(labels))]
        write(f"{name}.csv", columns(id=ids, text=[f"about {item}" for item in ids], label=labels))
        splits[name] = {"file": f"{name}.csv"}
    return sharedtask.baseline(task_file("task.toml", labels=names, splits=splits), "random", roc="roc.svg")


def test_each_label_that_has_gold_items_gets_its_curve_and_area(here):
    gold = ["a"] * 11 + ["c"]
    scores = draw(gold).scores
    texts = re.findall("<!-- (.*?) -->", Path("roc.svg").read_text(encoding="utf-8"))
    area_of_a = roc_auc_score(np.equal(gold, "a"), scores[:, 0])
    area_of_c = roc_auc_score(np.equal(gold, "c"), scores[:, 2])
    assert [text for text in texts if "AUC" in text] == [
        f"label a (AUC {area_of_a:.3f})",
        f"label c (AUC {area_of_c:.3f})",
    ]
    assert texts.index("false positive rate") < texts.index("true positive rate")
    assert "toy, test" in texts


def test_the_line_of_chance_is_the_diagonal(here):
    draw(LABELS * 4)
    svg = Path("roc.svg").read_text(encoding="utf-8")
    paths = re.findall(r'<path d="([^"]*)" clip-path="[^"]*" style="([^"]*)"', svg)
    curve = next(points for points, style in paths if "dasharray" not in style)
    chance = next(points for points, style in paths if "dasharray" in style)
    assert chance.split() == curve.split()[:3] + curve.split()[-3:]


@pytest.mark.parametrize(("size", "areas"), [(12, 12), (13, 0)])
def test_the_legend_has_room_for_twelve_areas(here, size, areas):
    names = [f"label{n}" for n in range(size)]
    draw(names, names)
    assert Path("roc.svg").read_text(encoding="utf-8").count("(AUC") == areas


def test_gold_of_one_label_has_no_curve(here):
    assert "both with and without a label" in refusal(draw, ["a"] * 6)
