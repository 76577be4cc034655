"""A stack of linear models in which every choice is made by cross-validation on the training items."""

import warnings
from collections.abc import Sequence
from itertools import product
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from sharedtask.core.arrays import Array
from sharedtask.core.progress import track
from sharedtask.systems.parts.classifiers import PerLabel
from sharedtask.systems.parts.decisions import TINY, Decision, Objective, classes_of, indicators
from sharedtask.systems.parts.folds import Fold, folds, most_folds
from sharedtask.systems.parts.margins import Hyperplane, Member, best_member
from sharedtask.systems.parts.views import Views, shapes
from sharedtask.systems.posts import Texts, as_posts

BLEND_STRENGTHS = (0.1, 1.0)
"""The values of `C` that are tried for the blend."""
BLEND_ITERATIONS = 300


class Stack(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """For each label, takes the best option of each family of members; blends their margins; tunes the thresholds.

    The blend is a logistic regression on the first family, on all of them, or on all and the text's shape.
    """

    def __init__(
        self, families: Sequence[Sequence[Member]], folds: int = 5, objective: Objective | None = None, seed: int = 0
    ):
        self.families = families
        self.folds = folds
        self.objective = objective
        self.seed = seed

    def fit(self, items: Texts, labels: Any) -> Self:
        """Choose the members, the blend and the thresholds in turn, all on the same folds."""
        labels = np.asarray(labels)
        texts = _texts_of(items)
        self.classes_ = classes_of(labels)
        present = indicators(labels, self.classes_).astype(bool)
        targets = present
        if labels.ndim == 1 and len(self.classes_) == 2:  # One margin tells two classes apart.
            targets = present[:, 1:]
        number = min(self.folds, most_folds(items))
        divisions = folds(items, labels, number, self.seed)
        with warnings.catch_warnings():  # Members stop early on purpose, and a fold may well lack a rare label.
            warnings.simplefilter("ignore")
            margins = self._fit_members(texts, targets, divisions)
            evidence = _evidence(margins, texts)
            # The evidence starts with the first family's margins, goes on with the others', and ends with the shape.
            widths = (targets.shape[1], len(margins), evidence.shape[1])
            blend, probabilities = _best_blend(widths, evidence, labels, present, divisions)
            self.blend_ = clone(blend).fit(evidence, labels)
        self.decision_ = Decision.untuned(labels).tuned(probabilities, labels, self.objective)
        return self

    def predict_proba(self, items: Texts) -> Array:
        """The blend's probabilities, which the tuned thresholds do not change."""
        texts = _texts_of(items)
        views = self.views_.of(texts)
        margins = [hyperplane.margins(views[member.view]) for member, hyperplane in self.members_]
        return np.asarray(self.blend_.predict_proba(_evidence(margins, texts)))

    def predict(self, items: Texts) -> Array:
        """The labels, by the tuned thresholds."""
        return self.decision_(self.predict_proba(items))

    def _fit_members(self, texts: list[str], targets: Array, divisions: Sequence[Fold]) -> list[Array]:
        """Fits each chosen member on all the items, and returns its margins out of fold."""
        self.views_, views = Views.fitted(texts)
        self.members_: list[tuple[Member, Hyperplane]] = []
        margins = []
        pairs = list(product(self.families, targets.T))
        for family, present in track(pairs, "members"):
            features = views[family[0].view]
            member, held_out_margins = best_member(family, features, present, divisions, self.seed)
            self.members_.append((member, member.fit(features, present, self.seed)))
            margins.append(held_out_margins)
        return margins


def _texts_of(items: Texts) -> list[str]:
    return [post.text for post in as_posts(items)]


def _evidence(margins: list[Array], texts: list[str]) -> Array:
    """What a blend reads: a column for each member's margins, then the texts' shapes."""
    return np.column_stack([*margins, shapes(texts)])


def _best_blend(
    widths: Sequence[int], evidence: Array, labels: Array, present: Array, divisions: Sequence[Fold]
) -> tuple[Any, Array]:
    """The unfitted blend under which the labels are likeliest out of fold, and its probabilities there."""
    trials = []
    for width, strength in product(widths, BLEND_STRENGTHS):
        blend = _blend(width, strength)
        probabilities = cross_val_predict(blend, evidence, labels, cv=divisions, method="predict_proba")
        trials.append((blend, np.asarray(probabilities)))
    return max(trials, key=lambda trial: likelihood(trial[1], present))


def _blend(width: int, strength: float) -> Any:
    """A logistic regression on the first `width` columns of the evidence.

    Evidence is clipped to its training range, or a text of an unseen length would outvote every member.
    """
    return make_pipeline(
        ColumnTransformer([("used", MinMaxScaler(clip=True), slice(width))]),
        StandardScaler(),
        PerLabel(LogisticRegression(C=strength, max_iter=BLEND_ITERATIONS)),
    )


def likelihood(probabilities: Array, present: Array) -> float:
    """The mean log-likelihood, which is steadier than the task's metric for choosing among close blends."""
    of_the_truth = np.where(present, probabilities, 1 - probabilities)
    return float(np.log(of_the_truth + TINY).mean())
