"""A competition: several tasks under one set of dates, teams and rules."""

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

    @property
    def files(self) -> list[Path]:
        """Every file of the user's that it or its tasks name."""
        return list(dict.fromkeys(path for task in self.tasks for path in task.files))
