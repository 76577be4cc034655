"""A Codabench competition bundle."""

import math
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import yaml

from sharedtask.core.document import as_markdown
from sharedtask.core.errors import refuse
from sharedtask.evaluator.scoring import score_run
from sharedtask.evaluator.secrecy import disclosure
from sharedtask.organising.codabench.competition import Stage, Stages, competition, reference_folder, stages_of
from sharedtask.organising.codabench.logo import logo_file
from sharedtask.organising.codabench.program import dry_run, program_files, reference_files
from sharedtask.organising.codabench.scorer import score_keys
from sharedtask.organising.describing import competition_sheets, format_page, how_to_send, phase_sheets
from sharedtask.organising.drafting import competition_text
from sharedtask.organising.kit import competition_kit_files, in_folder, kit_files, page
from sharedtask.reading.source import Blob
from sharedtask.submissions.official import official_bytes, official_name
from sharedtask.submissions.run import Run
from sharedtask.submissions.samples import random_run
from sharedtask.tasks.catalog import tasks_in
from sharedtask.tasks.competition import COMPETITION_FILE, Competition
from sharedtask.tasks.data.access import load_split, no_gold
from sharedtask.tasks.data.sample import sample_split
from sharedtask.tasks.phases import closes, opens, split_to_release
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Phase, Task

TERMS = (
    "By taking part, you agree that the organisers may score your runs and publish the results with your team's name."
)
SAME_SCORE = 1e-12
"""The bundle's scorer may differ from `score` by this much, for rounding."""


class Bundle(NamedTuple):
    """`dry_runs` has the sample run's score on each split, or None where every phase of it is blind.

    In a competition, a split goes by its task's name and its own.
    """

    files: dict[str, bytes]
    phases: dict[Phase, Stages]
    dry_runs: dict[str, float | None]


Splits = dict[tuple[str, str], Split]
"""By the names of the task and of the split."""


def bundle_of(loaded: Task | Competition, logo: Blob | None) -> Bundle:
    """Every file of the bundle, once its scorer has been tried on the sample runs of each stage."""
    logo_name, logo_content = logo_file(logo)
    tasks = tasks_in(loaded)
    phases, splits = _staged(tasks)
    kit_splits = [split_to_release(task) for task in tasks]
    tests = [
        splits.get((task.name, name)) or load_split(task, name) for task, name in zip(tasks, kit_splits, strict=True)
    ]
    kit = kit_files(loaded, tests[0]) if isinstance(loaded, Task) else competition_kit_files(loaded, tests)
    program = program_files()
    files = in_folder("starting_kit", kit) | in_folder("scoring_program", program)

    dry_runs: dict[str, float | None] = {}
    for index, stages in enumerate(stages_of(phases)):
        staged = [(task, splits[task.name, stage.split], stage) for task, stage in zip(tasks, stages, strict=True)]
        reference = _reference(loaded, staged)
        files |= in_folder(reference_folder(index), reference)
        for name, score in _dry_run_scores(loaded, staged, program, reference).items():
            if score is not None or name not in dry_runs:
                dry_runs[name] = score

    definition = competition(loaded, phases, kit_splits, logo_name)
    files["competition.yaml"] = yaml.safe_dump(definition, sort_keys=False).encode()
    files |= _pages(loaded, phases, splits)
    files[logo_name] = logo_content
    return Bundle(files, phases, dry_runs)


def _staged(tasks: Sequence[Task]) -> tuple[dict[Phase, Stages], Splits]:
    """What each phase scores and shows. The phases are the first task's, and the others must keep its dates."""
    _require_one_timetable(tasks)
    splits: Splits = {}
    phases = {}
    for own_phases in zip(*map(_phases_of, tasks), strict=True):
        stages = []
        for task, phase in zip(tasks, own_phases, strict=True):
            name = task.split_in(phase)
            if (task.name, name) not in splits:
                splits[task.name, name] = _scorable(task, name)
            stages.append(Stage(name, disclosure(task, splits[task.name, name], phase)))
        phases[own_phases[0]] = tuple(stages)
    return phases, splits


def _require_one_timetable(tasks: Sequence[Task]) -> None:
    timetables = {task.name: [(opens(phase), closes(phase)) for phase in task.phases] for task in tasks}
    for task in tasks[1:]:
        if timetables[task.name] != timetables[tasks[0].name]:
            cause = f"{task.name} and {tasks[0].name} have different phases, and a bundle has one set"
            raise refuse(cause, "Give them the same dates, or export each task by itself", code="different-phases")


