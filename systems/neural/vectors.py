"""fastText word vectors: read from a file, or trained on the spot."""

import gzip
import struct
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import refuse

REMEDY = "Give a fastText .vec, .vec.gz or .bin file, such as those at https://fasttext.cc/docs/en/crawl-vectors.html"
UNREADABLE = (OSError, EOFError, ValueError, AssertionError, NotImplementedError, MemoryError, struct.error, zlib.error)


def read_vectors(file: str, wanted: Sequence[str]) -> Array:
    """A row for each wanted word. A .vec file gives zeros for a word it lacks; a .bin file builds it from subwords."""
    path = Path(file).expanduser()
    if not path.is_file():
        raise refuse("no such file of word vectors", REMEDY, file)
    try:
        table = read_binary(path, wanted) if ".bin" in path.suffixes[-2:] else read_text(path, wanted)
    except UNREADABLE as error:
        raise refuse("cannot be read as fastText vectors", REMEDY, file) from error
    if not table.any():
        raise refuse("has a vector for none of the training words", "Use vectors of the task's language", file)
    return table


def read_text(path: Path, wanted: Sequence[str]) -> Array:
    """Parses the wanted lines alone: the published files have up to two million."""
    rows = {word.encode(): row for row, word in enumerate(wanted)}
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
        _, width = map(int, lines.readline().split())
        table = np.zeros((len(wanted), width), dtype=np.float32)
        for line in lines:
            word, _, numbers = line.partition(b" ")
            if word in rows:
                table[rows[word]] = np.array(numbers.split(), dtype=np.float32).reshape(width)
    return table


def read_binary(path: Path, wanted: Sequence[str]) -> Array:
    from gensim.models.fasttext import load_facebook_vectors

    return np.asarray(load_facebook_vectors(str(path.resolve()))[list(wanted)])


def train_vectors(sentences: list[list[str]], wanted: Sequence[str], seed: int) -> Array:
    """Skip-gram with subwords. One worker, since more would make the result differ from run to run."""
    from gensim.models import FastText

    model = FastText(sentences, vector_size=300, sg=1, min_count=1, epochs=20, bucket=100_000, workers=1, seed=seed)
    table = np.asarray(model.wv[list(wanted)])
    # On a small corpus all vectors share one large component, which hides what tells the words apart.
    centred = table - table.mean(axis=0)
    return np.asarray(centred / (np.linalg.norm(centred, axis=1).mean() or 1))
