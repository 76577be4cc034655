"""Scoring one run."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from sharedtask.core.document import Document, Report
from sharedtask.core.errors import listing
from sharedtask.core.version import VERSION
from sharedtask.evaluator.population import Population, population_of
from sharedtask.evaluator.ranking import Place, published_place
from sharedtask.evaluator.reports.results import result_document
from sharedtask.evaluator.settings import Settings
from sharedtask.evaluator.stats.intervals import score_interval
from sharedtask.submissions.run import Run
from sharedtask.tasks.kinds.classification.counts import PER_LABEL, Outcomes
from sharedtask.tasks.kinds.classification.labels import support
from sharedtask.tasks.kinds.classification.metrics import metric_names, per_label, scorer_for, skips_labels
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import PARTS, Task

if TYPE_CHECKING:
    import pandas

THIN = 5
NO_ANSWER = "(no answer)"


@dataclass(frozen=True)
class Measures:
    """`confusion` maps a gold label to its counts by predicted label, without zeros; multi-label runs have none."""

    score: float
    metrics: dict[str, float]
    per_label: dict[str, dict[str, float]]
    confusion: dict[str, dict[str, int]]


@dataclass(frozen=True, repr=False)
class Result(Report, Measures):
    """A run's score. `parts` holds the metrics on each part, and `interval` is None where `notes` says why."""

    task: str
    run: str
    split: str
    part: str | None
    items: int
    metric: str
    interval: tuple[float, float] | None
    unit: str
    signature: str
    place: Place | None = None
    parts: dict[str, dict[str, float]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        first = {key: getattr(self, key) for key in ("task", "run", "split", "part", "metric", "score", "interval")}
        return first | vars(self) | {"place": self.place and vars(self.place), "notes": list(self.notes)}

    def document(self) -> Document:
        return result_document(self)

    def to_frame(self) -> "pandas.DataFrame":
        """The per-label table."""
        import pandas

        return pandas.DataFrame.from_dict(self.per_label, orient="index").rename_axis("label")


def measure(task: Task, run: Run, outcomes: Outcomes) -> Measures:
    usable = [n for n in metric_names(task) if (outcomes.auc if n == "roc_auc" else run.labels) is not None]
    metrics = {name: scorer_for(task, name).score(outcomes) for name in usable}
    if run.labels is None:
        return Measures(metrics[task.metric], metrics, {}, {})
    totals = outcomes.totals(PER_LABEL)
    columns = {name: per_label(totals, name)[:, 0].tolist() for name in ("precision", "recall", "f1")}
    counts = {"support": "gold", "predicted": "predicted", "correct": "tp"}
    columns |= {name: totals[field][:, 0].astype(int).tolist() for name, field in counts.items()}
    labels = {label: {name: values[n] for name, values in columns.items()} for n, label in enumerate(task.labels)}
    return Measures(metrics[task.metric], metrics, labels, {} if task.multilabel else _confusion(task, outcomes))


def _confusion(task: Task, outcomes: Outcomes) -> dict[str, dict[str, int]]:
    kinds, kind = outcomes.kinds
    names = (*task.labels, NO_ANSWER)
    matrix: dict[str, dict[str, int]] = {label: {} for label in task.labels}
    for gold, predicted, number in zip(
        kinds.gold.tolist(), kinds.predicted.tolist(), np.bincount(kind).tolist(), strict=True
    ):
        matrix[names[gold]][names[predicted]] = number
    return matrix


def thin_label_notes(population: Population) -> list[str]:
    labels = population.task.labels
    sizes = support(population.gold, len(labels)).tolist()
    thin = [f"{label} ({number})" for label, number in zip(labels, sizes, strict=True) if number < THIN]
    return [f"intervals are less sure where a label has under {THIN} gold items: {listing(thin, 8)}"] * bool(thin)


def signature(population: Population, settings: Settings, resamples: int | None = None) -> str:
    """All that a figure depends on. `resamples` is given where pairs were tested."""
    task = population.task
    fields = {"task": f"{task.name}@{task.version}", "split": population.split.name, "part": population.part}
    fields |= {"gold": population.digest, "metric": task.metric}
    if skips_labels(task, task.metric):
        fields["labels"] = ",".join(label for label in task.labels if label in task.scored_labels)
    if not population.why_untested:
        fields |= {"interval": settings.interval, "unit": population.unit}
        if resamples is not None:
            fields |= {"test": settings.test, "correction": settings.correction, "alpha": str(settings.alpha)}
        if settings.interval == "percentile" or (resamples is not None and settings.test != "mcnemar"):
            fields |= {"resamples": str(resamples or settings.resamples), "seed": str(settings.seed)}
    if population.split.given:
        del fields["split"]  # A gold file's name says nothing that its hash does not.
    return "|".join(f"{key}:{value}" for key, value in (fields | {"sharedtask": VERSION}).items() if value)


def score_run(task: Task, split: Split, run: Run, settings: Settings | None = None, part: str | None = None) -> Result:
    settings = settings or Settings()
    population = population_of(task, split, part, settings.unit)
    outcomes = population.outcomes(run)
    measures = measure(task, run, outcomes)
    scorer = scorer_for(task, task.metric)
    absent = ["ROC-AUC is left out: it needs scores, and gold items of each kind"] * (
        "roc_auc" in metric_names(task) and "roc_auc" not in measures.metrics
    )
    result = Result(
        **vars(measures),
        task=task.name,
        run=run.name,
        split=split.name,
        part=population.part,
        items=len(outcomes),
        metric=task.metric,
        interval=None if population.why_untested else score_interval(scorer, outcomes, population.groups, settings),
        unit=population.unit,
        signature=signature(population, settings),
        place=published_place(task, measures.score) if population.official else None,
        notes=(*split.notes, *population.notes, *run.notes, *thin_label_notes(population), *absent),
    )
    if part is not None or population.part is None:
        return result
    present = [name for name in PARTS if name in (split.parts or ())]
    parts = {
        name: measure(task, run, population_of(task, split, name, "item").outcomes(run)).metrics for name in present
    }
    return replace(result, parts=parts)
