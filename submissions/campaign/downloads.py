"""Finding Codabench's zips of submissions among a campaign's files, under any names."""

import zipfile
from collections.abc import Sequence
from pathlib import Path

from sharedtask.submissions.campaign.codabench import DOWNLOADED
from sharedtask.submissions.campaign.inventory import Inventory, archive_files, unpacked
from sharedtask.tasks.errors import SharedTaskError, refuse
from sharedtask.tasks.reading.archives import Members


def is_download(path: Path) -> bool:
    """Whether a file is a zip of submissions. Only its list of names is read."""
    if not path.is_file() or DOWNLOADED.fullmatch(path.name):
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return any(map(DOWNLOADED.fullmatch, archive.namelist()))
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return False


def open_downloads(inventory: Inventory, folder: Path) -> None:
    """Put the members of each download in its place."""
    zips = [name for name in inventory.files if name.casefold().endswith(".zip") and not DOWNLOADED.fullmatch(name)]
    downloads = {name: members for name in zips if (members := _members(inventory, folder, name))}
    for name in zips:
        if name not in downloads and "bulk_submissions" in name.casefold():
            raise refuse("is damaged, or holds no submission", "Download it again", name)
    for name, members in downloads.items():
        del inventory.files[name]
        _add(inventory, name, members)


def _members(inventory: Inventory, folder: Path, name: str) -> Members:
    if folder.is_dir():
        return archive_files(folder / name) if is_download(folder / name) else {}
    try:
        members = unpacked(inventory.files[name]())
    except SharedTaskError:
        return {}
    return members if any(map(DOWNLOADED.fullmatch, members)) else {}


def _add(inventory: Inventory, download: str, members: Members) -> None:
    """Pages overlap, so a name that is taken gets its zip's in front."""
    inventory.add({f"{download}/{name}" if name in inventory.files else name: read for name, read in members.items()})


def inventory_of_downloads(paths: Sequence[Path]) -> Inventory:
    inventory = Inventory()
    for path in paths:
        _add(inventory, path.name, archive_files(path))
    return inventory
