"""Ranking the runs of a competition, task by task and overall."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from sharedtask.api.board_options import BoardOptions, intake_for, rules_for
from sharedtask.api.board_outputs import Results, check_folders, output_folders, write_outputs
from sharedtask.api.finding import finders_for, golds_of
from sharedtask.api.scoring import one_task, reading_and_settings
from sharedtask.core.errors import Problem, SharedTaskError, refuse
from sharedtask.core.files import PathLike
from sharedtask.core.wording import option
from sharedtask.evaluator.board import BoardData
from sharedtask.evaluator.contest import Outcome, Request, outcome_of
from sharedtask.evaluator.overall import overall_board
from sharedtask.evaluator.reports.boards import Board
from sharedtask.evaluator.settings import Settings
from sharedtask.reading.reader import Source
from sharedtask.submissions.given import Golds
from sharedtask.submissions.intake.competing import share_out
from sharedtask.submissions.intake.entries import Intake
from sharedtask.submissions.intake.exceptions import check_team_names
from sharedtask.submissions.intake.folder import Runs
from sharedtask.submissions.intake.inbox import Inbox
from sharedtask.submissions.intake.patterned import RunNames, with_patterns
from sharedtask.submissions.intake.rules import Rules
from sharedtask.submissions.intake.subtasks import route
from sharedtask.submissions.intake.unpacking import with_each_run, with_inner_phases
from sharedtask.tasks.catalog import TaskLike, load, load_task, siblings_of
from sharedtask.tasks.competition import Competition
from sharedtask.tasks.conditions import linked
from sharedtask.tasks.layouts.expectation import Reading
from sharedtask.tasks.task import Task


def leaderboard(task: TaskLike, runs: PathLike | Runs, **options: Unpack[BoardOptions]) -> Board:
    """Rank a folder or archive of runs, or a list or dict of them. With `output`, also write the site.

    The board that is returned is the organiser's, and has every figure. The site has what the public may see.
    """
    single: BoardOptions = {**options, "gold": [options.get("gold")]}
    return leaderboards([one_task(task, "leaderboards")], runs, **single)[0]


def leaderboards(
    tasks: TaskLike | Sequence[TaskLike], runs: PathLike | Runs, **options: Unpack[BoardOptions]
) -> list[Board]:
    """The boards of a competition, its overall ones first, or of a list of tasks. With `output`, one site for all."""
    results = results_of(tasks, runs, options)
    return [Board.of(board) for board in [*results.overall, *(outcome.board for outcome in results.outcomes)]]


def results_of(tasks: TaskLike | Sequence[TaskLike], runs: PathLike | Runs, options: BoardOptions) -> Results:
    """Rank the runs, and write whatever the options ask for."""
    competition, wanted = _wanted(tasks, options.get("metric"))
    reading, settings = reading_and_settings(options, BoardOptions)
    golds = golds_of(wanted, _as_a_list(options.get("gold")))
    check_folders(options)
    siblings = [] if competition else _unwanted_siblings(wanted)
    rules = [rules_for(task, options) for task in [*wanted, *siblings]]
    inboxes = _inboxes(rules, reading, golds, options.get("split"))
    intakes = _intakes(rules, inboxes, runs, golds, options)
    request = Request(
        settings,
        part=options.get("part"),
        final=options.get("final", False),
        among_others=len(wanted) > 1,
        for_a_site=options.get("output") is not None,
    )
    outcomes = []
    for task_rules in rules[: len(wanted)]:
        name = task_rules.task.name
        outcomes.append(outcome_of(inboxes[name], intakes[name], task_rules, request))
    _refuse_if_all_empty(outcomes)
    if options.get("published"):
        outcomes = [_with_published(outcome) for outcome in outcomes]
    overall = _overall_boards(competition, outcomes, settings)
    gold_files = [path for task in wanted for path in _gold_files(task, golds.get(task.name))]
    results = Results(competition, overall, outcomes)
    write_outputs(results, gold_files, options)
    return results


def _wanted(tasks: TaskLike | Sequence[TaskLike], metric: str | None) -> tuple[Competition | None, Sequence[Task]]:
    """The competition, if one was given, and the tasks that get a board."""
    if isinstance(tasks, str | os.PathLike | Task | Competition):
        tasks = [tasks]
    loaded = [load(task, metric=metric) for task in tasks]
    if len(loaded) == 1 and isinstance(loaded[0], Competition):
        return loaded[0], loaded[0].tasks
    return None, linked(list(map(load_task, loaded)), partly=True)


def _as_a_list(gold: Source) -> Sequence[Source]:
    if gold is None:
        return []
    return gold if isinstance(gold, list | tuple) else [gold]


def _unwanted_siblings(wanted: Sequence[Task]) -> list[Task]:
    """The rest of the tasks' competition, whose runs lie among theirs."""
    if any(task.competition != wanted[0].competition for task in wanted):
        return []
    names = {task.name for task in wanted}
    return [task for task in siblings_of(wanted[0]) if task.name not in names]