def _phases_of(task: Task) -> Sequence[Phase]:
    """Codabench needs a phase, so a task without any gets one that opens today."""
    if task.phases:
        return task.phases
    return [Phase("Evaluation", datetime.now(UTC).date(), timezone="UTC")]


def _scorable(task: Task, name: str) -> Split:
    """The split, if it has its gold, and the parts that the ranking needs."""
    split = load_split(task, name)
    if split.labels is None:
        raise no_gold(task, name)
    needs_parts = bool(task.deciding_part) and name == task.split
    if needs_parts and not split.parts:
        cause = f"the {name} split does not say which items are private"
        raise refuse(cause, "Give it a part column", code="no-parts")
    return split


def _reference(loaded: Task | Competition, staged: Sequence[tuple[Task, Split, Stage]]) -> dict[str, bytes]:
    """A competition's has a folder for each task."""
    if isinstance(loaded, Task):
        [(task, split, stage)] = staged
        return reference_files(task, split, stage.shown)
    files = {COMPETITION_FILE: competition_text(loaded).encode()}
    for task, split, stage in staged:
        files |= in_folder(task.name, reference_files(task, split, stage.shown))
    return files


def _dry_run_scores(
    loaded: Task | Competition,
    staged: Sequence[tuple[Task, Split, Stage]],
    program: dict[str, bytes],
    reference: dict[str, bytes],
) -> dict[str, float | None]:
    """The score that the scorer gives each sample run, once it is seen to be that of `score`. None if it is blind."""
    samples = {task.name: random_run(task, split) for task, split, _ in staged}
    keys = {loaded.name: loaded.metric} if isinstance(loaded, Task) else score_keys(loaded)
    upload = {}
    for task, split, _ in staged:
        name = official_name(task, split)
        if isinstance(loaded, Competition):
            name = task.name + Path(name).suffix
        upload[name] = official_bytes(task, split, samples[task.name])
    written = dry_run(program, reference, upload)
    scores: dict[str, float | None] = {}
    for task, split, stage in staged:
        name = split.name if isinstance(loaded, Task) else f"{task.name}, {split.name}"
        scores[name] = None
        if stage.shown.scores:
            scores[name] = _as_score_gives_it(task, split, samples[task.name], written[keys[task.name]])
    return scores


def _as_score_gives_it(task: Task, split: Split, sample: Run, score: float) -> float:
    part = "public" if split.parts else "all"
    expected = score_run(task, split, sample, part=part).score
    if not math.isclose(score, expected, rel_tol=SAME_SCORE, abs_tol=SAME_SCORE):
        cause = f"the bundle's scorer gave the sample run {score}, where `score` gives {expected}"
        raise refuse(cause, code="dry-run-differs")
    return score


def _pages(loaded: Task | Competition, phases: dict[Phase, Stages], splits: Splits) -> dict[str, bytes]:
    title = loaded.title or loaded.name
    texts = {
        "overview.md": page(title, loaded.description, "The starting kit, under Files, has the data."),
        "evaluation.md": _evaluation_page(loaded, phases, splits),
        "terms.md": page("Terms", loaded.terms or TERMS),
    }
    return {name: text.encode() for name, text in texts.items()}


def _evaluation_page(loaded: Task | Competition, phases: dict[Phase, Stages], splits: Splits) -> str:
    tasks = tasks_in(loaded)
    feedback = []
    for phase, stages in phases.items():
        seen = {
            task.name: _feedback(stage, splits[task.name, stage.split])
            for task, stage in zip(tasks, stages, strict=True)
        }
        if len(set(seen.values())) == 1:
            feedback.append(f"{phase.name}: {seen[tasks[0].name]}")
        else:
            feedback += [f"{phase.name}, {name}: {text}" for name, text in seen.items()]
    if isinstance(loaded, Task):
        rules = format_page(loaded, sample_split(loaded, "sample"))
    else:
        rules = [how_to_send(tasks[0].name), *competition_sheets(loaded), *phase_sheets(tasks[0])]
    return page("Evaluation", as_markdown([*rules, "\n".join(feedback)]))


def _feedback(stage: Stage, split: Split) -> str:
    if not stage.shown.scores:
        return "you see whether a run is valid. Scores come after the deadline."
    if split.parts:
        return "you see scores on the public part. The private part is scored later."
    return "you see each run's score."
