"""Replacing several files of a folder in one step, whatever else the folder holds.

No system can rename several files at once, but Linux and macOS can exchange two folders. So a stand-in, made of hard
links, takes the folder's place while the folder itself is changed out of sight. Whenever the process is killed, the
path shows all of the old files or all of the new. The folder stays the same one, so a shell or a server that is in it
stays in it.
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from glob import escape
from itertools import islice
from pathlib import Path

DRAFT = ".sharedtask-draft-"
MOST_LINKED = 20_000
"""A folder with more entries than this is not one that a command owns, and is changed where it stands."""
LONGEST_NAME = 100
"""A draft takes only this much of its folder's name, so that its own is not too long for the file system."""
SWAP = 2
"""RENAME_EXCHANGE on Linux, and RENAME_SWAP on macOS."""
WORKING_FOLDER = -100
"""Linux's AT_FDCWD, which makes a relative path start from the working folder."""


def replace_files(folder: Path, files: Mapping[str, bytes], stale: Collection[str]) -> None:
    """Write `files` and remove `stale`, by their paths in the folder. The caller holds the lock for writing."""
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    _remove_abandoned_drafts(folder)
    draft = _new_draft(folder)
    try:
        for name, content in files.items():
            path = draft / "new" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        if not folder.exists():
            (draft / "new").rename(folder)
        elif _put_stand_in(folder, draft):
            _change_out_of_sight(folder, draft, files, stale)
        else:
            _change(folder, draft, files, stale)
    finally:
        _remove(draft)


def _remove(draft: Path) -> None:
    """The stand-in's folders have the permissions of the user's own, which may be read-only."""
    for parent, folders, _ in os.walk(draft):
        for name in folders:
            folder = Path(parent, name)
            with suppress(OSError):
                if not folder.is_symlink():
                    folder.chmod(0o700)
    shutil.rmtree(draft, ignore_errors=True)


def _prefix(folder: Path) -> str:
    return f".{folder.name[:LONGEST_NAME]}{DRAFT}"


def _remove_abandoned_drafts(folder: Path) -> None:
    for parent in (folder.parent, folder):
        for draft in parent.glob(escape(_prefix(folder)) + "*"):
            _remove(draft)


def _new_draft(folder: Path) -> Path:
    """A folder on the same file system, which only its owner can open and which git passes over."""
    parent = folder.parent
    if folder.exists() and not _can_draft_beside(folder):
        parent = folder
    draft = Path(tempfile.mkdtemp(prefix=_prefix(folder), dir=parent))
    (draft / ".gitignore").write_text("*\n")
    return draft


def _can_draft_beside(folder: Path) -> bool:
    """Whether its parent is on the same file system, and can be written in."""
    return not folder.is_mount() and os.access(folder.parent, os.W_OK)


def _is_too_large_to_link(folder: Path) -> bool:
    beyond_the_limit = islice(_entries(folder), MOST_LINKED, None)
    return any(beyond_the_limit)


def _put_stand_in(folder: Path, draft: Path) -> bool:
    """Whether a copy of the folder now has its place. The folder itself is then `aside` in the draft."""
    if draft.parent == folder or _is_too_large_to_link(folder):
        return False
    try:
        shutil.copytree(folder, draft / "aside", symlinks=True, copy_function=os.link)
    except OSError:
        return False
    return _exchange(folder, draft / "aside")


def _change_out_of_sight(folder: Path, draft: Path, files: Collection[str], stale: Collection[str]) -> None:
    """Change the folder while it is aside, then give it its place back, whether or not that worked."""
    aside = draft / "aside"
    known = set(_entries(aside))
    try:
        _change(aside, draft, files, stale)
    finally:
        if not _exchange(folder, aside):
            raise OSError(0, "the folder could not be moved back, so it has its earlier content", str(folder))
        arrived = set(_entries(aside)) - known  # Another program wrote these into the stand-in, which is now aside.
        for name in sorted(arrived):
            if os.path.lexists(aside / name):
                (aside / name).rename(folder / name)


def _entries(folder: Path) -> Iterator[Path]:
    return (path.relative_to(folder) for path in folder.rglob("*"))


def _change(folder: Path, draft: Path, files: Collection[str], stale: Collection[str]) -> None:
    """Move the old files out and then the new ones in. If one is locked, undo every move.

    The last of `files` is the last to leave and the first to arrive, so a ledger is there whenever its files are.
    """
    leaving = [name for name in [*stale, *files] if os.path.lexists(folder / name)]
    moves = [(folder / name, draft / "old" / name) for name in leaving]
    moves += [(draft / "new" / name, folder / name) for name in reversed(list(files))]
    try:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.replace(target)
    except BaseException:
        _undo(moves)
        raise
    _remove_emptied_subfolders(folder, stale)


def _undo(moves: list[tuple[Path, Path]]) -> None:
    """Take back those of the moves that were made, the latest first."""
    for source, target in reversed(moves):
        if os.path.lexists(target) and not os.path.lexists(source):
            target.rename(source)


def _remove_emptied_subfolders(folder: Path, stale: Collection[str]) -> None:
    parents = {(folder / name).parent for name in stale}
    for subfolder in parents - {folder}:
        with suppress(OSError):  # It still holds something.
            subfolder.rmdir()


def _exchange(one: Path, other: Path) -> bool:
    """Swap two paths in one step, if the system can. Python's own library has no call for it."""
    import ctypes

    if sys.platform not in ("linux", "darwin"):
        return False
    system = ctypes.CDLL(None)
    first = os.fsencode(one)
    second = os.fsencode(other)
    if hasattr(system, "renameat2"):
        return bool(system.renameat2(WORKING_FOLDER, first, WORKING_FOLDER, second, SWAP) == 0)
    if hasattr(system, "renamex_np"):
        return bool(system.renamex_np(first, second, SWAP) == 0)
    return False
