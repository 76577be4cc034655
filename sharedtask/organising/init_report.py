"""What `init` prints: what it wrote, what it guessed, and what looks wrong."""

from collections.abc import Iterator, Mapping

from sharedtask.core.document import Report, Summary
from sharedtask.core.errors import count, listing
from sharedtask.core.wording import Note, Worded, joined, option
from sharedtask.organising.guessing.guess import Guess
from sharedtask.tasks.data.gold import repeated_ids
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

MOST_COLUMNS_SHOWN = 8


def init_report(task: Task, splits: Mapping[str, Split], guess: Guess) -> Report:
    """The report on a task that has just been written."""
    sizes = {name: len(split) for name, split in splits.items()}
    guesses = [*guess.explanations, *_how_runs_are_taken(task)]
    warnings = list(guess.warnings)
    for name, split in splits.items():
        warnings.extend(_warnings(task, name, split))

    items = ", ".join(count(size, f"{name} item") for name, size in sizes.items())
    indented = ["  " + line for line in guesses]
    parts = [f"Wrote {task.path}, for {items}.", joined("\n", ["Guessed, so check:", *indented])]
    if warnings:
        parts.append(joined("\n", ["warning: " + warning for warning in warnings]))
    parts.append(f"Next: sharedtask check --task {task.handle}")
    facts = {"file": str(task.path), "items": sizes, "guesses": guesses, "warnings": warnings}
    return Summary(facts, parts)


def _how_runs_are_taken(task: Task) -> Iterator[str]:
    """The lines on the metric and on the form of a run."""
    yield f"runs are ranked by {task.metric}"
    if task.scored_labels:
        absent = listing(label for label in task.labels if label not in task.scored_labels)
        yield f"no scored item has {absent}, so scored_labels leaves that out of the average"
        advice = "if that is no label at all, name the real ones with " + option("labels")
        yield advice + ", and its training rows are left out"
    yield f"a run is {task.format.file_name}, with {listing(task.format.columns, MOST_COLUMNS_SHOWN)}"


def _warnings(task: Task, name: str, split: Split) -> Iterator[Note]:
    """What the organiser should know of one split."""
    yield from split.notes
    if name == task.split:
        yield from _labels_of_one_item(task, split)
    if task.is_training(name):
        yield from _repeated_ids(name, split)
    for doubt in split.doubts:
        text = "runs can be scored, but there can be no kit yet: " + doubt.message
        if doubt.code == "not-utf8":
            text += ". " + Worded("`init_task(encoding=...)`", "`init --encoding`") + " declares it too"
        yield Note(text, code="no-kit-yet")


def _labels_of_one_item(task: Task, split: Split) -> Iterator[Note]:
    if split.labels is None:
        return
    kind = kind_of(task)
    support = kind.support(split.labels)
    lone = [repr(label) for label, items in zip(task.labels, support, strict=True) if items == 1]
    if lone:
        text = f"only one test item has {listing(lone)}. If that is a slip, correct the gold and start again"
        yield Note(text, code="label-of-one-item")


def _repeated_ids(name: str, split: Split) -> Iterator[Note]:
    if rows := repeated_ids(split):
        check = Worded("`check_task`", "`check`")
        text = f"{name} has {count(len(rows), 'item')} with a repeated id, which " + check + " lists"
        yield Note(text, code="repeated-ids")
