"""The choices that shape intervals and tests. This module is light, so that `--help` can list them."""

from dataclasses import dataclass

from sharedtask.core import limits
from sharedtask.core.errors import choose, refuse

TESTS = {
    "randomisation": "paired approximate randomisation test",
    "bootstrap": "paired bootstrap test",
    "mcnemar": "exact McNemar test",
}
CORRECTIONS = {"max-t": "the max-T step-down", "holm": "Holm's correction", "none": "no correction"}
INTERVALS = {"jackknife": "jackknife, widened for thin classes", "percentile": "percentile bootstrap"}
UNITS = {"group": "the task's groups, where it has them", "item": "items"}
PART_CHOICES = {"public": "the public part", "private": "the private part", "all": "all items"}


@dataclass(frozen=True)
class Settings:
    """`correction` defaults to max-T, or to Holm for McNemar's test, which has no resamples to take a maximum over."""

    test: str = "randomisation"
    correction: str = ""
    interval: str = "jackknife"
    unit: str = "group"
    alpha: float = 0.05
    resamples: int = 10_000
    seed: int = 0

    @property
    def steps_down(self) -> bool:
        """Whether p-values are adjusted by the max-T step-down."""
        return self.correction == "max-t"

    def __post_init__(self) -> None:
        if not self.correction:
            usual = "holm" if self.test == "mcnemar" else "max-t"
            object.__setattr__(self, "correction", usual)
        choose(TESTS, self.test, "test")
        choose(CORRECTIONS, self.correction, "correction")
        choose(INTERVALS, self.interval, "interval")
        choose(UNITS, self.unit, "unit")
        if self.test == "mcnemar" and self.steps_down:
            cause = "max-T needs resamples, and McNemar's test has none"
            raise refuse(cause, "Use holm or none", code="bad-setting", usage=True)
        if not 0 < self.alpha < 1:
            raise refuse("alpha must be between 0 and 1", code="bad-setting", usage=True)
        if not 1 <= self.resamples <= limits.RESAMPLES or self.seed < 0:
            cause = f"resamples must be from 1 to {limits.RESAMPLES:,}, and the seed 0 or more"
            raise refuse(cause, code="bad-setting", usage=True)
