"""Ranks by a task's rules, and the place that a score would have had on its published board."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sharedtask.tasks.kinds.classification.metrics import METRICS
from sharedtask.tasks.task import Task

EXACT_DECIMALS = 12
"""Scores that agree this far differ only by floating-point noise."""


def merit(task: Task, score: float, decimals: int | None = None) -> float:
    """A score turned so that higher is better, and rounded for comparison."""
    rounded = round(round(score, EXACT_DECIMALS), EXACT_DECIMALS if decimals is None else decimals)
    return -rounded if METRICS[task.metric].lower_is_better else rounded


def ranks(task: Task, scores: Sequence[float]) -> list[int]:
    """The official ranks of scores that are already in order, best first."""
    merits = [merit(task, score, task.ranking.decimals) for score in scores]
    result: list[int] = []
    for position, value in enumerate(merits):
        if position and value == merits[position - 1] and task.ranking.ties != "ordinal":
            result.append(result[-1])
        else:
            result.append(result[-1] + 1 if position and task.ranking.ties == "dense" else position + 1)
    return result


def ranking_every_run(task: Task) -> Task:
    return replace(task, ranking=replace(task.ranking, run="all", max_runs=None))


def ordinal(number: int) -> str:
    return f"{number}{'th' if 11 <= number % 100 <= 13 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


@dataclass(frozen=True)
class Place:
    """`rank` is None where the score is below all that is known of the board; `of` is None where that is not all."""

    rank: int | None
    of: int | None
    level_with: tuple[str, ...]
    best: float

    def __str__(self) -> str:
        if self.rank is None:
            return f"behind the best published score, {self.best}; the rest of the board is not known"
        level = f", level with {', '.join(self.level_with)}" if self.level_with else ""
        return f"{ordinal(self.rank)} on the published board{f' of {self.of}' if self.of else ''}{level}"


def published_place(task: Task, score: float) -> Place | None:
    """Compared at the board's printed precision. None if the task has no published scores."""
    board = task.published
    rows = [
        (merit(task, row.score, board.decimals), row.score, row.team) for row in board.rows if row.score is not None
    ]
    if not rows:
        return None
    ours = merit(task, score, board.decimals)
    better = [theirs for theirs, _, _ in rows if theirs > ours]
    rank = 1 + len(set(better) if task.ranking.ties == "dense" else better)
    known = board.complete or len(better) < len(rows)
    level = tuple(dict.fromkeys(team for theirs, _, team in rows if theirs == ours))
    return Place(rank if known else None, len(rows) if board.complete else None, level, max(rows)[1])
