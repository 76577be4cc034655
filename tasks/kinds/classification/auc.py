"""ROC-AUC as a mean over items, so that it has the same intervals and tests as any other metric."""

from collections.abc import Sequence

import numpy as np

from sharedtask.core.arrays import Array


def auc_shares(truths: Sequence[Array], scores: Array) -> tuple[Array, list[float]] | None:
    """Each item's pseudo-value, averaged over the columns of `scores`, and each column's own AUC.

    The values' mean is exactly the mean AUC, and their spread gives DeLong's variance. None if a column lacks
    positives or negatives.
    """
    shares = np.zeros(len(scores))
    by_column = []
    for is_positive, column in zip(truths, scores.T, strict=True):
        if is_positive.all() or not is_positive.any():
            return None
        values = _pseudo_values(is_positive, column)
        shares += values
        by_column.append(float(values.mean()))
    return shares / len(truths), by_column


def _pseudo_values(is_positive: Array, scores: Array) -> Array:
    positives = int(is_positive.sum())
    negatives = len(scores) - positives
    _, level = np.unique(scores, return_inverse=True)
    positives_at = np.bincount(level, is_positive)
    negatives_at = np.bincount(level, ~is_positive)
    # DeLong's placements of each level of score. A tie counts for half.
    negatives_beaten = (np.cumsum(negatives_at) - negatives_at / 2) / negatives
    positives_above = 1 - (np.cumsum(positives_at) - positives_at / 2) / positives
    auc = positives_at @ negatives_beaten / positives
    if_positive = (negatives_beaten[level] - auc) / positives
    if_negative = (positives_above[level] - auc) / negatives
    values: Array = auc + len(scores) * np.where(is_positive, if_positive, if_negative)
    return values
