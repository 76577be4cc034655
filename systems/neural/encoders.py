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

from sharedtask.core.errors import listing, refuse
from sharedtask.core.progress import showing
from sharedtask.systems.neural.training import PAD

REMEDY = "Give --model the name of an encoder on the Hugging Face hub, or a folder that save_pretrained wrote"


@contextmanager
def loading(model: str) -> Iterator[None]:
    """Keep transformers' reports off the screen, and turn its many ways to fail into one error."""
    logging: Any = transformers.logging
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    if not showing.get():
        logging.disable_progress_bar()
    try:
        yield
    except Exception as error:
        reason = next(iter(str(error).strip().splitlines()), type(error).__name__).rstrip(".")
        raise refuse(f"cannot load the model {model!r} ({reason})", REMEDY) from error
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


@dataclass(frozen=True)
class Tokeniser:
    """A model's tokeniser, cutting at `max_length` or at the longest text that the model takes."""

    model: str
    max_length: int

    def __call__(self, texts: list[str], contexts: list[str] | None = None) -> list[Tensor]:
        config = configuration(self.model)
        with loading(self.model):
            # ALBERT's tokeniser, which IndicBERT uses, would otherwise strip Indic vowel signs as accents.
            options = {"keep_accents": True} if config.model_type == "albert" else {}
            tokeniser: Any = transformers.AutoTokenizer.from_pretrained(self.model, trust_remote_code=False, **options)
            if len(tokeniser) <= len(tokeniser.all_special_ids):
                raise ValueError("it has no tokeniser files")
        positions = getattr(config, "max_position_embeddings", self.max_length + 2)
        # RoBERTa keeps two positions for itself, which only a tokeniser that states its own limit accounts for.
        limit = tokeniser.model_max_length if tokeniser.model_max_length <= positions else positions - 2
        ids = tokeniser(texts, contexts, truncation=True, max_length=min(self.max_length, limit))["input_ids"]
        return [torch.tensor(row or [0]) for row in ids]


def configuration(model: str) -> Any:
    no_hub_name = not model or model.startswith((".", "~")) or Path(model).is_absolute()
    if no_hub_name and not Path(model, "config.json").is_file():
        raise refuse(f"cannot load the model {model!r} (it is not a folder with a config.json)", REMEDY)
    with loading(model):
        return transformers.AutoConfig.from_pretrained(model, trust_remote_code=False)


def load_network(model: str, *, masked_lm: bool = False) -> tuple[Any, bool]:
    """The network, and whether its pooler is trained. No code or pickled object in the checkpoint is run."""
    loader: Any = transformers.AutoModelForMaskedLM if masked_lm else transformers.AutoModel
    if configuration(model).is_encoder_decoder:
        raise refuse(f"{model!r} is a sequence-to-sequence model", REMEDY)
    with loading(model):
        network, report = loader.from_pretrained(
            model, output_loading_info=True, dtype=torch.float32, trust_remote_code=False, weights_only=True
        )
    missing = report["missing_keys"]
    if lacking := sorted(name for name in missing if "pooler" not in name):
        what = "trained masked-LM head" if masked_lm else "weights for a part of the encoder"
        raise refuse(f"{model!r} has no {what} ({listing(lacking, 2)})", REMEDY)
    return network, not missing


def fingerprint(model: str) -> str:
    """Changes when the weights do: a hub model's commit, or the sizes and times of a folder's files."""
    folder = Path(model)
    configuration(model)  # Refuses a model that is not there.
    if not folder.is_dir():
        with loading(model):
            return f"{model}@{Path(str(cached_file(model, 'config.json'))).parent.name}"
    files = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in sorted(folder.iterdir())]
    return f"{folder.resolve()}@{hashlib.sha256(repr(files).encode()).hexdigest()}"


def run_encoder(network: Any, ids: Tensor) -> Any:
    real = ids != PAD
    return network(input_ids=ids.where(real, network.config.pad_token_id or 0), attention_mask=real.long())


def mean_over_tokens(states: Tensor, ids: Tensor) -> Tensor:
    real = (ids != PAD).unsqueeze(-1)
    return (states * real).sum(dim=1) / real.sum(dim=1)
