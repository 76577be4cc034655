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
    """Replace each download in the inventory with its members."""
    _refuse_an_unpacked_submission(inventory.files)
    zips = [name for name in inventory.files if _is_zip_name(name) and not DOWNLOADED.fullmatch(name)]
    downloads = {}
    for name in zips:
        if members := _members_if_download(inventory, folder, name):
            downloads[name] = members
    for name in zips:
        if name not in downloads and "bulk_submissions" in name.casefold():
            raise refuse("is damaged, or holds no submission", "Download it again", name, code="damaged-download")
    for name, members in downloads.items():
        del inventory.files[name]
        _add(inventory, name, members)


def _is_zip_name(name: str) -> bool:
    return name.casefold().endswith(".zip")


def _refuse_an_unpacked_submission(files: Members) -> None:
    for name in files:
        folders = name.split("/")[:-1]
        if not DOWNLOADED.fullmatch(name) and any(map(DOWNLOADED.fullmatch, folders)):
            cause = "is from a Codabench submission that was unpacked"
            raise refuse(cause, "Give the zips as they came", name, code="unpacked-submission")


def open_collections(inventory: Inventory) -> None:
    """Take a zip at the top, with a name such as submissions.zip or drive-download.zip, for a folder."""
    for name in top_level(inventory.files):
        if not _is_zip_name(name) or not is_collection_name(stem_of(name)):
            continue
        members = unpacked(inventory.files[name]())
        runs = [path for path in members if not is_litter(path) and not is_paperwork(path)]
        if len(runs) > 1:
            del inventory.files[name]
            inventory.add({f"{name}/{path}": read for path, read in members.items()})


def _members_if_download(inventory: Inventory, folder: Path, name: str) -> Members:
    """The members of a zip of submissions, and none for any other zip."""
    if folder.is_dir():
        path = folder / name
        return archive_files(path) if is_download(path) else {}
    try:
        members = unpacked(inventory.files[name]())
    except SharedTaskError:
        return {}
    if any(map(DOWNLOADED.fullmatch, members)):
        return members
    return {}


def _add(inventory: Inventory, download: str, members: Members) -> None:
    """Pages overlap, so a name that is taken gets its zip's in front."""
    renamed = {}
    for name, read in members.items():
        if name in inventory.files:
            name = f"{download}/{name}"
        renamed[name] = read
    inventory.add(renamed)


def inventory_of_downloads(paths: Sequence[Path]) -> Inventory:
    """The members of several downloads, as if they were one."""
    inventory = Inventory()
    for path in paths:
        _add(inventory, path.name, archive_files(path))
    return inventory
