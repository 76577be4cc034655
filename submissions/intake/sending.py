"""One team's files for a competition, as checked runs."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from sharedtask.core.errors import Problem, SharedTaskError, each_or_all_problems, refuse
from sharedtask.core.files import readable
from sharedtask.reading.archives import is_paperwork
from sharedtask.reading.reader import Source, opened
from sharedtask.reading.source import read_file
from sharedtask.submissions.intake.claims import Claim, Sorter, unread_note
from sharedtask.submissions.intake.names import mentions_a_sample
from sharedtask.submissions.intake.owners import why_no_run
from sharedtask.submissions.intake.patterned import RunNames
from sharedtask.submissions.members import tables_in
from sharedtask.submissions.run import Checked
from sharedtask.submissions.samples import is_the_sample
from sharedtask.submissions.validation import PACK_IT
from sharedtask.tasks.data.shipment import walk


class File(NamedTuple):
    """Something that may hold runs. `path` has the names that may say for which tasks.

    `folder` is the one that it happens to lie in, which may only hint at them. It `came_along` in a folder or a zip.
    """

    source: Source
    path: tuple[str, ...]
    folder: str = ""
    came_along: bool = False


def files_of(source: Source, ignored: Sequence[Path] = ()) -> list[File]:
    """A file itself, or the tables in a folder or an archive. In a folder, `ignored` files and folders are left."""
    if not isinstance(source, str | os.PathLike):
        return list(_unpacked(opened(source), ()))
    path = Path(source)
    if not path.is_dir():
        files = _unpacked(opened(source), (readable(path.name),))
        return [file._replace(folder=readable(path.parent.name)) for file in files]
    left = {each.resolve() for each in ignored} - {path.resolve()}
    paths = {
        name: file
        for name, file in walk(path).items()
        if left.isdisjoint([file.resolve(), *file.resolve().parents[: name.count("/")]])
    }
    return files_among(paths, str(path), prefix=f"{path}/")


def files_among(paths: Mapping[str, Path], folder: str, prefix: str = "") -> list[File]:
    """The tables among a folder's files, which are given by their names in it. Messages put `prefix` before those."""
    files: list[File] = []
    for name, path in paths.items():
        if _may_be_a_run(name):
            files += _unpacked(read_file(path, prefix + name), PurePosixPath(name).parts)
    if not files:
        raise refuse("holds no runs", file=folder, code="no-runs")
    return [file._replace(came_along=True) for file in files]


def _may_be_a_run(name: str) -> bool:
    return not is_paperwork(name) and not why_no_run(name, in_a_teams_folder=True)


def _unpacked(source: Source, path: tuple[str, ...]) -> Iterator[File]:
    tables = {name: read for name, read in tables_in(source).items() if _may_be_a_run(name)}
    if not tables:
        yield File(source, path)
    for name, read in tables.items():
        yield File(read(), (*path[-1:], *PurePosixPath(name).parts), came_along=True)


def checked_runs(sorter: Sorter, files: Sequence[File], *, strict: bool = False) -> list[Checked]:
    """Every run in the files, or an error with the problems of all. `strict` accepts only official forms."""
    run_names = RunNames([finder.task for finder in sorter.finders.values()])
    claims: list[Claim] = []
    samples: list[Claim] = []
    for file in files:
        named = run_names.read("/".join(file.path))
        path = named.tasks if named else file.path
        hints = [file.folder, *path] if sorter.names.spelled_by(file.folder) else path
        for claim in sorter.claims(file.source, hints, sorter.declared_by(path)):
            if _is_left_over_sample(sorter, file, claim):
                samples.append(claim)
            else:
                claims.append(claim)
    claims = claims or samples
    entered = {claim.task for claim in claims}
    claims = [replace(claim, unread=tuple(task for task in claim.unread if task not in entered)) for claim in claims]

    def checked(claim: Claim) -> Checked:
        try:
            return _sent(sorter, claim, strict=strict)
        except SharedTaskError as error:
            blamed = [_for_task(problem, claim.task) for problem in error.problems]
            raise SharedTaskError(*blamed, usage=error.usage) from error

    return each_or_all_problems(checked, claims)


def _is_left_over_sample(sorter: Sorter, file: File, claim: Claim) -> bool:
    if not file.came_along or claim.run is None or claim.split is None or not mentions_a_sample(file.path[-1]):
        return False
    return is_the_sample(sorter.finders[claim.task].task, claim.split, claim.run)


def _sent(sorter: Sorter, claim: Claim, *, strict: bool) -> Checked:
    if claim.error:
        raise claim.error
    assert claim.records and claim.split and claim.run
    finder = sorter.finders[claim.task]
    if strict:
        if claim.portion and not claim.portion.is_whole:
            raise refuse(
                "not the official form: it has a file for each task", PACK_IT, claim.run.name, code="not-official"
            )
        finder.checked(claim.split, claim.records, strict=True)
    notes = (unread_note(claim.task, claim.unread),) if claim.unread else ()
    return Checked(finder.task, claim.split, replace(claim.run, notes=claim.run.notes + notes))


def _for_task(problem: Problem, task: str) -> Problem:
    if problem.code == "ambiguous-subtask":
        return problem
    return problem.for_task(task)
