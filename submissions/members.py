"""The several runs in one archive."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from sharedtask.core.errors import SharedTaskError
from sharedtask.reading.archives import (
    Members,
    gunzip,
    is_archive,
    is_named_as_archive,
    is_paperwork,
    is_workbook,
    members_of,
)
from sharedtask.reading.reader import Source, opened
from sharedtask.reading.source import Blob

NUMBERED_RUN = re.compile(r"(?<![a-z])(run|submission)[ _-]?\d+[^/]*$", re.IGNORECASE)


def tables_in(source: Source) -> Members:
    """The files in an archive that could be runs, in the order of their names. Any other source has none."""
    if not isinstance(source, Blob):
        return {}
    blob = gunzip(source) if is_named_as_archive(source.name) else source
    if not is_archive(blob):
        return {}
    members = members_of(blob)
    if is_workbook(members):
        return {}
    tables: Members = {}
    for path in sorted(members, key=_as_people_sort):
        if is_paperwork(path):
            continue
        inner = tables_in(members[path]()) if is_named_as_archive(path) else {}
        if inner:
            tables |= {f"{path}/{name}": read for name, read in inner.items()}
        else:
            tables[path] = partial(_as_its_own_file, members[path])
    return tables


def _as_its_own_file(read: Callable[[], Blob]) -> Blob:
    blob = read()
    return Blob(blob.name, blob.data)


def _as_people_sort(path: str) -> str:
    """run2 comes before run10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), path.casefold())


def are_numbered_runs(tables: Members) -> bool:
    """Whether there are several, and all are named like run1 and run2."""
    return len(tables) > 1 and all(map(NUMBERED_RUN.search, tables))


def each_run(sources: Iterable[Source]) -> Iterator[Source]:
    """The sources, opened. An archive of numbered runs gives each of them."""
    for source in sources:
        try:
            source = opened(source)
            tables = tables_in(source)
        except SharedTaskError:
            tables = {}  # Reading it as a run will say what is wrong.
        if are_numbered_runs(tables):
            yield from (read() for read in tables.values())
        else:
            yield source
