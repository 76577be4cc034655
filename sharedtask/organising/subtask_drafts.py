"""Guessing and proving each task of a new competition."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from sharedtask.core.errors import SharedTaskError, refuse
from sharedtask.core.wording import option
from sharedtask.organising.guessing.guess import Guess, guess_task
from sharedtask.organising.guessing.subtasks import Planned
from sharedtask.organising.init_report import Draft
from sharedtask.organising.proving import prove_guess
from sharedtask.reading.cells import fold
from sharedtask.tasks.catalog import TASK_FILE
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.task import Membership


def draft_subtasks(plans: Sequence[Planned], membership: Membership, metric: str) -> list[Draft]:
    """A draft for each plan, in their order."""
    first_guesses = [_guess_of(plan, metric) for plan in plans]
    drafts: dict[str, Draft] = {}
    # A subtask applies to fewer items than the one that it depends on, which must be proved first.
    for plan, guess in sorted(zip(plans, first_guesses, strict=True), key=lambda pair: -_rows_of(pair[0])):
        whole = _with_labels_of_other_languages(plan, guess, first_guesses)
        with _naming(plan):
            drafts[plan.name] = _draft_of(plan, whole, membership, drafts)
    _refuse_unused_positives(plans[0].options.positives, list(drafts.values()))
    return [drafts[plan.name] for plan in plans]


def _rows_of(plan: Planned) -> int:
    return len(plan.files.labels["test"].columns[0].cells)


@contextmanager
def _naming(plan: Planned) -> Iterator[None]:
    """A fault lies in one task's rows and column, so its message names that task."""
    try:
        yield
    except SharedTaskError as error:
        problems = [problem.for_task(plan.name) for problem in error.problems]
        raise SharedTaskError(*problems, usage=error.usage) from error


def _guess_of(plan: Planned, metric: str) -> Guess:
    with _naming(plan):
        return guess_task(plan.name, plan.files, plan.options, metric)


def _with_labels_of_other_languages(plan: Planned, guess: Guess, guesses: Sequence[Guess]) -> Guess:
    """A label that one language's gold happens to lack is still an answer. Other sets of labels are left alone."""
    task = guess.task
    several = kind_of(task).several
    alike = [other.task for other in guesses if other.task.format.label == task.format.label]
    wider = [other.labels for other in alike if set(task.labels) < set(other.labels)]
    if not task.labels or not wider:
        return guess
    options = replace(plan.options, labels=max(wider, key=len), multilabel=several)
    return _guess_of(replace(plan, options=options), task.metric)


def _draft_of(plan: Planned, guess: Guess, membership: Membership, earlier: Mapping[str, Draft]) -> Draft:
    assert membership.path is not None
    only_where = plan.only_where
    condition = None
    if only_where:
        other, splits, _ = earlier[only_where.task]
        condition = other, dict(splits)
        code = kind_of(other).vocabulary().code(only_where.label)
        only_where = replace(only_where, label=other.labels[code])
    task = replace(guess.task, languages=plan.languages, only_where=only_where, competition=membership)
    guess = replace(guess, task=task)
    task_file = membership.path.parent / plan.name / TASK_FILE
    return Draft(*prove_guess(guess, task_file, plan.files.given["test"].labels, condition), guess)


def _refuse_unused_positives(positives: Sequence[str], drafts: Sequence[Draft]) -> None:
    used = {fold(draft.task.positive) for draft in drafts}
    for name in positives:
        if fold(name) not in used:
            cause = option("positive") + f" names {name!r}, which is no label of a binary subtask"
            raise refuse(cause, code="not-a-label", usage=True)
