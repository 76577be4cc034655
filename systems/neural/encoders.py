"""Loading a pretrained encoder by its hub name or from a folder, and running it on padded rows."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor
from transformers.utils.hub import cached_file

from sharedtask.core.errors import SharedTaskError, listing, refuse
from sharedtask.core.progress import showing
from sharedtask.core.wording import Worded
from sharedtask.systems.neural.training import PAD

MODEL_OPTION = Worded("settings={'model': ...}", "--model")
REMEDY = (
    "Give " + MODEL_OPTION + " the name of an encoder on the Hugging Face hub, or a folder that save_pretrained wrote"
)
RESERVED_POSITIONS = 2
"""RoBERTa keeps two positions for itself, which only a tokeniser that states its own limit accounts for."""
MISSING_WEIGHTS_SHOWN = 2


@contextmanager
def loading(model: str) -> Iterator[None]:
    """Keep transformers' reports off the screen, and turn its many ways to fail into one error."""
    logging: Any = transformers.logging
    verbosity = logging.get_verbosity()
    had_progress_bars = logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    if not showing.get():
        logging.disable_progress_bar()
    try:
        yield
    except Exception as error:
        raise _cannot_load(model, _reason_of(error)) from error
    finally:
        logging.set_verbosity(verbosity)
        if had_progress_bars:
            logging.enable_progress_bar()


def _reason_of(error: Exception) -> str:
    """The first line of an error's message, or its type if it has none."""
    lines = str(error).strip().splitlines()
    if not lines:
        return type(error).__name__
    return lines[0].rstrip(".")


def _cannot_load(model: str, reason: str) -> SharedTaskError:
    return refuse(f"cannot load the model {model!r} ({reason})", REMEDY, code="unloadable-model")


@dataclass(frozen=True)
class Tokeniser:
    """A model's tokeniser, cutting at `max_length` or at the longest text that the model takes."""

    model: str
    max_length: int

    def __call__(self, texts: list[str], contexts: list[str] | None = None) -> list[Tensor]:
        """A row of token ids for each text, with its context as the second sentence. No row is empty."""
        config = configuration(self.model)
        tokeniser = self._load(config)
        max_length = min(self.max_length, self._model_limit(config, tokeniser))
        encoded = tokeniser(texts, contexts, truncation=True, max_length=max_length)
        rows = []
        for ids in encoded["input_ids"]:
            if not ids:
                ids = [0]
            rows.append(torch.tensor(ids))
        return rows

    def _load(self, config: Any) -> Any:
        with loading(self.model):
            options = {}
            if config.model_type == "albert":
                # ALBERT's tokeniser, which IndicBERT uses, would otherwise strip Indic vowel signs as accents.
                options["keep_accents"] = True
            tokeniser: Any = transformers.AutoTokenizer.from_pretrained(self.model, trust_remote_code=False, **options)
            if len(tokeniser) <= len(tokeniser.all_special_ids):
                raise ValueError("it has no tokeniser files")
        return tokeniser

    def _model_limit(self, config: Any, tokeniser: Any) -> int:
        """The most tokens that the model takes. A tokeniser that states no limit gives a huge number."""
        positions: int = getattr(config, "max_position_embeddings", self.max_length + RESERVED_POSITIONS)
        stated: int = tokeniser.model_max_length
        if stated <= positions:
            return stated
        return positions - RESERVED_POSITIONS


def configuration(model: str) -> Any:
    """The model's config.json. What can only be a path is never looked up on the hub."""
    if not _may_be_hub_name(model) and not Path(model, "config.json").is_file():
        raise _cannot_load(model, "it is not a folder with a config.json")
    with loading(model):
        return transformers.AutoConfig.from_pretrained(model, trust_remote_code=False)


def _may_be_hub_name(model: str) -> bool:
    if not model or model.startswith((".", "~")):
        return False
    return not Path(model).is_absolute()


def load_network(model: str, *, masked_lm: bool = False) -> tuple[Any, bool]:
    """The network, and whether its pooler is trained. No code or pickled object in the checkpoint is run."""
    loader: Any = transformers.AutoModel
    if masked_lm:
        loader = transformers.AutoModelForMaskedLM
    if configuration(model).is_encoder_decoder:
        raise refuse(f"{model!r} is a sequence-to-sequence model", REMEDY, code="not-an-encoder")
    with loading(model):
        network, report = loader.from_pretrained(
            model, output_loading_info=True, dtype=torch.float32, trust_remote_code=False, weights_only=True
        )
    missing = report["missing_keys"]
    essential = sorted(name for name in missing if "pooler" not in name)
    if essential:
        what = "trained masked-LM head" if masked_lm else "weights for a part of the encoder"
        names = listing(essential, MISSING_WEIGHTS_SHOWN)
        raise refuse(f"{model!r} has no {what} ({names})", REMEDY, code="missing-weights")
    has_pooler = not missing
    return network, has_pooler


def fingerprint(model: str) -> str:
    """Changes when the weights do: a hub model's commit, or the sizes and times of a folder's files."""
    configuration(model)  # Refuses a model that is not there.
    folder = Path(model)
    if not folder.is_dir():
        with loading(model):
            config_file = Path(str(cached_file(model, "config.json")))
        commit = config_file.parent.name  # The hub's cache has a folder for each commit.
        return f"{model}@{commit}"
    files = []
    for path in sorted(folder.iterdir()):
        status = path.stat()
        files.append((path.name, status.st_size, status.st_mtime_ns))
    digest = hashlib.sha256(repr(files).encode()).hexdigest()
    return f"{folder.resolve()}@{digest}"


def run_encoder(network: Any, ids: Tensor) -> Any:
    """The encoder's output for padded rows, whose `PAD` becomes its own padding token and is masked."""
    real = ids != PAD
    pad_token = network.config.pad_token_id or 0
    return network(input_ids=ids.where(real, pad_token), attention_mask=real.long())


def mean_over_tokens(states: Tensor, ids: Tensor) -> Tensor:
    """Each row's mean state, without its padding."""
    mask = (ids != PAD).unsqueeze(-1)
    totals = (states * mask).sum(dim=1)
    lengths = mask.sum(dim=1)
    return totals / lengths
