"""The leaderboard's one self-contained HTML page."""

import base64
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import jinja2

from sharedtask.core.document import printable
from sharedtask.evaluator.board import Board, BoardRow
from sharedtask.evaluator.ranking import merit
from sharedtask.evaluator.reports import boards, results, wording
from sharedtask.tasks.kinds.classification.metrics import METRICS
from sharedtask.tasks.task import PublishedRow

# What keeps a page of 300 runs under 3 MB whatever the number of labels; results.json always has every figure.
HEAT_CELLS = 9_000
CONFUSION_CELLS = 40_000
NAMED_MATRIX_ROWS = 40


@dataclass(frozen=True)
class Axis:
    """The scale on which all the intervals are drawn."""

    low: float
    high: float
    step: float

    def at(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low), 1)

    @property
    def ticks(self) -> list[float]:
        return [round(self.low + n * self.step, 6) for n in range(round((self.high - self.low) / self.step) + 1)]


def axis_of(values: Sequence[float]) -> Axis:
    low, high = min(values), max(values)
    step = next(s for s in (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1) if (high - low) / s <= 5)
    low, high = math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step
    return Axis(low if high > low else high - step, high, step)


def significance_grid(board: Board) -> list[list[int]]:
    """For each row and column: 1 if the row is significantly better, -1 if worse, else 0."""
    size = len(board.rows)
    merits = [merit(board.task, row.score) for row in board.rows]
    grid, pairs = [[0] * size for _ in range(size)], iter(board.pairs)
    for a in range(size):
        for b, pair in zip(range(a + 1, size), pairs, strict=False):
            if pair.significant:
                grid[a][b] = 1 if merits[a] >= merits[b] else -1
                grid[b][a] = -grid[a][b]
    return grid


def _stretches(cells: Sequence[int], value: int) -> Iterator[tuple[int, int]]:
    """Where a row of the grid has this value, as (start, length)."""
    start = 0
    for found, same in groupby(cells):
        length = sum(1 for _ in same)
        if found == value:
            yield start, length
        start += length


def _matrix(board: Board) -> dict[str, Any]:
    grid = significance_grid(board)
    return {
        "named": len(grid) <= NAMED_MATRIX_ROWS,
        "better": "".join(f"M{x} {y}.5h{n}" for y, row in enumerate(grid) for x, n in _stretches(row, 1)),
        "level": [
            [boards.span_text((x + 1, x + n)) for x, n in _stretches([*row[:y], 2, *row[y + 1 :]], 0)]
            for y, row in enumerate(grid)
        ],
    }


def _pair_data(board: Board) -> dict[str, Any]:
    """What the pair picker needs, as whole ten-thousandths."""

    def scaled(values: Iterator[float]) -> list[int]:
        return [round(round(value, 4) * 10_000) for value in values]

    return {
        "names": list(map(printable, wording.run_names(board).values())),
        "scores": [row.score for row in board.rows],
        "lower_is_better": METRICS[board.metric].lower_is_better,
        "low": scaled(pair.interval[0] for pair in board.pairs),
        "high": scaled(pair.interval[1] for pair in board.pairs),
        "p": scaled(pair.p for pair in board.pairs),
        "adjusted": scaled(pair.p_adjusted for pair in board.pairs),
        "significant": "".join(str(int(pair.significant)) for pair in board.pairs),
    }


def _view(board: Board, downloads: Mapping[str, bytes]) -> dict[str, Any]:
    if not board.rows:
        return {"board": board}
    runs = [*board.rows, *board.superseded]
    labelled = next((row for row in runs if row.per_label), runs[0])  # A run of scores alone has no labels.
    support = {label: counts["support"] for label, counts in labelled.per_label.items()}
    commonest = set(sorted(support, key=lambda label: -support[label])[: HEAT_CELLS // len(board.rows)])
    if not any(row.per_label for row in board.rows):
        commonest = set()
    cells = len(support) * (len(support) if labelled.confusion else 5)
    whole = len(support) <= results.MATRIX_LABELS and cells * len(runs) <= CONFUSION_CELLS
    shown: list[BoardRow | PublishedRow] = boards.with_published(board, runs)
    return {
        "board": board,
        "metric": METRICS[board.metric],
        "names": wording.run_names(board),
        "runs": runs,
        "number": {row.file: n for n, row in enumerate(runs)},
        "shown": shown,
        "secondary": {name: METRICS[name] for name in boards.secondary_names(board)},
        "axis": axis_of([end for row in shown for end in getattr(row, "interval", None) or [row.score or 0.0]]),
        "heat": {label: number for label, number in support.items() if label in commonest},
        "confusion": lambda row: results.confusion_sheet(row, board.items, whole=whole),
        "matrix": _matrix(board) if board.pairs else None,
        "pair_data": _pair_data(board),
        "downloads": {name: base64.b64encode(content).decode() for name, content in downloads.items()},
    }


def render_page(boards_and_downloads: Sequence[tuple[Board, Mapping[str, bytes]]], title: str) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["printable"] = printable
    environment.tests["published"] = lambda row: isinstance(row, PublishedRow)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.globals.update(boards=boards, results=results, wording=wording)
    views = [_view(board, downloads) for board, downloads in boards_and_downloads]
    return environment.get_template("page.html").render(title=title, views=views)
