"""From an intake's valid runs to the order in which they stand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from sharedtask.core.errors import SharedTaskError, count, listing
from sharedtask.core.wording import Note
from sharedtask.evaluator.board import BoardRow, Excluded
from sharedtask.evaluator.measures import measure
from sharedtask.evaluator.population import Population, Tallies
from sharedtask.evaluator.ranking import merit, place_on_published_board, standing_of
from sharedtask.evaluator.screening import TOO_MANY_FOR_LUCK, is_gold, is_left_over_sample, share_right, wrong_map
from sharedtask.submissions.intake.entries import Entry, Intake
from sharedtask.submissions.intake.inbox import Arrival, Delivery
from sharedtask.submissions.intake.names import lookalike_notes, refuse_split_teams
from sharedtask.submissions.intake.patterned import refuse_misnamed
from sharedtask.submissions.intake.quotas import check_tie, counted, over_limit, sending_order
from sharedtask.submissions.intake.rules import Rules, untimed_runs
from sharedtask.submissions.run import Run
from sharedtask.submissions.validation import READ_LOOSELY, forgiveness


@dataclass(frozen=True)
class ScoredRun:
    """A valid run, with its statistics on the board's items and its row so far."""

    entry: Entry
    run: Run
    tallies: Tallies
    row: BoardRow


@dataclass(frozen=True)
class Standings:
    """The runs that every rule admits, best first, and what became of the other files.

    `unranked` runs are late ones that are shown. `notes` are for the organiser, and `public_notes` for everyone.
    """

    population: Population
    intake: Intake
    rules: Rules
    counted: list[ScoredRun]
    superseded: list[ScoredRun]
    unranked: tuple[ScoredRun, ...] = ()
    excluded: tuple[Excluded, ...] = ()
    notes: tuple[Note, ...] = ()
    public_notes: tuple[Note, ...] = ()


def standings_of(population: Population, delivery: Delivery, intake: Intake, rules: Rules) -> Standings:
    """Screen the valid runs, apply the limits, and rank those that are left."""
    runs = dict(delivery.valid)
    gone = list(delivery.excluded)

    def exclude(entry: Entry, reason: str, *, private: bool = False) -> None:
        gone.append(entry.excluded(reason, private=private))
        del runs[entry]

    for entry, arrival in delivery.valid.items():
        if entry.accepted:  # A team sent it, and has its receipt.
            continue
        if is_gold(population, entry, arrival):
            exclude(entry, "a copy of the gold file", private=True)
        elif is_left_over_sample(population, entry, arrival):
            exclude(entry, "the kit's sample run", private=True)
    if intake.source == "folder":
        refuse_misnamed(list(runs), population.task)
    if intake.source == "folder" and population.task.ranking.run != "all":
        named_by_stem = {entry.team for entry in runs if entry.named_by == "stem" and not entry.status}
        refuse_split_teams(sorted(named_by_stem))
    in_time = [entry for entry in runs if not entry.late]
    public_notes = untimed_runs(in_time, intake, rules)
    for entry, reason in over_limit(in_time, intake, rules).items():
        exclude(entry, reason)
    # These come after the limits, so that the same runs use them up on the board of either part.
    for entry, arrival in list(runs.items()):
        if fault := population.run_fault(arrival.run):
            exclude(entry, fault.cause)
    _refuse_wrong_maps(population, runs)
    late = [_scored(population, entry, runs.pop(entry)) for entry in list(runs) if entry.late]
    standings = ranked(population, runs, intake, rules)
    notes = [*intake.notes, *_other_phases(gone), *standings.notes, *_doubts(population, runs, intake)]
    return replace(
        standings,
        unranked=tuple(sorted(late, key=lambda each: -merit(population.kind.metric, each.row.score))),
        excluded=exclusions(gone),
        notes=tuple(notes),
        public_notes=tuple(public_notes),
    )


def _other_phases(entries: Sequence[Entry]) -> list[Note]:
    files = sorted(entry.file for entry in entries if entry.elsewhere)
    if not files:
        return []
    return [Note(f"passed over {count(len(files), 'run')} of other phases: {listing(files)}", code="other-phases")]


def _refuse_wrong_maps(population: Population, runs: Mapping[Entry, Arrival]) -> None:
    problems = []
    for entry, arrival in runs.items():
        if problem := wrong_map(population, entry, arrival):
            problems.append(problem)
    if problems:
        raise SharedTaskError(*problems)


def exclusions(entries: Sequence[Entry]) -> tuple[Excluded, ...]:
    """Excluded entries as a board lists them, by file. Runs of other phases are none of its business."""
    ordered = sorted((entry for entry in entries if not entry.elsewhere), key=lambda entry: entry.file)
    return tuple(Excluded(entry.file, entry.reason, entry.team, entry.private) for entry in ordered)


def ranked(population: Population, runs: Mapping[Entry, Arrival], intake: Intake, rules: Rules) -> Standings:
    """Score the runs, put them in order, and pick each team's."""
    ranking = population.task.ranking

    def standing(each: ScoredRun) -> float:
        return standing_of(population.task, population.kind.metric, each.row.score)

    scored = [_scored(population, entry, arrival) for entry, arrival in runs.items()]
    scored.sort(key=lambda each: (standing(each), sending_order(each.entry)))
    picked, notes = counted([each.entry for each in scored], ranking.run, intake)
    counting = [each for each in scored if each.entry in picked]
    superseded = [each for each in scored if each.entry not in picked]
    if ranking.ties == "ordinal":
        for _, level in groupby(counting, key=standing):
            check_tie([each.entry for each in level], intake, rules)
    return Standings(population, intake, rules, counting, superseded, notes=(*notes, *_reading_notes(scored)))


def _reading_notes(scored: Sequence[ScoredRun]) -> list[Note]:
    notes = []
    loose = [each for each in scored if any(note.code == READ_LOOSELY for note in each.run.notes)]
    if loose:
        text = f"{count(len(loose), 'run')} not in the official form; `validate` says how each was read"
        notes.append(Note(text, code=READ_LOOSELY))
    for each in scored:
        notes += [Note(f"{each.entry.file}: {note}", code=note.code) for note in each.row.notes]
    return notes


def _scored(population: Population, entry: Entry, arrival: Arrival) -> ScoredRun:
    run = arrival.run
    measures, tallies = measure(population, run)
    row = BoardRow(
        **vars(measures),
        team=entry.team,
        file=entry.file,
        status="late" if entry.late else entry.status,
        place=place_on_published_board(population, measures.score),
        mapping=arrival.mapping,
        notes=tuple(forgiveness(miss.cause) for miss in run.misses),  # A cause quotes nothing from the file.
    )
    return ScoredRun(entry, run, tallies, row)


def _doubts(population: Population, runs: Mapping[Entry, Arrival], intake: Intake) -> list[Note]:
    """What no rule settles, and an organiser should look at."""
    teams = {entry.team for entry in runs}
    notes = []
    if intake.source in ("folder", "manifest") and population.task.ranking.run != "all":
        notes += lookalike_notes(teams)
    if intake.source == "folder" and len(teams) == 1 and len(runs) > 1:
        text = f"all {len(runs)} runs belong to one team, {teams.pop()}, by their folder or names"
        notes.append(Note(text, code="one-team"))
    perfect = [entry.file for entry, arrival in runs.items() if share_right(population, arrival) == 1]
    if perfect and len(population.rows) >= TOO_MANY_FOR_LUCK:
        text = f"right on every item, so make sure that it is not the gold: {listing(perfect)}"
        notes.append(Note(text, code="perfect-run"))
    return notes
