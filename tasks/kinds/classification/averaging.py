"""What the kinds have in common that count true positives for each label."""

from dataclasses import replace

from sharedtask.core.errors import count
from sharedtask.tasks.kinds.classification.metrics import AVERAGES, PER_LABEL, per_label
from sharedtask.tasks.kinds.listed import WithLabels
from sharedtask.tasks.kinds.statistics import Metric, Statistics

COUNT_NAMES = {"support": "gold", "predicted": "predicted", "correct": "tp"}
"""What a result calls each label's counts."""


class Averaging(WithLabels):
    """Its statistics have the fields PER_LABEL, and so it has the AVERAGES."""

    widened_for = "classes with few items"

    def metric_named(self, name: str) -> Metric:
        if not self._skips_labels(name):
            return self.plain_metric(name)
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
    def _counts_labels(self) -> bool:
        """Whether the official metric is made of counts for each label."""
        return self.task.metric in AVERAGES

    @property
    def metric_rule(self) -> str:
        if not self._counts_labels:
            return self.metric.title + self.method
        averaged = "all the labels"
        if self._skips_labels(self.task.metric):
            averaged = f"the labels {', '.join(self.task.scored_labels)}"
        return f"{self.metric.title}, over {averaged}, with 0/0 = 0"

    @property
    def method(self) -> str:
        if not self._counts_labels:
            return super().method
        over = f"the task's fixed set of {count(len(self.task.labels), 'label')}"
        if self._skips_labels(self.task.metric):
            over = f"the labels {', '.join(self.task.scored_labels)}, with the others still counting as errors"
        return f", over {over}; a ratio with a zero denominator counts as 0"
