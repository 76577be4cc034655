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


def digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()


@dataclass(frozen=True)
class VectorCache:
    """Vectors by the hash of their text. The texts themselves are not stored."""

    database: sqlite3.Connection

    def find(self, texts: Sequence[str]) -> dict[str, Array]:
        query = "SELECT vector FROM vectors WHERE text = ?"
        rows = {text: self.database.execute(query, [digest(text)]).fetchone() for text in texts}
        return {text: np.frombuffer(row[0], dtype="<f4") for text, row in rows.items() if row}

    def add(self, vectors: dict[str, Array]) -> None:
        rows = [(digest(text), vector.astype("<f4").tobytes()) for text, vector in vectors.items()]
        with self.database:
            self.database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)


@contextmanager
def open_cache(folder: Path | None, key: str) -> Iterator[VectorCache]:
    """The cache of one model with one set of settings, which `key` spells out. Without a folder it is in memory."""
    path = folder / f"{digest(key).hex()[:24]}.sqlite" if folder else ":memory:"
    try:
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=60)) as database:
            database.execute("CREATE TABLE IF NOT EXISTS vectors (text BLOB PRIMARY KEY, vector BLOB)")
            yield VectorCache(database)
    except (OSError, sqlite3.Error) as error:
        remedy = "Delete the file if it is damaged, or set SHAREDTASK_DATA to a folder that you can write to"
        raise refuse(f"cannot use the embedding cache ({error})", remedy, str(path)) from error
