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
from sharedtask.submissions.intake.claims import Claim, Sorter
from sharedtask.submissions.intake.owners import why_no_run
from sharedtask.submissions.intake.patterned import RunNames
from sharedtask.submissions.members import tables_in
from sharedtask.submissions.run import Checked
from sharedtask.submissions.validation import PACK_IT
from sharedtask.tasks.data.shipment import walk


class File(NamedTuple):
    """Something that may hold runs. `path` has the names that may say for which tasks."""

    source: Source
    path: tuple[str, ...]


def files_of(source: Source) -> Iterator[File]:
    """A file itself, or the tables in a folder or an archive."""
    if not isinstance(source, str | os.PathLike):
        yield from _unpacked(opened(source), ())
        return
    path = Path(source)
    if not path.is_dir():
        yield from _unpacked(opened(source), tuple(map(readable, path.parts[-2:])))
        return
    yield from files_among(walk(path), str(path), prefix=f"{path}/")


def files_among(paths: Mapping[str, Path], folder: str, prefix: str = "") -> list[File]:
    """The tables among a folder's files, which are given by their names in it. Messages put `prefix` before those."""
    files: list[File] = []
    for name, path in paths.items():
        if _may_be_a_run(name):
            files += _unpacked(read_file(path, prefix + name), PurePosixPath(name).parts)
    if not files:
        raise refuse("holds no runs", file=folder, code="no-runs")
    return files


def _may_be_a_run(name: str) -> bool:
    return not is_paperwork(name) and not why_no_run(name, in_a_teams_folder=True)


def _unpacked(source: Source, path: tuple[str, ...]) -> Iterator[File]:
    tables = {name: read for name, read in tables_in(source).items() if _may_be_a_run(name)}
    if not tables:
        yield File(source, path)
    for name, read in tables.items():
        yield File(read(), (*path[-1:], *PurePosixPath(name).parts))


def checked_runs(sorter: Sorter, files: Sequence[File], *, strict: bool = False) -> list[Checked]:
    """Every run in the files, or an error with the problems of all. `strict` accepts only official forms."""
    run_names = RunNames([finder.task for finder in sorter.finders.values()])
    claims = []
    for source, path in files:
        if named := run_names.read("/".join(path)):
            path = named.tasks
        claims += sorter.claims(source, path, sorter.declared_by(path))

    def checked(claim: Claim) -> Checked:
        try:
            return _sent(sorter, claim, strict=strict)
        except SharedTaskError as error:
            blamed = [_for_task(problem, claim.task) for problem in error.problems]
            raise SharedTaskError(*blamed, usage=error.usage) from error

    return each_or_all_problems(checked, claims)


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
    return Checked(finder.task, claim.split, claim.run)


def _for_task(problem: Problem, task: str) -> Problem:
    if problem.code == "ambiguous-subtask":
        return problem
    return replace(problem, file=", ".join(filter(None, [problem.file, f"for {task}"])))
