"""A stack of linear models in which every choice is made by cross-validation on the training items."""

import warnings
from collections.abc import Sequence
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
from sharedtask.systems.parts.decisions import TINY, Decision, Objective, classes_of
from sharedtask.systems.parts.folds import Fold, folds, most_folds
from sharedtask.systems.parts.margins import Member, best_member
from sharedtask.systems.parts.views import Views, shapes
from sharedtask.systems.posts import Texts, as_posts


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
        labels, texts = np.asarray(labels), [post.text for post in as_posts(items)]
        self.classes_ = classes_of(labels)
        present = labels.astype(bool) if labels.ndim == 2 else labels[:, None] == self.classes_
        divisions = folds(items, labels, min(self.folds, most_folds(items)), self.seed)
        with warnings.catch_warnings():  # Members stop early on purpose, and a fold may well lack a rare label.
            warnings.simplefilter("ignore")
            columns = present[:, 1:] if labels.ndim == 1 and len(self.classes_) == 2 else present
            evidence = np.column_stack([*self._fit_members(texts, columns, divisions), shapes(texts)])
            blends = self._blends(columns.shape[1], evidence.shape[1])
            tried = [(blend, out_of_fold(blend, evidence, labels, divisions)) for blend in blends]
            blend, probabilities = max(tried, key=lambda trial: likelihood(trial[1], present))
            self.blend_ = clone(blend).fit(evidence, labels)
        self.decision_ = Decision.untuned(labels).tuned(probabilities, labels, self.objective)
        return self

    def predict_proba(self, items: Texts) -> Array:
        texts = [post.text for post in as_posts(items)]
        views = self.views_.of(texts)
        margins = [line.margins(views[member.view]) for member, line in self.members_]
        return np.asarray(self.blend_.predict_proba(np.column_stack([*margins, shapes(texts)])))

    def predict(self, items: Texts) -> Array:
        return self.decision_(self.predict_proba(items))

    def _fit_members(self, texts: list[str], columns: Array, divisions: Sequence[Fold]) -> list[Array]:
        """Fits each chosen member on all the items, and returns its margins out of fold."""
        self.views_, views = Views.fitted(texts)
        self.members_, margins = [], []
        for family, present in track([(family, column) for family in self.families for column in columns.T], "members"):
            features = views[family[0].view]
            member, held_out = best_member(family, features, present, divisions, self.seed)
            self.members_.append((member, member.fit(features, present, self.seed)))
            margins.append(held_out)
        return margins

    def _blends(self, labels: int, columns: int) -> list[Any]:
        """Evidence is clipped to its training range, or a text of an unseen length would outvote every member."""
        return [
            make_pipeline(
                ColumnTransformer([("used", MinMaxScaler(clip=True), slice(width))]),
                StandardScaler(),
                PerLabel(LogisticRegression(C=strength, max_iter=300)),
            )
            for width in (labels, len(self.members_), columns)
            for strength in (0.1, 1.0)
        ]


def out_of_fold(blend: Any, evidence: Array, labels: Array, divisions: Sequence[Fold]) -> Array:
    return np.asarray(cross_val_predict(blend, evidence, labels, cv=divisions, method="predict_proba"))


def likelihood(probabilities: Array, present: Array) -> float:
    """Steadier than the task's metric for choosing among close blends."""
    return float(np.log(np.where(present, probabilities, 1 - probabilities) + TINY).mean())
