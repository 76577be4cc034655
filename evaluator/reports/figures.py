"""Figures for a paper, as PDF and PNG."""

from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from sharedtask.core.document import printable
from sharedtask.evaluator.board import Board
from sharedtask.evaluator.reports.drawing import drawing, figure_bytes
from sharedtask.evaluator.reports.page import significance_grid
from sharedtask.evaluator.reports.wording import run_names
from sharedtask.tasks.kinds.classification.metrics import METRICS

BLUE, ORANGE, GREY, PALE = "#0072b2", "#e69f00", "#6b7280", "#eceef1"
NAMED_ROWS = 60


def figure_files(board: Board) -> dict[str, bytes]:
    with drawing():
        figures = {"ranking": _ranking(board)} | ({"significance": _significance(board)} if board.pairs else {})
        return {
            name + kind: figure_bytes(figure, kind) for name, figure in figures.items() for kind in (".pdf", ".png")
        }


def _labels(board: Board) -> tuple[list[int], list[str]]:
    positions = list(range(len(board.rows)))
    if len(positions) > NAMED_ROWS:
        return positions[:: len(positions) // 10], [str(n + 1) for n in positions[:: len(positions) // 10]]
    names = run_names(board)
    return positions, [f"{row.rank}. {printable(names[row.file])[:40]}" for row in board.rows]


def _ranking(board: Board) -> Figure:
    figure = Figure(figsize=(4.5, 0.8 + 0.19 * min(len(board.rows), NAMED_ROWS)))
    axes = figure.subplots()
    kinds = {
        "not significantly worse than the leader": (BLUE, "o"),
        "other runs": (GREY, "o"),
        "baseline": (ORANGE, "s"),
    }
    for kind, (label, (colour, marker)) in enumerate(kinds.items()):
        rows = [
            (n, row)
            for n, row in enumerate(board.rows)
            if kind == (2 if row.status else int(not row.level_with_leader))
        ]
        if rows:
            lows, highs = zip(*(row.interval or (row.score, row.score) for _, row in rows), strict=True)
            axes.hlines([n for n, _ in rows], lows, highs, color=colour, linewidth=1)
            face = "white" if kind == 1 else colour
            axes.plot(
                [row.score for _, row in rows], [n for n, _ in rows], marker, color=colour, mfc=face, ms=4, label=label
            )
    axes.set_yticks(*_labels(board))
    axes.set(
        ylim=(len(board.rows) - 0.4, -0.6),
        xlabel=METRICS[board.metric].title + ", with 95% interval" * bool(board.rows[0].interval),
    )
    axes.grid(axis="x", color=PALE)
    axes.spines[["top", "right"]].set_visible(False)
    if board.pairs:
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False, fontsize=7)
    return figure


def _significance(board: Board) -> Figure:
    side = 1.5 + 0.16 * min(len(board.rows), NAMED_ROWS)
    figure = Figure(figsize=(side, side))
    axes = figure.subplots()
    axes.imshow(
        significance_grid(board), cmap=ListedColormap([ORANGE, PALE, BLUE]), vmin=-1, vmax=1, interpolation="none"
    )
    axes.set_yticks(*_labels(board))
    axes.set_xticks(*_labels(board), rotation=90)
    keys = {"row is better": BLUE, "no significant difference": PALE, "row is worse": ORANGE}
    handles = [Patch(color=colour, label=label) for label, colour in keys.items()]
    axes.legend(handles=handles, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False, fontsize=7)
    return figure
