"""A competition: several tasks under one set of dates, teams and rules."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from sharedtask.tasks.task import FORMAT_VERSION, Phase, RankingRules, Task, TeamRules

COMPETITION_FILE = "competition.toml"


@dataclass(frozen=True)
class Overall:
    """A board of the mean of several tasks' official scores. `missing` is what skipping one of them costs a team."""

    name: str
    tasks: tuple[str, ...]
    missing: Literal["unranked", "zero"] = "unranked"
    title: str = ""

    def skipped(self, entered: Collection[str]) -> list[str]:
        """Its tasks that are not among those `entered`."""
        return [name for name in self.tasks if name not in entered]

    def admits(self, entered: Collection[str]) -> bool:
        """Whether a team that has scores on these of its tasks has a mean."""
        return bool(entered) and (self.missing == "zero" or not self.skipped(entered))

    def mean(self, scores: Mapping[str, float]) -> float:
        """Of a team's scores on its tasks. One that the team skipped counts as 0."""
        return sum(scores.values()) / len(self.tasks)


@dataclass(frozen=True)
class SharedSplit:
    """What holds for the split of this name in every task."""

    exclude: str


@dataclass(frozen=True)
class CompetitionFile:
    """The schema of a competition file: each field is a key, with its type and default."""

    name: str
    tasks: tuple[str, ...]
    format_version: int = FORMAT_VERSION
    title: str = ""
    description: str = ""
    terms: str = ""
    ended: bool = False
    ranking: RankingRules = field(default_factory=RankingRules)
    phases: tuple[Phase, ...] = ()
    teams: dict[str, TeamRules] = field(default_factory=dict)
    splits: dict[str, SharedSplit] = field(default_factory=dict)
    overall: tuple[Overall, ...] = ()


@dataclass(frozen=True)
class Competition:
    """Its `tasks` have the shared keys filled in. `path` is the user's file, and None for a built-in competition."""

    name: str
    tasks: tuple[Task, ...]
    overall: tuple[Overall, ...] = ()
    title: str = ""
    description: str = ""
    terms: str = ""
    path: Path | None = None

    def tasks_of(self, overall: Overall) -> list[Task]:
        """The tasks whose mean an overall board shows."""
        by_name = {task.name: task for task in self.tasks}
        return [by_name[name] for name in overall.tasks]
