"""Scoring one run."""

import numpy as np

from sharedtask.core.wording import Note
from sharedtask.evaluator.measures import Measures, measure, signature, signature_text, thin_label_notes
from sharedtask.evaluator.population import Population, population_of
from sharedtask.evaluator.ranking import place_on_published_board
from sharedtask.evaluator.result import RunScore
from sharedtask.evaluator.settings import Settings
from sharedtask.evaluator.stats.intervals import score_interval
from sharedtask.submissions.run import Run
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import PARTS, Task


def score_run(
    task: Task, split: Split, run: Run, settings: Settings | None = None, part: str | None = None
) -> RunScore:
    """A checked run's score and interval. Unless a `part` is asked for, it also has the metrics on each."""
    settings = settings or Settings()
    population = population_of(task, split, part, settings.unit)
    measures, tallies = measure(population, run)
    interval = None
    if not population.why_untested:
        interval = score_interval(population.design([tallies]), settings)
    parts = {}
    if part is None and population.part is not None:
        parts = _metrics_by_part(task, split, run)
    notes = [*split.notes, *population.notes(), *run.notes, *thin_label_notes(population)]
    if run.labels is not None:
        notes += _left_out(population, measures)
        rows = np.sort(population.rows)
        notes += population.kind.suspicions(np.asarray(split.labels)[rows], run.labels[rows])
    return RunScore(
        **vars(measures),
        task=task.name,
        kind=task.kind,
        run=run.name,
        split=split.name,
        part=population.part,
        items=len(population.rows),
        metric=task.metric,
        interval=interval,
        unit=population.unit,
        signature=signature_text(signature(population, settings)),
        place=place_on_published_board(population, measures.score),
        parts=parts,
        notes=tuple(notes),
    )


def _metrics_by_part(task: Task, split: Split, run: Run) -> dict[str, dict[str, float]]:
    parts = {}
    for name in PARTS:
        if not split.scores_part(name):
            continue
        population = population_of(task, split, name, "item")
        if population.is_defined(population.kind.metric, run):
            measures, _ = measure(population, run)
            parts[name] = measures.metrics
    return parts


def _left_out(population: Population, measures: Measures) -> list[Note]:
    """A note for each secondary metric that is not defined for the run."""
    notes = []
    for name in population.kind.metric_names:
        if name not in measures.metrics:
            metric = population.kind.plain_metric(name)
            notes.append(Note(f"{metric.title} is left out: it needs {metric.condition}", code="metric-left-out"))
    return notes
