"""The tables. They are a stored format: change them only with a migration. No team, run or act is ever deleted."""

from datetime import datetime
from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone
from django.utils.crypto import salted_hmac

from sharedtask.server.rules.stages import Grant, Stage
from sharedtask.submissions.intake.names import team_key

LONGEST_NAME = 60


class Team(models.Model):
    """`revision` rises with every change to the team or its runs. Raising it is also how the team is locked.

    `grants` has the extra `runs` and the later deadline, `until`, by the name of the phase.
    """

    class Status(models.TextChoices):
        PENDING = "pending"
        APPROVED = "approved"
        BANNED = "banned"
        MERGED = "merged"

    name = models.TextField()
    key = models.TextField(unique=True)
    status = models.TextField(choices=Status, default=Status.PENDING)
    is_baseline = models.BooleanField(default=False)
    accepted_terms = models.BooleanField(default=False)
    description = models.TextField(default="")
    grants = models.JSONField(default=dict)
    revision = models.IntegerField(default=0)
    created = models.DateTimeField(default=timezone.now)

    def grant_in(self, stage: Stage) -> Grant:
        granted = self.grants.get(stage.name.casefold(), {})
        until = granted.get("until")
        return Grant(granted.get("runs", 0), datetime.fromisoformat(until) if until else None)


class Accounts(BaseUserManager["Account"]):
    def get_by_natural_key(self, username: str | None) -> Account:
        return self.get(key=team_key(username or ""))


class Account(AbstractBaseUser):
    """A person. Raising `epoch` ends all their sessions."""

    name = models.CharField(max_length=LONGEST_NAME, unique=True)
    key = models.TextField(unique=True)
    is_organiser = models.BooleanField(default=False)
    team = models.ForeignKey(Team, models.PROTECT, null=True, related_name="members")
    epoch = models.IntegerField(default=0)

    objects: ClassVar[Accounts] = Accounts()
    USERNAME_FIELD = "name"

    @property
    def is_active(self) -> bool:  # type: ignore[override]
        return self.team is None or self.team.status != Team.Status.BANNED

    def get_session_auth_hash(self) -> str:
        return salted_hmac("session", f"{self.password} {self.epoch}", algorithm="sha256").hexdigest()


class Token(models.Model):
    """Lets a program upload for a team. Only its hash is kept."""

    digest = models.TextField(unique=True)
    team = models.ForeignKey(Team, models.PROTECT, related_name="tokens")
    made_by = models.ForeignKey(Account, models.PROTECT, null=True, related_name="tokens")
    created = models.DateTimeField(default=timezone.now)
    revoked = models.BooleanField(default=False)


class Link(models.Model):
    """A secret address. Only its hash is kept."""

    class Purpose(models.TextChoices):
        SETUP = "setup"
        ORGANISER = "organiser"
        INVITATION = "invitation"
        RESET = "reset"

    digest = models.TextField(unique=True)
    purpose = models.TextField(choices=Purpose)
    team = models.ForeignKey(Team, models.PROTECT, null=True, related_name="+")
    account = models.ForeignKey(Account, models.PROTECT, null=True, related_name="+")
    expires = models.DateTimeField()
    spent = models.BooleanField(default=False)


class Content(models.Model):
    """A file's bytes, compressed with Zstandard, under the SHA-256 of the bytes themselves."""

    digest = models.TextField(primary_key=True)
    packed = models.BinaryField()


class Upload(models.Model):
    """A valid run. `name` is what the team called its file, and `suffix` what ours for it ends in."""

    team = models.ForeignKey(Team, models.PROTECT, related_name="uploads")
    task = models.TextField()
    phase = models.TextField()
    sent = models.DateTimeField()
    name = models.TextField()
    suffix = models.TextField()
    content = models.ForeignKey(Content, models.PROTECT, related_name="+")
    chosen = models.BooleanField(default=False)
    withdrawn = models.BooleanField(default=False)
    why_withdrawn = models.TextField(default="")


class Version(models.Model):
    """The organiser's files, as `Definition.packed` has them. The one that was adopted last is in force."""

    key = models.TextField(primary_key=True)
    content = models.ForeignKey(Content, models.PROTECT, related_name="+")
    adopted = models.DateTimeField()


class Score(models.Model):
    """A run's `Figures` under the organiser's files. `version` is their `Definition.score_key`."""

    upload = models.ForeignKey(Upload, models.PROTECT, related_name="scores")
    version = models.TextField()
    answers = models.TextField()
    interim = models.FloatField(null=True)
    low = models.FloatField(null=True)
    high = models.FloatField(null=True)
    final = models.FloatField(null=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["upload", "version"], name="one_score"),)


class Results(models.Model):
    """The final boards. Until they are built they have neither `content` nor a `fault`. `key` is of their inputs."""

    key = models.TextField(default="")
    content = models.ForeignKey(Content, models.PROTECT, null=True, related_name="+")
    fault = models.TextField(default="")
    asked = models.DateTimeField(default=timezone.now)
    published = models.BooleanField(default=False)


class Announcement(models.Model):
    text = models.TextField()
    posted = models.DateTimeField(default=timezone.now)
    retracted = models.BooleanField(default=False)


class Act(models.Model):
    """A line of the organisers' log. `moves` are the scores that new files changed."""

    done = models.DateTimeField(default=timezone.now)
    by = models.TextField()
    text = models.TextField()
    moves = models.JSONField(default=list)


TABLES: list[type[models.Model]] = [
    *(Team, Account, Token, Link, Content, Upload),
    *(Version, Score, Results, Announcement, Act),
]
"""Each comes after those that it refers to."""
