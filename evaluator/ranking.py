"""Ranks by a task's rules, and the place that a score would have had on its published board."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sharedtask.evaluator.population import Population
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.kinds.statistics import Metric
from sharedtask.tasks.task import Task

EXACT_DIGITS = 12
"""Scores that agree this far differ only by floating-point noise."""
SUFFIXES = {1: "st", 2: "nd", 3: "rd"}


def merit(metric: Metric, score: float, decimals: int | None = None) -> float:
    """A score turned so that higher is better, and rounded for comparison."""
    size = max(abs(score), metric.own_scale)
    if size:
        score = round(score, EXACT_DIGITS - math.ceil(math.log10(size)))
    if decimals is not None:
        score = round(score, decimals)
    return -score if metric.lower_is_better else score


def standing_of(task: Task, metric: Metric, score: float) -> float:
    """A key that puts better scores first. Where time breaks ties, scores that round alike are level."""
    decimals = task.ranking.decimals if task.ranking.ties == "ordinal" else None
    return -merit(metric, score, decimals)


def ranks(task: Task, scores: Sequence[float]) -> list[int]:
    """The official ranks of scores that are already in order, best first."""
    metric = kind_of(task).metric
    rules = task.ranking
    result = []
    rank = 0
    previous = None
    for position, score in enumerate(scores, 1):
        value = merit(metric, score, rules.decimals)
        shares_a_rank = value == previous and rules.ties != "ordinal"
        if not shares_a_rank:
            rank = rank + 1 if rules.ties == "dense" else position
        result.append(rank)
        previous = value
    return result


def ranking_every_run(task: Task) -> Task:
    """The task with no rule on which runs count, or on how many."""
    return replace(task, ranking=replace(task.ranking, run="all", max_runs=None))


def ordinal(number: int) -> str:
    """Such as 1st, 12th or 22nd."""
    if 11 <= number % 100 <= 13:
        return f"{number}th"
    return f"{number}{SUFFIXES.get(number % 10, 'th')}"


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
        text = f"{ordinal(self.rank)} on the published board"
        if self.of:
            text += f" of {self.of}"
        if self.level_with:
            text += f", level with {', '.join(self.level_with)}"
        return text


def place_on_published_board(population: Population, score: float) -> Place | None:
    """None unless the score is on the very items of that board."""
    if not population.official:
        return None
    return published_place(population.task, score)


def published_place(task: Task, score: float) -> Place | None:
    """Compared at the board's printed precision. None if the task has no published scores."""
    board = task.published
    metric = kind_of(task).metric
    rows = [
        (merit(metric, row.score, board.decimals), row.score, row.team) for row in board.rows if row.score is not None
    ]
    if not rows:
        return None
    ours = merit(metric, score, board.decimals)
    better = [theirs for theirs, _, _ in rows if theirs > ours]
    level = tuple(dict.fromkeys(team for theirs, _, team in rows if theirs == ours))
    _, best, _ = max(rows)
    places_ahead = len(set(better)) if task.ranking.ties == "dense" else len(better)
    if board.complete:
        return Place(1 + places_ahead, len(rows), level, best)
    if len(better) < len(rows):
        return Place(1 + places_ahead, None, level, best)
    return Place(None, None, level, best)
