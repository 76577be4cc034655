"""Writing what leaves the organiser's hands, and reporting on it: a split's items, the kit and the Codabench bundle."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from shlex import quote

from sharedtask.core.document import Report, Summary
from sharedtask.core.errors import refuse, suggest
from sharedtask.core.files import PathLike, write_files, zipped
from sharedtask.core.folders import write_folder
from sharedtask.core.wording import Worded, joined
from sharedtask.evaluator.secrecy import disclosure
from sharedtask.organising.destinations import check_destination, check_private_destination
from sharedtask.organising.kit import competition_kit_files, kit_files, released
from sharedtask.organising.leaks.across import refuse_leaks_across
from sharedtask.organising.leaks.audit import refuse_leaks
from sharedtask.reading.source import read_file
from sharedtask.submissions.items import items_bytes
from sharedtask.tasks.catalog import files_to_keep, tasks_in, with_siblings
from sharedtask.tasks.competition import Competition
from sharedtask.tasks.data.access import check_withdrawn, load_split
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.phases import named_phase, open_or_next_phase, opens, split_to_release
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Phase, Task
lazy from sharedtask.organising.codabench.bundle import Bundle, bundle_of
lazy from sharedtask.organising.codabench.competition import Stage

LABELLED_BY_DEFAULT = ("train", "sample-train")


def write_split(task: Task, name: str, output: PathLike, *, labels: bool | None) -> Report:
    """Write a split's items. Where `labels` is None, only a split to train on gets them."""
    target = Path(output)
    items = _items_to_write(task, name, labels)
    labelled = items.labels is not None
    if labelled and _has_secret_labels(task, items):
        check_private_destination(target, "export")
    write_files({target: items_bytes(task, items, target.suffix)}, inputs=files_to_keep(task))
    facts = {"task": task.name, "split": name, "items": len(items), "labels": labelled, "file": str(output)}
    contents = "with labels" if labelled else "without labels"
    return Summary(facts, [f"Wrote {len(items):,} items of {name}, {contents}, to {output}"])


def _items_to_write(task: Task, name: str, labels: bool | None) -> Split:
    items = load_split(task, name or task.split)
    if labels:
        if items.labels is None:
            raise refuse(f"the {name} split has no labels here", code="no-gold")
        return items.only(items.is_scored)
    if not task.ended:  # It may be meant for participants.
        refuse_leaks(task, [items])
        refuse_leaks_with_siblings(task)
        items = released(task, items)
    if labels is None and name in LABELLED_BY_DEFAULT:
        return items
    return items.unlabelled()


def _has_secret_labels(task: Task, split: Split) -> bool:
    return not task.ended and not disclosure(task, split).labels


def write_kit(loaded: Task | Competition, target: Path, phase_name: str | None) -> Report:
    """Write the starting kit for a phase, as a zip or a folder."""
    tasks = tasks_in(loaded)
    phases = [_phase_of_kit(task, phase_name) for task in tasks]
    tests = [load_split(task, split_to_release(task, phase)) for task, phase in zip(tasks, phases, strict=True)]
    if isinstance(loaded, Competition):
        check_withdrawn(tasks)
        files = competition_kit_files(loaded, tests)
    else:
        files = kit_files(loaded, tests[0])
        refuse_leaks_with_siblings(loaded)
    if target.suffix.casefold() == ".zip":
        write_files({target: zipped(files)}, inputs=files_to_keep(loaded))
    else:
        _check_kit_folder(loaded, target)
        write_folder(target, "kit", files)
    return _kit_report(target, list(files), max(filter(None, phases), key=opens, default=None))


def refuse_leaks_with_siblings(task: Task) -> None:
    """Stop at any leak into or out of the task, within its competition."""
    refuse_leaks_across(with_siblings(task), involving=task.name)


def _phase_of_kit(task: Task, name: str | None) -> Phase | None:
    if not name:
        return open_or_next_phase(task)
    phase = named_phase(task, name)
    if phase is None:
        names = [each.name for each in task.phases]
        raise refuse(f"there is no phase {name!r}", suggest(name, names), code="unknown-phase", usage=True)
    return phase


