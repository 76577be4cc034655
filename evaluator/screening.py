"""Valid files that must not be ranked as they stand: the gold itself, the kit's sample, and a misread map.

They are judged on the items that the board scores, so an interim board depends on no private label.
"""

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import Problem
from sharedtask.evaluator.population import Population
from sharedtask.submissions.copies import COPY
from sharedtask.submissions.intake.entries import Entry
from sharedtask.submissions.intake.inbox import Arrival
from sharedtask.submissions.intake.names import is_called_answers, is_data_name, mentions_a_sample, stem_of
from sharedtask.submissions.samples import is_the_sample
from sharedtask.tasks.kinds.kind import Kind

AN_EARLIER_VERSION = 0.9
TOO_MANY_FOR_LUCK = 20
FAR_BETTER = 0.3
"""The gain in informedness (recall less false alarms), averaged over the labels that would change."""
STANDARD_ERRORS = 3


def share_right(population: Population, arrival: Arrival) -> float:
    """The share of the board's items on which the run has the gold's very answer."""
    if arrival.run.labels is None:
        return 0.0
    return float(population.kind.same(arrival.run.labels[population.rows], population.gold).mean())


def is_gold(population: Population, entry: Entry, arrival: Arrival) -> bool:
    """A perfect score is not enough, since a team may earn one. Something else must show it to be the organiser's."""
    right = share_right(population, arrival)
    if right < AN_EARLIER_VERSION or entry.number is not None:
        return False
    if entry.named_by != "list" and is_data_name(entry.team, population.task.name):
        return True
    has_an_odd_form = bool(arrival.run.notes) or arrival.has_parts
    if arrival.has_golds_bytes and has_an_odd_form:  # No run has that form by chance.
        return True
    if len(population.rows) < TOO_MANY_FOR_LUCK or right < COPY:
        return False
    looks_like_answers = arrival.has_golds_bytes or is_called_answers(entry.team)
    if entry.named_by == "stem" and looks_like_answers:
        return True
    stem = stem_of(entry.file)
    if is_data_name(stem, population.task.name) and is_called_answers(stem):
        return True
    return arrival.has_parts and entry.named_by != "list"


def is_left_over_sample(population: Population, entry: Entry, arrival: Arrival) -> bool:
    """Whether the kit's sample came along with a team's runs. One that a list gives as a run was sent on purpose."""
    is_listed = entry.named_by == "list" and not entry.archive
    if is_listed or entry.status or not mentions_a_sample(entry.file):
        return False
    return is_the_sample(population.task, population.split, arrival.run)


def wrong_map(population: Population, entry: Entry, arrival: Arrival) -> Problem | None:
    """The problem with a run that another pairing of its values and the labels would make far better.

    A map in the run's own row of the manifest is declared, and is never doubted.
    """
    if not arrival.mapping or "mapping" in entry.reading or arrival.run.labels is None:
        return None
    if not population.kind.classifies:
        return None
    labels = population.task.labels
    gold = _flags(population.kind, population.gold)
    predicted = _flags(population.kind, arrival.run.labels[population.rows])
    better = _better_pairing(gold, predicted)
    if better is None:
        return None
    renamed = {label.casefold(): labels[position] for label, position in zip(labels, better, strict=True)}
    swapped = {theirs: renamed.get(ours.casefold(), ours) for theirs, ours in arrival.mapping.items()}
    cause = f"would do far better read as {_map_text(swapped)} than as {_map_text(arrival.mapping)}"
    remedy = "Ask the team, and give the run its own map in a manifest's map column"
    return Problem(cause, remedy, entry.file, code="wrong-map")


def _map_text(mapping: dict[str, str]) -> str:
    return ",".join(f"{theirs}={ours}" for theirs, ours in mapping.items())


def _flags(kind: Kind, labels: Array) -> Array:
    """A row for each item, with 1 for each label that it has."""
    columns = [kind.has_label(labels, code) for code in range(len(kind.task.labels))]
    return np.array(columns, dtype=np.float32).T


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
    # A rate has a variance of at most 0.25 over its number of items.
    variances = 0.25 / np.maximum(having[moved], 1) + 0.25 / np.maximum(lacking[moved], 1)
    error = 2 * np.sqrt(variances.mean() / (len(moved) - 1))
    if gain < max(FAR_BETTER, STANDARD_ERRORS * error):
        return None
    return list(best.tolist())
