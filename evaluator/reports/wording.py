"""What a board says in sentences."""

from collections import Counter
from typing import TYPE_CHECKING

from sharedtask.core.document import printable
from sharedtask.core.errors import count
from sharedtask.core.version import VERSION
from sharedtask.evaluator.ranking import merit
from sharedtask.evaluator.settings import CORRECTIONS, TESTS
from sharedtask.tasks.kinds.classification.metrics import METRICS, skips_labels

if TYPE_CHECKING:
    from sharedtask.evaluator.board import Board, Pair

RUN_RULES = {
    "best": "Each team's best run counts",
    "last": "Each team's last run counts",
    "chosen": "Each team's chosen run counts",
    "all": "Every run is ranked",
}
TIE_RULES = {
    "competition": "equal scores share a rank (1, 2, 2, 4)",
    "dense": "equal scores share a rank, with no gaps (1, 2, 2, 3)",
    "ordinal": "equal scores are ordered by time of submission, then by file name",
}


def run_names(board: "Board") -> dict[str, str]:
    """What to call each row's file: by its team, with the file added where the team has several rows."""
    teams = Counter(row.team for row in board.rows)
    return {
        row.file: row.team if teams[row.team] == 1 else f"{row.team} ({row.file.removeprefix(row.team + '/')})"
        for row in board.rows
    }


def p_text(p: float) -> str:
    return f"{p:.4f}" if p >= 0.00005 else "<0.0001"


def headline(board: "Board", *, isolate: bool = False) -> str:
    """What the data supports. `isolate` keeps right-to-left names from reordering the words around them."""
    if not board.rows:
        return board.why_empty
    names = {file: f"\u2068{printable(name)}\u2069" if isolate else name for file, name in run_names(board).items()}
    leader, *others = board.rows
    if board.published:
        names[leader.file] = f"Published rows aside, {names[leader.file]}"
    score = f"{METRICS[board.metric].title} {leader.score:.4f}"
    if not others:
        return f"{names[leader.file]} is the only run, with {score}."
    if any(merit(board.task, row.score) > merit(board.task, leader.score) for row in others):
        return f"{names[leader.file]} ranks first with {score}, as the earliest of the runs that round to its score."
    if not board.pairs:
        return f"{names[leader.file]} has the best score, {score}. No differences were tested."
    level = [names[row.file] for row in others if row.level_with_leader]
    real = sum(pair.significant for pair in board.pairs)
    overall = f" Of {len(board.pairs):,} pairs, {real:,} {'differs' if real == 1 else 'differ'} significantly." * (
        len(others) > 1
    )
    if not level:
        rest = "every other run" if len(others) > 1 else names[others[0].file]
        return f"{names[leader.file]} leads with {score}, and is significantly better than {rest}.{overall}"
    best = "shares the best score" if others[0].rank == leader.rank else "has the best score"
    rivals = " or ".join(level) if len(level) <= 3 else f"{len(level)} of the other {len(others)} runs"
    return f"{names[leader.file]} {best}, {score}, but this test set cannot tell it from {rivals}.{overall}"


def verdict(board: "Board", pair: "Pair", names: dict[str, str]) -> str:
    better, worse = (names[file] for file in board.better_first(pair))
    if pair.significant:
        return f"{better} is significantly better than {worse}."
    return f"This test set cannot tell {better} from {worse}."


def methods(board: "Board") -> str:
    """A paragraph for the overview paper."""
    task, settings = board.task, board.settings
    scope = f"the {board.items:,} items of the {f'{board.part} part of the ' if board.part else ''}evaluation set"
    rounded = f", rounded to {task.ranking.decimals} decimals" if task.ranking.decimals is not None else ""
    over = f"the task's fixed set of {count(len(task.labels), 'label')}"
    if skips_labels(task, task.metric):
        over = f"the labels {', '.join(task.scored_labels)}, with the others still counting as errors"
    sentences = [
        f"Runs are ranked by {METRICS[task.metric].title}{rounded}, on {scope}, over {over}; "
        "a ratio with a zero denominator counts as 0.",
        f"{RUN_RULES[task.ranking.run]}, and {TIE_RULES[task.ranking.ties]}.",
    ]
    units = "items" if board.unit == "item" else f"whole {board.unit}s (there are {board.units:,})"
    draws = f"{settings.resamples:,} resamples, seed {settings.seed}"
    if board.rows[0].interval:
        jackknife = f"jackknife intervals over {units}, widened for classes with few items"
        percentile = f"percentile bootstrap intervals over {units} ({draws})"
        sentences.append(f"Intervals are 95% {jackknife if settings.interval == 'jackknife' else percentile}.")
    if board.pairs:
        resampled = f" over {units} ({draws})" * (settings.test != "mcnemar")
        adjusted = f"p-values were adjusted by {CORRECTIONS[settings.correction]} to hold the family-wise error rate at"
        level = "unadjusted p-values were compared with" if settings.correction == "none" else adjusted
        pairs = count(len(board.pairs), "pair")
        sentences += [
            f"We compared {pairs} of runs by the two-sided {TESTS[settings.test]}{resampled},",
            f"and {level} {settings.alpha}.",
            "A run's rank interval reaches from one more than the number of significantly better runs to the number "
            "of runs less those significantly worse.",
        ]
    return " ".join([*sentences, f"All figures were computed with sharedtask {VERSION}."])
