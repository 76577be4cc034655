"""The metrics. Each is a function of summed counts over the task's fixed label set, with 0/0 = 0."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import Problem, SharedTaskError, refuse, suggest
from sharedtask.tasks.kinds.classification.counts import PER_LABEL, Outcomes, Totals, auc_shares, ratio
from sharedtask.tasks.task import Published, Task

SINGLE = ("binary", "multiclass")
ANY = (*SINGLE, "multilabel")


@dataclass(frozen=True)
class Metric:
    """`fields` are the counts that `formula` reads. With `positive`, it is given the positive label's alone."""

    title: str
    formula: Callable[[Totals], Array]
    fields: tuple[str, ...]
    kinds: tuple[str, ...] = ANY
    positive: bool = False
    lower_is_better: bool = False
    lowest: float = 0.0


def _fraction(totals: Totals, measure: str) -> tuple[Array, Array]:
    """Precision, recall or half of F1, for each label, as numerator and denominator."""
    if measure == "f1":
        return totals["tp"], totals["gold"] + totals["predicted"]
    return totals["tp"], totals["predicted" if measure == "precision" else "gold"]


def per_label(totals: Totals, measure: str) -> Array:
    return ratio(*_fraction(totals, measure)) * (2 if measure == "f1" else 1)


def _macro(measure: str, totals: Totals) -> Array:
    ratios = ratio(*_fraction(totals, measure))
    mean: Array = ratios.sum(axis=0) * (2 if measure == "f1" else 1) / len(ratios)
    return mean


def _micro(measure: str, totals: Totals) -> Array:
    top, bottom = _fraction(totals, measure)
    return ratio(top.sum(axis=0) * (2 if measure == "f1" else 1), bottom.sum(axis=0))


def _weighted(measure: str, totals: Totals) -> Array:
    return ratio((per_label(totals, measure) * totals["gold"]).sum(axis=0), totals["gold"].sum(axis=0))


def _mean(field: str, totals: Totals) -> Array:
    return ratio(totals[field][0], totals["items"][0])


def _quotient(top: Array, bottom: Array) -> Array:
    return np.where(bottom > 0, top / np.where(bottom > 0, bottom, 1), 0.0)


def _harmonic(totals: Totals) -> Array:
    precision, recall = _macro("precision", totals), _macro("recall", totals)
    return _quotient(2 * precision * recall, precision + recall)


def _hamming(totals: Totals) -> Array:
    wrong = (totals["gold"] + totals["predicted"] - 2 * totals["tp"]).sum(axis=0)
    return ratio(wrong, totals["items"][0] * len(totals["tp"]))


def _beyond_chance(totals: Totals) -> tuple[Array, Array, Array]:
    items, chance = totals["items"][0], (totals["gold"] * totals["predicted"]).sum(axis=0)
    return totals["exact"][0] * items - chance, items, chance


def _mcc(totals: Totals) -> Array:
    covariance, items, _ = _beyond_chance(totals)
    missed = items - totals["predicted"].sum(axis=0)  # Forgiven predictions are a class of their own.
    gold, predicted = (items**2 - (totals[side] ** 2).sum(axis=0) for side in ("gold", "predicted"))
    return _quotient(covariance, np.sqrt(gold * (predicted - missed**2)))


def _kappa(totals: Totals) -> Array:
    covariance, items, chance = _beyond_chance(totals)
    return _quotient(covariance, items**2 - chance)


def _family(measure: str, word: str, fields: tuple[str, ...]) -> dict[str, Metric]:
    sample = f"sample_{measure}"
    return {
        measure: Metric(f"positive-class {word}", partial(_macro, measure), fields, ("binary",), positive=True),
        f"macro_{measure}": Metric(f"macro {word}", partial(_macro, measure), fields),
        f"micro_{measure}": Metric(f"micro {word}", partial(_micro, measure), fields),
        f"weighted_{measure}": Metric(f"weighted {word}", partial(_weighted, measure), tuple({*fields, "gold"})),
        f"samples_{measure}": Metric(f"per-sample {word}", partial(_mean, sample), (sample, "items"), ("multilabel",)),
    }


METRICS = {
    "accuracy": Metric("accuracy", partial(_mean, "exact"), ("exact", "items")),
    **_family("f1", "F1", ("tp", "predicted", "gold")),
    **_family("precision", "precision", ("tp", "predicted")),
    **_family("recall", "recall", ("tp", "gold")),
    "harmonic_macro_f1": Metric("harmonic macro F1", _harmonic, ("tp", "predicted", "gold")),
    "exact_match": Metric("exact match", partial(_mean, "exact"), ("exact", "items")),
    "hamming_loss": Metric(
        "Hamming loss", _hamming, ("tp", "predicted", "gold", "items"), ("multilabel",), lower_is_better=True
    ),
    "mcc": Metric("MCC", _mcc, ("exact", "predicted", "gold", "items"), SINGLE, lowest=-1.0),
    "kappa": Metric("Cohen's kappa", _kappa, ("exact", "predicted", "gold", "items"), SINGLE, lowest=-1.0),
    "roc_auc": Metric("ROC-AUC", partial(_mean, "auc"), ("auc", "items")),
}
DEFAULT_SECONDARY = {
    "binary": ("accuracy", "macro_f1", "f1", "mcc"),
    "multiclass": ("accuracy", "macro_f1", "weighted_f1", "mcc"),
    "multilabel": ("macro_f1", "micro_f1", "samples_f1", "hamming_loss", "exact_match"),
}


