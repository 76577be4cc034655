"""The significance matrix, and the figures behind each of its cells."""

from collections.abc import Iterator, Sequence
from itertools import combinations, groupby
from typing import Any

from sharedtask.core.document import printable
from sharedtask.evaluator.board import BoardData
from sharedtask.evaluator.ranking import merit
from sharedtask.evaluator.reports.tables import span_text
from sharedtask.evaluator.reports.wording import run_names

BETTER, LEVEL, WORSE, ITSELF = 1, 0, -1, 2
NAMED_MATRIX_ROWS = 40
P_DECIMALS = 4


def significance_grid(board: BoardData) -> list[list[int]]:
    """For each row and column: whether the row is significantly BETTER or WORSE, or LEVEL."""
    metric = board.measure
    merits = [merit(metric, row.score) for row in board.rows]
    grid = [[LEVEL] * len(merits) for _ in merits]
    for (a, b), pair in zip(combinations(range(len(merits)), 2), board.pairs, strict=False):
        if pair.significant:
            grid[a][b] = BETTER if merits[a] >= merits[b] else WORSE
            grid[b][a] = -grid[a][b]
    return grid


def matrix_view(board: BoardData) -> dict[str, Any]:
    """An SVG path through the cells where the row is better, and for each row the positions that are level with it."""
    strokes = []
    level = []
    for y, row in enumerate(significance_grid(board)):
        row[y] = ITSELF
        strokes += [f"M{x} {y}.5h{length}" for x, length in _stretches(row, BETTER)]
        level.append([span_text((x + 1, x + length)) for x, length in _stretches(row, LEVEL)])
    return {"named": len(level) <= NAMED_MATRIX_ROWS, "better": "".join(strokes), "level": level}


def _stretches(cells: Sequence[int], value: int) -> Iterator[tuple[int, int]]:
    """Where a row of the grid has this value, as (start, length)."""
    start = 0
    for found, same in groupby(cells):
        length = len(list(same))
        if found == value:
            yield start, length
        start += length


def row_decimals(board: BoardData) -> list[int]:
    """Each row's decimals. A pair is shown with those of its larger score."""
    metric = board.measure
    return [metric.decimals(row.score) for row in board.rows]


def pair_data(board: BoardData) -> dict[str, Any]:
    """What the pair picker needs. To keep the page small, each figure is a whole number of its last decimal."""
    scores = [row.score for row in board.rows]
    decimals = row_decimals(board)
    lows = []
    highs = []
    for (a, b), pair in zip(combinations(range(len(scores)), 2), board.pairs, strict=False):
        larger = a if abs(scores[a]) >= abs(scores[b]) else b
        lows.append(_scaled(pair.interval[0], decimals[larger]))
        highs.append(_scaled(pair.interval[1], decimals[larger]))
    return {
        "names": list(map(printable, run_names(board).values())),
        "scores": scores,
        "lower_is_better": board.measure.lower_is_better,
        "low": lows,
        "high": highs,
        "p": [_scaled(pair.p, P_DECIMALS) for pair in board.pairs],
        "adjusted": [_scaled(pair.p_adjusted, P_DECIMALS) for pair in board.pairs],
        "significant": "".join(str(int(pair.significant)) for pair in board.pairs),
    }


def _scaled(value: float, decimals: int) -> int:
    return round(round(value, decimals) * 10.0**decimals)
