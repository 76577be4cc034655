"""Launching a task: its audit, its starting kit and its Codabench bundle."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING

from sharedtask.core.document import Report, Summary
from sharedtask.core.errors import refuse, suggest
from sharedtask.core.files import PathLike, write_files, zipped
from sharedtask.core.folders import write_folder
from sharedtask.organising.checking import Audit, audit
from sharedtask.organising.destinations import check_destination, check_private_destination
from sharedtask.organising.kit import kit_files
from sharedtask.reading.source import read_file
from sharedtask.tasks.catalog import TaskLike, load_task
from sharedtask.tasks.data.access import load_split
from sharedtask.tasks.phases import named_phase, open_or_next_phase, opens, split_to_release
from sharedtask.tasks.task import Phase, Task

if TYPE_CHECKING:
    from sharedtask.organising.codabench.bundle import Bundle


def check_task(task: TaskLike) -> Audit:
    """Audit a task's data before launch."""
    return audit(load_task(task))


def export_kit(task: TaskLike, output: PathLike = "kit.zip", *, phase: str | None = None) -> Report:
    """Write the starting kit, as a zip or a folder, for a phase: by default the one that is open, or else next."""
    loaded, target = load_task(task), Path(output)
    chosen = named_phase(loaded, phase) if phase else open_or_next_phase(loaded)
    if phase and not chosen:
        raise refuse(f"there is no phase {phase!r}", suggest(phase, (each.name for each in loaded.phases)), usage=True)
    files = kit_files(loaded, load_split(loaded, split_to_release(loaded, chosen)))
    if target.suffix.casefold() == ".zip":
        write_files({target: zipped(files)}, inputs=loaded.files)
    else:
        _check_kit_folder(loaded, target)
        write_folder(target, "kit", files)
    lines = [f"Wrote {target}: {', '.join(files)}"]
    if chosen:
        lines.append(_when_to_release(chosen))
    facts = {"output": str(target), "files": list(files), "phase": chosen and chosen.name}
    return Summary(facts, ["\n".join(lines)])


def _check_kit_folder(task: Task, folder: Path) -> None:
    if any(path.resolve().is_relative_to(folder.resolve()) for path in task.files):
        cause = "holds the task's own files, which participants must not get"
        raise refuse(cause, "Choose another folder", str(folder))
    check_destination(folder, "kit", [task], task.gold_files)


def _when_to_release(phase: Phase) -> str:
    if datetime.now(UTC) < opens(phase):
        return f"It is for {phase.name}, which opens on {opens(phase):%Y-%m-%d at %H:%M} UTC. Keep it until then."
    return f"It is for {phase.name}."


def export_codabench(task: TaskLike, output: PathLike = "bundle.zip", *, logo: PathLike | None = None) -> Report:
    """Write a Codabench bundle, once its scorer has done with the sample run what `score` does."""
    from sharedtask.organising.codabench.bundle import bundle_of

    loaded = load_task(task)
    check_private_destination(Path(output), "bundle")
    bundle = bundle_of(loaded, read_file(logo) if logo else None)
    write_files({Path(output): zipped(bundle.files)}, inputs=[*loaded.files, logo])
    lines = [*_bundle_facts(loaded, bundle), f"Wrote {output}. Upload it to Codabench, and share it with no one."]
    return Summary({"output": str(output), "dry_run": bundle.dry_runs}, ["\n".join(lines)])


def _bundle_facts(task: Task, bundle: "Bundle") -> Iterator[str]:
    for split, score in bundle.dry_runs.items():
        if score is None:
            yield f"Dry run on {split}: the sample run is valid."
        else:
            yield f"Dry run on {split}: the sample run has {task.metric} {score:.4f}, as with `score`."
    if not task.phases:
        yield "The task file has no [[phases]], so the bundle has one that opens today and never closes."
    if not task.terms:
        yield "The task file has no terms, so the bundle has a one-sentence default."
    for phase, stage in bundle.phases.items():
        if not stage.shown.scores and not phase.feedback:
            yield (
                f"{phase.name} is blind, since {stage.split} has no private part: Codabench only says whether a run is "
                'valid. To show scores, set feedback = "score" under [[phases]].'
            )
        if stage.split != split_to_release(task) and datetime.now(UTC) < opens(phase):
            yield f"When {phase.name} opens, release its test items: sharedtask export kit --phase {quote(phase.name)}"
