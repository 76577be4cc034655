"""Whether a run's scores are what ROC-AUC needs, going by its own labels.

The tests go by the order of the scores, so they hold on any scale. A confidence's range only adds to them.
"""

from collections.abc import Sequence

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import Problem
from sharedtask.reading.names import words_of
from sharedtask.tasks.kinds.measuring import ScoreDoubt
from sharedtask.tasks.kinds.score_names import is_named_after

OUT_OF_ORDER = 0.05
"""Scores may put this share of (positive, negative) pairs the wrong way round, as when labels come from a vote."""
INVERTED = "the scores look like the negative label's: they run against the run's own labels"
CONFIDENCES = "the scores look like the confidence in each predicted label, not the positive label's score"
UNRELATED = "the run's labels do not follow from its scores, which may be a confidence or the positive label's"
ANY_LABEL_REMEDY = "Give scores that are higher where their label is likelier"


def doubt_without_labels(scores: Array, column: str, remedy: str) -> ScoreDoubt | None:
    """With no labels to go by, only a column's name and range can show it to be a confidence."""
    is_called_so = words_of(column) in (["conf"], ["confidence"])
    if is_called_so and _is_upper_half(scores):
        return _confidences(remedy)
    return None


def doubt_for_each_label(have_labels: Sequence[Array], scores: Array) -> ScoreDoubt | None:
    """For a run with a column of scores for each label, and whether it gives each item that label."""
    agreeing = opposed = 0
    for has_label, column in zip(have_labels, scores.T, strict=True):
        higher, lower = _ordered_pairs(column[has_label], column[~has_label])
        agreeing += higher
        opposed += lower
    if agreeing < opposed / 2:
        return _inverted(ANY_LABEL_REMEDY)
    return None


def positive_remedy(positive: str) -> str:
    """What to tell a team whose scores are in doubt, in a binary task."""
    return f"Give the score of {positive}, which is low wherever the label is the other one"


def doubt_for_the_positive(is_positive: Array, scores: Array, column: str, positive: str) -> ScoreDoubt | None:
    """For a run with one column of scores, which should be those of the `positive` label."""
    remedy = positive_remedy(positive)
    positives = scores[is_positive]
    negatives = scores[~is_positive]
    agreeing, opposed = _ordered_pairs(positives, negatives)
    is_separated = agreeing > 0 and opposed == 0
    if len(negatives) and not is_separated and _is_upper_half(scores):
        return _confidences(remedy)
    if agreeing < opposed / 2:
        return _inverted(remedy)
    if opposed == 0 or is_named_after(column, positive):
        return None
    # A confidence is lowest at the threshold, where both labels meet. A score is lowest far from it.
    reaches_the_bottom = positives.min() < np.quantile(negatives, 0.25)
    if reaches_the_bottom or opposed > OUT_OF_ORDER * (agreeing + opposed):
        remedy += f". If these are that already, call their column score_{positive}"
        return ScoreDoubt(Problem(UNRELATED, remedy, code="unrelated-scores"), contrary=False)
    return None


def _inverted(remedy: str) -> ScoreDoubt:
    return ScoreDoubt(Problem(INVERTED, remedy, code="inverted-scores"), contrary=True)


def _confidences(remedy: str) -> ScoreDoubt:
    return ScoreDoubt(Problem(CONFIDENCES, remedy, code="confidences-as-scores"), contrary=True)


def _ordered_pairs(ours: Array, others: Array) -> tuple[int, int]:
    """In how many pairs ours is the higher, and in how many the lower. Ties say nothing."""
    others = np.sort(others)
    higher = np.searchsorted(others, ours, side="left").sum()
    not_lower = np.searchsorted(others, ours, side="right").sum()
    return int(higher), len(ours) * len(others) - int(not_lower)


def _is_upper_half(scores: Array) -> bool:
    """The confidence in one of two labels is never under a half: as a fraction, on a round scale, or as a logarithm."""
    lowest = scores.min()
    highest = scores.max()
    if highest <= 0 and lowest < 0:
        lowest = np.exp(lowest) + 0.005  # -0.7 is the logarithm of a half, rounded.
        highest = np.exp(highest)
    return any(top / 2 <= lowest and top / 2 < highest <= top for top in (1, 10, 100))
