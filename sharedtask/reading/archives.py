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
PAPERWORK_SUFFIXES = {
    *(".md", ".pdf", ".doc", ".docx", ".png", ".jpg"),
    *(".py", ".ipynb", ".sh", ".log", ".yaml", ".yml", ".toml"),
}
WORDS_FOR_A_RUN = PREDICTION_WORDS | {"run", "submission", "sub", "task", "subtask", "output", "results", "final"}
ARCHIVE_SUFFIXES = (".zip", ".tar", ".tar.gz", ".tgz")
GZIP_START = b"\x1f\x8b"
ZIP_MEMBER = b"PK\x03\x04"
ZIP_DIRECTORY_ENTRY = b"PK\x01\x02"
ZIP_END = b"PK\x05\x06"
ZIP_END_WITHIN = 22 + 2**16
"""The record that ends every zip has 22 bytes, and a comment of up to 64 KiB may follow it."""
MOST_DIRECTORY_ENTRIES = 5 * limits.MEMBERS
"""For a rough count before a zip is opened, which also finds the entries of any zips that are stored in it."""
TAR_MARK_AT = 257


def is_named_as_archive(name: str) -> bool:
    """Whether the suffix is an archive's, whatever the file holds."""
    return name.casefold().endswith(ARCHIVE_SUFFIXES)


def is_litter(path: str) -> bool:
    """Whether an operating system, an editor or Codabench left this file behind."""
    parts = PurePosixPath(path).parts
    if parts and parts[-1] == "metadata":
        return True
    return any(_is_hidden(part) or part.casefold() in LITTER for part in parts)


def _is_hidden(name: str) -> bool:
    """Whether it is a dot file, or the lock that Office keeps beside an open document."""
    return name.startswith((".", "~$")) and name != ".."


def is_zip(blob: Blob) -> bool:
    """Whether it starts as a zip does or, for an upload, ends as one does."""
    if blob.is_upload and ZIP_END in blob.data[-ZIP_END_WITHIN:]:
        return True
    return blob.data.startswith((ZIP_MEMBER, ZIP_END))


def is_archive(blob: Blob) -> bool:
    """Whether it is a zip or an uncompressed tar, whatever its name."""
    return is_zip(blob) or blob.data.startswith(b"ustar", TAR_MARK_AT)


def is_workbook(members: Members) -> bool:
    """Whether the zip that has these members is an Excel workbook."""
    return "xl/workbook.xml" in members


@contextmanager
def _unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except SharedTaskError:
        raise
    except Exception as error:  # The unpackers raise a dozen unrelated types for damaged input.
        raise refuse("is a damaged or truncated archive", "Pack it again", name, code="damaged-archive") from error


def gunzip(blob: Blob) -> Blob:
    """The content of a gzip file. Any other file is returned as it is."""
    if not blob.data.startswith(GZIP_START):
        return blob
    import gzip

    opener = partial(gzip.open, io.BytesIO(blob.data))
    return _member(blob.name, (*blob.wrapping, "gzip"), opener, size=0)  # Its size shows only as it is read.


def members_of(blob: Blob, *, litter: bool = False) -> Members:
    """A reader for each file in a zip or tar, and for its `litter` only if asked."""
    from sharedtask.reading.zips import zip_entries

    limits.enforce(blob.data.count(ZIP_DIRECTORY_ENTRY), MOST_DIRECTORY_ENTRIES, "archive members", blob.name)
    members: Members = {}
    total = 0
    with _unpacking(blob.name):
        if is_zip(blob):
            entries = zip_entries(blob)
        else:
            entries = _tar_entries(blob)
        for number, (path, size, opener) in enumerate(entries, 1):
            limits.enforce(number, limits.MEMBERS, "archive members", blob.name)
            total += size
            limits.enforce(total, limits.ARCHIVE_UNPACKED_BYTES, "unpacked bytes", blob.name)
            path = path.replace("\\", "/")
            if path in members and not blob.is_upload:
                cause = "holds two files of one name"
                problem = Problem(cause, "Pack it again", blob.name, examples=[path], code="repeated-member")
                raise SharedTaskError(problem)
            if opener is None:
                continue
            if litter or not is_litter(path):
                members[path] = partial(_member, f"{blob.name}/{path}", (*blob.wrapping, path), opener, size)
    return members


