"""A leaderboard, as data. `to_dict` is the content of results.json."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from sharedtask.evaluator.ranking import Place
from sharedtask.evaluator.reports.boards import board_document, comparison_document, results_sheet
from sharedtask.evaluator.reports.document import Document, Report
from sharedtask.evaluator.reports.wording import headline
from sharedtask.evaluator.scoring import Measures
from sharedtask.evaluator.settings import Settings
from sharedtask.tasks.task import PublishedRow, Task

if TYPE_CHECKING:
    import pandas

RESULTS_VERSION = 1


@dataclass(frozen=True)
class Row(Measures):
    """`rank` follows the task's rules, and is None for a superseded run. `rank_interval` bounds `position`, the
    place in the order of the unrounded scores. `parts` holds the score and rank on each part."""

    team: str
    file: str
    status: str = ""
    interval: tuple[float, float] | None = None
    rank: int | None = None
    position: int | None = None
    rank_interval: tuple[int, int] | None = None
    level_with_leader: bool | None = None
    place: Place | None = None
    parts: dict[str, dict[str, float]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        first = {key: getattr(self, key) for key in ("team", "file", "score", "interval", "rank", "rank_interval")}
        return first | vars(self) | {"place": self.place and vars(self.place)}


@dataclass(frozen=True)
class Pair:
    """`a` and `b` are rows' files, `a` being the higher on the board. `difference` is a's score less b's."""

    a: str
    b: str
    difference: float
    interval: tuple[float, float]
    p: float
    p_adjusted: float
    significant: bool


@dataclass(frozen=True)
class Excluded:
    file: str
    reason: str
    team: str = ""


@dataclass(frozen=True, repr=False)
class Board(Report):
    """`pairs` runs through the rows in order: (1, 2), (1, 3), ..., (2, 3), ... `settings` are those actually used."""

    task: Task
    split: str
    part: str | None
    items: int
    unit: str
    units: int
    settings: Settings
    signature: str
    rows: tuple[Row, ...]
    pairs: tuple[Pair, ...]
    superseded: tuple[Row, ...] = ()
    excluded: tuple[Excluded, ...] = ()
    published: tuple[PublishedRow, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def metric(self) -> str:
        return self.task.metric

    def to_dict(self) -> dict[str, Any]:
        return {
            "format_version": RESULTS_VERSION,
            "task": self.task.name,
            **{key: getattr(self, key) for key in ("split", "part", "metric", "items", "unit", "units", "signature")},
            "settings": dict(vars(self.settings)),
            "summary": headline(self),
            "notes": list(self.notes),
            **{key: [row.to_dict() for row in getattr(self, key)] for key in ("rows", "superseded")},
            **{key: [dict(vars(each)) for each in getattr(self, key)] for key in ("excluded", "published", "pairs")},
        }

    def document(self) -> Document:
        return board_document(self)

    def to_frame(self) -> "pandas.DataFrame":
        import pandas

        sheet = results_sheet(self)
        return pandas.DataFrame([list(row) for row in sheet.rows], columns=list(sheet.header))


class Comparison(Board):
    """A board that shows its pairs."""

    def document(self) -> Document:
        return comparison_document(self)
