"""From a campaign's valid runs to the order in which they stand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from sharedtask.core.errors import SharedTaskError, count, listing
from sharedtask.evaluator.board import BoardRow, Excluded
from sharedtask.evaluator.population import Population
from sharedtask.evaluator.ranking import merit, published_place
from sharedtask.evaluator.scoring import measure
from sharedtask.evaluator.screening import TOO_MANY_FOR_LUCK, is_gold, share_right, wrong_map
from sharedtask.submissions.intake.entries import Entry, Intake
from sharedtask.submissions.intake.inbox import Arrival, Delivery
from sharedtask.submissions.intake.names import lookalike_notes, refuse_split_teams
from sharedtask.submissions.intake.quotas import check_tie, counted, over_limit, sending_order
from sharedtask.submissions.intake.rules import Rules, untimed_runs
from sharedtask.submissions.run import Run
from sharedtask.tasks.kinds.classification.counts import Outcomes


@dataclass(frozen=True)
class ScoredRun:
    entry: Entry
    run: Run
    outcomes: Outcomes
    row: BoardRow


@dataclass(frozen=True)
class Standings:
    """The runs that every rule admits, best first, and what became of the other files.

    `notes` are for the organiser, and `public_notes` for everyone.
    """

    population: Population
    intake: Intake
    rules: Rules
    counted: list[ScoredRun]
    superseded: list[ScoredRun]
    excluded: tuple[Excluded, ...] = ()
    notes: tuple[str, ...] = ()
    public_notes: tuple[str, ...] = ()


def standings_of(population: Population, delivery: Delivery, intake: Intake, rules: Rules) -> Standings:
    """Screen the valid runs, apply the limits, and rank those that are left."""
    runs = {entry: arrival for entry, arrival in delivery.valid.items() if not is_gold(population, entry, arrival)}
    gone = [entry.excluded("a copy of the gold file", private=True) for entry in delivery.valid if entry not in runs]
    if intake.source == "folder" and population.task.ranking.run != "all":
        refuse_split_teams(sorted({entry.team for entry in runs if entry.named_by == "stem" and not entry.status}))
    public_notes = untimed_runs(list(runs), intake, rules)
    for entry, reason in over_limit(list(runs), intake, rules).items():
        gone.append(entry.excluded(reason))
        del runs[entry]
    if problems := [problem for entry in runs if (problem := wrong_map(population, entry, runs[entry]))]:
        raise SharedTaskError(*problems)
    standings = ranked(population, runs, intake, rules)
    notes = [*intake.notes, *standings.notes, *_doubts(population, runs, intake)]
    excluded = exclusions([*delivery.excluded, *gone])
    return replace(standings, excluded=excluded, notes=tuple(notes), public_notes=tuple(public_notes))


def exclusions(entries: Sequence[Entry]) -> tuple[Excluded, ...]:
    ordered = sorted(entries, key=lambda entry: entry.file)
    return tuple(Excluded(entry.file, entry.reason, entry.team, entry.private) for entry in ordered)


def ranked(population: Population, runs: Mapping[Entry, Arrival], intake: Intake, rules: Rules) -> Standings:
    """Score the runs, put them in order, and pick each team's."""
    task = population.task
    by_time = task.ranking.ties == "ordinal"

    def standing(each: ScoredRun) -> float:
        return -merit(task, each.row.score, task.ranking.decimals if by_time else None)

    scored = [_scored(population, entry, arrival) for entry, arrival in runs.items()]
    scored.sort(key=lambda each: (standing(each), sending_order(each.entry)))
    picked, notes = counted([each.entry for each in scored], task.ranking.run, intake)
    counting = [each for each in scored if each.entry in picked]
    if by_time:
        for _, level in groupby(counting, key=standing):
            check_tie([each.entry for each in level], intake, rules)
    if loose := sum(len(each.run.notes) > len(each.run.misses) for each in scored):
        notes.append(f"{count(loose, 'run')} not in the official form; `validate` says how each was read")
    notes += [f"{each.entry.file}: {miss}" for each in scored for miss in each.run.misses]
    superseded = [each for each in scored if each.entry not in picked]
    return Standings(population, intake, rules, counting, superseded, notes=tuple(notes))


def _scored(population: Population, entry: Entry, arrival: Arrival) -> ScoredRun:
    run = arrival.run
    outcomes = population.outcomes(run)
    measures = measure(population.task, run, outcomes)
    place = published_place(population.task, measures.score) if population.official else None
    row = BoardRow(**vars(measures), team=entry.team, file=entry.file, status=entry.status)
    return ScoredRun(entry, run, outcomes, replace(row, place=place, mapping=arrival.mapping, notes=run.misses))


def _doubts(population: Population, runs: Mapping[Entry, Arrival], intake: Intake) -> list[str]:
    """What no rule settles, and an organiser should look at."""
    teams = {entry.team for entry in runs}
    notes = []
    if intake.source in ("folder", "manifest") and population.task.ranking.run != "all":
        notes += lookalike_notes(teams)
    if intake.source == "folder" and len(teams) == 1 and len(runs) > 1:
        notes.append(f"all {len(runs)} runs belong to one team, {teams.pop()}, by their folder or names")
    perfect = [entry.file for entry, arrival in runs.items() if share_right(population, arrival) == 1]
    if perfect and len(population.rows) >= TOO_MANY_FOR_LUCK:
        notes.append(f"right on every item, so make sure that it is not the gold: {listing(perfect)}")
    return notes
