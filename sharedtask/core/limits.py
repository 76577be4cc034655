"""How large an input may be. Each limit is far above real use and is checked before the memory is spent."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from sharedtask.core.errors import refuse

FILE_BYTES = 256 * 2**20
ARCHIVE_BYTES = 2**30
ARCHIVE_UNPACKED_BYTES = 4 * 2**30
MEMBERS = 20_000
FOLDER_FILES = 200_000
NESTING = 3
ROWS = 5_000_000
COLUMNS = 5_000
CELLS = 30_000_000
OBJECT_CELLS = CELLS // 3
"""For JSON and workbooks, whose readers make a Python object of every cell."""
ID_CHARACTERS = 128
LABELS = 1_000
TASKS = 200
STRATA = 1_000
RUNS_COMPARED = 1_000
RESAMPLES = 10_000_000
RESAMPLED_COUNTS = 250_000_000
RESAMPLED_DIFFERENCES = 5_000_000_000
_tighter: ContextVar[Mapping[str, int] | None] = ContextVar("tighter limits", default=None)


@contextmanager
def tightened(by_unit: Mapping[str, int]) -> Iterator[None]:
    """Lower limits for this thread, by what they count. A stranger's upload gets no more than its task needs."""
    token = _tighter.set(by_unit)
    try:
        yield
    finally:
        _tighter.reset(token)


def enforce(size: int, limit: int, unit: str, file: str = "", remedy: str = "") -> None:
    """Refuse a size that is over its limit. `unit` says what was counted."""
    if tighter := _tighter.get():
        limit = min(limit, tighter.get(unit, limit))
    if size > limit:
        raise refuse(f"over the limit of {limit:,} {unit}", remedy, file, code="over-limit")


def enforce_folder(files: int, folder: Path) -> None:
    """Refuse a folder in which too many files have been found."""
    enforce(files, FOLDER_FILES, "files in a folder", str(folder), "Give a smaller folder")
