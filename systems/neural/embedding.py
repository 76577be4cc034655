"""Texts to vectors with a frozen encoder."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch
from torch import Tensor

from sharedtask.core.arrays import Array
from sharedtask.core.progress import track
from sharedtask.systems.neural.cache import open_cache
from sharedtask.systems.neural.encoders import Tokeniser, fingerprint, load_network, mean_over_tokens, run_encoder
from sharedtask.systems.neural.training import best_device, by_length, enough_memory, padded
from sharedtask.systems.parts.stateless import Stateless

Pooling = Literal["pooled", "mean", "masked-lm"]
CPU_BATCH_SIZE = 16
"""A CPU is fastest while a batch fits in its cache."""
GPU_BATCH_SIZE = 128


class Embed(Stateless):
    """Each distinct text is embedded once, in a batch of texts of like length, and kept in the folder `cache`."""

    def __init__(self, model: str, pooling: Pooling = "pooled", max_length: int = 512, cache: Path | None = None):
        self.model = model
        self.pooling = pooling
        self.max_length = max_length
        self.cache = cache

    def transform(self, texts: Sequence[str]) -> Array:
        """A vector for each text. The encoder is loaded only if the cache lacks one."""
        key = f"{fingerprint(self.model)} {self.pooling} {self.max_length}"
        with open_cache(self.cache, key) as cache, enough_memory():
            vectors = cache.find(texts)
            missing = [text for text in dict.fromkeys(texts) if text not in vectors]
            if missing:
                for batch in self._batches(missing):
                    cache.add(batch)
                    vectors |= batch
        return np.stack([vectors[text] for text in texts])

    def _batches(self, texts: list[str]) -> Iterator[dict[str, Array]]:
        tokenise = Tokeniser(self.model, self.max_length)
        rows = tokenise(texts)
        encoder = FrozenEncoder(self.model, self.pooling)
        size = CPU_BATCH_SIZE if encoder.device.type == "cpu" else GPU_BATCH_SIZE
        batches = by_length(rows, range(len(rows)), size)
        for batch in track(batches, "embedding"):
            ids = padded([rows[row] for row in batch], encoder.device)
            vectors = encoder(ids)
            yield {texts[row]: vector for row, vector in zip(batch, vectors, strict=True)}


class FrozenEncoder:
    """One vector for each row of token ids."""

    def __init__(self, model: str, pooling: Pooling) -> None:
        network, self.has_pooler = load_network(model, masked_lm=pooling == "masked-lm")
        self.device = best_device()
        self.pooling = pooling
        self.network = network.to(self.device).eval()

    @torch.inference_mode()
    def __call__(self, ids: Tensor) -> Array:
        if self.pooling == "masked-lm":
            vectors = self._head_states(ids)
        else:
            vectors = self._pooled(ids)
        return np.array(vectors.cpu().numpy())

    def _pooled(self, ids: Tensor) -> Tensor:
        """The mean of the last states if that is asked for, else the pooler's output, else the first token's state."""
        output = run_encoder(self.network, ids)
        if self.pooling == "mean":
            return mean_over_tokens(output.last_hidden_state, ids)
        pooled: Tensor | None = getattr(output, "pooler_output", None)
        # A pooler that the checkpoint lacks would be random, and differ between a run and its resumption.
        if self.has_pooler and pooled is not None:
            return pooled
        first_token: Tensor = output.last_hidden_state[:, 0]
        return first_token

    def _head_states(self, ids: Tensor) -> Tensor:
        """What the head projects on the vocabulary. The logits are linear in it, and 40 times as wide for BERT."""
        seen: list[Tensor] = []

        def intercept(_: Any, inputs: tuple[Tensor]) -> Tensor:
            states = inputs[0]
            seen.append(states)
            return states[:, :0]  # No tokens go on, which saves computing the logits.

        with self.network.get_output_embeddings().register_forward_pre_hook(intercept):
            run_encoder(self.network, ids)
        return mean_over_tokens(seen[0], ids)
