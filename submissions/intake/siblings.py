"""On a board of one subtask, a team's hate.csv and irony.csv may both be valid, and only one is a run for it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations

from sharedtask.core.errors import refuse
from sharedtask.reading.names import bare_name, mentions
from sharedtask.submissions.intake.entries import Entry
from sharedtask.submissions.intake.inbox import Inbox
from sharedtask.submissions.intake.names import RUN_WORDS, is_run_name, stem_of, words_in
from sharedtask.submissions.intake.task_names import NUMBERED
from sharedtask.tasks.task import Task


def refuse_another_subtasks_run(entries: Sequence[Entry], inbox: Inbox) -> None:
    if inbox.task.ranking.run == "all":
        return
    runs = [entry for entry in entries if entry.team and not (entry.reason or entry.status or entry.task)]
    for one, other in [*_within_teams(runs, inbox), *_among_teams(runs, inbox.task)]:
        if inbox.is_valid(other):
            cause = f"could be a run for {inbox.task.name} or, by its name beside {one.file}, for another subtask"
            raise refuse(cause, "Give each subtask with --task, or give a manifest with a task column", other.file)


def _within_teams(runs: Sequence[Entry], inbox: Inbox) -> Iterator[tuple[Entry, Entry]]:
    """Pairs of one team's files, of which the second may be for another subtask."""
    teams = defaultdict(list)
    for run in runs:
        teams[run.team].append(run)
    for own in teams.values():
        names = {run: _own_name(run) for run in own} if len(own) > 1 else {}
        for one, other in permutations(names, 2):
            if _have_two_numbers(names[one], names[other]):
                if inbox.is_valid(one):
                    yield one, other
            elif _stands_for_the_task(names[one], names[other], inbox.task):
                yield one, other


def _among_teams(runs: Sequence[Entry], task: Task) -> Iterator[tuple[Entry, Entry]]:
    """The same for names such as aurora_hate and birch_irony, where the first is the custom or the team is one."""
    ending = f"_{bare_name(task.name)}"
    named = [run for run in runs if run.named_by != "list" and "_" in run.team]
    ours = {bare_name(run.team).removesuffix(ending): run for run in named if bare_name(run.team).endswith(ending)}
    is_custom = len(ours) > 1 and 2 * len(ours) >= len({run.team for run in runs})
    for run in named:
        team, _, last = bare_name(run.team).rpartition("_")
        is_a_word = last.isalpha() and last not in RUN_WORDS and not mentions(run.team, task.name)
        if is_a_word and (is_custom or team in ours):
            yield ours.get(team) or next(iter(ours.values())), run


def _own_name(entry: Entry) -> str:
    members = entry.members()
    if len(members) == 1 and not is_run_name(stem_of(members[0])):
        return bare_name(stem_of(members[0]))
    return bare_name("_".join([*entry.clues[:-1], *map(stem_of, entry.clues[-1:])]))


def _have_two_numbers(one: str, other: str) -> bool:
    return len({match[1] for name in (one, other) if (match := NUMBERED.search(name))}) == 2


def _stands_for_the_task(one: str, other: str, task: Task) -> bool:
    """Whether `other` has a word of its own where `one` has the name of the task or of its official file."""
    ours, theirs = (set(words_in(each)) - RUN_WORDS for each in (one, other))
    for name in (task.name, stem_of(task.format.file)):
        is_only_in_one = not is_run_name(name) and mentions(one, name) and not mentions(other, name)
        if is_only_in_one and theirs - ours and ours - theirs <= set(words_in(name)):
            return True
    return False
