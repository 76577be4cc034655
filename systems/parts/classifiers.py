"""Classifiers that scikit-learn lacks, most of them wrappers around its own."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.special import expit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.ensemble import VotingClassifier
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split
from sklearn.multiclass import OneVsRestClassifier

from sharedtask.core.arrays import Array
from sharedtask.systems.parts.folds import hold_out


def probabilities_of(model: Any, items: Any, *, multilabel: bool = False) -> Array:
    """A column for each class that the model saw. A margin is squashed into 0 to 1: in order, but not calibrated."""
    if hasattr(model, "predict_proba"):
        return np.asarray(model.predict_proba(items))
    margins = model.decision_function(items)
    if margins.ndim == 1:
        return np.column_stack([expit(-margins), expit(margins)])
    return np.asarray(expit(margins) if multilabel else softmax(margins, axis=1))


class Wrapper(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Predicts with the model that `choose` fitted."""

    def choose(self, features: Any, labels: Array) -> Any:
        raise NotImplementedError

    def fit(self, features: Any, labels: Any) -> Self:
        labels = np.asarray(labels)
        self.multilabel_ = labels.ndim == 2
        self.model_ = self.choose(features, labels)
        self.classes_ = self.model_.classes_
        return self

    def predict(self, features: Any) -> Array:
        return np.asarray(self.model_.predict(features))

    def predict_proba(self, features: Any) -> Array:
        return probabilities_of(self.model_, features, multilabel=self.multilabel_)


class Scored(Wrapper):
    """Gives any classifier a `predict_proba`."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def choose(self, features: Any, labels: Array) -> Any:
        return clone(self.estimator).fit(features, labels)


class PerLabel(Wrapper):
    """Fits a single-label classifier as it is, or once for each label of a multi-label task."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def choose(self, features: Any, labels: Array) -> Any:
        model = Scored(self.estimator)
        return (OneVsRestClassifier(model) if labels.ndim == 2 else model).fit(features, labels)


class OnShare(Wrapper):
    """Trains on a random share of the items, as a paper does that sets the rest aside for validation."""

    def __init__(self, estimator: Any, share: float = 0.8, seed: int = 0) -> None:
        self.estimator = estimator
        self.share = share
        self.seed = seed

    def choose(self, features: Any, labels: Array) -> Any:
        features, _, labels, _ = train_test_split(features, labels, train_size=self.share, random_state=self.seed)
        return clone(self.estimator).fit(features, labels)


class BalancedIfSkewed(Wrapper):
    """Turns on balanced class weights where some class is under half the size of the largest."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def choose(self, features: Any, labels: Array) -> Any:
        _, sizes = np.unique(labels, return_counts=True)
        weights = "balanced" if 2 * sizes.min() < sizes.max() else None
        return clone(self.estimator).set_params(class_weight=weights).fit(features, labels)


class BestOf(Wrapper):
    """The candidate with the best F1 on a held-out tenth, then the least error, refitted on everything.

    A candidate is a classifier and the most items that it can take.
    """

    def __init__(self, candidates: Sequence[tuple[Any, float]], seed: int = 0) -> None:
        self.candidates = candidates
        self.seed = seed

    def choose(self, features: Any, labels: Array) -> Any:
        training, held = hold_out(range(len(labels)), labels, 0.1, self.seed)
        classes = np.unique(labels)
        scored = classes[1:] if len(classes) == 2 else classes

        def merit(candidate: Any) -> tuple[float, float]:
            predicted = clone(candidate).fit(features[training], labels[training]).predict(features[held])
            f1 = f1_score(labels[held], predicted, labels=scored, average="macro", zero_division=0)
            return f1, -np.mean(predicted != labels[held])

        able = [candidate for candidate, most in self.candidates if len(labels) <= most]
        return clone(max(able, key=merit)).fit(features, labels)


class MajorityVote(VotingClassifier):  # type: ignore[misc]
    """A hard vote whose score for a class is its share of the votes."""

    def predict_proba(self, features: Any) -> Array:
        votes = np.column_stack([voter.predict(features) for voter in self.estimators_])
        return np.asarray((votes[:, :, None] == np.arange(len(self.classes_))).mean(axis=1))
