"""What can show that a run was misread, though every cell in it is valid: its other columns, and its own scores."""

import numpy as np

from sharedtask.tasks.errors import Problem
from sharedtask.tasks.layouts.rivals import two_predictions
from sharedtask.tasks.layouts.scores import is_named_after
from sharedtask.tasks.records import Records
from sharedtask.tasks.split import Array, Split
from sharedtask.tasks.task import Task
from sharedtask.tasks.texts import same_texts
from sharedtask.tasks.values import numbers_of

COPY = 0.99
"""Labels that equal the gold this often may be a copy of it, made before a correction."""
OUT_OF_ORDER = 0.05
"""Scores may put this share of (positive, negative) pairs the wrong way round, as when labels come from a vote."""
INVERTED = "the scores look like the negative label's: they run against the run's own labels"
CONFIDENCES = "the scores look like the confidence in each predicted label, not the positive label's score"
UNRELATED = (
    "the run's own labels do not follow from its scores, which may be a confidence or the positive label's score"
)


def beside_a_copy_of_the_gold(records: Records, split: Split, rows: Array) -> Problem | None:
    """If the labels are the gold's own, any unexplained column may be the real prediction, whatever it holds.

    `rows` holds each item's row in the run. The private part is not looked at, so no message can tell of it.
    """
    layout = records.layout
    if not layout.unexplained or records.labels is None or split.labels is None:
        return None
    labels = records.labels[rows]
    same = (labels == split.labels).reshape(len(split), -1).all(axis=1)
    if split.parts and "public" in split.parts:
        same = same[np.array(split.parts) == "public"]
    if same.mean() < COPY:
        return None
    rivals = []
    for column in layout.unexplained:
        cells = list(records.table.columns[column])
        cells = [cells[row] for row in rows.tolist()]
        if not (split.texts and same_texts(cells, split.texts)) and not _decides(cells, labels):
            rivals.append(column)
    if not rivals:
        return None
    titles = [records.table.title(column) for column in (layout.answers[0], *rivals)]
    why = ", since the first is the same as the gold" if layout.label is not None else ", and its flags are the gold's"
    return two_predictions(records.table.name, titles, flags=layout.label is None, why=why)


def _decides(cells: list[str], labels: Array) -> bool:
    """Whether they are scores that give one of the labels by a threshold, and so say the same."""
    numbers = np.array(numbers_of(cells))
    if not np.isfinite(numbers).all():
        return False
    members = labels.T if labels.ndim == 2 else (labels == code for code in np.unique(labels))
    for has_label in members:
        if has_label.any() and not has_label.all() and numbers[has_label].min() > numbers[~has_label].max():
            return True
    return False


def doubt_about_scores(task: Task, records: Records) -> str:
    """Why the run's own labels show that its scores may not be the ones asked for; empty if they do not.

    Only the order of the scores is looked at, so neither their scale nor their rounding matters.
    """
    if records.labels is None or records.scores is None or records.layout.label in records.layout.scores:
        return ""
    if task.kind == "binary" and not task.positive:
        return ""
    agreeing = opposed = 0
    for scores, code in zip(records.scores.T, task.score_columns, strict=True):
        has_label = records.labels[:, code] if task.multilabel else records.labels == code
        higher, lower = _ordered_pairs(scores[has_label], scores[~has_label])
        agreeing += higher
        opposed += lower
    pairs = agreeing + opposed
    if task.kind != "binary":
        return INVERTED if agreeing < opposed / 2 else ""
    is_separated = agreeing > 0 and opposed == 0
    has_negatives = bool((records.labels != task.score_columns[0]).any())
    if has_negatives and not is_separated and _is_upper_half(records.scores):
        return CONFIDENCES
    if agreeing < opposed / 2:
        return INVERTED
    is_named = is_named_after(records.layout.names[records.layout.scores[0]], task.positive)
    if opposed > OUT_OF_ORDER * pairs and not is_named:
        return UNRELATED
    return ""


def _ordered_pairs(ours: Array, others: Array) -> tuple[int, int]:
    """In how many pairs ours is the higher, and in how many the lower. Ties say nothing."""
    others = np.sort(others)
    higher = np.searchsorted(others, ours, side="left").sum()
    lower = len(ours) * len(others) - np.searchsorted(others, ours, side="right").sum()
    return int(higher), int(lower)


def _is_upper_half(scores: Array) -> bool:
    """The confidence in one of two labels is never under a half, as a fraction or as a percentage."""
    lowest, highest = scores.min(), scores.max()
    return any(top / 2 <= lowest and top / 2 < highest <= top for top in (1, 100))
