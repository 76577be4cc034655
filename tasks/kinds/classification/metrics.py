"""The metrics of labels. Each is a function of summed counts over the task's fixed label set, with 0/0 = 0."""

from functools import partial

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.tasks.kinds.statistics import CORRELATION, FRACTION, Metric, Totals, mean_of, quotient, ratio

PER_LABEL = ("tp", "predicted", "gold")
WORDS = {"f1": "F1", "precision": "precision", "recall": "recall"}
FIELDS = {"f1": ("tp", "predicted", "gold"), "precision": ("tp", "predicted"), "recall": ("tp", "gold")}
FACTORS = {"f1": 2, "precision": 1, "recall": 1}
"""Each measure is this factor times the true positives, over its `_denominator`."""


def _denominator(measure: str, totals: Totals) -> Array:
    if measure == "precision":
        return totals["predicted"]
    if measure == "recall":
        return totals["gold"]
    both: Array = totals["gold"] + totals["predicted"]
    return both


def per_label(measure: str, totals: Totals) -> Array:
    """Precision, recall or F1, for each label."""
    return ratio(totals["tp"], _denominator(measure, totals)) * FACTORS[measure]


def _macro(measure: str, totals: Totals) -> Array:
    ratios = ratio(totals["tp"], _denominator(measure, totals))
    mean: Array = ratios.sum(axis=0) * FACTORS[measure] / len(ratios)
    return mean


def _micro(measure: str, totals: Totals) -> Array:
    hits = totals["tp"].sum(axis=0)
    return ratio(hits * FACTORS[measure], _denominator(measure, totals).sum(axis=0))


def _weighted(measure: str, totals: Totals) -> Array:
    weighted = per_label(measure, totals) * totals["gold"]
    return ratio(weighted.sum(axis=0), totals["gold"].sum(axis=0))


def _harmonic(totals: Totals) -> Array:
    precision = _macro("precision", totals)
    recall = _macro("recall", totals)
    return quotient(2 * precision * recall, precision + recall)


def _hamming(totals: Totals) -> Array:
    wrong = (totals["gold"] + totals["predicted"] - 2 * totals["tp"]).sum(axis=0)
    return ratio(wrong, totals["items"][0] * len(totals["tp"]))


def _by_chance(totals: Totals) -> Array:
    """The items that shuffled predictions would get right, times the number of items."""
    expected: Array = (totals["gold"] * totals["predicted"]).sum(axis=0)
    return expected


def _mcc(totals: Totals) -> Array:
    items = totals["items"][0]
    covariance = totals["exact"][0] * items - _by_chance(totals)
    missed = items - totals["predicted"].sum(axis=0)  # Forgiven predictions are a class of their own.
    gold_variance = items**2 - (totals["gold"] ** 2).sum(axis=0)
    run_variance = items**2 - (totals["predicted"] ** 2).sum(axis=0) - missed**2
    return quotient(covariance, np.sqrt(gold_variance * run_variance))


def _kappa(totals: Totals) -> Array:
    items = totals["items"][0]
    chance = _by_chance(totals)
    return quotient(totals["exact"][0] * items - chance, items**2 - chance)


def _averages() -> dict[str, Metric]:
    metrics = {}
    for measure, word in WORDS.items():
        fields = FIELDS[measure]
        with_gold = tuple(dict.fromkeys([*fields, "gold"]))
        metrics[f"macro_{measure}"] = Metric(f"macro {word}", partial(_macro, measure), fields, FRACTION)
        metrics[f"micro_{measure}"] = Metric(f"micro {word}", partial(_micro, measure), fields, FRACTION)
        metrics[f"weighted_{measure}"] = Metric(f"weighted {word}", partial(_weighted, measure), with_gold, FRACTION)
    metrics["harmonic_macro_f1"] = Metric("harmonic macro F1", _harmonic, FIELDS["f1"], FRACTION)
    return metrics


AVERAGES = _averages()
"""The averages over labels, which follow a task's `scored_labels`."""

FOR_ANY_TASK = AVERAGES | {
    "accuracy": Metric("accuracy", mean_of("exact"), ("exact", "items"), FRACTION, hits="exact"),
    "exact_match": Metric("exact match", mean_of("exact"), ("exact", "items"), FRACTION, hits="exact"),
    "roc_auc": Metric(
        "ROC-AUC",
        mean_of("auc"),
        ("auc", "items"),
        FRACTION,
        needs="scores",
        condition="scores, and gold items of each kind",
    ),
}
FOR_ONE_LABEL = {
    "mcc": Metric("MCC", _mcc, ("exact", "predicted", "gold", "items"), CORRELATION),
    "kappa": Metric("Cohen's kappa", _kappa, ("exact", "predicted", "gold", "items"), CORRELATION),
}
OF_THE_POSITIVE = {
    measure: Metric(f"positive-class {word}", partial(_macro, measure), FIELDS[measure], FRACTION)
    for measure, word in WORDS.items()
}
PER_SAMPLE = {
    f"samples_{measure}": Metric(
        f"per-sample {word}", mean_of(f"sample_{measure}"), (f"sample_{measure}", "items"), FRACTION
    )
    for measure, word in WORDS.items()
}
FOR_LABEL_SETS = PER_SAMPLE | {
    "hamming_loss": Metric("Hamming loss", _hamming, (*FIELDS["f1"], "items"), FRACTION, lower_is_better=True),
}
