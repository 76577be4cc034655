"""The statistics of labels: true positives, predictions and gold items for each label, and a few for each item."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from sharedtask.core.arrays import Array, distinct_keys
from sharedtask.tasks.kinds.classification.distances import FIELDS, Distances
from sharedtask.tasks.kinds.classification.metrics import PER_LABEL
from sharedtask.tasks.kinds.statistics import ADDED_ITEMS, Metric, Statistics, Totals, fall_and_rise, ratio
from sharedtask.tasks.kinds.vocabulary import MISSING

EVERY_CELL_UP_TO = 64
"""With more labels, widening crosses only the CROSSED that move the score most each way, to stay quadratic."""
CROSSED = 8
WORD_BYTES = 8


@dataclass(frozen=True)
class Counts(Statistics):
    """What one run did on each item, among `size` labels.

    If it has scores, `auc` holds each item's share of the ROC-AUC, and `label_aucs` that of each label with scores.
    """

    gold: Array
    predicted: Array
    size: int
    auc: Array | None = None
    label_aucs: Mapping[int, float] | None = None
    distances: Distances | None = None

    shared = ("gold", "items")
    counts = (*PER_LABEL, "exact", "items")

    def __len__(self) -> int:
        return len(self.gold)

    def take(self, rows: Array | slice) -> Self:
        auc = None if self.auc is None else self.auc[rows]
        return replace(self, gold=self.gold[rows], predicted=self.predicted[rows], auc=auc)

    def tally(self, fields: Iterable[str], units: Array | None = None) -> Totals:
        if units is None:
            units = np.arange(len(self))
        return {field: self._sum(field, units, int(units[-1]) + 1) for field in fields}

    def _sum(self, field: str, units: Array, count: int) -> Array:
        if field in PER_LABEL:
            return self._label_sums(field, units, count).astype(float)
        return np.bincount(units, self._per_item(field), count)[None].astype(float)

    def _per_item(self, field: str) -> Array:
        if field == "items":
            return np.ones(len(self))
        if field == "auc":
            assert self.auc is not None
            return self.auc
        if field in FIELDS:
            return self._distance(field)
        return self._agrees_with(self.gold)

    @cached_property
    def _distances(self) -> dict[str, Array]:
        return {}

    def _distance(self, field: str) -> Array:
        assert self.distances is not None
        if field not in self._distances:
            self._distances.update(self.distances.fields(field, self.gold, self.predicted))
        return self._distances[field]

    def _agrees_with(self, labels: Array) -> Array:
        same: Array = (self.predicted == labels).reshape(len(self), -1).all(axis=1)
        return same

    def differs(self, other: Self, metric: Metric) -> Array:
        if metric.needs == "scores":  # An item's share depends on the scores of all the others.
            return np.ones(len(self), dtype=bool)
        return ~self._agrees_with(other.predicted)

    def distinct(self, metric: Metric) -> tuple[Self, Array | slice]:
        if metric.needs == "scores":
            return super().distinct(metric)
        return self.outcomes

    def widening(self, metric: Metric) -> tuple[float, float]:
        if metric.needs == "scores":
            return fall_and_rise(self._auc_moves())
        return fall_and_rise(self._label_moves(metric))

    def _auc_moves(self) -> Array:
        """The added items join the rarer side of one label, ranked first or last of all."""
        assert self.label_aucs is not None
        aucs = np.array(list(self.label_aucs.values()))
        sizes = self.totals(["gold"])["gold"][list(self.label_aucs), 0]
        rarer = np.minimum(sizes, len(self) - sizes)
        weights = ADDED_ITEMS / (rarer + ADDED_ITEMS) / len(aucs)
        return np.concatenate([-aucs * weights, (1 - aucs) * weights])

    def _moves_by(self, metric: Metric, gold: Array, predicted: Array) -> Array:
        return self.moves(metric, type(self)(gold, predicted, self.size, distances=self.distances))

    @cached_property
    def outcomes(self) -> tuple[Self, Array]:
        """One item for each distinct pair of gold and prediction, and which of them each item is."""
        return self._outcomes()

    @abstractmethod
    def _outcomes(self) -> tuple[Self, Array]: ...

    @abstractmethod
    def _label_sums(self, field: str, units: Array, count: int) -> Array:
        """One of PER_LABEL, with a row for each label and a column for each of `count` units."""

    @abstractmethod
    def _label_moves(self, metric: Metric) -> Array:
        """The `moves` by each sort of item that could be added."""


class OneLabelCounts(Counts):
    """An item has one label, coded by its position."""

    def _outcomes(self) -> tuple[Self, Array]:
        width = self.size + 1  # A prediction may also be MISSING, which is -1.
        cells = self.gold.astype(np.intp) * width + self.predicted + 1
        is_seen = np.bincount(cells) > 0
        gold, shifted = np.divmod(np.flatnonzero(is_seen), width)
        position_of_cell = np.cumsum(is_seen) - 1
        return replace(self, gold=gold, predicted=shifted - 1, auc=None), position_of_cell[cells]

    def _sum(self, field: str, units: Array, count: int) -> Array:
        if field != "gap_by_label":
            return super()._sum(field, units, count)
        cells = self.gold.astype(np.intp) * count + units
        return np.bincount(cells, self._distance("gap"), self.size * count).reshape(self.size, count)

    def _label_sums(self, field: str, units: Array, count: int) -> Array:
        labels = self.predicted if field == "predicted" else self.gold
        if field == "tp":
            counted = self.gold == self.predicted
        else:
            counted = labels != MISSING
        cells = labels[counted].astype(np.intp) * count + units[counted]
        return np.bincount(cells, minlength=self.size * count).reshape(self.size, count)

    def _label_moves(self, metric: Metric) -> Array:
        """An added item falls in any cell of the confusion matrix."""
        labels = np.arange(self.size)
        golds = predictions = labels
        if self.size > EVERY_CELL_UP_TO:
            both_ends = np.r_[:CROSSED, -CROSSED:0]
            if_missed = self._moves_by(metric, labels, np.full_like(labels, MISSING))
            golds = np.argsort(if_missed)[both_ends]
            if_mistaken = self._moves_by(metric, np.full_like(labels, golds[CROSSED]), labels)
            predictions = np.argsort(if_mistaken)[both_ends]
        right = self._moves_by(metric, labels, labels)
        crossed = self._moves_by(metric, np.repeat(golds, len(predictions)), np.tile(predictions, len(golds)))
        return np.concatenate([right, crossed])


class LabelSetCounts(Counts):
    """An item has a flag for each label."""

    def _outcomes(self) -> tuple[Self, Array]:
        packed = np.packbits(np.hstack([self.gold, self.predicted]), axis=1)
        padding = -packed.shape[1] % WORD_BYTES
        packed = np.ascontiguousarray(np.pad(packed, [(0, 0), (0, padding)]))
        width = packed.shape[1]
        key_type = "u8" if width == WORD_BYTES else f"V{width}"  # Numbers sort faster than bytes.
        examples, outcome = distinct_keys(packed.view(key_type).ravel())
        return self.take(examples), outcome

    def _sum(self, field: str, units: Array, count: int) -> Array:
        if count == 1 and field != "auc":
            examples, outcome = self.outcomes
            if 4 * len(examples) < len(self):  # Where the outcomes are few, each is summed once.
                totals: Array = examples.tally([field])[field] @ np.bincount(outcome)[:, None]
                return totals
        return super()._sum(field, units, count)

    def _label_sums(self, field: str, units: Array, count: int) -> Array:
        flags: Array = self.gold & self.predicted if field == "tp" else getattr(self, field)
        if count == len(units):
            return flags.T
        starts = np.searchsorted(units, np.arange(count))
        sums: Array = np.add.reduceat(flags, starts, dtype=np.int32)
        return sums.T

    def _per_item(self, field: str) -> Array:
        if not field.startswith("sample_"):
            return super()._per_item(field)
        hits = (self.gold & self.predicted).sum(axis=1)
        gold = self.gold.sum(axis=1)
        predicted = self.predicted.sum(axis=1)
        if field == "sample_precision":
            return ratio(hits, predicted)
        if field == "sample_recall":
            return ratio(hits, gold)
        return ratio(2 * hits, gold + predicted)

    def _label_moves(self, metric: Metric) -> Array:
        """An added item is a true positive, a false positive or a false negative of one label."""
        one = np.eye(self.size, dtype=bool)
        none = np.zeros_like(one)
        cases = [(one, one), (none, one), (one, none)]
        return np.concatenate([self._moves_by(metric, gold, predicted) for gold, predicted in cases])
