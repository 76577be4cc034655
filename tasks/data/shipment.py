"""The files of a folder or archive as the organisers ship it."""

from collections.abc import Callable, Mapping
from fnmatch import fnmatchcase
from functools import cached_property, partial
from pathlib import Path, PurePosixPath

from sharedtask.core import limits
from sharedtask.core.errors import refuse
from sharedtask.core.files import readable
from sharedtask.reading.archives import (
    Members,
    gunzip,
    is_archive,
    is_litter,
    is_named_as_archive,
    is_workbook,
    members_of,
)
from sharedtask.reading.source import Blob, read_file


def walk(folder: Path) -> dict[str, Path]:
    """The plain files under a folder by their relative path, litter aside."""
    files = {}
    for number, path in enumerate(folder.rglob("*"), 1):
        limits.enforce_folder(number, folder)
        relative = path.relative_to(folder).as_posix()
        if not is_litter(relative) and path.is_file():
            files[readable(relative)] = path
    return dict(sorted(files.items()))


class Shipment:
    """Finds files by the end of their path, in any letter case, so that enclosing folders do not matter."""

    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise refuse("no such file or folder", file=str(path), code="no-such-file")
        self.path = path

    @cached_property
    def files(self) -> Members:
        """A reader for each file by its full path. An archive counts as a folder."""
        root = self.path.resolve()
        inside = {"": self.path}
        if root.is_dir():
            inside = walk(self.path)
        files: Members = {}
        for relative, path in inside.items():
            name = (root / relative).as_posix()
            limit = limits.ARCHIVE_BYTES if is_named_as_archive(name) else limits.FILE_BYTES
            files |= _opened(name, partial(read_file, path, limit=limit))
        return files

    def matching(self, pattern: str) -> Members:
        """The files whose paths end as the pattern does, sorted. It may have wildcards."""
        wanted = PurePosixPath(pattern.casefold()).parts
        return {path: read for path, read in sorted(self.files.items()) if _ends_in(path, wanted)}

    def file(self, pattern: str) -> Blob | None:
        """The one file that fits. Its own folder may be absent if no other folder has a file of that name."""
        same_name = self.matching(PurePosixPath(pattern).name)
        fitting = self.matching(pattern)
        if not fitting and len(same_name) == 1:
            fitting = same_name
        blobs = [read() for read in fitting.values()]
        if not blobs:
            return None
        if len({blob.data for blob in blobs}) > 1:
            cause = f"{len(blobs)} different files could each be {pattern}"
            raise refuse(cause, "Give the folder that holds the right one", str(self.path), code="ambiguous-file")
        return blobs[0]


class TaskFolder(Shipment):
    """The files that a user's task file names, at exactly those paths."""

    def matching(self, pattern: str) -> Members:
        """The files that fit the pattern, starting from the task file's folder."""
        return {path.as_posix(): partial(read_file, path) for path in sorted(self.path.glob(pattern))}

    def file(self, pattern: str) -> Blob | None:
        """The file at this path, which has no wildcards."""
        path = self.path / pattern
        if not path.is_file():
            return None
        return read_file(path)


class InMemory(Shipment):
    """Files that have not been written yet, by the paths that they will have."""

    def __init__(self, blobs: Mapping[str, Blob]) -> None:
        self.path = Path()
        self.blobs = blobs

    def file(self, pattern: str) -> Blob | None:
        """The file that will have this path."""
        return self.blobs.get(pattern)


def _ends_in(path: str, wanted: tuple[str, ...]) -> bool:
    """Whether the last parts of a path fit these globs, which are in lower case."""
    tail = path.casefold().split("/")[-len(wanted) :]
    if len(tail) != len(wanted):
        return False
    return all(part == glob or fnmatchcase(part, glob) for part, glob in zip(tail, wanted, strict=True))


def _opened(name: str, read: Callable[[], Blob]) -> Members:
    """The file itself, or what it holds if it is an archive, at any depth."""
    if not is_named_as_archive(name):
        return {name: read}
    blob = gunzip(read())
    if not is_archive(blob):
        raise refuse("is a damaged archive", "Download it again", blob.name, code="damaged-archive")
    members = members_of(blob)
    if is_workbook(members):
        return {name: read}
    folder = name.rpartition(".")[0].removesuffix(".tar")  # train.zip stands for a folder named train.
    files: Members = {}
    for path, read_member in members.items():
        files |= _opened(f"{folder}/{path}", read_member)
    return files
