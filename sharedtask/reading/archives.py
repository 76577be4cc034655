"""Looking inside gzip, zip and tar files. Members are read into memory and never written to disk."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from sharedtask.core import limits
from sharedtask.core.errors import Problem, SharedTaskError, refuse
from sharedtask.reading.names import PREDICTION_WORDS, bare_name, mentions
from sharedtask.reading.source import Blob, read_stream

Members = dict[str, Callable[[], Blob]]
LITTER = {"__macosx", "thumbs.db", "desktop.ini", "__pycache__"}
PAPERWORK_STEMS = {"readme", "license", "licence", "description", "requirements"}
PAPERWORK_SUFFIXES = {".md", ".pdf", ".doc", ".docx", ".py", ".ipynb", ".sh", ".log", ".png", ".jpg", ".yaml", ".yml"}
WORDS_FOR_A_RUN = PREDICTION_WORDS | {"run", "submission", "sub", "task", "subtask", "output", "results", "final"}


def is_litter(path: str) -> bool:
    """Whether an operating system, an editor or Codabench left this file behind."""
    parts = PurePosixPath(path).parts
    return (
        any(part.startswith((".", "~$")) and part != ".." for part in parts)
        or any(part.casefold() in LITTER for part in parts)
        or parts[-1:] == ("metadata",)
    )


def is_zip(blob: Blob) -> bool:
    if blob.is_upload and b"PK\x05\x06" in blob.data[-(2**16 + 22) :]:  # The record that ends every zip.
        return True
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


def members_of(blob: Blob, *, litter: bool = False) -> Members:
    """A reader for each file in a zip or tar, and for its `litter` only if asked."""
    from sharedtask.reading.zips import zip_entries

    limits.enforce(blob.data.count(b"PK\x01\x02"), 5 * limits.MEMBERS, "archive members", blob.name)
    members: Members = {}
    total = 0
    with _unpacking(blob.name):
        entries = zip_entries(blob) if is_zip(blob) else _tar_entries(blob)
        for number, (path, size, opener) in enumerate(entries, 1):
            limits.enforce(number, limits.MEMBERS, "archive members", blob.name)
            limits.enforce(total := total + size, limits.ARCHIVE_UNPACKED_BYTES, "unpacked bytes", blob.name)
            path = path.replace("\\", "/")
            if path in members and not blob.is_upload:
                raise SharedTaskError(Problem("holds two files of one name", "Pack it again", blob.name, (), [path]))
            if opener and (litter or not is_litter(path)):
                members[path] = partial(_member, f"{blob.name}/{path}", (*blob.wrapping, path), opener, size)
    return members


def _member(name: str, wrapping: tuple[str, ...], opener: Callable[[], Any], size: int) -> Blob:
    limits.enforce(len(wrapping), limits.NESTING, "archives inside one another", name)
    limits.enforce(size, limits.FILE_BYTES, "unpacked bytes", name)
    with _unpacking(name), opener() as stream:
        return Blob(name, read_stream(stream, name), wrapping)


def _tar_entries(blob: Blob) -> Iterator[tuple[str, int, Callable[[], Any] | None]]:
    import tarfile

    archive = tarfile.open(fileobj=io.BytesIO(blob.data), mode="r:")  # noqa: SIM115 - its members are read later
    for entry in archive:
        yield entry.name, entry.size, partial(archive.extractfile, entry) if entry.isfile() else None


def only_table(name: str, paths: Sequence[str], member: str, topic: str) -> tuple[str, tuple[str, ...]]:
    """Which of an archive's files holds the table, and the others that might have.

    `member` is the official file's name, and `topic` the task's.
    """
    declared = _called(paths, member)
    tables = declared + [path for path in paths if path not in declared and not is_paperwork(path)]
    exact = declared + [path for path in _called(tables, topic) if path not in declared]
    candidates = exact or _named_for(tables, topic) or tables
    in_its_folder = [path for path in candidates if bare_name(topic) in map(bare_name, path.split("/")[:-1])]
    candidates = in_its_folder or candidates
    if candidates:  # A name does not win from a subfolder, such as old/, over a table that lies above it.
        depth = min(path.count("/") for path in candidates)
        candidates = candidates + [path for path in tables if path.count("/") < depth]
    if not candidates:
        raise refuse("holds no file that could be a table", "Pack the run itself", name)
    if len(candidates) > 1:
        cause = f"holds {len(candidates)} files that could each be the run"
        raise SharedTaskError(Problem(cause, "Pack only one", name, examples=sorted(candidates)))
    return candidates[0], tuple(path for path in tables if path != candidates[0])


def is_paperwork(path: str) -> bool:
    file = PurePosixPath(path.casefold())
    return file.stem in PAPERWORK_STEMS or file.suffix in PAPERWORK_SUFFIXES


def _called(paths: Sequence[str], name: str) -> list[str]:
    """The files of this name, or else the tables that have it under another suffix."""
    wanted = PurePosixPath(name.casefold())
    files = {path: PurePosixPath(path.casefold()) for path in paths}
    if same := [path for path, file in files.items() if file.name == wanted.name]:
        return same
    return [path for path, file in files.items() if file.stem in (wanted.stem, wanted.name) and not is_paperwork(path)]


def _named_for(paths: Sequence[str], topic: str) -> list[str]:
    """The files that mention the task, if that is what sets them apart. A word such as "baseline" may be instead."""
    stems = {path: bare_name(PurePosixPath(path).stem) for path in paths}
    named = [path for path in paths if mentions(stems[path], topic)]
    if len(named) != 1:
        return []
    before, _, after = stems[named[0]].partition(bare_name(topic))
    further = set(re.findall(r"[^\W\d_]+", f"{before} {after}"))
    if further <= WORDS_FOR_A_RUN:
        return named
    others = [stem for path, stem in stems.items() if path not in named]
    if all(stem.startswith(before) and stem.endswith(after) for stem in others):  # One name for each subtask.
        return named
    return []


def unwrap(blob: Blob, member: str = "", topic: str = "") -> Blob:
    """The one table inside any archives. A workbook is a zip too, and is returned whole."""
    beside: tuple[str, ...] = ()
    while True:
        inner = gunzip(blob)
        if inner is blob:
            members = members_of(blob) if is_archive(blob) else None
            if members is None or is_workbook(members):
                return replace(blob, beside=blob.beside + beside)
            path, others = only_table(blob.name, list(members), member, topic)
            inner = members[path]()
            beside += others
        blob = inner
