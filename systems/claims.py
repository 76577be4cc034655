"""What the papers report, and how each figure was measured. The claims themselves are in claims.toml."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import numpy as np
from sklearn.model_selection import train_test_split

from sharedtask.core.errors import Problem, SharedTaskError, refuse
from sharedtask.reading.source import decode, read_file
from sharedtask.tasks.data.access import load_split
from sharedtask.tasks.schema import convert
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Task

BUILTIN = Path(__file__).with_name("claims.toml")


@dataclass(frozen=True)
class Figure:
    """A reported score, as a fraction. The metric and the part default to those that decide the task's ranks."""

    score: float | None = None
    rank: int | None = None
    metric: str = ""
    part: Literal["public", "private"] | None = None


@dataclass(frozen=True)
class Holdout:
    """A paper's own test set: `items` drawn from these splits by scikit-learn, unstratified."""

    items: int
    seed: int = 0
    splits: tuple[str, ...] = ("train",)


@dataclass(frozen=True)
class Claim:
    """Without a `holdout` it is trained on `train` and scored on the task's split. `obstacle` says why it cannot be."""

    task: str
    system: str
    figures: tuple[Figure, ...]
    settings: dict[str, str | float | int | bool] = field(default_factory=dict)
    holdout: Holdout | None = None
    seeds: int = 1
    tolerance: float = 0.02
    obstacle: str = ""

    def splits(self, task: Task, repeat: int) -> tuple[Split, Split]:
        """What to train on and what to score. Each repeat draws a holdout anew, the first with the paper's seed."""
        if self.holdout is None:
            return load_split(task, "train"), load_split(task, task.split)
        pool = pooled([load_split(task, name) for name in self.holdout.splits])
        if not 0 < self.holdout.items < len(pool):
            raise refuse(f"cannot hold out {self.holdout.items:,} of {len(pool):,} items")
        rows = train_test_split(
            np.arange(len(pool)), test_size=self.holdout.items, random_state=self.holdout.seed + repeat
        )
        return pool.take(rows[0]), pool.take(rows[1])


@dataclass(frozen=True)
class ClaimsFile:
    claim: tuple[Claim, ...]


def pooled(splits: Sequence[Split]) -> Split:
    """Several splits as one, which is none of the task's own and so is never set beside its board."""
    labels = [split.labels for split in splits if split.labels is not None]
    if not splits or len(labels) < len(splits):
        raise refuse("a holdout is drawn from splits that have their gold labels")
    size = sum(map(len, splits))
    joined = Split("holdout", list(map(str, range(size))), np.concatenate(labels))
    columns = {
        name: [value for split in splits for value in getattr(split, name)]
        for name in ("texts", "contexts", "groups")
        if all(getattr(split, name) for split in splits)
    }
    return replace(joined, **columns)  # type: ignore[arg-type]


def read_claims(path: Path = BUILTIN) -> tuple[Claim, ...]:
    try:
        table = tomllib.loads(decode(read_file(path)).text)
    except tomllib.TOMLDecodeError as error:
        raise refuse(f"is not valid TOML: {error}", file=str(path)) from error
    problems: list[Problem] = []
    content: ClaimsFile = convert(table, ClaimsFile, "", problems)
    for number, claim in enumerate(() if problems else content.claim, 1):
        if claim.seeds < 1 or not claim.figures or (claim.holdout and claim.holdout.seed < 0):
            problems.append(Problem(f"claim[{number}] needs a figure, seeds of 1 or more, and no negative seed"))
    if problems:
        raise SharedTaskError(*(replace(problem, file=str(path)) for problem in problems))
    return content.claim
