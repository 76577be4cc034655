"""Every figure of one run on one set of items, and the signature that says what they depend on."""

from dataclasses import dataclass, replace
from typing import Any

from sharedtask.core.document import Sheet
from sharedtask.core.errors import SharedTaskError, listing
from sharedtask.core.version import VERSION
from sharedtask.core.wording import Note
from sharedtask.evaluator.population import Population, Tallies, score_of
from sharedtask.evaluator.settings import Settings
from sharedtask.submissions.run import Run
from sharedtask.tasks.kinds.plugins.finding import plugin_named

THIN = 5
THIN_LABELS_NAMED = 8


@dataclass(frozen=True)
class Measures:
    """`confusion` maps a gold label to its counts by predicted label, without zeros; multi-label runs have none.

    `details` are further tables: the score of each stratum, and those of a kind that has no labels.
    """

    score: float
    metrics: dict[str, float]
    per_label: dict[str, dict[str, float]]
    confusion: dict[str, dict[str, int]]
    details: tuple[Sheet, ...]

    def _fields(self, *first: str) -> dict[str, Any]:
        """All the fields as plain data, with these `first`."""
        fields = {name: getattr(self, name) for name in first} | vars(self)
        del fields["details"]
        if self.details:
            fields["details"] = {sheet.title: sheet.records() for sheet in self.details}
        return fields


def measure(population: Population, run: Run) -> tuple[Measures, Tallies]:
    """The run's figures, and the statistics behind them. A run that cannot have the official metric is refused."""
    population.check_gold()
    if problem := population.run_fault(run):
        raise SharedTaskError(replace(problem, file=run.name))
    kind = population.kind
    tallies = population.tallies(run)
    metrics = {}
    for name in kind.metric_names:
        metric = kind.metric_named(name)
        if population.is_defined(metric, run):
            metrics[name] = score_of(metric, tallies)
    score = metrics[population.task.metric]
    details = _by_stratum(population, tallies)
    if run.labels is None:
        return Measures(score, metrics, {}, {}, tuple(details)), tallies
    pooled = (population.statistics(run) if population.strata else tallies[0]).main
    details += kind.details(population.gold, run.labels.take(population.rows, axis=0), pooled)
    return Measures(score, metrics, kind.label_scores(pooled), kind.confusion(pooled), tuple(details)), tallies


def _by_stratum(population: Population, tallies: Tallies) -> list[Sheet]:
    """The scores that the official one is the mean of."""
    if not population.strata:
        return []
    metric = population.kind.metric
    column = population.task.mean_over
    rows = [[value, len(own), metric.score(own)] for value, own in zip(population.strata, tallies, strict=True)]
    return [Sheet([column, "items", metric.title], rows, f"By {column}", metric.decimals(score_of(metric, tallies)))]


def thin_label_notes(population: Population) -> list[Note]:
    """A note on the labels with so few gold items that an interval may not hold."""
    sizes = population.kind.support(population.gold).tolist()
    thin = [
        f"{label} ({size})" for label, size in zip(population.kind.counted_labels, sizes, strict=True) if size < THIN
    ]
    if not thin:
        return []
    text = f"intervals are less sure where a label has under {THIN} gold items: {listing(thin, THIN_LABELS_NAMED)}"
    return [Note(text, code="thin-labels")]


def signature(population: Population, settings: Settings, resamples: int | None = None) -> dict[str, str]:
    """All that a figure depends on. `resamples` is given where pairs were tested."""
    task = population.task
    fields = {"task": f"{task.name}@{task.version}"}
    if not population.split.given:  # A gold file's name says nothing that its hash does not.
        fields["split"] = population.split.name
    if population.part:
        fields["part"] = population.part
    fields |= {"gold": population.digest, "metric": task.metric}
    fields |= population.kind.signature
    if task.metric in population.kind.plugin_names:
        fields["plugin"] = plugin_named(task.metric).version
    fields |= _rule_fields(population)
    if not population.why_untested:
        fields |= {"interval": settings.interval, "unit": population.unit}
        fields |= method_fields(settings, resamples)
    return fields | {"sharedtask": VERSION}


def _rule_fields(population: Population) -> dict[str, str]:
    """The task's rules for which items are scored, and for how they are averaged."""
    task = population.task
    fields = {}
    if task.mean_over:
        fields["mean_over"] = task.mean_over
    if task.only_where:
        fields["only_where"] = f"{task.only_where.task}={task.only_where.label}"
    if task.format.missing == "empty":
        fields["missing"] = "empty"
    if population.withdrawn:
        fields["exclude"] = str(population.withdrawn)
    return fields


def method_fields(settings: Settings, resamples: int | None) -> dict[str, str]:
    """The fields of a signature that say how intervals and tests were made."""
    fields = {}
    is_random = settings.interval == "percentile"
    if resamples is not None:
        fields = {"test": settings.test, "correction": settings.correction, "alpha": str(settings.alpha)}
        is_random = is_random or settings.test != "mcnemar"
    if is_random:
        fields |= {"resamples": str(resamples or settings.resamples), "seed": str(settings.seed)}
    return fields


def signature_text(fields: dict[str, str]) -> str:
    """A signature as it is printed."""
    return "|".join(f"{key}:{value}" for key, value in fields.items())
