"""Launching a task: its audit, its starting kit and its Codabench bundle."""

from pathlib import Path
from shlex import quote

from sharedtask.api.definitions import TaskLike, load_task
from sharedtask.evaluator.audit import Audit, audit
from sharedtask.evaluator.kit import kit_files
from sharedtask.evaluator.reports.document import Report, Summary
from sharedtask.submissions.campaign.rules import phase_of
from sharedtask.tasks.errors import refuse, suggest
from sharedtask.tasks.files import PathLike, write_files, zipped
from sharedtask.tasks.folders import write_folder
from sharedtask.tasks.reading.source import read_file


def check_task(task: TaskLike) -> Audit:
    """Audit a task's data before launch."""
    return audit(load_task(task))


def export_kit(task: TaskLike, output: PathLike = "kit.zip", *, phase: str | None = None) -> Report:
    """Write the starting kit, as a zip or a folder, for the official split or that of a phase."""
    loaded, target = load_task(task), Path(output)
    chosen = phase_of(loaded, phase) if phase else None
    if phase and not chosen:
        raise refuse(f"there is no phase {phase!r}", suggest(phase, (each.name for each in loaded.phases)), usage=True)
    files = kit_files(loaded, (chosen and chosen.split) or loaded.split)
    if target.suffix.casefold() == ".zip":
        write_files({target: zipped(files)}, inputs=loaded.files)
    elif any(path.resolve().is_relative_to(target.resolve()) for path in loaded.files):
        raise refuse(
            "holds the task's own files, which participants must not get", "Choose another folder", str(target)
        )
    else:
        write_folder(target, "kit", files)
    return Summary({"output": str(target), "files": list(files)}, [f"Wrote {target}: {', '.join(files)}"])


def export_codabench(task: TaskLike, output: PathLike = "bundle.zip", *, logo: PathLike | None = None) -> Report:
    """Write a Codabench bundle, once its scorer has given the sample run the score that `score` gives."""
    from sharedtask.evaluator.codabench.bundle import bundle_files

    loaded = load_task(task)
    files, scores = bundle_files(loaded, read_file(logo) if logo else None)
    write_files({Path(output): zipped(files)}, inputs=[*loaded.files, logo])
    lines = [
        f"Dry run on {split}: the sample run has {loaded.metric} {score:.4f}, as with `score`."
        for split, score in scores.items()
    ]
    lines += ["The task file has no [[phases]], so the bundle has one that opens today and never closes."] * (
        not loaded.phases
    )
    lines += ["The task file has no terms, so the bundle has a one-sentence default."] * (not loaded.terms)
    later = [phase.name for phase in loaded.phases if (phase.split or loaded.split) != next(iter(scores))]
    lines += [
        f"When {name} opens, release its test items: sharedtask export kit --phase {quote(name)}" for name in later
    ]
    lines.append(f"Wrote {output}. It holds gold labels: upload it to Codabench and share it with no one.")
    return Summary({"output": str(output), "dry_run": scores}, ["\n".join(lines)])
