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
from sharedtask.core.wording import Note, option
from sharedtask.reading.archives import Members, is_paperwork
from sharedtask.reading.reader import Source, opened
from sharedtask.submissions.intake.codabench import DOWNLOADED, codabench_intake
from sharedtask.submissions.intake.downloads import open_collections, open_downloads
from sharedtask.submissions.intake.entries import Entry, Intake, stray
from sharedtask.submissions.intake.inventory import Inventory, inventory_of
from sharedtask.submissions.intake.list_search import files_called, lists_among, manifest_among
from sharedtask.submissions.intake.lists import ListRow, read_list
from sharedtask.submissions.intake.manifest import manifest_intake
from sharedtask.submissions.intake.owners import folder_intake
from sharedtask.submissions.intake.parsed_paths import Folders
from sharedtask.submissions.intake.times import Clock
from sharedtask.tasks.task import Task

Runs = Iterable[Source] | Mapping[str, Source]
BESIDE_A_DOWNLOAD = re.compile(r"(?i)^baselines/|failed\.txt$|^teams\.")
"""The files that belong with Codabench's submissions, though they are not named as those are."""


@dataclass(frozen=True)
class Description:
    """What the organiser says of a folder. `own` are files and folders that are never runs."""

    tasks: Sequence[Task]
    clock: Clock
    manifest: Source = None
    teams: Source = None
    own: Collection[Path] = ()


def collect(folder: Path, description: Description) -> Intake:
    """The intake of a folder, or of an archive that stands for one."""
    inventory = inventory_of(folder, description.own)
    if not folder.is_dir():
        inventory.remove_prefix(_enclosing_folder(inventory.files, description.tasks))
    open_downloads(inventory, folder)
    return intake_of(inventory, description, folder.resolve())


def intake_of(inventory: Inventory, description: Description, folder: Path) -> Intake:
    """An entry for every file in the inventory, but for the organiser's lists, which are taken out of it."""
    has_submissions = any(map(DOWNLOADED.fullmatch, inventory.files))
    rows, notes = _manifest_rows(inventory.files, description.manifest, has_submissions)
    if not inventory.files:
        raise refuse("holds no runs", file=str(folder), code="no-runs")
    is_download = has_submissions
    if rows:
        is_download = "number" in rows[0].cells and "account" in rows[0].cells
    if is_download:
        intake = _download_intake(inventory.files, rows, description)
    elif description.teams is not None:
        cause = option("teams") + " maps the accounts of a Codabench download"
        raise refuse(cause, "Give " + option("manifest") + " instead", code="teams-without-download", usage=True)
    elif rows:
        top = folder.stem if folder.is_file() else folder.name
        intake = manifest_intake(inventory, rows, description.tasks, description.clock, top)
    else:
        open_collections(inventory)
        intake = folder_intake(inventory.files, description.tasks)
    entries = intake.entries + _other_entries(inventory, intake)
    return replace(intake, entries=entries, notes=notes + intake.notes + inventory.notes)


def _download_intake(files: Members, rows: list[ListRow], description: Description) -> Intake:
    if not rows:
        _refuse_a_mixture(files)
    team_rows, notes = _team_rows(files, description.teams)
    intake = codabench_intake(files, rows, team_rows, description.clock)
    return replace(intake, notes=notes + intake.notes)


def _other_entries(inventory: Inventory, intake: Intake) -> list[Entry]:
    """The hidden and unusable files that the intake does not have yet."""
    known = {entry.file for entry in intake.entries}
    hidden = [stray(name, "a hidden file; to rank it, list it in a manifest") for name in inventory.hidden]
    return [entry for entry in hidden + inventory.unusable if entry.file not in known]


def _refuse_a_mixture(files: Members) -> None:
    """A team may send back a file that it got from Codabench, which must not make strays of all the others."""
    downloaded = [name for name in files if DOWNLOADED.fullmatch(name)]
    others = [name for name in files.keys() - set(downloaded) if not is_paperwork(name)]
    others = [name for name in others if not BESIDE_A_DOWNLOAD.search(name)]
    if len(others) > len(downloaded):
        cause = f"is named as Codabench's downloads are, and {min(others)} is not"
        remedy = "Keep a download in a folder of its own, or give a manifest"
        raise refuse(cause, remedy, downloaded[0], code="download-among-runs")


def _manifest_rows(files: Members, given: Source, has_submissions: bool) -> tuple[list[ListRow], list[Note]]:
    """A list that is found among the files is taken out of them. Codabench's may come a page at a time."""
    found = []
    if has_submissions:
        found = lists_among(files, "number", "account")
    sources: list[Source] = []
    if given is not None:
        sources.append(given)
    elif not found:
        manifest = manifest_among(files)
        found = [manifest] if manifest else []
    notes = []
    for name in found:
        read = files.pop(name)
        sources.insert(0, read())  # Where two lists have one submission, the given one is read last.
        notes.append(Note(f"used {name} as the manifest", code="found-manifest"))
    rows = []
    for source in sources:
        rows += read_list(source, "manifest", ("file", "team"), ("number", "account"))
    return rows, notes


def _team_rows(files: Members, given: Source) -> tuple[list[ListRow], list[Note]]:
    """The list of teams that was given, or else one among the files, which is taken out of them."""
    source = given
    notes = []
    if source is None:
        found = lists_among(files, "account", "team") or files_called(files, "teams")
        if not found:
            return [], []
        if len(found) > 1:
            cause = f"{' and '.join(found)} could each be the list of teams"
            raise refuse(cause, "Name one with " + option("teams"), code="ambiguous-team-list")
        read = files.pop(found[0])
        source = read()
        notes.append(Note(f"used {found[0]} as the list of teams", code="found-team-list"))
    return read_list(source, "list of teams", ("account", "team")), notes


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
    has_loose_files = any(len(path) == 1 for path in inner)
    is_team_folder = has_loose_files and not folders.holds_several_teams(top, inner)
    if is_subtask or is_team_folder:
        return ""
    return f"{top}/"


def by_name(runs: Runs) -> Mapping[str, Source]:
    """Listed runs go by their paths, or else their numbers."""
    if isinstance(runs, Mapping):
        return runs
    named = {}
    seen = Counter[str]()
    for number, run in enumerate(runs, 1):
        if isinstance(run, str | os.PathLike):
            name = readable(os.fspath(run))
        else:
            name = f"run {number}"
        seen[name] += 1
        if seen[name] > 1:
            name += f" ({seen[name]})"
        named[name] = run
    return named


def named_runs(runs: Mapping[str, Source]) -> Intake:
    """Runs that the caller has named, each a team of its own. Paths go by their stems, if those tell them apart."""
    names = [str(name) for name in runs]
    stems = [_stem_if_file_name(name) for name in names]
    are_distinct = len(set(stems)) == len(names)
    teams = stems if are_distinct else names
    entries = []
    for name, team, run in zip(names, teams, runs.values(), strict=True):
        entry = Entry(name, team, partial(opened, run), clues=(name,))
        if team != name:
            entry = replace(entry, named_by="stem")
        entries.append(entry)
    return Intake(entries, "caller")


def _stem_if_file_name(name: str) -> str:
    """A name such as lr-0.01 has no suffix to lose."""
    path = PurePosixPath(name)
    if path.suffix.removeprefix(".").isalpha():
        return path.stem
    return name
