"""What tasks with one label for an item and tasks with several have in common."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import Problem
from sharedtask.tasks.kinds.classification.auc import auc_shares
from sharedtask.tasks.kinds.classification.averaging import Averaging
from sharedtask.tasks.kinds.classification.counts import Counts
from sharedtask.tasks.kinds.classification.distances import IN_A_HIERARCHY, IN_ORDER, Distances
from sharedtask.tasks.kinds.classification.doubts import ANY_LABEL_REMEDY, doubt_for_each_label, doubt_without_labels
from sharedtask.tasks.kinds.classification.labels import Labels
from sharedtask.tasks.kinds.hierarchy import Hierarchy
from sharedtask.tasks.kinds.measuring import ScoreDoubt
from sharedtask.tasks.kinds.scale import scale_signature, unclear_scale
from sharedtask.tasks.kinds.statistics import Metric
from sharedtask.tasks.task import Format

ALTERNATIVES = ("accuracy", "macro_f1", "weighted_f1", "micro_f1", "harmonic_macro_f1", "mcc", "f1", "roc_auc")


class Classification(Averaging):
    """Answers from the task's list of labels."""

    classifies = True
    keys: ClassVar[Collection[str]] = (
        *("labels", "positive", "scored_labels", "aliases", "hierarchy"),
        *("format.score", 'format.invalid = "miss"', "format.missing"),
    )
    counts: ClassVar[type[Counts]]

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from self._positive_problems()
        if self.needs_scores and any(form.missing == "empty" for form in self.task.run_formats):
            yield Problem("format.missing is not for a task that ranks by scores", code="key-of-another-kind")

    def _positive_problems(self) -> Iterator[Problem]:
        if self.task.positive:
            remedy = 'Remove it, or set kind = "binary"'
            yield Problem("positive is only for a binary task", remedy, code="key-of-another-kind")

    @property
    def description(self) -> str:
        return self.task.kind

    # Reading and writing.

    def vocabulary(self, mapping: Mapping[str, str] | None = None, flag_order: Sequence[str] = ()) -> Labels:
        return Labels(self.task, mapping, flag_order)

    @cached_property
    def _labels(self) -> Labels:
        return self.vocabulary()

    def official_columns(self, form: Format) -> tuple[str, ...]:
        """A declared `label` keeps its name, since `format.label` may be what only the gold calls that column."""
        if form.columns:
            return form.columns
        columns = list(form.id_columns)
        if self.flag_columns and not form.label:
            columns += self.flag_columns
        else:
            columns.append(form.label or "label")
        if form.score or "roc_auc" in self.metric_names:
            columns += self.score_names(form)
        return tuple(columns)

    @property
    def score_columns(self) -> list[int]:
        return list(range(len(self.task.labels)))

    def fingerprint(self, gold: Array) -> bytes:
        return gold.astype("<i2").tobytes()

    def spells(self, text: str, value: Any) -> bool:
        return bool(self.task.aliases.get(text, text) == value)

    # Made-up data.

    def sample_scores(self, items: int, generator: "np.random.Generator") -> Array:
        return self._random_scores(items, generator)

    def _random_scores(self, items: int, generator: "np.random.Generator") -> Array:
        return generator.random((items, len(self.task.labels))).round(3)

    # Measuring.

    def statistics(self, gold: Array, labels: Array, scores: Array | None) -> Counts:
        auc = None
        label_aucs: dict[int, float] = {}
        if scores is not None and not self.unmet_need("roc_auc"):
            truths = [self.has_label(gold, code) for code in self.score_columns]
            if found := auc_shares(truths, scores.reshape(len(gold), -1)):
                auc, by_column = found
                label_aucs = dict(zip(self.score_columns, by_column, strict=True))
        return self.counts(gold, labels, len(self.task.labels), auc, label_aucs, Distances(self.task, gold))

    def unmet_need(self, name: str) -> Problem | None:
        if name == "hierarchical_f1" and not self.task.hierarchy:
            return Problem(f"{name!r} needs the key hierarchy", code="missing-hierarchy")
        if name in IN_ORDER:
            return unclear_scale(self.task, name)
        return None

    def _of_the_tasks_sort(self, usual: Sequence[str]) -> Sequence[str]:
        """The usual secondary metrics, after those that suit labels in order or in a hierarchy."""
        if self.task.metric in IN_ORDER:
            return (*IN_ORDER, *usual)
        if self.task.hierarchy:
            return (*IN_A_HIERARCHY, *usual)
        return usual

    @property
    def signature(self) -> dict[str, str]:
        if self.task.metric in IN_ORDER:
            return scale_signature(self.task)
        if self.task.metric in IN_A_HIERARCHY:
            return Hierarchy(self.task).signature
        return super().signature

    @property
    def _counts_labels(self) -> bool:
        return self.task.metric not in (*IN_ORDER, *IN_A_HIERARCHY, *self.plugin_names)

    @property
    def method(self) -> str:
        if self.task.metric in IN_ORDER:
            return f", with the labels in the order {', '.join(self.task.labels)}{super().method}"
        if self.task.metric == "icm":
            return "; what each label tells is taken from the gold of these items"
        if self.task.metric == "hierarchical_f1":
            return ", with every label's ancestors added to both sides"
        return super().method

    @property
    def alternatives(self) -> Sequence[str]:
        return ALTERNATIVES

    def gold_fault(self, metric: Metric, gold: Array) -> str:
        if metric.needs != "scores":
            return ""
        sizes = self.support(gold)[self.score_columns]
        if (sizes == 0).any() or (sizes == len(gold)).any():
            return "lacks items both with and without each label"
        return ""

    def doubt_about_scores(self, labels: Array | None, scores: Array, column: str) -> ScoreDoubt | None:
        if labels is None:
            return doubt_without_labels(scores, column, ANY_LABEL_REMEDY)
        return doubt_for_each_label([self.has_label(labels, code) for code in self.score_columns], scores)


def vote_weights(voters: int) -> list[float]:
    """Each vote counts for 1 and a little more, so that a tie goes to the side of the best run in it."""
    return [1 + 0.5**rank for rank in range(1, voters + 1)]
