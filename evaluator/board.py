"""A leaderboard, as data. `to_dict` is the content of results.json."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from sharedtask.core.document import Document, Report
from sharedtask.evaluator.ranking import Place, merit
from sharedtask.evaluator.reports.boards import board_document, comparison_document, results_sheet
from sharedtask.evaluator.reports.wording import headline
from sharedtask.evaluator.scoring import Measures
from sharedtask.evaluator.settings import Settings
from sharedtask.tasks.task import PublishedRow, Task

if TYPE_CHECKING:
    import pandas

RESULTS_VERSION = 1


@dataclass(frozen=True)
class BoardRow(Measures):
    """`rank` follows the task's rules, and is None for a superseded run. `rank_interval` bounds `position`, the
    row's place on the board. `parts` holds the team's score and rank on the board of each part, and `mapping` is the
    label map by which the run was read."""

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
    mapping: dict[str, str] = field(default_factory=dict)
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
    """Only the organiser is told of a `private` one: a stray file, or a withdrawn team's."""

    file: str
    reason: str
    team: str = ""
    private: bool = False

    def to_dict(self) -> dict[str, Any]:
        return {"file": self.file, "reason": self.reason, "team": self.team}


@dataclass(frozen=True, repr=False)
class Board(Report):
    """`pairs` runs through the rows in order: (1, 2), (1, 3), ..., (2, 3), ... `settings` are those actually used.

    `notes` are all that the organiser is told, and `public_notes` those of them that a site may carry.
    """

    task: Task
    split: str
    part: str | None
    items: int
    unit: str
    units: int
    settings: Settings
    signature: str
    rows: tuple[BoardRow, ...]
    pairs: tuple[Pair, ...]
    superseded: tuple[BoardRow, ...] = ()
    excluded: tuple[Excluded, ...] = ()
    published: tuple[PublishedRow, ...] = ()
    phase: str | None = None
    final: bool = False
    why_empty: str = ""
    notes: tuple[str, ...] = ()
    public_notes: tuple[str, ...] = ()

    @property
    def metric(self) -> str:
        return self.task.metric

    def better_first(self, pair: Pair) -> tuple[str, str]:
        """The pair's files. `b` is the better where time broke a tie of rounded scores."""
        if merit(self.task, pair.difference) < 0:
            return pair.b, pair.a
        return pair.a, pair.b

    def to_dict(self) -> dict[str, Any]:
        return {
            "format_version": RESULTS_VERSION,
            "task": self.task.name,
            **{key: getattr(self, key) for key in ("split", "part", "metric", "items", "unit", "units", "signature")},
            "phase": self.phase,
            "final": self.final,
            "settings": dict(vars(self.settings)),
            "summary": headline(self),
            "notes": list(self.notes),
            **{key: [row.to_dict() for row in getattr(self, key)] for key in ("rows", "superseded", "excluded")},
            **{key: [dict(vars(each)) for each in getattr(self, key)] for key in ("published", "pairs")},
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
