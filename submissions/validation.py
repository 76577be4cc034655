"""Checking a run's records against a split."""

from dataclasses import replace

from sharedtask.submissions.alignment import align
from sharedtask.submissions.doubts import (
    UNRELATED,
    beside_a_copy,
    copies_the_gold,
    doubt_about_scores,
    may_hold_predictions,
    scores_decide_the_labels,
)
from sharedtask.submissions.official import departures, for_split
from sharedtask.submissions.run import Run
from sharedtask.tasks.errors import Problem, SharedTaskError
from sharedtask.tasks.labels import MISSING
from sharedtask.tasks.layouts.expectation import Reading, expect_run
from sharedtask.tasks.reading.reader import Source
from sharedtask.tasks.records import Records, read_records
from sharedtask.tasks.split import Array, Split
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
    records, doubt, doubts = _with_doubts(task, split, records, alignment.rows)
    problems += doubts + _lack_of_scores(task, records, doubt)

    loose = [*departures(task.format, records), *records.skipped, *records.notes, *alignment.notes]
    if doubt:
        loose.append(f"{doubt}, so they are left out")
    if strict:
        problems += [Problem(f"not the official form: {note}", "`sharedtask pack` writes it", name) for note in loose]
    if problems or alignment.rows is None:
        raise SharedTaskError(*problems)

    notes = [f"read loosely: {'; '.join(loose)}"] if loose else []
    if records.unordered_flags:
        notes.append(UNORDERED_NOTE)
    notes += [f"{replace(miss, file='', mend='')}; {MISS_NOTE}" for miss in records.misses]
    misses = tuple(f"{miss.cause}; {MISS_NOTE}" for miss in records.misses)
    run = Run(name, records.labels, None if doubt else records.scores, tuple(notes), misses, extras)
    return run.take(alignment.rows)


def _with_doubts(task: Task, split: Split, records: Records, rows: Array | None) -> tuple[Records, str, list[Problem]]:
    """The records without labels that are only a copy of the gold, any doubt about their scores, and any rivals."""
    doubt = doubt_about_scores(task, records)
    columns = may_hold_predictions(records, split)
    is_ranked_by_scores = task.metric == "roc_auc" and records.scores is not None
    if rows is None or not (columns or is_ranked_by_scores) or not copies_the_gold(records, split, rows):
        return records, doubt, []
    if not is_ranked_by_scores:
        rivals = beside_a_copy(records, split, rows, columns)
        return records, doubt, [rivals] if rivals else []
    if doubt in ("", UNRELATED) and not scores_decide_the_labels(records):
        return records._replace(labels=None, notes=(*records.notes, GOLD_NOTE)), "", []
    return records, doubt, []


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
        mend = "List the labels in the gold's order as flag_order, under [format] in the task file"
        return [Problem(cause, mend, records.table.name)]
    listed, alphabetical = (",".join(order) for order in (task.labels, sorted(task.labels)))
    cause = "has vectors of flags, in an order that the task does not declare"
    mend = "Write the labels' names, or give their order with --flag-order"
    if len(listed) < 200 and listed != alphabetical:
        mend += (
            f": {listed} if it is the task's, or {alphabetical} if it is the alphabet's, as MultiLabelBinarizer has it"
        )
    return [Problem(cause, mend, records.table.name)]


def _lack_of_scores(task: Task, records: Records, doubt: str) -> list[Problem]:
    if task.metric != "roc_auc":
        return []
    name = records.table.name
    if doubt and task.kind == "binary":
        mend = f"Give the score of {task.positive}, which is low wherever the label is the other one"
        if doubt == UNRELATED:
            mend += f". If these are that already, call their column score_{task.positive}"
        return [Problem(doubt, mend, name)]
    if doubt:
        return [Problem(doubt, "Give scores that are higher where their label is likelier", name)]
    if records.scores is None and task.kind == "binary":
        return [Problem(NO_SCORES, f"Add a column named score, with the score of {task.positive}", name)]
    if records.scores is None:
        return [Problem(NO_SCORES, "Add a column score_LABEL for each label", name)]
    return []
