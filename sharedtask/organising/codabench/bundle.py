"""A Codabench competition bundle."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import NamedTuple

import yaml

from sharedtask.core.document import as_markdown
from sharedtask.core.errors import refuse
from sharedtask.evaluator.scoring import score_run
from sharedtask.evaluator.secrecy import disclosure
from sharedtask.organising.codabench.competition import Stage, competition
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


class Bundle(NamedTuple):
    """`dry_runs` has the sample run's score on each split, or None where every phase of it is blind."""

    files: dict[str, bytes]
    phases: dict[Phase, Stage]
    dry_runs: dict[str, float | None]


def bundle_of(task: Task, logo: Blob | None) -> Bundle:
    logo_name, logo_content = logo_file(logo)
    declared = task.phases or (Phase("Evaluation", datetime.now(UTC).date(), timezone="UTC"),)
    splits = {name: _scorable(task, name) for name in dict.fromkeys(map(task.split_in, declared))}
    phases = {}
    for phase in declared:
        split = splits[task.split_in(phase)]
        phases[phase] = Stage(split.name, disclosure(task, split, phase))
    kit_split = split_to_release(task)
    program = program_files()
    kit = kit_files(task, splits.get(kit_split) or load_split(task, kit_split))
    files = _under("starting_kit", kit) | _under("scoring_program", program)
    dry_runs: dict[str, float | None] = dict.fromkeys(splits)
    for index, stage in enumerate(dict.fromkeys(phases.values())):
        reference = reference_files(task, splits[stage.split], stage.shown)
        files |= _under(f"reference_data_{index}", reference)
        score = _tried(task, splits[stage.split], program, reference)
        if stage.shown.scores:
            dry_runs[stage.split] = score
    texts = {
        "competition.yaml": yaml.safe_dump(competition(task, phases, kit_split, logo_name), sort_keys=False),
        "overview.md": page(task.title or task.name, task.description, "The starting kit, under Files, has the data."),
        "evaluation.md": _evaluation_page(task, phases, splits),
        "terms.md": page("Terms", task.terms or TERMS),
    }
    files |= {name: text.encode() for name, text in texts.items()}
    return Bundle(files | {logo_name: logo_content}, phases, dry_runs)


def _scorable(task: Task, name: str) -> Split:
    split = load_split(task, name)
    if split.labels is None:
        raise no_gold(task, name)
    if task.deciding_part and name == task.split and not split.parts:
        raise refuse(f"the {name} split does not say which items are private", "Give it a part column")
    return split


def _tried(task: Task, split: Split, program: dict[str, bytes], reference: dict[str, bytes]) -> float | None:
    """The score that the scorer gives the sample run, once it is seen to be that of `score`."""
    sample = random_run(task, split)
    scores = dry_run(program, reference, official_name(task, split), official_bytes(task, split, sample))
    if task.metric not in scores:
        return None
    expected = score_run(task, split, sample, part="public" if split.parts else "all").score
    if abs(scores[task.metric] - expected) > 1e-12:
        raise refuse(f"the bundle's scorer gave the sample run {scores[task.metric]}, where `score` gives {expected}")
    return scores[task.metric]


def _evaluation_page(task: Task, phases: dict[Phase, Stage], splits: dict[str, Split]) -> str:
    feedback = []
    for phase, stage in phases.items():
        if not stage.shown.scores:
            feedback.append(f"{phase.name}: you see whether a run is valid. Scores come after the deadline.")
        elif splits[stage.split].parts:
            feedback.append(f"{phase.name}: you see scores on the public part. The private part is scored later.")
        else:
            feedback.append(f"{phase.name}: you see each run's score.")
    return page("Evaluation", as_markdown([*format_page(task, sample_split(task, "sample")), "\n".join(feedback)]))


def _under(folder: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{name}": content for name, content in files.items()}
