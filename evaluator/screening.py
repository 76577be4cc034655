"""Valid files that must not be ranked as they stand: the gold itself, and a run that was read by the wrong map.

Both are judged on the items that the board scores, so an interim board depends on no private label.
"""

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import Problem
from sharedtask.evaluator.population import Population
from sharedtask.submissions.copies import COPY
from sharedtask.submissions.intake.entries import Entry
from sharedtask.submissions.intake.inbox import Arrival
from sharedtask.submissions.intake.names import is_called_answers, is_data_name, stem_of
from sharedtask.tasks.kinds.classification.labels import same_labels

AN_EARLIER_VERSION = 0.9
TOO_MANY_FOR_LUCK = 20
FAR_BETTER = 0.3
"""The gain in informedness (recall less false alarms), averaged over the labels that would change."""
STANDARD_ERRORS = 3


def share_right(population: Population, arrival: Arrival) -> float:
    if arrival.run.labels is None:
        return 0.0
    return float(same_labels(arrival.run.labels[population.rows], population.gold).mean())


def is_gold(population: Population, entry: Entry, arrival: Arrival) -> bool:
    """A perfect score is not enough, since a team may earn one. Something else must show it to be the organiser's."""
    right = share_right(population, arrival)
    if right < AN_EARLIER_VERSION or entry.number is not None:
        return False
    if entry.named_by != "list" and is_data_name(entry.team, population.task.name):
        return True
    if arrival.has_golds_bytes and (arrival.run.notes or arrival.has_parts):  # No run has that form by chance.
        return True
    if len(population.rows) < TOO_MANY_FOR_LUCK or right < COPY:
        return False
    if entry.named_by == "stem" and (arrival.has_golds_bytes or is_called_answers(entry.team)):
        return True
    stem = stem_of(entry.file)
    is_called_gold = is_data_name(stem, population.task.name) and is_called_answers(stem)
    return is_called_gold or (arrival.has_parts and entry.named_by != "list")


def wrong_map(population: Population, entry: Entry, arrival: Arrival) -> Problem | None:
    """The problem with a run that another pairing of its values and the labels would make far better.

    A map in the run's own row of the manifest is declared, and is never doubted.
    """
    if not arrival.mapping or "mapping" in entry.reading or arrival.run.labels is None:
        return None
    labels = population.task.labels
    gold, predicted = (_flags(each, len(labels)) for each in (population.gold, arrival.run.labels[population.rows]))
    better = _better_pairing(gold, predicted)
    if better is None:
        return None
    renamed = {label.casefold(): labels[position] for label, position in zip(labels, better, strict=True)}
    maps = [arrival.mapping, {theirs: renamed.get(ours.casefold(), ours) for theirs, ours in arrival.mapping.items()}]
    given, swapped = (",".join(f"{theirs}={ours}" for theirs, ours in each.items()) for each in maps)
    cause = f"would do far better read as {swapped} than as {given}"
    return Problem(cause, "Ask the team, and give the run its own map in a manifest's map column", entry.file)


def _flags(labels: Array, size: int) -> Array:
    if labels.ndim == 1:
        labels = labels[:, None] == np.arange(size)
    return labels.astype(np.float32)


def _better_pairing(gold: Array, predicted: Array) -> list[int] | None:
    """For each predicted label, the gold label that it stands for, if that is clearly not its own."""
    having = gold.sum(axis=0)
    lacking = len(gold) - having
    together = predicted.T @ gold
    recall = together / np.maximum(having, 1)
    false_alarms = (predicted.sum(axis=0)[:, None] - together) / np.maximum(lacking, 1)
    informedness = recall - false_alarms
    if (informedness.max(axis=1) - informedness.diagonal()).max() < FAR_BETTER:
        return None
    from scipy.optimize import linear_sum_assignment

    own, best = linear_sum_assignment(informedness, maximize=True)
    moved = own[own != best]
    if not len(moved):
        return None
    gain = (informedness[moved, best[moved]] - informedness[moved, moved]).mean()
    variances = 0.25 / np.maximum(having[moved], 1) + 0.25 / np.maximum(lacking[moved], 1)
    error = 2 * np.sqrt(variances.mean() / (len(moved) - 1))
    if gain < max(FAR_BETTER, STANDARD_ERRORS * error):
        return None
    return list(best.tolist())