def _check_kit_folder(loaded: Task | Competition, folder: Path) -> None:
    if any(path.resolve().is_relative_to(folder.resolve()) for path in files_to_keep(loaded)):
        cause = "holds the task's own files, which participants must not get"
        raise refuse(cause, "Choose another folder", str(folder), code="task-files-in-kit")
    tasks = with_siblings(loaded)
    check_destination(folder, "kit", tasks, [path for task in tasks for path in task.gold_files])


def _kit_report(target: Path, files: list[str], phase: Phase | None) -> Report:
    at_the_top = dict.fromkeys("".join(name.partition("/")[:2]) for name in files)
    lines = [f"Wrote {target}: {', '.join(at_the_top)}"]
    phase_name = None
    if phase is not None:
        phase_name = phase.name
        lines.append(_when_to_release(phase))
    facts = {"output": str(target), "files": files, "phase": phase_name}
    return Summary(facts, ["\n".join(lines)])


def _when_to_release(phase: Phase) -> str:
    if _is_yet_to_open(phase):
        return f"It is for {phase.name}, which opens on {opens(phase):%Y-%m-%d at %H:%M} UTC. Keep it until then."
    return f"It is for {phase.name}."


def _is_yet_to_open(phase: Phase) -> bool:
    return datetime.now(UTC) < opens(phase)


def write_bundle(loaded: Task | Competition, output: PathLike, logo: PathLike | None) -> Report:
    """Write the Codabench bundle. It holds the gold, so it never goes among published files."""
    target = Path(output)
    check_private_destination(target, "bundle")
    picture = read_file(logo) if logo else None
    tasks = tasks_in(loaded)
    check_withdrawn(with_siblings(loaded))
    bundle = bundle_of(loaded, picture)
    if isinstance(loaded, Task):
        refuse_leaks_with_siblings(loaded)
    write_files({target: zipped(bundle.files)}, inputs=[*files_to_keep(loaded), logo])
    lines = [
        *_dry_run_lines(loaded, bundle),
        *_default_lines(tasks[0]),
        *_plugin_lines(tasks),
        *dict.fromkeys(_phase_lines(tasks, bundle)),
        f"Wrote {output}. Upload it to Codabench, and share it with no one.",
    ]
    facts = {"output": str(output), "dry_run": bundle.dry_runs}
    return Summary(facts, [joined("\n", lines)])


def _dry_run_lines(loaded: Task | Competition, bundle: Bundle) -> Iterator[str]:
    measure = loaded.metric if isinstance(loaded, Task) else "the score"
    for split, score in bundle.dry_runs.items():
        if score is None:
            yield f"Dry run on {split}: the sample run is valid."
        else:
            yield f"Dry run on {split}: the sample run has {measure} {score:.4f}, as with `score`."


def _default_lines(task: Task) -> Iterator[str]:
    """What Codabench needs, and the bundle made up because the task file does not say."""
    if not task.phases:
        yield "The task file has no [[phases]], so the bundle has one that opens today and never closes."
    if not task.terms:
        yield "The task file has no terms, so the bundle has a one-sentence default."


def _plugin_lines(tasks: Sequence[Task]) -> Iterator[str]:
    for name in dict.fromkeys(name for task in tasks for name in kind_of(task).plugin_names):
        yield f"A bundle cannot carry the plug-in {name}, so Codabench will not show that metric."


def _phase_lines(tasks: Sequence[Task], bundle: Bundle) -> Iterator[str]:
    """What the organiser may not expect of a phase, or must do when it opens."""
    for phase, stages in bundle.phases.items():
        for task, stage in zip(tasks, stages, strict=True):
            yield from _stage_lines(task, phase, stage)


def _stage_lines(task: Task, phase: Phase, stage: Stage) -> Iterator[str]:
    if not stage.shown.scores and not phase.feedback:
        yield (
            f"{phase.name} is blind, since {stage.split} has no private part: Codabench only says whether a run is "
            'valid. To show scores, set feedback = "score" under [[phases]].'
        )
    if stage.split != split_to_release(task) and _is_yet_to_open(phase):
        yield f"When {phase.name} opens, release its test items: " + _kit_command(phase)


def _kit_command(phase: Phase) -> Worded:
    call = f"sharedtask.export_kit(task, phase={phase.name!r})"
    return Worded(call, f"sharedtask export kit --phase {quote(phase.name)}")
