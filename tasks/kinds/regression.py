"""Tasks in which an answer is a number. A run need not be on the gold's scale, so it is never clipped."""

import math
import re
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.document import Sheet
from sharedtask.core.errors import Problem
from sharedtask.core.figures import decimals_for, figure
from sharedtask.core.wording import Note
from sharedtask.reading.cells import is_number, is_whole
from sharedtask.tasks.kinds.cells import AnswerCells, Complaint, Remarks
from sharedtask.tasks.kinds.kind import FEW_GRADES, NUMBER, Kind
from sharedtask.tasks.kinds.statistics import (
    CORRELATION,
    DISTANCE,
    ItemValues,
    Metric,
    Statistics,
    Totals,
    beyond,
    mean_of,
    quotient,
    ratio,
)

LARGEST = 1e30
"""The skew of a squared error is a sixth power, which must not overflow."""
NOISE = 1e-9
"""A variance below this share of the sum of squares is rounding, and stands for none."""
SAME = 1e-6
"""A copy of a number is this close to it, after float32 or a careless parser."""
WEAK_CORRELATION = 0.25
"""A slope below this is too unsure to divide by."""
MOSTLY = 0.9
"""`init` recognises a column in spite of a few slips, which reading it then points out."""

GROUPED = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
"""A number whose comma could be a decimal one or could mark thousands."""
POINT_GROUPED = re.compile(r"[+-]?(\d{1,3}|[1-9]\d{0,2}\.\d{3})")
TWO_POINTS = Complaint(
    "ambiguous-point",
    "number",
    "with a point that could be a decimal point or could mark thousands",
    "Leave out marks of thousands. If they are decimals, separate the columns by commas or tabs",
)
TWO_COMMAS = Complaint(
    "ambiguous-comma",
    "number",
    "with a comma that could be a decimal comma or could mark thousands",
    "Write every number with a decimal point and no other mark",
)
PANDAS_HEADER = Complaint(
    "ambiguous-header",
    "row",
    "with a 0 that could be the first answer or the header that pandas writes",
    "Write the answer as 0.0, or call the column label",
)
TOO_LARGE = Complaint(
    "number-too-large", "number", f"over the limit of {LARGEST:g}", "Write the answers in larger units"
)


# The formulas.


def _scatter(totals: Totals, field: str) -> Array:
    """The sum of a field's squared distances from its mean."""
    squares = totals[f"{field}_squared"][0]
    scatter = squares - ratio(totals[field][0] ** 2, totals["items"][0])
    above_noise: Array = np.where(scatter > NOISE * squares, scatter, 0.0)
    return above_noise


def _pearson(totals: Totals) -> Array:
    covariance = totals["product"][0] - ratio(totals["gold"][0] * totals["run"][0], totals["items"][0])
    return quotient(covariance, np.sqrt(_scatter(totals, "gold") * _scatter(totals, "run")))


def _rmse(totals: Totals) -> Array:
    mse = ratio(totals["squared_error"][0], totals["items"][0])
    root: Array = np.sqrt(np.maximum(mse, 0))
    return root


def _r2(totals: Totals) -> Array:
    return 1 - quotient(totals["relative_error"][0], _scatter(totals, "gold"))


VARYING = "answers that vary, in the run and in the gold"
OF_THE_GOLD = ("gold", "gold_squared", "items")
METRICS = {
    "pearson": Metric(
        "Pearson's r", _pearson, ("product", "run", "run_squared", *OF_THE_GOLD), CORRELATION, condition=VARYING
    ),
    "spearman": Metric("Spearman's rho", mean_of("rho"), ("rho", "items"), CORRELATION, condition=VARYING),
    "mae": Metric("MAE", mean_of("error"), ("error", "items"), DISTANCE, lower_is_better=True),
    "mse": Metric("MSE", mean_of("squared_error"), ("squared_error", "items"), DISTANCE, lower_is_better=True),
    "rmse": Metric("RMSE", _rmse, ("squared_error", "items"), DISTANCE, lower_is_better=True),
    "r2": Metric("R²", _r2, ("relative_error", *OF_THE_GOLD), (-math.inf, 1.0), condition="gold answers that vary"),
}


