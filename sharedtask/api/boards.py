"""Ranking the runs of a competition, and writing its site and its analysis."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from sharedtask.api.board_options import BoardOptions, intake_for, rules_for
from sharedtask.api.scoring import reading_and_settings
from sharedtask.core.document import as_csv
from sharedtask.core.errors import Problem, SharedTaskError, refuse
from sharedtask.core.files import PathLike
from sharedtask.core.folders import check_replaceable, write_folder
from sharedtask.core.wording import Worded, option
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
    """A board for each subtask of one competition, and with `output` one site for them all."""
    loaded = [load_task(task, metric=options.get("metric")) for task in tasks]
    reading, settings = reading_and_settings(options, BoardOptions)
    golds = _gold_of_each(loaded, options)
    output, analysis = _output_folders(options)
    rules = [rules_for(task, options) for task in loaded]
    inboxes = _inboxes(rules, reading, golds, options.get("split"))
    intake = intake_for(rules, runs, [*golds, output, analysis], options)
    intakes = route(intake, inboxes)
    request = Request(
        settings,
        part=options.get("part"),
        final=options.get("final", False),
        among_others=len(loaded) > 1,
        for_a_site=output is not None,
    )
    outcomes = []
    for task_rules in rules:
        name = task_rules.task.name
        outcomes.append(outcome_of(inboxes[name], intakes[name], task_rules, request))
    _refuse_if_all_empty(outcomes)
    if options.get("published"):
        outcomes = [_with_published(outcome) for outcome in outcomes]
    site = {}
    if output:  # Built first, so that a site that is refused leaves no analysis behind.
        site = _site(outcomes, output, _all_gold_files(loaded, golds), options)
    if analysis:
        write_folder(analysis, "analysis", _analysis(outcomes))
    if output:
        write_folder(output, "site", site)
    return [Board.of(outcome.board) for outcome in outcomes]


def _gold_of_each(tasks: Sequence[Task], options: BoardOptions) -> list[Source]:
    """For each task, the gold that was given, or None for its own."""
    golds: list[Source] = [None] * len(tasks)
    if given := options.get("gold"):
        golds = list(given)
    names = {task.name for task in tasks}
    if len(golds) != len(tasks) or len(names) < len(tasks):
        cause = "give each task once, and either one " + Worded("entry in gold=", "--gold") + " for each or none"
        raise refuse(cause, code="unpaired-tasks-and-gold", usage=True)
    return golds


def _output_folders(options: BoardOptions) -> tuple[Path | None, Path | None]:
    """The folders of the site and of the analysis, which must never be published."""
    output = _optional_path(options.get("output"))
    analysis = _optional_path(options.get("analysis"))
    if analysis is None:
        return output, None
    if output and analysis.resolve().is_relative_to(output.resolve()):
        cause = "the analysis holds gold labels, so it cannot go inside the site"
        raise refuse(cause, "Choose another folder", code="gold-in-public-folder", usage=True)
    check_private_destination(analysis, "analysis")
    return output, analysis


def _optional_path(path: PathLike | None) -> Path | None:
    if not path:
        return None
    return Path(path)


def _inboxes(rules: Sequence[Rules], reading: Reading, golds: Sequence[Source], split: str | None) -> dict[str, Inbox]:
    """What reads each subtask's runs, by the subtask's name."""
    readings = _readings([task_rules.task for task_rules in rules], reading)
    inboxes = {}
    for task_rules, gold, task_reading in zip(rules, golds, readings, strict=True):
        task = task_rules.task
        finder = SplitFinder(task, task_reading, gold, _split_to_score(task_rules, split), labelled=True)
        inboxes[task.name] = Inbox(finder, _gold_files(task, gold))
    return inboxes


def _readings(tasks: Sequence[Task], reading: Reading) -> list[Reading]:
    """Each subtask gets the pairs of the map that name its labels. A pair that fits none is refused."""
    mappings: list[dict[str, str]] = [{} for _ in tasks]
    for theirs, ours in reading.mapping.items():
        errors = []
        for task, mapping in zip(tasks, mappings, strict=True):
            try:
                kind_of(task).vocabulary({theirs: ours})
            except SharedTaskError as error:
                errors.append(error)
            else:
                mapping[theirs] = ours
        if not any(theirs in mapping for mapping in mappings):
            raise errors[0]
    return [replace(reading, mapping=mapping) for mapping in mappings]


def _split_to_score(rules: Rules, asked: str | None) -> str | None:
    """The split that was asked for, else the phase's. With neither, the runs show which it is."""
    if asked or rules.phase is None:
        return asked
    return rules.phase.split or None


def _gold_files(task: Task, gold: Source) -> list[Path]:
    if isinstance(gold, str | os.PathLike):
        return [Path(gold), *task.gold_files]
    return task.gold_files


def _all_gold_files(tasks: Sequence[Task], golds: Sequence[Source]) -> list[Path]:
    files = []
    for task, gold in zip(tasks, golds, strict=True):
        files += _gold_files(task, gold)
    return files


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


def _site(outcomes: list[Outcome], folder: Path, gold_files: list[Path], options: BoardOptions) -> dict[str, bytes]:
    """The site's files, once nothing stands in the way of writing them."""
    tasks = [outcome.board.task for outcome in outcomes]
    secrets = [(outcome.board.task, outcome.split) for outcome in outcomes if not outcome.shown.labels]
    check_destination(folder, "site", tasks, gold_files, secrets)
    boards = [public_board(outcome.board, outcome.shown) for outcome in outcomes]
    files = site_files(boards, title=options.get("title", ""), figures=options.get("figures", False))
    check_replaceable(folder, "site", files)
    return files


def _analysis(outcomes: list[Outcome]) -> dict[str, bytes]:
    """The files of the organisers' private analysis. Of several subtasks, each has a folder."""
    from sharedtask.evaluator.analysis import analyse

    files = {}
    for outcome in outcomes:
        if outcome.standings is None:
            continue
        analysis = analyse(outcome.standings)
        folder = ""
        if len(outcomes) > 1:
            folder = f"{outcome.board.task.name}/"
        for name, sheet in analysis.sheets.items():
            hyphenated = name.replace("_", "-")
            files[f"{folder}analysis-{hyphenated}.csv"] = as_csv(sheet)
        files[f"{folder}analysis.md"] = analysis.render("markdown") + "\n"
    return {name: text.encode(errors="replace") for name, text in files.items()}