def _intakes(
    rules: Sequence[Rules], inboxes: dict[str, Inbox], runs: PathLike | Runs, golds: Golds, options: BoardOptions
) -> dict[str, Intake]:
    """Each task's share of what was received."""
    tasks = [task_rules.task for task_rules in rules]
    in_a_competition = all(task.competition for task in tasks)
    intake = intake_for(rules, runs, [*golds.values(), *output_folders(options)], options)
    intake = with_each_run(intake, in_a_competition=in_a_competition)
    intake = with_inner_phases(with_patterns(intake, RunNames(tasks)), tasks)
    shares = share_out(intake, inboxes) if in_a_competition else route(intake, inboxes)
    notes = check_team_names(tasks, [entry for share in shares.values() for entry in share.entries])
    return {name: replace(share, notes=share.notes + notes) for name, share in shares.items()}


def _overall_boards(
    competition: Competition | None, outcomes: Sequence[Outcome], settings: Settings
) -> list[BoardData]:
    if competition is None:
        return []
    by_name = {outcome.board.task.name: outcome for outcome in outcomes}
    boards = []
    for overall in competition.overall:
        own = [by_name[name] for name in overall.tasks]
        boards.append(overall_board(overall, [each.board for each in own], [each.standings for each in own], settings))
    return boards


def _inboxes(rules: Sequence[Rules], reading: Reading, golds: Golds, split: str | None) -> dict[str, Inbox]:
    """What reads each subtask's runs, by the subtask's name."""
    tasks = [task_rules.task for task_rules in rules]
    splits = {task_rules.task.name: _split_to_score(task_rules, split) for task_rules in rules}
    finders = finders_for(tasks, reading, golds, splits, labelled=True)
    return {name: Inbox(finder, _gold_files(finder.task, golds.get(name))) for name, finder in finders.items()}


def _split_to_score(rules: Rules, asked: str | None) -> str | None:
    """The split that was asked for, else the phase's. With neither, the runs show which it is."""
    if asked or rules.phase is None:
        return asked
    return rules.phase.split or None


def _gold_files(task: Task, gold: Source) -> list[Path]:
    if isinstance(gold, str | os.PathLike):
        return [Path(gold), *task.gold_files]
    return task.gold_files


def _refuse_if_all_empty(outcomes: Sequence[Outcome]) -> None:
    """One subtask may have an empty board, as long as another has a run to rank."""
    if any(outcome.standings for outcome in outcomes):
        return
    problems: list[Problem] = []
    for outcome in outcomes:
        for problem in outcome.problems:
            if problem not in problems:
                problems.append(problem)
    raise SharedTaskError(*problems)


def _with_published(outcome: Outcome) -> Outcome:
    """The outcome with the competition's published rows on its board, if their scores can be compared."""
    if outcome.standings is None:
        return outcome
    task = outcome.board.task
    rows = tuple(row for row in task.published.rows if row.score is not None)
    leave_out = "Leave out " + option("published", True)
    if not rows:
        raise refuse(f"{task.name} has no published scores by this metric", leave_out, code="no-published-scores")
    if not outcome.standings.population.official:
        cause = f"the published board is of the official {task.split} split, and these runs were scored on other gold"
        remedy = leave_out + ", or " + option("gold") + ", " + option("split") + " and " + option("part")
        raise refuse(cause, remedy, code="published-on-other-gold")
    return outcome._replace(board=replace(outcome.board, published=rows))
