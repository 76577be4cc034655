"""Checking a run's records against a split."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import Problem, SharedTaskError, count
from sharedtask.core.wording import Note, Worded, joined, option, unless_uploaded
from sharedtask.reading.reader import Source
from sharedtask.submissions.alignment import align
from sharedtask.submissions.copies import (
    copies_the_gold,
    may_hold_predictions,
    rival_predictions,
    scores_decide_the_labels,
)
from sharedtask.submissions.departures import departures
from sharedtask.submissions.official import for_split
from sharedtask.submissions.run import Run
from sharedtask.tasks.data.records import Records, read_records
from sharedtask.tasks.kinds.files import RIVAL_COLUMN
from sharedtask.tasks.kinds.kind import Kind
from sharedtask.tasks.kinds.measuring import ScoreDoubt
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.layouts.expectation import Reading, expect_run
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

FORGIVEN = "this task counts them as false negatives, as its competition did, which rewards abstaining"
GOLD_NOTE = Note(
    "its labels are the gold's and do not follow from its scores, so they are left out", code="gold-labels"
)
UNORDERED_NOTE = Note(
    "the run and the gold are both vectors of flags, which are taken to follow the task's list of labels",
    code="unordered-flags",
)
PACK_IT = Worded("`sharedtask.pack` writes it", "`sharedtask pack` writes it")
EVERY_ITEM = "Give every item an answer, even where you expect the task not to apply: which items are scored is secret"
READ_LOOSELY = "read-loosely"
LONGEST_ORDER = 200
"""A list of labels with this many characters is too long to spell out in a remedy."""


def read_run(task: Task, split: Split, source: Source, reading: Reading, *, strict: bool = False) -> Run:
    """Read and check a run whose split is known."""
    records = read_records(source, expect_run(task, reading, split.name, split), "run")
    return checked_run(task, split, records, reading, strict=strict)


def checked_run(task: Task, split: Split, records: Records, reading: Reading, *, strict: bool = False) -> Run:
    """The run in the split's order, or every problem with it. `strict` accepts only the official form."""
    if split.withdrawn:
        return _checked_beside_withdrawn(task, split, records, reading, strict=strict)
    extras = _extras(task, records)
    task = for_split(task, split)
    kind = kind_of(task)
    name = records.table.name
    records = _without_unjudged(kind, split, records.cut_for(split))
    if answered := _answered(task, split, records):
        return _checked_with_gaps(task, split, records, reading, answered, strict=strict)
    alignment = align(task, split, records, reading.align)

    problems = _problems_in_cells(kind, records, strict=strict)
    problems += alignment.problems
    problems += _order_of_flags(task, split, records)
    if alignment.rows is not None:
        records, misfits = _with_misfits(task, split, records, alignment.rows, strict=strict)
        problems += misfits
        problems += _shown_by_the_gold(kind, split, records, alignment.rows)
        if kind.needs_scores:
            records = _without_a_copy_of_the_gold(kind, split, records, alignment.rows)
        elif not reading.label_column:
            problems += _rivals_of_a_copy(kind, split, records, alignment.rows)
    doubt = _doubt_about_scores(kind, records)
    problems += _unscorable(kind, records, doubt)
    loose = [*departures(task.format, records), *records.skipped, *records.notes, *alignment.notes]
    if strict:
        for note in loose:
            problems.append(Problem("not the official form: " + note, PACK_IT, name, code="not-official"))
    if problems or alignment.rows is None:
        raise SharedTaskError(*problems)

    run = Run(
        name,
        records.labels,
        records.scores,
        notes=_notes(records, loose, doubt),
        misses=records.misses,
        extras=extras,
        scores_in_doubt=doubt is not None,
    )
    return run.take(alignment.rows)


