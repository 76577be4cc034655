"""On a board of one subtask, a team's hate.csv and irony.csv may both be valid, and only one is a run for it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations

from sharedtask.core.errors import refuse
from sharedtask.core.wording import Worded
from sharedtask.reading.names import bare_name, mentions
from sharedtask.submissions.intake.entries import Entry
from sharedtask.submissions.intake.inbox import Inbox
from sharedtask.submissions.intake.names import RUN_WORDS, is_run_name, stem_of, with_last_as_stem, words_in
from sharedtask.submissions.intake.task_names import NUMBERED
from sharedtask.tasks.task import Task


def refuse_another_subtasks_run(entries: Sequence[Entry], inbox: Inbox) -> None:
    """Stop at a valid run whose name, beside another's, suggests that it is for a subtask that was not given."""
    if inbox.task.ranking.run == "all":
        return
    runs = [entry for entry in entries if _may_be_for_any_subtask(entry)]
    pairs = [*_within_teams(runs, inbox), *_among_teams(runs, inbox.task)]
    for one, other in pairs:
        if inbox.is_valid(other):
            cause = f"could be a run for {inbox.task.name} or, by its name beside {one.file}, for another subtask"
            give_each = Worded("Give each subtask to leaderboards()", "Give each subtask with --task")
            remedy = give_each + ", or give a manifest with a task column"
            raise refuse(cause, remedy, other.file, code="ambiguous-subtask")


def _may_be_for_any_subtask(entry: Entry) -> bool:
    """Whether it is a team's run that still counts, and whose subtask nothing has declared."""
    if entry.reason or entry.status:
        return False
    return bool(entry.team) and not entry.task


def _within_teams(runs: Sequence[Entry], inbox: Inbox) -> Iterator[tuple[Entry, Entry]]:
    """Pairs of one team's files, of which the second may be for another subtask."""
    teams = defaultdict(list)
    for run in runs:
        teams[run.team].append(run)
    for own in teams.values():
        if len(own) == 1:
            continue
        names = {run: _own_name(run) for run in own}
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
    ours = {}
    for run in named:
        name = bare_name(run.team)
        if name.endswith(ending):
            ours[name.removesuffix(ending)] = run
    teams = {run.team for run in runs}
    is_custom = len(ours) > 1 and len(ours) >= len(teams) / 2
    for run in named:
        team, _, last = bare_name(run.team).rpartition("_")
        could_be_a_task = last.isalpha() and last not in RUN_WORDS
        if not could_be_a_task or mentions(run.team, task.name):
            continue
        if team in ours:
            yield ours[team], run
        elif is_custom:
            yield next(iter(ours.values())), run


def _own_name(entry: Entry) -> str:
    """What tells a file from its team's others: the name of its only member, or else its own."""
    members = entry.members()
    if len(members) == 1 and not is_run_name(stem_of(members[0])):
        return bare_name(stem_of(members[0]))
    return bare_name("_".join(with_last_as_stem(entry.clues)))


def _have_two_numbers(one: str, other: str) -> bool:
    """Whether each name gives a subtask's number or letter, and the two differ."""
    first = NUMBERED.search(one)
    second = NUMBERED.search(other)
    if first is None or second is None:
        return False
    return first[1] != second[1]


def _stands_for_the_task(one: str, other: str, task: Task) -> bool:
    """Whether `other` has a word of its own where `one` has the name of the task or of its official file."""
    ours = set(words_in(one)) - RUN_WORDS
    theirs = set(words_in(other)) - RUN_WORDS
    if theirs <= ours:
        return False
    only_ours = ours - theirs
    for name in (task.name, stem_of(task.format.file)):
        if is_run_name(name):
            continue
        is_only_in_one = mentions(one, name) and not mentions(other, name)
        if is_only_in_one and only_ours <= set(words_in(name)):
            return True
    return False
