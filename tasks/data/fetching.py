"""Downloading openly licensed data from the commit that its task file pins."""

import os
from urllib.parse import quote, urlsplit

from sharedtask.tasks.data.importing import import_data
from sharedtask.tasks.data.store import task_folder
from sharedtask.tasks.errors import refuse
from sharedtask.tasks.progress import showing, track
from sharedtask.tasks.task import Task


def fetch_data(task: Task) -> None:
    """Download the files that are missing or fail their SHA-256, and import them."""
    if not task.data.url:
        raise refuse(f"the data of {task.name} is not open, so it is never downloaded", task.how_to_obtain)
    import pooch

    pooch.get_logger().disabled = True
    base = task.data.url.rstrip("/")
    if mirror := os.environ.get("SHAREDTASK_MIRROR"):
        base = mirror.rstrip("/") + urlsplit(base).path
    folder = task_folder(task) / "downloads"
    for path, digest in track(task.data.files.items(), "Fetching"):
        url, target = f"{base}/{quote(path)}", folder / path
        downloader = pooch.HTTPDownloader(progressbar=showing.get(), timeout=30)
        try:
            pooch.retrieve(url, f"sha256:{digest}", target.name, target.parent, downloader=downloader)
        except (OSError, ValueError) as error:
            cause = f"the download failed ({type(error).__name__})" if isinstance(error, OSError) else "wrong SHA-256"
            mend = f"Nothing stored was changed. {task.how_to_obtain}. SHAREDTASK_MIRROR names another server"
            raise refuse(cause, mend, url) from error
    import_data(task, folder)
