"""The bytes of a file, and their text."""

import codecs
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple

from sharedtask.core import limits
from sharedtask.core.errors import refuse
from sharedtask.core.files import PathLike

UNICODE = ["utf_8", "utf_16", "utf_32"]
CODE_PAGES = ["cp1252", "cp1256"]
"""The second has a letter for every byte, so a file in any code page opens and its ASCII ids and labels are right."""
READ_AT_ONCE = 2**24


@dataclass(frozen=True)
class Blob:
    """A file's bytes. `name` is for messages.

    `wrapping` lists what was unpacked to reach them, and `beside` the other tables that were passed over there.
    An `is_upload` is unpacked as Codabench's worker does it: bytes in front of a zip are passed over, and of two
    members of one name the later is kept.
    """

    name: str
    data: bytes
    wrapping: tuple[str, ...] = ()
    beside: tuple[str, ...] = ()
    is_upload: bool = False


class Decoded(NamedTuple):
    """`encoding` is empty for plain UTF-8. `guessed` marks a code page that nobody declared: bytes cannot say which."""

    text: str
    encoding: str
    guessed: bool


def read_stream(stream: IO[bytes], name: str, limit: int = limits.FILE_BYTES) -> bytes:
    """Read a piece at a time, so that a stream of unknown size is refused soon after it passes the limit."""
    pieces = []
    size = 0
    while piece := stream.read(READ_AT_ONCE):
        pieces.append(piece)
        size += len(piece)
        limits.enforce(size, limit, "bytes", name)
    return b"".join(pieces)


def read_file(path: PathLike, name: str = "", limit: int = limits.FILE_BYTES) -> Blob:
    """Read a file, or standard input for `-`."""
    if os.fspath(path) == "-":
        return Blob("standard input", read_stream(sys.stdin.buffer, "standard input", limit))
    name = name or os.fspath(path)
    try:
        file = Path(path)
        size = file.stat().st_size
        limits.enforce(size, limit, "bytes", name)
        with file.open("rb") as stream:
            if file.is_file():
                return Blob(name, stream.read(size))
            return Blob(name, read_stream(stream, name, limit))  # A pipe has no size beforehand.
    except OSError as error:
        raise refuse(f"cannot be read: {error.strerror}", file=name, code="cannot-read") from error


def is_encoding(name: str) -> bool:
    """Whether Python knows a text encoding of this name."""
    try:
        b"a".decode(name, errors="ignore")
    except (LookupError, ValueError):
        return False
    return True


def decode(blob: Blob, declared: str = "") -> Decoded:
    """The text of a file in Unicode, or else in the `declared` code page."""
    from charset_normalizer import from_bytes

    code_pages = CODE_PAGES
    if declared:
        code_pages = [codecs.lookup(declared).name]
    # A one-character sample takes statistics out of the choice: valid UTF-8 is always read as UTF-8.
    match = from_bytes(
        blob.data, steps=1, chunk_size=1, threshold=1.0, cp_isolation=UNICODE + code_pages, preemptive_behaviour=False
    ).best()
    if match is None:
        tried = declared or "a known code page"
        cause = f"is a binary file, or text in neither UTF-8 nor {tried}"
        raise refuse(cause, "Save it as CSV in UTF-8", blob.name, code="not-text")
    name = match.encoding.upper().replace("_", "-")
    guessed = not declared and match.encoding in CODE_PAGES
    if match.bom:
        name += " with a byte-order mark"
    elif guessed:
        name = "a code page"
    elif name == "UTF-8":
        name = ""
    return Decoded(str(match), name, guessed)
