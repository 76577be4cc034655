"""Writing what `leaderboard` was asked for: the site, the paper's tables, and the organisers' analysis."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from sharedtask.api.board_options import BoardOptions
from sharedtask.core.document import as_csv
from sharedtask.core.errors import refuse
from sharedtask.core.folders import check_replaceable, write_folder
from sharedtask.core.wording import option
from sharedtask.evaluator.board import BoardData
from sharedtask.evaluator.contest import Outcome
from sharedtask.evaluator.publishing import public_board
from sharedtask.evaluator.reports.site import site_files
from sharedtask.evaluator.secrecy import FINAL, SCORES
from sharedtask.organising.destinations import check_destination, check_private_destination
from sharedtask.tasks.competition import Competition
from sharedtask.tasks.data.local import local_split
from sharedtask.tasks.split import Split
lazy from sharedtask.evaluator.analysis import analyse
lazy from sharedtask.evaluator.reports.paper import paper_files


class Results(NamedTuple):
    """The boards of one call. There is no `competition` where tasks were given one by one."""

    competition: Competition | None
    overall: list[BoardData]
    outcomes: list[Outcome]

    @property
    def title(self) -> str:
        if self.competition is None:
            return ""
        return self.competition.title or self.competition.name

    @property
    def public_boards(self) -> list[BoardData]:
        """The overall boards, then the tasks', as the public may see them."""
        boards = [public_board(board, FINAL if board.final else SCORES) for board in self.overall]
        boards += [public_board(outcome.board, outcome.shown) for outcome in self.outcomes]
        return list(map(self._with_its_own_title, boards))

    def _with_its_own_title(self, board: BoardData) -> BoardData:
        """A title that a task has from its competition does not tell it from the others."""
        if self.competition and board.task.title == self.competition.title:
            return replace(board, task=replace(board.task, title=""))
        return board


def output_folders(options: BoardOptions) -> list[Path]:
    """Every folder that is to be written."""
    return [Path(folder) for folder in (options.get("output"), options.get("paper"), options.get("analysis")) if folder]


def check_folders(options: BoardOptions) -> None:
    """The analysis must never be published."""
    analysis = options.get("analysis")
    if not analysis:
        return
    for what, public in [("site", options.get("output")), ("paper", options.get("paper"))]:
        if public and Path(analysis).resolve().is_relative_to(Path(public).resolve()):
            cause = f"the analysis holds gold labels, so it cannot go inside the {what}"
            raise refuse(cause, "Choose another folder", code="gold-in-public-folder", usage=True)
    check_private_destination(Path(analysis), "analysis")


def write_outputs(results: Results, gold_files: Sequence[Path], options: BoardOptions) -> None:
    """All are built first, so that one that is refused leaves none of the others behind."""
    builds = []
    if analysis := options.get("analysis"):
        builds.append((Path(analysis), "analysis", _analysis(results.outcomes)))
    if paper := options.get("paper"):
        builds.append((Path(paper), "paper", _paper(results, options)))
    if site := options.get("output"):
        builds.append((Path(site), "site", _site(results, Path(site), gold_files, options)))
    for folder, kind, files in builds:
        check_replaceable(folder, kind, files)
    for folder, kind, files in builds:
        write_folder(folder, kind, files)


def _site(results: Results, folder: Path, gold_files: Sequence[Path], options: BoardOptions) -> dict[str, bytes]:
    tasks = [outcome.board.task for outcome in results.outcomes]
    secrets = [(outcome.board.task, outcome.split) for outcome in results.outcomes if not outcome.shown.labels]
    check_destination(folder, "site", tasks, gold_files, secrets)
    title = options.get("title") or results.title
    figures = options.get("figures", False)
    return site_files(results.public_boards, title=title, figures=figures, of_a_competition=bool(results.competition))


def _paper(results: Results, options: BoardOptions) -> dict[str, bytes]:
    boards = results.public_boards
    if any(board.rows and not board.final for board in boards):
        cause = "the paper has label counts and confusions, which would give the gold away before the end"
        raise refuse(cause, "Add " + option("final", True), code="paper-not-final", usage=True)
    splits = {outcome.board.task.name: _labelled_splits(outcome) for outcome in results.outcomes}
    title = options.get("title") or results.title or boards[0].task.title or "Results"
    return paper_files(title, boards, splits)


def _labelled_splits(outcome: Outcome) -> list[Split]:
    """The task's splits that are here, in the order in which teams got them. A given gold stands for its own."""
    task = outcome.board.task
    scored = outcome.split
    splits = []
    for name in sorted(task.splits, key=lambda name: (name != "train", name == task.split)):
        is_replaced = name == scored.name or (scored.given and name == task.split)
        if not is_replaced and (split := local_split(task, name)):
            splits.append(split)
    if scored.given:
        scored = replace(scored, name=task.split)
    return [split for split in [*splits, scored] if split.labels is not None]


def _analysis(outcomes: list[Outcome]) -> dict[str, bytes]:
    """The files of the organisers' private analysis. Of several subtasks, each has a folder."""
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
