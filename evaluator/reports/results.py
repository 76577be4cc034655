"""One run's result as a document."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from sharedtask.core.document import Document, Sheet
from sharedtask.tasks.kinds.classification.metrics import METRICS

if TYPE_CHECKING:
    from sharedtask.evaluator.scoring import Measures, Result

MATRIX_LABELS = 20


def interval_text(interval: tuple[float, float] | None) -> str:
    return f"[{interval[0]:.4f}, {interval[1]:.4f}]" if interval else ""


def scope_text(split: str, part: str | None, items: int) -> str:
    sample = " (synthetic sample data)" if split.startswith("sample") and "." not in split else ""
    return f"split {split}{sample}{f', {part} part' if part else ''}, {items:,} items"


def result_document(result: "Result") -> Document:
    interval = f"  95% interval {interval_text(result.interval)}" if result.interval else ""
    by_unit = f" by {result.unit}" if result.interval and result.unit != "item" else ""
    lines = [
        f"{METRICS[result.metric].title} {result.score:.4f}{interval}{by_unit}",
        f"{result.run} on {result.task}, {scope_text(result.split, result.part, result.items)}",
    ]
    if result.place:
        lines.append(f"It would have been {result.place}.")
    return ["\n".join(lines), *_tables(result), f"Signature: {result.signature}"]


def _tables(result: "Result") -> Iterator[Sheet]:
    columns = result.parts or {"score": result.metrics}
    names = dict.fromkeys(name for metrics in columns.values() for name in metrics)
    rows = [[METRICS[name].title, *(metrics.get(name) for metrics in columns.values())] for name in names]
    yield Sheet(["metric", *columns], rows)
    if result.per_label:
        keys = ("precision", "recall", "f1", "support", "predicted")
        rows = [[label, *(values[key] for key in keys)] for label, values in result.per_label.items()]
        yield Sheet(["label", "precision", "recall", "F1", "gold", "predicted"], rows)
        yield confusion_sheet(result, result.items, whole=len(result.per_label) <= MATRIX_LABELS)


def confusion_sheet(measures: "Measures", items: int, *, whole: bool) -> Sheet:
    """The confusion matrix, or only its worst cells. A multi-label run has a 2 x 2 table for each label."""
    if not measures.confusion:
        rows: list[list[object]] = [
            [
                label,
                hits := counts["correct"],
                counts["predicted"] - hits,
                missed := counts["support"] - hits,
                items - counts["predicted"] - missed,
            ]
            for label, counts in measures.per_label.items()
        ]
        errors = {
            label: counts["predicted"] + counts["support"] - 2 * counts["correct"]
            for label, counts in measures.per_label.items()
        }
        rows = rows if whole else sorted(rows, key=lambda row: -errors[str(row[0])])[:10]
        return Sheet(["label", "TP", "FP", "FN", "TN"], rows, "Confusion by label" + " (the worst 10)" * (not whole))
    if whole:
        columns = list(
            dict.fromkeys([*measures.confusion, *(name for row in measures.confusion.values() for name in row)])
        )
        rows = [[gold, *(row.get(name, 0) for name in columns)] for gold, row in measures.confusion.items()]
        return Sheet(["gold", *columns], rows, "Confusion matrix (columns are predictions)")
    cells = [(gold, name, n) for gold, row in measures.confusion.items() for name, n in row.items() if name != gold]
    return Sheet(["gold", "predicted", "items"], sorted(cells, key=lambda cell: -cell[2])[:10], "Commonest confusions")
