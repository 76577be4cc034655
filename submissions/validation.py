"""Checking a run's records against a split."""

from dataclasses import replace

from sharedtask.core.arrays import Array
from sharedtask.core.errors import Problem, SharedTaskError
from sharedtask.reading.reader import Source
from sharedtask.submissions.alignment import align
from sharedtask.submissions.copies import beside_a_copy, copies_the_gold, may_hold_predictions, scores_decide_the_labels
from sharedtask.submissions.doubts import Doubt, doubt_about_scores
from sharedtask.submissions.official import departures, for_split
from sharedtask.submissions.run import Run
from sharedtask.tasks.data.records import Records, read_records
from sharedtask.tasks.kinds.classification.labels import MISSING
from sharedtask.tasks.layouts.expectation import Reading, expect_run
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

MISS_NOTE = "this task counts them as false negatives, as its competition did, which rewards abstaining"
GOLD_NOTE = "its labels are the gold's and do not follow from its scores, so they are left out"
NO_SCORES = "has no scores, and this task ranks by ROC-AUC"
UNORDERED_NOTE = "the run and the gold are both vectors of flags, which are taken to follow the task's list of labels"


def read_run(task: Task, split: Split, source: Source, reading: Reading, *, strict: bool = False) -> Run:
    """Read and check a run whose split is known."""
    records = read_records(source, expect_run(task, reading, split.name, split), "run")
    return checked_run(task, split, records, reading, strict=strict)


def checked_run(task: Task, split: Split, records: Records, reading: Reading, *, strict: bool = False) -> Run:
    """The run in the split's order, or every problem with it. `strict` accepts only the official form."""
    extras = {column: cells for column in task.format.extra if (cells := records.column(column))}
    task = for_split(task, split)
    name = records.table.name
    alignment = align(task, split, records, reading.align)
    problems = list(records.problems)
    if strict or not _are_misses_forgiven(task, records):
        problems += records.misses
    problems += alignment.problems
    problems += _order_of_flags(task, split, records)
    if alignment.rows is not None and task.metric == "roc_auc":
        records = _without_a_copy_of_the_gold(task, split, records, alignment.rows)
    elif alignment.rows is not None and not reading.label_column:
        problems += _rivals_of_a_copy(split, records, alignment.rows)
    doubt = doubt_about_scores(task, records)
    problems += _lack_of_scores(task, records, doubt)

    loose = [*departures(task.format, records), *records.skipped, *records.notes, *alignment.notes]
    if strict:
        problems += [Problem(f"not the official form: {note}", "`sharedtask pack` writes it", name) for note in loose]
    if problems or alignment.rows is None:
        raise SharedTaskError(*problems)

    notes = [f"read loosely: {'; '.join(loose)}"] if loose else []
    if doubt:
        notes.append(f"{doubt.value}, so they are left out of ROC-AUC")
    if records.unordered_flags:
        notes.append(UNORDERED_NOTE)
    notes += [f"{replace(miss, file='', remedy='')}; {MISS_NOTE}" for miss in records.misses]
    misses = tuple(f"{miss.cause}; {MISS_NOTE}" for miss in records.misses)
    run = Run(name, records.labels, records.scores, tuple(notes), misses, extras, scores_in_doubt=bool(doubt))
    return run.take(alignment.rows)


def _rivals_of_a_copy(split: Split, records: Records, rows: Array) -> list[Problem]:
    columns = may_hold_predictions(records, split)
    if not columns or not copies_the_gold(records, split, rows):
        return []
    problem = beside_a_copy(records, split, rows, columns)
    return [problem] if problem else []


def _without_a_copy_of_the_gold(task: Task, split: Split, records: Records, rows: Array) -> Records:
    """Where scores are the prediction, the gold's labels may stand beside them, and must not be scored too."""
    if records.scores is None or not copies_the_gold(records, split, rows) or scores_decide_the_labels(records):
        return records
    if doubt_about_scores(task, records) in (Doubt.INVERTED, Doubt.CONFIDENCES):
        return records
    return records._replace(labels=None, notes=(*records.notes, GOLD_NOTE))


def _are_misses_forgiven(task: Task, records: Records) -> bool:
    """A run with no good prediction at all is another scheme, not a poor run."""
    if task.format.invalid != "miss" or records.labels is None:
        return False
    if task.multilabel:
        return bool(records.labels.any())
    return bool((records.labels != MISSING).any())


def _order_of_flags(task: Task, split: Split, records: Records) -> list[Problem]:
    """Vectors in no declared order can be compared with each other, but not with names."""
    if records.labels is None or records.unordered_flags == split.unordered_flags:
        return []
    if split.unordered_flags:
        cause = f"names its labels, and {split.name} has vectors of flags in an order that the task does not declare"
        remedy = "List the labels in the gold's order as flag_order, under [format] in the task file"
        return [Problem(cause, remedy, records.table.name)]
    listed, alphabetical = (",".join(order) for order in (task.labels, sorted(task.labels)))
    cause = "has vectors of flags, in an order that the task does not declare"
    remedy = "Write the labels' names, or give their order with --flag-order"
    if len(listed) < 200 and listed != alphabetical:
        remedy += (
            f": {listed} if it is the task's, or {alphabetical} if it is the alphabet's, as MultiLabelBinarizer has it"
        )
    return [Problem(cause, remedy, records.table.name)]


def _lack_of_scores(task: Task, records: Records, doubt: Doubt | None) -> list[Problem]:
    if task.metric != "roc_auc":
        return []
    name = records.table.name
    if doubt and task.kind == "binary":
        remedy = f"Give the score of {task.positive}, which is low wherever the label is the other one"
        if doubt is Doubt.UNRELATED:
            remedy += f". If these are that already, call their column score_{task.positive}"
        return [Problem(doubt.value, remedy, name)]
    if doubt:
        return [Problem(doubt.value, "Give scores that are higher where their label is likelier", name)]
    if records.scores is None and task.kind == "binary":
        return [Problem(NO_SCORES, f"Add a column named score, with the score of {task.positive}", name)]
    if records.scores is None:
        return [Problem(NO_SCORES, "Add a column score_LABEL for each label", name)]
    return []
