"""The pages that anyone may read: the competition, a task's rules, the terms and the teams."""

from typing import Any, NamedTuple

from django.http import Http404

from sharedtask.organising.describing import how_to_send, rules, sample_lines
from sharedtask.server.records.models import Announcement, Team
from sharedtask.server.rules.quota import Limits, limits_of
from sharedtask.server.rules.stages import GRACE, NO_GRANT, Stage
from sharedtask.server.web.page import Context, Page
from sharedtask.submissions.official import for_split
from sharedtask.tasks.data.sample import sample_split


class Period(NamedTuple):
    """A phase as the pages list it, for the `tasks` in which it is the same."""

    stage: Stage
    limits: Limits
    feedback: str
    state: str
    tasks: list[str]


def _feedback(stage: Stage, *, published: bool) -> str:
    shown = stage.shown(published=published)
    if not shown.scores:
        return "Only that a run is valid"
    population = stage.population(final=shown.details)
    if population and population.part:
        return f"The score on the {population.part} part"
    return "The score"


class PublicPage(Page):
    def periods(self, stages: list[Stage]) -> list[Period]:
        periods: dict[object, Period] = {}
        for stage in stages:
            state = "closed" if stage.has_begun(self.now) else "to come"
            if stage.is_open_for("", NO_GRANT, self.now, published=self.published):
                state = "open"
            period = Period(stage, limits_of(stage), _feedback(stage, published=self.published), state, [])
            alike = stage.name, stage.opens, stage.rules.closing, period.limits, period.feedback, state
            periods.setdefault(alike, period).tasks.append(stage.task.name)
        return list(periods.values())


def _rules_of(stage: Stage) -> Context:
    """The sample has synthetic ids, since the real ones come with the kit."""
    task = for_split(stage.task, stage.split)
    return {"task": task, "rules": rules(task), "sample": sample_lines(task, sample_split(task, "sample"))}


class Overview(PublicPage):
    template = "overview.html"
    section = "overview"

    def context(self) -> Context:
        edition = self.edition
        first = next(iter(edition.tasks))
        context = {
            "announcements": Announcement.objects.filter(retracted=False).order_by("-pk"),
            "periods": self.periods(edition.every_stage),
            "grace": GRACE.seconds,
            "how_to_send": how_to_send(first),
        }
        if edition.definition.competition is None:
            context |= _rules_of(edition.latest_stage(first, self.now))
        return context


class TaskRules(PublicPage):
    template = "task.html"
    section = "overview"

    def find(self, **address: Any) -> None:
        self.name: str = address["name"]
        if self.name not in self.edition.tasks:
            raise Http404

    def context(self) -> Context:
        dates = {"periods": self.periods(self.edition.stages[self.name]), "grace": GRACE.seconds}
        return dates | _rules_of(self.edition.latest_stage(self.name, self.now))


class Terms(Page):
    template = "terms.html"
    section = "overview"


class Systems(Page):
    """What teams say of their systems is kept from their rivals until the end."""

    template = "systems.html"
    section = "board"

    def context(self) -> Context:
        if not self.published:
            return {"teams": []}
        ranked = Team.objects.filter(status=Team.Status.APPROVED, uploads__withdrawn=False).distinct()
        described = ranked.exclude(description="").order_by("key")
        return {"teams": [team for team in described if not self.edition.disqualifies(team.name)]}
