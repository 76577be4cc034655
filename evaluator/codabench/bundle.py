"""A Codabench competition bundle."""

import io
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import yaml

from sharedtask.evaluator.codabench.program import dry_run, program_files, reference_files, visible_part
from sharedtask.evaluator.kit import kit_files, page
from sharedtask.evaluator.metrics import METRICS, metric_names
from sharedtask.evaluator.reports.document import as_markdown
from sharedtask.evaluator.reports.tasks import format_page
from sharedtask.evaluator.scoring import score_run
from sharedtask.submissions.official import official_bytes, official_name
from sharedtask.submissions.samples import random_run
from sharedtask.tasks.data.access import load_split, no_gold
from sharedtask.tasks.data.sample import sample_split
from sharedtask.tasks.errors import refuse
from sharedtask.tasks.phases import closes, opens
from sharedtask.tasks.reading.source import Blob
from sharedtask.tasks.task import Phase, Task

IMAGE = "codalab/codalab-legacy:py312"
SUBMISSION_RULES = {"best": "Force_Best", "last": "Force_Last", "chosen": "Add", "all": "Add_And_Delete_Multiple"}
RUNS_WITHOUT_LIMIT = 100
TERMS = (
    "By taking part, you agree that the organisers may score your runs and publish the results with your team's name."
)


def bundle_files(task: Task, logo: Blob | None) -> tuple[dict[str, bytes], dict[str, float]]:
    """The bundle's files, and for each split the sample run's score in the dry run."""
    phases = task.phases or (Phase("Evaluation", datetime.now(UTC).date(), timezone="UTC"),)
    names = list(dict.fromkeys(phase.split or task.split for phase in phases))
    program, sample_scores = program_files(), {}
    logo_name = f"logo{Path(logo.name).suffix if logo else '.png'}"
    files = _under("scoring_program", program) | {logo_name: logo.data if logo else _plain_logo()}
    for index, name in enumerate(names):
        if (split := load_split(task, name)).labels is None:
            raise no_gold(task, name)
        if task.deciding_part and name == task.split and not split.parts:
            raise refuse(f"the {name} split does not say which items are private", "Give it a part column")
        reference, sample = reference_files(task, split), random_run(task, split)
        expected = score_run(task, split, sample, part=visible_part(split)).score
        sample_scores[name] = dry_run(
            program, reference, official_name(task, split), official_bytes(task, split, sample)
        )[task.metric]
        if abs(sample_scores[name] - expected) > 1e-12:
            raise refuse(
                f"the bundle's scorer gave the sample run {sample_scores[name]}, where `score` gives {expected}"
            )
        files |= _under(f"reference_data_{index}", reference)
    files |= _under("starting_kit", kit_files(task, names[0]))
    hidden = ["This site shows scores on the public part. The private part is scored after the deadline."]
    texts = {
        "competition.yaml": yaml.safe_dump(_competition(task, phases, names, logo_name), sort_keys=False),
        "overview.md": page(task.title or task.name, task.description, "The starting kit, under Files, has the data."),
        "evaluation.md": page(
            "Evaluation",
            as_markdown([*format_page(task, sample_split(task, "sample")), *hidden * bool(task.deciding_part)]),
        ),
        "terms.md": page("Terms", task.terms or TERMS),
    }
    return files | {name: text.encode() for name, text in texts.items()}, sample_scores


def _under(folder: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{name}": content for name, content in files.items()}


def _competition(task: Task, phases: tuple[Phase, ...], splits: list[str], logo: str) -> dict[str, Any]:
    columns = [
        {
            "title": METRICS[name].title,
            "key": name,
            "index": index,
            "sorting": "asc" if METRICS[name].lower_is_better else "desc",
            "precision": 4 if index or task.ranking.decimals is None else task.ranking.decimals,
        }
        for index, name in enumerate(metric_names(task))
    ]
    programs = [
        {
            "index": n,
            "name": f"{task.name}, {name}",
            "description": f"The {name} split",
            "scoring_program": "scoring_program",
            "reference_data": f"reference_data_{n}",
        }
        for n, name in enumerate(splits)
    ]
    return {
        "version": 2,
        "title": (task.title or task.name)[:256],
        "description": task.description or task.title or task.name,
        "image": logo,
        "terms": "terms.md",
        "docker_image": IMAGE,
        "pages": [{"title": "Overview", "file": "overview.md"}, {"title": "Evaluation", "file": "evaluation.md"}],
        "tasks": programs,
        "phases": [_phase(task, phase, n, splits.index(phase.split or task.split)) for n, phase in enumerate(phases)],
        "leaderboards": [
            {
                "title": "Results",
                "key": "results",
                "submission_rule": SUBMISSION_RULES[task.ranking.run],
                "columns": columns,
            }
        ],
    }


def _phase(task: Task, phase: Phase, index: int, split: int) -> dict[str, Any]:
    """Times are quoted and in UTC, because Codabench drops an offset, and the time of day from an unquoted one."""
    limit = phase.max_runs or task.ranking.max_runs or RUNS_WITHOUT_LIMIT
    times = {
        key: f"{moment:%Y-%m-%d %H:%M:%S}"
        for key, moment in [("start", opens(phase)), ("end", closes(phase))]
        if moment
    }
    return {"index": index, "name": phase.name, "description": phase.name, **times} | {
        "max_submissions": limit,
        "max_submissions_per_day": phase.max_runs_per_day or limit,
        # Participants can download every phase's kit from the first day, so later test items must not be in one.
        **({"starting_kit": "starting_kit"} if split == 0 else {}),
        "tasks": [split],
    }


def _plain_logo() -> bytes:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(2, 2))
    axes = figure.subplots()
    axes.bar(range(3), [2, 3, 1], color="#0072b2")
    axes.set_axis_off()
    figure.savefig(image := io.BytesIO(), format="png")
    return image.getvalue()
