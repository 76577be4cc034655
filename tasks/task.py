"""A task's definition. These classes are the task file's schema: each field is a key, with its type and default."""

import re
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import Literal, get_args

from sharedtask.core.wording import Worded

FORMAT_VERSION = 1
PLAIN_NAME = re.compile(r'(?![. ])[^\x00-\x1f/\\:*?"<>|]{1,60}')
Part = Literal["public", "private"]
PARTS = get_args(Part)
TRAINING = ("train", "dev")
SUFFIX_BY_DELIMITER = {",": "csv", ";": "csv", "\t": "tsv"}
SUFFIX_BY_TYPE = {
    "jsonl": "jsonl",
    "json": "json",
    "json-by-id": "json",
    "conll": "conll",
    "trec": "txt",
    "lines": "txt",
}


@dataclass(frozen=True)
class Format:
    """The official form of a run, or the form of a split's files."""

    type: Literal["delimited", "jsonl", "json", "json-by-id", "conll", "trec", "lines"] = "delimited"
    align: Literal["id", "position"] = "id"
    columns: tuple[str, ...] = ()
    extra: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    encoding: str = ""
    delimiter: str = ","
    quoting: bool = True
    header: bool = True
    invalid: Literal["reject", "miss"] = "reject"
    missing: Literal["reject", "empty"] = "reject"
    id: str = ""
    text: str = ""
    context: str = ""
    label: str = ""
    score: str = ""
    group: str = ""
    part: str = ""
    filler: str = ""
    file: str = ""
    offsets: bool = False
    flag_order: tuple[str, ...] = ()
    spellings: dict[str, str] = field(default_factory=dict)
    where: dict[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def id_columns(self) -> tuple[str, ...]:
        """The name of the column of ids, or none where rows are paired by position."""
        if self.align == "position":
            return ()
        return (self.id or "id",)

    @property
    def is_json(self) -> bool:
        """Whether a cell can be a list or an object."""
        return self.type.startswith("json")

    @property
    def file_name(self) -> str:
        """What a run in this form is called inside its zip."""
        if self.file:
            return self.file
        suffix = SUFFIX_BY_TYPE.get(self.type) or SUFFIX_BY_DELIMITER.get(self.delimiter, "txt")
        return f"predictions.{suffix}"


@dataclass(frozen=True)
class Scoring:
    """The choices on which scorers disagree. Each kind takes some of them, which `docs/kinds.md` explains.

    `plugins` names the metrics that come from plug-ins, so that runs can be checked where those are not installed.
    """

    distance: Literal["", "position", "value"] = ""
    epsilon: float = 1e-12
    added: float = 1e-9
    sum_to_one: bool = True
    strict: bool = False
    bare_tags: Literal["reject", "joined", "single"] = "reject"
    overlap: Literal["type", "partial"] = "type"
    both_empty: float = 1.0
    average: Literal["items", "pooled"] = "items"
    ties: Literal["run", "trec"] = "run"
    gain: Literal["linear", "exponential"] = "linear"
    relevant_from: int = 1
    nothing_relevant: Literal["zero", "skip"] = "zero"
    candidates: Literal["", "listed", "any"] = ""
    normalise: Literal["spaces", "case", "squad"] = "spaces"
    plugins: tuple[str, ...] = ()


@dataclass(frozen=True)
class RankingRules:
    """Which of a team's runs counts, and how scores become ranks."""

    ties: Literal["competition", "dense", "ordinal"] = "competition"
    run: Literal["best", "last", "chosen", "all"] = "best"
    decimals: int | None = None
    max_runs: int | None = None
    part: Part | None = None
    phase: str = ""
    keep: Literal["first", "last"] = "first"
    late: Literal["excluded", "unranked"] = "excluded"
    run_names: str = ""


@dataclass(frozen=True)
class TeamRules:
    """An organiser's exceptions for one team. They hold for the `tasks` listed, or else for all."""

    deadline: datetime | date | None = None
    extra_runs: int = 0
    disqualified: bool | str = False
    tasks: tuple[str, ...] = ()
    phase: str = ""


@dataclass(frozen=True)
class OnlyWhere:
    """Only the items that have this gold label in another task are scored."""

    task: str
    label: str


@dataclass(frozen=True)
class SplitSpec:
    """Where a split's items are, and what is known about them beforehand."""

    file: str = ""
    gold: str = ""
    more_gold: tuple[str, ...] = ()
    format: Format = field(default_factory=Format)
    gold_format: Format = field(default_factory=Format)
    run_format: Format | None = None
    group: str = ""
    part: str = ""
    exclude: str = ""
    loader: str = ""
    options: dict[str, str] = field(default_factory=dict)
    items: int | None = None
    labelled: bool = True
    leaks_labels: bool = False
    accepted_leaks: tuple[Literal["ids", "texts", "groups", "order", "overlap"], ...] = ()
    id_pattern: str = ""
    note: str = ""

    def layout(self, *, gold: bool = False) -> Format | None:
        """The form of `file`, or of `gold`, where it is not the task's. A gold file's defaults to that of `file`."""
        undeclared = Format()
        if gold and self.gold_format != undeclared:
            return self.gold_format
        if self.format != undeclared:
            return self.format
        return None

    @property
    def file_names(self) -> list[str]:
        """Every file that the split is built from."""
        return list(filter(None, [self.file, self.gold, *self.more_gold, self.options.get("without")]))


@dataclass(frozen=True)
class Data:
    """How users get the data. With `url` and `files` (each path's SHA-256) it is fetched, otherwise imported."""

    obtain: str = ""
    licence: str = ""
    url: str = ""
    files: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class PublishedRow:
    """One entry of the competition's own board. `file` is its run, where that comes with the data."""

    team: str
    rank: int | None = None
    score: float | None = None
    run: str = ""
    file: str = ""
    status: Literal["", "baseline", "withdrawn"] = ""


@dataclass(frozen=True)
class Published:
    """The competition's own board. Scores are fractions; `complete` is false where only the top is known."""

    source: str = ""
    decimals: int = 4
    complete: bool = True
    rows: tuple[PublishedRow, ...] = ()


@dataclass(frozen=True)
class Phase:
    """A period in which teams send runs for one split."""

    name: str
    start: datetime | date
    end: datetime | date | None = None
    timezone: str = ""
    split: str = ""
    max_runs: int | None = None
    max_runs_per_day: int | None = None
    feedback: Literal["score", "none"] | None = None


@dataclass(frozen=True)
class Membership:
    """The competition that a task is in. `path` is its file, and None for a built-in one.

    `exclusions` has the list of withdrawn items that its tasks share, by split.
    """

    name: str
    path: Path | None = None
    exclusions: dict[str, Path] = field(default_factory=dict)


@dataclass(frozen=True)
class Task:
    """All that a task file declares."""

    name: str
    kind: str
    labels: tuple[str, ...] = ()
    metric: str = field(default="", metadata={"required": True})
    format_version: int = FORMAT_VERSION
    version: str = "1"
    title: str = ""
    description: str = ""
    terms: str = ""
    languages: tuple[str, ...] = ()
    citation: str = ""
    positive: str = ""
    scored_labels: tuple[str, ...] = ()
    ordered: bool = True
    hierarchy: dict[str, tuple[str, ...]] = field(default_factory=dict)
    mean_over: str = ""
    only_where: OnlyWhere | None = None
    secondary: tuple[str, ...] | None = None
    split: str = "test"
    ended: bool = False
    aliases: dict[str, str] = field(default_factory=dict)
    inferred: dict[str, str] = field(default_factory=dict)
    format: Format = field(default_factory=Format)
    scoring: Scoring = field(default_factory=Scoring)
    ranking: RankingRules = field(default_factory=RankingRules)
    splits: dict[str, SplitSpec] = field(default_factory=dict)
    data: Data = field(default_factory=Data)
    published: Published = field(default_factory=Published)
    phases: tuple[Phase, ...] = ()
    teams: dict[str, TeamRules] = field(default_factory=dict)
    path: Path | None = field(default=None, metadata={"key": False})
    """The user's task file. None for a built-in task."""
    hierarchy_file: Path | None = field(default=None, metadata={"key": False})
    """Where `hierarchy` was read from, if the task file names a file."""
    competition: "Membership | None" = field(default=None, metadata={"key": False})
    condition: "Task | None" = field(default=None, metadata={"key": False}, repr=False)
    """The task that `only_where` names, where that is at hand."""

    @property
    def group(self) -> str:
        """What the task calls a group of items that are not independent, such as "thread"; empty if it has none."""
        if self.format.group:
            return self.format.group
        return next((spec.group for spec in self.splits.values() if spec.group), "")

    @property
    def part_column(self) -> str:
        """The name of the column that says public or private; empty if the task declares none."""
        if self.format.part:
            return self.format.part
        return next((spec.part for spec in self.splits.values() if spec.part), "")

    @property
    def deciding_part(self) -> Part | None:
        """The part whose score decides the ranks, or None for a task without parts."""
        if self.ranking.part:
            return self.ranking.part
        if self.part_column:
            return "private"
        return None

    @property
    def run_formats(self) -> list[Format]:
        """Every official form of a run, the task's own first."""
        return [self.format, *(spec.run_format for spec in self.splits.values() if spec.run_format)]

    @property
    def scored_splits(self) -> list[str]:
        """The official split, and those of the phases."""
        return list(dict.fromkeys([self.split, *map(self.split_in, self.phases)]))

    def split_in(self, phase: Phase | None) -> str:
        """The split that a phase scores: its own, or else the official one."""
        if phase and phase.split:
            return phase.split
        return self.split

    def max_runs_in(self, phase: Phase | None) -> int | None:
        """The most runs that a team may send: the phase's own limit, or else the task's."""
        if phase and phase.max_runs:
            return phase.max_runs
        return self.ranking.max_runs

    def values_taken(self, column: str) -> list[str]:
        """The values of a column by which any of the task's files picks its rows. None do, for most columns."""
        forms = [self.format]
        for spec in self.splits.values():
            forms += [spec.format, spec.gold_format]
        values: list[str] = []
        for form in forms:
            for name, taken in form.where.items():
                if name.strip().casefold() == column.strip().casefold():
                    values += taken
        return list(dict.fromkeys(values))

    def is_training(self, split: str) -> bool:
        """Whether the split is for learning from, and no phase scores it."""
        return split in TRAINING and split not in self.scored_splits

    @property
    def files(self) -> list[Path]:
        """A user's task file, that of its competition, and the data files that they name."""
        files = []
        if self.competition and self.competition.path:
            files += [self.competition.path, *self.competition.exclusions.values()]
        if self.path is None:
            return files
        files += filter(None, [self.path, self.hierarchy_file])
        for spec in self.splits.values():
            files += [self.path.parent / file for file in (spec.file, spec.gold, *spec.more_gold, spec.exclude) if file]
        return files

    @property
    def gold_files(self) -> list[Path]:
        """Those of `files` that hold labels which participants must not get."""
        if self.path is None:
            return []
        secret = [spec for name, spec in self.splits.items() if spec.labelled and not self.is_training(name)]
        named = [file for spec in secret for file in (spec.gold or spec.file, *spec.more_gold)]
        return [self.path.parent / file for file in named if file]

    @property
    def handle(self) -> str:
        """What to type after `--task`."""
        from shlex import quote

        if self.path is None:
            return self.name
        return quote(str(self.path))

    @property
    def how_to_obtain(self) -> Worded:
        """Advice for a user who lacks the task's data."""
        argument = repr(str(self.path or self.name))
        importing = Worded(
            f"`sharedtask.import_data({argument}, PATH)`", f"`sharedtask data import --task {self.handle} PATH`"
        )
        if self.data.url:
            fetching = Worded(f"`sharedtask.fetch_data({argument})`", f"`sharedtask data fetch --task {self.handle}`")
            return "Run " + fetching + ", or, with a copy at hand, " + importing
        first_step = self.data.obtain or "Get the files from the organisers"
        return f"{first_step}. Then run " + importing
