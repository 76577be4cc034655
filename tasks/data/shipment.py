"""The files of a folder or archive as the organisers ship it."""

from collections.abc import Callable, Mapping
from fnmatch import fnmatchcase
from functools import cached_property, partial
from pathlib import Path, PurePosixPath

from sharedtask.core import limits
from sharedtask.core.errors import Problem, SharedTaskError, refuse
from sharedtask.core.files import readable
from sharedtask.reading.archives import Members, gunzip, is_archive, is_litter, is_workbook, members_of
from sharedtask.reading.source import Blob, read_file

ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz")


def walk(folder: Path) -> dict[str, Path]:
    """The plain files under a folder by their relative path, litter aside."""
    files = {}
    for number, path in enumerate(folder.rglob("*"), 1):
        limits.enforce_folder(number, folder)
        if not is_litter(relative := path.relative_to(folder).as_posix()) and path.is_file():
            files[readable(relative)] = path
    return dict(sorted(files.items()))


class Shipment:
    """Finds files by the end of their path, in any letter case, so that enclosing folders do not matter."""

    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise refuse("no such file or folder", file=str(path))
        self.path = path

    @cached_property
    def files(self) -> Members:
        root = self.path.resolve()
        inside = walk(self.path) if root.is_dir() else {"": self.path}
        files: Members = {}
        for relative, path in inside.items():
            name = (root / relative).as_posix()
            limit = limits.ARCHIVE_BYTES if name.casefold().endswith(ARCHIVES) else limits.FILE_BYTES
            files |= _opened(name, partial(read_file, path, limit=limit))
        return files

    def matching(self, pattern: str) -> Members:
        wanted = PurePosixPath(pattern.casefold()).parts
        return {
            path: read
            for path, read in sorted(self.files.items())
            if len(tail := path.casefold().split("/")[-len(wanted) :]) == len(wanted)
            and all(part == glob or fnmatchcase(part, glob) for part, glob in zip(tail, wanted, strict=True))
        }

    def file(self, pattern: str) -> Blob | None:
        """The one file that fits. Its own folder may be absent if no other folder has a file of that name."""
        loose = self.matching(PurePosixPath(pattern).name)
        blobs = [read() for read in (self.matching(pattern) or (loose if len(loose) == 1 else {})).values()]
        if len({blob.data for blob in blobs}) > 1:
            cause = f"{len(blobs)} different files could each be {pattern}"
            raise SharedTaskError(Problem(cause, "Give the folder that holds the right one", str(self.path)))
        return blobs[0] if blobs else None


class TaskFolder(Shipment):
    """The files that a user's task file names, at exactly those paths."""

    def matching(self, pattern: str) -> Members:
        return {path.as_posix(): partial(read_file, path) for path in sorted(self.path.glob(pattern))}

    def file(self, pattern: str) -> Blob | None:
        return read_file(self.path / pattern) if (self.path / pattern).is_file() else None


class InMemory(Shipment):
    """Files that have not been written yet, by the paths that they will have."""

    def __init__(self, blobs: Mapping[str, Blob]) -> None:
        self.path = Path()
        self.blobs = blobs

    def file(self, pattern: str) -> Blob | None:
        return self.blobs.get(pattern)


def _opened(name: str, read: Callable[[], Blob]) -> Members:
    if not name.casefold().endswith(ARCHIVES):
        return {name: read}
    blob = gunzip(read())
    if not is_archive(blob):
        raise refuse("is a damaged archive", "Download it again", blob.name)
    if is_workbook(members := members_of(blob)):
        return {name: read}
    folder = name.rpartition(".")[0].removesuffix(".tar")  # train.zip stands for a folder named train.
    return {
        inner: reader for path, each in members.items() for inner, reader in _opened(f"{folder}/{path}", each).items()
    }
