"""Collecting the runs in a folder or archive, with their teams."""

import os
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath

from sharedtask.submissions.campaign.codabench import BULK_NAME, DOWNLOADED, codabench_campaign, is_submissions_list
from sharedtask.submissions.campaign.entries import Campaign, Entry
from sharedtask.submissions.campaign.lists import Line, one_spelling, read_list
from sharedtask.tasks import limits
from sharedtask.tasks.data.shipment import walk
from sharedtask.tasks.errors import refuse
from sharedtask.tasks.files import readable
from sharedtask.tasks.folders import written_under
from sharedtask.tasks.reading.archives import Members, gunzip, is_archive, members_of
from sharedtask.tasks.reading.reader import Source, opened
from sharedtask.tasks.reading.source import read_file

Runs = Iterable[Source] | Mapping[str, Source]
MANIFEST = "manifest.csv"


def collect(
    folder: Path, manifest: Source, teams: Source, ignored: Collection[Path], tasks: Collection[str]
) -> Campaign:
    """`ignored` are files and folders that are never runs. A first subfolder named in `tasks` is a subtask."""
    files, notes = _files(folder, ignored), []
    downloaded = any(DOWNLOADED.fullmatch(name) for name in files)
    if manifest is None:
        found = [
            name for name in files if name.casefold() == MANIFEST or (downloaded and is_submissions_list(name, files))
        ]
        if found:
            manifest, notes = files.pop(found[0])(), [f"used {found[0]} as the manifest"]
    lines = None if manifest is None else read_list(manifest, "manifest", ("file", "team"), ("number", "account"))
    if not files:
        raise refuse("holds no runs", file=str(folder))
    if "number" in lines[0].cells if lines else downloaded:
        campaign = codabench_campaign(files, lines, teams)
    elif teams is not None:
        raise refuse("--teams maps the accounts of a Codabench download", "Give --manifest instead", usage=True)
    else:
        campaign = _by_folder(files, tasks) if lines is None else _by_manifest(files, lines, tasks, folder.resolve())
    return replace(campaign, notes=notes + campaign.notes)


def by_name(runs: Runs) -> Mapping[str, Source]:
    """Listed runs go by their paths, or else their numbers."""
    if isinstance(runs, Mapping):
        return runs
    named, seen = {}, Counter[str]()
    for number, run in enumerate(runs, 1):
        name = readable(os.fspath(run)) if isinstance(run, str | os.PathLike) else f"run {number}"
        seen[name] += 1
        named[name + f" ({seen[name]})" * (seen[name] > 1)] = run
    return named


def named_runs(runs: Mapping[str, Source]) -> Campaign:
    """Runs that the caller has named, each a team of its own. Paths go by their stems, if those tell them apart."""
    names = list(map(str, runs))
    stems = [PurePosixPath(name).stem if PurePosixPath(name).suffix[1:].isalpha() else name for name in names]
    teams = stems if len(set(stems)) == len(names) else names
    return Campaign(
        [Entry(name, team, partial(opened, run)) for name, team, run in zip(names, teams, runs.values(), strict=True)]
    )


def _files(folder: Path, ignored: Collection[Path]) -> Members:
    if not folder.is_dir():
        blob = gunzip(read_file(folder, limit=limits.ARCHIVE_BYTES))
        if not is_archive(blob):
            raise refuse("is not a folder or an archive of runs", "For one run, use `score`", str(folder))
        members = members_of(replace(blob, wrapping=()))
        tops = {name.partition("/")[0] if "/" in name else "" for name in members}
        enclosing = f"{tops.pop()}/" if len(tops) == 1 and "" not in tops else ""
        return {name.removeprefix(enclosing): read for name, read in members.items()}
    root = folder.resolve()
    never = {path.resolve() for path in [*ignored, *written_under(folder, "site", "analysis")]} - {root, *root.parents}
    files: Members = {}
    for name, path in walk(folder).items():
        real = path.resolve()
        if never.isdisjoint([real, *real.parents]):
            bulk = BULK_NAME.fullmatch(name)
            files |= _files(path, ()) if bulk else {unicodedata.normalize("NFC", name): partial(read_file, path, name)}
    return files


def _placed(name: str, tasks: Collection[str]) -> tuple[str, str]:
    """The subtask and the team that a file's place implies."""
    parts = PurePosixPath(name).parts
    task = parts[0] if len(parts) > 1 and parts[0] in tasks else ""
    parts = parts[bool(task) :]
    return task, parts[0] if len(parts) > 1 else PurePosixPath(parts[0].removesuffix(".gz")).stem


def _by_folder(files: Members, tasks: Collection[str]) -> Campaign:
    places = {name: _placed(name, tasks) for name in files}
    entries = [Entry(name, team, files[name], task=task) for name, (task, team) in places.items()]
    one_team = len(entries) > 1 and len({entry.team for entry in entries}) == 1
    note = (
        f"all {len(entries)} files belong to one team, {entries[0].team}, because a run's team is its first "
        "subfolder. Give that subfolder itself, a manifest, or --all-runs"
    )
    return Campaign(entries, [note] * one_team)


def _by_manifest(files: Members, lines: list[Line], tasks: Collection[str], folder: Path) -> Campaign:
    spelling = one_spelling(line.required("team") for line in lines)
    top = folder.stem if folder.is_file() else folder.name
    entries: dict[tuple[str, str], Entry] = {}
    for line in lines:
        name = _listed_file(line, files, top)
        if (name, line["task"]) in entries:
            raise line.fault("the file is listed twice", "Keep one row", "file")
        entry = Entry(
            name, spelling[line["team"]], status=line.status(), submitted=line.submitted(), chosen=line.chosen()
        )
        entry = replace(entry, task=line["task"] or _placed(name, tasks)[0])
        found = replace(entry, read=files[name]) if name in files else None
        entries[name, line["task"]] = found or replace(entry, reason="listed in the manifest, but not in the folder")
    listed = {name for name, _ in entries}
    unlisted = [Entry(name, "", reason="not listed in the manifest") for name in files if name not in listed]
    return Campaign([*entries.values(), *unlisted])


def _listed_file(line: Line, files: Members, top: str) -> str:
    """The file that a row means: by its path, else the only one whose path agrees with it at the end, in any case."""
    name = PurePosixPath(line.required("file").replace("\\", "/")).as_posix()
    if name in files:
        return name
    typed = f"/{name.casefold()}"
    places = {file: (f"/{file}".casefold(), f"/{top}/{file}".casefold()) for file in files}
    fitting = [file for file, (inner, outer) in places.items() if inner.endswith(typed) or typed.endswith(outer)]
    if len(fitting) > 1:
        raise line.fault(f"{len(fitting)} files have this name", "Give its path from the folder of runs", "file")
    absolute = name.startswith(("/", "..", "~", "$", "%")) or name[1:2] == ":"  # A local path must not reach the site.
    return fitting[0] if fitting else PurePosixPath(name).name if absolute else name
