"""One run's result as a document."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from sharedtask.core.document import Document, Report, Sheet
from sharedtask.core.figures import USUAL_DECIMALS, figure
from sharedtask.evaluator.measures import Measures
from sharedtask.evaluator.result import RunScore
from sharedtask.tasks.kinds.registry import kind_named
from sharedtask.tasks.kinds.statistics import Metric

if TYPE_CHECKING:
    import pandas

MATRIX_LABELS = 20
WORST_SHOWN = 10


@dataclass(frozen=True, repr=False)
class Result(Report, RunScore):
    """A run's score, with its interval, its other metrics and its breakdown."""

    @classmethod
    def of(cls, score: RunScore) -> Self:
        return cls(**vars(score))

    def to_dict(self) -> dict[str, Any]:
        fields = self._fields("task", "run", "split", "part", "metric", "score", "interval")
        del fields["kind"]
        if self.place:
            fields["place"] = vars(self.place)
        return fields | {"notes": list(self.notes)}

    def document(self) -> Document:
        lines = [self._headline(), f"{self.run} on {self.task}, {scope_text(self.split, self.part, self.items)}"]
        if self.place:
            lines.append(f"It would have been {self.place}.")
        return ["\n".join(lines), *self._tables(), f"Signature: {self.signature}"]

    def to_frame(self) -> "pandas.DataFrame":
        """The per-label table, or the first table of details where the task has no labels."""
        import pandas

        if self.details and not self.per_label:
            return pandas.DataFrame(self.details[0].records())
        return pandas.DataFrame.from_dict(self.per_label, orient="index").rename_axis("label")

    def _headline(self) -> str:
        metric = kind_named(self.kind).plain_metric(self.metric)
        text = f"{metric.title} {metric.text(self.score)}"
        if not self.interval:
            return text
        text += f"  95% interval {interval_text(self.interval, metric.decimals(self.score))}"
        if self.unit != "item":
            text += f" by {self.unit}"
        return text

    def _tables(self) -> Iterator[Sheet]:
        yield self._metrics_sheet()
        yield from self.details
        if self.per_label:
            yield label_sheet(self)
        if self.per_label and kind_named(self.kind).classifies:
            yield confusion_sheet(self, self.items, whole=len(self.per_label) <= MATRIX_LABELS)

    def _metrics_sheet(self) -> Sheet:
        columns = self.parts or {"score": self.metrics}
        names = dict.fromkeys(name for scores in columns.values() for name in scores)
        rows = []
        for name in names:
            metric = kind_named(self.kind).plain_metric(name)
            rows.append([metric.title, *(score_text(metric, scores.get(name)) for scores in columns.values())])
        return Sheet(["metric", *columns], rows)


def score_text(metric: Metric, score: float | None) -> str:
    """Empty for a metric that a run does not have."""
    if score is None:
        return ""
    return metric.text(score)


def interval_text(interval: tuple[float, float] | None, decimals: int = USUAL_DECIMALS) -> str:
    """Empty where there is no interval."""
    if not interval:
        return ""
    low, high = interval
    return f"[{figure(low, decimals)}, {figure(high, decimals)}]"


def scope_text(split: str, part: str | None, items: int) -> str:
    """Which items were scored."""
    text = f"split {split}"
    if split.startswith("sample") and "." not in split:
        text += " (synthetic sample data)"
    if part:
        text += f", {part} part"
    return f"{text}, {items:,} items"


def commonest(sizes: Mapping[str, float], most: int) -> list[str]:
    """The `most` largest of some labels, in their own order."""
    by_size = sorted(sizes, key=lambda label: -sizes[label])
    kept = set(by_size[:most])
    return [label for label in sizes if label in kept]


def label_sheet(measures: Measures) -> Sheet:
    """Each label's scores and counts."""
    keys = ("precision", "recall", "f1", "support", "predicted")
    rows = [[label, *(values[key] for key in keys)] for label, values in measures.per_label.items()]
    return Sheet(["label", "precision", "recall", "F1", "gold", "predicted"], rows)


def confusion_sheet(measures: Measures, items: int, *, whole: bool) -> Sheet:
    """The confusion matrix, or only its worst cells. A run without one has a 2 x 2 table for each label."""
    if not measures.confusion:
        return _confusion_by_label(measures, items, whole=whole)
    if whole:
        return _confusion_matrix(measures.confusion)
    cells = []
    for gold, row in measures.confusion.items():
        cells += [(gold, predicted, size) for predicted, size in row.items() if predicted != gold]
    cells.sort(key=lambda cell: -cell[2])
    return Sheet(["gold", "predicted", "items"], cells[:WORST_SHOWN], "Commonest confusions")


def _confusion_matrix(confusion: dict[str, dict[str, int]]) -> Sheet:
    columns = dict.fromkeys(confusion)
    for row in confusion.values():
        columns |= dict.fromkeys(row)
    rows = [[gold, *(row.get(name, 0) for name in columns)] for gold, row in confusion.items()]
    return Sheet(["gold", *columns], rows, "Confusion matrix (columns are predictions)")


def _confusion_by_label(measures: Measures, items: int, *, whole: bool) -> Sheet:
    rows = []
    for label, counts in measures.per_label.items():
        hits = counts["correct"]
        false_alarms = counts["predicted"] - hits
        misses = counts["support"] - hits
        rows.append((label, hits, false_alarms, misses, items - hits - false_alarms - misses))
    header = ["label", "TP", "FP", "FN", "TN"]
    if whole:
        return Sheet(header, rows, "Confusion by label")
    rows.sort(key=lambda row: -(row[2] + row[3]))
    return Sheet(header, rows[:WORST_SHOWN], f"Confusion by label (the worst {WORST_SHOWN})")