def _checked_beside_withdrawn(task: Task, split: Split, records: Records, reading: Reading, *, strict: bool) -> Run:
    """A run may have any of the withdrawn items if it is joined on ids, and otherwise all of them or none."""
    is_by_id = not split.numbered and not reading.align and records.ids is not None
    if is_by_id:
        rows = [row for row, value in enumerate(records.ids or ()) if value in split.withdrawn]
        if len(rows) < len(records.table):
            records = records.without(rows)
    has_only_the_kept = records.ids is None and len(records.table) == len(split.kept)
    if not is_by_id and not has_only_the_kept:
        return checked_run(task, replace(split, withdrawn=frozenset()), records, reading, strict=strict)
    run = checked_run(task, split.kept, records, reading, strict=strict)
    rows_among_the_kept = np.maximum(np.cumsum(split.is_kept) - 1, 0)  # A withdrawn item gets a neighbour's answer.
    return run.take(rows_among_the_kept)


def _without_unjudged(kind: Kind, split: Split, records: Records) -> Records:
    """A run that has none of the items is for another split, and is left to be told so."""
    if not kind.takes_extra_items(split) or records.ids is None:
        return records
    known = set(split.ids)
    extra = [row for row, value in enumerate(records.ids) if value not in known]
    if not extra or len(extra) == len(records.table):
        return records
    note = Note(f"skipped {count(len(extra), 'item')} that the {split.name} split does not have", code="unjudged-items")
    fewer = records.without(extra)
    return fewer._replace(skipped=(*fewer.skipped, note))


def _answered(task: Task, split: Split, records: Records) -> list[int]:
    """The items that a run has, if it leaves some out and the task allows that. Otherwise nothing."""
    if task.format.missing != "empty" or records.ids is None or split.numbered:
        return []
    if kind_of(task).needs_scores:
        return []
    given = set(records.ids)
    rows = [row for row, value in enumerate(split.ids) if value in given]
    return rows if len(rows) < len(split) else []


def _checked_with_gaps(
    task: Task, split: Split, records: Records, reading: Reading, answered: list[int], *, strict: bool
) -> Run:
    run = checked_run(task, split.take(answered), records, reading, strict=strict)
    labels = kind_of(task).empty_answers(split)
    labels[answered] = run.labels
    text = f"it has no answer for {count(len(split) - len(answered), 'item')}, which this task counts as empty"
    is_answered = np.isin(np.arange(len(split)), answered)
    return Run(
        run.name,
        labels,
        notes=(*run.notes, Note(text, code="missing-as-empty")),
        misses=run.misses,
        answered=is_answered,
    )


def _with_misfits(
    task: Task, split: Split, records: Records, rows: Array, *, strict: bool
) -> tuple[Records, list[Problem]]:
    """The answers that do not fit their items, but for those that the task forgives, which become notes."""
    remarks = records.misfits(split, rows)
    if strict or task.format.invalid != "miss":
        return records, remarks.problems + remarks.misses
    notes = [Note(f"kept {miss.cause}, as this task does", code="forgiven-misses") for miss in remarks.misses]
    return records._replace(notes=(*records.notes, *notes)), remarks.problems


def forgiveness(miss: str) -> Note:
    """What to say of some misses that did not stop a run."""
    return Note(joined("; ", [miss, FORGIVEN]), code="forgiven-misses")


def _problems_in_cells(kind: Kind, records: Records, *, strict: bool) -> list[Problem]:
    """What reading the file found, with its misses unless the task forgives them."""
    problems = list(records.problems)
    is_forgiven = records.labels is not None and kind.forgives(records.labels)
    if strict or not is_forgiven:
        problems += records.misses
    if kind.task.only_where:
        return [_with_every_item(problem) if problem in records.misses else problem for problem in problems]
    return problems


def _with_every_item(miss: Problem) -> Problem:
    return replace(miss, remedy=joined(". ", filter(None, [miss.remedy, EVERY_ITEM])))


def _extras(task: Task, records: Records) -> dict[str, list[str]]:
    """The cells of the format's `extra` columns that the run has."""
    extras = {}
    for column in task.format.extra:
        if cells := records.column(column):
            extras[column] = cells
    return extras


