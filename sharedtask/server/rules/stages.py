"""One task in one phase: when it takes runs, what it shows of them, and what a run is worth there."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cached_property
from typing import NamedTuple

from sharedtask.core.errors import SharedTaskError
from sharedtask.evaluator.contest import Request, part_to_score
from sharedtask.evaluator.population import Population, population_of, score_of
from sharedtask.evaluator.secrecy import FINAL, SCORES, Disclosure, disclosure
from sharedtask.evaluator.settings import Settings
from sharedtask.evaluator.stats.intervals import score_interval
from sharedtask.submissions.intake.rules import Rules
from sharedtask.submissions.pairing import FEWEST_DISPLACED
from sharedtask.submissions.run import Run
from sharedtask.tasks.data.ordering import is_by_position
from sharedtask.tasks.data.texts import displaced_rows
from sharedtask.tasks.kinds.registry import kind_of
from sharedtask.tasks.kinds.statistics import Metric
from sharedtask.tasks.phases import deciding_phase, opens, zone_of
from sharedtask.tasks.split import Split
from sharedtask.tasks.task import Phase, Task

GRACE = timedelta(seconds=10)
"""An upload is timed when its last byte has arrived, so one that began in time has this long to end."""


class Figures(NamedTuple):
    """A run's score on the interim board, with its interval, and on the final one. None where it can have none.

    `answers` is equal for runs that predict the same.
    """

    answers: str
    interim: float | None = None
    low: float | None = None
    high: float | None = None
    final: float | None = None

    def score(self, *, final: bool) -> float | None:
        return self.final if final else self.interim

    def interval(self, *, final: bool) -> tuple[float, float] | None:
        if self.low is None or self.high is None or (final and self.final != self.interim):
            return None
        return self.low, self.high


@dataclass(frozen=True)
class Grant:
    """What the organiser has given one team in one phase, on top of the task file."""

    runs: int = 0
    until: datetime | None = None


NO_GRANT = Grant()


@dataclass(frozen=True, eq=False)
class Stage:
    """A task without phases has one stage, whose `phase` is None."""

    task: Task
    phase: Phase | None
    split: Split = field(repr=False)

    @property
    def name(self) -> str:
        """The phase's name, or ""."""
        return self.phase.name if self.phase else ""

    @cached_property
    def rules(self) -> Rules:
        return Rules(self.task, self.phase)

    @cached_property
    def metric(self) -> Metric:
        return kind_of(self.task).metric

    @cached_property
    def decides(self) -> bool:
        """Whether the final results are of this stage."""
        return self.phase == deciding_phase(self.task)

    def holds(self, phase_name: str) -> bool:
        """Whether a run that was stored under this phase is of this stage. Some came before there were phases."""
        return phase_name.casefold() == self.name.casefold() or (not phase_name and self.decides)

    @property
    def zone(self) -> tzinfo:
        return zone_of(self.phase) if self.phase else UTC

    @cached_property
    def opens(self) -> datetime | None:
        return opens(self.phase) if self.phase else None

    def has_begun(self, now: datetime) -> bool:
        return self.opens is None or self.opens <= now

    def follows(self, other: Stage) -> bool:
        return other.opens is not None and not self.has_begun(other.opens)

    def closes_for(self, team: str, grant: Grant) -> datetime | None:
        """The team's deadline, with any extension from the task file or the organiser."""
        closing = self.rules.closing_for(team)
        if closing is None or grant.until is None:
            return closing
        return max(closing, grant.until)

    def is_over(self, *, published: bool) -> bool:
        """Once final scores are on show, no run may change the ranks. An ended task with no deadline is practice."""
        is_ended_early = self.task.ended and self.rules.closing is not None
        return self.decides and (published or is_ended_early)

    def is_open_for(self, team: str, grant: Grant, now: datetime, *, published: bool) -> bool:
        if not self.has_begun(now) or self.is_over(published=published):
            return False
        closing = self.closes_for(team, grant)
        return closing is None or now <= closing + GRACE

    def shown(self, *, published: bool) -> Disclosure:
        """What participants may see. Publishing reveals only the split that decided the ranks."""
        is_revealed = published and self.split.name == self.task.split_in(deciding_phase(self.task))
        return disclosure(self.task, self.split, self.phase, final=is_revealed)

    @cached_property
    def _populations(self) -> dict[bool, Population | None]:
        try:
            interim = self._population(SCORES)
        except SharedTaskError as error:
            if error.problems[0].code not in ("empty-part", "undefined-on-gold"):
                raise
            interim = None
        return {False: interim, True: self._population(FINAL)}

    def _population(self, shown: Disclosure) -> Population:
        part = part_to_score(self.rules, self.split, Request(Settings()), shown)
        population = population_of(self.task, self.split, part)
        population.check_gold()
        return population

    def population(self, *, final: bool) -> Population | None:
        """The items that a board scores. An interim one has none if the public part cannot be scored."""
        return self._populations[final]

    def has_moved_items(self, earlier: Stage) -> bool:
        """Whether a run would now be paired with other items than it was written for, as when a gold file is sorted."""
        old = earlier.split
        new = self.split
        if is_by_position(earlier.task, old) and list(old.ids) != list(new.ids) and set(old.ids) == set(new.ids):
            return True
        if not old.texts or not new.texts:
            return False
        text_of = dict(zip(old.ids, old.texts, strict=True))
        expected = [text_of.get(item, text) for item, text in zip(new.ids, new.texts, strict=True)]
        return len(displaced_rows(new.texts, expected)) >= FEWEST_DISPLACED

    def figures(self, run: Run) -> Figures:
        """All that the database keeps of a run's worth."""
        figures = Figures(self._digest(run))
        interim = self.population(final=False)
        if interim and not interim.run_fault(run):
            tallies = interim.tallies(run)
            figures = figures._replace(interim=score_of(self.metric, tallies))
            if not interim.why_untested:
                low, high = score_interval(interim.design([tallies]), Settings())
                figures = figures._replace(low=low, high=high)
        final = self.population(final=True)
        if interim and final and interim.part == final.part:  # Both boards score the same items.
            return figures._replace(final=figures.interim)
        if final and not final.run_fault(run):
            figures = figures._replace(final=score_of(self.metric, final.tallies(run)))
        return figures

    def _digest(self, run: Run) -> str:
        digest = hashlib.sha256()
        if run.labels is not None:
            digest.update(kind_of(self.task).fingerprint(run.labels))
        if run.scores is not None:
            digest.update(run.scores.tobytes())
        return digest.hexdigest()


def next_opening(stages: Iterable[Stage], now: datetime) -> datetime | None:
    """When the first of those that have not begun opens."""
    return min((stage.opens for stage in stages if stage.opens and stage.opens > now), default=None)
