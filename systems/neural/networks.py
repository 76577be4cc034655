"""The papers' small networks."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from sharedtask.core.errors import refuse
from sharedtask.systems.neural.classifier import NetworkClassifier
from sharedtask.systems.neural.vectors import read_vectors, train_vectors
from sharedtask.systems.parts.tokens import words
from sharedtask.systems.schedule import Schedule


class DenseNetwork(NetworkClassifier):
    """On vectors: a layer of 32 units, then two more between two dropouts."""

    def __init__(self, schedule: Schedule, seed: int = 0) -> None:
        self.schedule = schedule
        self.seed = seed

    def build(self, items: Any, outputs: int) -> nn.Module:
        first = [nn.Linear(len(items[0]), 32), nn.ReLU(), nn.Dropout(0.2)]
        hidden = [nn.Linear(32, 32), nn.ReLU(), nn.Linear(32, 16), nn.ReLU(), nn.Dropout(0.2)]
        return glorot(nn.Sequential(*first, *hidden, nn.Linear(16, outputs)))

    def encode(self, items: Any) -> list[Tensor]:
        return list(torch.tensor(np.asarray(items), dtype=torch.float32))


class WordNetwork(NetworkClassifier):
    """On texts, as rows of word numbers of one length: unseen words are dropped, and the end is cut or padded."""

    length_: int

    def learn_words(self, texts: Sequence[str]) -> list[list[str]]:
        sentences = [words(text) for text in texts]
        counts = Counter(word for sentence in sentences for word in sentence)
        if not counts:
            raise refuse("no words are left in the training texts after cleaning")
        self.numbers_ = {word: number for number, word in enumerate(counts, 1)}
        return sentences

    def encode(self, items: Sequence[str]) -> list[Tensor]:
        rows = ([self.numbers_[word] for word in words(text) if word in self.numbers_] for text in items)
        return [torch.tensor((row + [0] * self.length_)[: self.length_]) for row in rows]


class AveragingNetwork(WordNetwork):
    """Trained word embeddings, averaged over the length of the longest training text, padding included."""

    def __init__(self, schedule: Schedule, width: int = 128, seed: int = 0) -> None:
        self.schedule = schedule
        self.width = width
        self.seed = seed

    def build(self, items: Sequence[str], outputs: int) -> nn.Module:
        self.length_ = max(map(len, self.learn_words(items)))
        embedding = nn.Embedding(len(self.numbers_) + 1, self.width)
        nn.init.uniform_(embedding.weight, -0.05, 0.05)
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
        self.length_, sentences = self.length, self.learn_words(items)
        wanted = list(self.numbers_)
        table = read_vectors(self.vectors, wanted) if self.vectors else train_vectors(sentences, wanted, self.seed)
        with_padding = torch.tensor(np.vstack([np.zeros_like(table[:1]), table]))
        return glorot(LastState(with_padding, self.units, outputs))


class Average(nn.Module):
    def forward(self, states: Tensor) -> Tensor:
        return states.mean(dim=1)


class LastState(nn.Module):
    def __init__(self, table: Tensor, units: int, outputs: int) -> None:
        super().__init__()
        self.register_buffer("table", table)
        self.lstm = nn.LSTM(table.shape[1], units, batch_first=True)
        self.head = nn.Linear(units, outputs)
        # As Keras starts it. The open forget gate is what carries a short text across its padding.
        weights = dict(self.lstm.named_parameters())
        nn.init.xavier_uniform_(weights["weight_ih_l0"])
        nn.init.orthogonal_(weights["weight_hh_l0"])
        nn.init.zeros_(weights["bias_hh_l0"])
        nn.init.ones_(nn.init.zeros_(weights["bias_ih_l0"])[units : 2 * units])

    def forward(self, ids: Tensor) -> Any:
        states, _ = self.lstm(self.get_buffer("table")[ids])
        return self.head(states[:, -1])


def glorot(network: nn.Module) -> nn.Module:
    """Start the dense layers as Keras does."""
    for layer in network.modules():
        if isinstance(layer, nn.Linear):
            nn.init.xavier_uniform_(layer.weight)
            nn.init.zeros_(layer.bias)
    return network
