"""Dividing training items. Posts of one thread always stay together."""

from typing import Any

import numpy as np
from sklearn.model_selection import GroupKFold, KFold, StratifiedKFold

from sharedtask.core.arrays import Array
from sharedtask.core.errors import count, refuse

Fold = tuple[Array, Array]
"""The rows to train on, and the rows held out."""
FEWEST_FOLDS = 2


def groups_of(items: Any) -> list[str] | None:
    """Each item's thread, or None if there are not two threads to keep apart."""
    groups = [getattr(item, "group", "") for item in items]
    if len(set(groups)) > 1:
        return groups
    return None


def most_folds(items: Any) -> int:
    """A fold needs a thread of its own, or an item where there are no threads."""
    groups = groups_of(items)
    if groups:
        return len(set(groups))
    return len(items)


def folds(items: Any, labels: Array, number: int, seed: int) -> list[Fold]:
    """Rows to train on and rows to hold out: by group, else stratified where every class has enough items."""
    groups = groups_of(items)
    most = most_folds(items)
    if not FEWEST_FOLDS <= number <= most:
        unit = "group" if groups else "item"
        cause = f"cannot divide {count(most, unit)} into {count(number, 'fold')}"
        raise refuse(cause, "Use 2 folds or more, each with one", code="bad-fold-count")
    if groups:
        splitter = GroupKFold(number, shuffle=True, random_state=seed)
        return list(splitter.split(labels, groups=groups))
    return _stratified_folds(labels, number, seed)


def _stratified_folds(labels: Array, number: int, seed: int) -> list[Fold]:
    """A class too small to reach every fold goes with the largest. If all are too small, the folds are random."""
    strata = labels
    if labels.ndim == 2:
        strata = rarest_labels(labels)
    classes, sizes = np.unique(strata, return_counts=True)
    if sizes.max() < number:
        return list(KFold(number, shuffle=True, random_state=seed).split(labels))
    too_small = classes[sizes < number]
    largest = classes[sizes.argmax()]
    strata = np.where(np.isin(strata, too_small), largest, strata)
    return list(StratifiedKFold(number, shuffle=True, random_state=seed).split(labels, strata))


def hold_out(items: Any, labels: Array, share: float, seed: int) -> Fold:
    """One fold that holds out about `share` of the items."""
    if not share:
        return np.arange(len(labels)), np.arange(0)
    number = min(round(1 / share), most_folds(items))
    number = max(FEWEST_FOLDS, number)
    return folds(items, labels, number, seed)[0]


def rarest_labels(labels: Array) -> Array:
    """Each item's rarest label, which is what a fold is most likely to lack."""
    sizes = labels.sum(axis=0)
    above_any_size = len(labels) + 1
    own_sizes = np.where(labels, sizes, above_any_size)
    return np.asarray(own_sizes.argmin(axis=1))
