"""Which kind of task `init` drafts, where its answers come from no list of labels."""

from collections.abc import Collection, Sequence

import numpy as np

from sharedtask.core.errors import refuse
from sharedtask.core.wording import option
from sharedtask.organising.guessing.columns import Column, is_true_of_most
from sharedtask.organising.guessing.data_files import DataFile
from sharedtask.organising.guessing.divisions import is_group
from sharedtask.organising.guessing.questions import InitOptions, Question
from sharedtask.reading.cells import is_number
from sharedtask.reading.names import is_circumstance, is_prediction, key_of
from sharedtask.tasks.data.values import numbers_of
from sharedtask.tasks.kinds.classification.distances import IN_ORDER
from sharedtask.tasks.kinds.registry import KINDS, kind_named, kind_of, kinds_with_metric
from sharedtask.tasks.kinds.soft.kind import are_distributions
from sharedtask.tasks.layouts.survey import counts_rows
from sharedtask.tasks.task import Task

SOFT = "soft"
"""The kind that a column of probabilities for each label makes."""


def is_without_labels(kind_name: str) -> bool:
    """Whether a kind has been named, and an answer of it is no label, nor a set of them."""
    if not kind_name:
        return False
    return not kind_named(kind_name).classifies


def kind_implied_by(metric: str, labels: Sequence[str]) -> str:
    """The one kind whose own metric this is, if its answers are no labels. Otherwise empty."""
    kinds = kinds_with_metric(metric) or [name for name in KINDS if metric in kind_named(name).usual_plugins]
    if metric in IN_ORDER and not labels:  # Without an order of labels, it is for numbers.
        kinds = list(filter(is_without_labels, kinds))
    if len(kinds) == 1 and is_without_labels(kinds[0]):
        return kinds[0]
    return ""


def probability_columns(columns: list[Column]) -> list[Column]:
    """The columns of numbers from 0 to 1, if each row of them sums to 1."""
    numeric = [column for column in _without_other_uses(columns) if all(map(is_number, column.values))]
    numbers = {column.position: np.array(numbers_of(column.cells)) for column in numeric}
    shares = [column for column in numeric if numbers[column.position].max() <= 1]
    for some in (shares, [column for column in shares if column.holds_fractions]):  # One may be a hard label.
        if some and are_distributions(np.column_stack([numbers[column.position] for column in some])):
            return some
    return []


def kind_recognising(cells: Collection[str]) -> str:
    """The kind that takes a column with these distinct cells for its answers, unasked. Empty if none does."""
    for name in KINDS:
        if kind_named(name).recognises(cells):
            return name
    return ""


def kind_accepting(cells: Collection[str]) -> str:
    """A kind without labels to which every one of the cells is an answer. Empty if there is none."""
    for name in filter(is_without_labels, KINDS):
        if not kind_named(name).own_type and all(map(kind_of(Task("", name)).is_answer, cells)):
            return name
    return ""


def recognised_columns(columns: list[Column]) -> list[Column]:
    """The columns that some kind would take for its answers."""
    return [column for column in _without_other_uses(columns) if kind_recognising(column.sample)]


def answer_column(data: DataFile, columns: list[Column], options: InitOptions) -> Column:
    """The column that holds answers of the named kind."""
    kind = kind_of(Task("", options.kind))
    candidates = [column for column in _without_other_uses(columns) if is_true_of_most(kind.is_answer, column.sample)]
    candidates = [column for column in candidates if kind.usual_names.get(key_of(column.name)) != "text"]
    named = [column for column in candidates if kind.usual_names.get(key_of(column.name)) in ("label", "gold")]
    if named and not any(column.is_called_label for column in candidates):
        candidates = named
    if not candidates:
        cause = f"no column holds {kind.answer} for each item"
        raise refuse(cause, "If one does, name it with " + option("label_column"), data.name, code="no-label-column")
    return pick_answer_column(data, candidates, options)


def pick_answer_column(data: DataFile, candidates: list[Column], options: InitOptions) -> Column:
    """The sole candidate, the one that is called label if no other is recognised, or else the organiser's pick."""
    called_label = [column for column in candidates if column.is_called_label]
    has_a_rival = any(kind_recognising(column.sample) for column in candidates if column not in called_label)
    if called_label and not has_a_rival:
        candidates = called_label
    if len(candidates) == 1:
        return candidates[0]
    doubt = "several columns could hold the answers"
    titles = [column.as_choice for column in candidates]
    advice = "Name it with " + option("label_column")
    question = Question(data.name, doubt, titles, advice, code="ambiguous-column")
    return candidates[options.pick(question)]


def _without_other_uses(columns: list[Column]) -> list[Column]:
    return [column for column in columns if not _has_another_use(column)]


def _has_another_use(column: Column) -> bool:
    if column.role in ("id", "text"):
        return True
    if counts_rows(column.cells) or is_group(column):
        return True
    return is_circumstance(column.name) or is_prediction(column.name)
