"""What a board says in sentences."""

from collections import Counter

from sharedtask.core.document import printable
from sharedtask.core.errors import count
from sharedtask.evaluator.board import BoardData, Pair
from sharedtask.evaluator.ranking import merit
from sharedtask.evaluator.reports.results import scope_text
from sharedtask.tasks.kinds.statistics import Metric

RIVALS_NAMED = 3
SMALLEST_P_SHOWN = 0.00005


def run_names(board: BoardData) -> dict[str, str]:
    """What to call each row's file: by its team, with the file added where the team has several rows."""
    rows_of_team = Counter(row.team for row in board.rows)
    names = {}
    for row in board.rows:
        names[row.file] = row.team
        if rows_of_team[row.team] > 1:
            names[row.file] += f" ({row.file.removeprefix(row.team + '/')})"
    return names


def with_status(name: str, status: str) -> str:
    """A name in a table, marked if it is that of a baseline or of a run that takes no rank."""
    if status:
        return f"{name} [{status}]"
    return name


def scope_of(board: BoardData) -> str:
    """Which items, or which tasks, the board is of."""
    if board.averaging is None:
        return scope_text(board.split, board.part, board.items)
    scope = f"over {count(len(board.averaging.overall.tasks), 'task')}"
    if board.part:
        scope += f", {board.part} part"
    return scope


def scope_with_units(board: BoardData) -> str:
    """The same, with the groups that the items fall into, unless each is one item."""
    if board.unit == "item" or board.units == board.items:
        return scope_of(board)
    return f"{scope_of(board)} in {count(board.units, board.unit)}"


def p_text(p: float) -> str:
    """A p-value, which is never shown as 0."""
    if p < SMALLEST_P_SHOWN:
        return "<0.0001"
    return f"{p:.4f}"


def headline(board: BoardData, *, isolate: bool = False) -> str:
    """What the data supports. `isolate` keeps right-to-left names from reordering the words around them."""
    if not board.rows:
        return board.why_empty
    names = run_names(board)
    if isolate:
        names = {file: f"\u2068{printable(name)}\u2069" for file, name in names.items()}
    leader, *others = board.rows
    subject = names[leader.file]
    if board.published:
        subject = f"Published rows aside, {subject}"
    metric = board.measure
    score = f"{metric.title} {metric.text(leader.score)}"
    if not others:
        return f"{subject} is the only run, with {score}."
    if any(merit(metric, row.score) > merit(metric, leader.score) for row in others):
        return f"{subject} ranks first with {score}, as the earliest of the runs that round to its score."
    if not board.pairs:
        return f"{subject} has the best score, {score}. No differences were tested."
    sentence = f"{subject} {_lead(board, names, score)}."
    if len(others) == 1:
        return sentence
    real = sum(pair.significant for pair in board.pairs)
    verb = "differs" if real == 1 else "differ"
    return f"{sentence} Of {len(board.pairs):,} pairs, {real:,} {verb} significantly."


def _lead(board: BoardData, names: dict[str, str], score: str) -> str:
    """How the leader stands to the others."""
    leader, *others = board.rows
    level = [names[row.file] for row in others if row.level_with_leader]
    if not level:
        rest = "every other run" if len(others) > 1 else names[others[0].file]
        return f"leads with {score}, and is significantly better than {rest}"
    verb = "shares" if others[0].rank == leader.rank else "has"
    rivals = " or ".join(level)
    if len(level) > RIVALS_NAMED:
        rivals = f"{len(level)} of the other {len(others)} runs"
    return f"{verb} the best score, {score}, but this test set cannot tell it from {rivals}"


def better_first(metric: Metric, pair: Pair) -> tuple[str, str]:
    """The pair's files. `b` is the better where time broke a tie of rounded scores."""
    if merit(metric, pair.difference) < 0:
        return pair.b, pair.a
    return pair.a, pair.b


def verdict(metric: Metric, pair: Pair, names: dict[str, str]) -> str:
    """What the test of a pair shows."""
    better, worse = better_first(metric, pair)
    if pair.significant:
        return f"{names[better]} is significantly better than {names[worse]}."
    return f"This test set cannot tell {names[better]} from {names[worse]}."
