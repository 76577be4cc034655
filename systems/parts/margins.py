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

# A stack fits hundreds of SVMs, so each stops early.
SVM_TOLERANCE = 0.01
SVM_ITERATIONS = 100


@dataclass(frozen=True, eq=False)
class Hyperplane:
    """A fitted member. `scale` multiplies the features, whose rows are then brought back to unit length."""

    weights: Array
    bias: float = 0.0
    scale: Array | None = None

    def margins(self, features: Any) -> Array:
        """A number for each item, which is higher where the label is likelier."""
        return np.asarray(rescaled(features, self.scale) @ self.weights + self.bias)


@dataclass(frozen=True)
class Member:
    """An SVM, one with an L1 penalty, naive Bayes, or an SVM on features scaled by naive Bayes (NB-SVM)."""

    view: str
    kind: Literal["svm", "sparse", "bayes", "nbsvm"] = "svm"
    strength: float = 0.3
    class_weight: Literal["balanced"] | None = None

    def fit(self, features: Any, present: Array, seed: int) -> Hyperplane:
        """Separate the items where the label is `present` from the rest. If all are alike, the margin is constant."""
        width = features.shape[1]
        if not present.any():
            return Hyperplane(np.zeros(width), bias=-1.0)
        if present.all():
            return Hyperplane(np.zeros(width), bias=1.0)
        if self.kind == "bayes":
            return Hyperplane(log_ratios(features, present), scale=np.ones(width))
        return self._fit_svm(features, present, seed)

    def _fit_svm(self, features: Any, present: Array, seed: int) -> Hyperplane:
        scale = None
        if self.kind == "nbsvm":
            scale = log_ratios(features, present)
        penalty = "l1" if self.kind == "sparse" else "l2"
        model = LinearSVC(
            penalty,
            C=self.strength,
            class_weight=self.class_weight,
            tol=SVM_TOLERANCE,
            max_iter=SVM_ITERATIONS,
            random_state=seed,
        )
        model.fit(rescaled(features, scale), present)
        return Hyperplane(model.coef_[0], float(model.intercept_[0]), scale)

    def out_of_fold(self, features: Any, present: Array, folds: Sequence[Fold], seed: int) -> Array:
        """Each item's margin from a fit without its fold."""
        margins = np.zeros(len(present))
        for seen, held in folds:
            hyperplane = self.fit(features[seen], present[seen], seed)
            margins[held] = hyperplane.margins(features[held])
        return margins


def best_member(
    options: Sequence[Member], features: Any, present: Array, folds: Sequence[Fold], seed: int
) -> tuple[Member, Array]:
    """The option that best ranks the rarer side of the label out of fold, and its margins there."""
    margins = [member.out_of_fold(features, present, folds, seed) for member in options]
    precisions = [_precision_on_rarer_side(present, each) for each in margins]
    best = int(np.argmax(precisions))
    return options[best], margins[best]


def _precision_on_rarer_side(present: Array, margins: Array) -> float:
    """The average precision in finding the items with the label or, if most have it, those without."""
    if present.mean() <= 0.5:
        return float(average_precision_score(present, margins))
    return float(average_precision_score(~present, -margins))


def log_ratios(features: Any, present: Array) -> Array:
    """How much likelier each feature is with the label than without it."""
    return np.asarray(_log_shares(features, present) - _log_shares(features, ~present))


def _log_shares(features: Any, chosen: Array) -> Array:
    """The logarithm of each feature's share of the total over the chosen items, with add-one smoothing."""
    totals = 1 + features.T @ chosen.astype(float)
    return np.asarray(np.log(totals / totals.sum()))


def rescaled(features: Any, scale: Array | None) -> Any:
    """A CSR matrix with each column multiplied by its scale, and each row then of unit length."""
    if scale is None:
        return features
    values = features.data * scale[features.indices]
    scaled = sparse.csr_matrix((values, features.indices, features.indptr), features.shape)
    return normalize(scaled, copy=False)
