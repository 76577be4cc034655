"""What `init` prints: what it wrote, what it guessed, and what looks wrong."""

from collections.abc import Iterator, Mapping, Sequence
from shlex import quote
from typing import NamedTuple

from sharedtask.core.document import Report, Sheet, Summary
from sharedtask.core.errors import count, listing
from sharedtask.core.wording import Note, Worded, joined, option
from sharedtask.organising.guessing.guess import Guess
from sharedtask.tasks.competition import Competition
from sharedtask.tasks.data.gold import repeated_ids
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

MOST_COLUMNS_SHOWN = 8
LIKE_NOTHING = ("none", "null", "na", "n/a")


class Draft(NamedTuple):
    """A task that has been proved, with its splits and the guess that it came from."""

    task: Task
    splits: Mapping[str, Split]
    guess: Guess


class _Findings(NamedTuple):
    sizes: dict[str, int]
    guesses: list[str]
    warnings: list[Note]


def init_report(task: Task, splits: Mapping[str, Split], guess: Guess) -> Report:
    """The report on a task that has just been written."""
    sizes, guesses, warnings = _findings(task, splits, guess)
    items = ", ".join(count(size, f"{name} item") for name, size in sizes.items())
    parts = [
        f"Wrote {task.path}, for {items}.",
        *_to_check(guesses, warnings),
        f"Next: sharedtask check --task {task.handle}",
    ]
    facts = {"file": str(task.path), "items": sizes, "guesses": guesses, "warnings": warnings}
    return Summary(facts, parts)


def competition_report(competition: Competition, drafts: Sequence[Draft]) -> Report:
    """The report on a competition that has just been written. What holds for all its tasks is said once."""
    found = {draft.task.name: _findings(*draft) for draft in drafts}
    sizes = {name: each.sizes for name, each in found.items()}
    guesses = _said_once({name: each.guesses for name, each in found.items()})
    warnings = _said_once({name: each.warnings for name, each in found.items()})
    split_names = list(dict.fromkeys(name for own in sizes.values() for name in own))
    rows = [[name, *map(own.get, split_names)] for name, own in sizes.items()]
    parts: list[str | Sheet] = [
        f"Wrote {competition.path}, with {count(len(drafts), 'task')}.",
        Sheet(["task", *(f"{name} items" for name in split_names)], rows),
        *_to_check(guesses, warnings),
        f"Next: sharedtask check --task {quote(str(competition.path))}",
    ]
    return Summary({"file": str(competition.path), "items": sizes, "guesses": guesses, "warnings": warnings}, parts)


def _said_once(lines_by_task: Mapping[str, Sequence[str]]) -> list[str]:
    tasks_of: dict[str, list[str]] = {}
    for name, lines in lines_by_task.items():
        for line in lines:
            tasks_of.setdefault(line, []).append(name)
    common = [line for line, names in tasks_of.items() if len(names) == len(lines_by_task)]
    return common + [f"{listing(names)}: " + line for line, names in tasks_of.items() if line not in common]


def _findings(task: Task, splits: Mapping[str, Split], guess: Guess) -> _Findings:
    sizes = {name: len(split) for name, split in splits.items()}
    warnings = list(guess.warnings)
    for name, split in splits.items():
        warnings.extend(_warnings(task, name, split.only(split.applies)))
    return _Findings(sizes, [*guess.explanations, *_how_runs_are_taken(task)], warnings)


def _to_check(guesses: Sequence[str], warnings: Sequence[str]) -> list[str]:
    parts: list[str] = [joined("\n", ["Guessed, so check:", *("  " + line for line in guesses)])]
    if warnings:
        parts.append(joined("\n", ["warning: " + warning for warning in warnings]))
    return parts


def _how_runs_are_taken(task: Task) -> Iterator[str]:
    """The lines on the metric and on the form of a run."""
    yield f"runs are ranked by {task.metric}"
    if rule := task.only_where:
        yield f"only the items with {rule.label} in {rule.task} are scored, since the others have no label"
    elif task.competition and (nothing := [label for label in task.labels if label.casefold() in LIKE_NOTHING]):
        advice = "If it means that the subtask does not apply, give " + option("not_applicable", nothing[0])
        yield f"{nothing[0]} is scored as a label. " + advice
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
    if name == task.split and split.candidates:
        text = "a run must score exactly the listed candidates, and the kit lists them all"
        yield Note(
            text + '. If runs search a collection, set candidates = "any" under [scoring]', code="listed-candidates"
        )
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
    lone = [repr(label) for label, items in zip(kind.counted_labels, support, strict=True) if items == 1]
    if lone:
        text = f"only one test item has {listing(lone)}. If that is a slip, correct the gold and start again"
        yield Note(text, code="label-of-one-item")


def _repeated_ids(name: str, split: Split) -> Iterator[Note]:
    if rows := repeated_ids(split):
        check = Worded("`check_task`", "`check`")
        text = f"{name} has {count(len(rows), 'item')} with a repeated id, which " + check + " lists"
        yield Note(text, code="repeated-ids")
