"""Finding the zips that hold many teams' runs among those received: Codabench's, under any names, and others."""

from collections.abc import Sequence
from pathlib import Path

from sharedtask.core.errors import SharedTaskError, refuse
from sharedtask.reading.archives import Members, is_litter, is_paperwork
from sharedtask.reading.zips import zip_names
from sharedtask.submissions.intake.codabench import DOWNLOADED
from sharedtask.submissions.intake.inventory import Inventory, archive_files, unpacked
from sharedtask.submissions.intake.list_search import top_level
from sharedtask.submissions.intake.names import is_collection_name, stem_of


def is_download(path: Path) -> bool:
    """Whether a file is a zip of submissions. Only its list of names is read."""
    if not path.is_file() or DOWNLOADED.fullmatch(path.name):
        return False
    return any(map(DOWNLOADED.fullmatch, zip_names(path)))


def open_downloads(inventory: Inventory, folder: Path) -> None:
    """Put the members of each download in its place."""
    for name in inventory.files:
        if not DOWNLOADED.fullmatch(name) and any(map(DOWNLOADED.fullmatch, name.split("/")[:-1])):
            raise refuse("is from a Codabench submission that was unpacked", "Give the zips as they came", name)
    zips = [name for name in inventory.files if name.casefold().endswith(".zip") and not DOWNLOADED.fullmatch(name)]
    downloads = {name: members for name in zips if (members := _members(inventory, folder, name))}
    for name in zips:
        if name not in downloads and "bulk_submissions" in name.casefold():
            raise refuse("is damaged, or holds no submission", "Download it again", name)
    for name, members in downloads.items():
        del inventory.files[name]
        _add(inventory, name, members)


def open_collections(inventory: Inventory) -> None:
    """Take a zip at the top, with a name such as submissions.zip or drive-download.zip, for a folder."""
    for name in top_level(inventory.files):
        if not name.casefold().endswith(".zip") or not is_collection_name(stem_of(name)):
            continue
        members = unpacked(inventory.files[name]())
        if sum(not is_litter(path) and not is_paperwork(path) for path in members) > 1:
            del inventory.files[name]
            inventory.add({f"{name}/{path}": read for path, read in members.items()})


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
