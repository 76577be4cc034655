"""The leaderboard's one self-contained HTML page."""

import base64
from collections.abc import Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import jinja2

from sharedtask.core.document import printable
from sharedtask.core.figures import figure
from sharedtask.evaluator.board import BoardData, BoardRow
from sharedtask.evaluator.reports import methods, results, tables, wording
from sharedtask.evaluator.reports.axis import axis_of
from sharedtask.evaluator.reports.matrix import matrix_view, pair_data, row_decimals
from sharedtask.evaluator.reports.summary import team_lines
from sharedtask.tasks.task import PublishedRow

# What keeps a page of 300 runs under 3 MB whatever the number of labels; results.json always has every figure.
HEAT_CELLS = 9_000
CONFUSION_CELLS = 40_000
CELLS_OF_A_LABEL = 5
TEMPLATES = Path(__file__).parent / "templates"


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(printable=printable, figure=figure)
    environment.tests["published"] = lambda row: isinstance(row, PublishedRow)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.globals.update(tables=tables, results=results, wording=wording, methods=methods)
    return environment


def render_page(
    boards_and_downloads: Sequence[tuple[BoardData, Mapping[str, bytes]]], title: str, *, of_a_competition: bool
) -> str:
    """The page for these boards, each with the files that it offers. A competition's opens with its teams by tasks."""
    views = [_view(board, downloads) for board, downloads in boards_and_downloads]
    lines = team_lines([board for board, _ in boards_and_downloads]) if of_a_competition else []
    has_folders = of_a_competition or len(views) > 1
    links = [f"#b{number}" for number in range(1, len(views) + 1)]
    page = _environment().get_template("page.html")
    return page.render(title=title, views=views, lines=lines, links=links, has_folders=has_folders)


def render_board(board: BoardData, downloads: Mapping[str, bytes], results_link: str, *, waiting: str = "") -> str:
    """One board, for another page to hold. While its tests are `waiting`, those words stand for the verdict."""
    macros: Any = _environment().get_template("board.html").module
    return str(macros.whole_board(_view(board, downloads), "b1", results_link, False, waiting))


def render_summary(boards: Sequence[BoardData], links: Sequence[str]) -> str:
    """The table of teams by tasks, for another page to hold. It is empty if nobody is ranked."""
    lines = team_lines(boards)
    if not lines:
        return ""
    macros: Any = _environment().get_template("summary.html").module
    return str(macros.summary([{"board": board} for board in boards], lines, links))


def _view(board: BoardData, downloads: Mapping[str, bytes]) -> dict[str, Any]:
    """All that the templates show of one board."""
    if not board.rows:
        return {"board": board}
    kind = board.kind
    runs = [*board.rows, *board.unranked, *board.superseded]
    shown = tables.with_published(board, runs)
    matrix = matrix_view(board) if board.pairs else None
    return {
        "board": board,
        "metric": board.measure,
        "names": wording.run_names(board),
        "runs": runs,
        "number": {row.file: number for number, row in enumerate(runs)},
        "shown": shown,
        "secondary": {name: kind.plain_metric(name) for name in tables.secondary_names(board)},
        "axis": axis_of(board.measure, _drawn_values(shown)),
        "heat": _heat_labels(board),
        "confusion": partial(results.confusion_sheet, items=board.items, whole=_has_room_for_confusions(runs)),
        "matrix": matrix,
        "pair_data": pair_data(board),
        "decimals": row_decimals(board),
        "downloads": {name: base64.b64encode(content).decode() for name, content in downloads.items()},
    }


def _drawn_values(rows: Sequence[tables.AnyRow]) -> list[float]:
    values: list[float] = []
    for row in rows:
        if isinstance(row, BoardRow) and row.interval:
            values += row.interval
        if row.score is not None:
            values.append(row.score)
    return values


def _with_labels(rows: Sequence[BoardRow]) -> BoardRow | None:
    """The first row that has figures for each label. A run of scores alone has none."""
    return next((row for row in rows if row.per_label), None)


def _heat_labels(board: BoardData) -> dict[str, float]:
    """The number of gold items of each label that the heat map has room for, in the task's order."""
    row = _with_labels(board.rows)
    if row is None:
        return {}
    support = {label: counts["support"] for label, counts in row.per_label.items()}
    return {label: support[label] for label in results.commonest(support, HEAT_CELLS // len(board.rows))}


def _has_room_for_confusions(runs: Sequence[BoardRow]) -> bool:
    row = _with_labels(runs)
    if row is None:
        return True
    labels = len(row.per_label)
    width = labels if row.confusion else CELLS_OF_A_LABEL
    return labels <= results.MATRIX_LABELS and labels * width * len(runs) <= CONFUSION_CELLS
