"""What tasks with one label for an item and tasks with several have in common."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from sharedtask.core import limits
from sharedtask.core.arrays import Array
from sharedtask.core.errors import Problem, count, suggest
from sharedtask.tasks.kinds.classification.auc import auc_shares
from sharedtask.tasks.kinds.classification.counts import PER_LABEL, Counts
from sharedtask.tasks.kinds.classification.doubts import ANY_LABEL_REMEDY, doubt_for_each_label, doubt_without_labels
from sharedtask.tasks.kinds.classification.labels import Labels
from sharedtask.tasks.kinds.classification.metrics import AVERAGES, per_label
from sharedtask.tasks.kinds.kind import Kind
from sharedtask.tasks.kinds.measuring import ScoreDoubt
from sharedtask.tasks.kinds.statistics import Metric, Statistics
from sharedtask.tasks.task import Format

ALTERNATIVES = ("accuracy", "macro_f1", "weighted_f1", "micro_f1", "harmonic_macro_f1", "mcc", "f1", "roc_auc")
COUNT_NAMES = {"support": "gold", "predicted": "predicted", "correct": "tp"}
"""What a result calls each label's counts."""


class Classification(Kind):
    """Answers from the task's list of labels."""

    has_labels = True
    widened_for = "classes with few items"
    fewest_labels: ClassVar[int]
    counts: ClassVar[type[Counts]]

    def problems(self) -> Iterator[Problem]:
        labels = self.task.labels
        yield from self._size_problems()
        if len(set(labels)) < len(labels):
            yield Problem("labels holds a label twice", code="repeated-label")
        if any(not label or label != label.strip() for label in labels):
            yield Problem("labels holds a label that is empty or has spaces around it", code="blank-label")
        yield from self._positive_problems()
        for label in self.task.scored_labels:
            if label not in labels:
                yield self._not_a_label("scored_labels holds", label)
        for alias, label in self.task.aliases.items():
            if label not in labels:
                yield self._not_a_label(f"aliases.{alias} is", label)
            elif alias in labels and alias != label:
                yield Problem(f"aliases.{alias} is itself a label", "Remove the alias", code="alias-is-a-label")

    def _size_problems(self) -> Iterator[Problem]:
        if not self.fewest_labels <= len(self.task.labels) <= limits.LABELS:
            cause = f"labels must hold from {self.fewest_labels} to {limits.LABELS:,} labels"
            yield Problem(cause, code="number-of-labels")

    def _positive_problems(self) -> Iterator[Problem]:
        if self.task.positive:
            remedy = 'Remove it, or set kind = "binary"'
            yield Problem("positive is only for a binary task", remedy, code="key-of-another-kind")

    def _not_a_label(self, opening: str, name: str) -> Problem:
        cause = f"{opening} {name!r}, which is not a label"
        return Problem(cause, suggest(name, self.task.labels), code="not-a-label")

    @property
    def description(self) -> str:
        return self.task.kind

    # Reading and writing.

    def vocabulary(self, mapping: Mapping[str, str] | None = None, flag_order: Sequence[str] = ()) -> Labels:
        return Labels(self.task, mapping, flag_order)

    @cached_property
    def _labels(self) -> Labels:
        return self.vocabulary()

    @cached_property
    def _code_of(self) -> dict[str, int]:
        return {label: code for code, label in enumerate(self.task.labels)}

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

    @property
    def answer_pattern(self) -> str:
        longest_first = sorted([*self.task.labels, *self.task.aliases], key=len, reverse=True)
        return "|".join(map(re.escape, longest_first))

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
        return self.counts(gold, labels, len(self.task.labels), auc, label_aucs)

    def metric_named(self, name: str) -> Metric:
        if not self._skips_labels(name):
            return self.metrics[name]
        return replace(self.metrics[name], rows=tuple(self._code_of[label] for label in self._scored_in_order))

    def _skips_labels(self, name: str) -> bool:
        """Whether the metric runs over the task's `scored_labels` alone."""
        return bool(self.task.scored_labels) and name in AVERAGES

    @property
    def _scored_in_order(self) -> list[str]:
        scored = set(self.task.scored_labels)
        return [label for label in self.task.labels if label in scored]

    def is_lowered_by_absent_labels(self) -> bool:
        return self.task.metric in AVERAGES and "macro" in self.task.metric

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

    def label_scores(self, statistics: Statistics) -> dict[str, dict[str, float]]:
        totals = statistics.totals(PER_LABEL)
        columns = {measure: per_label(measure, totals)[:, 0].tolist() for measure in ("precision", "recall", "f1")}
        for name, field in COUNT_NAMES.items():
            columns[name] = totals[field][:, 0].astype(int).tolist()
        scores = {}
        for code, label in enumerate(self.task.labels):
            scores[label] = {name: values[code] for name, values in columns.items()}
        return scores

    # Saying how.

    @property
    def signature(self) -> dict[str, str]:
        if self._skips_labels(self.task.metric):
            return {"labels": ",".join(self._scored_in_order)}
        return {}

    @property
    def metric_rule(self) -> str:
        averaged = "all the labels"
        if self._skips_labels(self.task.metric):
            averaged = f"the labels {', '.join(self.task.scored_labels)}"
        return f"{self.metric.title}, over {averaged}, with 0/0 = 0"

    @property
    def method(self) -> str:
        over = f"the task's fixed set of {count(len(self.task.labels), 'label')}"
        if self._skips_labels(self.task.metric):
            over = f"the labels {', '.join(self.task.scored_labels)}, with the others still counting as errors"
        return f", over {over}; a ratio with a zero denominator counts as 0"


def vote_weights(voters: int) -> list[float]:
    """Each vote counts for 1 and a little more, so that a tie goes to the side of the best run in it."""
    return [1 + 0.5**rank for rank in range(1, voters + 1)]
