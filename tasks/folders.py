"""Folders that a command writes again and again: a site, a kit, an analysis.

A hidden ledger holds the hash of each file written. So the next build replaces or removes only those, and only if
nobody has edited them.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from sharedtask.tasks.errors import refuse
from sharedtask.tasks.files import write_files

LEDGER = ".sharedtask-"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()  # A git checkout may change the line ends.


def _listed(ledger: Path) -> dict[Path, str]:
    try:
        paths = {ledger.parent / name: digest for name, digest in json.loads(ledger.read_bytes()).items()}
        return {
            path: digest for path, digest in paths.items() if path.resolve().is_relative_to(ledger.parent.resolve())
        }
    except (OSError, ValueError, AttributeError):
        return {}


def written_reports(folder: Path) -> list[Path]:
    """The files of any site or analysis under a folder."""
    return [path for kind in ("site", "analysis") for ledger in folder.rglob(LEDGER + kind) for path in _listed(ledger)]


def write_folder(folder: Path, kind: str, files: Mapping[str, bytes], *, inputs: Iterable[object] = ()) -> None:
    """Write the files, and remove those of the last build of this kind that are no longer wanted."""
    ledger = folder / (LEDGER + kind)
    earlier = {
        path for path, digest in _listed(ledger).items() if path.is_file() and _digest(path.read_bytes()) == digest
    }
    paths = {folder / name: content for name, content in files.items()}
    for path, content in paths.items():
        if path.is_file() and path not in earlier and path.read_bytes() != content:
            cause = f"was not written by an earlier {kind} here, or has been edited since, so it is kept"
            raise refuse(cause, "Move it, or choose another folder", str(path))
    digests = {name: _digest(content) for name, content in files.items()}
    write_files(paths | {ledger: json.dumps(digests, indent=1).encode()}, inputs=inputs)
    for stale in earlier - paths.keys():  # A figure left from a private board would outlive it.
        stale.unlink()
