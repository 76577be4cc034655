"""Setting up a new task: its file, its audit, its starting kit and its Codabench bundle."""

from pathlib import Path
from shlex import quote

from sharedtask.api.definitions import TaskLike, load_task
from sharedtask.evaluator.audit import Audit, audit
from sharedtask.evaluator.kit import kit_files
from sharedtask.evaluator.reports.document import Report, Summary
from sharedtask.submissions.campaign.rules import phase_of
from sharedtask.tasks.catalog import TASK_FILE
from sharedtask.tasks.data.gold import read_split
from sharedtask.tasks.drafting import draft_task
from sharedtask.tasks.errors import refuse, suggest
from sharedtask.tasks.files import PathLike, readable, write_files, zipped
from sharedtask.tasks.folders import write_folder
from sharedtask.tasks.guessing import guess_task
from sharedtask.tasks.reading.source import read_file
from sharedtask.tasks.task import PLAIN_NAME
from sharedtask.tasks.taskfile import parse_task


def init_task(
    folder: PathLike,
    gold: PathLike,
    train: PathLike | None = None,
    *,
    label_column: str = "",
    text_column: str = "",
    multilabel: bool | None = None,
    metric: str = "macro_f1",
) -> Report:
    """Write `folder/task.toml` from a labelled file, with a copy of the data beside it. Nothing is overwritten."""
    root = Path(folder)
    blobs = {split: read_file(path) for split, path in [("test", gold), ("train", train)] if path is not None}
    guess = guess_task(blobs["test"], blobs.get("train"), label_column, text_column, multilabel)
    name = readable(root.resolve().name)
    if not PLAIN_NAME.fullmatch(name):
        name = "task"
    paths = {
        split: f"data/{'gold' if split == 'test' else split}{Path(blob.name).suffix}" for split, blob in blobs.items()
    }
    text = draft_task(name, guess, metric, paths)
    task = load_task(parse_task(text, str(root / TASK_FILE), root / TASK_FILE))
    sizes = {split: len(read_split(task, blob, layout=task.splits[split].format)) for split, blob in blobs.items()}
    files = {root / paths[split]: blob.data for split, blob in blobs.items()} | {root / TASK_FILE: text.encode()}
    for path, content in files.items():
        if path.is_file() and read_file(path).data != content:
            raise refuse("exists already, and is kept", "Choose another folder", str(path))
    write_files(files)
    guesses = [*guess.said, f"runs are ranked by {metric}"]
    parts = [
        f"Wrote {root / TASK_FILE}, for {' and '.join(f'{size:,} {split} items' for split, size in sizes.items())}.",
        "\n".join(["Guessed, so check:", *(f"  {line}" for line in guesses)]),
        f"Next: sharedtask check --task {task.handle}",
    ]
    return Summary({"file": str(root / TASK_FILE), "items": sizes, "guesses": guesses}, parts)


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
