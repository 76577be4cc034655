"""fastText word vectors: read from a file, or trained on the spot."""

import gzip
import struct
import zlib
from collections.abc import Sequence
from io import BufferedIOBase
from pathlib import Path

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import refuse

REMEDY = "Give a fastText .vec, .vec.gz or .bin file, such as those at https://fasttext.cc/docs/en/crawl-vectors.html"
UNREADABLE = (OSError, EOFError, ValueError, AssertionError, NotImplementedError, MemoryError, struct.error, zlib.error)
TRAINED_WIDTH = 300
"""As wide as the published vectors."""
TRAINING_EPOCHS = 20
SUBWORD_BUCKETS = 100_000


def read_vectors(file: str, wanted: Sequence[str]) -> Array:
    """A row for each wanted word. A .vec file gives zeros for a word it lacks; a .bin file builds it from subwords."""
    path = Path(file).expanduser()
    if not path.is_file():
        raise refuse("no such file of word vectors", REMEDY, file, code="no-such-file")
    try:
        if ".bin" in path.suffixes[-2:]:  # Also .bin.gz.
            table = read_binary(path, wanted)
        else:
            table = read_text(path, wanted)
    except UNREADABLE as error:
        raise refuse("cannot be read as fastText vectors", REMEDY, file, code="unreadable-vectors") from error
    if not table.any():
        cause = "has a vector for none of the training words"
        raise refuse(cause, "Use vectors of the task's language", file, code="no-known-words")
    return table


def read_text(path: Path, wanted: Sequence[str]) -> Array:
    """Parses the wanted lines alone: the published files have up to two million."""
    rows = {word.encode(): row for row, word in enumerate(wanted)}
    with _open_bytes(path) as lines:
        _, width = map(int, lines.readline().split())
        table = np.zeros((len(wanted), width), dtype=np.float32)
        for line in lines:
            word, _, numbers = line.partition(b" ")
            if word in rows:
                table[rows[word]] = np.array(numbers.split(), dtype=np.float32).reshape(width)
    return table


def _open_bytes(path: Path) -> BufferedIOBase:
    if path.suffix == ".gz":
        return gzip.open(path)
    return path.open("rb")


def read_binary(path: Path, wanted: Sequence[str]) -> Array:
    """Loads the whole model, since a word's vector is built from those of its subwords."""
    from gensim.models.fasttext import load_facebook_vectors

    vectors = load_facebook_vectors(str(path.resolve()))
    return np.asarray(vectors[list(wanted)])


def train_vectors(sentences: list[list[str]], wanted: Sequence[str], seed: int) -> Array:
    """Skip-gram with subwords. One worker, since more would make the result differ from run to run."""
    from gensim.models import FastText

    model = FastText(
        sentences,
        vector_size=TRAINED_WIDTH,
        sg=1,
        min_count=1,
        epochs=TRAINING_EPOCHS,
        bucket=SUBWORD_BUCKETS,
        workers=1,
        seed=seed,
    )
    table = np.asarray(model.wv[list(wanted)])
    # On a small corpus all vectors share one large component, which hides what tells the words apart.
    centred = table - table.mean(axis=0)
    mean_length = np.linalg.norm(centred, axis=1).mean()
    if mean_length == 0:
        return np.asarray(centred)
    return np.asarray(centred / mean_length)
