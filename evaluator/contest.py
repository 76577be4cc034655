"""One subtask's way from its share of a campaign to its board."""

from dataclasses import replace
from typing import NamedTuple

from sharedtask.core.errors import Problem, SharedTaskError, count, refuse
from sharedtask.evaluator.board import Board
from sharedtask.evaluator.population import population_of
from sharedtask.evaluator.secrecy import Disclosure, disclosure
from sharedtask.evaluator.settings import Settings
from sharedtask.evaluator.standings import Standings, exclusions, standings_of
from sharedtask.evaluator.tabulating import board_of, empty_board
from sharedtask.submissions.intake.entries import Intake
from sharedtask.submissions.intake.inbox import Inbox
from sharedtask.submissions.intake.rules import Rules, admit
from sharedtask.submissions.split_finder import has_undeclared_parts
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import PARTS, Task

INTERIM_NOTE = "the task has not ended, so this board uses the public part alone; --final makes the final one"


class Request(NamedTuple):
    """What the organiser asked for. With `among_others`, a subtask that has no parts is scored on all its items."""

    settings: Settings
    part: str | None = None
    final: bool = False
    among_others: bool = False
    for_a_site: bool = False


class Outcome(NamedTuple):
    """`shown` is what the public may see. An empty board has no `standings`, and `problems` say why."""

    board: Board
    split: Split
    shown: Disclosure
    standings: Standings | None = None
    problems: tuple[Problem, ...] = ()


def outcome_of(inbox: Inbox, intake: Intake, rules: Rules, request: Request) -> Outcome:
    task = rules.task
    intake = admit(intake, rules)
    split = inbox.split_for(entry for entry in intake.entries if not entry.reason)
    if split.part_doubt:
        raise SharedTaskError(split.part_doubt)
    shown = disclosure(task, split, rules.phase, final=request.final or request.part == "private", on_site=True)
    delivery = inbox.deliver(intake.entries, split)
    should_have_parts = _should_have_parts(rules, split)
    if request.for_a_site and request.part == "all" and should_have_parts and not shown.details:
        cause = "--part all scores the private part too, and the board is not final"
        raise refuse(cause, "Add --final to publish it, or leave out -o", usage=True)
    part = _part(task, should_have_parts, request, shown)
    try:
        population = population_of(task, split, part, request.settings.unit)
    except SharedTaskError as error:
        if error.usage:
            raise
        unscored = [entry.excluded("not scored", private=True) for entry in delivery.valid]
        why = f"Nothing was scored: {error.problems[0].cause}."
        board = empty_board(task, split, request.settings, exclusions(delivery.excluded + unscored), why)
        return Outcome(replace(board, notes=(str(error),)), split, shown, problems=error.problems)
    standings = standings_of(population, delivery, intake, rules)
    if not standings.counted:
        board = empty_board(task, split, request.settings, standings.excluded, "No valid run was received.")
        board = replace(board, final=shown.details, notes=standings.notes)
        return Outcome(board, split, shown, problems=_lack_of_runs(board, rules, delivery.problems))
    board = board_of(standings, request.settings, final=shown.details)
    if part == "public" and request.part is None:
        board = replace(board, notes=(INTERIM_NOTE, *board.notes))
    return Outcome(board, split, shown, standings)


def _should_have_parts(rules: Rules, split: Split) -> bool:
    """A corrected gold may lack the parts that the official split has. Another phase's split needs none."""
    task, name = rules.task, split.name
    if split.parts:
        return True
    if split.given:
        name = rules.phase.split if rules.phase else ""
    if name not in ("", task.split):
        return False
    return task.deciding_part is not None or (split.given and has_undeclared_parts(task, task.split))


def _part(task: Task, should_have_parts: bool, request: Request, shown: Disclosure) -> str | None:
    """The part to score. None is the one that decides the ranks, or all the items of a split without parts."""
    if request.part in PARTS and request.among_others and not should_have_parts:
        return None
    if request.part or not should_have_parts or task.ended:
        return request.part
    if shown.details:
        return task.deciding_part or "private"
    return "public"


def _lack_of_runs(board: Board, rules: Rules, invalid: list[Problem]) -> tuple[Problem, ...]:
    cause, remedy = f"no valid run among {count(len(board.excluded), 'file')}", ""
    if rules.phase and len(rules.task.phases) > 1:
        cause, remedy = f"{cause} for the phase {rules.phase.name}", "--phase chooses another"
    reasons = invalid or [Problem(each.reason, file=each.file) for each in board.excluded]
    return Problem(cause, remedy), *reasons[:20]
