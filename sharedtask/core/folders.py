"""Folders that a command writes again and again: a site, a kit, an analysis.

A hidden ledger holds the hash of each file written. So the next build replaces or removes only those, and only if
nobody has edited them.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from sharedtask.core.errors import refuse
from sharedtask.core.files import check_targets, drafts_of
from sharedtask.core.locks import writing

LEDGER = ".sharedtask-"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()  # A git checkout may change the line ends.


def _listed(ledger: Path) -> dict[str, str]:
    """The hash of each file in a ledger, by its path from the ledger's folder."""
    folder = ledger.parent.resolve()
    try:
        listed = json.loads(ledger.read_bytes()).items()
        # Anyone may have edited a ledger, so a path that leads out of its folder is passed over.
        return {name: digest for name, digest in listed if (folder / name).resolve().is_relative_to(folder)}
    except (OSError, ValueError, AttributeError):
        return {}


def written_under(folder: Path, *kinds: str) -> list[Path]:
    """The files that builds of these kinds have written anywhere under a folder, and their ledgers."""
    found = []
    for kind in kinds:
        for ledger in folder.rglob(LEDGER + kind):
            found.append(ledger)
            found += [ledger.parent / name for name in _listed(ledger)]
    return found


def enclosing_build(path: Path, *kinds: str) -> Path | None:
    """The folder of a build of one of these kinds that `path` is, or lies in."""
    path = path.resolve()
    for folder in [path, *path.parents]:
        if any((folder / (LEDGER + kind)).is_file() for kind in kinds):
            return folder
    return None


def _unedited_files(folder: Path, kind: str) -> list[str]:
    """The files of the last build that are still as it wrote them."""
    unedited = []
    for name, digest in _listed(folder / (LEDGER + kind)).items():
        path = folder / name
        if path.is_file() and _digest(path.read_bytes()) == digest:
            unedited.append(name)
    return unedited


def _stale_files(folder: Path, kind: str, files: Mapping[str, bytes]) -> list[str]:
    """The files of the last build that are no longer wanted. It refuses if one of `files` would replace a user's."""
    unedited = _unedited_files(folder, kind)
    for name, content in files.items():
        path = folder / name
        belongs_to_user = path.is_file() and name not in unedited
        if belongs_to_user and path.read_bytes() != content:
            cause = f"was not written by an earlier {kind} here, or has been edited since, so it is kept"
            raise refuse(cause, "Move it, or choose another folder", str(path), code="would-replace-file")
    return [name for name in unedited if name not in files]


def check_replaceable(folder: Path, kind: str, files: Mapping[str, bytes]) -> None:
    """Refuse now what `write_folder` would, so that a command with two outputs writes both or neither."""
    with writing():
        _stale_files(folder, kind, files)


def write_folder(folder: Path, kind: str, files: Mapping[str, bytes], *, inputs: Iterable[object] = ()) -> None:
    """Replace the last build of this kind, whole or not at all. A figure left from a final board would outlive it."""
    from sharedtask.core.replacing import replace_files

    if folder.exists() and not folder.is_dir():
        cause = "the output exists and is not a folder"
        raise refuse(cause, "Name a folder", str(folder), code="output-not-folder", usage=True)
    digests = {name: _digest(content) for name, content in files.items()}
    everything = {**files, LEDGER + kind: json.dumps(digests, indent=1).encode()}
    try:
        with writing():
            check_targets([folder / name for name in everything], inputs)
            stale = _stale_files(folder, kind, files)
            for name in everything:
                stale += [str(draft.relative_to(folder)) for draft in drafts_of(folder / name)]
            replace_files(folder, everything, stale)
    except OSError as error:
        failed = error.filename or folder
        cause = f"cannot write {Path(failed).name}: {error.strerror}"
        remedy = "Nothing was changed. If another program has it open, close that"
        raise refuse(cause, remedy, str(folder), code="cannot-write") from error
