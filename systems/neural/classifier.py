"""A torch network as a scikit-learn classifier, for any kind of task."""

from typing import Any, Self

import numpy as np
import torch
from sklearn.base import BaseEstimator, ClassifierMixin
from torch import Tensor, nn

from sharedtask.core.arrays import Array
from sharedtask.systems.neural.training import Examples, Trainer, enough_memory, logits_of, seeded
from sharedtask.systems.parts.decisions import Decision, Objective, classes_of
from sharedtask.systems.parts.folds import hold_out
from sharedtask.systems.schedule import Schedule


class NetworkClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Subclasses say how to build the network and how to turn items into rows of numbers.

    Two classes get one sigmoid, more get a softmax, and several labels a sigmoid each. With a `objective`, thresholds
    are tuned on the items held back for validation.
    """

    schedule: Schedule
    seed: int
    objective: Objective | None = None

    def build(self, items: Any, outputs: int) -> nn.Module:
        raise NotImplementedError

    def encode(self, items: Any) -> list[Tensor]:
        raise NotImplementedError

    def fit(self, items: Any, labels: Any) -> Self:
        labels = np.asarray(labels)
        self.classes_, self.decision_ = classes_of(labels), Decision.untuned(labels)
        targets = self._targets(labels)
        training, held = hold_out(items, labels, self.schedule.validation, self.seed)
        with seeded(self.seed), enough_memory():
            self.network_ = self.build(items, targets.shape[1])
            examples = Examples(self.encode(items), targets)
            validation = examples.take(held.tolist())
            trainer = Trainer(self.network_, self._loss(targets), self.schedule)
            self.history_ = trainer.fit(examples.take(training.tolist()), validation)
        if self.objective and validation.rows:
            probabilities = self._probabilities(logits_of(self.network_, validation.rows))
            self.decision_ = self.decision_.tuned(probabilities, labels[held], self.objective)
        return self

    def predict_proba(self, items: Any) -> Array:
        return self._probabilities(logits_of(self.network_, self.encode(items)))

    def predict(self, items: Any) -> Array:
        return self.decision_(self.predict_proba(items))

    @property
    def _softmax(self) -> bool:
        return not self.decision_.multilabel and len(self.classes_) != 2

    def _targets(self, labels: Array) -> Tensor:
        if labels.ndim == 1:
            labels = labels[:, None] == (self.classes_ if self._softmax else self.classes_[1:])
        return torch.tensor(labels, dtype=torch.float32)

    def _loss(self, targets: Tensor) -> nn.Module:
        present = targets.sum(dim=0).clamp(min=1)
        if self._softmax:
            return nn.CrossEntropyLoss((present.max() / present) ** self.schedule.balance)
        absent = (len(targets) - present).clamp(min=1)
        return nn.BCEWithLogitsLoss(pos_weight=(absent / present) ** self.schedule.balance)

    def _probabilities(self, logits: Tensor) -> Array:
        values: Array = (logits.softmax(dim=1) if self._softmax else logits.sigmoid()).double().numpy()
        return values if self._softmax or self.decision_.multilabel else np.hstack([1 - values, values])
