"""Which file a row of the manifest means, however its path was typed."""

from pathlib import PurePosixPath

from sharedtask.reading.archives import Members
from sharedtask.submissions.intake.lists import ListRow
from sharedtask.submissions.intake.names import close_match, stem_of, team_key

GIVE_ITS_PATH = "Give its path from the folder of runs"
OUTSIDE_PREFIXES = ("/", "..", "~", "$", "%")
"""How a path begins that is not from the folder of runs."""


def listed_file(row: ListRow, files: Members, top: str) -> str:
    """The file that a row means: by its path, else the only one whose path agrees with it at the end, in any case.

    `top` is the name of the folder of runs. If no file fits, the name that is returned is not among `files`.
    """
    path = PurePosixPath(row.required("file").replace("\\", "/"))
    name = path.as_posix()
    if name in files:
        return name
    fitting = _files_ending_alike(name, files, top)
    if len(fitting) > 1:  # Each team has a run.csv.
        own = [file for file in fitting if _is_in_folder_of(row["team"], file)]
        fitting = own or fitting
    if len(fitting) > 1:
        raise row.fault(f"{len(fitting)} files have this name", GIVE_ITS_PATH, "file", code="ambiguous-file")
    if fitting:
        return fitting[0]
    if not path.name:
        raise row.fault("this is not a file's path", GIVE_ITS_PATH, "file", code="not-a-file")
    has_a_drive = name[1:2] == ":"
    if has_a_drive or name.startswith(OUTSIDE_PREFIXES):
        return path.name
    return name


def _files_ending_alike(name: str, files: Members, top: str) -> list[str]:
    """The files of which `name` is a shorter path, or a longer one that leads through `top`."""
    # With a slash in front, only whole names of files and folders agree.
    typed = f"/{name.casefold()}"
    paths = {file: f"/{file.casefold()}" for file in files}
    root = f"/{top.casefold()}"
    fitting = [file for file, path in paths.items() if path.endswith(typed) or typed.endswith(root + path)]
    if fitting:
        return fitting
    # Windows hides a file's suffix from whoever types the list.
    return [file for file, path in paths.items() if path.rpartition(".")[0].endswith(typed)]


def _is_in_folder_of(team: str, file: str) -> bool:
    folders = PurePosixPath(file).parts[:-1]
    return team_key(team) in map(team_key, folders)


def refuse_a_mistyped_file(rows: list[ListRow], names: list[str], files: Members) -> None:
    """Stop at a row whose file is absent, if something that is present may be meant. `names` has each row's file."""
    unlisted = {stem_of(name).casefold(): name for name in files.keys() - set(names)}
    for row, name in zip(rows, names, strict=True):
        if name in files or row.status() == "withdrawn":
            continue
        if any(_is_inside(file, name) for file in files):
            raise row.fault("this is a folder", "Give each run in it a row", "file", code="not-a-file")
        if any(_is_inside(name, file) for file in files):
            remedy = "Unpack the archive, and give the file's path"
            raise row.fault("this is inside an archive", remedy, "file", code="file-in-archive")
        stem = stem_of(name).casefold()
        meant = close_match(stem, unlisted.keys() - {stem})
        if meant is not None:
            remedy = f"Did you mean {unlisted[meant]!r}, which is not listed? If not, remove the row"
            raise row.fault("no file has this name", remedy, "file", code="mistyped-file")


def _is_inside(inner: str, outer: str) -> bool:
    return inner.casefold().startswith(f"{outer.casefold()}/")
