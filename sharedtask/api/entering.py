"""One team's files for a competition: the runs in them, their scores, and the overall scores that they make up."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sharedtask.api.finding import finders_for, golds_of
from sharedtask.core.document import Document, Report, Sheet
from sharedtask.core.errors import each_or_all_problems
from sharedtask.core.wording import Note
from sharedtask.evaluator.measures import signature_text
from sharedtask.evaluator.overall import averaging_of, mean_design, overall_signature
from sharedtask.evaluator.population import population_of
from sharedtask.evaluator.reports.results import Result, interval_text
from sharedtask.evaluator.scoring import score_run
from sharedtask.evaluator.settings import Settings
from sharedtask.evaluator.stats.intervals import score_interval
from sharedtask.reading.reader import Source
from sharedtask.submissions.intake.claims import Sorter
from sharedtask.submissions.intake.sending import checked_runs, files_of
from sharedtask.submissions.run import Checked
from sharedtask.tasks.competition import Competition, Overall
from sharedtask.tasks.kinds.statistics import Metric
from sharedtask.tasks.layouts.expectation import Reading


@dataclass(frozen=True, repr=False)
class OverallScore(Report):
    """The mean of a team's scores. `task` is the overall board's name, and `tasks` has the scores that went into it."""

    task: str
    metric: str
    measure: Metric
    score: float
    interval: tuple[float, float] | None
    tasks: dict[str, float]
    signature: str
    notes: tuple[Note, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        fields = {name: getattr(self, name) for name in ("task", "metric", "score", "interval", "tasks", "signature")}
        return fields | {"notes": list(self.notes)}

    def document(self) -> Document:
        headline = f"{self.task}: {self.measure.title} {self.measure.text(self.score)}"
        if self.interval:
            headline += f"  95% interval {interval_text(self.interval, self.measure.decimals(self.score))}"
        return [headline, Sheet(["task", "score"], list(self.tasks.items())), f"Signature: {self.signature}"]


def competition_runs(
    competition: Competition,
    sources: Sequence[Source],
    reading: Reading,
    gold: Source,
    split: str | None,
    *,
    labelled: bool,
    strict: bool = False,
    ignored: Sequence[Path] = (),
) -> list[Checked]:
    """Every run in some files, folders and archives, in the order of the competition's tasks."""
    names = [task.name for task in competition.tasks]
    golds = golds_of(competition.tasks, [] if gold is None else [gold])
    finders = finders_for(competition.tasks, reading, golds, dict.fromkeys(names, split), labelled=labelled)
    files = [file for source in sources for file in files_of(source, ignored)]
    runs = checked_runs(Sorter(finders), files, strict=strict)
    return sorted(runs, key=lambda each: names.index(each.task.name))


def competition_scores(
    competition: Competition, runs: Sequence[Checked], settings: Settings, part: str | None
) -> list[Result | OverallScore]:
    """Each run's result, and each overall score for which the runs leave no choice."""
    results = each_or_all_problems(lambda each: Result.of(score_run(*each, settings, _part(each, part))), runs)
    overall = []
    for board in competition.overall:
        own = {
            result.task: (each, result)
            for each, result in zip(runs, results, strict=True)
            if result.task in board.tasks
        }
        has_one_each = len(own) == sum(result.task in board.tasks for result in results)
        if has_one_each and board.admits(own):
            overall.append(_overall_score(competition, board, list(own.values()), settings, part))
    return [*results, *overall]


def _part(run: Checked, asked: str | None) -> str | None:
    """A task without parts is scored on all its items, whichever part is asked of the others."""
    if run.split.parts or run.task.deciding_part:
        return asked
    return None


def _overall_score(
    competition: Competition,
    board: Overall,
    runs: Sequence[tuple[Checked, Result]],
    settings: Settings,
    part: str | None,
) -> OverallScore:
    averaging = averaging_of(board, competition.tasks_of(board))
    populations = [population_of(each.task, each.split, _part(each, part), settings.unit) for each, _ in runs]
    scores = {result.task: result.score for _, result in runs}
    interval = None
    if not any(population.why_untested for population in populations):
        tallies = [[population.tallies(each.run)] for population, (each, _) in zip(populations, runs, strict=True)]
        interval = score_interval(mean_design(averaging, populations, tallies), settings)
    notes = []
    if skipped := board.skipped(scores):
        notes.append(Note(f"with no run, these count as 0: {', '.join(skipped)}", code="skipped-tasks"))
    signature = signature_text(overall_signature(averaging, populations, settings))
    score = board.mean(scores)
    return OverallScore(
        board.name, averaging.metric_name, averaging.metric, score, interval, scores, signature, tuple(notes)
    )
