"""The members of a zip: their names as people typed them, and their content unpacked within the limits."""

import copy
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO

from sharedtask.core.errors import refuse
from sharedtask.reading.source import Blob, read_stream

ENCRYPTED = 0x1
LZMA_END_MARK = 0x2
LZMA_UNKNOWN_SIZE = -1
LZMA_PROPERTIES = slice(4, 9)
"""In a zip they follow two bytes of version and two of length, and the packed content follows them."""


def zip_names(path: Path) -> list[str]:
    """The members' names, without reading their content. A file that is no sound zip has none."""
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.namelist()
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return []


def zip_entries(blob: Blob) -> Iterator[tuple[str, int, Callable[[], IO[bytes]] | None]]:
    """Each member's path, its size and, unless it is a folder, a way to open it."""
    try:  # macOS writes UTF-8 names without the flag that says so.
        archive = zipfile.ZipFile(io.BytesIO(blob.data), metadata_encoding="utf-8")
    except UnicodeDecodeError:
        archive = zipfile.ZipFile(io.BytesIO(blob.data))
    for entry in archive.infolist():
        opener = None
        if not entry.is_dir():
            opener = partial(_open, archive, entry, blob.name)
        yield entry.filename, entry.file_size, opener


def _open(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> IO[bytes]:
    if entry.flag_bits & ENCRYPTED:
        remedy = "Unpack it with your key first, then give the unpacked files"
        raise refuse("is encrypted", remedy, name, code="encrypted-archive")
    if entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return archive.open(entry)
    if entry.compress_type not in (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
        cause = "uses an unusual compression method"
        raise refuse(cause, "Pack it as an ordinary zip", name, code="unusual-compression")
    with _unpacker(entry, _packed_bytes(archive, entry)) as stream:
        content = read_stream(stream, name, entry.file_size)
    if zlib.crc32(content) != entry.CRC:
        raise zipfile.BadZipFile(name)
    return io.BytesIO(content)


def _packed_bytes(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """A member's bytes as they lie in the zip, read by passing it off as one that was never compressed."""
    stored = copy.copy(entry)
    stored.compress_type = zipfile.ZIP_STORED
    stored.file_size = entry.compress_size
    del stored.CRC  # It is that of the unpacked bytes.
    return archive.read(stored)


def _unpacker(entry: zipfile.ZipInfo, packed: bytes) -> IO[bytes]:
    """`zipfile` unpacks these two methods without a bound on memory, and their own modules do not."""
    import bz2
    import lzma

    if entry.compress_type == zipfile.ZIP_BZIP2:
        return bz2.BZ2File(io.BytesIO(packed))
    size = entry.file_size
    if entry.flag_bits & LZMA_END_MARK:
        size = LZMA_UNKNOWN_SIZE
    properties = packed[LZMA_PROPERTIES]
    body = packed[LZMA_PROPERTIES.stop :]
    # A file in the .lzma format is the same properties and body, with the unpacked size between them.
    alone = properties + size.to_bytes(8, "little", signed=True) + body
    return lzma.LZMAFile(io.BytesIO(alone), format=lzma.FORMAT_ALONE)
