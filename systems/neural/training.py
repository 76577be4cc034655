"""The one training loop."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from sharedtask.core.errors import refuse
from sharedtask.core.progress import track
from sharedtask.systems.schedule import Epoch, Schedule

PAD = -1
"""Fills the end of a short row of token ids. Each network maps it to its own padding."""
BATCHES_SORTED_TOGETHER = 50
OPTIMISERS: dict[str, Callable[..., torch.optim.Optimizer]] = {
    "adam": torch.optim.Adam,
    "adamw": partial(torch.optim.AdamW, fused=True),  # Encoders have so many weights that the update itself is slow.
    "sgd": torch.optim.SGD,
}


@dataclass(frozen=True)
class Examples:
    rows: Sequence[Tensor]
    targets: Tensor

    def take(self, chosen: Sequence[int]) -> "Examples":
        return Examples([self.rows[row] for row in chosen], self.targets[list(chosen)])


def best_device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware computes in it. Emulated, it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed torch, and give the caller's random state back afterwards."""
    with torch.random.fork_rng(devices=range(torch.cuda.device_count())):
        torch.manual_seed(seed)
        yield


@contextmanager
def enough_memory() -> Iterator[None]:
    try:
        yield
    except torch.cuda.OutOfMemoryError as error:
        remedy = "Lower batch_size or max_length, or set CUDA_VISIBLE_DEVICES= to use the CPU"
        raise refuse("the GPU ran out of memory", remedy) from error


def padded(rows: Sequence[Tensor], device: torch.device) -> Tensor:
    return pad_sequence(list(rows), batch_first=True, padding_value=PAD).to(device)


def by_length(rows: Sequence[Tensor], order: Sequence[int], size: int) -> list[list[int]]:
    """Batches of rows of like length, so that little time goes on padding."""
    ordered = sorted(order, key=lambda row: len(rows[row]))
    return [ordered[start : start + size] for start in range(0, len(ordered), size)]


def shuffled_batches(rows: Sequence[Tensor], size: int) -> list[list[int]]:
    pools = torch.randperm(len(rows)).split(size * BATCHES_SORTED_TOGETHER)  # type: ignore[no-untyped-call]
    batches = [batch for pool in pools for batch in by_length(rows, pool.tolist(), size)]
    return [batches[batch] for batch in torch.randperm(len(batches)).tolist()]


@torch.no_grad()
def logits_of(network: nn.Module, rows: Sequence[Tensor], size: int = 64) -> Tensor:
    network.eval()
    device, batches = next(network.parameters()).device, by_length(rows, range(len(rows)), size)
    logits = [network(padded([rows[row] for row in batch], device)).cpu() for batch in track(batches, "predicting")]
    return torch.cat(logits)[np.argsort(np.concatenate(batches))]


class Trainer:
    """Fits a network. With patience it stops early, and keeps the epoch of the least validation loss."""

    def __init__(self, network: nn.Module, loss: nn.Module, schedule: Schedule) -> None:
        self.device = best_device()
        self.network, self.loss, self.schedule = network.to(self.device), loss, schedule
        self.mixed = schedule.bfloat16 and has_bfloat16(self.device)
        self.weights = {name: weight for name, weight in network.named_parameters() if weight.requires_grad}
        self.optimiser = OPTIMISERS[schedule.optimiser](self.weights.values(), lr=schedule.learning_rate)

    def fit(self, training: Examples, validation: Examples) -> list[Epoch]:
        history: list[Epoch] = []
        best, kept = 0, None
        for epoch in track(range(self.schedule.epochs), "epochs"):
            history.append(Epoch(self._train_once(training, epoch), self._loss_on(validation)))
            if self.schedule.patience and validation.rows:
                if kept is None or history[epoch].validation_loss < history[best].validation_loss:
                    best, kept = epoch, deepcopy(self.weights)
                elif epoch - best >= self.schedule.patience:
                    break
        if kept:
            self.network.load_state_dict(kept, strict=False)
        return history

    def _train_once(self, training: Examples, epoch: int) -> float:
        self.network.train()
        self.loss.to(self.device)
        batches, total = shuffled_batches(training.rows, self.schedule.batch_size), 0.0
        for step, rows in enumerate(track(batches, f"epoch {epoch + 1}")):
            self.optimiser.param_groups[0]["lr"] = self.schedule.rate_at(epoch + (step + 0.5) / len(batches))
            total += self._step(training.take(rows)) * len(rows)
        if not np.isfinite(total):
            raise refuse("training diverged", "Lower the learning rate", usage=True)
        return total / len(training.rows)

    def _step(self, batch: Examples) -> float:
        self.optimiser.zero_grad()
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.mixed):
            logits = self.network(padded(batch.rows, self.device))
        loss = self.loss(logits.float(), batch.targets.to(self.device))
        loss.backward()
        if self.schedule.warm_up:
            nn.utils.clip_grad_norm_(self.weights.values(), 1.0)
        self.optimiser.step()
        return float(loss.item())

    def _loss_on(self, examples: Examples) -> float:
        if not examples.rows:
            return np.nan
        return float(self.loss.cpu()(logits_of(self.network, examples.rows), examples.targets))
