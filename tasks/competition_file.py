"""Reading a competition file, and the rules that hold between its keys and its tasks."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from sharedtask.core import limits
from sharedtask.core.errors import Problem, SharedTaskError, suggest
from sharedtask.tasks.competition import Competition, CompetitionFile, Overall
from sharedtask.tasks.conditions import linked
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.schema import convert
from sharedtask.tasks.task import PLAIN_NAME, Membership, SplitSpec, Task
from sharedtask.tasks.taskfile import shared_key_problems

SHARED_KEYS = ("title", "description", "terms", "ended", "phases", "ranking", "teams")
TAKEN_NAMES = ("index.html", "readme.md", "competition.toml")
"""A site and a kit have these beside the folder of each task."""
ReadTask = Callable[[str, Mapping[str, Any]], Task]
"""Gives the task that an entry of `tasks` stands for, with these keys wherever it has none of its own."""


def is_competition(table: Mapping[str, Any]) -> bool:
    """Whether parsed TOML is a competition file, and not a task file."""
    return "tasks" in table and "kind" not in table


def parse_competition(table: dict[str, Any], file: str, path: Path | None, read_task: ReadTask) -> Competition:
    """`file` is what messages call it, and `path` is None for a built-in competition."""
    problems: list[Problem] = []
    keys: CompetitionFile = convert(table, CompetitionFile, "", problems)
    _refuse(problems, file)
    _refuse(_own_problems(keys), file)
    limits.enforce(len(keys.tasks), limits.TASKS, "tasks", file)

    exclusions = {}
    if path is not None:
        exclusions = {name: path.parent / split.exclude for name, split in keys.splits.items()}
    membership = Membership(keys.name, path, exclusions)
    shared = {key: table[key] for key in SHARED_KEYS if key in table}
    tasks = [replace(read_task(entry, shared), competition=membership) for entry in keys.tasks]
    _refuse(_problems_with_tasks(keys, tasks), file)
    return Competition(keys.name, tuple(linked(tasks)), keys.overall, keys.title, keys.description, keys.terms, path)


def _refuse(problems: Iterable[Problem], file: str) -> None:
    if blamed := [replace(problem, file=file) for problem in problems]:
        raise SharedTaskError(*blamed)


def _own_problems(keys: CompetitionFile) -> Iterator[Problem]:
    """What is wrong with the file, whatever its tasks are. The shared keys are checked as a task's would be."""
    if not keys.tasks:
        yield Problem("tasks is empty", 'List the task files, such as "en/task.toml"', code="no-tasks")
    splits = {phase.split: SplitSpec() for phase in keys.phases}
    bare = Task(keys.name, "", ranking=keys.ranking, phases=keys.phases, teams=keys.teams, splits=splits)
    yield from shared_key_problems(bare)


def _problems_with_tasks(keys: CompetitionFile, tasks: list[Task]) -> Iterator[Problem]:
    names = [task.name for task in tasks]
    yield from _name_problems([*names, *(overall.name for overall in keys.overall)])
    lists = {f"overall[{number}].tasks": overall.tasks for number, overall in enumerate(keys.overall, 1)}
    lists |= {f"teams.{team}.tasks": rules.tasks for team, rules in keys.teams.items()}
    for key, listed in lists.items():
        for name in listed:
            if name not in names:
                cause = f"{key} holds {name!r}, which is not the name of a task"
                yield Problem(cause, suggest(name, names), code="unknown-task")
    split_names = {name for task in tasks for name in task.splits}
    for name in keys.splits.keys() - split_names:
        yield Problem(f"no task has the split {name!r}", suggest(name, split_names), code="unknown-split")


def _name_problems(names: list[str]) -> Iterator[Problem]:
    """Each task and overall board has a folder of its name."""
    times = Counter(name.casefold() for name in [*names, *TAKEN_NAMES])
    for name in dict.fromkeys(names):
        if times[name.casefold()] > 1:
            cause = f"the name {name!r} is used twice"
            yield Problem(cause, "Give each task and overall board its own", code="repeated-name")
        if not PLAIN_NAME.fullmatch(name):
            yield Problem(f"the name {name!r} must be usable as a folder's", code="bad-file-name")


def check_overall_boards(competition: Competition) -> None:
    """Refuse a mean that could not rank teams. The tasks' metrics must be known to be usable."""
    problems: list[Problem] = []
    for overall in competition.overall:
        problems += _overall_problems(overall, competition.tasks_of(overall))
    _refuse(problems, str(competition.path or competition.name))


def _overall_problems(overall: Overall, tasks: list[Task]) -> Iterator[Problem]:
    board = f"the overall board {overall.name}"
    if not tasks or len(set(overall.tasks)) < len(tasks):
        yield Problem(f"{board} must list its tasks, each once", code="bad-overall")
    lower = [task.name for task in tasks if kind_of(task).metric.lower_is_better]
    higher = [task.name for task in tasks if task.name not in lower]
    if lower and higher:
        cause = f"{board} mixes {lower[0]}, where lower is better, with {higher[0]}, where higher is"
        yield Problem(cause, "Give them a board each", code="bad-overall")
    elif lower and overall.missing == "zero":
        cause = f"on {board} lower is better, so a zero would reward skipping a task"
        yield Problem(cause, 'Set missing = "unranked"', code="bad-overall")
