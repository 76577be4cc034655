"""Whether a run's scores are what ROC-AUC needs, going by its own labels."""

from enum import Enum

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.reading.names import words_of
from sharedtask.tasks.data.records import Records
from sharedtask.tasks.layouts.scores import is_named_after
from sharedtask.tasks.task import Task

OUT_OF_ORDER = 0.05
"""Scores may put this share of (positive, negative) pairs the wrong way round, as when labels come from a vote."""


class Doubt(Enum):
    INVERTED = "the scores look like the negative label's: they run against the run's own labels"
    CONFIDENCES = "the scores look like the confidence in each predicted label, not the positive label's score"
    UNRELATED = "the run's labels do not follow from its scores, which may be a confidence or the positive label's"


def doubt_about_scores(task: Task, records: Records) -> Doubt | None:
    """Why the run's own labels show that its scores may not be the ones asked for, if they do.

    The tests go by the order of the scores, so they hold on any scale. A confidence's range only adds to them.
    """
    if records.scores is None or records.layout.label in records.layout.scores:
        return None
    if task.kind == "binary" and not task.positive:
        return None
    name = records.layout.names[records.layout.scores[0]]
    if records.labels is None:
        is_called_so = words_of(name) in (["conf"], ["confidence"])
        return Doubt.CONFIDENCES if is_called_so and _is_upper_half(records.scores) else None
    agreeing = opposed = 0
    for scores, code in zip(records.scores.T, task.score_columns, strict=True):
        has_label = records.labels[:, code] if task.multilabel else records.labels == code
        higher, lower = _ordered_pairs(scores[has_label], scores[~has_label])
        agreeing += higher
        opposed += lower
    if task.kind != "binary":
        return Doubt.INVERTED if agreeing < opposed / 2 else None
    is_separated = agreeing > 0 and opposed == 0
    is_positive = records.labels == task.score_columns[0]
    if not is_positive.all() and not is_separated and _is_upper_half(records.scores):
        return Doubt.CONFIDENCES
    if agreeing < opposed / 2:
        return Doubt.INVERTED
    if opposed == 0 or is_named_after(name, task.positive):
        return None
    # A confidence is lowest at the threshold, where both labels meet. A score is lowest far from it.
    positives, negatives = records.scores[is_positive], records.scores[~is_positive]
    reaches_the_bottom = positives.min() < np.quantile(negatives, 0.25)
    return Doubt.UNRELATED if reaches_the_bottom or opposed > OUT_OF_ORDER * (agreeing + opposed) else None


def _ordered_pairs(ours: Array, others: Array) -> tuple[int, int]:
    """In how many pairs ours is the higher, and in how many the lower. Ties say nothing."""
    others = np.sort(others)
    higher = np.searchsorted(others, ours, side="left").sum()
    lower = len(ours) * len(others) - np.searchsorted(others, ours, side="right").sum()
    return int(higher), int(lower)


def _is_upper_half(scores: Array) -> bool:
    """The confidence in one of two labels is never under a half: as a fraction, on a round scale, or as a logarithm."""
    lowest, highest = scores.min(), scores.max()
    if highest <= 0 and lowest < 0:
        lowest, highest = np.exp(lowest) + 0.005, np.exp(highest)  # -0.7 is the logarithm of a half, rounded.
    return any(top / 2 <= lowest and top / 2 < highest <= top for top in (1, 10, 100))
