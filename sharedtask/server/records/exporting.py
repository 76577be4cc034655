"""Every run with a manifest, from which `leaderboard` builds the same results as the server."""

import hashlib
import json
import zipfile
from collections.abc import Iterator
from datetime import UTC
from pathlib import Path
from typing import IO

from sharedtask.core.document import Sheet, Verbatim, as_csv, as_markdown
from sharedtask.server.records.models import Team, Upload
from sharedtask.server.records.runs import file_name, tables_of
from sharedtask.server.rules.edition import Edition

MANIFEST = "manifest.csv"
DESCRIPTIONS = "README.md"
COLUMNS = ("file", "team", "status", "submitted", "task", "phase", "chosen")
Manifest = dict[int, list[str]]
"""Each run's row, by its number."""


def manifest_of(edition: Edition, *, deciding: bool = False) -> Manifest:
    """One query, so that it is of one moment. With `deciding`, it has only the runs that final results rest on."""
    rows = {}
    columns = ["pk", "suffix", "team__name", "team__status", "team__is_baseline", "withdrawn", "sent", "chosen"]
    for upload in Upload.objects.order_by("pk").values_list(*columns, "task", "phase", named=True):
        stage = edition.stage_of(upload.task, upload.phase)
        status = "baseline" if upload.team__is_baseline else "accepted"
        if upload.withdrawn or upload.team__status != Team.Status.APPROVED:
            status = "withdrawn"
        if deciding and status != "baseline" and not (status == "accepted" and stage and stage.decides):
            continue
        submitted = upload.sent.astimezone(UTC).isoformat(timespec="microseconds")
        phase = stage.name if stage else ""
        chosen = "yes" if upload.chosen else ""
        file = file_name(upload.pk, upload.suffix)
        rows[upload.pk] = [file, upload.team__name, status, submitted, upload.task, phase, chosen]
    return rows


def key_of(edition: Edition, manifest: Manifest) -> str:
    """Changes whenever results that were built from the manifest would."""
    return hashlib.sha256(json.dumps([edition.key, manifest]).encode()).hexdigest()


def export_files(manifest: Manifest) -> Iterator[tuple[str, bytes]]:
    """Each file's name and bytes. They are read a few at a time, since together they may be gigabytes."""
    for table in tables_of(list(manifest)):
        yield table.file, table.blob.data
    if descriptions := _descriptions():
        yield DESCRIPTIONS, as_markdown(descriptions).encode()
    yield MANIFEST, as_csv(Sheet(COLUMNS, list(manifest.values()))).encode()


def _descriptions() -> list[str]:
    """What each team has said of its system, as plain text."""
    parts: list[str] = []
    for team in Team.objects.filter(status=Team.Status.APPROVED).exclude(description="").order_by("key"):
        parts += [f"{team.name}:", Verbatim("\n".join(team.description.splitlines()))]
    return parts


def write_export(manifest: Manifest, folder: Path) -> None:
    """Into a folder that exists. The manifest comes last, so an export that has one is whole."""
    for name, content in export_files(manifest):
        (folder / name).write_bytes(content)


def zip_export(manifest: Manifest, file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in export_files(manifest):
            archive.writestr(name, content)
