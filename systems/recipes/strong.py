"""Our recipe for any task, on a CPU and without torch."""

from typing import Any, Literal

from sklearn.pipeline import make_pipeline

from sharedtask.systems.parts import cleaning
from sharedtask.systems.parts.margins import Member
from sharedtask.systems.parts.stacking import Stack
from sharedtask.systems.system import Setup

WEIGHTS: tuple[Literal["balanced"] | None, ...] = (None, "balanced")
FAMILIES = [
    [Member("both", "svm", strength, weights) for strength in (0.1, 0.4) for weights in WEIGHTS],
    [Member("characters", "svm", 0.3, weights) for weights in WEIGHTS],
    [Member("words", "svm", 0.3, weights) for weights in WEIGHTS],
    [Member("presence", "nbsvm", 0.3, weights) for weights in WEIGHTS],
    [Member("presence", "bayes")],
    [Member("both", "sparse", 0.5, "balanced")],
]


def strong(setup: Setup, *, folds: int = 5) -> Any:
    """A stack of linear models on words and characters, tuned by cross-validation."""
    return make_pipeline(cleaning.lightly(), Stack(FAMILIES, folds, setup.objective, setup.seed))
