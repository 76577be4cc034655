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
"""Sorting all the rows by length would give much the same batches in every epoch."""
PREDICTION_BATCH_SIZE = 64
MAX_GRADIENT_NORM = 1.0
OPTIMISERS: dict[str, Callable[..., torch.optim.Optimizer]] = {
    "adam": torch.optim.Adam,
    "adamw": partial(torch.optim.AdamW, fused=True),  # Encoders have so many weights that the update itself is slow.
    "sgd": torch.optim.SGD,
}


@dataclass(frozen=True)
class Examples:
    """A network's inputs, and what it should give for each."""

    rows: Sequence[Tensor]
    targets: Tensor

    def take(self, chosen: Sequence[int]) -> Examples:
        """The examples at these positions."""
        return Examples([self.rows[row] for row in chosen], self.targets[list(chosen)])


def best_device() -> torch.device:
    """An NVIDIA GPU, else an Apple one, else the CPU."""
    if torch.cuda.is_available():
        return torch.device("cuda")
    if torch.backends.mps.is_available():
        return torch.device("mps")
    return torch.device("cpu")


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware computes in it. Emulated, it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    if device.type == "cpu":
        return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return False


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed torch, and give the caller's random state back afterwards."""
    with torch.random.fork_rng(devices=range(torch.cuda.device_count())):
        torch.manual_seed(seed)
        yield


@contextmanager
def enough_memory() -> Iterator[None]:
    """Turn a full GPU into an error that says what to change."""
    try:
        yield
    except torch.cuda.OutOfMemoryError as error:
        remedy = "Lower batch_size or max_length, or set CUDA_VISIBLE_DEVICES= to use the CPU"
        raise refuse("the GPU ran out of memory", remedy, code="out-of-gpu-memory") from error


def padded(rows: Sequence[Tensor], device: torch.device) -> Tensor:
    """One batch on the device, with each row filled up to the longest."""
    return pad_sequence(list(rows), batch_first=True, padding_value=PAD).to(device)


def by_length(rows: Sequence[Tensor], order: Sequence[int], size: int) -> list[list[int]]:
    """Batches of rows of like length, so that little time goes on padding."""
    ordered = sorted(order, key=lambda row: len(rows[row]))
    return [ordered[start : start + size] for start in range(0, len(ordered), size)]


def shuffled_batches(rows: Sequence[Tensor], size: int) -> list[list[int]]:
    """One epoch's batches in a random order, each of rows of like length from a random pool."""
    pools = torch.randperm(len(rows)).split(size * BATCHES_SORTED_TOGETHER)  # type: ignore[no-untyped-call]
    batches = []
    for pool in pools:
        batches.extend(by_length(rows, pool.tolist(), size))
    order = torch.randperm(len(batches)).tolist()
    return [batches[position] for position in order]


@torch.no_grad()
def logits_of(network: nn.Module, rows: Sequence[Tensor], size: int = PREDICTION_BATCH_SIZE) -> Tensor:
    """The network's output for each row, on the CPU and in the order of the rows."""
    network.eval()
    device = next(network.parameters()).device
    batches = by_length(rows, range(len(rows)), size)
    logits = []
    for batch in track(batches, "predicting"):
        inputs = padded([rows[row] for row in batch], device)
        logits.append(network(inputs).cpu())
    original_order = np.argsort(np.concatenate(batches))
    return torch.cat(logits)[original_order]


class Trainer:
    """Fits a network. With patience it stops early, and keeps the epoch of the least validation loss."""

    def __init__(self, network: nn.Module, loss: nn.Module, schedule: Schedule) -> None:
        self.device = best_device()
        self.network = network.to(self.device)
        self.loss = loss
        self.schedule = schedule
        self.mixed_precision = schedule.bfloat16 and has_bfloat16(self.device)
        self.weights = {name: weight for name, weight in network.named_parameters() if weight.requires_grad}
        self.optimiser = OPTIMISERS[schedule.optimiser](self.weights.values(), lr=schedule.learning_rate)

    def fit(self, training: Examples, validation: Examples) -> list[Epoch]:
        """Train the network in place, and return each epoch's losses."""
        history: list[Epoch] = []
        best_epoch = 0
        best_weights = None
        for epoch in track(range(self.schedule.epochs), "epochs"):
            training_loss = self._train_once(training, epoch)
            validation_loss = self._loss_on(validation)
            history.append(Epoch(training_loss, validation_loss))
            if not self.schedule.patience or not validation.rows:
                continue
            if best_weights is None or validation_loss < history[best_epoch].validation_loss:
                best_epoch = epoch
                best_weights = deepcopy(self.weights)
            elif epoch - best_epoch >= self.schedule.patience:
                break
        if best_weights:
            self.network.load_state_dict(best_weights, strict=False)
        return history

    def _train_once(self, training: Examples, epoch: int) -> float:
        """Train for one epoch, and return its mean loss."""
        self.network.train()
        self.loss.to(self.device)
        batches = shuffled_batches(training.rows, self.schedule.batch_size)
        total = 0.0
        for step, rows in enumerate(track(batches, f"epoch {epoch + 1}")):
            # Taken at the middle of the step, so that neither the first nor the last has a rate of zero.
            epochs_done = epoch + (step + 0.5) / len(batches)
            self.optimiser.param_groups[0]["lr"] = self.schedule.rate_at(epochs_done)
            total += self._step(training.take(rows)) * len(rows)
        if not np.isfinite(total):
            raise refuse("training diverged", "Lower the learning rate", code="training-diverged", usage=True)
        return total / len(training.rows)

    def _step(self, batch: Examples) -> float:
        """Update the weights for one batch, and return its loss."""
        self.optimiser.zero_grad()
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.mixed_precision):
            logits = self.network(padded(batch.rows, self.device))
        loss = self.loss(logits.float(), batch.targets.to(self.device))
        loss.backward()
        if self.schedule.warm_up:
            nn.utils.clip_grad_norm_(self.weights.values(), MAX_GRADIENT_NORM)
        self.optimiser.step()
        return float(loss.item())

    def _loss_on(self, examples: Examples) -> float:
        if not examples.rows:
            return np.nan
        loss = self.loss.cpu()
        logits = logits_of(self.network, examples.rows)
        return float(loss(logits, examples.targets))
