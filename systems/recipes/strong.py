"""Our recipe for any task, on a CPU and without torch."""

from typing import Any

from sklearn.pipeline import make_pipeline

from sharedtask.systems.parts import cleaning
from sharedtask.systems.parts.margins import Member
from sharedtask.systems.parts.stacking import Stack
from sharedtask.systems.system import Setup

FAMILIES = [
    [
        Member("both", "svm", strength=0.1),
        Member("both", "svm", strength=0.1, class_weight="balanced"),
        Member("both", "svm", strength=0.4),
        Member("both", "svm", strength=0.4, class_weight="balanced"),
    ],
    [
        Member("characters", "svm", strength=0.3),
        Member("characters", "svm", strength=0.3, class_weight="balanced"),
    ],
    [
        Member("words", "svm", strength=0.3),
        Member("words", "svm", strength=0.3, class_weight="balanced"),
    ],
    [
        Member("presence", "nbsvm", strength=0.3),
        Member("presence", "nbsvm", strength=0.3, class_weight="balanced"),
    ],
    [Member("presence", "bayes")],
    [Member("both", "sparse", strength=0.5, class_weight="balanced")],
]
"""For each label the stack takes one member of each family. The first family is also tried alone."""


def strong(setup: Setup, *, folds: int = 5) -> Any:
    """A stack of linear models on words and characters, tuned by cross-validation."""
    return make_pipeline(cleaning.lightly(), Stack(FAMILIES, folds, setup.objective, setup.seed))
