"""Reading a run and checking it against a split. Gold labels are never looked at."""

from dataclasses import replace

from sharedtask.submissions.alignment import align
from sharedtask.submissions.official import departures
from sharedtask.submissions.run import Run
from sharedtask.tasks.errors import Problem, SharedTaskError
from sharedtask.tasks.labels import MISSING
from sharedtask.tasks.reading.reader import Source, read_table
from sharedtask.tasks.reading.records import Reading, Records, clues_for, read_records
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

CONFIDENCES = "the scores look like the confidence in each predicted label, not the positive label's score"
INVERTED = "the scores look like the negative label's: every item labelled positive has a lower one than the rest"
MISS_NOTE = "this task counts them as false negatives, as its competition did, which rewards abstaining"


def read_run(task: Task, split: Split, source: Source, reading: Reading, *, strict: bool = False) -> Run:
    """The run in the split's order, or every problem with it. `strict` accepts only the official form."""
    clues = clues_for(task, task.format, reading, rows=len(split))
    records = read_records(read_table(source, clues, "run"), task, clues, reading, split.ids)
    name = records.table.name
    alignment = align(task, split, records, reading.align)
    forgiven = _forgiven(task, records) and not strict
    problems = [*records.problems, *([] if forgiven else records.label_problems), *alignment.problems]
    if doubt := _doubt(task, records):
        records = replace(records, scores=None)
        problems += [Problem(doubt, f"Give the score of {task.positive}", name)] * (task.metric == "roc_auc")
    elif task.metric == "roc_auc" and records.scores is None:
        wanted = "a column named score" if task.kind == "binary" else "a column score_LABEL for each label"
        problems.append(Problem("has no scores, and this task ranks by ROC-AUC", f"Add {wanted}", name))
    notes = [
        *departures(task, records),
        *records.notes,
        *alignment.notes,
        *[f"{doubt}, so they are left out"] * bool(doubt),
    ]
    if strict:
        problems += [Problem(f"not the official form: {note}", "`sharedtask pack` writes it", name) for note in notes]
    if problems or alignment.rows is None:
        raise SharedTaskError(*problems)
    misses = [f"{replace(problem, file='', mend='')}; {MISS_NOTE}" for problem in records.label_problems]
    loosely = [f"read loosely: {'; '.join(notes)}"] if notes else []
    causes = tuple(f"{problem.cause}; {MISS_NOTE}" for problem in records.label_problems)
    return Run(name, records.labels, records.scores, (*loosely, *misses), causes).take(alignment.rows)


def _forgiven(task: Task, records: Records) -> bool:
    """Whether bad predictions count as misses. A run with none that is good is another scheme, not a poor run."""
    if task.format.invalid != "miss" or records.labels is None:
        return False
    return bool(records.labels.any() if task.multilabel else (records.labels != MISSING).any())


def _doubt(task: Task, records: Records) -> str:
    """Why the run's own labels show that its scores are not the positive label's; empty if they do not."""
    if task.kind != "binary" or not task.positive or records.labels is None or records.scores is None:
        return ""
    scores, positive = records.scores[:, 0], records.labels == task.labels.index(task.positive)
    if positive.all() or not positive.any():
        return ""
    if 0.5 <= scores.min() <= scores.max() <= 1 and scores[~positive].max() > scores[positive].min():
        return CONFIDENCES
    by_chance = min(positive.sum(), (~positive).sum()) < 5  # With so few of a label, random scores may do this too.
    return INVERTED if scores[positive].max() < scores[~positive].min() and not by_chance else ""
