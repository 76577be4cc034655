"""The bytes of a file, and their text."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from sharedtask.tasks import limits
from sharedtask.tasks.errors import refuse
from sharedtask.tasks.files import PathLike

ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "cp1256"]


@dataclass(frozen=True)
class Blob:
    """A file's bytes. `name` is for messages, and `wrapping` lists what was unpacked to reach them."""

    name: str
    data: bytes
    wrapping: tuple[str, ...] = ()


def read_stream(stream: IO[bytes], name: str, limit: int = limits.FILE_BYTES) -> bytes:
    pieces, size = [], 0
    while piece := stream.read(2**24):
        pieces.append(piece)
        limits.enforce(size := size + len(piece), limit, "bytes", name)
    return b"".join(pieces)


def read_file(path: PathLike, name: str = "", limit: int = limits.FILE_BYTES) -> Blob:
    """Read a file, or standard input for `-`."""
    if os.fspath(path) == "-":
        return Blob("standard input", read_stream(sys.stdin.buffer, "standard input", limit))
    name = name or os.fspath(path)
    try:
        limits.enforce(size := Path(path).stat().st_size, limit, "bytes", name)
        with Path(path).open("rb") as stream:  # A pipe has no size beforehand.
            return Blob(name, stream.read(size) if Path(path).is_file() else read_stream(stream, name, limit))
    except OSError as error:
        raise refuse(f"cannot be read: {error.strerror}", file=name) from error


def decode(blob: Blob) -> tuple[str, str]:
    """The text, and the name of its encoding unless that is plain UTF-8."""
    from charset_normalizer import from_bytes

    # A one-character sample takes statistics out of the choice: valid UTF-8 is always read as UTF-8.
    match = from_bytes(
        blob.data, steps=1, chunk_size=1, threshold=1.0, cp_isolation=ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None:
        raise refuse("is a binary file, or text in an unknown encoding", "Save it as CSV in UTF-8", blob.name)
    encoding = match.encoding.upper().replace("_", "-") + " with a byte-order mark" * match.bom
    return str(match), "" if encoding in ("UTF-8", "ASCII") else encoding