def unfit(task: Task, name: str) -> Problem | None:
    """Why a task cannot use the metric, if it cannot."""
    if name not in METRICS:
        return Problem(f"cannot be {name!r}", suggest(name.replace("-", "_"), METRICS))
    if task.kind not in METRICS[name].kinds:
        fitting = (other for other, metric in METRICS.items() if task.kind in metric.kinds)
        return Problem(f"cannot be {name!r} in a {task.kind} task", suggest(f"macro_{name}", fitting))
    if task.kind == "binary" and not task.positive and (METRICS[name].positive or name == "roc_auc"):
        return Problem(f"{name!r} needs the key positive", f"Add positive = one of {', '.join(task.labels)}")
    return None


def check_metrics(task: Task) -> Task:
    named = [("metric", task.metric), *(("secondary", name) for name in task.secondary or ())]
    found = [(key, problem) for key, name in named if (problem := unfit(task, name))]
    if found:
        raise SharedTaskError(*(Problem(f"{key} {p.cause}", p.remedy, str(task.path or "")) for key, p in found))
    return task


def with_metric(task: Task, name: str) -> Task:
    """The task ranked by another metric. The published board, which is by the official one, no longer applies."""
    if problem := unfit(task, name):
        raise refuse(f"--metric {problem.cause}", problem.remedy, usage=True)
    return (
        task
        if name == task.metric
        else replace(task, metric=name, secondary=tuple(metric_names(task)), published=Published())
    )


def metric_names(task: Task) -> list[str]:
    """The official metric, then the secondary ones."""
    default = [name for name in DEFAULT_SECONDARY[task.kind] if not unfit(task, name)]
    return list(dict.fromkeys([task.metric, *(default if task.secondary is None else task.secondary)]))


@dataclass(frozen=True)
class Scorer:
    """A metric bound to a task: it tallies only the counts that the metric reads."""

    metric: Metric
    labels: slice | list[int]

    def tally(self, outcomes: Outcomes, units: Array | None = None, fields: Iterable[str] = ()) -> Totals:
        sums = outcomes.tally(fields or sorted(self.metric.fields), units)
        return {field: values[self.labels] for field, values in sums.items()}

    def totals(self, outcomes: Outcomes) -> Totals:
        return {field: sums[self.labels] for field, sums in outcomes.totals(sorted(self.metric.fields)).items()}

    def score(self, outcomes: Outcomes) -> float:
        return float(np.clip(self.metric.formula(self.totals(outcomes))[0], self.metric.lowest, 1))


def scorer_for(task: Task, name: str) -> Scorer:
    metric = METRICS[name]
    if metric.positive:
        return Scorer(metric, [task.labels.index(task.positive)])
    if skips_labels(task, name):
        return Scorer(metric, [code for code, label in enumerate(task.labels) if label in task.scored_labels])
    return Scorer(metric, slice(None))


def is_average(name: str) -> bool:
    """Whether the metric is an average over labels, and so follows a task's `scored_labels`."""
    return not METRICS[name].positive and set(METRICS[name].fields) <= set(PER_LABEL)


def skips_labels(task: Task, name: str) -> bool:
    """Whether the metric runs over the task's `scored_labels` alone."""
    return bool(task.scored_labels) and is_average(name)


def outcomes_of(task: Task, gold: Array, predicted: Array | None, scores: Array | None) -> Outcomes:
    auc = None
    if scores is not None and not unfit(task, "roc_auc"):
        columns = [task.labels.index(task.positive)] if task.kind == "binary" else range(len(task.labels))
        auc = auc_shares(gold if task.multilabel else gold[:, None] == np.array(columns), scores.reshape(len(gold), -1))
    return Outcomes(gold, np.zeros_like(gold) if predicted is None else predicted, len(task.labels), auc)


def evaluate(task: Task, name: str, gold: Array, predicted: Array | None, scores: Array | None = None) -> float:
    """One metric on coded labels."""
    outcomes = outcomes_of(task, gold, predicted, scores if name == "roc_auc" else None)
    if name == "roc_auc" and outcomes.auc is None:
        raise refuse("ROC-AUC needs scores, and gold items both with and without each label")
    return scorer_for(task, name).score(outcomes)
