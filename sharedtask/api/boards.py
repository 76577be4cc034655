"""Ranking a campaign."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from sharedtask.api.board_options import BoardOptions, intake_for, rules_for
from sharedtask.api.scoring import split_options
from sharedtask.core.document import as_csv
from sharedtask.core.errors import SharedTaskError, refuse
from sharedtask.core.files import PathLike
from sharedtask.core.folders import check_replaceable, write_folder
from sharedtask.evaluator.contest import Outcome, Request, outcome_of
from sharedtask.evaluator.publishing import public_board
from sharedtask.evaluator.reports.boards import Board
from sharedtask.evaluator.reports.site import site_files
from sharedtask.organising.destinations import check_destination, check_private_destination
from sharedtask.reading.reader import Source
from sharedtask.submissions.intake.folder import Runs
from sharedtask.submissions.intake.inbox import Inbox
from sharedtask.submissions.intake.rules import Rules
from sharedtask.submissions.intake.subtasks import route
from sharedtask.submissions.split_finder import SplitFinder
from sharedtask.tasks.catalog import TaskLike, load_task
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.layouts.expectation import Reading
from sharedtask.tasks.task import Task


def leaderboard(task: TaskLike, runs: PathLike | Runs, **options: Unpack[BoardOptions]) -> Board:
    """Rank a folder or archive of runs, or a list or dict of them. With `output`, also write the site.

    The board that is returned is the organiser's, and has every figure. The site has what the public may see.
    """
    single: BoardOptions = {**options, "gold": [options.get("gold")]}
    return leaderboards([task], runs, **single)[0]


def leaderboards(tasks: Sequence[TaskLike], runs: PathLike | Runs, **options: Unpack[BoardOptions]) -> list[Board]:
    """A board for each subtask of one campaign, and with `output` one site for them all."""
    loaded = [load_task(task, metric=options.get("metric")) for task in tasks]
    reading, settings = split_options(options, BoardOptions)
    golds = list(options.get("gold") or [None] * len(loaded))
    if len(golds) != len(loaded) or len({task.name for task in loaded}) < len(loaded):
        raise refuse("give each task once, and either one --gold for each or none", usage=True)
    output, analysis = _folders(options)
    rules = [rules_for(task, options) for task in loaded]
    inboxes = {}
    for own, gold, own_reading in zip(rules, golds, _readings(loaded, reading), strict=True):
        inboxes[own.task.name] = _inbox(own, own_reading, gold, options.get("split"))
    intakes = route(intake_for(rules, runs, [*golds, output, analysis], options), inboxes)
    request = Request(settings, options.get("part"), options.get("final", False), len(loaded) > 1, bool(output))
    outcomes = [outcome_of(inboxes[own.task.name], intakes[own.task.name], own, request) for own in rules]
    if not any(outcome.standings for outcome in outcomes):
        problems = {str(problem): problem for outcome in outcomes for problem in outcome.problems}
        raise SharedTaskError(*problems.values())
    if options.get("published"):
        outcomes = list(map(_with_published, outcomes))
    site = {}
    if output:
        gold_files = [file for task, gold in zip(loaded, golds, strict=True) for file in _gold_files(task, gold)]
        site = _site(outcomes, output, gold_files, options)
    if analysis:
        write_folder(analysis, "analysis", _analysis(outcomes))
    if output:
        write_folder(output, "site", site)
    return [Board.of(outcome.board) for outcome in outcomes]


def _folders(options: BoardOptions) -> tuple[Path | None, Path | None]:
    output, analysis = (Path(path) if path else None for path in (options.get("output"), options.get("analysis")))
    if output and analysis and analysis.resolve().is_relative_to(output.resolve()):
        cause = "the analysis holds gold labels, so it cannot go inside the site"
        raise refuse(cause, "Choose another folder", usage=True)
    if analysis:
        check_private_destination(analysis, "analysis")
    return output, analysis


def _readings(tasks: Sequence[Task], reading: Reading) -> list[Reading]:
    """Each subtask gets the pairs of the map that name its labels. A pair that fits none is refused."""
    mappings: list[dict[str, str]] = [{} for _ in tasks]
    for theirs, ours in reading.mapping.items():
        errors = []
        for task, mapping in zip(tasks, mappings, strict=True):
            try:
                kind_of(task).vocabulary({theirs: ours})
                mapping[theirs] = ours
            except SharedTaskError as error:
                errors.append(error)
        if len(errors) == len(tasks):
            raise errors[0]
    return [replace(reading, mapping=mapping) for mapping in mappings]


def _inbox(rules: Rules, reading: Reading, gold: Source, split: str | None) -> Inbox:
    if not split and rules.phase:
        split = rules.phase.split or None
    return Inbox(SplitFinder(rules.task, reading, gold, split, labelled=True), _gold_files(rules.task, gold))


def _gold_files(task: Task, gold: Source) -> list[Path]:
    if isinstance(gold, str | os.PathLike):
        return [Path(gold), *task.gold_files]
    return task.gold_files


def _with_published(outcome: Outcome) -> Outcome:
    task = outcome.board.task
    rows = tuple(row for row in task.published.rows if row.score is not None)
    if outcome.standings is None:
        return outcome
    if not rows:
        raise refuse(f"{task.name} has no published scores by this metric", "Leave out --published")
    if not outcome.standings.population.official:
        cause = f"the published board is of the official {task.split} split, and these runs were scored on other gold"
        raise refuse(cause, "Leave out --published, or --gold, --split and --part")
    return outcome._replace(board=replace(outcome.board, published=rows))


def _site(outcomes: list[Outcome], folder: Path, gold_files: list[Path], options: BoardOptions) -> dict[str, bytes]:
    """The site's files, once nothing stands in the way of writing them."""
    secrets = [(outcome.board.task, outcome.split) for outcome in outcomes if not outcome.shown.labels]
    check_destination(folder, "site", [outcome.board.task for outcome in outcomes], gold_files, secrets)
    boards = [public_board(outcome.board, outcome.shown) for outcome in outcomes]
    files = site_files(boards, title=options.get("title", ""), figures=options.get("figures", False))
    check_replaceable(folder, "site", files)
    return files


def _analysis(outcomes: list[Outcome]) -> dict[str, bytes]:
    from sharedtask.evaluator.analysis import analyse

    files = {}
    for outcome in outcomes:
        if outcome.standings is None:
            continue
        analysis = analyse(outcome.standings)
        folder = f"{outcome.board.task.name}/" if len(outcomes) > 1 else ""
        for name, sheet in analysis.sheets.items():
            files[f"{folder}analysis-{name.replace('_', '-')}.csv"] = as_csv(sheet)
        files[f"{folder}analysis.md"] = analysis.render("markdown") + "\n"
    return {name: text.encode(errors="replace") for name, text in files.items()}