# The statistics.


def _is_constant(values: Array) -> bool:
    return bool(values.min() == values.max())


def _standardised(values: Array) -> tuple[Array, float]:
    """Numbers of any size with a mean of 0 and a standard deviation of 1, and the deviation that they had."""
    if _is_constant(values):
        return np.zeros(len(values)), 1.0
    centred = values - values.mean()
    widest = np.abs(centred).max()
    deviation = float(widest * (centred / widest).std())  # Squaring tiny numbers would give 0.
    return centred / deviation, deviation


def _aligned(run: Array, standard_gold: Array) -> Array:
    """The run, scaled to rise one for one with the gold. Swapping raw answers would test the runs' scales.

    A standard deviation of 1 is not enough: one wild answer would shrink all the others, and make equal runs unlike.
    """
    standard_run, _ = _standardised(run)
    slope = abs(float((standard_run * standard_gold).mean()))
    return standard_run / max(slope, WEAK_CORRELATION)


def _fields(error: Array, gold: Array, run: Array, gold_deviation: float) -> dict[str, Array]:
    """`gold` is standardised, and `run` is aligned with it."""
    return {
        "error": error,
        "squared_error": error**2,
        "relative_error": (error / gold_deviation) ** 2,
        "gold": gold,
        "gold_squared": gold**2,
        "run": run,
        "run_squared": run**2,
        "product": gold * run,
    }


class _Ranks:
    """Each number's rank, as a share from -0.5 to 0.5. Ties have the mean of their ranks."""

    def __init__(self, values: Array) -> None:
        _, self._level = np.unique(values, return_inverse=True)
        self.shares = 0.5 - self.mean_above(np.ones(len(values)))

    @property
    def widest_step(self) -> float:
        """The most that a move to the next distinct number changes a rank, in standard deviations."""
        standard, _ = _standardised(self.shares)
        return float(np.diff(np.unique(standard)).max(initial=0))

    def mean_above(self, weights: Array) -> Array:
        """For each item, the mean over all items of the weights of those above it. A tie counts for half."""
        at_level = np.bincount(self._level, weights)
        above = at_level.sum() - np.cumsum(at_level) + at_level / 2
        means: Array = above[self._level] / len(weights)
        return means


def _rank_moment(one: _Ranks, other: _Ranks) -> tuple[float, Array]:
    """The mean product of two sets of ranks, and each item's influence on it.

    An item adds its own product, and also raises the rank of every item above it, on either side.
    """
    products = one.shares * other.shares
    influence = products + one.mean_above(other.shares) + other.mean_above(one.shares)
    return float(products.mean()), influence - influence.mean()


def _rho_shares(gold: _Ranks, run: _Ranks) -> Array:
    """Spearman's rho is no sum. These pseudo-values have it as their mean, and its variance to first order."""
    if _is_constant(gold.shares) or _is_constant(run.shares):
        return np.zeros(len(gold.shares))
    covariance, on_covariance = _rank_moment(gold, run)
    gold_variance, on_gold = _rank_moment(gold, gold)
    run_variance, on_run = _rank_moment(run, run)
    spread = math.sqrt(gold_variance * run_variance)
    rho = covariance / spread
    shares: Array = rho + on_covariance / spread - rho / 2 * (on_gold / gold_variance + on_run / run_variance)
    return shares


def _smallest_step(values: Array) -> float:
    steps = np.diff(np.unique(values))
    return float(steps.min()) if len(steps) else 0.0


def _extremes(seen: dict[str, Array], gold_deviation: float, gold_ranks: _Ranks) -> dict[str, Array]:
    """Two imagined items, for what is too rare to have been seen.

    One has an extreme gold answer, and the run gets it right. The other has an average one, and the run is further
    off than ever, and by at least one step of the gold's scale.
    """
    step = _smallest_step(seen["gold"])
    error = max(beyond(seen["error"]), step * gold_deviation)
    slope = seen["product"].mean()
    residual = max(beyond(seen["run"] - slope * seen["gold"]), step * seen["run"].std())
    far = beyond(seen["gold"])
    fields = _fields(np.array([0, error]), np.array([far, 0]), np.array([slope * far, residual]), gold_deviation)
    return fields | {"rho": np.array([1, 1 - gold_ranks.widest_step**2 / 2])}


