"""Ranking a campaign."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from sharedtask.api.comparing import CompareOptions
from sharedtask.api.definitions import TaskLike, load_task
from sharedtask.api.scoring import split_options
from sharedtask.evaluator.board import Board
from sharedtask.evaluator.population import Population, population_of
from sharedtask.evaluator.ranking import ranking_every_run
from sharedtask.evaluator.reports.document import as_csv
from sharedtask.evaluator.reports.site import write_site
from sharedtask.evaluator.standings import Standings, board_of, read_runs, standings_of
from sharedtask.submissions.campaign.entries import Campaign, Entry
from sharedtask.submissions.campaign.folder import Runs, by_name, collect, named_runs
from sharedtask.submissions.campaign.inbox import Inbox
from sharedtask.submissions.campaign.rules import admit, parse_deadline, phase_of
from sharedtask.submissions.campaign.subtasks import route
from sharedtask.submissions.gold_choice import Chooser
from sharedtask.tasks.errors import refuse
from sharedtask.tasks.files import PathLike, readable
from sharedtask.tasks.folders import write_folder
from sharedtask.tasks.reading.reader import Source
from sharedtask.tasks.task import Task


class BoardOptions(CompareOptions, total=False):
    """`output` is the site's folder, and `analysis` a folder outside it. With several tasks, `gold` is a list."""

    output: PathLike | None
    analysis: PathLike | None
    manifest: Source
    teams: Source
    phase: str | None
    deadline: str | None
    all_runs: bool
    published: bool
    figures: bool
    title: str


def leaderboard(task: TaskLike, runs: PathLike | Runs, **options: Unpack[BoardOptions]) -> Board:
    """Rank a folder or archive of runs, or a list or dict of them. With `output`, also write the site."""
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
    inboxes = {}
    for task, gold in zip(loaded, golds, strict=True):
        split = options.get("split") or _phase_split(task, gold, options)
        inboxes[task.name] = Inbox(Chooser(task, reading, gold, split, labelled=True))

    def is_valid(task: Task, entry: Entry) -> bool:
        return inboxes[task.name].is_valid(entry)

    everything = _campaign(loaded, runs, [*golds, output, analysis], options)
    boards, analyses = [], dict[str, bytes]()
    for task, campaign in zip(loaded, route(everything, loaded, is_valid), strict=True):
        standings, notes = _standings(inboxes[task.name], campaign, settings.unit, options)
        board = board_of(standings, settings, notes)
        boards.append(_with_published(board, standings.population) if options.get("published") else board)
        if analysis:
            analyses |= _analysis_files(standings, f"{task.name}/" if len(loaded) > 1 else "")
    if output:
        write_site(boards, output, title=options.get("title", ""), figures=options.get("figures", False))
    if analysis:
        write_folder(analysis, "analysis", analyses)
    return boards


def _phase_split(task: Task, gold: Source, options: BoardOptions) -> str | None:
    phase = phase_of(task, options.get("phase"))
    return phase.split or None if phase and gold is None else None


def _folders(options: BoardOptions) -> tuple[Path | None, Path | None]:
    output, analysis = (Path(path) if path else None for path in (options.get("output"), options.get("analysis")))
    if output and analysis and analysis.resolve().is_relative_to(output.resolve()):
        raise refuse(
            "the analysis holds gold labels, so it cannot go inside the site", "Choose another folder", usage=True
        )
    return output, analysis


def _campaign(tasks: Sequence[Task], runs: PathLike | Runs, ours: Sequence[object], options: BoardOptions) -> Campaign:
    manifest, teams = options.get("manifest"), options.get("teams")
    if not isinstance(runs, str | os.PathLike):
        if manifest is not None or teams is not None:
            raise refuse("a manifest describes a folder of runs", "Give the folder", usage=True)
        return named_runs(_without_folders(by_name(runs)))
    ignored = [Path(path) for path in [*ours, manifest, teams] if isinstance(path, str | os.PathLike)]
    ignored += [file for task in tasks for file in task.files]
    return collect(Path(runs), manifest, teams, ignored, [task.name for task in tasks])


def _without_folders(runs: Mapping[str, Source]) -> dict[str, Source]:
    """Runs that go by their paths go by their file names, so that no path reaches the site."""
    named = {
        Path(name).name if isinstance(run, str | os.PathLike) and readable(os.fspath(run)) == name else name: run
        for name, run in runs.items()
    }
    if len(named) < len(runs):
        raise refuse("two of the runs have one file name", "Give a dict of names, or their folder", usage=True)
    return named


def _standings(inbox: Inbox, campaign: Campaign, unit: str, options: BoardOptions) -> tuple[Standings, list[str]]:
    task = inbox.chooser.task
    deadline, phase = options.get("deadline"), phase_of(task, options.get("phase"))
    campaign = admit(task, campaign, options.get("phase"), parse_deadline(deadline) if deadline else None)
    split = inbox.split_for(entry for entry in campaign.entries if not entry.reason)
    part, notes = options.get("part"), list(campaign.notes)
    if part is None and task.deciding_part and not task.ended:
        part = "public"
        notes.append(
            "the task has not ended, so this board uses the public part alone; the final one takes --part private"
        )
    limit = None if options.get("all_runs") else (phase and phase.max_runs) or task.ranking.max_runs
    population = population_of(ranking_every_run(task) if options.get("all_runs") else task, split, part, unit)
    runs, excluded = read_runs(campaign, lambda entry: inbox.run(entry, split))
    return standings_of(population, runs, excluded, limit), notes


def _with_published(board: Board, population: Population) -> Board:
    task = board.task
    rows = tuple(row for row in task.published.rows if row.score is not None)
    if not rows:
        raise refuse(f"{task.name} has no published scores by this metric", "Leave out --published")
    if not population.official:
        cause = f"the published board is of the official {task.split} split, and these runs were scored on other gold"
        raise refuse(cause, "Leave out --published, or --gold, --split and --part")
    return replace(board, published=rows)


def _analysis_files(standings: Standings, folder: str) -> dict[str, bytes]:
    from sharedtask.evaluator.analysis import analyse

    analysis = analyse(standings)
    texts = {f"analysis-{name.replace('_', '-')}.csv": as_csv(sheet) for name, sheet in vars(analysis).items()}
    texts["analysis.md"] = analysis.render("markdown") + "\n"
    return {folder + name: text.encode(errors="replace") for name, text in texts.items()}
