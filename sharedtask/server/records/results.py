"""The final results: asked for, built from an export, previewed, and published."""

import io
import tempfile
import zipfile
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from sharedtask.core.errors import SharedTaskError, listing, refuse
from sharedtask.server.records.admitting import is_open_to
from sharedtask.server.records.exporting import key_of, manifest_of, write_export
from sharedtask.server.records.models import Account, Results, Team
from sharedtask.server.records.writing import bytes_of, content_of, keep, lock_every_team, log, writing
from sharedtask.server.rules.edition import Edition
from sharedtask.server.rules.jobs import Rendered, final_results
from sharedtask.server.rules.stages import NO_GRANT
from sharedtask.server.rules.worker import in_a_worker


def latest_results() -> Results | None:
    return Results.objects.order_by("pk").last()


def published_results() -> Results | None:
    return Results.objects.filter(published=True).first()


def is_current(results: Results, edition: Edition) -> bool:
    """Whether building them again would give the same."""
    return results.key == key_of(edition, manifest_of(edition, deciding=True))


@lru_cache(maxsize=2)
def _archive(digest: str) -> zipfile.ZipFile:
    return zipfile.ZipFile(io.BytesIO(bytes_of(digest)))


def member_of(results: Results, name: str) -> bytes | None:
    """One of the files that `final_results` made."""
    if results.content_id is None or name not in _archive(results.content_id).namelist():
        return None
    return _archive(results.content_id).read(name)


def board_in(results: Results, name: str) -> Rendered | None:
    """A task's or an overall board, if there was one of this name when the results were built."""
    html, json, places = (member_of(results, f"boards/{name}/{part}") for part in Rendered._fields)
    if html is None or json is None or places is None:
        return None
    return Rendered(html.decode(), json, places.decode())


def text_in(results: Results, name: str) -> str:
    return (member_of(results, name) or b"").decode()


def static_site(results: Results) -> dict[str, bytes]:
    """The files of the static site."""
    assert results.content_id is not None
    archive = _archive(results.content_id)
    return {name.removeprefix("site/"): archive.read(name) for name in archive.namelist() if name.startswith("site/")}


def ask_for_results(by: Account) -> None:
    with writing():
        Results.objects.create()
        log(by, "asked for a preview of the final results")


def build_results(edition: Edition) -> None:
    """Build those that were last asked for, if that is still to do."""
    results = latest_results()
    if results is None or results.content_id or results.fault:
        return
    manifest = manifest_of(edition, deciding=True)
    results.key = key_of(edition, manifest)
    content = None
    try:
        if not manifest:
            raise refuse("no run has been received for the phase that decides the ranks", code="no-valid-run")
        with tempfile.TemporaryDirectory(prefix="sharedtask-") as folder:
            write_export(manifest, Path(folder))
            content = content_of(in_a_worker(final_results, edition.definition.without_kits(), Path(folder)))
    except SharedTaskError as error:
        results.fault = error.message.terminal
    except OSError as error:
        results.fault = f"the runs could not be written to a temporary folder: {error.strerror}"
    with writing():
        built = keep(content) if content else None
        unbuilt = Results.objects.filter(pk=results.pk, content=None)  # Another process may have been quicker.
        unbuilt.update(key=results.key, content=built, fault=results.fault)


def why_too_early(edition: Edition, now: datetime) -> str:
    """Publishing shows the private part, so every deadline that is set must have passed."""
    stages = [stage for stage in edition.every_stage if stage.decides]
    for stage in stages:
        has_an_end = stage.rules.closing is not None
        if not stage.has_begun(now) or (has_an_end and stage.is_open_for("", NO_GRANT, now, published=False)):
            return f"{stage.name} has not ended"
    extended = set()
    for team in Team.objects.filter(status=Team.Status.APPROVED):
        for stage in stages:
            if stage.rules.closing and is_open_to(stage, team, now, published=False):
                extended.add(team.name)
    return f"an extension is still running for {listing(sorted(extended))}" if extended else ""


def publish(by: Account, results: Results, edition: Edition, now: datetime) -> None:
    """Publish the very results that the organiser has seen."""
    with writing():
        lock_every_team()
        if cause := why_too_early(edition, now):
            raise refuse(cause, code="too-early")
        if results.content_id is None or not is_current(results, edition):
            raise refuse("something has changed since this preview", "Build it again", code="stale-results")
        Results.objects.update(published=False)
        Results.objects.filter(pk=results.pk).update(published=True)
        log(by, "published the final results")


def unpublish(by: Account) -> None:
    with writing():
        Results.objects.update(published=False)
        log(by, "took the final results down")
