"""The rules that need the order of runs: the limits, which of a team's runs counts, and ties by time."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime, tzinfo
from itertools import pairwise, product

from sharedtask.core.errors import count, listing, refuse
from sharedtask.core.wording import Note
from sharedtask.submissions.intake.entries import Entry, Intake
from sharedtask.submissions.intake.rules import Rules, lack_of_times
from sharedtask.tasks.phases import zone_of

NEVER = datetime(9999, 1, 1, tzinfo=UTC)


def sending_order(entry: Entry) -> tuple[datetime, int, int, int, str]:
    """A key that puts earlier runs first, and those with no time last."""
    moment = entry.sent.start if entry.sent else NEVER
    number = entry.number or 0
    return moment, number, entry.run or 0, entry.place, entry.file


def _is_before(one: Entry, other: Entry) -> bool:
    """Whether that is certain, for two runs that are in `sending_order`."""
    if one.archive and one.archive == other.archive:
        return True
    are_numbered = one.team == other.team and one.run is not None and other.run is not None
    if are_numbered and one.sent == other.sent and one.run != other.run:
        return True
    if one.sent is None or other.sent is None:
        return False
    if one.sent.end < other.sent.start:
        return True
    if one.number is None or other.number is None:
        return False
    return one.number < other.number  # Codabench numbers its submissions as they come.


def _is_same_instant(one: Entry, other: Entry) -> bool:
    if one.sent is None or one.sent.whole_day:
        return False
    return one.sent == other.sent


def by_team(entries: Iterable[Entry]) -> list[list[Entry]]:
    """The entries of each team. Each baseline stands alone, so that none displaces another."""
    teams = defaultdict(list)
    for entry in entries:
        baseline = entry.file if entry.status == "baseline" else ""
        teams[entry.team, baseline].append(entry)
    return list(teams.values())


def _after_the_first(runs: Sequence[Entry], number: int, why: str, intake: Intake) -> list[Entry]:
    """The runs that came after the first `number`. Only the order across that cut has to be known."""
    ordered = sorted(runs, key=sending_order)
    for early, late in product(ordered[:number], ordered[number:]):
        if not _is_before(early, late):
            cause = f"team {early.team} has {len(runs)} runs, {why}, and their order is not known"
            raise lack_of_times(f"{cause}: {early.file}, {late.file}", intake, code="unknown-order", may_allow=False)
    return ordered[number:]


def over_limit(valid: Sequence[Entry], intake: Intake, rules: Rules) -> dict[Entry, str]:
    """The valid runs that a team sent after it had used up a limit, with the reason. They use no further quota."""
    reasons: dict[Entry, str] = {}
    for runs in by_team(valid):
        unchecked = [run for run in runs if not run.accepted]
        if daily := rules.max_runs_per_day:
            for same_day in _by_day(unchecked, daily, intake, rules):
                surplus = _after_the_first(same_day, daily, f"the limit is {daily} a day", intake)
                reasons |= dict.fromkeys(surplus, f"over the limit of {count(daily, 'run')} a day")
        if rules.max_runs:
            limit = rules.max_runs + rules.exceptions(runs[0].team).extra_runs
            reasons |= _past_the_limit([run for run in runs if run not in reasons], limit, intake, rules)
    return reasons


def _past_the_limit(runs: Sequence[Entry], limit: int, intake: Intake, rules: Rules) -> dict[Entry, str]:
    """One team's runs beyond its first so many, or before its last so many."""
    if rules.task.ranking.keep == "first":
        unchecked = [run for run in runs if not run.accepted]
        room = max(0, limit - (len(runs) - len(unchecked)))
        surplus = _after_the_first(unchecked, room, f"the limit is {limit}", intake)
        return dict.fromkeys(surplus, f"over the limit of {count(limit, 'run')} for each team")
    last = _after_the_first(runs, max(0, len(runs) - limit), f"the last {limit} count", intake)
    return {run: f"only the team's last {count(limit, 'run')} can count" for run in runs if run not in last}


def _by_day(runs: Sequence[Entry], limit: int, intake: Intake, rules: Rules) -> list[list[Entry]]:
    """One team's runs of each day, if it has enough of them to pass the daily limit."""
    if len(runs) <= limit or rules.phase is None:
        return []
    # Codabench has counted days in UTC, and told each team what it had left.
    local = UTC if intake.source == "codabench" else zone_of(rules.phase)
    days = defaultdict(list)
    for run in runs:
        day = _day_of(run, local)
        if day:
            days[day].append(run)
        elif not rules.allow_untimed:
            cause = f"team {run.team} has {len(runs)} runs, the limit is {limit} a day"
            raise lack_of_times(f"{cause}, and the day of {run.file} is not known", intake, code="unknown-day")
    return list(days.values())


def _day_of(run: Entry, local: tzinfo) -> date | None:
    """The day in this zone on which a run was sent, if that is certain."""
    if run.sent is None:
        return None
    first = run.sent.start.astimezone(local).date()
    last = run.sent.end.astimezone(local).date()
    return first if first == last else None


def counted(best_first: Sequence[Entry], rule: str, intake: Intake) -> tuple[set[Entry], list[Note]]:
    """The runs that take a rank under the task's `ranking.run`, with notes."""
    if rule == "all":
        return set(best_first), []
    if rule == "best":
        return {runs[0] for runs in by_team(best_first)}, []
    picked = set()
    undecided = []
    for runs in by_team(best_first):
        if rule == "chosen":
            if chosen := _chosen_run(runs):
                picked.add(chosen)
                continue
            if len(runs) > 1:
                undecided.append(runs[0].team)
        picked.update(_after_the_first(runs, len(runs) - 1, "the last counts", intake))
    if not undecided:
        return picked, []
    text = f"the last run counts for teams with no valid chosen run: {listing(sorted(undecided))}"
    return picked, [Note(text, code="no-chosen-run")]


def _chosen_run(runs: Sequence[Entry]) -> Entry | None:
    chosen = [run for run in runs if run.chosen]
    if len(chosen) > 1:
        cause = f"team {runs[0].team} has {len(chosen)} chosen runs"
        raise refuse(cause, "Mark only one as chosen", code="several-chosen-runs")
    return chosen[0] if chosen else None


def check_tie(level: Sequence[Entry], intake: Intake, rules: Rules) -> None:
    """Stop unless time can order these runs, which have equal scores and are in `sending_order`.

    Baselines have no time, and come last. Runs of the same instant, or that a caller named, go by their names.
    """
    if rules.allow_untimed or intake.source == "caller":
        return
    for one, other in pairwise(run for run in level if not run.status):
        if not _is_before(one, other) and not _is_same_instant(one, other):
            cause = f"{one.file} and {other.file} have equal scores, the earlier wins, and their order is not known"
            raise lack_of_times(cause, intake, code="unknown-order")
