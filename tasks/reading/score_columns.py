"""Which columns hold the scores. The negative label's must never pass for the positive's: it turns ROC-AUC over."""

from sharedtask.tasks.errors import refuse
from sharedtask.tasks.labels import NUMBER, fold
from sharedtask.tasks.reading.columns import Columns
from sharedtask.tasks.reading.label_columns import official_columns
from sharedtask.tasks.reading.names import mentions, plain
from sharedtask.tasks.task import Task

SCORE_WORDS = {"score", "scores", "p", "prob", "probs", "proba", "probability", "conf", "confidence"}
"""Not logit: one label's logits rank the items otherwise than its probabilities do."""
PANDAS_UNNAMED = "0"


def score_columns(columns: Columns, task: Task) -> list[int]:
    """A column for each of the task's `score_columns`, or none at all."""
    by_label = [_scores_of(columns, label) for label in task.labels]
    complete = all(by_label) and len({found[0] for found in by_label}) == len(by_label)
    if task.kind != "binary":
        return [columns.one_of(found, "score") for found in by_label] if complete else []
    [positive] = task.score_columns
    wanted, other = task.labels[positive], task.labels[1 - positive]
    # Alone, prob_1 may mean a classifier's second column, which is the label 1 only where the labels are 0 and 1.
    certain = complete or not NUMBER.fullmatch(wanted) or set(task.labels) == {"0", "1"}
    named = by_label[positive] if certain else columns.named(f"score_{wanted}")
    if named := columns.named(task.format.score or "score") or named:
        return [columns.one_of(named, "score")]
    possible = _possible(columns, ranks=task.metric == "roc_auc")
    titled = [n for n in possible + by_label[1 - positive] if columns.names[n] != PANDAS_UNNAMED]
    negative = {n for n in titled if mentions(columns.names[n], other)}
    if not negative.issuperset(possible):
        column = columns.one_of(possible, "score")
        columns.notes += [f"took column {column + 1} for the scores"] * (columns.role(column) != "score")
        return [column]
    if negative and task.metric == "roc_auc":
        raise refuse(f"has the score of {other}, and needs that of {wanted}", "Add it as score", columns.table.name)
    return []


def _scores_of(columns: Columns, label: str) -> list[int]:
    """The columns called score_LABEL, else those such as LABEL and prob_LABEL, unless they only hold flags."""

    def named_after_it(name: str) -> bool:
        first, *rest = words = plain(name).split("_")
        stems = [words, rest * (first in SCORE_WORDS), words[:-1] * (words[-1] in SCORE_WORDS)]
        return mentions(name, label) and plain(label).split("_") in stems

    return columns.named(f"score_{label}") or [
        n for n in columns.free if named_after_it(columns.names[n]) and _holds_fractions(columns, n)
    ]


def _possible(columns: Columns, *, ranks: bool) -> list[int]:
    """The columns that could be a binary task's scores. `ranks`: the task ranks by them."""
    # A name such as prob_0 may be the other class's score, so only one-word names are taken unasked.
    named = [n for n in columns.with_role("score") if "_" not in plain(columns.names[n]).removeprefix("y_")]
    if named or not (ranks or columns.table.header is None):
        return named
    others = columns.with_role("")
    labelled = any(columns.holds_labels(n) and not _holds_fractions(columns, n) for n in columns.free)
    if columns.table.header and labelled:  # Then a column of numbers may as well be a latency.
        others = [n for n in others if SCORE_WORDS.intersection(plain(columns.names[n]).split("_"))]
    numbers = [n for n in columns.with_role("label") * ranks + others if _holds_numbers(columns, n)]
    whole = [n for n in numbers if ranks and columns.role(n) == "label" and not official_columns(columns)]
    return [n for n in numbers if _holds_fractions(columns, n)] or whole


def _holds_numbers(columns: Columns, column: int) -> bool:
    return all(NUMBER.fullmatch(cell.lower()) for cell in columns.table.sample(column))


def _holds_fractions(columns: Columns, column: int) -> bool:
    whole = all(fold(cell).lstrip("-").isdigit() for cell in columns.table.sample(column))
    return _holds_numbers(columns, column) and not whole
