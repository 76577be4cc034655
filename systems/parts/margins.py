"""Linear models that each give one label a margin. They are the members of a stack."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy import sparse
from sklearn.metrics import average_precision_score
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from sharedtask.core.arrays import Array
from sharedtask.systems.parts.folds import Fold


@dataclass(frozen=True, eq=False)
class Line:
    """`scale` multiplies the features, whose rows are then brought back to unit length."""

    weights: Array
    bias: float = 0.0
    scale: Array | None = None

    def margins(self, features: Any) -> Array:
        return np.asarray(rescaled(features, self.scale) @ self.weights + self.bias)


@dataclass(frozen=True)
class Member:
    """An SVM, one with an L1 penalty, naive Bayes, or an SVM on features scaled by naive Bayes (NB-SVM)."""

    view: str
    kind: Literal["svm", "sparse", "bayes", "nbsvm"] = "svm"
    strength: float = 0.3
    weights: Literal["balanced"] | None = None

    def fit(self, features: Any, present: Array, seed: int) -> Line:
        if present.all() or not present.any():
            return Line(np.zeros(features.shape[1]), 1.0 if present.any() else -1.0)
        if self.kind == "bayes":
            return Line(log_ratios(features, present), scale=np.ones(features.shape[1]))
        scale = log_ratios(features, present) if self.kind == "nbsvm" else None
        penalty = "l1" if self.kind == "sparse" else "l2"
        model = LinearSVC(
            penalty, C=self.strength, class_weight=self.weights, tol=0.01, max_iter=100, random_state=seed
        )
        model.fit(rescaled(features, scale), present)
        return Line(model.coef_[0], float(model.intercept_[0]), scale)

    def out_of_fold(self, features: Any, present: Array, folds: Sequence[Fold], seed: int) -> Array:
        margins = np.zeros(len(present))
        for seen, held in folds:
            margins[held] = self.fit(features[seen], present[seen], seed).margins(features[held])
        return margins


def best_member(
    options: Sequence[Member], features: Any, present: Array, folds: Sequence[Fold], seed: int
) -> tuple[Member, Array]:
    """The option that best ranks the rarer side of the label out of fold, and its margins there."""
    tried = [(member, member.out_of_fold(features, present, folds, seed)) for member in options]
    sign = 1 if present.mean() <= 0.5 else -1
    return max(tried, key=lambda trial: average_precision_score(present == (sign > 0), sign * trial[1]))


def log_ratios(features: Any, present: Array) -> Array:
    """How much likelier each feature is with the label than without it."""
    with_label, without = (1 + features.T @ rows.astype(float) for rows in (present, ~present))
    return np.asarray(np.log(with_label / with_label.sum()) - np.log(without / without.sum()))


def rescaled(features: Any, scale: Array | None) -> Any:
    if scale is None:
        return features
    scaled = sparse.csr_matrix(
        (features.data * scale[features.indices], features.indices, features.indptr), features.shape
    )
    return normalize(scaled, copy=False)
