"""What `reproduce` returns, and its rule for a verdict."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from sharedtask.core.document import Document, Report, Sheet
from sharedtask.core.errors import listing
from sharedtask.core.wording import joined
from sharedtask.evaluator.reports.results import interval_text
from sharedtask.experiments.baseline_report import spread

REPRODUCED = "reproduced"
DIFFERS = "differs"
UNCHECKED = "cannot be checked"
VERDICTS = (REPRODUCED, DIFFERS, UNCHECKED)
RULE = (
    "A figure is reproduced if ours is within the claim's tolerance of it, or it lies in the range of our seeds.\n"
    "A real run must round to its published score. Intervals show the test set's noise, and decide nothing."
)
FLOAT_ERROR = 1e-12
"""Added to a tolerance, so that a gap of exactly the tolerance is within it."""
HEADER = ("system", "figure", "reported", "rank", "ours", "95% interval", "by seed", "our rank", "verdict")


@dataclass(frozen=True)
class CheckedFigure:
    """One reported figure beside ours.

    `scores` has one for each seed, the paper's own first. Where there is none, `why_unchecked` says why.
    """

    task: str
    system: str
    metric: str
    metric_title: str
    part: str | None
    reported: float | None
    reported_rank: int | None
    tolerance: float
    why_unchecked: str = ""
    scores: tuple[float, ...] = ()
    interval: tuple[float, float] | None = None
    rank: int | None = None

    @property
    def score(self) -> float | None:
        """Our score with the paper's own seed."""
        if not self.scores:
            return None
        return self.scores[0]

    @property
    def verdict(self) -> str:
        """One of the `VERDICTS`."""
        verdict, _ = self._verdict_and_reason()
        return verdict

    @property
    def reason(self) -> str:
        """Why it has its verdict. This may name an option, so it is never put into an f-string."""
        _, reason = self._verdict_and_reason()
        return reason

    def _verdict_and_reason(self) -> tuple[str, str]:
        if self.score is None or self.reported is None:
            return UNCHECKED, self.why_unchecked or "no score was reported"
        gap = self.score - self.reported
        if abs(gap) <= self.tolerance + FLOAT_ERROR:
            return REPRODUCED, f"within {self.tolerance:.5f}".rstrip("0")
        if min(self.scores) <= self.reported <= max(self.scores):
            return REPRODUCED, "within the seeds' range"
        direction = "higher" if gap > 0 else "lower"
        return DIFFERS, f"ours is {abs(gap):.4f} {direction}"

    def to_dict(self) -> dict[str, Any]:
        """What the JSON format holds of it."""
        fields = {name: value for name, value in vars(self).items() if name not in ("why_unchecked", "metric_title")}
        return fields | {"score": self.score, "verdict": self.verdict, "reason": self.reason}

    def cells(self) -> list[object]:
        """Its row under `HEADER`. Why it cannot be checked is too long for a cell, and goes below the table."""
        figure = self.metric_title
        if self.part:
            figure += f", {self.part}"
        by_seed = ""
        if len(self.scores) > 1:
            by_seed = spread(self.scores, "seeds")
        verdict = self.verdict
        if verdict != UNCHECKED:
            verdict += ": " + self.reason
        theirs = [self.reported, self.reported_rank]
        ours = [self.score, interval_text(self.interval), by_seed, self.rank]
        return [self.system, figure, *theirs, *ours, verdict]


@dataclass(frozen=True, repr=False)
class Reproduction(Report):
    """Every reported figure, each with its verdict."""

    findings: tuple[CheckedFigure, ...]

    @property
    def counts(self) -> dict[str, int]:
        """How many figures have each verdict."""
        seen = Counter(figure.verdict for figure in self.findings)
        return {verdict: seen[verdict] for verdict in VERDICTS}

    def to_dict(self) -> dict[str, Any]:
        figures = [figure.to_dict() for figure in self.findings]
        return {"rule": RULE.replace("\n", " "), "counts": self.counts, "findings": figures}

    def document(self) -> Document:
        by_task: dict[str, list[CheckedFigure]] = {}
        for figure in self.findings:
            by_task.setdefault(figure.task, []).append(figure)
        parts: list[str | Sheet] = []
        for task, figures in by_task.items():
            parts += _section(task, figures)
        totals = "; ".join(f"{verdict}: {number}" for verdict, number in self.counts.items())
        return [*parts, f"{totals}\n{RULE}"]


def _section(task: str, figures: list[CheckedFigure]) -> Document:
    """A table without its empty columns, and below it why anything cannot be checked."""
    rows = [figure.cells() for figure in figures]
    sheet = Sheet(HEADER, rows, task).without_empty_columns()
    if lines := _unchecked_lines(figures):
        return [sheet, joined("\n", lines)]
    return [sheet]


def _unchecked_lines(figures: list[CheckedFigure]) -> list[str]:
    """Each reason once, after the systems that it holds for."""
    systems_by_reason: dict[str, list[str]] = {}
    for figure in figures:
        if figure.verdict != UNCHECKED:
            continue
        systems = systems_by_reason.setdefault(figure.reason, [])
        if figure.system not in systems:
            systems.append(figure.system)
    return [listing(systems) + ": " + reason for reason, systems in systems_by_reason.items()]