class Regression(Kind):
    """One number for each item."""

    answer = "a number"
    metrics = METRICS
    widened_for = "errors too rare to be in the sample"
    trivial_baseline = "mean"

    # Reading.

    def read(self, cell: str) -> float:
        cell = cell.replace("\N{MINUS SIGN}", "-")
        if not is_number(cell):
            raise ValueError(cell)
        return float(cell.replace(",", "."))

    def parse(self, cells: AnswerCells, remarks: Remarks) -> Array | None:
        column = list(cells.table.columns[cells.column])
        numbers = _plain_numbers(column)
        if numbers is None:
            numbers = super().parse(cells, remarks)
            if numbers is None:
                return None
            _check_commas(column, cells.column, remarks)
        remarks.complain(np.abs(numbers) > LARGEST, TOO_LARGE, cells.column)
        if _may_start_with_a_header(cells, column):
            remarks.complain(np.arange(len(column)) == 0, PANDAS_HEADER)
        if _may_mark_thousands(cells, column):
            remarks.complain(np.array(["." in cell for cell in column]), TWO_POINTS, cells.column)
        if remarks.problems:
            return None
        return numbers + 0.0  # -0.0 becomes 0.0, so that equal answers have one hash.

    def unreadable(self) -> Complaint:
        return super().unreadable()._replace(remedy="Write each as a plain number, such as -1234.5")

    def from_values(self, values: Sequence[Any]) -> Array:
        return np.array(values, dtype=float)

    @classmethod
    def recognises(cls, cells: Collection[str]) -> bool:
        """A few grades, or whole numbers, may as well be labels."""
        if len(cells) <= FEW_GRADES:
            return False
        numbers = [cell for cell in cells if is_number(cell)]
        if len(numbers) < MOSTLY * len(cells):
            return False
        return any(_is_a_fraction(cell) for cell in numbers)

    # Measuring.

    def statistics(self, gold: Array, labels: Array, scores: Array | None) -> ItemValues:
        standard_gold, deviation = _standardised(gold)
        gold_ranks = _Ranks(gold)
        fields = _fields(np.abs(labels - gold), standard_gold, _aligned(labels, standard_gold), deviation)
        fields["rho"] = _rho_shares(gold_ranks, _Ranks(labels))
        return ItemValues(fields, _extremes(fields, deviation, gold_ranks), shared=OF_THE_GOLD)

    @property
    def usual_secondary(self) -> Sequence[str]:
        return ("pearson", "spearman", "mae", "rmse")

    def gold_fault(self, metric: Metric, gold: Array) -> str:
        if metric.condition and _is_constant(gold):
            return "has the same number for every item"
        return ""

    def run_fault(self, metric: Metric, labels: Array) -> Problem | None:
        if metric.condition == VARYING and _is_constant(labels):
            cause = f"gives every item the same number, and a constant has no correlation ({metric.title})"
            return Problem(cause, "Send answers that vary", code="constant-run")
        return None

    def details(self, gold: Array, labels: Array, statistics: Statistics) -> Sequence[Sheet]:
        bands = self.classes(gold)
        has_few_grades = len(np.unique(gold)) <= FEW_GRADES  # A band's ends would be two items' own answers.
        decimals = decimals_for(np.abs(gold).max())
        rows = []
        for band in range(bands.max() + 1):
            own = gold[bands == band]
            answers = labels[bands == band]
            name = f"{own[0]:g}" if has_few_grades else f"band {band + 1} of {bands.max() + 1}"
            rows.append([name, len(own), float(own.mean()), float(answers.mean()), float(np.abs(answers - own).mean())])
        return [Sheet(["gold", "items", "mean gold", "mean answer", "MAE"], rows, "Answers against gold", decimals)]

    @property
    def metric_rule(self) -> str:
        return self.metric.title + super().method

    @property
    def method(self) -> str:
        if self.task.metric == "pearson":
            return "; each run is put on the gold's scale before resampling"
        if self.task.metric == "spearman":
            return ", with ties at their mean rank; its pseudo-values are what is resampled"
        return super().method

    # Made-up data.

    def sample(self, items: int, generator: "np.random.Generator") -> Array:
        return generator.random(items).round(3)

    def trivial_answer(self, known: Array) -> Array:
        return np.array([known.mean()])

    def spoken(self, value: Any) -> str:
        return figure(value, decimals_for(value))

    # Comparing answers.

    def fingerprint(self, gold: Array) -> bytes:
        return gold.astype("<f8").tobytes()

    def same(self, one: Array, other: Array) -> Array:
        return np.isclose(one, other, rtol=SAME, atol=0)

    def codes(self, answers: Array) -> Array:
        order = np.argsort(answers)
        is_new = ~self.same(answers[order][1:], answers[order][:-1])
        codes = np.zeros(len(answers), dtype=np.intp)
        codes[order[1:]] = np.cumsum(is_new)
        return codes

    @property
    def answer_pattern(self) -> str:
        return NUMBER

    def spells(self, text: str, value: Any) -> bool:
        """A comma in it may be a decimal one, may mark thousands, or may end another number."""
        readings = {text.replace(",", "."), text.replace(",", ""), text.rpartition(",")[2]}
        return any(_is_about(reading, value) for reading in readings if is_number(reading))