def _notes(records: Records, loose: Sequence[Note], doubt: ScoreDoubt | None) -> tuple[Note, ...]:
    notes = []
    if loose:
        notes.append(Note("read loosely: " + joined("; ", loose), code=READ_LOOSELY))
    if doubt:
        notes.append(Note(doubt.problem.cause + ", so they are left out of ROC-AUC", code=doubt.problem.code))
    if records.unordered_flags:
        notes.append(UNORDERED_NOTE)
    for miss in records.misses:
        bare = replace(miss, file="", remedy="")
        notes.append(forgiveness(bare.message))
    return tuple(notes)


def _shown_by_the_gold(kind: Kind, split: Split, records: Records, rows: Array) -> list[Problem]:
    """Answers in another form than the gold's, and a copy of the gold beside another column of answers."""
    if split.labels is None or records.labels is None:
        return []
    name = records.table.name
    if any(note.code == RIVAL_COLUMN for note in records.skipped) and copies_the_gold(kind, records, split, rows):
        cause = "the column that was read is the gold's, and another column could be the prediction"
        remedy = "Keep only the right one, or name it with " + option("label_column", "column2")
        return [Problem(cause, remedy, name, code="ambiguous-column")]
    problem = kind.unlike_the_gold(split.labels, records.labels)
    return [replace(problem, file=name)] if problem else []


def _rivals_of_a_copy(kind: Kind, split: Split, records: Records, rows: Array) -> list[Problem]:
    """A run may keep the gold's column, and have the real prediction in one that was passed over."""
    columns = may_hold_predictions(records, split)
    if not columns or not copies_the_gold(kind, records, split, rows):
        return []
    problem = rival_predictions(kind, records, split, rows, columns)
    return [problem] if problem else []


def _without_a_copy_of_the_gold(kind: Kind, split: Split, records: Records, rows: Array) -> Records:
    """Where scores are the prediction, the gold's labels may stand beside them, and must not be scored too."""
    if records.scores is None or not copies_the_gold(kind, records, split, rows):
        return records
    if scores_decide_the_labels(kind, records):
        return records
    doubt = _doubt_about_scores(kind, records)
    if doubt and doubt.contrary:
        return records
    return records._replace(labels=None, notes=(*records.notes, GOLD_NOTE))


def _doubt_about_scores(kind: Kind, records: Records) -> ScoreDoubt | None:
    """Why the run's scores may not be what they seem. Where they are its only answers, nothing can contradict them."""
    layout = records.layout
    if records.scores is None or layout.label in layout.scores:
        return None
    return kind.doubt_about_scores(records.labels, records.scores, layout.names[layout.scores[0]])


def _order_of_flags(task: Task, split: Split, records: Records) -> list[Problem]:
    """Vectors in no declared order can be compared with each other, but not with names."""
    if records.labels is None or records.unordered_flags == split.unordered_flags:
        return []
    if split.unordered_flags:
        cause = f"names its labels, and {split.name} has vectors of flags in an order that the task does not declare"
        remedy = "List the labels in the gold's order as flag_order, under [format] in the task file"
        return [Problem(cause, remedy, records.table.name, code="unordered-flags")]
    listed = ",".join(task.labels)
    alphabetical = ",".join(sorted(task.labels))
    cause = "has vectors of flags, in an order that the task does not declare"
    advice = ", or give their order with " + option("flag_order")
    if len(listed) < LONGEST_ORDER and listed != alphabetical:
        advice += f": {listed} if it is the task's, or {alphabetical} if it is the alphabet's"
        advice += ", as MultiLabelBinarizer has it"
    remedy = "Write the labels' names" + unless_uploaded(advice)
    return [Problem(cause, remedy, records.table.name, code="unordered-flags")]


def _unscorable(kind: Kind, records: Records, doubt: ScoreDoubt | None) -> list[Problem]:
    """What keeps the run from having the official metric, whatever the gold."""
    problem = None
    if not kind.needs_scores:
        if records.labels is not None:
            problem = kind.run_fault(kind.metric, records.labels)
    elif doubt:
        problem = doubt.problem
    elif records.scores is None:
        cause = f"has no scores, and this task ranks by {kind.metric.title}"
        problem = Problem(cause, kind.scores_advice, code="no-scores")
    if problem is None:
        return []
    return [replace(problem, file=records.table.name)]
