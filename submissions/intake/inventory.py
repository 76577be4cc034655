"""Every file in a folder or archive of runs."""

import os
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePosixPath

from sharedtask.core import limits
from sharedtask.core.errors import count, listing, refuse
from sharedtask.core.files import readable
from sharedtask.core.folders import written_under
from sharedtask.core.wording import Note
from sharedtask.reading.archives import LITTER, Members, gunzip, is_archive, is_litter, members_of
from sharedtask.reading.source import Blob, read_file
from sharedtask.submissions.intake.entries import Entry, stray

SYSTEM_FILES = LITTER | {".ds_store", ".git", ".gitkeep", ".gitignore", ".ipynb_checkpoints"}
SYSTEM_PREFIXES = ("._", "~$", ".~lock", ".sharedtask-")
SYSTEM_FILES_SHOWN = 3


@dataclass
class Inventory:
    """`files` may be runs, and so may `hidden` ones that a manifest lists. `unusable` ones cannot be opened.

    `own` are the organiser's files that the command was told of, and `litter` what programs left behind.
    """

    files: Members = field(default_factory=dict)
    hidden: Members = field(default_factory=dict)
    unusable: list[Entry] = field(default_factory=list)
    own: list[str] = field(default_factory=list)
    litter: list[str] = field(default_factory=list)

    def add(self, members: Members) -> None:
        """Sort members into files, hidden ones and litter. A name is normalised, unless two would then be one."""
        for typed, read in members.items():
            name = unicodedata.normalize("NFC", PurePosixPath(typed).as_posix())
            if name != typed and name in members:
                name = typed
            if _is_system_file(name):
                self.litter.append(name)
            elif is_litter(name):
                self.hidden[name] = read
            else:
                self.files[name] = read

    def remove_prefix(self, prefix: str) -> None:
        """Take an enclosing folder off the names of the files that may be runs."""
        self.files = {name.removeprefix(prefix): read for name, read in self.files.items()}
        self.hidden = {name.removeprefix(prefix): read for name, read in self.hidden.items()}

    @property
    def notes(self) -> list[Note]:
        """What was passed over without an entry."""
        notes = []
        if self.own:
            text = f"passed over {count(len(self.own), 'file')} of your own: {listing(self.own)}"
            notes.append(Note(text, code="own-files"))
        if self.litter:
            text = f"passed over {count(len(self.litter), 'system file')}: {listing(self.litter, SYSTEM_FILES_SHOWN)}"
            notes.append(Note(text, code="system-files"))
        return notes


def _is_system_file(name: str) -> bool:
    parts = PurePosixPath(name.casefold()).parts
    return any(part in SYSTEM_FILES or part.startswith(SYSTEM_PREFIXES) for part in parts)


def archive_files(path: Path) -> Members:
    """An archive's members, each as if it were a file of its own."""
    blob = gunzip(read_file(path, limit=limits.ARCHIVE_BYTES))
    if not is_archive(blob):
        cause = "is not a folder or an archive of runs"
        raise refuse(cause, "For one run, use `score`", str(path), code="not-a-folder-of-runs")
    return unpacked(blob)


def unpacked(archive: Blob) -> Members:
    """The members of an archive that has been read, litter included."""
    members = members_of(replace(archive, wrapping=()), litter=True)
    return {name: partial(_as_its_own_file, members, name) for name in members}


def _as_its_own_file(members: Members, name: str) -> Blob:
    return Blob(name, members[name]().data)


def inventory_of(folder: Path, own: Collection[Path]) -> Inventory:
    """The files of a folder or an archive. `own` are files and folders that are never runs."""
    inventory = Inventory()
    if not folder.is_dir():
        inventory.add(archive_files(folder))
        return inventory
    root = folder.resolve()
    built = written_under(folder, "site", "analysis", "kit", "paper")
    never_runs = {path.resolve() for path in [*own, *built]}
    never_runs -= {root, *root.parents}  # These hold the runs too.
    members: Members = {}
    for number, (path, fault) in enumerate(_paths(folder, {root}), 1):
        limits.enforce_folder(number, folder)
        name = readable(path.relative_to(folder).as_posix())
        real = Path(os.path.realpath(path))
        if not never_runs.isdisjoint([real, *real.parents]):
            inventory.own.append(name)
        elif fault and not _is_system_file(name):
            inventory.unusable.append(stray(name, fault))
        else:
            members[name] = partial(read_file, path, name)
    inventory.add(members)
    return inventory


def _paths(folder: Path, above: set[Path]) -> Iterator[tuple[Path, str]]:
    """Each file, through linked folders too, with the reason if it cannot be opened."""
    try:
        children = sorted(folder.iterdir())
    except OSError as error:
        raise refuse(f"cannot be read: {error.strerror}", file=str(folder), code="unreadable-folder") from error
    for path in children:
        if path.is_file() or path.name == ".git":
            yield path, ""
        elif not path.is_dir():
            fault = "a broken link" if path.is_symlink() else "not a plain file"
            yield path, fault
        elif any(each.is_relative_to(path.resolve()) for each in above):
            yield path, "a link to a folder that holds it"
        elif not any(path.iterdir()):
            yield path, "an empty folder"
        else:
            yield from _paths(path, above | {path.resolve()})
