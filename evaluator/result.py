"""One run's score, as data. `reports.results` writes it out."""

from dataclasses import dataclass, field

from sharedtask.core.wording import Note
from sharedtask.evaluator.measures import Measures
from sharedtask.evaluator.ranking import Place


@dataclass(frozen=True)
class RunScore(Measures):
    """`parts` holds the metrics on each part, and `interval` is None where `notes` says why."""

    task: str
    kind: str
    run: str
    split: str
    part: str | None
    items: int
    metric: str
    interval: tuple[float, float] | None
    unit: str
    signature: str
    place: Place | None = None
    parts: dict[str, dict[str, float]] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()
