"""A board's methods paragraph, for the overview paper."""

from sharedtask.core.errors import count, plural
from sharedtask.core.version import VERSION
from sharedtask.evaluator.board import Averaging, BoardData
from sharedtask.evaluator.settings import CORRECTIONS, TESTS
from sharedtask.tasks.kinds.measuring import Measuring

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
MISSING_RULES = {"unranked": "is not ranked", "zero": "gets 0 for it"}
RANK_INTERVAL = (
    "A run's rank interval reaches from one more than the number of significantly better runs to the number "
    "of runs less those significantly worse."
)


def methods(board: BoardData) -> str:
    """A paragraph for the overview paper."""
    rules = board.task.ranking
    if board.averaging:
        sentences = [*_mean_method(board, board.averaging), f"{TIE_RULES[rules.ties].capitalize()}."]
    else:
        sentences = [_ranking_method(board), *_scoring_rules(board)]
        sentences += [f"{RUN_RULES[rules.run]}, and {TIE_RULES[rules.ties]}.", *_rules_for_runs(board)]
    if board.rows[0].interval:
        sentences.append(_interval_method(board))
    if board.pairs:
        sentences += [_test_method(board), RANK_INTERVAL]
    sentences.append(f"All figures were computed with sharedtask {VERSION}.")
    return " ".join(sentences)


def _ranking_method(board: BoardData) -> str:
    measure = board.measure.title
    if board.task.ranking.decimals is not None:
        measure += f", rounded to {board.task.ranking.decimals} decimals"
    scope = "evaluation set"
    if board.part:
        scope = f"{board.part} part of the evaluation set"
    return f"Runs are ranked by {measure}, on the {board.items:,} items of the {scope}{board.kind.method}."


def _scoring_rules(board: BoardData) -> list[str]:
    task = board.task
    sentences = []
    if task.mean_over:
        sentences.append(f"It is computed for each {task.mean_over} apart, and the score is the unweighted mean.")
    if rule := task.only_where:
        sentences.append(
            f"Runs cover every item, and only those whose gold label in {rule.task} is {rule.label} are scored."
        )
    if withdrawn := board.conditions.get("exclude"):
        sentences.append(f"The scores exclude {count(int(withdrawn), 'withdrawn item')}.")
    return sentences


def _rules_for_runs(board: BoardData) -> list[str]:
    sentences = []
    if board.task.ranking.keep == "last":
        sentences.append("Of a team that sent more runs than the limit, the last ones count.")
    if board.unranked:
        sentences.append("Late runs are shown, and take no rank and no part in the tests.")
    return sentences


def _mean_method(board: BoardData, averaging: Averaging) -> list[str]:
    overall = averaging.overall
    mean = f"Teams are ranked by the unweighted mean of their unrounded official scores on {', '.join(overall.tasks)}"
    if board.task.ranking.decimals is not None:
        mean += f", rounded to {board.task.ranking.decimals} decimals"
    if board.part:
        mean += f", on the {board.part} part"
    sentences = [f"{mean}.", f"A team that skipped a task {MISSING_RULES[overall.missing]}."]
    if board.rows[0].interval:
        sets = count(averaging.item_sets, "independent set")
        sentences.append(
            f"The items fall into {sets}. An item that several tasks have is resampled once for all of them."
        )
    return sentences


def _units(board: BoardData) -> str:
    if board.averaging:
        return "items, or whole groups where a task has them"
    if board.unit == "item":
        return "items"
    return f"whole {plural(board.unit)} (there are {board.units:,})"


def _resampled_units(board: BoardData) -> str:
    return f"{_units(board)} ({board.settings.resamples:,} resamples, seed {board.settings.seed})"


def _interval_method(board: BoardData) -> str:
    if board.settings.interval == "percentile":
        return f"Intervals are 95% percentile bootstrap intervals over {_resampled_units(board)}."
    rare = Measuring.widened_for if board.averaging else board.kind.widened_for
    return f"Intervals are 95% jackknife intervals over {_units(board)}, widened for {rare}."


def _test_method(board: BoardData) -> str:
    settings = board.settings
    test = TESTS[settings.test]
    if settings.test != "mcnemar":
        test += f" over {_resampled_units(board)}"
    level = f"p-values were adjusted by {CORRECTIONS[settings.correction]} to hold the family-wise error rate at"
    if settings.correction == "none":
        level = "unadjusted p-values were compared with"
    return (
        f"We compared {count(len(board.pairs), 'pair')} of runs by the two-sided {test}, and {level} {settings.alpha}."
    )
