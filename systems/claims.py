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
LARGEST_HOLDOUT_SEED = 2**32 - 1
"""scikit-learn takes no larger one."""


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
    """What a paper reports of one system. Its fields are the keys of a `[[claim]]` table.

    Without a `holdout`, the system is trained on `train` and scored on the task's split. `obstacle` says why the claim
    cannot be checked at all.
    """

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
            raise refuse(f"cannot hold out {self.holdout.items:,} of {len(pool):,} items", code="bad-holdout-size")
        seed = self.holdout.seed + repeat
        seen, held = train_test_split(np.arange(len(pool)), test_size=self.holdout.items, random_state=seed)
        return pool.take(seen), pool.take(held)


@dataclass(frozen=True)
class ClaimsFile:
    """The schema of a claims file: a `[[claim]]` table for each claim."""

    claim: tuple[Claim, ...]


def pooled(splits: Sequence[Split]) -> Split:
    """Several splits as one, which is none of the task's own and so is never set beside its board."""
    labels = [split.labels for split in splits if split.labels is not None]
    if not splits or len(labels) < len(splits):
        raise refuse("a holdout is drawn from splits that have their gold labels", code="no-gold")
    size = sum(len(split) for split in splits)
    ids = [str(number) for number in range(size)]
    return Split(
        "holdout",
        ids,
        np.concatenate(labels),
        texts=_chained([split.texts for split in splits]),
        contexts=_chained([split.contexts for split in splits]),
        groups=_chained([split.groups for split in splits]),
    )


def _chained(columns: Sequence[Sequence[str] | None]) -> list[str] | None:
    """One column of each split, end to end; None unless every split has it."""
    values: list[str] = []
    for column in columns:
        if not column:
            return None
        values.extend(column)
    return values


def read_claims(path: Path = BUILTIN) -> tuple[Claim, ...]:
    """The claims in a file, or an error with everything that is wrong with it."""
    try:
        table = tomllib.loads(decode(read_file(path)).text)
    except tomllib.TOMLDecodeError as error:
        raise refuse(f"is not valid TOML: {error}", file=str(path), code="invalid-toml") from error
    problems: list[Problem] = []
    content: ClaimsFile = convert(table, ClaimsFile, "", problems)
    if not problems:
        problems = _claim_problems(content.claim)
    if problems:
        raise SharedTaskError(*(replace(problem, file=str(path)) for problem in problems))
    return content.claim


def _claim_problems(claims: Sequence[Claim]) -> list[Problem]:
    """What the schema's types cannot rule out."""
    problems = []
    for number, claim in enumerate(claims, 1):
        if not _is_runnable(claim):
            cause = f"claim[{number}] needs a figure, seeds of 1 or more, and no negative seed"
            problems.append(Problem(cause, code="invalid-claim"))
        if _has_too_large_a_seed(claim):
            cause = f"claim[{number}] would draw a holdout with a seed above {LARGEST_HOLDOUT_SEED}"
            remedy = "Lower holdout.seed. Each of the claim's seeds after the first adds 1 to it"
            problems.append(Problem(cause, remedy, code="bad-seed"))
    return problems


def _is_runnable(claim: Claim) -> bool:
    if claim.seeds < 1 or not claim.figures:
        return False
    return claim.holdout is None or claim.holdout.seed >= 0


def _has_too_large_a_seed(claim: Claim) -> bool:
    if claim.holdout is None:
        return False
    last_seed = claim.holdout.seed + claim.seeds - 1
    return last_seed > LARGEST_HOLDOUT_SEED
