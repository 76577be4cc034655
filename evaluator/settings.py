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

    def __post_init__(self) -> None:
        if not self.correction:
            object.__setattr__(self, "correction", "holm" if self.test == "mcnemar" else "max-t")
        for key, registry in [("test", TESTS), ("correction", CORRECTIONS), ("interval", INTERVALS), ("unit", UNITS)]:
            choose(registry, getattr(self, key), key)
        if self.test == "mcnemar" and self.correction == "max-t":
            raise refuse("max-T needs resamples, and McNemar's test has none", "Use holm or none", usage=True)
        if not 0 < self.alpha < 1:
            raise refuse("alpha must be between 0 and 1", usage=True)
        if not 1 <= self.resamples <= limits.RESAMPLES or self.seed < 0:
            raise refuse(f"resamples must be from 1 to {limits.RESAMPLES:,}, and the seed 0 or more", usage=True)
