"""Finding the organiser's lists among the files in a folder of runs."""

import re
from collections.abc import Callable, Sequence

from sharedtask.core.errors import SharedTaskError, refuse
from sharedtask.reading.archives import Members, is_paperwork, is_zip
from sharedtask.reading.names import bare_name
from sharedtask.reading.source import Blob
from sharedtask.submissions.intake.lists import read_list
from sharedtask.submissions.intake.names import is_container_name, stem_of

LARGEST_WORKBOOK = 2**18
"""Larger workbooks are not opened to see whether they are a list."""


def top_level(files: Members) -> list[str]:
    """The files that lie beside the runs or above them, and not in one team's folder."""
    runs = [name for name in files if not is_paperwork(name)]
    depth = 0
    for folders in zip(*(name.split("/")[:-1] for name in runs), strict=False):
        if len(set(folders)) > 1:
            break
        depth += 1
    return [name for name in runs if all(map(is_container_name, name.split("/")[depth:-1]))]


def lists_among(files: Members, *columns: str) -> list[str]:
    """The files at the top that are lists with these columns, whatever they are called."""
    return [name for name in top_level(files) if _is_list(name, files[name], columns)]


def _is_list(name: str, read: Callable[[], Blob], columns: Sequence[str]) -> bool:
    if not name.casefold().endswith((".csv", ".tsv", ".txt", ".xlsx")):
        return False
    try:
        blob = read()
        if is_zip(blob) and len(blob.data) > LARGEST_WORKBOOK:
            return False
        if not is_zip(blob) and not re.search(rb"(?i)team|participant|submission.id", _start(blob)):
            return False
        rows = read_list(blob, "list", columns)
    except SharedTaskError:
        return False
    return not any(bare_name(column) in ("id", "label", "prediction") for column in rows[0].unused)


def _start(blob: Blob) -> bytes:
    return blob.data[:600].replace(b"\0", b"")  # UTF-16 too.


def manifest_among(files: Members) -> str | None:
    """The file called manifest. A list under another name is not used unasked, and not passed over either."""
    named = [name for name in top_level(files) if stem_of(name).casefold() == "manifest"]
    if len(named) > 1:
        raise refuse(f"{' and '.join(named)} could each be the manifest", "Name one with --manifest")
    if not named and (lists := lists_among(files, "file", "team")):
        raise refuse(
            "lists files and teams, so it could be the manifest", "Give it as --manifest, or move it", lists[0]
        )
    return named[0] if named else None
