"""Fine-tuning any encoder."""

from typing import Any

from torch import Tensor, nn

from sharedtask.systems.neural.classifier import NetworkClassifier
from sharedtask.systems.neural.encoders import Tokeniser, load_network, mean_over_tokens, run_encoder
from sharedtask.systems.parts.decisions import Objective
from sharedtask.systems.posts import Texts, as_posts
from sharedtask.systems.schedule import Schedule

HEAD_DROPOUT = 0.1


class FineTuned(NetworkClassifier):
    """A linear layer on the mean of an encoder's last states. Its ancestors, nearest first, are a post's pair."""

    def __init__(
        self,
        model: str,
        schedule: Schedule,
        max_length: int = 128,
        freeze_embeddings: bool = False,
        objective: Objective | None = None,
        seed: int = 0,
    ) -> None:
        self.model = model
        self.schedule = schedule
        self.max_length = max_length
        self.freeze_embeddings = freeze_embeddings
        self.objective = objective
        self.seed = seed

    def build(self, items: Texts, outputs: int) -> nn.Module:
        """Load the encoder. Posts are read in pairs from now on if any training post has ancestors."""
        self.paired_ = any(post.ancestors for post in as_posts(items))
        encoder, _ = load_network(self.model)
        encoder.get_input_embeddings().requires_grad_(not self.freeze_embeddings)
        return EncoderWithHead(encoder, outputs)

    def encode(self, items: Texts) -> list[Tensor]:
        """Token ids. The nearest ancestor comes first, so that the farthest is cut from a long thread."""
        posts = as_posts(items)
        texts = [post.text for post in posts]
        contexts = None
        if self.paired_:
            contexts = [" ".join(reversed(post.ancestors)) for post in posts]
        tokenise = Tokeniser(self.model, self.max_length)
        return tokenise(texts, contexts)


class EncoderWithHead(nn.Module):
    """The network that `FineTuned` trains."""

    def __init__(self, encoder: Any, outputs: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = nn.Sequential(nn.Dropout(HEAD_DROPOUT), nn.Linear(encoder.config.hidden_size, outputs))

    def forward(self, ids: Tensor) -> Any:
        """Logits for padded rows of token ids."""
        states = run_encoder(self.encoder, ids).last_hidden_state
        return self.head(mean_over_tokens(states, ids))
