"""The teams, and all that an organiser can do to one."""

from datetime import MAXYEAR, datetime
from functools import partial
from typing import Any

from django import forms
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from sharedtask.core.errors import refuse
from sharedtask.server.records import secrets, teams
from sharedtask.server.records.models import Team
from sharedtask.server.records.writing import log, writing
from sharedtask.server.rules.stages import Stage
from sharedtask.server.web.fields import name_field
from sharedtask.server.web.markup import zone_name
from sharedtask.server.web.organisers.overview import OrganisersPage
from sharedtask.server.web.page import Context, Form, Forms

MOST_EXTRA_RUNS = 10_000
LOCAL_TIME = "%Y-%m-%dT%H:%M"


class Teams(OrganisersPage):
    template = "organisers/teams.html"

    def context(self) -> Context:
        runs = Count("uploads", filter=Q(uploads__withdrawn=False))
        listed = Team.objects.filter(is_baseline=False).annotate(runs=runs).prefetch_related("members")
        return {"teams": listed.order_by("key")}


class Granting(Form):
    """The time is that of the phase's own zone, which the label names."""

    button = "Save the grant"
    blamed = "until"
    runs = forms.IntegerField(
        label="Extra runs", min_value=0, max_value=MOST_EXTRA_RUNS, help_text="On each task, beyond either limit."
    )

    def __init__(self, *arguments: Any, stage: Stage, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if stage.rules.closing:
            self.fields["until"] = forms.CharField(
                label=f"Later deadline, in {zone_name(stage.zone)}",
                help_text="Leave it empty for the usual one.",
                required=False,
                widget=forms.TextInput({"type": "datetime-local"}),
            )


class Merging(Form):
    button = "Merge for good"
    blamed = "target"

    def __init__(self, *arguments: Any, team: Team, **options: Any) -> None:
        super().__init__(*arguments, **options)
        others = Team.objects.filter(status=Team.Status.APPROVED, is_baseline=False).exclude(pk=team.pk)
        self.fields["target"] = forms.TypedChoiceField(
            label="Merge into",
            coerce=int,
            choices=[("", "Choose a team"), *others.order_by("key").values_list("pk", "name")],
            help_text="That team gets these members, tokens and runs, and has the used quota of both.",
        )
        self.fields["sure"] = forms.BooleanField(label="I know that this cannot be undone")


class Renaming(Form):
    button = "Rename"
    blamed = "name"
    name = name_field("Team name")


class OneTeam(OrganisersPage):
    """A grant is for one phase: the one that the address names, or else the latest."""

    template = "organisers/team.html"

    def find(self, **address: Any) -> None:
        self.team = get_object_or_404(Team, pk=address["number"], is_baseline=False)
        by_phase = {stage.name: stage for stage in reversed(self.edition.every_stage)}
        latest = self.latest_stage
        self.stage = by_phase.get(self.request.GET.get("phase", latest.name), latest)

    def context(self) -> Context:
        return {
            "team": self.team,
            "members": self.team.members.order_by("key"),
            "tokens": self.team.tokens.filter(revoked=False).count(),
            "runs": self.team.uploads.count(),
            "stage": self.stage,
            "phases": self.edition.phase_names,
        }

    def forms(self) -> Forms:
        grant = self.team.grant_in(self.stage)
        until = grant.until and grant.until.astimezone(self.stage.zone).strftime(LOCAL_TIME)
        return {
            "grant": partial(Granting, stage=self.stage, initial={"runs": grant.runs, "until": until}),
            "merge": partial(Merging, team=self.team),
            "rename": partial(Renaming, initial={"name": self.team.name}),
        }

    def do_approve(self) -> HttpResponse:
        teams.set_status(self.account, self.team.pk, Team.Status.APPROVED)
        return self.done(f"{self.team.name} is approved.")

    def do_ban(self) -> HttpResponse:
        teams.set_status(self.account, self.team.pk, Team.Status.BANNED)
        return self.done(f"{self.team.name} is banned. Its runs are kept, and are off the boards.")

    def do_grant(self, runs: int, until: str = "") -> HttpResponse:
        teams.grant(self.account, self.team.pk, self.stage.name, runs, self._deadline(until) if until else None)
        return self.done("The grant is in force.")

    def _deadline(self, typed: str) -> datetime:
        """The whole of the minute that was typed."""
        try:
            moment = datetime.strptime(typed, LOCAL_TIME).replace(second=59, tzinfo=self.stage.zone)
        except ValueError as error:
            raise refuse("write it like 2027-03-31T18:00", code="unreadable-date") from error
        if moment.year == MAXYEAR:  # It may be past the last year in another zone.
            raise refuse("that is too far off", code="time-out-of-range")
        if self.stage.rules.closing and moment <= self.stage.rules.closing:
            raise refuse("an extension must be later than the phase's own deadline", code="bad-extension")
        later = [stage for stage in self.edition.stages[self.stage.task.name] if stage.follows(self.stage)]
        if later and not self.stage.decides and later[0].has_begun(moment):
            raise refuse(f"this phase cannot be extended into {later[0].name}", code="bad-extension")
        if self.published and self.stage.decides:
            raise refuse("the results are published, so the phase takes no runs", "Take them down first", code="closed")
        return moment

    def do_merge(self, target: int, sure: bool) -> HttpResponse:
        teams.merge(self.account, self.team.pk, target, self.edition)
        return self.done(f"{self.team.name} is now part of this team.", f"/organise/teams/{target}/")

    def do_rename(self, name: str) -> HttpResponse:
        teams.rename(self.account, self.team.pk, name, self.edition)
        return self.done("The team is renamed.")

    def do_invite(self) -> HttpResponse:
        with writing():
            path = secrets.new_link(secrets.Purpose.INVITATION, team=self.team)
            log(self.account, f"issued an invitation to {self.team.name}")
        return self.show_link("The invitation works for 7 days.", path)

    def do_reset(self) -> HttpResponse:
        return self.show_reset_link(self.picked(self.team.members.all()))

    def do_remove(self) -> HttpResponse:
        member = self.picked(self.team.members.all())
        with writing():
            teams.part(member)
            log(self.account, f"took {member.name} out of {self.team.name}")
        return self.done(f"{member.name} is out of the team, and the tokens that they made are revoked.")

    def do_revoke(self) -> HttpResponse:
        with writing():
            self.team.tokens.update(revoked=True)
            log(self.account, f"revoked the tokens of {self.team.name}")
        return self.done("The team's tokens are revoked.")
