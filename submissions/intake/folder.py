"""Collecting the runs in a folder or archive, each with its team and time, before any of them is scored."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

from sharedtask.core.errors import refuse
from sharedtask.core.files import readable
from sharedtask.reading.archives import Members, is_paperwork
from sharedtask.reading.reader import Source, opened
from sharedtask.submissions.intake.codabench import DOWNLOADED, codabench_intake
from sharedtask.submissions.intake.downloads import open_collections, open_downloads
from sharedtask.submissions.intake.entries import Entry, Intake, stray
from sharedtask.submissions.intake.inventory import Inventory, inventory_of
from sharedtask.submissions.intake.list_search import lists_among, manifest_among, top_level
from sharedtask.submissions.intake.lists import ListRow, read_list
from sharedtask.submissions.intake.manifest import manifest_intake
from sharedtask.submissions.intake.names import stem_of
from sharedtask.submissions.intake.owners import folder_intake
from sharedtask.submissions.intake.parsed_paths import Folders
from sharedtask.submissions.intake.times import Clock
from sharedtask.tasks.task import Task

Runs = Iterable[Source] | Mapping[str, Source]


@dataclass(frozen=True)
class Description:
    """What the organiser says of a folder. `own` are files and folders that are never runs."""

    tasks: Sequence[Task]
    clock: Clock
    manifest: Source = None
    teams: Source = None
    own: Collection[Path] = ()


def collect(folder: Path, description: Description) -> Intake:
    inventory = inventory_of(folder, description.own)
    if not folder.is_dir():
        inventory.remove_prefix(_enclosing_folder(inventory.files, description.tasks))
    open_downloads(inventory, folder)
    return intake_of(inventory, description, folder.resolve())


def intake_of(inventory: Inventory, description: Description, folder: Path) -> Intake:
    is_download = any(map(DOWNLOADED.fullmatch, inventory.files))
    notes: list[str] = []
    rows = _manifest_rows(inventory.files, description.manifest, is_download, notes)
    if not inventory.files:
        raise refuse("holds no runs", file=str(folder))
    if rows:
        is_download = "number" in rows[0].cells and "account" in rows[0].cells
    if is_download and not rows:
        _refuse_a_mixture(inventory.files)
    if is_download:
        teams = _team_rows(inventory.files, description.teams, notes)
        intake = codabench_intake(inventory.files, rows, teams, description.clock)
    elif description.teams is not None:
        raise refuse("--teams maps the accounts of a Codabench download", "Give --manifest instead", usage=True)
    elif rows:
        top = folder.stem if folder.is_file() else folder.name
        intake = manifest_intake(inventory, rows, description.tasks, description.clock, top)
    else:
        open_collections(inventory)
        intake = folder_intake(inventory.files, description.tasks)
    known = {entry.file for entry in intake.entries}
    hidden = [stray(name, "a hidden file; to rank it, list it in a manifest") for name in inventory.hidden]
    others = [entry for entry in [*hidden, *inventory.unusable] if entry.file not in known]
    return replace(intake, entries=intake.entries + others, notes=notes + intake.notes + inventory.notes)


def _refuse_a_mixture(files: Members) -> None:
    """A team may send back a file that it got from Codabench, which must not make strays of all the others."""
    downloaded = [name for name in files if DOWNLOADED.fullmatch(name)]
    others = [name for name in files.keys() - set(downloaded) if not is_paperwork(name)]
    others = [name for name in others if not re.search(r"(?i)^baselines/|failed\.txt$|^teams\.", name)]
    if len(others) > len(downloaded):
        cause = f"is named as Codabench's downloads are, and {min(others)} is not"
        raise refuse(cause, "Keep a download in a folder of its own, or give a manifest", downloaded[0])


def _manifest_rows(files: Members, given: Source, is_download: bool, notes: list[str]) -> list[ListRow]:
    """A list that is found among the files is taken out of them. Codabench's may come a page at a time."""
    sources = [] if given is None else [given]
    found = lists_among(files, "number", "account") if is_download else []
    if not sources and not found and (name := manifest_among(files)):
        found = [name]
    for name in found:
        sources.insert(0, files.pop(name)())  # Where two lists have one submission, the given one is read last.
        notes.append(f"used {name} as the manifest")
    forms = ("file", "team"), ("number", "account")
    return [row for source in sources for row in read_list(source, "manifest", *forms)]


def _team_rows(files: Members, given: Source, notes: list[str]) -> list[ListRow]:
    if given is None:
        found = lists_among(files, "account", "team")
        found = found or [name for name in top_level(files) if stem_of(name).casefold() == "teams"]
        if len(found) > 1:
            raise refuse(f"{' and '.join(found)} could each be the list of teams", "Name one with --teams")
        if not found:
            return []
        given = files.pop(found[0])()
        notes.append(f"used {found[0]} as the list of teams")
    return read_list(given, "list of teams", ("account", "team"))


def _enclosing_folder(files: Members, tasks: Sequence[Task]) -> str:
    """Packing a folder puts its name in front of every path. One team's folder, or a subtask's, keeps it."""
    paths = [PurePosixPath(name).parts for name in files]
    tops = {path[0] for path in paths}
    if len(tops) != 1 or any(len(path) == 1 for path in paths):
        return ""
    top = tops.pop()
    inner = [path[1:] for path in paths if not is_paperwork(path[-1])]
    folders = Folders(tasks)
    is_subtask = len(tasks) > 1 and folders.task_names.one_in(top) is not None
    is_a_teams = any(len(path) == 1 for path in inner) and not folders.holds_several_teams(top, inner)
    if is_subtask or is_a_teams:
        return ""
    return f"{top}/"


def by_name(runs: Runs) -> Mapping[str, Source]:
    """Listed runs go by their paths, or else their numbers."""
    if isinstance(runs, Mapping):
        return runs
    named, seen = {}, Counter[str]()
    for number, run in enumerate(runs, 1):
        name = readable(os.fspath(run)) if isinstance(run, str | os.PathLike) else f"run {number}"
        seen[name] += 1
        if seen[name] > 1:
            name += f" ({seen[name]})"
        named[name] = run
    return named


def named_runs(runs: Mapping[str, Source]) -> Intake:
    """Runs that the caller has named, each a team of its own. Paths go by their stems, if those tell them apart."""
    names = list(map(str, runs))
    stems = [PurePosixPath(name).stem if PurePosixPath(name).suffix[1:].isalpha() else name for name in names]
    teams = stems if len(set(stems)) == len(names) else names
    entries = []
    for name, team, run in zip(names, teams, runs.values(), strict=True):
        named_by_stem = team != name
        entries.append(Entry(name, team, partial(opened, run), "stem" if named_by_stem else "list", clues=(name,)))
    return Intake(entries, "caller")
