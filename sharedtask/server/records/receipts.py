"""What a team is told of its runs."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sharedtask.server.records.admitting import quota_left
from sharedtask.server.records.models import Team
from sharedtask.server.rules.quota import Quota
from sharedtask.server.rules.stages import Figures, Stage
from sharedtask.server.rules.standing import StoredRun, counting


class Receipt(NamedTuple):
    """`is_new` is false if the team had sent these predictions before. Only what may be shown is in it."""

    stage: Stage
    run: StoredRun
    score: float | None
    interval: tuple[float, float] | None
    counts: bool | None
    quota: Quota
    is_new: bool = False
    notes: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.run.number,
            "task": self.stage.task.name,
            "phase": self.stage.name or None,
            "submitted": self.run.sent.isoformat(),
            "metric": self.stage.task.metric,
            "score": self.score,
            "interval": self.interval,
            "counts": self.counts,
            "remaining": self.quota.remaining,
            "resets": self.quota.resets and self.quota.resets.isoformat(),
        }


def receipts(stage: Stage, team: Team, runs: Sequence[StoredRun], now: datetime, *, published: bool) -> list[Receipt]:
    """What a team may know of its runs on one stage. While scores are hidden, so is which of them is its best."""
    shown = stage.shown(published=published)
    quota = quota_left(stage, team, runs, now)
    counted = None
    if stage.task.ranking.run != "best":
        alike = [run._replace(figures=Figures("", 0.0)) for run in runs]
        counted = {run.number for run in counting(stage, alike, final=False)}
    elif shown.scores:
        counted = {run.number for run in counting(stage, runs, final=shown.details)}
    listed = []
    for run in runs:
        figures = run.figures if shown.scores else Figures("")
        score = figures.score(final=shown.details)
        counts = None if counted is None else run.number in counted
        listed.append(Receipt(stage, run, score, figures.interval(final=shown.details), counts, quota))
    return listed
