"""Launching a task or a competition: its audit, its starting kit and its Codabench bundle."""

from pathlib import Path

from sharedtask.core.document import Report
from sharedtask.core.files import PathLike
from sharedtask.organising.checking import Audit, CompetitionAudit, audit_competition, audit_task
from sharedtask.organising.exporting import write_bundle, write_kit
from sharedtask.tasks.catalog import TaskLike, load
from sharedtask.tasks.task import Task


def check_task(task: TaskLike) -> Audit | CompetitionAudit:
    """Audit the data of a task, or of a competition and between its tasks, before launch."""
    loaded = load(task)
    if isinstance(loaded, Task):
        return audit_task(loaded)
    return audit_competition(loaded)


def export_kit(task: TaskLike, output: PathLike = "kit.zip", *, phase: str | None = None) -> Report:
    """Write the starting kit, as a zip or a folder, for a phase: by default the one that is open, or else next."""
    return write_kit(load(task), Path(output), phase)


def export_codabench(task: TaskLike, output: PathLike = "bundle.zip", *, logo: PathLike | None = None) -> Report:
    """Write a Codabench bundle, once its scorer has done with the sample run what `score` does."""
    return write_bundle(load(task), output, logo)
