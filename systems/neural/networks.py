"""The papers' small networks."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from sharedtask.core.errors import refuse
from sharedtask.systems.neural.classifier import NetworkClassifier
from sharedtask.systems.neural.vectors import read_vectors, train_vectors
from sharedtask.systems.parts.tokens import words
from sharedtask.systems.schedule import Schedule

WIDE_UNITS = 32
NARROW_UNITS = 16
DROPOUT = 0.2
NO_WORD = 0
"""The number that pads a short text. Words are numbered from 1."""
EMBEDDING_RANGE = 0.05
"""Keras starts an embedding's weights within this distance of zero."""


class DenseNetwork(NetworkClassifier):
    """On vectors: a layer of 32 units, then two more between two dropouts."""

    def __init__(self, schedule: Schedule, seed: int = 0) -> None:
        self.schedule = schedule
        self.seed = seed

    def build(self, items: Any, outputs: int) -> nn.Module:
        """The layers, for vectors as wide as the items."""
        network = nn.Sequential(
            nn.Linear(len(items[0]), WIDE_UNITS),
            nn.ReLU(),
            nn.Dropout(DROPOUT),
            nn.Linear(WIDE_UNITS, WIDE_UNITS),
            nn.ReLU(),
            nn.Linear(WIDE_UNITS, NARROW_UNITS),
            nn.ReLU(),
            nn.Dropout(DROPOUT),
            nn.Linear(NARROW_UNITS, outputs),
        )
        return glorot(network)

    def encode(self, items: Any) -> list[Tensor]:
        """The vectors as they are, in float32."""
        return list(torch.tensor(np.asarray(items), dtype=torch.float32))


class WordNetwork(NetworkClassifier):
    """On texts, as rows of word numbers of one length: unseen words are dropped, and the end is cut or padded."""

    length_: int

    def learn_words(self, texts: Sequence[str]) -> list[list[str]]:
        """Number the words in the order in which they first occur, and return each text's words."""
        sentences = [words(text) for text in texts]
        vocabulary = dict.fromkeys(chain.from_iterable(sentences))
        if not vocabulary:
            raise refuse("no words are left in the training texts after cleaning", code="no-training-words")
        self.numbers_ = {word: number for number, word in enumerate(vocabulary, 1)}
        return sentences

    def encode(self, items: Sequence[str]) -> list[Tensor]:
        """A row of `length_` word numbers for each text."""
        rows = []
        for text in items:
            numbers = [self.numbers_[word] for word in words(text) if word in self.numbers_]
            numbers = numbers[: self.length_]
            padding = [NO_WORD] * (self.length_ - len(numbers))
            rows.append(torch.tensor(numbers + padding))
        return rows


class AveragingNetwork(WordNetwork):
    """Trained word embeddings, averaged over the length of the longest training text, padding included."""

    def __init__(self, schedule: Schedule, width: int = 128, seed: int = 0) -> None:
        self.schedule = schedule
        self.width = width
        self.seed = seed

    def build(self, items: Sequence[str], outputs: int) -> nn.Module:
        """The layers, with an embedding for each training word and one for the padding."""
        sentences = self.learn_words(items)
        self.length_ = max(len(sentence) for sentence in sentences)
        embedding = nn.Embedding(len(self.numbers_) + 1, self.width)
        nn.init.uniform_(embedding.weight, -EMBEDDING_RANGE, EMBEDDING_RANGE)
        return glorot(nn.Sequential(embedding, Average(), nn.Linear(self.width, outputs)))


class VectorLSTM(WordNetwork):
    """An LSTM on frozen fastText vectors from the file `vectors`, or else trained on the training texts."""

    def __init__(self, schedule: Schedule, vectors: str = "", length: int = 20, units: int = 128, seed: int = 0):
        self.schedule = schedule
        self.vectors = vectors
        self.length = length
        self.units = units
        self.seed = seed

    def build(self, items: Sequence[str], outputs: int) -> nn.Module:
        """The LSTM, with a vector for each training word and zeros for the padding."""
        self.length_ = self.length
        sentences = self.learn_words(items)
        wanted = list(self.numbers_)
        if self.vectors:
            table = read_vectors(self.vectors, wanted)
        else:
            table = train_vectors(sentences, wanted, self.seed)
        padding = np.zeros_like(table[:1])
        with_padding = torch.tensor(np.vstack([padding, table]))
        return glorot(LastState(with_padding, self.units, outputs))


class Average(nn.Module):
    """The mean over a text's positions, as a layer."""

    def forward(self, states: Tensor) -> Tensor:
        return states.mean(dim=1)


class LastState(nn.Module):
    """A linear layer on an LSTM's last state. The `table` of word vectors is not trained."""

    def __init__(self, table: Tensor, units: int, outputs: int) -> None:
        super().__init__()
        self.register_buffer("table", table)
        self.lstm = nn.LSTM(table.shape[1], units, batch_first=True)
        self.head = nn.Linear(units, outputs)
        self._start_as_keras(units)

    def _start_as_keras(self, units: int) -> None:
        """Set the LSTM's first weights. The open forget gate is what carries a short text across its padding."""
        weights = dict(self.lstm.named_parameters())
        nn.init.xavier_uniform_(weights["weight_ih_l0"])
        nn.init.orthogonal_(weights["weight_hh_l0"])
        nn.init.zeros_(weights["bias_hh_l0"])
        nn.init.zeros_(weights["bias_ih_l0"])
        forget_gate = slice(units, 2 * units)  # The second of torch's four gates.
        nn.init.ones_(weights["bias_ih_l0"][forget_gate])

    def forward(self, ids: Tensor) -> Any:
        """Logits for rows of word numbers."""
        vectors = self.get_buffer("table")[ids]
        states, _ = self.lstm(vectors)
        return self.head(states[:, -1])


def glorot(network: nn.Module) -> nn.Module:
    """Start the dense layers as Keras does."""
    for layer in network.modules():
        if isinstance(layer, nn.Linear):
            nn.init.xavier_uniform_(layer.weight)
            nn.init.zeros_(layer.bias)
    return network
