"""Per-item counts and their sums. Every metric is a function of these sums, so one code path serves all statistics."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from sharedtask.core.arrays import Array, distinct_keys
from sharedtask.tasks.kinds.classification.labels import MISSING, same_labels

Totals = dict[str, Array]
"""Sums by field. Axis 0 runs over the labels (or has length 1); any further axes are units, runs or resamples."""
PER_LABEL = ("tp", "predicted", "gold")
SHARED = ("gold", "items")
"""The fields that are the same for every run."""
FRACTIONAL = ("sample_precision", "sample_recall", "sample_f1", "auc")


def ratio(top: Array, bottom: Array) -> Array:
    """The zero-division rule: 0/0 is 0. `bottom` is a whole number, and `top` is 0 wherever it is."""
    result: Array = top / np.maximum(bottom, 1)
    return result


@dataclass(frozen=True)
class Outcomes:
    """What one run did on each item. `auc` holds each item's share of the ROC-AUC, where that is defined."""

    gold: Array
    predicted: Array
    size: int
    auc: Array | None = None

    def __len__(self) -> int:
        return len(self.gold)

    def take(self, rows: Array | slice) -> Self:
        auc = None if self.auc is None else self.auc[rows]
        return replace(self, gold=self.gold[rows], predicted=self.predicted[rows], auc=auc)

    def tally(self, fields: Iterable[str], units: Array | None = None) -> Totals:
        """Each field for each item, or summed over the items of each unit. `units` counts up from 0 in sorted order."""
        units = np.arange(len(self)) if units is None else units
        return {field: self._sum(field, units, int(units[-1]) + 1) for field in fields}

    def totals(self, fields: Collection[str]) -> Totals:
        if wanted := [field for field in fields if field not in self._totals]:
            self._totals.update(self.tally(wanted, np.zeros(len(self), dtype=np.intp)))
        return {field: self._totals[field] for field in fields}

    @cached_property
    def _totals(self) -> Totals:
        return {}

    @cached_property
    def kinds(self) -> tuple[Self, Array]:
        """One item of each distinct outcome, and which of them each item is."""
        if self.gold.ndim == 1:
            cells = self.gold.astype(np.intp) * (self.size + 1) + self.predicted + 1
            seen = np.bincount(cells) > 0
            gold, predicted = np.divmod(np.flatnonzero(seen), self.size + 1)
            return replace(self, gold=gold, predicted=predicted - 1, auc=None), (np.cumsum(seen) - 1)[cells]
        packed = np.packbits(np.hstack([self.gold, self.predicted]), axis=1)
        packed = np.ascontiguousarray(np.pad(packed, [(0, 0), (0, -packed.shape[1] % 8)]))
        keys = packed.view(np.uint64 if packed.shape[1] == 8 else f"V{packed.shape[1]}").ravel()
        examples, kind = distinct_keys(keys)
        return self.take(examples), kind

    def _sum(self, field: str, units: Array, count: int) -> Array:
        if count == 1 and self.gold.ndim == 2 and field != "auc" and 4 * len(self.kinds[0]) < len(self):
            kinds, kind = self.kinds  # Sum each distinct outcome once, where they are few.
            totals: Array = kinds.tally([field])[field] @ np.bincount(kind)[:, None]
            return totals
        if field not in PER_LABEL:
            return np.bincount(units, self._per_item(field), count)[None].astype(float)
        if self.gold.ndim == 2:
            flags: Array = self.gold & self.predicted if field == "tp" else getattr(self, field)
            if count == len(units):
                return flags.T.astype(float)
            sums: Array = np.add.reduceat(flags, np.searchsorted(units, np.arange(count)), dtype=np.int32)
            return sums.T.astype(float)
        labels = self.predicted if field == "predicted" else self.gold
        counted = self.gold == self.predicted if field == "tp" else labels != MISSING
        cells = labels[counted].astype(np.intp) * count + units[counted]
        return np.bincount(cells, minlength=self.size * count).reshape(self.size, count).astype(float)

    def _per_item(self, field: str) -> Array:
        if field in ("items", "auc"):
            return self.auc if field == "auc" and self.auc is not None else np.ones(len(self))
        if field == "exact":
            return same_labels(self.gold, self.predicted)
        hits, gold, predicted = (self.gold & self.predicted).sum(1), self.gold.sum(1), self.predicted.sum(1)
        if field == "sample_f1":
            return ratio(2 * hits, gold + predicted)
        return ratio(hits, predicted if field == "sample_precision" else gold)


def auc_shares(truth: Array, scores: Array) -> Array | None:
    """Each item's pseudo-value of the ROC-AUC (from DeLong's placements), averaged over the columns.

    Their mean is exactly the AUC and their spread gives DeLong's variance, so ROC-AUC can be treated as a sum over
    items like any other metric. None if a column lacks positives or negatives.
    """
    shares = np.zeros(len(truth))
    for positive, column in zip(truth.T, scores.T, strict=True):
        positives, negatives = int(positive.sum()), int((~positive).sum())
        if not positives or not negatives:
            return None
        _, level = np.unique(column, return_inverse=True)
        above, below = (np.bincount(level, side) for side in (positive, ~positive))
        beats = (np.cumsum(below) - below / 2) / negatives
        beaten = 1 - (np.cumsum(above) - above / 2) / positives
        auc = above @ beats / positives
        shares += auc + len(truth) * np.where(
            positive, (beats[level] - auc) / positives, (beaten[level] - auc) / negatives
        )
    averaged: Array = shares / truth.shape[1]
    return averaged
