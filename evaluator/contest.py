"""One subtask's way from its share of an intake to its board."""

from dataclasses import replace
from typing import NamedTuple

from sharedtask.core.errors import Problem, SharedTaskError, count, refuse
from sharedtask.core.wording import Note, option
from sharedtask.evaluator.board import BoardData, Excluded
from sharedtask.evaluator.population import population_of
from sharedtask.evaluator.secrecy import VALIDITY, Disclosure, disclosure
from sharedtask.evaluator.settings import Settings
from sharedtask.evaluator.standings import Standings, exclusions, standings_of
from sharedtask.evaluator.tabulating import NO_VALID_RUN, board_of, empty_board
from sharedtask.submissions.given import has_undeclared_parts
from sharedtask.submissions.intake.admission import admit
from sharedtask.submissions.intake.entries import Entry, Intake
from sharedtask.submissions.intake.inbox import Delivery, Inbox
from sharedtask.submissions.intake.rules import Rules
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import PARTS, Task

INTERIM_NOTE = Note(
    "the task has not ended, so this board uses the public part alone; "
    + option("final", True)
    + " makes the final one",
    code="interim-board",
)
REASONS_SHOWN = 20
GOLD_NOT_AT_HAND = ("no-data", "no-gold", "gold-not-public")
"""A competition's other tasks are ranked in spite of these."""


class Request(NamedTuple):
    """What the organiser asked for. With `among_others`, a subtask that has no parts is scored on all its items."""

    settings: Settings
    part: str | None = None
    final: bool = False
    among_others: bool = False
    for_a_site: bool = False


class Outcome(NamedTuple):
    """`shown` is what the public may see. An empty board has no `standings`, and `problems` say why."""

    board: BoardData
    split: Split
    shown: Disclosure
    standings: Standings | None = None
    problems: tuple[Problem, ...] = ()


def outcome_of(inbox: Inbox, intake: Intake, rules: Rules, request: Request) -> Outcome:
    """Apply the rules, read the runs, and rank those that count."""
    task = rules.task
    intake = admit(intake, rules)
    try:
        split = inbox.split_for(entry for entry in intake.entries if not entry.reason)
    except SharedTaskError as error:
        if task.competition and error.problems[0].code in GOLD_NOT_AT_HAND:
            return _without_gold(task, intake, request, error)
        raise
    if split.part_doubt:
        raise SharedTaskError(split.part_doubt)
    is_final = request.final or request.part == "private"
    shown = disclosure(task, split, rules.phase, final=is_final, on_site=True)
    delivery = inbox.deliver(intake.entries, split)
    part = part_to_score(rules, split, request, shown)
    try:
        population = population_of(task, split, part, request.settings.unit)
    except SharedTaskError as error:
        if error.usage:
            raise
        return Outcome(_unscored_board(task, split, request, delivery, error), split, shown, problems=error.problems)
    standings = standings_of(population, delivery, intake, rules)
    if not standings.counted:
        board = empty_board(task, split, request.settings, standings.excluded, NO_VALID_RUN)
        board = replace(board, final=shown.details, notes=standings.notes)
        return Outcome(board, split, shown, problems=_lack_of_runs(board, rules, delivery))
    board = board_of(standings, request.settings, final=shown.details)
    if part == "public" and request.part is None:
        board = replace(board, notes=(INTERIM_NOTE, *board.notes))
    return Outcome(board, split, shown, standings)


def _without_gold(task: Task, intake: Intake, request: Request, error: SharedTaskError) -> Outcome:
    split = Split(task.split, [])
    unscored = exclusions([entry.excluded("not scored", private=True) for entry in intake.entries])
    board = empty_board(task, split, request.settings, unscored, "Nothing was scored: its gold labels are not at hand.")
    board = replace(board, notes=(Note(error.message, code=error.problems[0].code),))
    return Outcome(board, split, VALIDITY, problems=error.problems)


def _should_have_parts(rules: Rules, split: Split) -> bool:
    """A corrected gold may lack the parts that the official split has. Another phase's split needs none."""
    task = rules.task
    if split.parts:
        return True
    name = task.split_in(rules.phase) if split.given else split.name
    if name != task.split:
        return False
    if task.deciding_part is not None:
        return True
    return split.given and has_undeclared_parts(task, task.split)


def part_to_score(rules: Rules, split: Split, request: Request, shown: Disclosure) -> str | None:
    """None is the part that decides the ranks, or all the items of a split without parts."""
    task = rules.task
    if not _should_have_parts(rules, split):
        is_meant_for_the_others = request.among_others and request.part in PARTS
        return None if is_meant_for_the_others else request.part
    if request.part == "all" and request.for_a_site and not shown.details:
        cause = option("part", "all") + " scores the private part too, and the board is not final"
        remedy = "Add " + option("final", True) + " to publish it, or leave out " + option("output")
        raise refuse(cause, remedy, code="private-part-on-site", usage=True)
    if request.part or task.ended:
        return request.part
    if shown.details:
        return task.deciding_part or "private"
    return "public"


def _unscored_board(
    task: Task, split: Split, request: Request, delivery: Delivery, error: SharedTaskError
) -> BoardData:
    """The board of a subtask whose gold cannot be scored on."""
    problem = error.problems[0]
    unscored = [entry.excluded("not scored", private=True) for entry in delivery.valid]
    excluded = exclusions(delivery.excluded + unscored)
    board = empty_board(task, split, request.settings, excluded, f"Nothing was scored: {problem.cause}.")
    return replace(board, notes=(Note(error.message, code=problem.code),))


def _lack_of_runs(board: BoardData, rules: Rules, delivery: Delivery) -> tuple[Problem, ...]:
    unranked: list[Excluded | Entry] = [*board.excluded, *(entry for entry in delivery.excluded if entry.elsewhere)]
    cause = f"no valid run among {count(len(unranked), 'file')}"
    remedy = ""
    if rules.phase and len(rules.task.phases) > 1:
        cause += f" for the phase {rules.phase.name}"
        remedy = option("phase") + " chooses another"
    reasons = delivery.problems or [Problem(each.reason, file=each.file, code="excluded") for each in unranked]
    return Problem(cause, remedy, code="no-valid-run"), *reasons[:REASONS_SHOWN]
