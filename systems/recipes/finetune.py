"""Our recipe for fine-tuning an encoder."""

from typing import Any

from sklearn.pipeline import make_pipeline

from sharedtask.systems.parts import cleaning
from sharedtask.systems.schedule import ENCODER_WARM_UP, Schedule
from sharedtask.systems.system import Setup


def finetune(
    setup: Setup,
    *,
    model: str = "FacebookAI/xlm-roberta-base",
    epochs: int = 4,
    batch_size: int = 16,
    learning_rate: float = 2e-5,
    max_length: int = 128,
    freeze_embeddings: bool = True,
    bfloat16: bool = True,
) -> Any:
    """Any encoder, fine-tuned, with thresholds tuned on a held-out tenth."""
    from sharedtask.systems.neural.finetuning import FineTuned

    schedule = Schedule(
        epochs,
        batch_size,
        "adamw",
        learning_rate,
        validation=0.1,
        warm_up=ENCODER_WARM_UP,
        balance=0.5,  # Labels are weighted by the square root of their inverse frequency.
        bfloat16=bfloat16,
    )
    encoder = FineTuned(model, schedule, max_length, freeze_embeddings, setup.objective, setup.seed)
    return make_pipeline(cleaning.lightly(), encoder)
