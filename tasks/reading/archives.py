"""Looking inside gzip, zip and tar files. Members are read into memory and never written to disk."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any

from sharedtask.tasks import limits
from sharedtask.tasks.errors import Problem, SharedTaskError, refuse
from sharedtask.tasks.reading.names import mentions
from sharedtask.tasks.reading.source import Blob, read_stream

Members = dict[str, Callable[[], Blob]]
LITTER = {"__macosx", "thumbs.db", "desktop.ini", "__pycache__"}
PAPERWORK_STEMS = {"readme", "license", "licence", "description", "requirements"}
PAPERWORK_SUFFIXES = {".md", ".pdf", ".doc", ".docx", ".py", ".ipynb", ".sh", ".log", ".png", ".jpg", ".yaml", ".yml"}


def is_litter(path: str) -> bool:
    """Whether an operating system, an editor or Codabench left this file behind."""
    parts = PurePosixPath(path).parts
    return (
        any(part.startswith((".", "~$")) and part != ".." for part in parts)
        or any(part.casefold() in LITTER for part in parts)
        or parts[-1:] == ("metadata",)
    )


def is_zip(blob: Blob) -> bool:
    return blob.data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_archive(blob: Blob) -> bool:
    return is_zip(blob) or blob.data[257:262] == b"ustar"


def is_workbook(members: Members) -> bool:
    return "xl/workbook.xml" in members


@contextmanager
def _unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except SharedTaskError:
        raise
    except Exception as error:  # The unpackers raise a dozen unrelated types for damaged input.
        raise refuse("is a damaged or truncated archive", "Pack it again", name) from error


def gunzip(blob: Blob) -> Blob:
    """The content of a gzip file. Any other file is returned as it is."""
    if not blob.data.startswith(b"\x1f\x8b"):
        return blob
    import gzip

    return _member(blob.name, (*blob.wrapping, "gzip"), partial(gzip.open, io.BytesIO(blob.data)), 0)


def members_of(blob: Blob) -> Members:
    """A reader for each file in a zip or tar, litter aside."""
    limits.enforce(blob.data.count(b"PK\x01\x02"), 5 * limits.MEMBERS, "archive members", blob.name)
    members: Members = {}
    total = 0
    with _unpacking(blob.name):
        for number, (path, size, opener) in enumerate(_zip_entries(blob) if is_zip(blob) else _tar_entries(blob), 1):
            limits.enforce(number, limits.MEMBERS, "archive members", blob.name)
            limits.enforce(total := total + size, limits.ARCHIVE_UNPACKED_BYTES, "unpacked bytes", blob.name)
            path = path.replace("\\", "/")
            if path in members:
                raise SharedTaskError(Problem("holds two files of one name", "Pack it again", blob.name, (), [path]))
            if opener and not is_litter(path):
                members[path] = partial(_member, f"{blob.name}/{path}", (*blob.wrapping, path), opener, size)
    return members


def _member(name: str, wrapping: tuple[str, ...], opener: Callable[[], Any], size: int) -> Blob:
    limits.enforce(len(wrapping), limits.NESTING, "archives inside one another", name)
    limits.enforce(size, limits.FILE_BYTES, "unpacked bytes", name)
    with _unpacking(name), opener() as stream:
        return Blob(name, read_stream(stream, name), wrapping)


def _zip_entries(blob: Blob) -> Iterator[tuple[str, int, Callable[[], Any] | None]]:
    import zipfile

    archive = zipfile.ZipFile(io.BytesIO(blob.data))

    def open_entry(entry: zipfile.ZipInfo) -> IO[bytes]:
        if entry.flag_bits & 1:
            raise refuse("is encrypted", "Unpack it with your key first, then give the unpacked files", blob.name)
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # Others unpack without bound.
            raise refuse("uses an unusual compression method", "Pack it as an ordinary zip", blob.name)
        return archive.open(entry)

    for entry in archive.infolist():
        yield entry.filename, entry.file_size, None if entry.is_dir() else partial(open_entry, entry)


def _tar_entries(blob: Blob) -> Iterator[tuple[str, int, Callable[[], Any] | None]]:
    import tarfile

    archive = tarfile.open(fileobj=io.BytesIO(blob.data), mode="r:")  # noqa: SIM115 - its members are read later
    for entry in archive:
        yield entry.name, entry.size, partial(archive.extractfile, entry) if entry.isfile() else None


def only_table(name: str, paths: Sequence[str], wanted: Sequence[str]) -> str:
    """Which of an archive's files holds the table: the one named for something `wanted`, or the only candidate."""
    files = {path: PurePosixPath(path.casefold()) for path in paths}
    names = {name.casefold() for name in wanted if name}
    tables = [
        path
        for path, file in files.items()
        if file.stem not in PAPERWORK_STEMS and file.suffix not in PAPERWORK_SUFFIXES
    ]
    exact = [path for path, file in files.items() if {file.name, file.stem} & names]
    candidates = exact or [path for path in tables if any(mentions(files[path].stem, name) for name in names)] or tables
    if not candidates:
        raise refuse("holds no file that could be a table", "Pack the run itself", name)
    if len(candidates) > 1:
        cause = f"holds {len(candidates)} files that could each be the run"
        raise SharedTaskError(Problem(cause, "Pack only one", name, examples=sorted(candidates)))
    return candidates[0]


def unwrap(blob: Blob, wanted: Sequence[str] = ()) -> Blob:
    """The one table inside any archives. A workbook is a zip too, and is returned whole."""
    while True:
        inner = gunzip(blob)
        if inner is blob:
            if not is_archive(blob) or is_workbook(members := members_of(blob)):
                return blob
            inner = members[only_table(blob.name, list(members), wanted)]()
        blob = inner
