"""Finding the organiser's lists among the files in a folder of runs."""

import re
from collections.abc import Callable, Sequence

from sharedtask.core.errors import SharedTaskError, refuse
from sharedtask.core.wording import option
from sharedtask.reading.archives import Members, is_paperwork, is_zip
from sharedtask.reading.names import bare_name
from sharedtask.reading.source import Blob
from sharedtask.submissions.intake.lists import read_list
from sharedtask.submissions.intake.names import is_container_name, stem_of

LARGEST_WORKBOOK = 2**18
"""Larger workbooks are not opened to see whether they are a list."""
HEADER_BYTES = 600
"""How much of a text file is searched for a word of a list's header."""
HEADER_WORD = re.compile(rb"(?i)team|participant|submission.id")
COLUMNS_OF_A_RUN = ("id", "label", "prediction")


def top_level(files: Members) -> list[str]:
    """The files that lie beside the runs or above them, and not in one team's folder."""
    folders = {name: name.split("/")[:-1] for name in files if not is_paperwork(name)}
    shared_depth = 0
    for level in zip(*folders.values(), strict=False):
        if len(set(level)) > 1:
            break
        shared_depth += 1
    return [name for name, above in folders.items() if all(map(is_container_name, above[shared_depth:]))]


def lists_among(files: Members, *columns: str) -> list[str]:
    """The files at the top that are lists with these columns, whatever they are called."""
    return [name for name in top_level(files) if _is_list(name, files[name], columns)]


def _is_list(name: str, read: Callable[[], Blob], columns: Sequence[str]) -> bool:
    if not name.casefold().endswith((".csv", ".tsv", ".txt", ".xlsx")):
        return False
    try:
        blob = read()
        if not _is_worth_reading(blob):
            return False
        rows = read_list(blob, "list", columns)
    except SharedTaskError:
        return False
    return not any(bare_name(column) in COLUMNS_OF_A_RUN for column in rows[0].unused)


def _is_worth_reading(blob: Blob) -> bool:
    """A cheap test, which spares most runs from being read as lists."""
    if is_zip(blob):
        return len(blob.data) <= LARGEST_WORKBOOK
    start = blob.data[:HEADER_BYTES].replace(b"\0", b"")  # UTF-16 too.
    return HEADER_WORD.search(start) is not None


def files_called(files: Members, stem: str) -> list[str]:
    """The files at the top that have this stem, in any case."""
    return [name for name in top_level(files) if stem_of(name).casefold() == stem]


def manifest_among(files: Members) -> str | None:
    """The file called manifest. A list under another name is not used unasked, and not passed over either."""
    named = files_called(files, "manifest")
    if len(named) > 1:
        cause = f"{' and '.join(named)} could each be the manifest"
        raise refuse(cause, "Name one with " + option("manifest"), code="ambiguous-manifest")
    if named:
        return named[0]
    if lists := lists_among(files, "file", "team"):
        cause = "lists files and teams, so it could be the manifest"
        remedy = "Give it as " + option("manifest") + ", or move it"
        raise refuse(cause, remedy, lists[0], code="possible-manifest")
    return None
