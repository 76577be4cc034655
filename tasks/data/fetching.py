"""Downloading openly licensed data from the commit that its task file pins."""

import os
import time
from pathlib import Path
from urllib.parse import quote, urlsplit

from sharedtask.core.errors import refuse
from sharedtask.core.progress import showing, track
from sharedtask.tasks.data.importing import import_data
from sharedtask.tasks.data.store import task_folder
from sharedtask.tasks.task import Task

PAUSES = (0.5, 1, 2)
"""The seconds to wait before each further attempt."""
PASSING_STATUSES = (408, 429, 500, 502, 503, 504)
TIMEOUT_SECONDS = 30


def fetch_data(task: Task) -> None:
    """Download the files that are missing or fail their SHA-256, and import them."""
    if not task.data.url:
        cause = f"the data of {task.name} is not open, so it is never downloaded"
        raise refuse(cause, task.how_to_obtain, code="data-not-open")
    base = task.data.url.rstrip("/")
    if mirror := os.environ.get("SHAREDTASK_MIRROR"):
        base = mirror.rstrip("/") + urlsplit(base).path
    folder = task_folder(task) / "downloads"
    for path, digest in track(task.data.files.items(), "Fetching"):
        url = f"{base}/{quote(path)}"
        try:
            _download_patiently(url, digest, folder / path)
        except (OSError, ValueError) as error:
            remedy = "Nothing stored was changed. " + task.how_to_obtain + ". SHAREDTASK_MIRROR names another server"
            if isinstance(error, OSError):
                raise refuse(_cause(error), remedy, url, code="download-failed") from error
            raise refuse("wrong SHA-256", remedy, url, code="wrong-checksum") from error
    import_data(task, folder)


def _download_patiently(url: str, digest: str, target: Path) -> None:
    """Try again after each pause, for as long as the failure may pass."""
    for pause in PAUSES:
        try:
            return _download(url, digest, target)
        except OSError as error:
            if not _may_pass(error):
                raise
        time.sleep(pause)
    return _download(url, digest, target)


def _download(url: str, digest: str, target: Path) -> None:
    import pooch

    pooch.get_logger().disabled = True
    target.parent.mkdir(parents=True, exist_ok=True)
    downloader = pooch.HTTPDownloader(progressbar=showing.get(), timeout=TIMEOUT_SECONDS)
    pooch.retrieve(url, f"sha256:{digest}", target.name, target.parent, downloader=downloader)


def _may_pass(error: OSError) -> bool:
    """Whether the failure is one that a later attempt may not meet."""
    from requests import exceptions

    if isinstance(error, exceptions.HTTPError) and error.response is not None:
        return error.response.status_code in PASSING_STATUSES
    return isinstance(error, exceptions.ConnectionError | exceptions.Timeout | exceptions.ChunkedEncodingError)


def _cause(error: OSError) -> str:
    from requests import HTTPError

    failure = type(error).__name__
    if isinstance(error, HTTPError) and error.response is not None:
        failure = f"HTTP {error.response.status_code} {error.response.reason}"
    if _may_pass(error):
        return f"the download failed {len(PAUSES) + 1} times ({failure})"
    return f"the download failed ({failure})"
