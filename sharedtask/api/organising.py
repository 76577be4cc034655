"""Launching a task: its audit, its starting kit and its Codabench bundle."""

from pathlib import Path

from sharedtask.core.document import Report
from sharedtask.core.files import PathLike
from sharedtask.organising.checking import Audit, audit
from sharedtask.organising.exporting import write_bundle, write_kit
from sharedtask.tasks.catalog import TaskLike, load_task


def check_task(task: TaskLike) -> Audit:
    """Audit a task's data before launch."""
    return audit(load_task(task))


def export_kit(task: TaskLike, output: PathLike = "kit.zip", *, phase: str | None = None) -> Report:
    """Write the starting kit, as a zip or a folder, for a phase: by default the one that is open, or else next."""
    return write_kit(load_task(task), Path(output), phase)


def export_codabench(task: TaskLike, output: PathLike = "bundle.zip", *, logo: PathLike | None = None) -> Report:
    """Write a Codabench bundle, once its scorer has done with the sample run what `score` does."""
    return write_bundle(load_task(task), output, logo)
