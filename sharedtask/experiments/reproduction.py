"""What `reproduce` returns, and its rule for a verdict."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from sharedtask.core.document import Document, Report, Sheet
from sharedtask.core.errors import listing
from sharedtask.evaluator.reports.results import interval_text
from sharedtask.experiments.baseline_report import spread

REPRODUCED, DIFFERS, UNCHECKED = VERDICTS = ("reproduced", "differs", "cannot be checked")
RULE = (
    "A figure is reproduced if ours is within the claim's tolerance of it, or it lies in the range of our seeds.\n"
    "A real run must round to its published score. Intervals show the test set's noise, and decide nothing."
)
NOISE = 1e-12


@dataclass(frozen=True)
class CheckedFigure:
    """One reported figure beside ours. `scores` has one for each seed, the paper's own first; none if `obstacle`."""

    task: str
    system: str
    metric: str
    metric_title: str
    part: str | None
    reported: float | None
    reported_rank: int | None
    tolerance: float
    obstacle: str = ""
    scores: tuple[float, ...] = ()
    interval: tuple[float, float] | None = None
    rank: int | None = None

    @property
    def score(self) -> float | None:
        return self.scores[0] if self.scores else None

    @property
    def verdict(self) -> str:
        return self._judged()[0]

    @property
    def reason(self) -> str:
        return self._judged()[1]

    def _judged(self) -> tuple[str, str]:
        if self.score is None or self.reported is None:
            return UNCHECKED, self.obstacle or "no score was reported"
        gap = self.score - self.reported
        if abs(gap) <= self.tolerance + NOISE:
            return REPRODUCED, f"within {self.tolerance:.5f}".rstrip("0")
        if min(self.scores) <= self.reported <= max(self.scores):
            return REPRODUCED, "within the seeds' range"
        return DIFFERS, f"ours is {abs(gap):.4f} {'higher' if gap > 0 else 'lower'}"

    def to_dict(self) -> dict[str, Any]:
        fields = {name: value for name, value in vars(self).items() if name not in ("obstacle", "metric_title")}
        return fields | {"score": self.score, "verdict": self.verdict, "reason": self.reason}

    def row(self) -> list[object]:
        figure = self.metric_title + f", {self.part}" * bool(self.part)
        seeds = spread(self.scores, "seeds") if len(self.scores) > 1 else ""
        ours = [self.score, interval_text(self.interval), seeds, self.rank]
        verdict = self.verdict if self.verdict == UNCHECKED else f"{self.verdict}: {self.reason}"
        return [self.system, figure, self.reported, self.reported_rank, *ours, verdict]


@dataclass(frozen=True, repr=False)
class Reproduction(Report):
    findings: tuple[CheckedFigure, ...]

    @property
    def counts(self) -> dict[str, int]:
        seen = Counter(finding.verdict for finding in self.findings)
        return {verdict: seen[verdict] for verdict in VERDICTS}

    def to_dict(self) -> dict[str, Any]:
        findings = [finding.to_dict() for finding in self.findings]
        return {"rule": RULE.replace("\n", " "), "counts": self.counts, "findings": findings}

    def document(self) -> Document:
        tasks = dict.fromkeys(finding.task for finding in self.findings)
        sections = [part for task in tasks for part in _section(task, [f for f in self.findings if f.task == task])]
        return [*sections, "; ".join(f"{verdict}: {number}" for verdict, number in self.counts.items()) + f"\n{RULE}"]


def _section(task: str, findings: list[CheckedFigure]) -> Document:
    """A table without its empty columns, then each reason why something cannot be checked, once."""
    header = ["system", "figure", "reported", "rank", "ours", "95% interval", "by seed", "our rank", "verdict"]
    sheet = Sheet(header, [finding.row() for finding in findings], task).without_empty_columns()
    blocked: dict[str, dict[str, None]] = {}
    for finding in findings:
        if finding.verdict == UNCHECKED:
            blocked.setdefault(finding.reason, {})[finding.system] = None
    lines = [f"{listing(systems)}: {reason}" for reason, systems in blocked.items()]
    return [sheet, *["\n".join(lines)] * bool(lines)]
