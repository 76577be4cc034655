"""What reads the runs of each of several tasks: its own gold, and its share of the options."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sharedtask.core.errors import SharedTaskError, refuse
from sharedtask.core.wording import Worded
from sharedtask.reading.names import key_of
from sharedtask.reading.reader import Source, opened
from sharedtask.submissions.given import Golds
from sharedtask.submissions.split_finder import SplitFinder
from sharedtask.tasks.data.withdrawn import check_shared_lists
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.layouts.expectation import Reading
from sharedtask.tasks.task import SplitSpec, Task


def golds_of(tasks: Sequence[Task], given: Sequence[Source]) -> dict[str, Source]:
    """The gold that was given for each task. One file may stand for the one that a competition's tasks all share."""
    names = [task.name for task in tasks]
    if len(given) == 1 and _share_their_gold(tasks):
        return dict.fromkeys(names, given[0])
    if len(given) not in (0, len(tasks)) or len(set(names)) < len(tasks):
        cause = "give each task once, and either one " + Worded("entry in gold=", "--gold") + " for each or none"
        raise refuse(cause, code="unpaired-tasks-and-gold", usage=True)
    return dict(zip(names, given, strict=False))


def _share_their_gold(tasks: Sequence[Task]) -> bool:
    files = {frozenset(path.resolve() for path in task.gold_files) for task in tasks}
    return all(task.competition and task.gold_files for task in tasks) and len(files) == 1


def finders_for(
    tasks: Sequence[Task], reading: Reading, golds: Golds, splits: Mapping[str, str | None], *, labelled: bool
) -> dict[str, SplitFinder]:
    """By the task's name. `splits` has the name of the split that is asked for, if any."""
    is_shared = len(golds) > 1 and len(set(map(id, golds.values()))) == 1
    if is_shared:
        golds = dict.fromkeys(golds, opened(next(iter(golds.values()))))
    finders = {}
    for task, own in zip(tasks, _readings(tasks, reading), strict=True):
        finder = SplitFinder(task, own, golds.get(task.name), splits.get(task.name), labelled=labelled, golds=golds)
        if is_shared and labelled and task.competition:
            _require_its_own_column(finder)
        finders[task.name] = finder
    if any(task.competition and task.competition.exclusions for task in tasks) and not golds:
        check_shared_lists((finder.task, split) for finder in finders.values() if (split := finder.at_hand(None)))
    return finders


def _require_its_own_column(finder: SplitFinder) -> None:
    """In a gold for several tasks, another task's column must not stand in for one that is missing."""
    task = finder.task
    form = task.splits.get(task.split, SplitSpec()).layout(gold=True) or task.format
    if finder.fixed and form.header and form.label and key_of(form.label) not in finder.fixed.columns:
        cause = f"has no column {form.label!r}, for {task.name}"
        raise refuse(
            cause, "Give a gold file in the form of the competition's own", finder.fixed.name, code="missing-column"
        )


def _readings(tasks: Sequence[Task], reading: Reading) -> list[Reading]:
    """Each subtask gets the pairs of the map that name its labels. A pair that fits none is refused."""
    mappings: list[dict[str, str]] = [{} for _ in tasks]
    for theirs, ours in reading.mapping.items():
        errors = []
        for task, mapping in zip(tasks, mappings, strict=True):
            try:
                kind_of(task).vocabulary({theirs: ours})
            except SharedTaskError as error:
                errors.append(error)
            else:
                mapping[theirs] = ours
        if not any(theirs in mapping for mapping in mappings):
            raise errors[0]
    return [replace(reading, mapping=mapping) for mapping in mappings]