def _is_about(number: str, value: float) -> bool:
    """With two decimals or more, the number may be the value rounded."""
    digits, _, exponent = number.lower().partition("e")
    decimals = len(digits.partition(".")[2])
    tolerance = 0.0
    if decimals > 1:
        tolerance = float(f"0.5e{int(exponent or 0) - decimals}")
    return math.isfinite(tolerance) and abs(float(number) - value) <= tolerance


def _is_a_fraction(number: str) -> bool:
    """1,2 may be a list of two labels. None of -1,2 and 1,05 and 2,2 and 1,234 can be."""
    whole, comma, decimals = number.partition(",")
    if not comma:
        return not is_whole(number)
    has_a_leading_zero = len(decimals) > 1 and decimals.startswith("0")
    return whole.startswith("-") or whole == decimals or has_a_leading_zero or len(decimals) > 2


def _plain_numbers(cells: list[str]) -> Array | None:
    """The quick way, for a column in which every cell is a finite number as programs write it."""
    text = "".join(cells)
    if not text.isascii() or "_" in text:  # Python would read 1_0 as 10.
        return None
    try:
        numbers = np.fromiter(map(float, cells), dtype=float, count=len(cells))
    except ValueError:
        return None
    return numbers if np.isfinite(numbers).all() else None


def _check_commas(cells: list[str], column: int, remarks: Remarks) -> None:
    """A comma is a decimal one only if no number has a point, and some number's comma cannot mark thousands."""
    has_comma = np.array(["," in cell for cell in cells])
    if not has_comma.any():
        return
    has_points = any("." in cell for cell in cells)
    could_be_thousands = all(GROUPED.fullmatch(cell.strip()) for cell in cells if "," in cell)
    if has_points or could_be_thousands:
        remarks.complain(has_comma, TWO_COMMAS, column)
    else:
        remarks.notes.append(Note("read commas as decimal points", code="decimal-commas"))


def _may_start_with_a_header(cells: AnswerCells, column: list[str]) -> bool:
    """Whether a file of one column starts with a bare 0, and has no other."""
    table = cells.table
    if table.origin.type != "delimited" or table.header is not None or len(table.columns) > 1:
        return False
    return column[0] == "0" and len(column) > FEW_GRADES and column.count("0") == 1


def _may_mark_thousands(cells: AnswerCells, column: list[str]) -> bool:
    """Whether every point could mark thousands, in a file with the semicolons of the countries where it does."""
    dialect = cells.table.origin.dialect
    if dialect is None or dialect.delimiter != ";" or not any("." in cell for cell in column):
        return False
    return all(POINT_GROUPED.fullmatch(cell.strip()) for cell in column)