def _member(name: str, wrapping: tuple[str, ...], opener: Callable[[], Any], size: int) -> Blob:
    """Unpack one member within the limits. `size` is what its archive claims, and is not trusted."""
    limits.enforce(len(wrapping), limits.NESTING, "archives inside one another", name)
    limits.enforce(size, limits.FILE_BYTES, "unpacked bytes", name)
    with _unpacking(name), opener() as stream:
        return Blob(name, read_stream(stream, name), wrapping)


def _tar_entries(blob: Blob) -> Iterator[tuple[str, int, Callable[[], Any] | None]]:
    """Each member's path, its size and, if it is a plain file, a way to open it."""
    import tarfile

    archive = tarfile.open(fileobj=io.BytesIO(blob.data), mode="r:")  # noqa: SIM115 - its members are read later
    for entry in archive:
        opener = None
        if entry.isfile():
            opener = partial(archive.extractfile, entry)
        yield entry.name, entry.size, opener


def only_table(name: str, paths: Sequence[str], member: str, topic: str) -> tuple[str, tuple[str, ...]]:
    """Which of an archive's files holds the table, and the others that might have.

    `member` is the official file's name, and `topic` the task's.
    """
    declared = _called(paths, member)
    tables = declared + [path for path in paths if path not in declared and not is_paperwork(path)]
    if not tables:
        raise refuse("holds no file that could be a table", "Pack the run itself", name, code="no-table-in-archive")
    candidates = _best_named(tables, declared, topic)
    in_its_folder = [path for path in candidates if _is_in_folder(path, topic)]
    if in_its_folder:
        candidates = in_its_folder
    # A name does not win from a subfolder, such as old/, over a table that lies above it.
    depth = min(path.count("/") for path in candidates)
    candidates = candidates + [path for path in tables if path.count("/") < depth]
    if len(candidates) > 1:
        cause = f"holds {len(candidates)} files that could each be the run"
        problem = Problem(cause, "Pack only one", name, examples=sorted(candidates), code="several-tables-in-archive")
        raise SharedTaskError(problem)
    chosen = candidates[0]
    return chosen, tuple(path for path in tables if path != chosen)


def _best_named(tables: list[str], declared: list[str], topic: str) -> list[str]:
    """Those with the official name or the task's, or else the one that mentions the task, or else all of them."""
    exact = declared + [path for path in _called(tables, topic) if path not in declared]
    if exact:
        return exact
    if mentioning := _named_for(tables, topic):
        return mentioning
    return tables


def _is_in_folder(path: str, name: str) -> bool:
    folders = path.split("/")[:-1]
    return bare_name(name) in map(bare_name, folders)


def is_paperwork(path: str) -> bool:
    """Whether its name shows a file that comes with a run and is no table, such as a README or a script."""
    file = PurePosixPath(path.casefold())
    return file.stem in PAPERWORK_STEMS or file.suffix in PAPERWORK_SUFFIXES


def _called(paths: Sequence[str], name: str) -> list[str]:
    """The files of this name, or else the tables that have it under another suffix."""
    wanted = PurePosixPath(name.casefold())
    files = {path: PurePosixPath(path.casefold()) for path in paths}
    same = [path for path, file in files.items() if file.name == wanted.name]
    if same:
        return same
    return [path for path, file in files.items() if file.stem in (wanted.stem, wanted.name) and not is_paperwork(path)]


def _named_for(paths: Sequence[str], topic: str) -> list[str]:
    """The files that mention the task, if that is what sets them apart. A word such as "baseline" may be instead."""
    stems = {path: bare_name(PurePosixPath(path).stem) for path in paths}
    named = [path for path in paths if mentions(stems[path], topic)]
    if len(named) != 1:
        return []
    before, _, after = stems[named[0]].partition(bare_name(topic))
    other_words = set(re.findall(r"[^\W\d_]+", f"{before} {after}"))
    if other_words <= WORDS_FOR_A_RUN:
        return named
    others = [stem for path, stem in stems.items() if path not in named]
    if all(stem.startswith(before) and stem.endswith(after) for stem in others):  # One name for each subtask.
        return named
    return []


def unwrap(blob: Blob, member: str = "", topic: str = "") -> Blob:
    """The one table inside any archives. A workbook is a zip too, and is returned whole."""
    passed_over: tuple[str, ...] = ()
    while True:
        if blob.data.startswith(GZIP_START):
            blob = gunzip(blob)
            continue
        if not is_archive(blob):
            break
        members = members_of(blob)
        if is_workbook(members):
            break
        path, others = only_table(blob.name, list(members), member, topic)
        blob = members[path]()
        passed_over += others
    return replace(blob, beside=blob.beside + passed_over)
