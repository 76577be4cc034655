"""Jayawardhana's detector of hate speech in Sinhala."""

from typing import Any

from sklearn.pipeline import make_pipeline

from sharedtask.systems.parts import cleaning
from sharedtask.systems.schedule import Schedule
from sharedtask.systems.system import Setup, require

WITHOUT_GENSIM = "Set vectors to a .vec or .vec.gz file, or install the vectors extra once gensim builds on your Python"


def lstm(setup: Setup, *, vectors: str = "", epochs: int = 10, length: int = 20, units: int = 128) -> Any:
    """An LSTM on frozen fastText vectors."""
    from sharedtask.systems.neural.networks import VectorLSTM

    if not vectors.endswith((".vec", ".vec.gz")):
        require("gensim", remedy=WITHOUT_GENSIM)  # It reads a .bin file, and trains vectors where there is no file.
    network = VectorLSTM(Schedule(epochs, validation=0.1), vectors, length, units, setup.seed)
    return make_pipeline(cleaning.Clean([cleaning.lower]), network)
