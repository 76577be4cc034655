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

SELECTION_SHARE = 0.1
"""The share of the items on which `BestOf` compares its candidates."""


def probabilities_of(model: Any, items: Any, *, multilabel: bool = False) -> Array:
    """A column for each class that the model saw. A margin is squashed into 0 to 1: in order, but not calibrated."""
    if hasattr(model, "predict_proba"):
        return np.asarray(model.predict_proba(items))
    margins = model.decision_function(items)
    if margins.ndim == 1:
        return np.column_stack([expit(-margins), expit(margins)])
    if multilabel:
        return np.asarray(expit(margins))
    return np.asarray(softmax(margins, axis=1))


class Wrapper(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Predicts with the model that a subclass's `fit_model` returns."""

    def fit_model(self, features: Any, labels: Array) -> Any:
        """A fitted classifier. It must be a copy, since scikit-learn lets no `fit` change a parameter."""
        raise NotImplementedError

    def fit(self, features: Any, labels: Any) -> Self:
        """Fit the inner model, and take its classes."""
        labels = np.asarray(labels)
        self.multilabel_ = labels.ndim == 2
        self.model_ = self.fit_model(features, labels)
        self.classes_ = self.model_.classes_
        return self

    def predict(self, features: Any) -> Array:
        """The inner model's own labels, which need not follow from the probabilities."""
        return np.asarray(self.model_.predict(features))

    def predict_proba(self, features: Any) -> Array:
        """The inner model's probabilities, or else its squashed margins."""
        return probabilities_of(self.model_, features, multilabel=self.multilabel_)


class WithProbabilities(Wrapper):
    """Gives any classifier a `predict_proba`."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit_model(self, features: Any, labels: Array) -> Any:
        return clone(self.estimator).fit(features, labels)


class PerLabel(Wrapper):
    """Fits a single-label classifier as it is, or once for each label of a multi-label task."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit_model(self, features: Any, labels: Array) -> Any:
        model = WithProbabilities(self.estimator)
        if labels.ndim == 2:
            return OneVsRestClassifier(model).fit(features, labels)
        return model.fit(features, labels)


class OnShare(Wrapper):
    """Trains on a random share of the items, as a paper does that sets the rest aside for validation."""

    def __init__(self, estimator: Any, share: float = 0.8, seed: int = 0) -> None:
        self.estimator = estimator
        self.share = share
        self.seed = seed

    def fit_model(self, features: Any, labels: Array) -> Any:
        features, _, labels, _ = train_test_split(features, labels, train_size=self.share, random_state=self.seed)
        return clone(self.estimator).fit(features, labels)


class BalancedIfSkewed(Wrapper):
    """Turns on balanced class weights where some class is under half the size of the largest."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit_model(self, features: Any, labels: Array) -> Any:
        _, sizes = np.unique(labels, return_counts=True)
        skewed = 2 * sizes.min() < sizes.max()
        class_weight = "balanced" if skewed else None
        model = clone(self.estimator).set_params(class_weight=class_weight)
        return model.fit(features, labels)


class BestOf(Wrapper):
    """The candidate with the best F1 on a held-out tenth, then the least error, refitted on everything.

    A candidate is a classifier and the most items that it can take.
    """

    def __init__(self, candidates: Sequence[tuple[Any, float]], seed: int = 0) -> None:
        self.candidates = candidates
        self.seed = seed

    def fit_model(self, features: Any, labels: Array) -> Any:
        seen, held = hold_out(range(len(labels)), labels, SELECTION_SHARE, self.seed)
        f1_classes = np.unique(labels)
        if len(f1_classes) == 2:  # Of two classes, only the second, the positive one, counts.
            f1_classes = f1_classes[1:]

        def merit(candidate: Any) -> tuple[float, float]:
            model = clone(candidate).fit(features[seen], labels[seen])
            predicted = model.predict(features[held])
            f1 = f1_score(labels[held], predicted, labels=f1_classes, average="macro", zero_division=0)
            error_rate = np.mean(predicted != labels[held])
            return f1, -error_rate

        eligible = [candidate for candidate, most_items in self.candidates if len(labels) <= most_items]
        best = max(eligible, key=merit)
        return clone(best).fit(features, labels)


class MajorityVote(VotingClassifier):  # type: ignore[misc]
    """A hard vote whose score for a class is its share of the votes."""

    def predict_proba(self, features: Any) -> Array:
        """The voters were fitted on positions in `classes_`, so that is what they vote for."""
        votes = np.column_stack([voter.predict(features) for voter in self.estimators_])
        is_vote_for_class = votes[:, :, None] == np.arange(len(self.classes_))
        return np.asarray(is_vote_for_class.mean(axis=1))
