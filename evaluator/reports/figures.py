"""Figures for a paper, as PDF and PNG."""

from typing import Any, NamedTuple

from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from sharedtask.core.document import printable
from sharedtask.evaluator.board import BoardData, BoardRow
from sharedtask.evaluator.reports.drawing import drawing, figure_bytes
from sharedtask.evaluator.reports.matrix import BETTER, WORSE, significance_grid
from sharedtask.evaluator.reports.wording import run_names

BLUE, ORANGE, GREY, PALE = "#0072b2", "#e69f00", "#6b7280", "#eceef1"
NAMED_ROWS = 60
NUMBERED_TICKS = 10
LONGEST_NAME = 40
LEGEND: dict[str, Any] = {
    "loc": "lower center",
    "bbox_to_anchor": (0.5, 1),
    "ncols": 3,
    "frameon": False,
    "fontsize": 7,
}


class _Style(NamedTuple):
    label: str
    colour: str
    fill: str
    marker: str


LEADING = _Style("not significantly worse than the leader", BLUE, BLUE, "o")
OTHER = _Style("other runs", GREY, "white", "o")
BASELINE = _Style("baseline", ORANGE, ORANGE, "s")


def figure_files(board: BoardData) -> dict[str, bytes]:
    """Each figure's content, by its file's name."""
    files: dict[str, bytes] = {}
    with drawing():
        figures = {"ranking": _ranking(board)}
        if board.pairs:
            figures["significance"] = _significance(board)
        for name, figure in figures.items():
            files |= {name + suffix: figure_bytes(figure, suffix) for suffix in (".pdf", ".png")}
    return files


def _ticks(board: BoardData) -> tuple[list[int], list[str]]:
    """Where the rows are labelled, and how: by name, or on a long board by some of their positions."""
    places = list(range(len(board.rows)))
    if len(places) > NAMED_ROWS:
        places = places[:: len(places) // NUMBERED_TICKS]
        return places, [str(place + 1) for place in places]
    names = run_names(board)
    return places, [f"{row.rank}. {printable(names[row.file])[:LONGEST_NAME]}" for row in board.rows]


def _style_of(row: BoardRow) -> _Style:
    if row.status:
        return BASELINE
    return LEADING if row.level_with_leader else OTHER


def _ranking(board: BoardData) -> Figure:
    figure = Figure(figsize=(4.5, 0.8 + 0.19 * min(len(board.rows), NAMED_ROWS)))
    axes = figure.subplots()
    for style in (LEADING, OTHER, BASELINE):
        rows = {place: row for place, row in enumerate(board.rows) if _style_of(row) is style}
        if not rows:
            continue
        scores = [row.score for row in rows.values()]
        intervals = [row.interval or (row.score, row.score) for row in rows.values()]
        lows, highs = zip(*intervals, strict=True)
        axes.hlines(list(rows), lows, highs, color=style.colour, linewidth=1)
        axes.plot(scores, list(rows), style.marker, color=style.colour, mfc=style.fill, ms=4, label=style.label)
    title = board.measure.title
    if board.rows[0].interval:
        title += ", with 95% interval"
    axes.set_yticks(*_ticks(board))
    axes.set(ylim=(len(board.rows) - 0.4, -0.6), xlabel=title)
    axes.grid(axis="x", color=PALE)
    axes.spines[["top", "right"]].set_visible(False)
    if board.pairs:
        axes.legend(**LEGEND)
    return figure


def _significance(board: BoardData) -> Figure:
    side = 1.5 + 0.16 * min(len(board.rows), NAMED_ROWS)
    figure = Figure(figsize=(side, side))
    axes = figure.subplots()
    colours = ListedColormap([ORANGE, PALE, BLUE])
    axes.imshow(significance_grid(board), cmap=colours, vmin=WORSE, vmax=BETTER, interpolation="none")
    axes.set_yticks(*_ticks(board))
    axes.set_xticks(*_ticks(board), rotation=90)
    keys = {"row is better": BLUE, "no significant difference": PALE, "row is worse": ORANGE}
    axes.legend(handles=[Patch(color=colour, label=label) for label, colour in keys.items()], **LEGEND)
    return figure
