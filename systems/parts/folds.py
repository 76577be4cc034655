"""Dividing training items. Posts of one thread always stay together."""

from typing import Any

import numpy as np
from sklearn.model_selection import GroupKFold, KFold, StratifiedKFold

from sharedtask.core.arrays import Array
from sharedtask.core.errors import count, refuse

Fold = tuple[Array, Array]


def groups_of(items: Any) -> list[str] | None:
    groups = [getattr(item, "group", "") for item in items]
    return groups if len(set(groups)) > 1 else None


def most_folds(items: Any) -> int:
    return len(set(groups_of(items) or range(len(items))))


def folds(items: Any, labels: Array, number: int, seed: int) -> list[Fold]:
    """Rows to train on and rows to hold out: by group, else stratified where every class has enough items."""
    groups = groups_of(items)
    if not 2 <= number <= most_folds(items):
        have = count(most_folds(items), "group" if groups else "item")
        raise refuse(f"cannot divide {have} into {count(number, 'fold')}", "Use 2 folds or more, each with one")
    if groups:
        return list(GroupKFold(number, shuffle=True, random_state=seed).split(labels, groups=groups))
    strata = rarest_labels(labels) if labels.ndim == 2 else labels
    names, sizes = np.unique(strata, return_counts=True)
    if sizes.max() < number:
        return list(KFold(number, shuffle=True, random_state=seed).split(labels))
    strata = np.where(np.isin(strata, names[sizes < number]), names[sizes.argmax()], strata)
    return list(StratifiedKFold(number, shuffle=True, random_state=seed).split(labels, strata))


def hold_out(items: Any, labels: Array, share: float, seed: int) -> Fold:
    """One fold that holds out about `share` of the items."""
    if not share:
        return np.arange(len(labels)), np.arange(0)
    return folds(items, labels, max(2, min(round(1 / share), most_folds(items))), seed)[0]


def rarest_labels(labels: Array) -> Array:
    """Each item's rarest label, which is what a fold is most likely to lack."""
    return np.asarray(np.where(labels, labels.sum(axis=0), len(labels) + 1).argmin(axis=1))
