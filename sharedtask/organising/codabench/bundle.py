"""A Codabench competition bundle."""

import math
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import yaml

from sharedtask.core.document import as_markdown
from sharedtask.core.errors import refuse
from sharedtask.evaluator.scoring import score_run
from sharedtask.evaluator.secrecy import disclosure
from sharedtask.organising.codabench.competition import Stage, competition, reference_folder, stages_of
from sharedtask.organising.codabench.logo import logo_file
from sharedtask.organising.codabench.program import dry_run, program_files, reference_files
from sharedtask.organising.describing import format_page
from sharedtask.organising.kit import kit_files, page
from sharedtask.reading.source import Blob
from sharedtask.submissions.official import official_bytes, official_name
from sharedtask.submissions.samples import random_run
from sharedtask.tasks.data.access import load_split, no_gold
from sharedtask.tasks.data.sample import sample_split
from sharedtask.tasks.phases import split_to_release
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Phase, Task

TERMS = (
    "By taking part, you agree that the organisers may score your runs and publish the results with your team's name."
)
SAME_SCORE = 1e-12
"""The bundle's scorer may differ from `score` by this much, for rounding."""


class Bundle(NamedTuple):
    """`dry_runs` has the sample run's score on each split, or None where every phase of it is blind."""

    files: dict[str, bytes]
    phases: dict[Phase, Stage]
    dry_runs: dict[str, float | None]


def bundle_of(task: Task, logo: Blob | None) -> Bundle:
    """Every file of the bundle, once its scorer has been tried on the sample run of each stage."""
    logo_name, logo_content = logo_file(logo)
    declared = _phases_of(task)
    split_names = dict.fromkeys(task.split_in(phase) for phase in declared)
    splits = {name: _scorable(task, name) for name in split_names}
    phases = {}
    for phase in declared:
        split = splits[task.split_in(phase)]
        phases[phase] = Stage(split.name, disclosure(task, split, phase))

    kit_split = split_to_release(task)
    program = program_files()
    to_predict = splits.get(kit_split) or load_split(task, kit_split)
    files = _under("starting_kit", kit_files(task, to_predict))
    files |= _under("scoring_program", program)

    dry_runs: dict[str, float | None] = dict.fromkeys(splits)
    for index, stage in enumerate(stages_of(phases)):
        split = splits[stage.split]
        reference = reference_files(task, split, stage.shown)
        files |= _under(reference_folder(index), reference)
        score = _dry_run_score(task, split, program, reference)
        if stage.shown.scores:
            dry_runs[stage.split] = score

    definition = competition(task, phases, kit_split, logo_name)
    files["competition.yaml"] = yaml.safe_dump(definition, sort_keys=False).encode()
    files |= _pages(task, phases, splits)
    files[logo_name] = logo_content
    return Bundle(files, phases, dry_runs)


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


def _dry_run_score(task: Task, split: Split, program: dict[str, bytes], reference: dict[str, bytes]) -> float | None:
    """The score that the scorer gives the sample run, once it is seen to be that of `score`. None if it is blind."""
    sample = random_run(task, split)
    scores = dry_run(program, reference, official_name(task, split), official_bytes(task, split, sample))
    if task.metric not in scores:
        return None
    score = scores[task.metric]
    part = "public" if split.parts else "all"
    expected = score_run(task, split, sample, part=part).score
    if not math.isclose(score, expected, rel_tol=SAME_SCORE, abs_tol=SAME_SCORE):
        cause = f"the bundle's scorer gave the sample run {score}, where `score` gives {expected}"
        raise refuse(cause, code="dry-run-differs")
    return score


def _pages(task: Task, phases: dict[Phase, Stage], splits: dict[str, Split]) -> dict[str, bytes]:
    texts = {
        "overview.md": page(task.title or task.name, task.description, "The starting kit, under Files, has the data."),
        "evaluation.md": _evaluation_page(task, phases, splits),
        "terms.md": page("Terms", task.terms or TERMS),
    }
    return {name: text.encode() for name, text in texts.items()}


def _evaluation_page(task: Task, phases: dict[Phase, Stage], splits: dict[str, Split]) -> str:
    feedback = []
    for phase, stage in phases.items():
        if not stage.shown.scores:
            feedback.append(f"{phase.name}: you see whether a run is valid. Scores come after the deadline.")
        elif splits[stage.split].parts:
            feedback.append(f"{phase.name}: you see scores on the public part. The private part is scored later.")
        else:
            feedback.append(f"{phase.name}: you see each run's score.")
    document = [*format_page(task, sample_split(task, "sample")), "\n".join(feedback)]
    return page("Evaluation", as_markdown(document))


def _under(folder: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{name}": content for name, content in files.items()}
