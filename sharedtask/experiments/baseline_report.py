"""What `baseline` returns."""

import statistics
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

lazy import pandas

from sharedtask.core.arrays import Array
from sharedtask.core.document import Document, Report, Sheet
from sharedtask.core.wording import Note
from sharedtask.evaluator.reports.results import Result
from sharedtask.systems.settings import Value


@dataclass(frozen=True, repr=False, eq=False)
class Baseline(Report):
    """A system's predictions, and their `result` if there is gold. `seeds` and `folds` hold each one's score."""

    task: str
    system: str
    settings: dict[str, Value]
    substitution: str
    trained_on: str
    split: str
    ids: list[str]
    labels: list[Any]
    scores: Array
    result: Result | None
    seeds: dict[int, float]
    folds: tuple[float, ...]
    files: tuple[str, ...]
    notes: tuple[Note, ...]

    @property
    def score(self) -> float | None:
        """The official metric of the run, if there was gold to score it by."""
        if self.result is None:
            return None
        return self.result.score

    def to_dict(self) -> dict[str, Any]:
        """What `score` prints, and how the run was made. Predictions are included where nothing else shows them."""
        own = ("task", "split", "score", "system", "settings", "substitution", "trained_on", "folds", "files", "notes")
        fields = {name: getattr(self, name) for name in own}
        fields["seeds"] = [{"seed": seed, "score": score} for seed, score in self.seeds.items()]
        if self.result:
            return self.result.to_dict() | fields
        fields["predictions"] = dict(zip(self.ids, self.labels, strict=True))
        return fields

    def document(self) -> Document:
        parts: list[str | Sheet] = []
        if self.result:
            parts += self.result.document()
        if lines := list(self._lines()):
            parts.append("\n".join(lines))
        return parts

    def to_frame(self) -> pandas.DataFrame:
        """The predictions, which `score` and `compare` take as a run."""
        columns: dict[str, Any] = {"id": self.ids, "label": self.labels}
        if self.scores.shape[1] == 1:
            columns["score"] = self.scores[:, 0]
        return pandas.DataFrame(columns)

    def _lines(self) -> Iterator[str]:
        if not self.result:
            yield f"{self.system} labelled the {len(self.ids):,} items of {self.split}, which has no gold to score by."
        if self.folds:
            yield f"Each item was predicted out of fold. By fold: {spread(self.folds, 'folds')}"
        if len(self.seeds) > 1:
            yield f"The run is that of seed {min(self.seeds)}. By seed: {spread(self.seeds.values(), 'seeds')}"
        for file in self.files:
            yield f"Wrote {file}"


def spread(scores: Collection[float], what: str) -> str:
    """The mean and the standard deviation."""
    mean = statistics.fmean(scores)
    deviation = statistics.stdev(scores)
    return f"{mean:.4f} ± {deviation:.4f} ({len(scores)} {what})"
