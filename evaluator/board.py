"""A leaderboard, as data. `reports.boards` writes it out."""

from dataclasses import dataclass, field
from typing import Any

from sharedtask.core.wording import Note
from sharedtask.evaluator.measures import Measures, signature_text
from sharedtask.evaluator.ranking import Place
from sharedtask.evaluator.settings import Settings
from sharedtask.tasks.competition import Overall
from sharedtask.tasks.kinds.kind import Kind
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.kinds.statistics import Metric
from sharedtask.tasks.task import PublishedRow, Task

RESULTS_VERSION = 1


@dataclass(frozen=True)
class BoardRow(Measures):
    """One run. `rank` follows the task's rules, and is None for a superseded run.

    `rank_interval` bounds `position`, the row's place on the board. `parts` holds the team's score and rank on the
    board of each part that it is on, and `mapping` is the label map by which the run was read.
    On an overall board a row is a team, and `tasks` has its score on each task that it entered.
    """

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
    notes: tuple[Note, ...] = ()
    tasks: dict[str, float] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        """A row of results.json."""
        fields = self._fields("team", "file", "score", "interval", "rank", "rank_interval")
        if self.place:
            fields["place"] = vars(self.place)
        if not self.tasks:
            del fields["tasks"]
        return fields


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
        """An exclusion in results.json."""
        return {"file": self.file, "reason": self.reason, "team": self.team}


@dataclass(frozen=True)
class Averaging:
    """What an overall board is the mean of. Its tasks have `item_sets` independent sets of items among them."""

    overall: Overall
    metric_name: str
    metric: Metric
    item_sets: int = 0


@dataclass(frozen=True)
class BoardData:
    """`pairs` runs through the rows in order: (1, 2), (1, 3), ..., (2, 3), ... `settings` are those actually used.

    `conditions` are the fields of the signature. `notes` are all that the organiser is told, and `public_notes`
    what a site may carry. `unranked` are late runs. An overall board has an `averaging`, and its `task` is made up.
    """

    task: Task
    split: str
    settings: Settings
    part: str | None = None
    items: int = 0
    unit: str = "item"
    units: int = 0
    conditions: dict[str, str] = field(default_factory=dict)
    rows: tuple[BoardRow, ...] = ()
    pairs: tuple[Pair, ...] = ()
    superseded: tuple[BoardRow, ...] = ()
    unranked: tuple[BoardRow, ...] = ()
    averaging: Averaging | None = None
    excluded: tuple[Excluded, ...] = ()
    published: tuple[PublishedRow, ...] = ()
    phase: str | None = None
    final: bool = False
    why_empty: str = ""
    notes: tuple[Note, ...] = ()
    public_notes: tuple[Note, ...] = ()

    @property
    def kind(self) -> Kind:
        return kind_of(self.task)

    @property
    def metric(self) -> str:
        """The name of the metric that ranks the rows."""
        if self.averaging:
            return self.averaging.metric_name
        return self.task.metric

    @property
    def measure(self) -> Metric:
        """That metric itself."""
        if self.averaging:
            return self.averaging.metric
        return self.kind.metric

    @property
    def signature(self) -> str:
        """All that the figures depend on, in one line."""
        return signature_text(self.conditions)
