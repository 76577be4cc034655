"""A torch network as a scikit-learn classifier, for any kind of task."""

from typing import Any, Self

import numpy as np
import torch
from sklearn.base import BaseEstimator, ClassifierMixin
from torch import Tensor, nn

from sharedtask.core.arrays import Array
from sharedtask.systems.neural.training import Examples, Trainer, enough_memory, logits_of, seeded
from sharedtask.systems.parts.decisions import Decision, Objective, classes_of, indicators
from sharedtask.systems.parts.folds import hold_out
from sharedtask.systems.schedule import Schedule


class NetworkClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Subclasses say how to build the network and how to turn items into rows of numbers.

    Two classes get one sigmoid, more get a softmax, and several labels a sigmoid each. With an `objective`, thresholds
    are tuned on the items held back for validation.
    """

    schedule: Schedule
    seed: int
    objective: Objective | None = None

    def build(self, items: Any, outputs: int) -> nn.Module:
        """A new network with this many logits. It may learn from the training items, such as their words."""
        raise NotImplementedError

    def encode(self, items: Any) -> list[Tensor]:
        """The network's input for each item. It is called only after `build`."""
        raise NotImplementedError

    def fit(self, items: Any, labels: Any) -> Self:
        """Train a new network on all but the items held back for validation."""
        labels = np.asarray(labels)
        self.classes_ = classes_of(labels)
        self.decision_ = Decision.untuned(labels)
        targets = self._targets(labels)
        seen, held = hold_out(items, labels, self.schedule.validation, self.seed)
        with seeded(self.seed), enough_memory():
            self.network_ = self.build(items, targets.shape[1])
            examples = Examples(self.encode(items), targets)
            training = examples.take(seen.tolist())
            validation = examples.take(held.tolist())
            trainer = Trainer(self.network_, self._loss(targets), self.schedule)
            self.history_ = trainer.fit(training, validation)
        if self.objective and validation.rows:
            probabilities = self._probabilities(logits_of(self.network_, validation.rows))
            self.decision_ = self.decision_.tuned(probabilities, labels[held], self.objective)
        return self

    def predict_proba(self, items: Any) -> Array:
        """A column for each class."""
        logits = logits_of(self.network_, self.encode(items))
        return self._probabilities(logits)

    def predict(self, items: Any) -> Array:
        """The labels, by the thresholds if they were tuned."""
        return self.decision_(self.predict_proba(items))

    @property
    def _binary(self) -> bool:
        """Whether there are two classes, for which the network has one output: that of the second."""
        return not self.decision_.multilabel and len(self.classes_) == 2

    @property
    def _multiclass(self) -> bool:
        return not self.decision_.multilabel and not self._binary

    def _targets(self, labels: Array) -> Tensor:
        """What each of the network's outputs should be for each item."""
        present = indicators(labels, self.classes_)
        if self._binary:
            present = present[:, 1:]
        return torch.tensor(present, dtype=torch.float32)

    def _loss(self, targets: Tensor) -> nn.Module:
        """Cross-entropy, with rare labels weighted up as far as the schedule's `balance` says."""
        present = targets.sum(dim=0).clamp(min=1)
        if self._multiclass:
            return nn.CrossEntropyLoss((present.max() / present) ** self.schedule.balance)
        absent = (len(targets) - present).clamp(min=1)
        return nn.BCEWithLogitsLoss(pos_weight=(absent / present) ** self.schedule.balance)

    def _probabilities(self, logits: Tensor) -> Array:
        if self._multiclass:
            return logits.softmax(dim=1).double().numpy()
        positive: Array = logits.sigmoid().double().numpy()
        if self._binary:
            return np.hstack([1 - positive, positive])
        return positive
