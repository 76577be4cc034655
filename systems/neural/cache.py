"""Embeddings on disk. Each batch is committed as it is made, so an interrupted run resumes where it stopped."""

import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sharedtask.core.arrays import Array
from sharedtask.core.errors import refuse

STORED_TYPE = "<f4"
"""Little-endian float32, so that a cache reads the same on any machine."""
NAME_LENGTH = 24
LOCK_WAIT_SECONDS = 60


def digest(text: str) -> bytes:
    """The hash of any text, even one with a lone surrogate."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()


@dataclass(frozen=True)
class VectorCache:
    """Vectors by the hash of their text. The texts themselves are not stored."""

    database: sqlite3.Connection

    def find(self, texts: Sequence[str]) -> dict[str, Array]:
        """The vectors of those texts that are in the cache."""
        vectors: dict[str, Array] = {}
        for text in texts:
            found = self.database.execute("SELECT vector FROM vectors WHERE text = ?", [digest(text)]).fetchone()
            if found:
                vectors[text] = np.frombuffer(found[0], dtype=STORED_TYPE)
        return vectors

    def add(self, vectors: dict[str, Array]) -> None:
        """Store the vectors in one transaction."""
        rows = [(digest(text), vector.astype(STORED_TYPE).tobytes()) for text, vector in vectors.items()]
        with self.database:
            self.database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)


@contextmanager
def open_cache(folder: Path | None, key: str) -> Iterator[VectorCache]:
    """The cache of one model with one set of settings, which `key` spells out. Without a folder it is in memory."""
    path = ":memory:"
    if folder:
        name = digest(key).hex()[:NAME_LENGTH]
        path = str(folder / f"{name}.sqlite")
    try:
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=LOCK_WAIT_SECONDS)) as database:
            database.execute("CREATE TABLE IF NOT EXISTS vectors (text BLOB PRIMARY KEY, vector BLOB)")
            yield VectorCache(database)
    except (OSError, sqlite3.Error) as error:
        remedy = "Delete the file if it is damaged, or set SHAREDTASK_DATA to a folder that you can write to"
        raise refuse(f"cannot use the embedding cache ({error})", remedy, path, code="unusable-cache") from error
