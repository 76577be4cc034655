"""A loose file's name in a competition, such as aurora_en_run1, is its team's with the names of tasks around it."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import PurePosixPath

from sharedtask.submissions.intake.entries import Entry
from sharedtask.submissions.intake.names import base_name, stem_of, team_key
from sharedtask.submissions.intake.task_names import NUMBERED, Mention, TaskNames


def without_affixes(entry: Entry, names: TaskNames, teams: Collection[str]) -> tuple[Entry, set[str]]:
    """The entry under its team's own name, and the tasks that the affixes name. `teams` are keys of known teams."""
    entry = _with_the_inner_name(entry, names)
    tasks = set(names.names)
    if entry.named_by != "stem":
        return entry, tasks
    team = entry.team
    affixes: list[str] = []
    while mention := _affix(base_name(team), names, teams, is_baseline=entry.status == "baseline"):
        team = base_name(mention.rest) or "baseline"
        affixes.append(mention.spelled)
        tasks.intersection_update(names.tasks_of(mention.task))
    if not affixes:
        return entry, tasks
    return replace(entry, team=team, clues=(*entry.clues, "_".join(reversed(affixes)) + ".csv")), tasks


def _with_the_inner_name(entry: Entry, names: TaskNames) -> Entry:
    """In en.zip, and in a folder such as baselines/en, the files inside are what has a name."""
    is_a_baselines_folder = entry.status == "baseline" and entry.named_by == "folder"
    is_a_loose_zip = bool(entry.archive) and entry.named_by == "stem"
    if not (is_a_baselines_folder or is_a_loose_zip) or not names.spelled_by(entry.team):
        return entry
    inner = PurePosixPath(entry.file.removeprefix(entry.archive)).parts[-len(entry.clues) :]
    return replace(entry, team=stem_of(inner[0]), named_by="stem", clues=(entry.team, *entry.clues))


def _affix(name: str, names: TaskNames, teams: Collection[str], *, is_baseline: bool) -> Mention | None:
    """A task at either end of a name. Plan_B, No Hate and hate-busters may be teams, unless the rest is one."""
    for mention in reversed(names.all_in(name)):
        if mention.before and mention.after:
            continue
        if is_baseline or team_key(base_name(mention.rest)) in teams:
            return mention
        if not mention.rest or team_key(mention.rest) in ("team", "group"):
            continue
        says_task = NUMBERED.fullmatch(mention.spelled) is not None
        is_a_suffix = mention.before.endswith(("_", "-")) and not mention.is_slight
        if says_task or is_a_suffix or mention.after.startswith(" - "):
            return mention
    return None
