"""Which kind of task `init` drafts, where its answers come from no list of labels."""

from collections.abc import Collection

from sharedtask.core.errors import refuse
from sharedtask.core.wording import option
from sharedtask.organising.guessing.columns import Column, Sheet
from sharedtask.organising.guessing.inputs import is_group
from sharedtask.organising.guessing.questions import Choices, Question
from sharedtask.reading.names import bare_name, is_circumstance, is_prediction
from sharedtask.tasks.kinds.registry import KINDS, kind_named, kind_of, kinds_with_metric
from sharedtask.tasks.layouts.survey import counts_rows
from sharedtask.tasks.task import Task

ADVICE = "Name it with " + option("label_column")


def is_open(kind: str) -> bool:
    """Whether a kind has been named, and its answers come from no list of labels."""
    return bool(kind) and not kind_named(kind).has_labels


def kind_implied_by(metric: str) -> str:
    """The kind that alone has this metric, if its answers come from no list of labels. Otherwise empty."""
    kinds = kinds_with_metric(metric)
    if len(kinds) == 1 and is_open(kinds[0]):
        return kinds[0]
    return ""


def kind_recognising(cells: Collection[str]) -> str:
    """The kind that takes a column with these distinct cells for its answers, unasked. Empty if none does."""
    return next((name for name in KINDS if kind_named(name).recognises(cells)), "")


def recognised_columns(columns: list[Column]) -> list[Column]:
    """The columns that some kind would take for its answers."""
    return [column for column in _without_other_uses(columns) if kind_recognising(column.sample)]


def open_answer_columns(sheet: Sheet, columns: list[Column], choices: Choices) -> list[Column]:
    """The one column that holds answers of the named kind."""
    kind = kind_of(Task("", choices.kind))
    candidates = []
    for column in _without_other_uses(columns):
        if 2 * sum(map(kind.is_answer, column.sample)) > len(column.sample):
            candidates.append(column)
    if not candidates:
        cause = f"no column holds {kind.answer} for each item"
        raise refuse(cause, "If one does, name it with " + option("label_column"), sheet.file, code="no-label-column")
    return [only_one(sheet, candidates, choices)]


def only_one(sheet: Sheet, candidates: list[Column], choices: Choices) -> Column:
    """The sole candidate, the one that is called label, or else the one that the organiser picks."""
    candidates = [column for column in candidates if bare_name(column.name) in ("label", "labels")] or candidates
    if len(candidates) == 1:
        return candidates[0]
    titles = [column.as_choice for column in candidates]
    return candidates[choices.pick(Question(sheet.file, "several columns could hold the answers", titles, ADVICE))]


def _without_other_uses(columns: list[Column]) -> list[Column]:
    return [column for column in columns if not _has_another_use(column)]


def _has_another_use(column: Column) -> bool:
    if column.role in ("id", "text") or counts_rows(column.cells) or is_group(column):
        return True
    return is_circumstance(column.name) or is_prediction(column.name)
