"""How a network is trained, and how that went. Free of torch, so that recipes and reports can name them."""

from dataclasses import dataclass
from typing import Literal

ENCODER_WARM_UP = 0.1
"""The usual `warm_up` for fine-tuning an encoder."""


@dataclass(frozen=True)
class Schedule:
    """The defaults are those of Keras, which three of the papers used.

    `validation` is the share of the training items held back. With `warm_up`, the share of the steps over which the
    rate rises before it falls to zero, gradients are also clipped, as is usual for transformers. `balance` is the
    power of the inverse frequency by which a label is weighted. `bfloat16` allows mixed precision in training.
    """

    epochs: int = 10
    batch_size: int = 32
    optimiser: Literal["adam", "adamw", "sgd"] = "adam"
    learning_rate: float = 1e-3
    validation: float = 0.0
    patience: int = 0
    warm_up: float = 0.0
    balance: float = 0.0
    bfloat16: bool = False

    def rate_at(self, epochs_done: float) -> float:
        """The learning rate at a point in training, which may lie within an epoch."""
        if not self.warm_up:
            return self.learning_rate
        share_done = epochs_done / self.epochs
        rising = share_done / self.warm_up
        falling = (1 - share_done) / (1 - self.warm_up)
        return self.learning_rate * min(rising, falling)


@dataclass(frozen=True)
class Epoch:
    """Mean losses. The second is NaN where nothing was held back."""

    training_loss: float
    validation_loss: float
